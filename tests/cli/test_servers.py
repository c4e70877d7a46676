"""kassa-cli against servers that are down, encrypted, moved or not Kassa's own."""

import re
import unittest

from household import HouseholdTest, new_email
from kassa_server import KassaServer
from supabase_lite import SupabaseLite


class ServersTest(HouseholdTest):
    def test_a_server_that_is_down_loses_nothing(self):
        a = self.owner()
        self.server.stop()
        try:
            a.add("-5")
            self.assertIn(f"Cannot reach the server at {self.server.url}", a.refuse("sync"))
            self.assertEqual(a("status")["pending"], 1)
        finally:
            self.server.start()
        self.assertEqual(a("sync")["pushed"], 1)

    def test_addresses_that_are_refused_before_anything_is_sent(self):
        a = self.device_with_book()
        for options, cause in [
            (["--server", "http://kassa.invalid"], "unencrypted"),
            (["--server", "http://127.0.0.1.kassa.invalid"], "unencrypted"),
            (["--server", "ftp://127.0.0.1"], "not a server’s address"),
            (["--server", "https://me:secret@127.0.0.1"], "cannot hold"),
            (["--server", self.server.url, "--api-key", "sb_secret_x"], "secret key"),
            (["--server", self.server.url, "--fingerprint", "abc"], "64 hexadecimal"),
        ]:
            with self.subTest(options):
                self.assertIn(cause, a.refuse("login", "--email", "a@example.org", *options))

    def test_a_book_moves_to_another_server_and_address(self):
        a = self.owner()
        booking = a.add("-1", "--note", "first")
        deleted = a.add("-600000")
        a("sync")
        b = self.member(a)
        b("edit", booking, "--note", "second")
        self.assert_converge(b, a)
        a("delete", deleted)
        a("edit", booking, "--note", "third")
        a.add("-20")
        b.add("-300")
        b("edit", booking, "--payee", "Sent to the old server only")
        b("sync")
        b.add("-4000")

        with KassaServer("--tls") as new:
            account = ["--server", new.url, "--email", a.email]
            self.assertIn("--fingerprint", a.refuse("signup", *account, "--code", new.setup_code))
            self.assertIn("not the one", a.refuse("signup", *account, "--fingerprint", "0" * 64))
            account += ["--fingerprint", new.fingerprint]
            a("signup", *account, "--code", new.setup_code)
            a("share", *account)
            b("join", a("invite")["link"], "--email", b.email, "--signup")
            self.assert_converge(b, a)
            self.assertEqual(a.balances(), {"Giro": "-4321.00"})
            moved = a.booking(booking)
            self.assertEqual((moved["note"], moved["payee"]), ("third", "Sent to the old server only"))
            self.assertEqual(a("conflicts"), [])

            a.add("-50000")
            new.stop()
            new.host = "127.0.0.2"
            new.start()
            a("login", "--server", new.url, "--fingerprint", new.fingerprint)
            self.assertEqual(a("sync")["pushed"], 1)

    def test_joining_does_not_move_a_copy_unasked(self):
        a, b = self.owner(), self.device()
        b.book = None
        b("join", a("invite")["link"], "--email", new_email(), "--signup")
        with KassaServer("--open-signup") as other:
            a("unshare")
            a("signup", "--server", other.url, "--email", a.email)
            a("share")
            refusal = b.refuse("join", a("invite")["link"], "--email", new_email(), "--signup")
            self.assertIn("syncs with another server", refusal)
            b.add("-1")
            b("sync")
            a("sync")
            self.assertEqual(a("list"), [])

    def test_supabase_lite_serves_the_same_client(self):
        with SupabaseLite() as lite:
            self.assertIn(
                "API key", self.device().refuse("signup", "--server", lite.url, "--email", new_email())
            )
            a = self.owner(lite, "--api-key", lite.key)
            booking = a.add("-9999999999999.99", "--note", "Grüße")
            a("sync")
            b = self.member(a)
            a("edit", booking, "--note", "A")
            b("edit", booking, "--note", "B")
            self.assert_converge(a, b)
            self.assertEqual(b.balances(), {"Giro": "-9999999999999.99"})
            self.assertEqual([(row["kept"], row["displaced"]) for row in a("conflicts")], [("B", "A")])
            self.assertIn("password is wrong", a.refuse("sync", KASSA_PASSWORD="wrong password"))
            a("members", "remove", b.email)
            self.assertIn("no longer a member", b.refuse("sync"))

            a("password", "reset")
            mail = lite.read_mail()
            self.assertEqual(mail["to"], a.email)
            link = re.search(r"http\S+", mail["text"])[0]
            a("password", "reset", "--code", link, KASSA_NEW_PASSWORD="a second password")
            self.assertIn("password is wrong", a.refuse("sync"))
            a("sync", KASSA_PASSWORD="a second password")


if __name__ == "__main__":
    unittest.main()
