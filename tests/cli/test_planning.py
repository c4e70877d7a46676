"""Targets, future periods and calendars: the manual's examples, and changes made offline."""

import datetime
import unittest

from household import HouseholdTest
from kassa_cli import DeviceTest


def get_month_start(month_offset):
    today = datetime.date.today()
    year, month = divmod(today.year * 12 + today.month - 1 + month_offset, 12)
    return f"{year}-{month + 1:02}-01"


def get_amount(device, date, *options):
    rows = device("budget", "--date", date, *options)
    return next(row["assigned"] for row in rows if row["category"] == "Groceries")


class ManualTest(DeviceTest):
    def setUp(self):
        self.kassa = self.device_with_book()

    def test_the_manuals_future_periods(self):
        self.kassa("account", "edit", "Giro", "--balance", "10000")
        self.kassa("budget", "set", "Housing", "1000")
        for amount, category, offset in [(2000, "Salary", 1), (-1000, "Housing", 1), (-300, "Insurance", 2)]:
            words = [f"--amount={amount}", "--category", category, "--date", get_month_start(offset)]
            self.kassa("schedules", "add", "--account=Giro", *words)
        names = ["unassigned", "scheduled_income", "scheduled_bills", "expected"]
        periods = [
            self.kassa("budget", "unassigned", "--date", get_month_start(offset)) for offset in range(3)
        ]
        self.assertEqual(
            [[float(period[name]) for name in names] for period in periods],
            [[9000, 0, 0, 9000], [8000, 2000, 1000, 10000], [7000, 2000, 1300, 10700]],
        )

    def test_the_manuals_targets(self):
        self.kassa("account", "edit", "Giro", "--balance", "600")
        bill = ["--amount=-1200", "--category=Insurance", "--unit=year", "--date", get_month_start(5)]
        self.kassa("schedules", "add", "--account=Giro", *bill)
        self.kassa("category", "Groceries", "--refill=300", "--priority=high")
        self.kassa("category", "Insurance", "--follow-schedules=yes")
        self.kassa("category", "Travel", "--goal=1000", "--goal-date", get_month_start(3), "--priority=low")
        self.assertEqual(
            self.kassa("budget", "fund"),
            {
                "assigned": "600.00",
                "lacking": "150.00",
                "underfunded": [{"category": "Travel", "lacking": "150.00"}],
            },
        )
        self.assertIn("only one of", self.kassa.refuse("category", "Gifts", "--goal=5", "--refill=5"))
        self.assertIn("and a date", self.kassa.refuse("category", "Gifts", "--goal=5"))
        self.assertIn("--goal is missing", self.kassa.refuse("category", "Gifts", "--goal-every=12"))

    def test_the_manuals_fortnights(self):
        self.kassa("budget", "set", "Groceries", "520", "--date", get_month_start(-1))
        self.assertIn("--anchor is missing", self.kassa.refuse("budget", "calendar", "--unit=week"))
        self.kassa("budget", "calendar", "--every=2", "--unit=week", "--anchor", get_month_start(1))
        self.assertEqual(
            [get_amount(self.kassa, get_month_start(offset)) for offset in (-1, 0, 1, 2)],
            ["520.00", "520.00", "240.00", "240.00"],
        )
        self.assertEqual(
            self.kassa("budget", "unassigned", "--date", get_month_start(1))["to"],
            get_month_start(1)[:8] + "14",
        )


class InheritedAmountTest(DeviceTest):
    def setUp(self):
        self.kassa = self.device_with_book()
        self.kassa("account", "edit", "Giro", "--balance", "10000")

    def list_amounts(self, offsets):
        return [float(get_amount(self.kassa, get_month_start(offset))) for offset in offsets]

    def test_a_funded_amount_follows_its_target(self):
        self.kassa("category", "Groceries", "--goal=600", "--goal-date", get_month_start(1))
        self.kassa("budget", "fund")
        self.assertEqual(self.list_amounts(range(3)), [300, 300, 0])
        self.kassa(
            "category", "Groceries", "--goal=600", "--goal-date", get_month_start(1), "--goal-every=12"
        )
        self.assertEqual(self.list_amounts(range(3)), [300, 300, 50])

    def test_a_larger_amount_ends_when_the_target_is_reached(self):
        self.kassa("category", "Groceries", "--goal=600", "--goal-date", get_month_start(5))
        self.kassa("budget", "set", "Groceries", "250")
        self.kassa("budget", "set", "Groceries", "20", "--date", get_month_start(6))
        self.assertEqual(self.list_amounts([1, 2, 3, 7]), [250, 100, 0, 20])

    def test_a_refill_limits_the_amount_and_ignores_moves(self):
        self.kassa("category", "Groceries", "--refill=300")
        self.kassa("budget", "set", "Groceries", "300", "--date", get_month_start(-1))
        self.kassa.add("-220", "--category=Groceries", "--date", get_month_start(-1))
        self.kassa("budget", "move", "", "Groceries", "50")
        self.assertEqual(self.list_amounts([-1, 0, 1]), [300, 220, 300])


class PrivateBudgetTest(DeviceTest):
    def test_each_view_has_its_own_budget(self):
        kassa = self.device_with_book()
        kassa("account", "add", "Own", "--private=yes")
        kassa.add("1000", "--date=2040-01-01")
        kassa.add("700", "--date=2040-01-01", account="Own")
        kassa.add("-20", "--date=2040-01-02", "--category=Groceries", account="Own")
        kassa("budget", "set", "Groceries", "400", "--date=2040-01-01")
        kassa("budget", "set", "Groceries", "50", "--date=2040-01-01", "--view=mine")
        for view, expected in ("household", "600.00"), ("mine", "650.00"), ("all", "600.00"):
            funds = kassa("budget", "unassigned", "--date=2040-01-10", "--view", view)
            self.assertEqual(funds["unassigned"], expected)
        rows = kassa("forecast", "--date=2040-01-10", "--until=2040-01-31", "--with-budget")
        self.assertEqual(
            {row["account"]: row["balance"] for row in rows}, {"Giro": "600.00", "Own": "650.00"}
        )

        kassa("budget", "calendar", "--every=1", "--unit=week", "--anchor=2040-02-01", "--view=mine")
        self.assertEqual(get_amount(kassa, "2040-02-10", "--view=mine"), "11.54")
        self.assertEqual(get_amount(kassa, "2040-02-10"), "400.00")


class OfflineTest(HouseholdTest):
    def test_two_members_change_the_calendar(self):
        ana = self.owner()
        past, future = get_month_start(-1), get_month_start(3)
        ana("category", "Groceries", "--rollover=yes")
        ana("budget", "set", "Groceries", "520", "--date", get_month_start(-2))
        ana.add("-70", "--category=Groceries", "--date", past)
        ana("sync")
        ben = self.member(ana)
        expected = ana("budget", "--date", past)

        ana("budget", "calendar", "--every=2", "--unit=week", "--anchor", get_month_start(1))
        ben("budget", "set", "Groceries", "1040", "--date", get_month_start(2))
        ben("budget", "calendar", "--every=1", "--unit=week", "--anchor", get_month_start(1))
        self.assert_converge(ana, ben)

        self.assertEqual([ana("budget", "--date", past), ben("budget", "--date", past)], [expected] * 2)
        self.assertEqual(ana("budget", "--date", future), ben("budget", "--date", future))
        self.assertEqual(get_amount(ana, get_month_start(0)), "520.00")
        self.assertEqual(get_amount(ana, future), "240.00")
        self.assertEqual([conflict["field"] for conflict in ana("conflicts")], ["rule"])


if __name__ == "__main__":
    unittest.main()
