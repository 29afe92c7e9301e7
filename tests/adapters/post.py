"""A throwaway installation on Maildirs, and its players' mail program."""

from __future__ import annotations

import email.policy
import json
import os
import subprocess
import tempfile
import unittest
from email.message import EmailMessage
from email.utils import formatdate, make_msgid
from pathlib import Path
from typing import Any

BINARY = Path(os.environ["TURNPOST_BINARY"]).resolve()


class Mail:
    def __init__(self, path: Path) -> None:
        self.message = email.message_from_bytes(path.read_bytes(), policy=email.policy.default)
        self.subject = str(self.message["Subject"])
        body = self.message.get_body(("plain",))
        self.text: str = body.get_content() if body else ""
        parts = {part.get_filename(): part.get_payload(decode=True) for part in self.message.walk()}
        self.files = {
            name: data for name, data in parts.items() if name and isinstance(data, bytes)
        }

    def words(self) -> str:
        """The subject and the text, however their lines are broken."""
        return " ".join(f"{self.subject} {self.text}".split())

    def reply(self, text: str, files: dict[str, bytes] | None = None) -> EmailMessage:
        reply = EmailMessage()
        reply["From"] = self.message["To"]
        reply["To"] = self.message["Reply-To"] or self.message["From"]
        reply["Subject"] = f"Re: {self.subject}"
        reply["Date"] = formatdate()
        reply["Message-ID"] = make_msgid(domain="client.example.org")
        reply["In-Reply-To"] = self.message["Message-ID"]
        quote = "".join(f"> {line}\n" for line in self.text.splitlines())
        reply.set_content(f"{text}\n\nOn Friday, Turnpost <turns@example.org> wrote:\n{quote}")
        for name, data in (files or {}).items():
            reply.add_attachment(data, "application", "octet-stream", filename=name)
        return reply


class PostTest(unittest.TestCase):
    """Each seat's player has the seat's name, at example.org. The game is called `game`."""

    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        config = "address = 'turns@example.org'\ngm = ['gm@example.org']\n"
        (self.folder / "turnpost.toml").write_text(config + "limits.replies_per_hour = 1000\n")
        self.mails: dict[Path, Mail] = {}

    def turnpost(self, line: str, given: bytes = b"", status: int = 0) -> str:
        command = [str(BINARY), "--config", "turnpost.toml", *line.split()]
        done = subprocess.run(
            command, cwd=self.folder, input=given, capture_output=True, check=False
        )
        printed = (done.stdout + done.stderr).decode()
        self.assertEqual(done.returncode, status, f"turnpost {line}\n{printed}")
        return done.stdout.decode() if status == 0 else printed

    def edit(self, name: str, old: str, new: str) -> None:
        text = (self.folder / name).read_text()
        self.assertIn(old, text)
        (self.folder / name).write_text(text.replace(old, new))

    def seat(self, seat: str, options: str = "") -> None:
        self.turnpost(f"player add game {seat} {seat}@example.org {options}")

    def direct(self, verb: str) -> None:
        """Gives a command such as `start` or `resolve`, and sends its mail."""
        self.turnpost(f"game {verb} game" + ("" if verb == "start" else " --yes"))
        self.turnpost("run --once")

    def summary(self) -> Any:
        return json.loads(self.turnpost("game show game --json"))

    def latest(self, name: str, *kinds: str) -> Mail:
        paths = sorted(self.folder.glob("state/sent/new/*"), key=lambda it: it.stat().st_mtime_ns)
        self.mails |= {path: Mail(path) for path in paths if path not in self.mails}
        mails = [it for it in self.mails.values() if it.message["To"] == f"{name}@example.org"]
        return [it for it in mails if it.message["X-Turnpost-Kind"] in kinds][-1]

    def sheet(self, seat: str) -> Mail:
        return self.latest(seat, "welcome", "sheet")

    def send(self, seat: str, text: str, files: dict[str, bytes] | None = None) -> Mail:
        """Replies to the seat's latest sheet, and gives the answer."""
        reply = self.sheet(seat).reply(text, files)
        self.turnpost("deliver", reply.as_bytes())
        self.turnpost("run --once")
        answer = self.latest(seat, "receipt", "sheet", "notice")
        self.assertEqual(answer.message["In-Reply-To"], reply["Message-ID"])
        return answer
