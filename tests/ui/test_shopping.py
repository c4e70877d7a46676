"""The shopping list, shared with a member who uses kassa-cli."""

import unittest

from kassa_cli import PASSWORD, DeviceTest
from kassa_server import KassaServer
from kassa_window import wait_until
from sharing import Member


class Shopping(DeviceTest):
    def setUp(self):
        self.server = self.enterContext(KassaServer("--open-signup"))
        self.ana = self.device_with_book()
        self.ana("signup", "--server", self.server.url, "--email", "ana@example.org")
        self.ana("share")
        self.ben = self.enterContext(Member("ben@example.org", keyring=True))
        self.ben.cli("join", self.ana("invite")["link"], "--email", self.ben.email, "--signup")

    def wait_for_anas_list(self, *items):
        def arrived():
            self.ana("sync")
            return tuple((row["name"], row["state"]) for row in self.ana("shopping")) == items

        wait_until(arrived, lambda: f"{items} in {self.ana('shopping')}")

    def assert_no_secret_is_written(self):
        """Every access token is a JWT, and all of those start alike."""
        for directory in self.ben.home, self.ana.home:
            for path in directory.rglob("*"):
                if path.is_file():
                    for secret in PASSWORD, "eyJhbGci", "refresh_token":
                        self.assertNotIn(secret.encode(), path.read_bytes(), path)

    def test_a_trip_from_the_list_to_its_booking(self):
        ana, ben = self.ana, self.ben
        # From here on, only the keyring can sign Ben in.
        del ben.env["KASSA_PASSWORD"]
        ben.start()
        ben.choose("Shopping")
        ben.find("label", "Nothing to Buy")
        ben.fill("New Item", "Milk\nBread <b>\nSoap\nmilk\n")
        self.wait_for_anas_list(("Milk", "open"), ("Bread <b>", "open"), ("Soap", "open"))

        ana("shopping", "add", "Eggs")
        ana("sync")
        for name in "Milk", "Eggs":
            ben.choose(name)
            ben.find("list item", f"{name}, bought")
        ben.press("Book the Trip…")
        ben.fill("Amount", "7.80\tCorner Shop\n")
        self.wait_for_anas_list(("Bread <b>", "open"), ("Soap", "open"))
        self.assertEqual([(row["amount"], row["note"]) for row in ana("list")], [("-7.80", "Milk, Eggs")])

        ben.choose("Soap")
        ben.press("Clear Ticked")
        self.wait_for_anas_list(("Bread <b>", "open"))
        ben.press("Undo")
        self.wait_for_anas_list(("Bread <b>", "open"), ("Soap", "done"))
        ben.press("Remove Item")
        self.wait_for_anas_list(("Soap", "done"))

        self.assertEqual(ben.cli("sync")["pending"], 0)
        self.assert_no_secret_is_written()


if __name__ == "__main__":
    unittest.main()
