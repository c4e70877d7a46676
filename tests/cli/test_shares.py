"""Who paid for whom."""

import unittest

from kassa_cli import DeviceTest


class SharesTest(DeviceTest):
    def setUp(self):
        self.kassa = self.device_with_book()
        for name in "ABC":
            self.kassa("person", "add", name)
        self.kassa("account", "add", "Own", "--owner", "A")

    def debts(self):
        return sorted((row["from"], row["to"], row["amount"]) for row in self.kassa("debts"))

    def test_equal_weighted_and_exact_shares(self):
        booking = self.kassa.add("-1", "--for", "A;B;C", account="Own")
        self.assertEqual(self.debts(), [("B", "A", "0.33"), ("C", "A", "0.33")])
        self.kassa("edit", booking, "--for", "A:1;B:3")
        self.kassa("edit", booking, "--amount=-100")
        self.assertEqual(self.debts(), [("B", "A", "75.00")])
        self.kassa("edit", booking, "--for", "B=-60;C=-40")
        self.assertIn("do not add up", self.kassa.refuse("edit", booking, "--amount=-99"))
        self.assertEqual(self.debts(), [("B", "A", "60.00"), ("C", "A", "40.00")])

    def test_joint_spending_makes_no_debt(self):
        self.kassa("debts", "usual", "A;B", "--from", "2020-01-01")
        self.kassa.add("-10")
        self.kassa("edit", self.kassa.add("-10", account="Own"), "--account", "Giro")
        self.assertEqual(self.debts(), [])

    def test_the_default_applies_from_its_day_and_shares_stay_fixed(self):
        self.kassa.add("-1000", "--date", "2020-01-31", account="Own")
        self.kassa.add("-100", "--date", "2020-02-01", account="Own")
        self.kassa("debts", "usual", "A;B", "--from", "2020-02-01")
        self.kassa.add("3000", "--category", "Salary", account="Own")
        self.kassa.add("20", "--category", "Groceries", account="Own")
        self.kassa.add("-500", "--for", "", account="Own")
        self.assertEqual(self.debts(), [("B", "A", "40.00")])

        self.kassa("debts", "usual", "A:1;B:9", "--from", "2020-02-01")
        self.kassa("account", "edit", "Own", "--owner", "C")
        self.assertEqual(self.debts(), [("B", "A", "40.00")])

    def test_a_payer_without_an_account_and_settling_up(self):
        self.kassa.add("-30", "--for", "B", "--category", "Travel", account="Own")
        paid = self.kassa("add", "--paid-by", "B", "--amount=-30", "--for", "C", "--category", "Travel")["id"]
        self.kassa.add("-5", "--category", "Travel")
        self.assertEqual(self.kassa.balances(), {"Giro": "-5.00", "Own": "-30.00"})
        self.assertEqual([row["amount"] for row in self.kassa("report", "categories")], ["-65.00"])
        self.assertEqual(
            {row["name"]: row["amount"] for row in self.kassa("report", "people")},
            {"A": "0.00", "B": "30.00", "C": "30.00", "Joint": "5.00"},
        )
        self.assertEqual([row["id"] for row in self.kassa("list", "--person", "C")], [paid])

        self.assertEqual(self.debts(), [("C", "A", "30.00")])
        for _ in range(2):
            self.kassa("debts", "settle", "C", "A", "15")
        self.assertEqual(self.debts(), [])
        self.kassa("debts", "unsettle", self.kassa("debts", "settled")[0]["id"])
        self.assertEqual(self.debts(), [("C", "A", "15.00")])

    def test_the_history_tells_a_payment_in_its_own_currency(self):
        self.kassa("debts", "settle", "B", "A", "1500", "--currency", "JPY")
        self.assertEqual(self.kassa("history")[0]["subject"], "B paid A ¥1500")

    def test_merging_two_people_adds_their_shares(self):
        self.kassa.add("-9", "--for", "A;B;C", account="Own")
        self.kassa("merge", "person", "C", "B")
        self.assertEqual(self.debts(), [("B", "A", "6.00")])


if __name__ == "__main__":
    unittest.main()
