"""Loans, valuations and money that comes back, on one computer and between members who work offline."""

import datetime
import unittest

from kassa_cli import DeviceTest
from ledger_case import (
    LedgerTest,
    add_schedule,
    answer_only_item,
    day,
    import_csv,
    list_debts,
    list_review_kinds,
)


def get_month_day(month_offset, day_of_month):
    today = datetime.date.today()
    year, month = divmod(today.year * 12 + today.month - 1 + month_offset, 12)
    return datetime.date(year, month + 1, day_of_month)


def get_date(month_offset, day_of_month=5):
    return str(get_month_day(month_offset, day_of_month))


def get_offset(month_offset, day_of_month=5):
    return (get_month_day(month_offset, day_of_month) - datetime.date.today()).days


def list_sums(device):
    return [(row["category"], row["amount"]) for row in device("report", "categories")]


def list_net_worth(device, *names):
    rows = device("report", "net-worth", "--from", get_date(-3, 1), "--to", get_date(6))
    return [tuple(row[name] for name in names) if names else row["amount"] for row in rows]


def add_mortgage(device):
    device(
        "account",
        "add",
        "Mortgage",
        "--kind=loan",
        "--interest-rate=3.6",
        "--payment=1000",
        "--terms-from",
        get_date(-4),
    )
    device("account", "value", "Mortgage", "200000", "--date", get_date(-4, 10))


def pay_mortgage(device, month_offset):
    return device.add(
        "-1000", "--to-account=Mortgage", "--category=Housing", "--date", get_date(month_offset)
    )


def list_outstanding(device):
    return [row["outstanding"] for row in device("reimbursable")]


