"""What kassa-cli does about a restored, full, left or paused server."""

import contextlib
import http.server
import json
import os
import sqlite3
import threading
import unittest

from household import HouseholdTest, new_email
from kassa_server import KassaServer
from sample_receipts import write_pdf

MEGABYTE = 1_000_000


@contextlib.contextmanager
def serve_answer(status, body):
    """Yields the URL of a mock that gives every request this answer."""

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_POST(self):
            self.rfile.read(int(self.headers.get("Content-Length", 0)))
            data = (body if isinstance(body, str) else json.dumps(body)).encode()
            self.send_response(status)
            self.send_header("Content-Length", str(len(data)))
            self.end_headers()
            self.wfile.write(data)

        do_GET = do_POST

        def log_message(self, *arguments):
            pass

    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as mock:
        threading.Thread(target=mock.serve_forever, args=(0.01,)).start()
        try:
            yield f"http://127.0.0.1:{mock.server_port}"
        finally:
            mock.shutdown()


def count_local_files(device):
    with contextlib.closing(sqlite3.connect(device.book)) as book:
        return book.execute("SELECT count (DISTINCT hash) FROM chunks").fetchone()[0]


class HostingTest(HouseholdTest):
    def attach(self, device, booking, name):
        return device(
            "receipts",
            "add",
            booking,
            write_pdf([(name, None)], device.home / name, os.urandom(MEGABYTE * 9 // 10)),
        )["id"]

    def test_a_member_who_was_removed_after_the_backup_gets_nothing_newer(self):
        with KassaServer("--open-signup") as server:
            a = self.owner(server)
            b, c = self.member(a), self.member(a)
            server.admin("backup", server.scratch / "backup")
            a("members", "remove", b.email)
            a.add("-1", "--note", "after the removal")
            a("sync")
            c("sync")
            c.add("-20")

            # The disk is lost, so only the devices know of the removal.
            server.stop()
            server.data = server.scratch / "replacement"
            server.admin("restore", server.scratch / "backup")
            server.start()
            self.assertIn("once the book’s owner has synced", c.refuse("sync"))
            b("sync")
            a("sync")
            self.assertIn("no longer a member", b.refuse("sync"))
            self.assertEqual(b("list"), [])
            c("sync")
            a("sync")
            self.assertEqual(a.balances(), {"Giro": "-21.00"})

    def test_an_account_that_was_deleted_after_the_backup_is_not_a_member_again(self):
        a = self.owner()
        b = self.member(a)
        self.server.admin("backup", self.server.scratch / "backup")
        self.server.admin("delete-user", b.email)
        self.server.admin("restore", self.server.scratch / "backup")
        self.assertIn("no longer a member", b.refuse("sync"))
        with self.assertRaisesRegex(RuntimeError, "Restore the newest “.backup” file"):
            self.server.admin("restore", self.server.data / "backups/snapshot")

    def test_what_only_a_viewer_has_is_accepted_or_sent_once_they_are_an_editor(self):
        for replaces_key in False, True:
            with self.subTest(replaces_key=replaces_key):
                a = self.owner()
                rent, gym, lunch = a.add("-920"), a.add("-30"), a.add("-7")
                a("sync")
                a("delete", gym)
                a("sync")
                b, viewer = self.member(a), self.member(a, "viewer")
                removed = self.member(a) if replaces_key else None
                self.server.admin("backup", self.server.scratch / "backup")
                if removed:
                    a("members", "remove", removed.email)
                b("sync")
                b("edit", rent, "--amount=-812")
                b("restore", gym)
                b("delete", lunch)
                b.add("-11")
                b("sync")
                viewer("sync")

                self.server.admin("restore", self.server.scratch / "backup")
                a("sync")
                viewer.attempt("sync")
                self.assertEqual((viewer.balances(), viewer("status")["failed"]), ({"Giro": "-853.00"}, 4))
                a("sync")
                lost = [item for item in a("review", "--doubts") if item["kind"] == "lost"]
                self.assertEqual((len(lost), a.balances()), (4, {"Giro": "-927.00"}))
                if replaces_key:
                    a("review", "answer", lost[0]["id"], "accept-all")
                else:
                    a("members", "role", viewer.email, "editor")
                self.assert_converge(viewer, a)
                self.assertEqual((a("review", "--doubts"), viewer("status")["failed"]), ([], 0))
                self.assertEqual((a.balances(), a("status")["conflicts"]), ({"Giro": "-853.00"}, 0))

    def test_a_viewers_edit_is_proposed_again_after_an_earlier_edit_is_given_back(self):
        a = self.owner()
        rent = a.add("-920")
        a("sync")
        b, viewer = self.member(a), self.member(a, "viewer")
        self.server.admin("backup", self.server.scratch / "backup")
        for amount, recipient in ("-850", a), ("-812", viewer):
            b("edit", rent, f"--amount={amount}")
            b("sync")
            recipient("sync")

        self.server.admin("restore", self.server.scratch / "backup")
        for device in viewer, a, viewer, a:
            device.attempt("sync")
        (item,) = a("review", "--doubts")
        a("review", "answer", item["id"], "accept")
        self.assert_converge(a, viewer)
        self.assertEqual((a.balances(), viewer("status")["failed"]), ({"Giro": "-812.00"}, 0))

    def test_a_viewers_edit_is_proposed_after_its_booking_is_given_back(self):
        a = self.owner()
        a("sync")
        b, viewer = self.member(a), self.member(a, "viewer")
        self.server.admin("backup", self.server.scratch / "backup")
        edited, outdated = b.add("-11"), b.add("-100")
        for device in b, a, viewer:
            device("sync")
        b("edit", edited, "--amount=-12")
        b("sync")
        viewer("sync")
        a("edit", outdated, "--amount=-200")
        self.server.admin("restore", self.server.scratch / "backup")

        for device in viewer, a, viewer, a:
            device.attempt("sync")
        (item,) = a("review", "--doubts")
        a("review", "answer", item["id"], "accept")
        self.assert_converge(a, viewer)
        self.assertEqual((a.balances(), viewer("status")["failed"]), ({"Giro": "-212.00"}, 0))

    def test_the_previous_server_says_that_the_book_has_moved(self):
        a = self.owner()
        b = self.member(a)
        with KassaServer("--open-signup") as new:
            account = ["--server", new.url, "--email", a.email]
            a("signup", *account)
            self.server.stop()
            try:
                a("share", *account)
            finally:
                self.server.start()
            a("sync")
            b.add("-3")
            self.assertIn("has moved to another server", b.refuse("sync"))
            b("join", a("invite")["link"], "--email", b.email, "--signup")
            self.assert_converge(b, a)
            self.assertEqual(a.balances(), {"Giro": "-3.00"})

    def test_removing_a_receipt_frees_its_space_and_the_quota(self):
        a = self.owner()
        self.server.admin("account-quota", "1")
        self.addCleanup(self.server.admin, "account-quota", "10000")
        booking = a.add("-1")
        first = self.attach(a, booking, "first.pdf")
        self.assertRegex(a.attempt("sync").stderr, "almost full")
        self.attach(a, booking, "second.pdf")
        self.assertIn("storage on the server is full", a.refuse("sync"))
        self.assertEqual(a("status")["pending"], 0)

        size = a.book.stat().st_size
        a("receipts", "remove", first)
        self.assertEqual(count_local_files(a), 1)
        self.assertLess(a.book.stat().st_size, size - MEGABYTE * 8 // 10)
        a("sync")
        self.assertRegex(self.server.admin("usage"), rf"{a.email}\t9\d{{5}}\t")
        self.assertEqual([row["name"] for row in self.member(a)("receipts", booking)], ["second.pdf"])

    def test_a_receipt_follows_its_account_out_of_the_household(self):
        a = self.owner()
        booking = a.add("-1")
        a("sync")
        b = self.member(a)
        receipt = self.attach(b, booking, "gift.pdf")
        b("sync")
        household = self.server.sql(
            f"select book from kassa.members join auth.users u on u.id = member where email = '{b.email}'"
        )
        a("sync")
        a("account", "edit", "Giro", "--private=yes")
        for device in a, b:
            device("sync")
        files = "select b.parent is not null from kassa.files f join kassa.books b on b.id = f.book"
        self.assertEqual(self.server.sql(f"{files} where '{household}' in (b.id, b.parent)"), "t")
        self.assertEqual(count_local_files(b), 0)
        a("receipts", "save", receipt, a.home / "saved.pdf")

    def test_each_state_of_a_supabase_project_says_what_to_do(self):
        device = self.device_with_book()
        for status, body, expected in [
            (400, {"code": 400, "error_code": "email_address_not_authorized"}, "turn off “Confirm email”"),
            (429, {"code": 429, "error_code": "over_email_send_rate_limit"}, "wait an hour"),
            (200, {"id": "0", "identities": []}, "already an account with this e-mail address; sign in"),
            (200, {"id": "0", "identities": [{}]}, "Confirm your e-mail address"),
            (540, "Project paused", "resume it in the Supabase dashboard"),
            (405, {"code": "25006", "message": "read-only transaction"}, "delete-receipts"),
        ]:
            with self.subTest(expected), serve_answer(status, body) as url:
                self.assertIn(expected, device.refuse("signup", "--server", url, "--email", new_email()))


if __name__ == "__main__":
    unittest.main()
