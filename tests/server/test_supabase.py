"""The wire, checked against code that Supabase wrote."""

import subprocess
import unittest
from pathlib import Path

from kassa_server import TIMEOUT, KassaServer
from node_script import start_node
from supabase_lite import SupabaseLite
from wire import Client, TestCase, create, edit


class Supabase(TestCase):
    def test_supabase_js_is_a_client_of_kassa_server(self):
        with KassaServer() as server:
            variables = {"KASSA_URL": server.url, "KASSA_CODE": server.setup_code}
            node = start_node(
                Path(__file__).with_name("supabase_client.mjs"), variables, stdout=subprocess.PIPE
            )
            self.addCleanup(node.kill)
            self.assertEqual(node.communicate(timeout=TIMEOUT)[0], "done\n")

    def test_every_function_works_behind_supabase_lite(self):
        with SupabaseLite() as lite:
            ann, ben = (Client(lite.url, headers={"apikey": lite.key}).sign_up() for _ in range(2))
            book = ann.new_book()
            self.assert_refused(403, "not_member", ben.pull, book)
            ann.add(book, ben, "viewer")
            ann.call("set_member_role", book=book, user=ben.id, role="editor")
            self.assertEqual(
                ben.call("list_books")["books"], [{"book": book, "name": "Sample", "role": "editor"}]
            )

            entry = create({"note": "Lunch"})
            head = ann.push(book, entry)["head"]
            ben.push(book, edit(entry, {"note": "Tea"}, {}), head=head)
            self.assertEqual(ann.records(book)[entry["id"]]["fields"], {"note": "Tea"})
            self.assertEqual(
                [c["fields"]["displaced"] for c in ann.records(book, "conflict").values()], ["Lunch"]
            )
            self.assertEqual(ann.records(book, "member")[ben.id]["fields"]["email"], ben.email)
            self.assert_refused(409, "timeline_changed", ann.pull, book, head=head | {"version": 99})

            ann.call("remove_member", book=book, user=ben.id)
            self.assert_refused(403, "removed", ben.pull, book)
            ann.call("delete_book", book=book)
            self.assert_refused(403, "book_deleted", ann.pull, book)

            # Anyone can sign up on a Supabase project, so the right to create books is what limits strangers.
            self.assert_refused(403, "book_creation_denied", ben.new_book)
            lite.host.admin("allow-books", ben.email, "--database", lite.database_url)
            self.assertEqual(ben.call("get_storage", book=ben.new_book())["quota"], 400_000_000)

            # A free project that is over its size limit makes every session read-only.
            lite.host.sql("alter database lite set default_transaction_read_only = on")
            lite.host.admin("delete-receipts", "--database", lite.database_url)
            lite.host.admin("delete-user", ben.email, "--database", lite.database_url)
            self.assertNotIn(ben.email, lite.host.admin("users", "--database", lite.database_url))

            with self.assertRaisesRegex(RuntimeError, "accounts of its own"):
                lite.host.admin("reset-password", ann.email, "--database", lite.database_url)


if __name__ == "__main__":
    unittest.main()
