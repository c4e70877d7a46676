"""What the window tests share: a desktop, and kassa-cli to set up its book and to see what was saved."""

import json
import unittest

from kassa_window import DesktopSession, wait_until


class WindowTest(unittest.TestCase):
    def setUp(self):
        self.desktop = self.enterContext(DesktopSession())

    def cli(self, *arguments):
        return json.loads(self.desktop.run("kassa-cli", "--json", *arguments))

    def add(self, account, amount, payee, category):
        self.cli("add", "--account", account, f"--amount={amount}", "--payee", payee, "--category", category)

    def start_household(self, with_yen=False):
        self.cli("init", "--currency", "EUR", "--name", "Home")
        self.cli("account", "add", "Bank")
        self.cli("account", "add", "Wallet")
        if with_yen:
            self.cli("account", "add", "Yen", "--currency", "JPY")
        self.add("Bank", "2000", "Studio", "Salary")
        self.add("Bank", "-30", "Market Hall", "Groceries")
        self.add("Wallet", "-4.20", "Café Luna", "Eating Out")
        self.desktop.start()

    def wait_for_bookings(self, count):
        """The list's rows, newest first, once there are so many."""
        wait_until(
            lambda: len(self.cli("list")) == count, lambda: f"{count} bookings in\n{self.desktop.dump()}"
        )
        return [(row["account"], row["amount"], row["payee"], row["category"]) for row in self.cli("list")]

    def choose(self, row, choice, steps):
        """Takes the choice that is so many steps down in a combo row's short list."""
        self.desktop.click("combo box", row)
        self.desktop.find("label", choice)
        self.desktop.key(*["Down"] * steps, "Return")

    def open_from_main_menu(self, mnemonic, title):
        self.desktop.key("F10")
        self.desktop.find("menu item")
        self.desktop.key(mnemonic)
        self.desktop.find("dialog", title)

    def tab_to(self, *what):
        def arrived():
            self.desktop.key("Tab")
            return self.desktop.find_all(*what, state="focused")

        wait_until(arrived, lambda: f"Tab to reach {what} in\n{self.desktop.dump()}")

    def close_dialog(self):
        self.desktop.key("Escape")
        self.desktop.wait_gone("dialog")

    def pick(self, menu, mnemonic):
        self.desktop.click("toggle button", menu)
        self.desktop.find("menu item")
        self.desktop.key(mnemonic)

    def save_as(self, path):
        """Answers the file chooser, and waits until the file is written."""
        self.desktop.run("xdotool", "search", "--sync", "--onlyvisible", "--name", "^Save As$", "windowfocus")
        self.desktop.find("text", state="focused")
        self.desktop.key("ctrl+a")
        self.desktop.type(f"{path}\n")
        self.desktop.find("label", f"Saved “{path.name}”")
        self.desktop.focus_window()

    def assert_controls_are_named(self):
        self.desktop.assert_controls_are_named()
