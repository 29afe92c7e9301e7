"""The Atlantis adapter, by mail, on a fake engine that has the real one's traps."""

import shutil
from pathlib import Path

from post import PostTest


def block(faction: object, *orders: str) -> str:
    return "\n".join([f'#atlantis {faction} "whatever"', *orders, "#end"])


class AtlantisTest(PostTest):
    def setUp(self) -> None:
        super().setUp()
        self.turnpost("rules new --adapter atlantis rules")
        shutil.copy(Path(__file__).with_name("fake_atlantis.py"), self.folder / "rules/atlantis")

    def start(self) -> None:
        """Ann leads faction 3, and Bob faction 4."""
        self.turnpost("game new game --rules ./rules")
        self.seat("ann")
        self.seat("bob")
        self.direct("start")

    def obeyed(self, seat: str, faction: int) -> list[str]:
        report = self.sheet(seat).files[f"report.{faction}"].decode()
        return report.partition("Faction Status:\n")[2].splitlines()

    def test_the_adapter_keeps_the_contract(self) -> None:
        self.assertIn("keeps the contract", self.turnpost("rules try ./rules"))

    def test_a_missing_engine_and_a_wrong_answer_are_named(self) -> None:
        self.edit("rules/game.toml", "width = 48", "width = 50")
        self.assertIn("take 50 for the setting width", self.turnpost("rules try ./rules", status=1))
        (self.folder / "rules/atlantis").unlink()
        self.assertIn("no program at ./atlantis", self.turnpost("rules try ./rules", status=1))

    def test_orders_reach_the_engine_and_only_a_factions_own_files_come_back(self) -> None:
        self.start()
        orders = [
            "unit 7",
            "  form 1",
            "  end",
            'password "new"',
            "name \u201ca b\u201d",
            "wrok ; now",
        ]
        receipt = self.send("ann", f"Orders Template (Long Format):\n{block(3, *orders)}\nAnn")
        self.assertRegex(receipt.words(), "Warning.*wrok ; now wrok is no order.*straight quotes")
        self.assertNotIn("Template", receipt.text)
        attached = block(4, "work").replace("\n", "\r\n").encode()
        self.assertIn("OK", self.send("bob", "", {"orders.4": attached}).subject)
        self.direct("resolve")
        self.assertEqual(self.obeyed("ann", 3), [*orders, "#end"])
        self.assertEqual(self.obeyed("bob", 4), ["work", "#end"])
        names = set(self.sheet("ann").files) - {"deadline.ics"}
        self.assertEqual(names, {"report.3", "report.3.json", "template.3"})
        digest = self.latest("gm", "digest")
        self.assertIn("News of turn 2, with 0 leftovers.", digest.text)
        self.assertEqual(digest.files, {})

    def test_nobody_can_order_anothers_faction(self) -> None:
        self.start()
        self.assertIn("You lead faction 3", self.send("ann", block(4, "quit")).words())
        self.assertEqual(self.summary()["orders"], {})
        hidden = block(3, "work", ' @"#ATLANTIS" 4 none', "quit")
        self.assertIn("faction 4 are left out", self.send("ann", hidden).words())
        self.direct("resolve")
        self.assertEqual((self.obeyed("ann", 3), self.obeyed("bob", 4)), (["work"], []))

    def test_times_and_resend_work_and_leave_the_orders_alone(self) -> None:
        self.start()
        self.send("ann", block(3, "work"))
        self.send("ann", '#times 3 "hush"\nWe come in peace.\n#end')
        both = f'#times 4 "hush"\nWe do not.\n#end\n{block(4, "tax")}\n'
        self.send("bob", "", {"turn.txt": both.encode()})
        self.direct("resolve")
        self.assertEqual((self.obeyed("ann", 3)[0], self.obeyed("bob", 4)[0]), ("work", "tax"))
        digest = self.latest("bob", "digest").words()
        self.assertRegex(digest, "We come in peace.*We do not")
        self.assertNotIn("hush", digest)
        first = self.sheet("ann")
        again = self.send("ann", '#resend 3 "hush"')
        self.assertEqual(again.files["report.3"], first.files["report.3"])

    def test_only_an_idle_faction_is_dropped_and_it_gets_its_last_report(self) -> None:
        self.start()
        for _ in range(3):
            self.send("ann", block(3, "work"))
            self.direct("resolve")
        self.assertIn(b"eliminated", self.sheet("bob").files["report.4"])
        self.assertEqual(self.summary()["awaiting"], ["ann"])

    def test_factions_join_restart_are_removed_and_win(self) -> None:
        self.start()
        self.seat("cat", "faction=3")
        self.send("ann", block(3, "restart"))
        self.turnpost("player remove game bob --yes")
        self.direct("resolve")
        self.assertIn("You lead faction 5", self.sheet("cat").text)
        self.assertLessEqual({"report.3", "report.6"}, set(self.sheet("ann").files))
        self.send("ann", block(6, "win"))
        self.direct("resolve")
        self.assertEqual(self.summary()["winners"], ["ann"])
        self.assertIn("agrees with its record", self.turnpost("game verify game"))

    def test_a_running_game_moves_in_from_its_latest_files(self) -> None:
        old = self.folder / "old"
        old.mkdir()
        for suffix, turn in (("in", 40), ("out", 41)):
            (old / f"game.{suffix}").write_text(f"atlantis_game\n1\nFake\n1\n1\n{turn}\n0\n10\n9\n")
            faction = "Faction: 9\nPassword: old\nLastOrders: 41\n"
            heading = f"AtlantisPlayerStatus\nTurnNumber: {turn}\nGameStatus: Running\n\n"
            (old / f"players.{suffix}").write_text(heading + faction)
        (old / "report.9").write_bytes(b"The last report\r\n\xe9")
        (old / "times.7").write_text("Stale")
        self.turnpost("game new game --rules ./rules --adopt old")
        self.seat("ann", "faction=9")
        self.seat("bob")
        self.direct("start")
        self.assertEqual(self.sheet("ann").files["report.9"], b"The last report\r\n\xe9")
        self.send("ann", block(9, "work"))
        self.direct("resolve")
        self.assertEqual((self.obeyed("ann", 9)[0], self.obeyed("bob", 10)), ("work", []))
        self.assertIn("News of turn 42, with 0 leftovers.", self.latest("bob", "digest").text)
