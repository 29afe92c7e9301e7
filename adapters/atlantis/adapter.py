"""Turnpost's adapter for Atlantis. README.md says how to set it up.

state/ holds game.in and players.in, as the next turn needs them, and factions.json, which has each
seat's faction number. The engine runs in turn/, which is new each time, since a times.* file left
from an earlier turn would change its dice.
"""

from __future__ import annotations

import hashlib
import json
import os
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

STATE = Path("state")
TURN = Path("turn")
OUT = Path("out")
FACTIONS = STATE / "factions.json"
SETTINGS = json.loads(Path("settings.json").read_text(encoding="utf-8"))
PROGRAM = Path(os.environ["TURNPOST_RULES"], SETTINGS["program"])

# The guards and the monsters.
ENGINES_OWN = {1, 2}
# The setting that answers each question of `atlantis new`, by words of the question.
QUESTIONS = {
    "How many hexes": "nexus",
    "land generator": "generator",
    "How wide": "width",
    "How tall": "height",
}
# Every line that the engine could take for a header, however it is disguised.
HEADER = re.compile(r'\s*@?\s*"?#atlantis"?\s*"?(\d{1,9})?', re.IGNORECASE)
# An order whose quotes a mail program has curled.
CURLY = re.compile('(?m)^[^;"\n]*[\u201c\u201d].*')
MOST_ERRORS_SHOWN = 50

# How a report tells its faction that it has ended.
ELIMINATED = "I'm sorry, your faction has been eliminated."
RESTARTED = "You restarted your faction this turn."
WON = "Congratulations, you have won the game!"


def read(path: Path) -> str:
    """Bytes that are not UTF-8 come back unchanged from `write`."""
    return path.read_text(encoding="utf-8", errors="surrogateescape")


def write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8", errors="surrogateescape")


class Players:
    """players.in: a heading, and then a block of `Key: value` lines for each faction."""

    def __init__(self, path: Path) -> None:
        text = read(path).rstrip("\n") + "\n"
        self.heading, *self.blocks = re.split(r"(?m)^(?=Faction:)", text)

    def turn(self) -> int:
        """The number of the last turn that was run."""
        return int(value_of(self.heading, "TurnNumber"))

    def is_finished(self) -> bool:
        return value_of(self.heading, "GameStatus") == "Finished"

    def numbers(self) -> list[int]:
        """Each block's faction. The engine will number the new ones in their order."""
        following = next_faction(STATE / "game.in")
        numbers = []
        for block in self.blocks:
            word = value_of(block, "Faction").split()[0]
            if word.isdigit():
                numbers.append(int(word))
            else:
                numbers.append(following)
                following += 1
        return numbers

    def get(self, faction: int, key: str) -> str:
        return value_of(self.blocks[self.numbers().index(faction)], key)

    def put(self, faction: int, key: str, value: object) -> None:
        at = self.numbers().index(faction)
        others = re.sub(rf"(?m)^{key}:.*\n", "", self.blocks[at])
        self.blocks[at] = f"{others}{key}: {value}\n"

    def add(self, name: str, password: str) -> int:
        self.blocks.append(f"Faction: new\nName: {name}\nPassword: {password}\n")
        return self.numbers()[-1]

    def dismiss(self, faction: int) -> None:
        self.blocks[self.numbers().index(faction)] += "Order: quit\n"

    def save(self, path: Path) -> None:
        write(path, self.heading + "".join(self.blocks))


def value_of(block: str, key: str) -> str:
    values = re.findall(rf"(?m)^{key}:(.*)$", block)
    return values[-1].strip() if values else ""


def opening_of(game: Path) -> list[str]:
    """A saved game's first lines: its kind, version, rules, their version, the year, the month,
    the seed and the next faction's number."""
    with game.open(encoding="latin-1") as file:
        lines = [file.readline().strip() for _ in range(8)]
    if lines[0] != "atlantis_game":
        sys.exit(f"{game.name} is not a saved game of Atlantis.")
    return lines


def date_of(game: Path) -> tuple[int, int]:
    year, month = opening_of(game)[4:6]
    return int(year), int(month)


def next_faction(game: Path) -> int:
    return int(opening_of(game)[7])


