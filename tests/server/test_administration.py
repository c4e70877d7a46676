"""Private books, creation rights, quotas, disabled accounts, moved books and restored memberships."""

import base64
import hashlib
import os
import unittest

from kassa_server import KassaServer
from wire import Client, Socket, TestCase, create, edit, new_id


def put_file(client, book, size):
    """Uploads a file of one chunk, and returns its hash."""
    data = os.urandom(size)
    digest = hashlib.sha256(data).hexdigest()
    client.call("put_chunk", book=book, hash=digest, size=size, part=0, data=base64.b64encode(data).decode())
    return digest


class Administration(TestCase):
    """Ann has the first account, and Ben was invited to her book."""

    @classmethod
    def setUpClass(cls):
        cls.server = cls.enterClassContext(KassaServer())
        cls.ann = Client(cls.server.url).sign_up(code=cls.server.setup_code)

    def setUp(self):
        self.book = self.ann.new_book()
        self.ben = self.add_member()

    def add_member(self):
        code = self.ann.invite(self.book)
        member = Client(self.server.url).sign_up(code=code)
        member.call("accept_invitation", code=code)
        return member

    def create_private_book(self, client):
        return client.call("create_book", book=new_id(), name="Mine", parent=self.book)["book"]

    def test_only_allowed_accounts_create_books(self):
        self.assert_refused(403, "book_creation_denied", self.ben.new_book)
        self.server.admin("allow-books", self.ben.email.upper())
        self.ben.new_book()
        self.ann.call("set_account", user=self.ben.id, may_create_books=False)
        self.assert_refused(403, "book_creation_denied", self.ben.new_book)

        self.ann.call("set_member_role", book=self.book, user=self.ben.id, role="owner")
        self.ben.call("delete_book", book=self.book)
        self.assertEqual(self.ben.call("create_book", book=self.book, name="Again")["role"], "owner")

    def test_a_member_has_one_private_book(self):
        self.assertIsNone(self.ben.call("find_private_book", parent=self.book)["book"])
        private = self.create_private_book(self.ben)
        self.assertEqual(self.create_private_book(self.ben), private)
        self.assertEqual(self.ben.call("find_private_book", parent=self.book)["book"], private)
        self.assertIsNone(self.ann.call("find_private_book", parent=self.book)["book"])
        self.assertEqual([book["book"] for book in self.ben.call("list_books")["books"]], [self.book])
        self.assert_refused(403, "not_member", self.ann.pull, private)
        self.assert_refused(403, "private_book", self.ben.invite, private)
        self.assert_refused(
            403, "private_book", self.ben.call, "create_book", book=new_id(), name="", parent=private
        )

        self.ben.push(private, create({}))
        self.ann.call("remove_member", book=self.book, user=self.ben.id)
        self.assert_refused(403, "removed", self.ben.push, private, create({}))
        self.assert_refused(403, "removed", put_file, self.ben, private, 10)
        self.assertEqual(len(self.ben.records(private)), 1)
        self.ben.call("delete_book", book=private)
        self.assert_refused(403, "removed", self.create_private_book, self.ben)
        self.assert_refused(403, "book_creation_denied", self.ben.call, "create_book", book=private, name="")

    def test_the_quota_refuses_files_before_records_and_deleting_frees_it(self):
        book = self.create_private_book(self.ben)
        self.server.admin("account-quota", "1")
        self.addCleanup(self.server.admin, "account-quota", "10000")
        hashes = [put_file(self.ben, book, 245_000) for _ in range(4)]
        refusal = self.assert_refused(403, "quota_exceeded", put_file, self.ben, book, 245_000)
        self.assertIn("quota of 1 MB", refusal["details"])
        entry = create({"note": "x" * 50_000})
        self.ben.push(book, entry)
        self.assert_refused(403, "quota_exceeded", self.ben.push, book, create({"note": "x" * 100_000}))

        used = self.ben.call("get_storage", book=book)["used"]
        self.ben.call("delete_files", book=book, hashes=hashes[:2])
        self.assertEqual(
            self.ben.call("get_storage", book=book), {"used": used - 490_000, "quota": 1_000_000}
        )
        self.assertIn(f"{self.ben.email}\t{used - 490_000}\t1000000\tmember\n", self.server.admin("usage"))
        put_file(self.ben, book, 245_000)

        self.ben.push(book, edit(entry, {"note": "short"}, entry["set"]))
        rows = f"select size from kassa.records where book = '{book}'"
        expected = self.server.sql(
            f"select sum(size + 300) from ({rows} union all {rows.replace('records', 'sync_log')}) r"
        )
        self.assertEqual(
            self.server.sql(f"select bytes from kassa.record_usage where book = '{book}'"), expected
        )
        with self.assertRaisesRegex(RuntimeError, "lots"):
            self.server.admin("account-quota", "lots")

    def test_a_disabled_account_is_locked_out(self):
        with Socket(self.ben) as socket:
            socket.join(self.book)
            self.server.admin("disable-user", self.ben.email)
            self.assertEqual([socket.receive()["event"] for _ in range(2)], ["system", "phx_close"])
        self.assert_refused(401, "not_signed_in", self.ben.pull, self.book)
        self.assert_refused(400, "user_banned", self.ben.sign_in, self.ben.email)
        self.ann.call("set_account", user=self.ben.id, disabled=False)
        self.assertEqual(self.ben.sign_in(self.ben.email).pull(self.book)["role"], "editor")

    def test_a_deleted_account_leaves_only_what_it_wrote_in_the_books_of_others(self):
        private, entry = self.create_private_book(self.ben), create({})
        put_file(self.ben, private, 10)
        self.ben.push(self.book, entry)
        self.server.admin("delete-user", self.ben.email)
        self.assert_refused(400, "invalid_credentials", self.ben.sign_in, self.ben.email)
        self.assertTrue(self.ann.records(self.book, "member")[self.ben.id]["deleted"])
        self.assertIn(entry["id"], self.ann.records(self.book))
        for table in "records", "chunks", "members", "versions", "record_usage":
            self.assertEqual(
                self.server.sql(f"select count(*) from kassa.{table} where book = '{private}'"), "0"
            )
        with self.assertRaisesRegex(RuntimeError, "first account"):
            self.server.admin("delete-user", self.ann.email)

    def test_a_moved_book_takes_no_more_changes_and_can_move_back(self):
        head = self.ben.push(self.book, create({}))["head"]
        self.assert_refused(400, "bad_request", self.ann.call, "move_book", book=self.book)
        self.ann.call("move_book", book=self.book, head=head)
        self.assert_refused(403, "book_moved", self.ben.push, self.book, create({}))
        self.ann.call("create_book", book=self.book, name="Back")
        self.assert_refused(409, "timeline_changed", self.ann.call, "move_book", book=self.book, head=head)
        self.assertEqual(self.ann.records(self.book), {})

    def test_a_restore_does_not_give_rights_back(self):
        cleo, dan = self.add_member(), self.add_member()
        backup, code = self.server.scratch / "backup", self.ann.invite(self.book)
        head = self.ann.push(self.book, create({}), protocol=2)["head"]
        self.server.admin("backup", backup)
        self.ann.call("remove_member", book=self.book, user=self.ben.id)
        self.ann.call("set_member_role", book=self.book, user=dan.id, role="viewer")
        members = self.ann.records(self.book, "member", protocol=2)
        known = [
            members[user] | {"user": user, "removed": members[user]["deleted"]}
            for user in (self.ben.id, dan.id)
        ]

        def assert_rights(ben, cleo, dan):
            self.assert_refused(403, "removed", ben.pull, self.book, protocol=2)
            self.assert_refused(404, "invitation_unknown", ben.call, "accept_invitation", code=code)
            self.assertEqual(dan.pull(self.book, protocol=2)["role"], "viewer")
            self.assertEqual(cleo.push(self.book, create({}), protocol=2)["results"][0]["status"], "applied")

        self.server.admin("restore", backup)
        assert_rights(self.ben, cleo, dan)

        with KassaServer() as replacement:
            replacement.admin("restore", backup)
            ann, ben, cleo, dan = (
                Client(replacement.url).sign_in(c.email) for c in (self.ann, self.ben, cleo, dan)
            )
            self.assert_refused(409, "members_unconfirmed", cleo.push, self.book, create({}), protocol=2)
            self.assertEqual(
                cleo.call("restore_members", book=self.book, members=known)["pending"], [{"email": ben.email}]
            )
            self.assert_refused(409, "timeline_changed", ann.pull, self.book, head=head, protocol=2)
            self.assertEqual(ann.call("restore_members", book=self.book, members=known)["pending"], [])
            assert_rights(ben, cleo, dan)


if __name__ == "__main__":
    unittest.main()
