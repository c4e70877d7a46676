"""Signing in, roles and sync problems in the window. The other member uses kassa-cli."""

import datetime
import signal
import unittest

from kassa_cli import PASSWORD, DeviceTest
from kassa_server import KassaServer
from kassa_window import wait_until
from sharing import Member


class Sharing(DeviceTest):
    @classmethod
    def setUpClass(cls):
        cls.server = cls.enterClassContext(KassaServer("--open-signup", "--tls"))

    def setUp(self):
        name = self._testMethodName[5:12]
        self.owner_email, self.email = f"ana.{name}@example.org", f"ben.{name}@example.org"
        self.owner = self.device_with_book()
        self.booking = self.owner.add("-10", "--payee", "Bakery <b>&", "--category", "Groceries")
        login = ("--server", self.server.url, "--fingerprint", self.server.fingerprint)
        self.owner("signup", *login, "--email", self.owner_email)
        self.owner("share")

    def add_member(self, **options):
        member = self.enterContext(Member(self.email, keyring=True, **options))
        member.cli("join", self.owner("invite")["link"], "--email", self.email, "--signup")
        return member

    def test_second_device_with_no_keyring(self):
        desktop = self.enterContext(Member(self.owner_email))
        desktop.start("kassa://join?code=1")
        desktop.find("label", containing="not a whole invitation link")
        desktop.choose("Already a Member?")
        self.server.stop()
        try:
            desktop.fill("Server Address", f"{self.server.url}\n")
            desktop.find("label", containing=f"Cannot reach the server at {self.server.url}")
        finally:
            self.server.start()
        desktop.press("Continue")
        desktop.trust(self.server)
        desktop.fill("E-mail Address", f"{desktop.email}\tnot the password\n")
        desktop.find("label", "The e-mail address or the password is wrong")
        desktop.find("text", "E-mail Address", text=desktop.email)
        desktop.fill("Password", f"{PASSWORD}\n")
        desktop.choose("Home")
        desktop.focus_window("Home")
        desktop.find("list item", "Giro, −€10.00")
        desktop.find("label", containing="your sign-in will not be remembered")

        desktop.quit()
        desktop.start()
        desktop.wait_for_status("Sign in again")
        desktop.press("Sign In…")
        desktop.fill("Password", f"{PASSWORD}\n")
        desktop.wait_for_status("Up to date")

    def test_viewer_dead_letter_and_removal(self):
        ben = self.add_member()
        ben.cli("edit", self.booking, "--amount=-99")
        self.owner("sync")
        self.owner("members", "role", self.email, "viewer")
        ben.start()
        ben.find("label", containing="You are a viewer of this book")
        self.assertNotIn("sensitive", ben.find("button", "New Booking").states)
        self.assertNotIn("sensitive", ben.find("button", "New Account").states)

        ben.open_sync_problems()
        ben.find("label", containing="You may only view this book")
        ben.find("list item", "Giro, −€99.00")
        ben.assert_controls_are_named()
        ben.press("Discard…")
        ben.press("Discard")
        ben.find("list item", "Giro, −€10.00")
        ben.find("label", "Nothing to Review")
        ben.wait_for_status("Up to date")

        self.owner("members", "remove", self.email)
        ben.find("label", containing="You are no longer a member of this book")
        ben.press("Keep as Private Book…")
        ben.press("Stop Sharing")
        ben.wait_for_status("Not shared")
        ben.find("list item", "Giro, −€10.00")
        ben.find("button", "New Account", state="sensitive")

    def test_conflict_and_duplicate_in_a_narrow_window(self):
        ben = self.add_member(size=(360, 700))
        statement = self.owner.home / "bank.csv"
        statement.write_text(f"Date,Payee,Amount\n{datetime.date.today()},SAMPLE LIGHTS LTD,-25.00\n")
        self.owner("import", statement, "--account", "Giro")
        self.owner("edit", self.booking, "--note", "Rolls <i>")
        self.owner("sync")
        ben.cli("add", "--account", "Giro", "--amount=-25", "--payee", "Cinema", "--category", "Leisure")
        ben.cli("edit", self.booking, "--note", "Cake")

        ben.start()
        ben.key("ctrl+8")
        for text in "Current · You", "Cake", f"Other · {self.owner_email}", "Rolls <i>":
            ben.find("label", text)
        ben.press("Take the Other")
        ben.wait_gone("button", "Take the Other")
        ben.press("Merge")
        ben.find("label", "Nothing to Review")

        ben.key("ctrl+2")
        ben.point("list item", containing="Bakery", button=3)
        ben.pick("h")
        ben.find("label", containing="Note: Cake → Rolls <i>")
        ben.find("label", containing=f"Added · {self.owner_email}")
        ben.quit()
        self.owner("sync")
        self.assertEqual(self.owner.booking(self.booking)["note"], "Rolls <i>")
        self.assertEqual((self.owner.balances(), self.owner("conflicts")), ({"Giro": "-35.00"}, []))

    def test_joining_asks_before_it_moves_a_copy(self):
        ben = self.add_member()
        ben.cli("add", "--account", "Giro", "--amount=-5")
        with KassaServer("--open-signup") as new:
            account = ("--server", new.url, "--email", self.owner_email)
            self.owner("signup", *account)
            self.owner("share", *account)
            ben.start()
            ben.wait_for_status("New invitation needed")
            ben.run("kassa", self.owner("invite")["link"])
            ben.create_account()
            ben.find("list item", "Keep Them Apart")
            ben.choose("Move My Copy")
            wait_until(lambda: self.owner("sync") and self.owner.balances() == {"Giro": "-15.00"})

    def test_closing_sends_what_waits(self):
        ben = self.add_member()
        ben.start()
        ben.wait_for_status("Up to date")
        self.server.process.send_signal(signal.SIGSTOP)
        try:
            for amount in "1", "2":
                ben.key("ctrl+n")
                ben.fill("Amount", f"{amount}\n")
                ben.wait_gone("dialog")
            ben.find("toggle button", containing="2 changes waiting")
            ben.key("ctrl+w")
            ben.wait_gone("frame")
        finally:
            self.server.process.send_signal(signal.SIGCONT)
        ben.wait_for_exit()
        self.owner("sync")
        self.assertEqual(self.owner.balances(), {"Giro": "-13.00"})

    def test_owner_manages_the_household(self):
        ben = self.add_member(size=(1000, 950))
        self.owner("sync")
        self.owner("members", "role", self.email, "owner")
        ben.start()
        ben.choose("Household")
        ben.click("toggle button", f"Manage {self.owner_email}")
        ben.pick("v")
        ben.press("Make Viewer")
        ben.find("label", "Viewer")

        ben.choose("Server")
        ben.choose("Change Address…")
        ben.fill("Server Address", f"localhost:{self.server.port}\n")
        ben.find("label", f"https://localhost:{self.server.port}")
        ben.choose("Server")

        ben.choose("Your Account")
        ben.choose("Change Password…")
        ben.fill("New Password", "another one\t\tanother\n")
        ben.find("label", "The two passwords differ")
        ben.fill("Repeat Password", "another one\n")
        ben.choose("Sign Out…")
        ben.press("Sign Out")
        ben.press("Sign In…")
        ben.fill("Password", "another one\n")
        ben.wait_for_status("Up to date")

        ben.choose("End Sharing")
        ben.choose("Delete the Server’s Copy…")
        ben.press("Delete from Server")
        ben.wait_for_status("Not shared")
        self.assertIn("deleted the server’s copy", self.owner.refuse("sync"))
        ben.find("list item", "Giro, −€10.00")


if __name__ == "__main__":
    unittest.main()