@dataclass
class Orders:
    """What a seat sent, made fit for the engine."""

    text: str
    # The other factions that its headers named. Their blocks are left out.
    foreign: list[int]

    @staticmethod
    def of(seat: str, faction: int, players: Players) -> Orders:
        """The engine obeys a header in any faction's file, so every header is written afresh.
        Turnpost has proved who the sender is, and the password that they typed does not count."""
        path = Path("in", seat, "orders.txt")
        own_header = f"#atlantis {faction} {players.get(faction, 'Password') or 'none'}"
        lines: list[str] = []
        foreign = []
        is_own = False
        for line in read(path).removesuffix("\n").split("\n") if path.exists() else []:
            header = HEADER.match(line)
            if header:
                named = int(header[1] or faction)
                is_own = named == faction
                foreign += [] if is_own else [named]
            if is_own:
                lines.append(own_header if header else line)
        # The engine drops a last line that has no newline.
        return Orders("".join(line + "\n" for line in lines), foreign)


def call_engine(*arguments: str) -> None:
    status = subprocess.run([PROGRAM, *arguments], cwd=TURN, check=False).returncode
    if status != 0:
        sys.exit(f"`atlantis {arguments[0]}` ended with the status {status}.")


def create_world() -> None:
    """Answers each question as it comes. Left with no answer, the engine would ask for ever."""
    pipe = subprocess.PIPE
    command = [str(PROGRAM), "new"]
    answered = set()
    with subprocess.Popen(command, cwd=TURN, stdin=pipe, stdout=pipe, encoding="latin-1") as engine:
        for line in engine.stdout or []:
            print(line, end="")
            for key in (key for words, key in QUESTIONS.items() if words in line):
                if key in answered:
                    engine.kill()
                    sys.exit(f"Atlantis does not take {SETTINGS[key]} for the setting {key}.")
                answered.add(key)
                print(SETTINGS[key], file=engine.stdin, flush=True)
    if engine.returncode != 0:
        sys.exit(f"`atlantis new` ended with the status {engine.returncode}.")
    keep_results(TURN)


def keep_results(folder: Path) -> None:
    for name in ("game", "players"):
        (folder / f"{name}.out").replace(STATE / f"{name}.in")


def newcomers() -> dict[str, dict[str, str]]:
    """Their options, by seat."""
    folders = sorted(Path("join").iterdir())
    return {folder.name: json.loads(read(folder / "options.json")) for folder in folders}


def add_faction(players: Players, seat: str, options: dict[str, str]) -> int:
    name = " ".join(re.sub(r'[^ -~]|[();"]', "", options["name"]).split()) or seat
    # Without a password, every report would ask for one.
    password = hashlib.sha256(f"{os.environ['TURNPOST_SEED']} {seat}".encode()).hexdigest()[:8]
    return players.add(name, password)


def start() -> None:
    if any(STATE.iterdir()):
        adopt()
    else:
        create_world()
        # The engine's first turn creates the factions, and gives them their first reports.
        run({})


def adopt() -> None:
    """Takes over a running game from the files in state/, and runs no turn."""
    old = STATE.rename("adopted")
    STATE.mkdir()
    saves = [old / name for name in ("game.in", "game.out") if (old / name).exists()]
    if not saves:
        sys.exit("The adopted folder has no game.in or game.out.")
    latest = max(saves, key=date_of)
    if not (roster := old / f"players{latest.suffix}").exists():
        sys.exit(f"The adopted folder has {latest.name}, but no {roster.name}.")
    latest.replace(STATE / "game.in")
    players = Players(roster)
    free = set(players.numbers()) - ENGINES_OWN
    factions = {}
    for seat, options in newcomers().items():
        claim = options["faction"]
        if not claim:
            factions[seat] = add_faction(players, seat, options)
            tell(seat, f"Your faction, number {factions[seat]}, enters with the next turn.")
        elif claim.isdecimal() and int(claim) in free:
            factions[seat] = int(claim)
            free.remove(int(claim))
            send_report(old, seat, int(claim))
        else:
            sys.exit(f"{seat} has faction={claim}, but the free factions are {sorted(free)}.")
    if free:
        write(OUT / "gm/body.txt", f"These factions have no seat: {sorted(free)}.\n")
    players.save(STATE / "players.in")
    finish(factions, players, {})


def run(factions: dict[str, int]) -> None:
    players = Players(STATE / "players.in")
    for seat, options in newcomers().items():
        factions[seat] = add_faction(players, seat, options)
    for path in Path("leave").iterdir():
        # The faction of a player who resigns stays, since its seat may find another.
        if read(path).strip() == "removed" and path.name in factions:
            players.dismiss(factions.pop(path.name))
    for seat, faction in factions.items():
        if text := Orders.of(seat, faction, players).text:
            write(TURN / f"orders.{faction}", text)
            # NewOrigins leaves this to the host, and drops a faction that seems idle.
            players.put(faction, "LastOrders", players.turn() + 1)
    before = players.numbers()
    players.save(TURN / "players.in")
    (STATE / "game.in").replace(TURN / "game.in")
    call_engine("run")
    keep_results(TURN)

    players = Players(STATE / "players.in")
    for seat, faction in factions.items():
        send_report(TURN, seat, faction)
    send_news()
    restarts = sorted(set(players.numbers()) - set(before))
    finish(factions, players, follow_fates(factions, players, restarts))


