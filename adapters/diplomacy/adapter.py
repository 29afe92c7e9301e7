"""Turnpost's adapter for Diplomacy, on the package `diplomacy`. README.md says how to set it up.

state/ holds position.json, which is the board, and powers.json, which has each seat's power.
"""

from __future__ import annotations

import json
import os
import random
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from notation import MisreadError, Notation, choose, kind_of, locations

try:
    from diplomacy import Game
except ModuleNotFoundError as error:
    sys.exit(f"{sys.executable} has no package {error.name}. Install it as README.md says.")

OUT = Path("out")
POSITION = Path("state/position.json")
POWERS = Path("state/powers.json")
# The rest of the package's state has the time of day in it, or follows from these.
KEPT = ("name", "units", "retreats", "centers", "influence")
PHASES = {"M": "moves", "R": "retreats", "A": "builds"}
OUTCOMES = {"bounce": "bounced", "cut": "support cut", "disband": "disbanded"}
MAP_WIDTH = 1200


def load(path: Path) -> Any:
    return json.loads(path.read_text(encoding="utf-8-sig"))


def save(path: Path, value: object) -> None:
    path.write_text(json.dumps(value, indent=1, sort_keys=True), encoding="utf-8")


def write(path: Path, lines: list[str]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(line + "\n" for line in lines), encoding="utf-8")


def load_game() -> Game:
    game = Game()
    if POSITION.exists():
        position = load(POSITION)
        # A power that an adopted position leaves out has nothing.
        for key in ("units", "centers"):
            given = {power.upper(): held for power, held in position[key].items()}
            position[key] = {power: [] for power in game.powers} | given
        game.set_state(position)
        if game.error:
            sys.exit(f"position.json: {game.error[0]}")
    return game


def title_of(game: Game) -> str:
    season, year, _ = game.phase.title().split()
    return f"{season} {year} {PHASES[game.phase_type]}"


def surplus(game: Game, power: str) -> int:
    """How many units a power may build, or below zero how many it must remove."""
    side = game.get_power(power)
    return min(len(side.centers) - len(side.units), len(game.get_orderable_locations(power)))


@dataclass
class Reading:
    """What a seat wrote."""

    orders: list[str] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)
    talk: list[str] = field(default_factory=list)

    def take(self, order: str, most: int | None) -> None:
        """A later order for a province replaces an earlier one."""
        others = [it for it in self.orders if order == "WAIVE" or it[2:5] != order[2:5]]
        if most is not None and len(others) >= most:
            raise MisreadError(f"You have only {most} to order, and the first ones count.")
        self.orders = [*others, order]


def notation_of(game: Game) -> Notation:
    provinces = {location[:3].upper() for location in game.map.locs}
    names = {province: province for province in provinces}
    for name, province in game.map.aliases.items():
        if province in provinces:
            names[name.replace("\\", "OF")] = province
    return Notation(names)


def read_orders(game: Game, seat: str, power: str) -> Reading:
    reading = Reading()
    path = Path("in", seat, "orders.txt")
    if not path.exists():
        return reading
    possible = game.get_all_possible_orders()
    legal = sorted({it for place in game.get_orderable_locations(power) for it in possible[place]})
    most = abs(surplus(game, power)) if game.phase_type == "A" else None
    notation = notation_of(game)
    text = re.sub(r"(?m)#.*|^[ \t]*(\d+[.)]|[-*\u2022])", "", path.read_text(encoding="utf-8"))
    for piece in filter(None, map(str.strip, re.split("[\n,;]", text))):
        try:
            if wish := notation.read(piece):
                reading.take(choose(wish, legal), most)
            else:
                reading.talk.append(piece)
        except MisreadError as why:
            reading.faults.append(f"{piece}\n    {why}")
    return reading


def supports_against_own(game: Game, power: str, orders: list[str]) -> list[str]:
    """Supports for another power's attack on this power's unit, which the package can misjudge."""
    held = {unit[2:5] for unit in game.get_units(power)}
    attacks = [it for it in orders if kind_of(it) == "S" and " - " in it]
    return [it for it in attacks if it[-3:] in held and locations(it)[1][:3] not in held]


