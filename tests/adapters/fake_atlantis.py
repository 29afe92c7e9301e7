#!/usr/bin/env python3
"""A stand-in for Atlantis that has its files and its traps, and no game.

A report repeats the orders that were obeyed for its faction.
"""

import re
import sys
from pathlib import Path

IDLE_TURNS = 3
ENDINGS = {
    "quit": "I'm sorry, your faction has been eliminated.",
    "restart": "You restarted your faction this turn. This faction has been removed,",
    "win": "Congratulations, you have won the game!",
}
Faction = dict[str, str]


def save(
    turn: int, following: int, factions: list[Faction], living: list[str], status: str
) -> None:
    opening = ["atlantis_game", 1, "Fake", 1, 1, turn, 0, following, " ".join(living)]
    Path("game.out").write_text("".join(f"{line}\n" for line in opening))
    lines = [f"{key}: {value}\n" for faction in factions for key, value in faction.items()]
    heading = f"AtlantisPlayerStatus\nVersion: 1\nTurnNumber: {turn}\nGameStatus: {status}\n\n"
    Path("players.out").write_text(heading + "".join(lines))


def new() -> None:
    width = ""
    # At the end of its input it asks for ever.
    while not width.isdigit() or int(width) % 8:
        print("How wide should the map be? ", flush=True)
        width = sys.stdin.readline().strip()
    guards = {"Faction": "1", "Password": "none", "LastOrders": "0"}
    save(0, 3, [guards], ["1"], "New")


def obey(factions: dict[str, Faction]) -> dict[str, list[str]]:
    """Any file can hold any faction's block, and a last line with no newline is lost."""
    obeyed: dict[str, list[str]] = {number: [] for number in factions}
    for path in Path().glob("orders.*"):
        number = ""
        for line in path.read_text().split("\n")[:-1]:
            words = line.replace('"', " ").replace("@", " ").split()
            if words and words[0].lower() == "#atlantis":
                is_right = factions.get(words[1], {}).get("Password") in ("none", *words[2:3])
                number = words[1] if is_right else ""
            elif number:
                obeyed[number].append(line)
    return obeyed


def run() -> None:
    saved = Path("game.in").read_text().splitlines()
    turn, following, living = int(saved[5]) + 1, int(saved[7]), saved[8].split()
    factions = {}
    for block in Path("players.in").read_text().split("Faction: ")[1:]:
        faction = dict(re.findall(r"(\w+): (.*)", f"Faction: {block}"))
        if faction["Faction"] == "new":
            faction |= {"Faction": str(following), "LastOrders": str(turn)}
            living.append(str(following))
            following += 1
        if faction["Faction"] in living:
            factions[faction["Faction"]] = faction
    status = "Running"
    for number, orders in obey(factions).items():
        faction = factions[number]
        is_idle = number != "1" and turn - int(faction["LastOrders"]) >= IDLE_TURNS
        words = ["quit"] if is_idle else [faction.pop("Order", ""), *orders]
        ending = next((word for word in words if word in ENDINGS), "")
        if ending:
            living.remove(number)
            status = "Finished" if ending == "win" else status
        if ending == "restart":
            factions[str(following)] = faction | {"Faction": str(following)}
            living.append(str(following))
            report(str(following), "", [])
            following += 1
        report(number, ENDINGS.get(ending, ""), orders)
    leftovers = len(list(Path().glob("times.*")))
    Path(f"times.{turn}").write_text(f"News of turn {turn}, with {leftovers} leftovers.\n")
    save(turn, following, list(factions.values()), living, status)


def report(number: str, ending: str, orders: list[str]) -> None:
    lines = [f"Report for {number}", ending, "Faction Status:", *orders]
    Path(f"report.{number}").write_text("".join(line + "\n" for line in lines))
    Path(f"report.{number}.json").write_text(f'{{"number": {number}}}')
    Path(f"template.{number}").write_text(f"#atlantis {number}\n#end\n")


def check(orders: str, checked: str) -> None:
    """Its status is 0 whatever it finds."""
    text = Path(orders).read_text()
    Path(checked).write_text(text.replace("wrok", "\n\n*** Error: wrok is no order. ***\nwrok"))


if __name__ == "__main__":
    if sys.argv[1] == "check":
        check(*sys.argv[2:])
    else:
        {"new": new, "run": run}[sys.argv[1]]()