def follow_fates(
    factions: dict[str, int], players: Players, restarts: list[int]
) -> dict[str, list[str]]:
    """Finds who is out or has won, and gives a seat that restarted its new faction."""
    gone, winners = [], []
    for seat, faction in sorted(factions.items(), key=lambda pair: pair[1]):
        heading = heading_of(TURN / f"report.{faction}")
        if restarts and any(line.startswith(RESTARTED) for line in heading):
            factions[seat] = restarts.pop(0)
            send_report(TURN, seat, factions[seat])
        elif ELIMINATED in heading:
            gone.append(seat)
            del factions[seat]
        elif WON in heading:
            winners.append(seat)
    return {"gone": gone, "winners": winners} if players.is_finished() else {"gone": gone}


def heading_of(report: Path) -> list[str]:
    """Its lines above any words that other players chose."""
    # players.in still lists a faction that had its last report in the turn before an adoption.
    text = read(report) if report.exists() else ELIMINATED
    return text.partition("\nFaction Status:")[0].split("\n")


def finish(factions: dict[str, int], players: Players, fates: dict[str, list[str]]) -> None:
    write(FACTIONS, json.dumps(factions, sort_keys=True))
    write(OUT / "result.json", json.dumps({"title": f"Turn {players.turn()}", **fates}))


def tell(seat: str, sentence: str) -> None:
    write(OUT / "seats" / seat / "body.txt", sentence + "\n")


def send_report(folder: Path, seat: str, faction: int) -> None:
    names = [f"report.{faction}", f"report.{faction}.json", f"template.{faction}"]
    files = [folder / name for name in names if (folder / name).exists()]
    attached = " Its report is attached." if files else ""
    tell(seat, f"You lead faction {faction}.{attached}")
    for file in files:
        shutil.copy(file, OUT / "seats" / seat)


def send_news() -> None:
    articles = [read(path).rstrip() for path in sorted(TURN.glob("times.*"))]
    write(OUT / "public/body.txt", "\n\n".join(articles))
    if SETTINGS["gm_report"] and (TURN / "report.1").exists():
        shutil.copy(TURN / "report.1", OUT / "gm")


def check(seat: str, factions: dict[str, int]) -> tuple[str, str]:
    """The verdict and the receipt."""
    if seat not in factions:
        return "refused", "You have no faction yet. Its first report comes with the next turn."
    faction = factions[seat]
    orders = Orders.of(seat, faction, Players(STATE / "players.in"))
    remarks = [
        f"You lead faction {faction}, so the orders for faction {other} are left out."
        for other in orders.foreign
    ]
    if not orders.text:
        return "refused", "\n".join([*remarks, f"Start your orders with: #atlantis {faction}"])
    write(TURN / "orders", orders.text)
    call_engine("check", "orders", "checked")
    # The engine's status is 0 even if it finds errors. It puts each above the faulty line.
    errors = re.findall(r"(?s)\*\*\* Error: (.*?) \*\*\*\n(?=([^\n]*))", read(TURN / "checked"))
    for error, line in errors[:MOST_ERRORS_SHOWN]:
        remarks.append(f"{line.strip()}\n    {' '.join(error.split())}".lstrip())
    if errors:
        remarks.append(f"Errors found: {len(errors)}. The rest of your orders will run.")
    for line in CURLY.findall(orders.text)[:MOST_ERRORS_SHOWN]:
        remarks.append(f'{line.strip()}\n    Atlantis knows only straight quotes, such as "these".')
    if remarks:
        return "warning", "\n\n".join(remarks)
    return "ok", f"No errors found in the orders for faction {faction}."


def main(verb: str, seat: str = "") -> None:
    if not (PROGRAM.is_file() and os.access(PROGRAM, os.X_OK)):
        sys.exit(f"There is no program at {PROGRAM}. Copy the engine there, as README.md says.")
    TURN.mkdir()
    if verb == "start":
        start()
    elif verb == "run":
        run(json.loads(read(FACTIONS)))
    else:
        verdict, receipt = check(seat, json.loads(read(FACTIONS)))
        write(OUT / "receipt.txt", receipt)
        write(OUT / "result.json", json.dumps({"verdict": verdict}))


if __name__ == "__main__":
    main(*sys.argv[1:])
