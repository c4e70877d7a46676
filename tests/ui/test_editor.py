"""Splits, refunds, shares, marks and repeats in the booking editor."""

import unittest

from household import WindowTest
from kassa_window import wait_until


class Editor(WindowTest):
    def test_everything_beyond_the_quick_booking(self):
        self.start_household()
        for step in (
            self.split,
            self.refund,
            self.share,
            self.guard,
            self.pay_a_loan,
            self.split_with_transfer,
        ):
            step()

    def enter(self, text, *keys):
        self.desktop.key("ctrl+n", *keys)
        self.desktop.type(text)

    def save(self):
        self.desktop.key("ctrl+Return")
        self.desktop.wait_gone("dialog")

    def spending(self):
        return {row["category"]: row["amount"] for row in self.cli("report", "categories")}

    def split(self):
        desktop = self.desktop
        self.enter("50\tmarket\t")
        desktop.click("toggle button", "Split")
        desktop.find("label", "Groceries gets the remaining €50.00")
        desktop.type("gif\t60\n")
        desktop.find("label", "The parts are €10.00 too much")
        self.assert_controls_are_named()
        desktop.type("12\tFlowers\n")
        self.wait_for_bookings(4)
        self.assertEqual((self.spending()["Groceries"], self.spending()["Gifts"]), ("-68.00", "-12.00"))

    def refund(self):
        self.enter("8\tKiosk\n", "alt+4")
        self.desktop.find("label", "Choose the category that gets its money back")
        self.desktop.type("groc\n")
        self.wait_for_bookings(5)
        self.assertEqual(self.spending()["Groceries"], "-60.00")

        # A category that income has made is one for income, so naming it again brings that direction.
        self.enter("+5\tAunt\tPocket Money\n")
        self.enter("6\tUncle\tpocket\n")
        self.assertEqual(self.wait_for_bookings(7)[0][1], "6.00")

    def share(self):
        desktop = self.desktop
        self.enter("1\tFerry")
        desktop.click("toggle button", "Share")
        desktop.find("label", containing="Add yourself")
        desktop.type("Ada\nBo\nCy\n")
        desktop.find("label", "The Household")
        desktop.find("label", "From “Bank”")
        desktop.key("shift+Tab", "shift+Tab", "space")
        desktop.find(name="Ada")
        desktop.key("Down", "Return")
        desktop.find("label", "€0.34")
        self.assert_controls_are_named()
        before = self.cli("balance")
        self.save()
        self.assertEqual(self.cli("balance"), before)
        debts = sorted((row["from"], row["to"], row["amount"]) for row in self.cli("debts"))
        self.assertEqual(debts, [("Bo", "Ada", "0.33"), ("Cy", "Ada", "0.33")])

        desktop.key("ctrl+z")
        wait_until(lambda: self.cli("names", "person") == [], "one Undo to take the people back too")

    def guard(self):
        desktop = self.desktop
        self.enter("20\tDentist")
        desktop.click("toggle button", "Cleared")
        desktop.find("toggle button", "Cleared", state="pressed")
        self.save()
        self.cli("reconcile", "Bank", "--balance=-20")
        desktop.key("ctrl+2")
        desktop.click(containing="Dentist")
        desktop.find("label", "Reconciled")
        self.assertFalse(desktop.find_all("text", "Amount", state="sensitive"))
        desktop.click("button", "Unlock")
        desktop.wait_gone("label", "Reconciled")
        desktop.type("21\n")
        desktop.wait_gone("dialog")

        desktop.click(containing="Dentist")
        desktop.find("dialog", "Edit Booking")
        desktop.key("alt+u")
        desktop.find("dialog", "New Booking")
        self.save()
        self.assertEqual(self.wait_for_bookings(9)[:2], [("Bank", "-21.00", "Dentist", None)] * 2)

    def pay_a_loan(self):
        self.cli("account", "add", "Mortgage", "--off-budget", "yes")
        self.cli("archive", "account", "Wallet")
        self.enter("300\t\t", "alt+3")
        self.desktop.type("w\thous\t")
        self.save()
        self.assertEqual(self.spending()["Housing"], "-300.00")
        self.assertEqual({row["account"] for row in self.cli("list")[:2]}, {"Bank", "Mortgage"})

    def split_with_transfer(self):
        desktop = self.desktop
        self.enter("100\tLender\tInterest\t")
        desktop.find("text", "Category", text="Interest")
        desktop.click("toggle button", "Split")
        desktop.find("label", "Interest gets the remaining €100.00")
        desktop.type("hous\t80\t\t ")
        desktop.find("combo box", "Transfer With")
        desktop.find("label", "Interest gets the remaining €20.00")
        self.assert_controls_are_named()
        self.save()
        rows = {(row["account"], row["amount"], row["transfer"]) for row in self.cli("list")[:2]}
        self.assertEqual(rows, {("Bank", "-100.00", None), ("Mortgage", "80.00", "Bank")})
        self.assertEqual((self.spending()["Housing"], self.spending()["Interest"]), ("-380.00", "-20.00"))

        desktop.click(containing="Transfer with Mortgage")
        desktop.find("toggle button", "Part Is a Transfer", state="pressed")
        self.save()
        self.assertEqual(self.cli("list", "--account=Mortgage")[0]["amount"], "80.00")


if __name__ == "__main__":
    unittest.main()
