"""The forecast, What If, and recurring payments."""

import datetime
import unittest

from kassa_cli import DeviceTest


def add_schedule(device, amount, date, *words):
    return device("schedules", "add", "--account=Giro", f"--amount={amount}", "--date", date, *words)["id"]


def get_past_date(months_ago):
    """A day early in the month, so that the last of a series is at most a month ago."""
    today = datetime.date.today()
    year, month = divmod(today.year * 12 + today.month - 1 - months_ago, 12)
    return str(datetime.date(year, month + 1, 1))


class ForecastTest(DeviceTest):
    def test_the_worked_example_of_the_manual(self):
        kassa = self.device_with_book()
        kassa.add("2580", "--date=2040-01-01")
        kassa.add("-900", "--date=2040-01-01", "--category=Housing")
        kassa.add("-180", "--date=2040-01-05", "--category=Groceries")
        add_schedule(kassa, "2400", "2040-01-28", "--category=Salary")
        add_schedule(kassa, "-900", "2040-02-01", "--category=Housing", "--payee=Landlord")
        add_schedule(kassa, "-600", "2040-03-15", "--category=Insurance", "--unit=year")
        for category, amount in ("Housing", "900"), ("Insurance", "50"), ("Groceries", "620"):
            kassa("budget", "set", category, amount, "--date=2040-01-01")
        options = "--date=2040-01-10", "--with-budget"
        expected = {"account": "Giro", "date": "2040-01-27", "payday": "2040-01-28", "lowest": "1140.00"}
        self.assertEqual(kassa("forecast", *options), [expected])
        expected["balance"] = "4620.00"
        self.assertEqual(kassa("forecast", "--until=2040-03-31", *options), [expected])
        self.assertEqual(kassa("forecast", "--until=2040-03-31", options[0])[0]["balance"], "6300.00")
        self.assertEqual(
            kassa("what-if", "--try=-3000:2040-03-01", *options),
            {"fits": False, "lowest": "-700.00", "date": "2040-03-27", "fits_from": "2040-03-28"},
        )
        self.assertEqual(kassa("what-if", "--try=-3000:2040-03-28", *options)["lowest"], "162.00")
        self.assertFalse(kassa("what-if", "--try=-3000:2040-03-28", "--reserve=163", *options)["fits"])

        # A bill that is booked ahead counts once, as does a transfer within the sum.
        kassa.add("-900", "--date=2040-03-02", "--category=Housing", "--payee=Landlord")
        kassa("account", "add", "Savings")
        add_schedule(kassa, "-100", "2040-01-30", "--to-account=Savings")
        rows = kassa("forecast", "--until=2040-03-31", *options)
        self.assertEqual([row["balance"] for row in rows], ["4320.00", "300.00"])
        rows = kassa("forecast", "--until=2040-03-31", "--account=Giro", "--account=Savings", *options)
        self.assertEqual([row["balance"] for row in rows], ["4620.00"])
        self.assertEqual(kassa("schedules")[1]["to_account"], "Savings")

        add_schedule(kassa, "-15", "2040-01-12", "--unit=week")
        self.assertEqual([row["cost"] for row in kassa("schedules", "cost")], ["1015.00", "12180.00"])
        self.assertIn("outside the forecast", kassa.refuse("forecast", "--until=2199-01-01"))
        self.assertIn("outside the forecast", kassa.refuse("what-if", "--try=-1:2001-01-01"))

    def test_scheduled_loan_payments_follow_the_payoff_plan(self):
        kassa = self.device_with_book()
        kassa("account", "add", "Loan", "--kind=loan", "--balance=-10000")
        kassa("account", "edit", "Loan", "--interest-rate=6", "--payment=500")
        payments = kassa("loan", "Loan")["payments"]
        add_schedule(kassa, "-500", payments[0]["date"], "--to-account=Loan")
        (row,) = kassa("forecast", "--account=Loan", "--until", payments[5]["date"])
        self.assertEqual(row["balance"].lstrip("-"), payments[5]["balance"].lstrip("-"))
        rows = kassa("forecast", "--until", get_past_date(-36))
        expected = 10000 + float(kassa("loan", "Loan")["total_interest"])
        self.assertEqual([row["balance"] for row in rows], [f"{-expected:.2f}", "0.00"])

    def test_an_automatic_schedule_does_not_overpay_a_loan(self):
        kassa = self.device_with_book()
        kassa("account", "add", "Loan", "--kind=loan", "--balance=700", "--interest-rate=0", "--payment=500")
        today = str(datetime.date.today())
        for _ in range(2):
            add_schedule(kassa, "-500", today, "--to-account=Loan", "--automatic=yes")
            kassa("schedules", "run")
        self.assertEqual(kassa.balances()["Loan"], "-200.00")
        self.assertEqual(len(kassa("schedules", "due")), 1)

    def test_a_monthly_bill_counts_once_in_periods_of_weeks(self):
        kassa = self.device_with_book()
        add_schedule(kassa, "-910", "2040-02-01", "--category=Housing")
        for week_count in 1, 2, 4:
            kassa("budget", "calendar", f"--every={week_count}", "--unit=week", "--anchor=2040-01-10")
            kassa("budget", "set", "Housing", str(210 * week_count), "--date=2040-01-10")
            (row,) = kassa("forecast", "--date=2040-01-10", "--until=2041-01-31", "--with-budget")
            self.assertEqual(row["balance"], "-10920.00")

    def test_recurring_payments_become_schedules(self):
        kassa = self.device_with_book()
        kassa("account", "add", "Savings")
        for months_ago in range(7, -1, -1):
            date = "--date", get_past_date(months_ago)
            if months_ago != 3:
                price = "-12.99" if months_ago < 2 else "-9.99"
                kassa.add(price, *date, "--payee=Streamly", "--category=Leisure", "--tags=media")
            kassa.add(*(("-30", "--payee=Gym") if months_ago > 2 else ("-50", "--to-account=Savings")), *date)
        transfer, subscription = kassa("schedules", "suggest")
        self.assertEqual((transfer["amount"], transfer["to_account"]), ("-50.00", "Savings"))
        self.assertEqual(
            [subscription[name] for name in ("payee", "account", "amount", "every", "unit", "next")],
            ["Streamly", "Giro", "-12.99", 1, "month", get_past_date(-1)],
        )
        self.assertEqual(
            [
                (row["kind"], row["payee"], row.get("previous_amount"))
                for row in kassa("schedules", "changes")
            ],
            [("price_rise", "Streamly", "-9.99"), ("stopped", "Gym", None)],
        )
        kassa("schedules", "ignore", transfer["id"])
        self.assertEqual(kassa("schedules", "accept", "all"), {"count": 1})
        self.assertEqual((kassa("schedules", "suggest"), kassa("schedules", "due")), ([], []))
        (schedule,) = kassa("schedules")
        kassa("schedules", "post", schedule["id"])
        booking = kassa("list", "--tag=media")[0]
        self.assertEqual(
            (booking["date"], booking["amount"], booking["category"]),
            (get_past_date(-1), "-12.99", "Leisure"),
        )


if __name__ == "__main__":
    unittest.main()
