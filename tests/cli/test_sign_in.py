"""Passwords and tokens in kassa-cli."""

import unittest

from household import HouseholdTest, new_email
from kassa_cli import PASSWORD
from kassa_server import KassaServer


class SignInTest(HouseholdTest):
    def test_a_wrong_password_changes_nothing(self):
        a = self.owner()
        a.add("-1")
        self.assertIn("password is wrong", a.refuse("sync", KASSA_PASSWORD="wrong password"))
        self.assertIn("KASSA_PASSWORD", a.refuse("sync", KASSA_PASSWORD=None))
        self.assertIn("password is wrong", a.refuse("login", "--email", new_email()))
        self.assertEqual(a("sync")["pushed"], 1)

    def test_the_first_account_needs_the_setup_code(self):
        with KassaServer() as closed:
            a = self.device_with_book()
            account = ["--server", closed.url, "--email", new_email()]
            self.assertIn("code", a.refuse("signup", *account))
            self.assertIn("Sign in to a server first", a.refuse("share"))
            user = a("signup", *account, "--code", closed.setup_code)
            self.assertEqual(a("login", *account), user)

    def test_changing_and_resetting_the_password(self):
        a = self.owner()
        a("password", "change", KASSA_NEW_PASSWORD="a second password")
        self.assertIn("password is wrong", a.refuse("sync"))
        a("sync", KASSA_PASSWORD="a second password")
        self.assertIn("sends no mail", a.refuse("password", "reset"))
        self.server.admin("reset-password", a.email, password=PASSWORD)
        a("sync")


if __name__ == "__main__":
    unittest.main()
