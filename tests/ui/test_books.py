"""The first run, opening books, and the demo."""

import shutil
import unittest
from pathlib import Path

from household import WindowTest


class Books(WindowTest):
    def test_first_run_reaches_a_booking_that_survives_a_kill(self):
        desktop = self.desktop
        desktop.start()
        desktop.find("text", "Book Name", text="Household")
        self.assert_controls_are_named()
        desktop.type("Our_<b>Flat\n")
        desktop.focus_window("Our_<b>Flat")
        desktop.find("button", "Add Booking", state="focused")
        desktop.type("\n")
        desktop.find("dialog", "New Booking")
        desktop.type("12,50\tBakery\n")
        desktop.find("list item", "Cash, −€12.50")

        desktop.kill()
        desktop.start()
        desktop.find("list item", containing="Bakery, −€12.50")
        self.assertEqual(self.wait_for_bookings(1), [("Cash", "-12.50", "Bakery", None)])

    def test_the_launcher_starts_a_booking_whether_or_not_kassa_runs(self):
        desktop = self.desktop
        entry = (Path(__file__).parents[2] / "data/kassa.desktop.in.in").read_text()
        command = entry.split("[Desktop Action new-booking]")[1].split("Exec=")[1].splitlines()[0].split()
        self.cli("init", "--currency", "EUR")
        desktop.start(*command[1:])
        desktop.find("dialog", "New Booking")
        desktop.type("5\n")
        desktop.find("list item", "Cash, −€5.00")
        desktop.run(*command)
        desktop.find("dialog", "New Booking")
        desktop.type("2\n")
        desktop.find("list item", "Cash, −€7.00")

    def test_a_file_that_is_no_book_is_named_and_left_alone(self):
        path = self.desktop.home / "letter.txt"
        path.write_text("Dear all, this is not a book. " * 20)
        self.desktop.start(path)
        self.desktop.find("label", "Cannot Import “letter.txt”")
        self.desktop.find("label", containing="not a bank statement")
        self.assertEqual(path.read_text(), "Dear all, this is not a book. " * 20)

    def test_a_book_from_the_portal_is_copied(self):
        original = self.desktop.home / "given.kassa"
        self.cli("--book", str(original), "init", "--currency", "EUR", "--name", "Given")
        portal = self.desktop.home / "runtime/doc/1a2b"
        portal.mkdir(parents=True)
        self.desktop.start(shutil.copy(original, portal))
        self.desktop.key("ctrl+n")
        self.desktop.type("5\n")
        self.desktop.find("list item", "Cash, −€5.00")
        self.assertEqual([path.name for path in portal.iterdir()], ["given.kassa"])
        self.assertEqual(len(list(self.desktop.home.glob("data/kassa/books/*.kassa"))), 1)

    def test_the_demo_leaves_nothing_behind(self):
        desktop = self.desktop
        desktop.start("--demo")
        desktop.find("list", "Budgets at Risk")
        self.assert_controls_are_named()
        self.assertTrue(list(Path(desktop.env["TMPDIR"]).glob("kassa-demo-*")))
        desktop.key("ctrl+q")
        desktop.wait_for_exit()
        self.assertEqual(list(Path(desktop.env["TMPDIR"]).iterdir()), [])
        self.assertFalse((desktop.home / "state/kassa/last-book").exists())


if __name__ == "__main__":
    unittest.main()
