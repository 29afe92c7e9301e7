"""Reads orders as players write them, by finding the one legal order that each can mean.

Legal orders are in the package's form: `A PAR - BUR`, `F BRE S A PAR - PIC`, `F STP/NC B`.
"""

from __future__ import annotations

import re
from dataclasses import dataclass

# Each word as one character of an order's shape, in which a province is P.
WORDS = {
    "A": "A ARMY",
    "F": "F FLEET",
    "-": "- TO M MOVE MOVES R RETREAT RETREATS",
    "H": "H HOLD HOLDS STAND STANDS XXX",
    "S": "S SUP SUPPORT SUPPORTS",
    "C": "C CONVOY CONVOYS",
    "V": "VIA BY",
    "B": "B BUILD BUILDS",
    "D": "D DISBAND DISBANDS REMOVE REMOVES",
    "W": "WAIVE WAIVES",
    "": "AN THE IN AT FROM AUSTRIA AUSTRIAN ENGLAND ENGLISH FRANCE FRENCH GERMANY GERMAN ITALY "
    "ITALIAN RUSSIA RUSSIAN TURKEY TURKISH",
}
SIGNS = {word: sign for sign, words in WORDS.items() for word in words.split()}
# The shapes of each kind of order, without the units.
SHAPES = {
    "H": "PH",
    "-": "P(-P)+(VC?)?",
    "S": "PSP(-?H|(-P)+)?",
    "C": "PCP(-P)+",
    "B": "BP|PB|P",
    "D": "DP|PD",
    "W": "WB?",
}
# Short names that players use for several provinces. Only one is likely to make a legal order.
SHARED_NAMES = {
    "LIV": {"LVN", "LVP"},
    "NOR": {"NAF", "NAO", "NTH", "NWG", "NWY"},
    "NORTH": {"NTH"},
    "TYR": {"TYR", "TYS"},
    "MID ATLANTIC": {"MAO"},
    "EASTERN MED": {"EAS"},
}
COAST = r"[\s/(]*(?P<coast>[NSE])(?:C|(?:ORTH|OUTH|AST)\s+COAST)\b"


class MisreadError(Exception):
    """It says why to the player."""


@dataclass(frozen=True)
class Place:
    provinces: frozenset[str]
    # Such as "NC", or empty.
    coast: str

    def may_be(self, location: str) -> bool:
        return location[:3] in self.provinces


@dataclass(frozen=True)
class Wish:
    """An order as it was written."""

    kind: str
    places: list[Place]
    # "A", "F" or empty.
    unit: str
    by_convoy: bool


class Notation:
    def __init__(self, names: dict[str, str]) -> None:
        """`names` has each name of a province, in capitals, with its three letters."""
        known = {name: {province} for name, province in names.items()} | SHARED_NAMES
        self.provinces = {letters(name): frozenset(meant) for name, meant in known.items()}
        longest_first = sorted(known, key=len, reverse=True)
        name = "|".join(r"[\s.-]*".join(name.split()) for name in longest_first)
        self.token = re.compile(rf"\b(?P<name>{name})\b(?:{COAST})?|[-\u2013\u2014\u2192>]|\w+")

    def read(self, text: str) -> Wish | None:
        """None for words that name no province, and so are no attempt at an order."""
        shape = ""
        places = []
        for token in self.token.finditer(text.upper()):
            if token["name"]:
                coast = token["coast"] + "C" if token["coast"] else ""
                places.append(Place(self.provinces[letters(token["name"])], coast))
                shape += "P"
            else:
                shape += SIGNS.get(token[0], "?") if token[0].isalnum() else "-"
        # "Build a fleet" has two of these, and the last is meant.
        unit = re.sub("[^AF]", "", shape.partition("P")[0])[-1:]
        shape = re.sub("-+", "-", re.sub("[AF]", "", shape))
        kind = next((kind for kind, form in SHAPES.items() if re.fullmatch(form, shape)), None)
        if kind is None and not places:
            return None
        if kind is None:
            raise MisreadError("This is not in the form of an order, or a name in it is unknown.")
        # A convoy's route may be written out, but only its ends count.
        kept = 2 if kind == "-" else 3
        ends = places[: kept - 1] + places[-1:] if len(places) > kept else places
        return Wish(kind, ends, unit, by_convoy=kind == "-" and ("V" in shape or ends != places))


def letters(name: str) -> str:
    return re.sub("[^A-Z]", "", name)


def locations(order: str) -> list[str]:
    return [word for word in order.split() if len(word) > 1 and word not in ("VIA", "WAIVE")]


def kind_of(order: str) -> str:
    return "W" if order == "WAIVE" else order.split()[2].replace("R", "-")


def fits(wish: Wish, order: str) -> bool:
    named = locations(order)
    if kind_of(order) != wish.kind or len(named) != len(wish.places):
        return False
    if not all(place.may_be(location) for place, location in zip(wish.places, named, strict=True)):
        return False
    if wish.kind == "S":
        # A move is supported to a province, whichever coast it is for.
        return " - " not in order or "/" not in named[-1]
    if wish.kind == "B" and wish.unit not in ("", order[0]):
        return False
    if wish.kind in "-B" and "/" in named[-1]:
        return wish.places[-1].coast in ("", named[-1][4:])
    return True


def choose(wish: Wish, legal: list[str]) -> str:
    fitting = [order for order in legal if fits(wish, order)]
    overland = [order for order in fitting if not order.endswith(" VIA")]
    if wish.by_convoy:
        fitting = [order for order in fitting if order not in overland]
    elif overland:
        fitting = overland
    if len(fitting) > 1:
        raise MisreadError(f"Write one of these: {', '.join(fitting)}.")
    if not fitting:
        raise MisreadError(why_not(wish, legal))
    # The package lets a support dislodge its own power's unit if the attack says VIA. The word is
    # needed only where the army could also walk.
    return fitting[0] if overland else fitting[0].removesuffix(" VIA")


def why_not(wish: Wish, legal: list[str]) -> str:
    if not wish.places:
        return "You have no build to waive."
    own = [order for order in legal if any(map(wish.places[0].may_be, locations(order)[:1]))]
    if not own:
        return "You have nothing there that can take an order in this phase."
    alike = [order for order in own if kind_of(order) == wish.kind] or own
    few = 12
    more = ", and more" if len(alike) > few else ""
    return f"That is not possible. These are: {', '.join(alike[:few])}{more}."
