"""The private PostgreSQL, crashes, and the admin commands."""

import contextlib
import gzip
import os
import shutil
import signal
import tempfile
import unittest
from pathlib import Path

from kassa_server import KassaServer
from wire import Client, Refused, Socket, TestCase, create, wait_until


def postmaster_of(server):
    return int((server.data / "postgres/data/postmaster.pid").read_text().split()[0])


def is_running(pid):
    with contextlib.suppress(FileNotFoundError, ProcessLookupError):
        return "zombie" not in Path(f"/proc/{pid}/status").read_text()
    return False


class Hosting(TestCase):
    @classmethod
    def setUpClass(cls):
        cls.server = cls.enterClassContext(KassaServer("--open-signup"))

    def setUp(self):
        self.ann = Client(self.server.url).sign_up()
        self.book = self.ann.new_book()
        self.entry = create({"note": "Tab\t, line\n\\.\n, €"})
        self.head = self.ann.push(self.book, self.entry)["head"]
        self.backup = self.server.scratch / "backup"

    def assert_intact(self, client):
        records = client.records(self.book, head=self.head)
        self.assertEqual(
            {id: r["fields"] for id, r in records.items()}, {self.entry["id"]: self.entry["set"]}
        )

    def is_healthy(self):
        with contextlib.suppress(Refused):
            return self.ann.request("GET", "/health")

    def test_the_cluster_is_private_and_durable(self):
        settings = "show listen_addresses; show fsync; show synchronous_commit; show full_page_writes"
        self.assertEqual(self.server.sql(settings).split(), ["on"] * 3)
        for path in self.server.data, *self.server.data.iterdir():
            self.assertEqual(path.stat().st_mode & 0o077, 0, path)

    def test_a_second_server_on_the_directory_is_refused(self):
        with self.assertRaisesRegex(RuntimeError, "already using"), KassaServer(data=self.server.data):
            pass
        self.assert_intact(self.ann)

    def test_a_killed_gateway_takes_postgres_along_and_starts_again(self):
        postmaster = postmaster_of(self.server)
        self.server.kill()
        wait_until(lambda: not is_running(postmaster))
        self.server.start()
        self.server.kill()
        self.server.start()
        self.assert_intact(self.ann)

    def test_postgres_comes_back_after_a_crash(self):
        with Socket(self.ann) as bell:
            bell.join(self.book)
            os.kill(postmaster_of(self.server), signal.SIGKILL)
            self.assertIsNone(bell.receive())
        wait_until(self.is_healthy)
        self.assert_intact(self.ann)
        with Socket(self.ann) as bell:
            self.assertEqual(bell.join(self.book), "ok")
            self.assertEqual(self.ann.push(self.book, create({}))["version"], bell.ring())

    def test_admin_commands_and_a_second_gateway_while_the_server_is_down(self):
        with KassaServer("--database", self.server.database_url()) as other:
            client = Client(other.url, self.ann.session)
            self.server.stop()
            self.assert_refused(503, "PGRST000", client.pull, self.book)
            self.assert_refused(503, "PGRST000", client.request, "GET", "/health")
            self.assertRegex(self.server.admin("users"), rf"{self.ann.email}\t{self.ann.id}\t[-0-9]+\t1\n")
            self.assertEqual(self.server.admin("reset-password", self.ann.email, password="new password"), "")
            self.server.start()
            self.assert_intact(client.sign_in(self.ann.email, "new password"))
        with self.assertRaisesRegex(RuntimeError, "no account"):
            self.server.admin("reset-password", "nobody@example.test")

    def test_a_restored_backup_is_noticed(self):
        self.server.admin("backup", self.backup)
        self.assertEqual(self.backup.stat().st_mode & 0o777, 0o600)
        lost, newcomer = create({}), Client(self.server.url).sign_up()
        self.ann.refresh()
        newer = self.ann.push(self.book, lost)["head"]
        with Socket(self.ann) as bell:
            bell.join(self.book)
            self.server.admin("restore", self.backup)
            self.assertEqual(bell.ring(), newer["version"])
        self.assert_refused(409, "timeline_changed", self.ann.pull, self.book, head=newer)
        self.assert_refused(409, "timeline_changed", self.ann.push, self.book, create({}), head=newer)
        self.assert_intact(self.ann.refresh())
        self.assert_refused(401, "not_signed_in", newcomer.new_book)
        self.assert_refused(400, "refresh_token_not_found", newcomer.refresh)
        results = self.ann.push(self.book, self.entry, lost)["results"]
        self.assertEqual([result["status"] for result in results], ["replayed", "applied"])

    def test_a_damaged_backup_changes_nothing(self):
        self.server.admin("backup", self.backup)
        whole = self.backup.read_bytes()
        self.head = self.ann.push(self.book, uploaded=True)["head"]
        wrong_checksum = whole[:-8] + bytes(4) + whole[-4:]
        for damaged in (
            b"",
            b"text",
            whole[:-40],
            whole[:-4],
            wrong_checksum,
            gzip.compress(gzip.decompress(whole)[:-3]),
        ):
            self.backup.write_bytes(damaged)
            with self.assertRaisesRegex(RuntimeError, "Nothing was restored"):
                self.server.admin("restore", self.backup)
        self.assert_intact(self.ann)

    def test_a_backup_moves_to_a_new_directory_with_an_awkward_name(self):
        self.server.admin("backup", self.backup)
        relative = Path('it\'s a "directory", $HOME', "long " * 30)
        moved = KassaServer(data=self.server.scratch / relative, cwd=self.server.scratch)
        moved.admin("restore", self.backup)
        moved.data = relative
        with moved:
            self.assert_intact(Client(moved.url).sign_in(self.ann.email))

    def test_migrating_again_changes_nothing_and_a_newer_database_is_refused(self):
        self.assertEqual(self.server.admin("migrate"), "migrations applied: 0\n")
        self.server.sql("insert into kassa.migrations values ('migrations/999-future.sql')")
        self.addCleanup(self.server.sql, "delete from kassa.migrations where name like '%future%'")
        with self.assertRaisesRegex(RuntimeError, "newer version"):
            self.server.admin("migrate")

    @unittest.skipUnless(os.geteuid() == 0, "every other test already runs as an ordinary user")
    def test_an_ordinary_user_serves_and_root_administers(self):
        home, user = Path(self.enterContext(tempfile.TemporaryDirectory())), 65534
        os.chown(home, user, user)
        program = shutil.copy(shutil.which("kassa-server"), home)
        with KassaServer(
            "--open-signup", data=home / "data", executable=program, user=user, group=user
        ) as server:
            email = Client(server.url).sign_up().email
            server.stop()
            self.assertIn(email, server.admin("users"))
            server.start()
            self.assertEqual(Client(server.url).sign_in(email).email, email)


if __name__ == "__main__":
    unittest.main()
