"""Automatic backups carry a server from one major version of PostgreSQL to another."""

import json
import os
import shutil
import subprocess
import unittest
from pathlib import Path
from unittest import mock

from kassa_server import KassaServer
from test_administration import put_file
from wire import Client, TestCase, create, wait_until


def find_major_versions():
    """The directories of the installed versions, by major version."""
    programs = [*Path("/usr/lib/postgresql").glob("*/bin/postgres"), shutil.which("postgres")]
    return {
        int(subprocess.check_output([program, "--version"]).split()[2].split(b".")[0]): Path(program).parent
        for program in programs
        if program
    }


VERSIONS = find_major_versions()


class Flatpak(unittest.TestCase):
    def test_it_has_the_major_version_of_the_release_without_automatic_backups(self):
        """A user may skip any number of updates, and only PostgreSQL 18 can read what Kassa 0.1.0 hosted."""
        manifest = Path(__file__).parents[2] / "flatpak/io.github.kassa_app.Kassa.json"
        modules = json.loads(manifest.read_text())["modules"]
        urls = [source.get("url", "") for module in modules for source in module["sources"]]
        self.assertRegex(" ".join(urls), r"/postgresql-18\.")


@unittest.skipIf(len(VERSIONS) < 2, "needs two major versions of PostgreSQL")
class Upgrade(TestCase):
    def install_only(self, major):
        self.enterContext(mock.patch.dict(os.environ, KASSA_POSTGRES_BINDIR=str(VERSIONS[major])))

    def assert_runs_on(self, server, major):
        self.assertEqual(int(server.sql("show server_version_num")) // 10000, major)

    def test_the_data_follows_an_update_and_its_rollback(self):
        old, new = min(VERSIONS), max(VERSIONS)
        self.install_only(old)
        server = self.enterContext(KassaServer("--open-signup"))
        backups = server.data / "backups"
        ann = Client(server.url).sign_up()
        book, entries = ann.new_book(), [create({"note": "In the daily backup"}), create({"note": "Later"})]
        digest = put_file(ann, book, 1000)
        ann.push(book, entries[0])
        for day in range(1, 9):
            (backups / f"2020-01-0{day}.backup").write_text("")
        server.restart()
        wait_until(lambda: len(list(backups.glob("*.backup"))) == 7)
        head = ann.refresh().push(book, entries[1])["head"]
        self.assert_runs_on(server, old)
        server.stop()

        # The sign-in and the timeline last, so devices notice nothing.
        self.install_only(new)
        server.start()
        self.assert_runs_on(server, new)
        self.assertCountEqual(ann.refresh().records(book, head=head), [entry["id"] for entry in entries])
        self.assertTrue(ann.call("find_files", book=book, hashes=[digest])["files"][digest]["whole"])
        self.assertEqual(len(list(server.data.glob("postgres/data-until-*/PG_VERSION"))), 1)
        server.kill()

        # Without a backup, the data stays as it is. With damaged ones, no empty server starts.
        self.install_only(old)
        saved = backups.rename(server.scratch / "saved")
        with self.assertRaisesRegex(RuntimeError, f"written by PostgreSQL {new}"):
            server.admin("users")
        backups.mkdir()
        (backups / "snapshot").write_text("damaged")
        with self.assertRaisesRegex(RuntimeError, "cannot be carried over"):
            server.start()
        shutil.copytree(saved, backups, dirs_exist_ok=True)
        server.admin("backup", server.scratch / "backup")
        server.start()
        self.assert_runs_on(server, old)
        self.assertEqual(len(ann.records(book, head=head)), 2)


if __name__ == "__main__":
    unittest.main()
