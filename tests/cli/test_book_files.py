"""Book files that were copied without their log, are write-protected, or are on a full disk."""

import contextlib
import gzip
import os
import shutil
import sqlite3
import subprocess
import sys
import unittest
from pathlib import Path

from kassa_cli import DeviceTest

NAMESPACE_VARIABLE = "KASSA_TEST_MOUNT_NAMESPACE"
WARNING = "may lack the latest changes"


def write_and_crash(book):
    """Leaves the files as a Kassa that was killed after its second write: only the log has the new note."""
    script = f"""if True:
        import os, sqlite3
        connection = sqlite3.connect({str(book)!r}, isolation_level=None)
        connection.executescript('''INSERT INTO wal_pending VALUES (1); PRAGMA wal_checkpoint;
            UPDATE records SET fields = json_set (fields, '$.note', 'In the log') WHERE type = 'booking' ''')
        os._exit(0)"""
    subprocess.run([sys.executable, "-c", script], check=True)


def fill_disk(disk, free_bytes=0):
    with contextlib.suppress(OSError), open(disk / "filler", "wb", buffering=0) as filler:
        while filler.write(bytes(4096)):
            pass
    os.truncate(disk / "filler", (disk / "filler").stat().st_size - free_bytes)


def get_notes(device):
    return [row["note"] for row in device("list")]


class BookFilesTest(DeviceTest):
    def setUp(self):
        self.a = self.device_with_book()
        self.a.add("-1", "--note", "In the file")

    def mount_disk(self):
        """Moves the book and the device's own directories to a small file system."""
        disk = self.a.home / "disk"
        disk.mkdir()
        subprocess.run(["mount", "-t", "tmpfs", "-o", "size=3m", "tmpfs", disk], check=True)
        self.addCleanup(subprocess.run, ["umount", disk], check=True)
        self.a.book = Path(shutil.copy(self.a.book, disk))
        self.a.environment |= {"XDG_DATA_HOME": str(disk / "data"), "XDG_STATE_HOME": str(disk / "state")}
        return disk

    def assert_can_be_rescued(self, note):
        other = self.device()
        self.assertEqual(get_notes(self.a), [note])
        self.a("export", "--format", "csv", other.home / "all.csv")
        self.assertIn(note, (other.home / "all.csv").read_text())
        self.a("backup", "save", other.home / "saved.kassa-backup")
        self.assertEqual(
            sorted(path.name for path in other.home.iterdir()), ["all.csv", "saved.kassa-backup"]
        )
        other("backup", "restore", other.home / "saved.kassa-backup")
        self.assertEqual((get_notes(other), other.attempt("list").stderr), ([note], ""))
        self.assertRegex(self.a.refuse("add", "--account", "Giro", "--amount=-2"), "disk is full")

    def test_a_copy_without_its_log_says_so_and_reading_the_original_makes_it_whole(self):
        write_and_crash(self.a.book)
        copy = self.device()
        shutil.copy(self.a.book, copy.book)
        self.assertIn(WARNING, copy.attempt("list").stderr)

        self.assertEqual(self.a.attempt("list").stderr, "")
        self.assertFalse(Path(f"{self.a.book}-wal").exists())
        shutil.copy(self.a.book, copy.book)
        self.assertEqual((get_notes(copy), copy.attempt("list").stderr), (["In the log"], ""))

    def test_a_book_from_the_portal_is_copied_with_its_log(self):
        write_and_crash(self.a.book)
        b = self.device()
        b.environment["XDG_RUNTIME_DIR"] = str(b.home)
        b.book = b.home / "doc/1a2b/book.kassa"
        b.book.parent.mkdir(parents=True)
        shutil.copy(self.a.book, b.book)
        self.assertRegex(b.attempt("list").stderr, f"(?s)uses the copy.*{WARNING}")
        shutil.copy(f"{self.a.book}-wal", b.book.parent)
        b.add("-2", "--note", "In the copy")
        self.assertCountEqual(get_notes(b), ["In the log", "In the copy"])
        with contextlib.closing(sqlite3.connect(f"file:{b.book}?immutable=1", uri=True)) as original:
            self.assertEqual(
                original.execute("SELECT count (*) FROM records WHERE type = 'booking'").fetchall(), [(1,)]
            )

    @unittest.skipUnless(NAMESPACE_VARIABLE in os.environ, "only root can mount")
    def test_a_book_on_a_read_only_disk(self):
        disk = self.mount_disk()
        subprocess.run(["mount", "-o", "remount,ro", disk], check=True)
        self.assert_can_be_rescued("In the file")

    @unittest.skipUnless(NAMESPACE_VARIABLE in os.environ, "only root can mount")
    def test_a_book_on_a_full_disk_after_a_crash(self):
        disk = self.mount_disk()
        write_and_crash(self.a.book)
        Path(f"{self.a.book}-shm").unlink()
        fill_disk(disk)
        self.assert_can_be_rescued("In the log")
        (disk / "filler").unlink()
        self.a.add("-2")
        self.assertIn("In the log", get_notes(self.a))

    @unittest.skipUnless(NAMESPACE_VARIABLE in os.environ, "only root can mount")
    def test_a_format_1_book_on_a_disk_where_it_cannot_be_migrated(self):
        content = gzip.decompress((Path(__file__).parent / "format1/private.kassa.gz").read_bytes())
        migrated = self.device()
        migrated.book.write_bytes(content)
        expected = migrated("list"), migrated("balance")
        # The last has room for the backup, but not for the migration.
        for free_bytes in None, 0, 65536, len(content) + 65536:
            with self.subTest(free_bytes=free_bytes):
                self.a, other = self.device(), self.device()
                self.a.book.write_bytes(content)
                disk = self.mount_disk()
                if free_bytes is None:
                    subprocess.run(["mount", "-o", "remount,ro", disk], check=True)
                else:
                    fill_disk(disk, free_bytes)
                self.assertEqual((self.a("list"), self.a("balance")), expected)
                self.a("export", "--format", "csv", other.home / "all.csv")
                self.a("backup", "save", other.home / "saved.kassa-backup")
                other("backup", "restore", other.home / "saved.kassa-backup")
                self.assertEqual((other("list"), other("balance")), expected)
                self.assertIn("disk is full", self.a.refuse("add", "--account", "Giro", "--amount=-2"))
                self.assertEqual(self.a.book.read_bytes(), content)
                subprocess.run(["mount", "-o", "remount,rw,size=30m", disk], check=True)
                self.a.add("-2")
                self.assertEqual([row["kind"] for row in self.a("backups")].count("before-upgrade"), 1)


if __name__ == "__main__":
    if os.geteuid() == 0 and NAMESPACE_VARIABLE not in os.environ:
        os.execvpe(
            "unshare",
            ["unshare", "--mount", sys.executable, *sys.argv],
            os.environ | {NAMESPACE_VARIABLE: "1"},
        )
    unittest.main()
