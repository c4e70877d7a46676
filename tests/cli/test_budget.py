"""Envelopes, goals, currencies and reports."""

import os
import pty
import subprocess
import unittest

from kassa_cli import DeviceTest


class BudgetTest(DeviceTest):
    def setUp(self):
        self.kassa = self.device_with_book()

    def spend(self, amount, date, category=None, *words, account="Giro"):
        words += ("--category", category) if category else ()
        return self.kassa.add(f"-{amount}", "--date", date, *words, account=account)

    def column(self, name, month):
        rows = self.kassa("budget", "--month", month)
        return {row["category"]: row[name] for row in rows if row.get(name, "0.00") != "0.00"}

    def unassigned(self, month):
        return self.kassa("budget", "unassigned", "--month", month)["unassigned"]

    def report(self, *words):
        return [
            tuple(v for k, v in row.items() if "incomplete" not in k) for row in self.kassa("report", *words)
        ]

    def test_the_worked_example_of_the_manual(self):
        self.kassa("account", "edit", "Giro", "--balance", "1000")
        self.kassa("account", "add", "Card", "--kind", "card", "--balance=-200")
        self.kassa("account", "add", "Loan", "--kind", "loan", "--balance=-5000")
        self.kassa("category", "Travel", "--rollover", "yes")
        for category, amount in [("Groceries", "400"), ("Housing", "900"), ("Travel", "100")]:
            self.kassa("budget", "set", category, amount, "--month", "2040-03")
        self.kassa.add("2000", "--date", "2040-03-01", "--category", "Salary")
        self.spend("900", "2040-03-02", "Housing", "--to-account", "Loan")
        self.spend("450", "2040-03-10", "Groceries", account="Card")
        self.kassa.add("20", "--date", "2040-03-11", "--category", "Groceries", account="Card")
        self.spend("200", "2040-03-12", None, "--to-account", "Card")
        self.spend("35", "2040-03-13")
        self.kassa("budget", "move", "Travel", "Groceries", "10", "--month", "2040-03")
        self.spend("60", "2040-03-30", "Travel")
        self.spend("70", "2040-04-05", "Groceries")

        self.assertEqual(
            self.column("left", "2040-03"),
            {"Groceries": "-20.00", "Travel": "30.00", "Uncategorized": "-35.00"},
        )
        self.assertEqual(self.unassigned("2040-03"), "1365.00")
        self.assertEqual(
            self.column("left", "2040-04"), {"Groceries": "330.00", "Housing": "900.00", "Travel": "130.00"}
        )
        self.assertEqual(self.unassigned("2040-04"), "-55.00")

    def test_a_category_for_income_takes_no_budget(self):
        self.assertIn("is for income", self.kassa.refuse("budget", "set", "Salary", "5"))
        self.assertIn("is for income", self.kassa.refuse("budget", "move", "Groceries", "Salary", "5"))

    def test_a_terminal_gets_a_heading(self):
        screen, terminal = pty.openpty()
        command = [word for word in self.kassa.command("budget") if word != "--json"]
        subprocess.run(command, env=self.kassa.environment, stdout=terminal, check=True)
        os.close(terminal)
        with open(screen) as lines:
            self.assertEqual(
                next(lines).split(), ["CATEGORY", "CARRIED", "ASSIGNED", "MOVED", "SPENT", "LEFT"]
            )

    def test_periods_start_on_payday(self):
        self.spend("1", "2027-01-24", "Groceries")
        self.spend("20", "2027-01-25", "Groceries")
        self.kassa("budget", "calendar", "--payday", "25")
        self.spend("300", "2027-02-24", "Groceries")
        self.assertEqual(self.column("spent", "2026-12"), {"Groceries": "1.00"})
        self.assertEqual(self.column("spent", "2027-01"), {"Groceries": "320.00"})
        self.assertEqual([row["amount"] for row in self.kassa("report", "categories")], ["-21.00", "-300.00"])

    def test_rollover_begins_at_the_start_date(self):
        self.kassa("category", "Gifts", "--rollover", "yes")
        self.spend("999", "2025-06-01", "Gifts")
        self.kassa("budget", "set", "Gifts", "10", "--month", "2026-01")
        self.kassa("budget", "set", "Gifts", "20", "--month", "2026-11")
        self.spend("7", "2026-02-01", "Gifts")
        self.assertEqual(self.column("left", "2027-01"), {"Gifts": "153.00"})
        self.kassa("budget", "calendar", "--start", "2026-10-15")
        self.assertEqual(self.column("left", "2027-01"), {"Gifts": "70.00"})
        self.assertEqual(self.column("assigned", "2026-09"), {})

    def test_goals_and_filling(self):
        self.kassa("category", "Bike", "--goal", "1000", "--goal-date", "2025-06-30")
        self.kassa("budget", "set", "Bike", "100", "--month", "2025-01")
        self.assertEqual(self.column("needed", "2025-01"), {"Bike": "166.67"})
        self.assertIn("no earlier bookings", self.kassa.refuse("budget", "fill"))
        self.spend("100", "2025-01-10", "Groceries")
        self.spend("50", "2025-02-10", "Groceries")
        self.kassa("budget", "fill", "--month", "2025-03")
        self.assertEqual(self.column("assigned", "2025-03"), {"Groceries": "50.00", "Bike": "200.00"})
        self.kassa("budget", "fill", "--month", "2025-03", "--average")
        self.assertEqual(self.column("assigned", "2025-03")["Groceries"], "75.00")

    def test_a_missing_rate_is_never_one(self):
        self.kassa("account", "add", "Dollars", "--currency", "USD")
        self.spend("100", "2025-01-10", "Travel", account="Dollars")
        self.spend("100", "2025-02-10", "Travel", account="Dollars")
        self.assertIn("no exchange rate", self.kassa.attempt("budget", "--month", "2025-01").stderr)
        self.assertEqual(self.column("spent", "2025-01"), {})
        self.assertIn("no exchange rate", self.kassa.refuse("budget", "fill", "--month", "2025-02"))
        self.assertEqual([row["incomplete"] for row in self.kassa("report", "spending")], [True])

        self.spend("90", "2025-02-01", None, "--to-account", "Dollars", "--to-amount", "100")
        self.assertEqual(
            (self.column("spent", "2025-01"), self.column("spent", "2025-02")), ({}, {"Travel": "90.00"})
        )
        self.kassa("rates", "set", "USD", "0,8", "--date", "2025-01-01")
        self.assertEqual(self.column("spent", "2025-01"), {"Travel": "80.00"})
        self.assertEqual(
            [(row["rate"], row["source"]) for row in self.kassa("rates")],
            [("0.9", "transfer"), ("0.8", "entered")],
        )
        self.assertIn("not a rate", self.kassa.refuse("rates", "set", "USD", "0"))

    def test_reports(self):
        self.kassa("account", "add", "Savings", "--kind", "savings")
        self.kassa("account", "add", "Loan", "--kind", "loan")
        self.spend("5", "2026-12-01", "Groceries", "--payee", "Market")
        self.kassa.add("1000", "--date", "2027-01-01", "--category", "Salary")
        self.kassa.add("40", "--date", "2027-01-02")
        self.spend(
            "30", "2027-01-03", None, "--payee", "Market", "--split", "Groceries=-20", "--split", "Gifts=-10"
        )
        self.spend("500", "2027-01-04", None, "--to-account", "Savings")
        self.spend("200", "2027-01-05", "Housing", "--to-account", "Loan")
        self.spend("3", "2027-01-06", "Housing", account="Loan")
        january = ["--from", "2027-01-01", "--to", "2027-01-31"]
        self.assertEqual(
            self.report("spending", *january),
            [("Housing", "200.00", "0.00"), ("Groceries", "20.00", "5.00"), ("Gifts", "10.00", "0.00")],
        )
        self.assertEqual(
            self.report("payees", *january), [("Loan", "200.00", "0.00"), ("Market", "30.00", "5.00")]
        )
        self.assertEqual(self.report("income", *january), [("2027-01", "230.00", "5.00", "1040.00", "0.00")])
        self.assertEqual(
            self.report("net-worth", *january), [("2027-01", "1002.00", "-5.00", "1002.00", "0.00")]
        )
        self.assertEqual(
            self.report("trend", "Groceries", "--to", "2027-01-31"),
            [("2026-12", "5.00", "0.00"), ("2027-01", "20.00", "0.00")],
        )
        self.assertEqual(
            [row["amount"] for row in self.kassa("list", "--category", "Groceries", *january)], ["-20.00"]
        )


if __name__ == "__main__":
    unittest.main()
