"""Review in the window, and the defaults that keep totals right."""

import datetime
import unittest

from household import WindowTest
from kassa_window import wait_until


def day(offset):
    return str(datetime.date.today() + datetime.timedelta(days=offset))


class Review(WindowTest):
    def setUp(self):
        super().setUp()
        self.cli("init", "--currency", "EUR", "--name", "Home")
        self.cli("account", "add", "Giro")

    def write_statement(self, name, header, *rows):
        path = self.desktop.home / name
        path.write_text("\n".join((header, *rows, "")), encoding="utf-8")
        return path

    def wait_for_count(self, count):
        self.desktop.find("label", str(count))

    def wait_for_balances(self, **expected):
        wait_until(
            lambda: {row["account"]: row["balance"] for row in self.cli("balance")} == expected,
            lambda: f"{expected}, not {self.cli('balance')}",
        )

    def test_a_duplicate_and_a_difference_are_answered(self):
        desktop, header = self.desktop, "Date,Payee,Amount,Balance"
        self.cli("rule", "add", "--if-account=Giro", "--category=Leisure")
        self.cli(
            "add",
            "--account=Giro",
            "--amount=-50",
            "--payee=Gym <b>",
            "--category=Leisure",
            "--date",
            day(-9),
        )
        first = self.write_statement(
            "a.csv", header, f"{day(-30)},Baker,-3.00,1050.00", f"{day(-8)},FIT LTD,-50.00,1000.00"
        )
        second = self.write_statement(
            "b.csv", header, f"{day(-2)},Baker,-4.00,976.00", f"{day(-1)},Baker,-6.00,970.00"
        )
        for path in first, second:
            self.cli("import", path, "--account=Giro")
        desktop.start()

        self.wait_for_count(2)
        desktop.click("list item", "Review")
        desktop.find("label", containing="Gym <b>, −€50.00")
        self.assert_controls_are_named()
        desktop.click("button", "Merge")
        self.wait_for_count(1)
        self.wait_for_balances(Giro="970.00")

        desktop.find("label", containing="€20.00 lower than the bookings explain")
        desktop.click("button", "Book the Difference")
        desktop.find("label", "Nothing to Review")
        self.assertEqual([row["amount"] for row in self.cli("list")].count("-20.00"), 1)
        self.wait_for_balances(Giro="970.00")
        desktop.key("ctrl+z")
        self.wait_for_count(1)

    def test_a_statement_goes_to_the_account_that_is_shown(self):
        desktop = self.desktop
        self.cli("account", "add", "Savings", "--balance=100")
        path = self.write_statement("export.csv", "Date,Payee,Amount", f"{day(1)},Baker,-3.00")
        desktop.start()
        desktop.click("list item", "Savings, €100.00")
        desktop.find("button", "Edit Account")
        desktop.run("kassa", path)
        desktop.find(containing="Baker")
        desktop.click("button", "Import", state="sensitive")
        self.wait_for_balances(Giro="0.00", Savings="97.00")

    def test_the_sidebar_has_the_balance_of_today(self):
        self.cli("account", "edit", "Giro", "--balance=100")
        self.cli("add", "--account=Giro", "--amount=-30", "--date", day(3))
        self.desktop.start()
        self.desktop.find("list item", "Giro, €100.00")

    def test_the_balance_of_a_loan_is_a_debt(self):
        desktop = self.desktop
        self.cli("account", "add", "Mortgage", "--kind=loan")
        desktop.start()
        desktop.click("list item", containing="Mortgage, ")
        desktop.click("button", "Edit Account")
        desktop.find("dialog", "Edit Account")
        self.tab_to("text", "Owed Today (+ for a Credit)")
        desktop.key("ctrl+a")
        desktop.type("310000\n")
        self.wait_for_balances(Giro="0.00", Mortgage="-310000.00")


if __name__ == "__main__":
    unittest.main()
