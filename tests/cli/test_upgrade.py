"""Books and a server database that release 0.1.0 wrote. format1/README.md says what they hold."""

import gzip
import json
import unittest
from pathlib import Path

from household import HouseholdTest
from kassa_server import KassaServer
from ledger_case import import_text, list_review_kinds

FIXTURES = Path(__file__).parent / "format1"
FIGURES = json.loads((FIXTURES / "figures.json").read_text(encoding="utf-8"))


class UpgradeTest(HouseholdTest):
    def open_book(self, name):
        device = self.device()
        device.book.write_bytes(gzip.decompress((FIXTURES / f"{name}.kassa.gz").read_bytes()))
        return device

    def assert_figures(self, device, name):
        for command, expected in FIGURES[name].items():
            actual = device(*command.split())
            if isinstance(expected, list):
                actual = [{key: row[key] for key in old} for row, old in zip(actual, expected, strict=True)]
            self.assertEqual(actual, expected, command)

    def test_every_figure_stays(self):
        for name in "private", "ann", "ben":
            with self.subTest(name):
                self.assert_figures(self.open_book(name), name)

    def test_a_backup_is_restored(self):
        device = self.device()
        backup = device.home / "old.kassa-backup"
        backup.write_bytes(gzip.decompress((FIXTURES / "private.kassa-backup.gz").read_bytes()))
        device("backup", "restore", backup)
        self.assert_figures(device, "private")

    def test_a_backup_is_restored_over_an_old_book(self):
        device = self.open_book("private")
        backup = device.home / "old.kassa-backup"
        backup.write_bytes(gzip.decompress((FIXTURES / "private.kassa-backup.gz").read_bytes()))
        device("backup", "restore", backup)
        self.assert_figures(device, "private")

    def test_the_old_book_is_kept_as_a_backup(self):
        device = self.open_book("private")
        device("balance")
        self.assertIn("before-upgrade", [row["kind"] for row in device("backups")])

    def test_old_lines_are_known_and_history_leaves_an_old_balance(self):
        device = self.open_book("private")
        before = device.balances()
        self.assertEqual(import_text(device, "Giro", (FIXTURES / "statement.ofx").read_text())["added"], 0)
        self.assertEqual(
            import_text(device, "Giro", "Date,Payee,Amount\n2025-03-14,Older,-7.00\n")["added"], 1
        )
        self.assertEqual((device.balances(), device("review", "--doubts")), (before, []))

    def test_members_who_upgrade_offline_end_up_equal(self):
        for order in ("ann", "ben"), ("ben", "ann"):
            with self.subTest(order), KassaServer("--open-signup") as server:
                server.admin("restore", FIXTURES / "server.backup")
                devices = [self.open_book(name) for name in order]
                for name, device in zip(order, devices, strict=True):
                    device("login", "--server", server.url, "--email", f"{name}@example.org")
                    device("sync")
                self.assert_converge(*devices)
                self.assertEqual(devices[0].balances(), {"Giro": "1103.00", "Card": "-12.00"})
                self.assertEqual(list_review_kinds(devices[0]), [])


if __name__ == "__main__":
    unittest.main()
