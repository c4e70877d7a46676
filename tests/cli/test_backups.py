"""Backups, restoring, and damaged books."""

import sqlite3
import unittest
from contextlib import closing
from datetime import UTC, datetime, timedelta
from pathlib import Path

from household import HouseholdTest
from kassa_cli import DeviceTest


def overwrite(path, offset, content):
    with path.open("r+b") as file:
        file.seek(offset)
        file.write(content)


def wreck_table(book, name):
    with closing(sqlite3.connect(book)) as db:
        (offset,) = db.execute(
            "SELECT (rootpage - 1) * page_size FROM sqlite_schema, pragma_page_size WHERE name = ?", [name]
        ).fetchone()
    overwrite(book, offset, b"\xff" * 200)


def backups(device):
    return [Path(row["file"]) for row in device("backups")]


def dated(path, age):
    return path.with_name(f"{datetime.now(UTC) - age:%Y%m%dT%H%M%S.%f}Z_automatic.kassa-backup")


def let_time_pass(device):
    for hours, path in enumerate(backups(device), 2):
        path.rename(dated(path, timedelta(hours=hours)))


class BackupsTest(DeviceTest):
    def setUp(self):
        self.kassa = self.device_with_book()
        self.kassa.add("-5")
        self.file = self.kassa.home / "saved.kassa-backup"

    def back_up_now(self):
        let_time_pass(self.kassa)
        self.kassa("backup", "auto")

    def test_only_a_write_to_a_book_with_an_old_backup_makes_one(self):
        self.assertEqual(len(backups(self.kassa)), 1)
        let_time_pass(self.kassa)
        self.kassa("list")
        self.assertEqual(len(backups(self.kassa)), 1)
        self.kassa.add("-6")
        self.assertEqual(len(backups(self.kassa)), 2)
        self.assertEqual(backups(self.kassa)[0].stat().st_mode & 0o077, 0)
        self.back_up_now()
        self.assertEqual(len(backups(self.kassa)), 2)

    def test_old_backups_thin_out(self):
        (first,) = backups(self.kassa)
        ages = [timedelta(days=days) for days in [*range(2, 14), *range(60, 400, 30)]]
        paths = [dated(first, age) for age in ages]
        for path in paths:
            path.write_bytes(first.read_bytes())
        first.unlink()
        self.kassa.add("-6")
        kept = backups(self.kassa)
        self.assertEqual(kept[1:7], paths[:6])
        self.assertLessEqual(len(kept), 12)
        self.assertIn(paths[13], kept)
        self.assertFalse(paths[-1].exists())

    def test_a_restore_keeps_what_it_replaces(self):
        self.kassa("backup", "save", self.file)
        saved = self.file.read_bytes()
        self.kassa.add("-6")
        kept = self.kassa("backup", "restore", self.file)["kept"]
        self.assertEqual(self.kassa.balances(), {"Giro": "-5.00"})
        self.kassa("backup", "restore", kept)
        self.assertEqual(self.kassa.balances(), {"Giro": "-11.00"})

        other = self.device()
        other("backup", "restore", self.file)
        other.add("-1")
        self.assertEqual(other.balances(), {"Giro": "-6.00"})
        other.book = self.file
        self.assertIn("is a backup", other.refuse("list"))
        self.assertEqual(self.file.read_bytes(), saved)

    def test_a_bad_or_foreign_backup_changes_nothing(self):
        self.device_with_book()("backup", "save", self.file)
        self.assertIn("another book", self.kassa.refuse("backup", "restore", self.file))
        wreck_table(self.file, "history")
        self.assertIn("is damaged", self.kassa.refuse("backup", "restore", self.file))
        self.file.write_text("Not a backup")
        self.assertIn("not a Kassa backup", self.kassa.refuse("backup", "restore", self.file))
        self.assertIn("never overwritten", self.kassa.refuse("backup", "save", self.kassa.book))
        self.assertEqual(self.kassa.balances(), {"Giro": "-5.00"})

    def test_a_damaged_book_is_left_untouched_and_its_backup_named(self):
        book = self.kassa.book
        damages = {
            "header": (lambda: overwrite(book, 0, b"\0" * 100), ["list"]),
            "cut short": (lambda: book.write_bytes(book.read_bytes()[:20000]), ["list"]),
            "emptied": (lambda: book.write_bytes(b""), ["list"]),
            "a page that is read": (lambda: wreck_table(book, "postings"), ["list"]),
            "a page that is not": (lambda: wreck_table(book, "unreadable"), ["backup", "save", self.file]),
        }
        self.back_up_now()
        for name, (damage, command) in damages.items():
            with self.subTest(name):
                let_time_pass(self.kassa)
                good = backups(self.kassa)
                damage()
                damaged = book.read_bytes()
                self.assertIn(str(good[0]), self.kassa.refuse(*command))
                self.assertIn(str(good[0]), self.kassa.refuse("add", "--account", "Giro", "--amount=-1"))
                self.kassa.refuse("backup", "auto")
                self.assertEqual((backups(self.kassa), book.read_bytes()), (good, damaged))
                self.assertEqual(Path(self.kassa("backup", "restore")["kept"]).read_bytes(), damaged)
                self.assertEqual(self.kassa.balances(), {"Giro": "-5.00"})


class SharedBackupsTest(HouseholdTest):
    def test_a_waiting_outbox_neither_repeats_nor_reverts(self):
        a = self.owner()
        sent, rekeyed, unsent, crossed, doomed = (a.add(f"-{n}", "--note", "Old") for n in range(1, 6))
        a("sync")
        b = self.member(a)
        created, never_sent = a.add("-10", "--note", "Old"), a.add("-20")
        for booking in (sent, rekeyed):
            a("edit", booking, "--note", "In the backup")
        a("edit", unsent, "--note", "Only in the backup")
        a("delete", crossed, doomed)
        file = a.home / "saved.kassa-backup"
        a("backup", "save", file)

        # Later saves fold into the entries, so the server sees some of them under other keys, or never.
        a("edit", rekeyed, created, "--payee", "Later")
        a("edit", unsent, "--note", "Old")
        for booking in (crossed, doomed):
            a("restore", booking)
        a("delete", never_sent)
        self.assert_converge(a, b)
        b("edit", sent, rekeyed, created, crossed, "--note", "From B")
        of_b = b.add("-40")
        b("sync")

        self.assertIn("shared and sound", a.refuse("backup", "restore", file))
        overwrite(a.book, 0, b"\0" * 100)
        a("backup", "restore", file)
        after = a.add("-80")
        self.assert_converge(a, b)
        self.assertEqual(
            sorted((row["id"], row["note"]) for row in b("list")),
            sorted(
                [(booking, "From B") for booking in (sent, rekeyed, created, crossed)]
                + [(unsent, "Only in the backup"), (never_sent, None), (of_b, None), (after, None)]
            ),
        )
        self.assertEqual(b.booking(rekeyed)["payee"], "Later")
        self.assertEqual(b("conflicts"), [])

        shared = b("list")
        a.book = Path(a("backup", "restore", file, "--copy")["book"])
        self.assertEqual(a.booking(sent)["note"], "In the backup")
        self.assertIsNone(a.booking(of_b))
        a("delete", sent)
        self.assertEqual(a("status")["pending"], 0)
        a("share")
        b("sync")
        self.assertEqual(b("list"), shared)


if __name__ == "__main__":
    unittest.main()
