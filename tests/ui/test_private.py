"""Two members on three computers use joint and private accounts through the window."""

import os
import unittest

from kassa_server import KassaServer
from sharing import Member


def save_screenshot(desktop, name):
    if directory := os.environ.get("KASSA_SCREENSHOTS"):
        desktop.screenshot(f"{directory}/{name}.png")


class PrivateAccounts(unittest.TestCase):
    def test_all_see_the_same_household(self):
        server = self.enterContext(KassaServer("--open-signup"))
        ann, laptop = (self.enterContext(Member("ann@example.org", keyring=True)) for _ in range(2))
        ben = self.enterContext(Member("ben@example.org", keyring=True))
        book_id = ann.cli("init", "--currency=EUR", "--name=Home")["id"]
        for name in ("Ann", "Ben"):
            ann.cli("person", "add", name)
        ann.cli("account", "add", "Joint")
        ann.cli("signup", "--server", server.url, "--email", ann.email)
        ann.cli("share")
        ben.cli("join", ann.cli("invite")["link"], "--email", ben.email, "--signup")
        laptop.cli("books", "download", book_id, "--server", server.url, "--email", ann.email)
        for desktop in (ann, ben, laptop):
            desktop.start()

        ann.click("button", "New Account")
        ann.fill("Name", "Secret\t1000")
        ann.point("combo box", "Belongs To")
        ann.key("Down", "Return")
        ann.press("Add")
        ann.find(name="Who May See This Account?")
        save_screenshot(ann, "question")
        ann.key("alt+m")
        laptop.find("list item", "Secret, €1000.00, private")

        ann.click("radio button", "Mine")
        ann.wait_gone("list item", containing="Joint, ")
        ann.key("ctrl+n", "alt+3")
        ann.find("label", containing="The household sees the date, the amount and “Ann”")
        save_screenshot(ann, "transfer")
        ann.type("500\n")
        ben.find("list item", "Joint, €500.00")

        ann.key("ctrl+n")
        ann.type("80\tMarket")
        ann.click("toggle button", "Share")
        ann.find("label", containing="The household will see the date, payee")
        save_screenshot(ann, "share")
        ann.press("Add")
        laptop.find("list item", "Secret, €420.00, private")
        save_screenshot(laptop, "everything")

        laptop.choose("Secret, €420.00, private")
        laptop.find("label", "Secret")
        laptop.click("radio button", "Household")
        laptop.wait_gone(containing="Secret")
        for desktop in (ben, laptop):
            desktop.choose("Household")
            desktop.find(containing="Ben owes Ann")
            desktop.find(containing="€40.00")
            desktop.find("list item", "Joint, €500.00")
            self.assertEqual(desktop.find_all(containing="Secret"), [])
        save_screenshot(laptop, "household")
        self.assertEqual(ben.find_all("radio button", "Mine"), [])
        self.assertEqual(ben.cli("list"), ann.cli("list", "--view=household"))


if __name__ == "__main__":
    unittest.main()
