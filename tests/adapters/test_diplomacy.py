"""The Diplomacy adapter, by mail, beside the package run directly."""

import json
import re
import sys
import unittest
from pathlib import Path

from diplomacy import Game
from notation import MisreadError, Notation, choose
from post import PostTest

# Ways to write the package's own notation, which the powers take in turn.
STYLES = [
    {},
    {" - ": "-", " H": " holds", "/SC": "(sc)", " VIA": " via convoy"},
    {"A ": "Army ", "F ": "Fleet ", " - ": " -> ", " S ": " supports ", "PAR": "Paris"},
]


def whole_game() -> dict[str, dict[str, list[str]]]:
    """Orders by phase and by power."""
    phases: dict[str, dict[str, list[str]]] = {}
    for line in Path(__file__).with_name("diplomacy_game.txt").read_text().splitlines()[1:]:
        phase, power, orders = line.split(" ", 2)
        phases.setdefault(phase, {})[power] = orders.split(", ")
    return phases


def written(order: str, style: dict[str, str]) -> str:
    for plain, styled in style.items():
        start = r"\b" if plain[0].isalpha() else ""
        end = r"\b" if plain[-1].isalpha() else ""
        order = re.sub(start + re.escape(plain) + end, styled, order)
    return order.title() if style else order


def board_of(game: Game) -> str:
    """As the digest words it."""
    words = []
    for power, side in game.powers.items():
        holdings = {"Units": side.units, "Dislodged": side.retreats, "Centres": side.centers}
        held = [f"{what}: {', '.join(sorted(its))}" for what, its in holdings.items() if its]
        words += [f"{power.title()} ({power.lower()})", *held] if held else []
    return " ".join(words)


class DiplomacyTest(PostTest):
    def setUp(self) -> None:
        super().setUp()
        self.turnpost("rules new --adapter diplomacy rules")
        self.edit("rules/game.toml", "/opt/diplomacy/bin/python", sys.executable)

    def test_a_whole_game_goes_as_it_does_in_the_package(self) -> None:
        direct = Game()
        self.turnpost("game new game --rules ./rules")
        for power in direct.powers:
            self.seat(power.lower())
        self.direct("start")
        for number, (phase, orders) in enumerate(whole_game().items()):
            self.assertEqual(direct.get_current_phase(), phase)
            wanted = [
                it.lower() for it, places in direct.get_orderable_locations().items() if places
            ]
            self.assertEqual(self.summary()["awaiting"], wanted, phase)
            for turn, (power, own) in enumerate(orders.items(), start=number):
                direct.set_orders(power, own)
                text = "\n".join(written(order, STYLES[turn % len(STYLES)]) for order in own)
                receipt = self.send(power.lower(), text)
                self.assertIn("OK", receipt.subject, receipt.text)
            direct.process()
            self.direct("resolve")
            digest = self.latest("gm", "digest")
            self.assertIn(board_of(direct), digest.words(), phase)
            self.assertTrue({"map.svg", "map.png"} & set(digest.files), phase)
        self.assertEqual(direct.outcome[1:], ["FRANCE"])
        self.assertEqual(self.summary()["winners"], ["france"])

    def test_the_packages_faults_in_convoys_are_guarded_against(self) -> None:
        units = {
            "England": ["A LON", "F NTH", "F ENG", "A NAF", "F WES"],
            "France": ["A BEL", "A PIC", "A MUN", "A KIE", "A SPA", "A POR"],
        }
        position = {"name": "S1905M", "units": units, "centers": {"France": ["PAR"]}}
        (self.folder / "old").mkdir()
        (self.folder / "old/position.json").write_text(json.dumps(position))
        self.turnpost("game new game --rules ./rules --adopt old")
        self.seat("ann", "power=england")
        self.seat("bob")
        taken = self.turnpost("player add game cat cat@example.org power=England", status=1)
        self.assertIn("Another player has the power England", taken)
        self.direct("start")
        self.send("ann", "A Lon-Nth-Bel; F Nth C Lon-Bel; F Eng S Lon-Bel\nNaf-Spa, Wes C Naf-Spa")
        receipt = self.send("bob", "Hi,\nMun-Ruh\nKie-Ruh\nPor S English A Naf-Spa\nA Pic-Mos")
        self.assertRegex(receipt.words(), "Warning.*A Pic-Mos That is not possible.*your own unit")
        self.direct("resolve")
        self.assertIn("A NAF - SPA (bounced)", self.latest("ann", "digest").words())
        self.assertIn("one of: A BEL R BUR, A BEL R HOL, A BEL D", self.sheet("bob").words())
        self.assertIn("A POR S A NAF - SPA", self.latest("gm", "sheet").text)
        self.assertIn("not accepted", self.send("bob", "A Bel R Ruh").subject)
        self.assertIn("agrees with its record", self.turnpost("game verify game"))


class NotationTest(unittest.TestCase):
    legal = (
        "A LVP H,A LVP - YOR,A LVP - EDI,A LVP - EDI VIA,A LVP - NWY VIA,A LVP S F STP/SC,"
        "F MAO - SPA/NC,F MAO - SPA/SC,F POR S F MAO - SPA,F POR S F MAO - SPA/NC,"
        "A STP B,F STP/NC B,F STP/SC B,WAIVE,A YOR D,A YOR R EDI"
    )

    def meaning(self, text: str) -> str | None:
        names = {name: name for name in re.findall("[A-Z]{3}", self.legal) if name != "VIA"}
        wish = Notation(names | {"ST PETERSBURG": "STP", "MID ATLANTIC OCEAN": "MAO"}).read(text)
        return choose(wish, self.legal.split(",")) if wish else None

    def test_usual_ways_to_write_an_order(self) -> None:
        for text, meant in {
            "a liv stands.": "A LVP H",
            "Lvp moves to Edi": "A LVP - EDI",
            "A Lvp \u2013 Edi by convoy": "A LVP - EDI VIA",
            "A Lvp-Mao-Nor": "A LVP - NWY",
            "Lvp S Russian F St. Petersburg to hold": "A LVP S F STP/SC",
            "F Mid-Atlantic Ocean -> Spa (north coast)": "F MAO - SPA/NC",
            "F Por S Mao-Spa/nc": "F POR S F MAO - SPA",
            "Build a fleet in StP(nc)": "F STP/NC B",
            "A StP": "A STP B",
            "waive": "WAIVE",
            "Remove Yor": "A YOR D",
            "A Yor retreats to Edi": "A YOR R EDI",
            "Good luck to all": None,
        }.items():
            self.assertEqual(self.meaning(text), meant, text)

    def test_nothing_is_guessed(self) -> None:
        for text, why in {
            "F Mao-Spa": "one of these: F MAO - SPA/NC, F MAO - SPA/SC",
            "build StP": "one of these",
            "do not move Lvp to Edi": "not in the form",
            "Lvp S Stp - Fni": "not in the form",
            "A Lvp - Por": "not possible",
            "A Edi H": "nothing there",
        }.items():
            with self.subTest(text), self.assertRaisesRegex(MisreadError, why):
                self.meaning(text)