class OneComputer(DeviceTest):
    def setUp(self):
        self.kassa = self.device_with_book()

    def test_plan(self):
        kassa = self.kassa
        kassa("account", "add", "Car", "--kind=loan", "--balance=1000")
        self.assertIn("needs the loan’s interest rate", kassa.refuse("loan", "Car"))
        kassa("account", "edit", "Car", "--interest-rate=12", "--payment=10")
        self.assertIn("never paid off", kassa.refuse("loan", "Car"))
        kassa("account", "edit", "Car", "--payment=400")
        plan = kassa("loan", "Car")
        self.assertEqual((plan["payment_count"], plan["total_interest"]), (3, "18.26"))
        self.assertEqual([row["balance"] for row in plan["payments"]], ["610.00", "216.10", "0.00"])
        faster = kassa("loan", "Car", "--extra=200")
        self.assertEqual((faster["payments_saved"], faster["interest_saved"]), (1, "4.16"))

        kassa.add("-400", "--to-account=Car")
        self.assertEqual(kassa.balances()["Car"], "-610.00")
        self.assertEqual(kassa("loan", "Car")["payments"][0]["interest"], "6.10")
        self.assertIn("not a loan", kassa.refuse("account", "edit", "Giro", "--payment=1"))
        self.assertIn("not an interest rate", kassa.refuse("account", "edit", "Car", "--interest-rate=-1"))

    def test_typed_imported_and_scheduled_payments_divide(self):
        kassa = self.kassa
        add_mortgage(kassa)
        typed = pay_mortgage(kassa, -3)
        kassa("rule", "add", "--if-payee=Lender", "--transfer=Mortgage", "--category=Housing")
        import_csv(kassa, "Giro", (get_offset(-2), "Lender", "-1000"))
        add_schedule(
            kassa,
            "-1000",
            get_offset(-1),
            "--to-account=Mortgage",
            "--category=Housing",
            "--automatic=yes",
            "--end",
            get_date(-1, 20),
        )
        kassa("schedules", "run")
        self.assertEqual(
            list_sums(kassa),
            [
                ("Housing", "-400.00"),
                ("Loan Interest", "-600.00"),
                ("Housing", "-401.20"),
                ("Loan Interest", "-598.80"),
                ("Housing", "-402.40"),
                ("Loan Interest", "-597.60"),
            ],
        )
        self.assertEqual(kassa.balances(), {"Giro": "-3000.00", "Mortgage": "-198796.40"})
        self.assertEqual(kassa.booking(typed)["category"], "Housing")
        budget = kassa("budget", "--date", get_date(-2))
        spent = {row["category"]: row["spent"] for row in budget if row["spent"] != "0.00"}
        self.assertEqual(spent, {"Housing": "1000.00"})
        payees = {row["name"]: row["amount"] for row in kassa("report", "payees")}
        self.assertEqual(payees, {"Mortgage": "2000.00", "Lender": "1000.00"})

        earlier = list_net_worth(kassa)[:-1]
        kassa("account", "edit", "Mortgage", "--balance=198900", "--interest-rate=6")
        self.assertEqual(list_net_worth(kassa)[:-1], earlier)
        self.assertEqual(kassa("loan", "Mortgage")["payments"][0]["interest"], "994.50")
        self.assertEqual(list_review_kinds(kassa), [])

    def test_valuations_leave_the_past(self):
        kassa = self.kassa
        kassa("account", "add", "Fund", "--kind=investment")
        kassa.add("-1000", "--to-account=Fund", "--date", get_date(-3))
        kassa("account", "value", "Fund", "1600", "--date", get_date(-2, 28))
        kassa.add("-500", "--to-account=Fund", "--date", get_date(-2))
        kassa("account", "add", "House", "--kind=asset")
        kassa("account", "value", "House", "300000", "--date", get_date(-1))
        kassa("account", "edit", "Fund", "--balance=1550")
        kassa.add("-50", "--to-account=Fund")
        kassa.add("20", "--category=Dividends", account="Fund")
        self.assertEqual(
            list_net_worth(kassa, "paid_in", "gained"),
            [("0.00", "0.00"), ("0.00", "100.00"), ("300000.00", "100.00"), ("300000.00", "70.00")],
        )
        self.assertEqual(kassa.balances()["Fund"], "1620.00")
        self.assertEqual(list_review_kinds(kassa), [])

        kassa("valuations", "delete", kassa("valuations", "Fund")[0]["id"])
        self.assertEqual(kassa.balances()["Fund"], "1670.00")
        self.assertIn("future", kassa.refuse("account", "value", "Fund", "1", "--date", day(1)))
        self.assertIn("has valuations", kassa.refuse("account", "value", "Giro", "1"))

    def test_changing_an_off_budget_balance_leaves_the_past(self):
        self.kassa("account", "add", "Depot", "--kind=savings", "--off-budget=yes", "--balance=10000")
        self.kassa("account", "edit", "Depot", "--balance=12000")
        self.assertEqual(list_net_worth(self.kassa), ["10000.00"] * 3 + ["12000.00"])

    def test_reimbursement_distorts_neither_month(self):
        kassa = self.kassa
        hotel = kassa.add("-200", "--category=Travel", "--date", get_date(-2))
        dinner = kassa.add("-90", "--category=Food", "--date", get_date(-2, 6))
        kassa("reimbursable", "mark", hotel, "--from=Acme")
        kassa("reimbursable", "mark", dinner, "--amount=60")
        self.assertEqual(
            (list_outstanding(kassa), list_sums(kassa)), (["200.00", "60.00"], [("Food", "-30.00")])
        )

        repayment = kassa.add("250", "--date", get_date(-1))
        for expense in (dinner, hotel):
            kassa("reimbursable", "link", expense, repayment)
        self.assertEqual((list_outstanding(kassa), list_sums(kassa)), (["10.00"], [("Food", "-30.00")]))
        kassa("reimbursable", "mark", dinner, "--written-off=yes")
        self.assertEqual((list_outstanding(kassa), list_sums(kassa)), ([], [("Food", "-40.00")]))
        kassa("edit", repayment, "--amount=300")
        self.assertEqual(list_sums(kassa), [(None, "10.00")])
        kassa("delete", repayment)
        self.assertEqual((list_outstanding(kassa), list_sums(kassa)), (["200.00"], [("Food", "-90.00")]))
        kassa("reimbursable", "unmark", hotel)
        self.assertEqual(list_sums(kassa), [("Food", "-90.00"), ("Travel", "-200.00")])
        self.assertIn("at most the expense", kassa.refuse("reimbursable", "mark", hotel, "--amount=201"))
        self.assertIn("money that comes in", kassa.refuse("reimbursable", "link", dinner, hotel))

    def test_personal_purchase_is_settled_by_one_transfer(self):
        kassa = self.kassa
        kassa("person", "add", "Ana")
        kassa("account", "add", "Own", "--owner=Ana")
        purchase = kassa.add("-100", "--for=Ana=-40")
        self.assertEqual(list_debts(kassa), [("Ana", "Household", "40.00")])
        self.assertIn("do not add up", kassa.refuse("edit", purchase, "--for=Ana=40"))
        kassa("edit", purchase, "--amount=-120", "--note=Shoes")
        spent = {row["name"]: row["amount"] for row in kassa("report", "people")}
        self.assertEqual(spent, {"Ana": "40.00", "Joint": "80.00"})

        transfer = kassa.add("-30", "--to-account=Giro", "--date", day(-2), account="Own")
        accounts = ("--from-account=Own", "--to-account=Giro")
        kassa("debts", "settle", "Ana", "household", "30", *accounts)
        kassa("debts", "settle", "Ana", "household", "10", *accounts)
        self.assertEqual((list_debts(kassa), kassa.balances()), ([], {"Giro": "-80.00", "Own": "-40.00"}))
        kassa("edit", transfer, "--amount=-25")
        self.assertEqual(list_debts(kassa), [("Ana", "Household", "5.00")])
        kassa("delete", transfer)
        self.assertEqual(list_debts(kassa), [("Ana", "Household", "30.00")])


