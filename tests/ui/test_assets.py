"""Loans, valuations and money that comes back, in the window."""

import unittest

from household import WindowTest
from kassa_window import wait_until


class Assets(WindowTest):
    def wait_for_balance(self, account, expected):
        def get_balance():
            return {row["account"]: row["balance"] for row in self.cli("balance")}.get(account)

        wait_until(lambda: get_balance() == expected, lambda: f"{expected}, not {get_balance()}")

    def test_loan_and_investment(self):
        desktop = self.desktop
        self.start_household()
        self.cli("account", "add", "Car", "--kind=loan", "--balance=1000")
        self.cli("account", "add", "Fund", "--kind=investment", "--balance=500")
        self.cli("add", "--account=Bank", "--amount=-400", "--payee=Car Finance")

        desktop.point("list item", containing="Car,")
        desktop.click("button", "Payoff Plan")
        desktop.click("button", "New Terms…")
        desktop.find("dialog", "Loan Terms")
        desktop.type("101\n")
        desktop.find(containing="is not an interest rate")
        desktop.key("ctrl+a")
        desktop.type("12\t400")
        self.assert_controls_are_named()
        self.tab_to("text", "Payee on Bank Statements (Optional)")
        desktop.type("Car Finance")
        desktop.key("ctrl+Return")
        desktop.find("list", "Booked Payments")
        desktop.find("label", containing="2 payments, with €8.26 of interest")
        self.tab_to("text", "Extra Each Month")
        desktop.type("300")
        desktop.find("label", containing="1 month sooner, and €2.16 less interest")
        self.assert_controls_are_named()
        self.close_dialog()

        desktop.click("button", "Lender’s Balance…")
        desktop.find("dialog", "Lender’s Balance")
        desktop.type("990\n")
        self.wait_for_balance("Car", "-990.00")
        desktop.click("button", "Edit Account")
        desktop.find("text", "Opening Balance", text="-1000.00")
        desktop.type("\t\t1200\n")
        wait_until(lambda: self.cli("loan", "Car", "--booked")[0]["interest"] == "12.00", "the new interest")
        self.wait_for_balance("Car", "-990.00")

        desktop.point("list item", containing="Fund,")
        desktop.click("button", "Update Value…")
        desktop.find("dialog", "Update Value")
        desktop.type("560\n")
        desktop.find("label", "€500.00 paid in · €60.00 gained")
        desktop.click("button", "Edit Account")
        desktop.find("dialog", "Edit Account")
        desktop.type("\t570\t450\n")
        desktop.find("label", "€450.00 paid in · €120.00 gained")
        desktop.click("button", "Values")
        desktop.click("button", "Delete")
        self.wait_for_balance("Fund", "560.00")

    def test_reimbursement_and_personal_purchase(self):
        desktop = self.desktop
        self.start_household()
        self.cli("person", "add", "Ana")
        self.cli("account", "add", "Own", "--owner=Ana")

        desktop.key("ctrl+n")
        desktop.find("text", "Amount", state="focused")
        desktop.type("200\tHotel")
        desktop.key("alt+b")
        desktop.find("text", "Expected Back From (Optional)", state="focused")
        desktop.type("Acme\n")
        self.wait_for_bookings(4)
        desktop.wait_gone("dialog")
        desktop.key("ctrl+n")
        desktop.find("text", "Amount", state="focused")
        desktop.type("80\tShoes")
        desktop.key("alt+h")
        desktop.click(None, "Personal Purchase")
        desktop.point("check box", "Ana")
        desktop.key("ctrl+Return")
        desktop.wait_gone("dialog")

        desktop.key("ctrl+6")
        desktop.find("label", "€200.00 outstanding")
        desktop.click("button", "Repayment…")
        desktop.find("dialog", "Repayment")
        self.assert_controls_are_named()
        desktop.type("150\n")
        desktop.find("label", "€50.00 outstanding")
        self.cli("add", "--account=Bank", "--amount=50", "--payee=Acme")
        desktop.click("button", "Repayment…")
        desktop.find("dialog", "Repayment")
        desktop.key("ctrl+Return")
        desktop.find("label", "Nothing is outstanding")

        desktop.find("list item", "Ana owes the household €80.00")
        desktop.click("button", "Settle Up…")
        desktop.find("dialog", "Settle Up")
        desktop.key("Return")
        desktop.find("list item", "Ana paid the household €80.00")
        self.wait_for_balance("Own", "-80.00")
        self.wait_for_balance("Bank", "1970.00")


if __name__ == "__main__":
    unittest.main()
