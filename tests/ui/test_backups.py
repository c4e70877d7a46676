"""Exporting, restoring, and a damaged book."""

import gzip
import unittest
from pathlib import Path

from household import WindowTest


class Backups(WindowTest):
    def test_export_restore_and_damage(self):
        desktop = self.desktop
        self.start_household()
        self.pick("Main Menu", "e")
        desktop.click("list item", "Ledger Journal")
        self.save_as(journal := desktop.home / "home.ledger")
        self.assertIn("Expenses:Groceries  30.00 EUR", journal.read_text())

        # The only backup is that of the new book.
        self.pick("Main Menu", "c")
        desktop.find("label", containing="Automatic")
        self.assert_controls_are_named()
        desktop.click("list item", containing="Today")
        desktop.click("button", "Restore")
        desktop.find("label", "Backup restored; the replaced book is kept")
        self.assertEqual(self.cli("list"), [])
        desktop.quit()

        kept = next(row for row in self.cli("backups") if row["kind"] == "before-restore")
        self.cli("backup", "restore", kept["file"])
        self.cli("backup", "auto")
        (book,) = desktop.home.glob("data/kassa/books/*.kassa")
        book.write_bytes(book.read_bytes()[:20000])
        desktop.start()
        desktop.find("label", "The Book Is Damaged")
        desktop.click("button", "Restore")
        desktop.find("frame", "Home")
        self.assertEqual(len(self.cli("list")), 3)

    def test_a_book_of_format_1_is_upgraded(self):
        desktop = self.desktop
        book = desktop.home / "old.kassa"
        contents = gzip.decompress((Path(__file__).parents[1] / "cli/format1/private.kassa.gz").read_bytes())
        book.write_bytes(contents)
        desktop.start("--new-booking", book)
        desktop.find("dialog")
        desktop.key("Escape")
        desktop.wait_gone("dialog")
        desktop.find("list item", containing="Giro, €1028.00")
        self.assertEqual([row["kind"] for row in self.cli("backups")].count("before-upgrade"), 1)

        # The first write after the upgrade shows in a month that is already loaded.
        newest = self.cli("list", "--account=Giro")[0]
        desktop.key("ctrl+2")
        desktop.find("list item", containing=newest["amount"].lstrip("-"))
        self.cli("add", "--account=Giro", "--amount=-3", "--payee=Kiosk", f"--date={newest['date']}")
        desktop.find("list item", containing="Kiosk, ")
        desktop.quit()

        # The header and the schema are sound, so the damage shows only in the backup before the upgrade.
        book.write_bytes(contents[:-8192] + b"\xff" * 8192)
        desktop.start(book)
        desktop.find("label", "The Book Is Damaged")


if __name__ == "__main__":
    unittest.main()
