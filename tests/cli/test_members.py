"""Sharing, roles and conflicts through kassa-cli."""

import json
import subprocess
import unittest

from household import HouseholdTest, new_email


class MembersTest(HouseholdTest):
    def setUp(self):
        self.a = self.owner()

    def test_changes_go_both_ways_and_are_downloaded_once(self):
        b = self.member(self.a)
        booking = self.a.add("-5")
        self.assertEqual(self.a.booking(booking)["sync"], "created_locally")
        self.assertEqual(self.a("sync"), {"pushed": 1, "pulled": 0, "pending": 0, "failed": 0})
        self.assertEqual(b("sync")["pulled"], 1)
        b("edit", booking, "--note", "From B")
        self.assert_converge(b, self.a)
        self.assertEqual(self.a.booking(booking)["note"], "From B")
        self.assertEqual([row["who"] for row in self.a("history", booking)], [b.email, "You"])
        self.assertEqual([row["who"] for row in b("history", booking)], ["You", self.a.email])

    def test_a_conflict_keeps_both_values(self):
        booking = self.a.add("-5")
        self.a("sync")
        b = self.member(self.a)
        self.a("edit", booking, "--note", "Mine", "--payee", "Only A")
        b("edit", booking, "--note", "Theirs")
        self.assert_converge(self.a, b)
        (conflict,) = self.a("conflicts")
        expected = {
            "record": booking,
            "field": "note",
            "kept": "Theirs",
            "displaced": "Mine",
            "kept_by": b.email,
        }
        self.assertLessEqual(expected.items(), conflict.items())

        self.a("conflicts", "take", conflict["id"])
        self.assert_converge(self.a, b)
        self.assertEqual((b.booking(booking)["note"], b.booking(booking)["payee"]), ("Mine", "Only A"))
        self.assertEqual(b("status")["conflicts"], 0)

    def test_watch_follows_the_doorbell_and_local_writes(self):
        b = self.member(self.a)
        with subprocess.Popen(
            b.command("watch"), env=b.environment, stdout=subprocess.PIPE, text=True
        ) as watch:
            try:
                lines = map(json.loads, watch.stdout)
                next(lines)
                booking = self.a.add("-5")
                self.a("sync")
                next(line for line in lines if line["pulled"])
                self.assertEqual(b.booking(booking)["sync"], "synced")
                b.add("-6")
                next(line for line in lines if line["pushed"])
            finally:
                watch.terminate()
                watch.stdout.read()
        self.assertEqual(watch.returncode, 0)
        self.a("sync")
        self.assertEqual(self.a.balances(), {"Giro": "-11.00"})

    def test_the_trash_is_not_shared(self):
        private = self.device_with_book()
        private(
            "delete", private.add("-900", "--payee", "Jeweller", "--tags", "Surprise", "--note", "A ring")
        )
        private("login", "--server", self.server.url, "--email", self.a.email)
        private("share")
        b = self.member(private)
        for secret in [b"Jeweller", b"Surprise", b"A ring"]:
            self.assertNotIn(secret, b.book.read_bytes())

    def test_an_invitation_admits_one_person(self):
        link = self.a("invite")["link"]
        taken = self.device_with_book()
        self.assertIn("already exists", taken.refuse("join", link, "--email", new_email(), "--signup"))
        self.device()("join", f"Come and join: <{link}>.", "--email", new_email(), "--signup")
        late = self.device()
        self.assertIn("already been used", late.refuse("join", link, "--email", new_email(), "--signup"))
        self.assertIn("not a whole invitation", late.refuse("join", link[:20], "--email", new_email()))
        self.assertFalse(late.book.exists())

    def test_a_viewer_cannot_write_and_a_demoted_editor_loses_nothing(self):
        viewer, b = self.member(self.a, "viewer"), self.member(self.a)
        self.assertIn("view this book", viewer.refuse("add", "--account", "Giro", "--amount", "1"))
        self.assertIn("owner", viewer.refuse("invite"))

        kept, dropped = b.add("-1"), b.add("-2")
        self.a("members", "role", b.email, "viewer")
        self.assertEqual(b("sync")["failed"], 2)
        self.assertEqual(b.booking(kept)["sync"], "upsert_failed")
        self.assertIn("only view", b("failed")[0]["reason"])
        b("failed", "discard", dropped)
        self.a("members", "role", b.email, "editor")
        self.assert_converge(b, self.a, viewer)
        self.assertEqual(viewer.balances(), {"Giro": "-1.00"})

    def test_a_removed_member_keeps_the_book_and_can_come_back(self):
        b = self.member(self.a)
        b.add("-7")
        self.a("members", "remove", b.email)
        self.assertIn("no longer a member", b.refuse("sync"))
        self.assertEqual(b.balances(), {"Giro": "-7.00"})
        b("join", self.a("invite")["link"], "--email", b.email)
        self.assert_converge(b, self.a)
        self.assertEqual(self.a.balances(), {"Giro": "-7.00"})

    def test_handing_over_and_leaving(self):
        b = self.member(self.a)
        self.assertIn("hand the book over", self.a.refuse("leave"))
        self.a("members", "role", b.email, "owner")
        self.a.add("-3")
        self.a("leave")
        b("sync")
        self.assertEqual([(row["email"], row["role"]) for row in b("members")], [(b.email, "owner")])
        self.assertEqual((self.a.balances(), b.balances()), ({"Giro": "-3.00"},) * 2)
        self.assertIn("not shared", self.a.refuse("sync"))

    def test_deleting_the_servers_copy_leaves_every_device_its_book(self):
        b = self.member(self.a)
        b.add("-4")
        b("sync")
        self.a("unshare", "--delete-from-server")
        self.assertIn("deleted the server’s copy", b.refuse("sync"))
        self.assertEqual((self.a.balances(), b.balances()), ({"Giro": "-4.00"},) * 2)

    def test_sharing_again_merges_what_was_done_meanwhile(self):
        booking = self.a.add("-1")
        self.a("budget", "set", "Groceries", "100")
        self.a("sync")
        b = self.member(self.a)
        self.a("unshare")
        self.a("edit", booking, "--amount=-2")
        self.a("budget", "set", "Groceries", "200")
        b.add("-10")
        b("sync")
        self.a("share")
        self.assert_converge(self.a, b)
        self.assertEqual(b.balances(), {"Giro": "-12.00"})
        self.assertIn("200.00", [row["assigned"] for row in b("budget")])

    def test_sharing_again_keeps_what_was_deleted_meanwhile(self):
        for how in [], ["--delete-from-server"]:
            with self.subTest(how):
                a = self.owner()
                before, meanwhile = a.add("-1"), a.add("-20")
                a.add("-300")
                a("sync")
                b = self.member(a)
                a("delete", before)
                a("sync")
                a("unshare", *how)
                a("delete", meanwhile)
                a("share")
                b("join", a("invite")["link"], "--email", b.email)
                self.assert_converge(b, a)
                self.assertEqual((b.balances(), b("conflicts")), ({"Giro": "-300.00"}, []))

    def test_sharing_again_does_not_repeat_a_delete(self):
        booking = self.a.add("-1")
        self.a("sync")
        b = self.member(self.a)
        self.a("delete", booking)
        self.assert_converge(self.a, b)
        self.a("unshare")
        b("restore", booking)
        b("sync")
        self.a("share")
        self.assert_converge(self.a, b)
        self.assertEqual(b.balances(), {"Giro": "-1.00"})

    def test_a_viewer_cannot_share_over_the_servers_copy(self):
        viewer = self.member(self.a, "viewer")
        viewer("unshare")
        self.assertIn("only view", viewer.refuse("share"))
        viewer.add("-1")

    def test_a_second_device_picks_from_the_books(self):
        self.a.add("-8")
        self.a("sync")
        desktop = self.device()
        account = ["--server", self.server.url, "--email", self.a.email.upper()]
        (book,) = desktop("books", *account)
        self.assertEqual((book["name"], book["role"]), ("Home", "owner"))
        desktop("books", "download", book["id"], *account)
        self.assertEqual(desktop("list"), self.a("list"))


if __name__ == "__main__":
    unittest.main()