class TwoMembers(LedgerTest):
    def test_offline_work_ends_with_the_same_figures(self):
        a = self.owner()
        a("account", "add", "Mortgage", "--kind=loan")
        a("account", "value", "Mortgage", "200000", "--date", get_date(-4, 10))
        a("account", "add", "Fund", "--kind=investment")
        hotel = a.add("-200", "--payee=Hotel", "--category=Travel", "--date", get_date(-3, 20))
        a("reimbursable", "mark", hotel)
        a("sync")
        b = self.member(a)

        a("account", "edit", "Mortgage", "--interest-rate=3.6", "--payment=1000")
        pay_mortgage(a, -2)
        pay_mortgage(b, -3)
        a("account", "value", "Fund", "550", "--date", get_date(-1))
        b.add("-500", "--to-account=Fund", "--category=Saving", "--date", get_date(-3, 15))
        a("reimbursable", "link", hotel, a.add("200", "--payee=Acme", "--date", get_date(-1)))
        import_csv(b, "Giro", (get_offset(-1), "Acme", "200"))
        b("reimbursable", "link", hotel, b("list", "--search=Acme")[0]["id"])

        self.assert_state([a, b], {"Giro": "-2500.00", "Mortgage": "-199198.80", "Fund": "550.00"})
        for device in (a, b, self.member(a)):
            self.assertEqual(
                list_sums(device),
                [
                    ("Housing", "-400.00"),
                    ("Loan Interest", "-600.00"),
                    ("Saving", "-500.00"),
                    ("Housing", "-401.20"),
                    ("Loan Interest", "-598.80"),
                ],
            )
            self.assertEqual(list_outstanding(device), [])
            self.assertEqual(list_net_worth(device, "gained")[-1], ("50.00",))

    def test_both_record_one_settling_transfer(self):
        a = self.owner()
        a("person", "add", "Ana")
        a("account", "add", "Own", "--owner=Ana")
        a.add("-80", "--for=Ana")
        a("sync")
        b = self.member(a)
        for device in (a, b):
            device("debts", "settle", "Ana", "household", "80", "--from-account=Own", "--to-account=Giro")
        self.assert_converge(a, b)
        answer_only_item(b, "merge")
        self.assert_state([a, b], {"Giro": "0.00", "Own": "-80.00"})
        self.assertEqual((list_debts(a), len(a("debts", "settled"))), ([], 1))


if __name__ == "__main__":
    unittest.main()