def omissions(game: Game, power: str, orders: list[str]) -> list[str]:
    """What will become of whatever has no order."""
    side = game.get_power(power)
    if game.phase_type == "A":
        left = abs(surplus(game, power)) - len(orders)
        fate = "are waived" if surplus(game, power) > 0 else "fall on the units farthest from home"
        return [f"You have {left} more to order. Those that are missing {fate}."] if left else []
    units, fate = (side.units, "holds") if game.phase_type == "M" else (side.retreats, "disbands")
    ordered = {order[2:5] for order in orders}
    return [f"{unit} has no order, so it {fate}." for unit in units if unit[2:5] not in ordered]


def section(heading: str, lines: list[str]) -> list[str]:
    return [heading, *(f"  {line}" for line in lines), ""] if lines else []


def check(game: Game, seat: str, power: str) -> None:
    reading = read_orders(game, seat, power)
    remarks = omissions(game, power, reading.orders) if reading.orders else []
    for order in supports_against_own(game, power, reading.orders):
        remarks.append(f"{order} supports an attack on your own unit.")
    if reading.orders:
        verdict = "warning" if reading.faults or remarks else "ok"
    else:
        verdict = "refused"
        remarks = briefing(game, power)
    receipt = [
        *section(f"{power.title()}'s orders for {title_of(game)}:", reading.orders),
        *section("Not accepted:", reading.faults),
        *section("Not read as orders:", reading.talk),
        *remarks,
    ]
    write(OUT / "receipt.txt", receipt)
    save(OUT / "result.json", {"verdict": verdict})


def briefing(game: Game, power: str) -> list[str]:
    """What is wanted of a power in the open phase."""
    side = game.get_power(power)
    places = [] if game.is_game_done else game.get_orderable_locations(power)
    units = ", ".join(side.units)
    if not places:
        return [f"You play {power.title()}, and have nothing to order now."]
    if game.phase_type == "M":
        wanted = [f"Give an order to each unit: {units}.", f"For example: {side.units[0]} H"]
    elif game.phase_type == "R":
        wanted = [
            f"Write one of: {', '.join([*(f'{unit} R {it}' for it in exits), f'{unit} D'])}"
            for unit, exits in side.retreats.items()
        ]
    elif (count := surplus(game, power)) > 0:
        wanted = [f"Build {count}, in {', '.join(places)}.", f"For example: build A {places[0]}"]
    else:
        wanted = [f"Remove {-count} of {units}.", f"For example: remove {side.units[0]}"]
    return [f"You play {power.title()}.", *wanted]


def deal_powers(game: Game) -> dict[str, str]:
    """A seat gets the power that it chose, or else the one that it is named after, or else any."""
    chosen = {
        folder.name: load(folder / "options.json")["power"].upper()
        for folder in sorted(Path("join").iterdir())
    }
    powers = {seat: power for seat, power in chosen.items() if power != "ANY"}
    free = [power for power in game.powers if power not in powers.values()]
    for seat in chosen:
        if seat not in powers and seat.upper() in free:
            powers[seat] = seat.upper()
            free.remove(seat.upper())
    random.Random(os.environ["TURNPOST_SEED"]).shuffle(free)
    # An adopted game may have powers that are out, which nobody should be dealt.
    free.sort(key=lambda power: not game.get_power(power).is_eliminated())
    return {seat: powers.get(seat) or free.pop() for seat in chosen}


def start(game: Game) -> None:
    if not POSITION.exists() and any(POSITION.parent.iterdir()):
        sys.exit("The adopted folder has no position.json.")
    powers = deal_powers(game)
    save(POWERS, powers)
    finish(game, powers, [])


def run(game: Game, powers: dict[str, str]) -> None:
    doubtful = []
    for seat, power in powers.items():
        orders = read_orders(game, seat, power).orders
        # The package would take a waived build for a faulty one, and waives the rest itself.
        game.set_orders(power, [order for order in orders if order != "WAIVE"])
        doubtful += supports_against_own(game, power, orders)
    if game.error:
        sys.exit(f"The package refused an order that it had called possible: {game.error[0]}")
    if doubtful:
        advice = "The package can misjudge a support against one's own unit. Check the result of:"
        write(OUT / "gm/body.txt", section(advice, doubtful))
    if game.phase_type == "M":
        draw(game, "orders")
    finish(game, powers, adjudicate(game))


