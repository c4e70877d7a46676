"""Editing and grouping accounts, currencies and rates, and reconciling."""

import unittest

from household import WindowTest


class Accounts(WindowTest):
    def test_accounts(self):
        self.start_household()
        self.check_own_currency_and_rate()
        self.check_editing()
        self.check_reconciling()

    def check_own_currency_and_rate(self):
        desktop = self.desktop
        desktop.click("button", "New Account")
        desktop.find("dialog", "New Account")
        desktop.type("Coins\t0.00125")
        desktop.click("button", "Other Currency")
        desktop.find("dialog", "Other Currency")
        desktop.type("btc\t8")
        desktop.key("ctrl+Return")
        desktop.find("dialog", "New Account")
        self.assert_controls_are_named()
        desktop.click("button", "Add")
        desktop.find("list item", containing="BTC\u00a00.00125000")
        desktop.find("label", "€1965.80")

        desktop.click("button", "Without BTC: add a rate")
        desktop.click("list item", containing="Missing rate for BTC")
        desktop.find("dialog", "Exchange Rate")
        desktop.type("0\n")
        desktop.find("label", containing="is not a rate")
        desktop.type("80000\n")
        desktop.find("list item", "1 BTC = 80000 EUR, Today · Entered")
        self.close_dialog()
        desktop.find("label", "€2065.80")
        self.assertFalse(desktop.find_all("button", containing="add a rate"))

    def check_editing(self):
        desktop = self.desktop
        self.cli("person", "add", "Ana")
        self.cli("account", "edit", "Wallet", "--owner", "Ana", "--off-budget", "yes")
        desktop.find("label", "Off Budget")
        desktop.click("list item", "Wallet, −€4.20")
        desktop.click("button", "Edit Account")
        desktop.find("dialog", "Edit Account")
        desktop.type("\t\t50")
        desktop.find("text", "Balance Today", text="45.80")
        desktop.key("Return")
        desktop.find("label", "€45.80 · Ana · Off Budget")

        desktop.click("button", "Edit Account")
        desktop.point("label", "Archived")
        desktop.key("ctrl+Return")
        desktop.find("toggle button", "1 archived account")
        self.assertFalse(desktop.find_all("list item", "Wallet, €45.80"))
        desktop.click("toggle button", "1 archived account")
        desktop.find("list item", "Wallet, €45.80")

    def start_reconciling(self, balance):
        self.desktop.click("button", "Reconcile")
        self.desktop.find("dialog", "Reconcile")
        self.desktop.type(f"{balance}\n")

    def check_reconciling(self):
        desktop = self.desktop
        self.add("Bank", "-7", "Kiosk", "Groceries")
        desktop.click("list item", "Bank, €1963.00")
        self.start_reconciling("1970")
        desktop.find("label", "Difference: +€1970.00")
        desktop.point("list item", containing="Studio")
        desktop.find("label", "Difference: −€30.00")
        desktop.find("label", containing="Market Hall, −€30.00")
        self.assert_controls_are_named()
        self.tab_to("button", "Fix Ticks")
        desktop.key("space")
        desktop.find("button", "Finish", state="focused")
        desktop.key("space")
        desktop.find("label", "Account reconciled")
        marks = [row.get("mark") for row in self.cli("list", "--account", "Bank")]
        self.assertEqual(marks, [None, "reconciled", "reconciled"])

        self.start_reconciling("1969")
        desktop.click("button", "Book It and Finish")
        self.assertEqual(self.wait_for_bookings(5)[0], ("Bank", "-1.00", "Balance Adjustment", None))


if __name__ == "__main__":
    unittest.main()