def adjudicate(game: Game) -> list[str]:
    """Plays the open phase, and tells how each order went."""
    title = title_of(game)
    is_moving = game.phase_type == "M"
    units = game.get_units()
    phase = game.process()
    if is_moving:
        mend_retreats(game)
    news = [title.upper(), ""]
    for power in game.powers:
        orders = list(phase.orders.get(power) or [])
        ordered = {order[2:5] for order in orders}
        silent = [unit for unit in units[power] if unit.lstrip("*")[2:5] not in ordered]
        if is_moving:
            orders += [f"{unit} H" for unit in silent]
        else:
            left = game.get_units(power)
            orders += [f"{unit.lstrip('*')} D" for unit in silent if unit not in left]
        news += section(power.title(), [with_outcome(it, phase.results) for it in orders])
    return news


def with_outcome(order: str, results: dict[str, list[object]]) -> str:
    unit = " ".join(order.split()[:2])
    words = [OUTCOMES.get(str(it), str(it)) for it in results.get(unit, []) if str(it)]
    return f"{order}  ({', '.join(dict.fromkeys(words))})" if words else order


def mend_retreats(game: Game) -> None:
    """After a convoyed attack the package offers every neighbour as a retreat, even one that is
    occupied or was left empty by a stand-off."""
    occupied = {unit[2:5] for side in game.powers.values() for unit in side.units}
    for side in game.powers.values():
        for exits in side.retreats.values():
            exits[:] = [
                it for it in exits if it[:3] not in occupied and not game.combat.get(it[:3])
            ]


def awaited(game: Game, powers: dict[str, str]) -> list[str]:
    return [seat for seat, power in powers.items() if game.get_orderable_locations(power)]


def finish(game: Game, powers: dict[str, str], news: list[str]) -> None:
    # Retreats and builds that concern only powers without a seat need no step of their own.
    while not game.is_game_done and game.phase_type != "M" and not awaited(game, powers):
        news += adjudicate(game)
    state = game.get_state()
    save(POSITION, {key: state[key] for key in KEPT})
    write(OUT / "public/body.txt", news + describe_board(game, powers))
    draw(game, "map")
    for seat, power in powers.items():
        write(OUT / "seats" / seat / "body.txt", briefing(game, power))
    save(OUT / "result.json", result_of(game, powers))


def describe_board(game: Game, powers: dict[str, str]) -> list[str]:
    seats = {power: seat for seat, power in powers.items()}
    lines = ["THE BOARD", ""]
    for power, side in game.powers.items():
        holdings = {"Units": side.units, "Dislodged": side.retreats, "Centres": side.centers}
        held = [f"{what}: {', '.join(sorted(its))}" for what, its in holdings.items() if its]
        lines += section(f"{power.title()} ({seats.get(power, 'no player')})", held)
    return lines


def result_of(game: Game, powers: dict[str, str]) -> dict[str, object]:
    sides = {seat: game.get_power(power) for seat, power in powers.items()}
    result: dict[str, object] = {
        "scores": {seat: len(side.centers) for seat, side in sides.items()},
        "gone": [seat for seat, side in sides.items() if side.is_eliminated()],
    }
    if game.is_game_done:
        return result | {"winners": [seat for seat in powers if powers[seat] in game.outcome]}
    if game.phase_type != "M":
        result["length"] = load(Path("settings.json"))["short_phase"]
    return result | {"title": title_of(game), "awaiting": awaited(game, powers)}


def draw(game: Game, name: str) -> None:
    """Mail programs show a PNG among the text, but an SVG only as a file to open."""
    svg = game.render(incl_abbrev=True).encode()
    if converter := shutil.which("rsvg-convert"):
        command = [converter, f"--width={MAP_WIDTH}", f"--output={OUT}/public/{name}.png"]
        subprocess.run(command, input=svg, check=True)
    else:
        (OUT / f"public/{name}.svg").write_bytes(svg)


def main(verb: str, seat: str = "") -> None:
    game = load_game()
    if verb == "start":
        start(game)
    elif verb == "run":
        run(game, load(POWERS))
    else:
        check(game, seat, load(POWERS)[seat])


if __name__ == "__main__":
    main(*sys.argv[1:])
