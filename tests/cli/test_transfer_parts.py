"""Splits of which a part is a transfer: typed, scheduled, imported and shared."""

import unittest

from kassa_cli import DeviceTest
from ledger_case import (
    LedgerTest,
    add_schedule,
    answer_only_item,
    day,
    import_csv,
    list_bookings,
    list_debts,
)

SALARY = ("--payee=Studio", "--split=Salary=2000", "--split=[Savings]=-500")


def get_category_sums(device):
    return {row["category"]: row["amount"] for row in device("report", "categories")}


def add_salary(device, offset=-2):
    return device.add("1500", "--date", day(offset), *SALARY)


def make_qif(account, *records, kind="Bank"):
    body = "".join(f"D1/25/26\n{record}\n^\n".replace(";", "\n") for record in records)
    return f"!Account\nN{account}\n^\n!Type:{kind}\n{body}"


class LocalTest(DeviceTest):
    def setUp(self):
        self.kassa = self.device_with_book()
        self.kassa("account", "add", "Savings")

    def assert_totals(self, category_sums, **balances):
        self.assertEqual(self.kassa.balances(), balances)
        self.assertEqual(get_category_sums(self.kassa), category_sums)
        self.assertEqual(self.kassa("review", "--doubts"), [])


class TypedTest(LocalTest):
    def test_each_account_has_its_own_row_and_mark(self):
        self.kassa("account", "add", "Loan", "--off-budget=yes")
        booking = self.kassa.add("1200", *SALARY, "--split=Housing[Loan]=-300")
        self.kassa("mark", "cleared", booking, "--account=Loan")
        self.kassa("reconcile", "Loan", "--balance=300")
        self.assertEqual(
            list_bookings(self.kassa, "account", "amount", "transfer", "part_accounts", "mark"),
            [
                ("Giro", "1200.00", "", "Savings, Loan", ""),
                ("Loan", "300.00", "Giro", "", "reconciled"),
                ("Savings", "500.00", "Giro", "", ""),
            ],
        )
        sums = {"Salary": "2000.00", "Housing": "-300.00"}
        self.assert_totals(sums, Giro="1200.00", Savings="500.00", Loan="300.00")
        self.assertEqual([row["amount"] for row in self.kassa("list", "--category=Housing")], ["-300.00"])
        self.assertEqual(len(self.kassa("list", "--account=Giro", "--search=savings")), 1)
        self.assertIn("reconciled", self.kassa.refuse("edit", booking, "--amount=1500", *SALARY))

        self.kassa("edit", booking, "--amount=1700", "--split=Housing[Loan]=-300", "--split=Salary=2000")
        self.assertEqual(list_bookings(self.kassa, "account", "mark"), [("Giro", ""), ("Loan", "reconciled")])
        self.kassa("delete", booking, "--unlock")
        self.assertEqual(self.kassa("list"), [])
        self.kassa("restore", booking)
        self.assertEqual(self.kassa.balances(), {"Giro": "1700.00", "Savings": "0.00", "Loan": "300.00"})

    def test_invalid_parts_are_refused(self):
        self.kassa("account", "add", "Yen", "--currency=JPY")
        for message, parts in (
            ("same currency", ["[Yen]=-5", "Gifts=-5"]),
            ("two different accounts", ["[Giro]=-5", "Gifts=-5"]),
            ("Only one part", ["[Savings]=-5", "[Savings]=-5"]),
            ("off budget", ["Gifts[Savings]=-5", "Gifts=-5"]),
        ):
            words = [f"--split={part}" for part in parts]
            self.assertIn(message, self.kassa.refuse("add", "--account=Giro", "--amount=-10", *words))

    def test_shares_exclude_the_transfer(self):
        for name in "AB":
            self.kassa("person", "add", name)
        self.kassa("account", "edit", "Giro", "--owner=A")
        self.kassa.add("-70", "--split=[Savings]=-20", "--split=Groceries=-50", "--for=A;B")
        self.assertEqual(list_debts(self.kassa), [("B", "A", "25.00")])

    def test_merging_accounts_keeps_the_other_balances(self):
        for name in "Cash", "Card":
            self.kassa("account", "add", name)
        booking = self.kassa.add("1470", *SALARY, "--split=[Cash]=-20", "--split=[Card]=-10")
        self.kassa("merge", "account", "Card", "Giro")
        self.kassa("edit", booking, "--category=Bonus")
        self.assert_totals({"Bonus": "2000.00"}, Giro="1480.00", Savings="500.00", Cash="20.00")

    def test_statement_lines_match_in_any_order(self):
        steps = {
            "typed": add_salary,
            "giro": lambda device: import_csv(device, "Giro", (-2, "STUDIO GMBH", "+1500")),
            "savings": lambda device: import_csv(device, "Savings", (-1, "Credit 4711", "+500")),
        }
        for order in ("typed", "giro", "savings"), ("savings", "typed", "giro", "savings"):
            with self.subTest(order):
                self.setUp()
                for name in order:
                    steps[name](self.kassa)
                self.assert_totals({"Salary": "2000.00"}, Giro="1500.00", Savings="500.00")
                self.assertEqual(list_bookings(self.kassa, "mark"), [("cleared",)] * 2)

        # Without the part, the bank's line is a booking again.
        self.kassa("edit", self.kassa("list")[0]["id"], "--to-account=", "--category=Salary")
        self.assert_totals({"Salary": "1500.00", None: "500.00"}, Giro="1500.00", Savings="500.00")

    def test_a_line_with_a_category_is_a_question(self):
        import_csv(self.kassa, "Savings", (-1, "Credit 4711", "+500"))
        self.kassa("edit", self.kassa("list")[0]["id"], "--category=Gifts")
        add_salary(self.kassa)
        answer_only_item(self.kassa, "merge")
        self.assert_totals({"Salary": "2000.00"}, Giro="1500.00", Savings="500.00")

    def test_a_line_with_another_amount_corrects_the_part(self):
        add_salary(self.kassa)
        import_csv(self.kassa, "Savings", (-1, "Credit 4711", "+505.12"))
        answer_only_item(self.kassa, "merge")
        self.assert_totals({"Salary": "2005.12"}, Giro="1500.00", Savings="505.12")

    def test_a_schedule_splits_the_line_that_pays_it(self):
        add_schedule(self.kassa, "1500", -1, *SALARY)
        forecast = {row["account"]: row["lowest"] for row in self.kassa("forecast")}
        self.assertEqual(forecast, {"Giro": "1500.00", "Savings": "500.00"})
        import_csv(self.kassa, "Savings", (-1, "Credit 4711", "+500"))
        import_csv(self.kassa, "Giro", (-1, "Studio", "+1520"))
        self.assert_totals({"Salary": "2020.00"}, Giro="1520.00", Savings="500.00")

    def test_the_csv_export_reads_back(self):
        add_salary(self.kassa)
        import_csv(self.kassa, "Savings", (-1, "Credit 4711", "+500"))
        self.kassa("export", "--format=csv", path := self.kassa.home / "book.csv")
        self.assertEqual(self.kassa("import", path)["added"], 0)
        copy = self.device_with_book()
        copy("import", path)
        columns = "date", "account", "amount", "category", "transfer", "part_accounts", "mark"
        self.assertEqual(list_bookings(copy, *columns), list_bookings(self.kassa, *columns))

    def test_the_export_omits_a_part_between_merged_accounts(self):
        add_salary(self.kassa)
        self.kassa("merge", "account", "Savings", "Giro")
        self.kassa("export", "--format=csv", path := self.kassa.home / "book.csv")
        copy = self.device_with_book()
        copy("import", path)
        report = "report", "income", "--from=2000-01-01", "--to=2099-12-31"
        self.assertEqual((copy(*report), copy.balances()), (self.kassa(*report), self.kassa.balances()))


class QifTest(LocalTest):
    def load(self, text):
        (path := self.kassa.home / "book.qif").write_text(text)
        return self.kassa("import", path)

    def test_transfer_parts_count_once(self):
        giro = make_qif(
            "Giro", "T1400;PStudio;SSalary;$2000;S[Savings];$-500;S[Savings];$-50;S[Pension];$-50"
        )
        savings = make_qif("Savings", "T550;PStudio;L[Giro]")
        itemized = make_qif("Savings", "T500;PStudio;L[Giro]", "T50;PStudio;L[Giro]")
        for files in [giro + savings], [itemized + giro], [giro, savings], [savings, giro]:
            with self.subTest(files):
                self.setUp()
                for text in files:
                    self.load(text)
                self.assertEqual([self.load(text)["added"] for text in files], [0] * len(files))
                self.assert_totals({"Salary": "2000.00"}, Giro="1400.00", Savings="550.00", Pension="50.00")

    def test_a_part_in_another_currency_warns(self):
        self.kassa("account", "add", "Yen", "--currency=JPY")
        result = self.load(make_qif("Giro", "T-10;SGifts;$-4;S[Yen];$-6") + make_qif("Yen", "T900;L[Giro]"))
        self.assertIn("same currency", result["warnings"][0])
        self.assertEqual(self.kassa.balances(), {"Giro": "-10.00", "Savings": "0.00", "Yen": "900"})

    def test_an_opening_balance_is_no_income(self):
        for target in ";L[Giro]", ";LEquity:Opening Balances", "":
            with self.subTest(target):
                self.setUp()
                text = make_qif("Giro", f"T100;POpening Balance{target}", "T-4;PKiosk")
                results = [self.load(text) for _ in range(2)]
                self.assertEqual([(r["added"], r["warnings"]) for r in results], [(2, []), (0, [])])
                self.assert_totals({None: "-4.00"}, Giro="96.00", Savings="0.00")
        self.assertIn("keeps its own", self.load(make_qif("Giro", "T7;POpening Balance"))["warnings"][0])

    def test_classes_become_tags(self):
        self.load(make_qif("Giro", "T-30;LFood/Trip;SFood/Trip;$-20;SHome/Flat;$-5;S[Savings]/Gift;$-5"))
        self.assertEqual(self.kassa("list", "--account=Giro")[0]["tags"], "Trip, Flat, Gift")
        self.assert_totals({"Food": "-20.00", "Home": "-5.00"}, Giro="-30.00", Savings="5.00")

    def test_investment_actions_move_cash_once(self):
        giro = make_qif("Giro", *(f"T{amount};L[Broker]" for amount in (-900, 300, -70, 20, 12)))
        transferred = ("BuyX", 900), ("SellX", 300), ("XIn", 70), ("XOut", 20)
        records = [f"N{action};YAcme;T{amount};L[Giro];${amount}" for action, amount in transferred]
        records += ["NMiscIncX;T12;LBonus|[Giro];$12", "NBuy;T8", "NReinvDiv;T3"]
        broker = make_qif("Broker", *records, kind="Invst")
        for files in [giro + broker], [giro, broker], [broker, giro]:
            with self.subTest(files):
                self.setUp()
                for text in files:
                    self.load(text)
                sums = {None: "-608.00", "Bonus": "12.00"}
                self.assert_totals(sums, Giro="-638.00", Savings="0.00", Broker="42.00")


class SharedTest(LedgerTest):
    def setUp(self):
        self.first = self.owner()
        for name in "Savings", "Cash":
            self.first("account", "add", name)

    def add_member(self):
        self.first("sync")
        return self.member(self.first)

    def test_one_splits_a_line_while_the_other_imports_the_part(self):
        import_csv(self.first, "Giro", (-2, "Studio", "+1500"))
        second = self.add_member()
        self.first("edit", self.first("list")[0]["id"], *SALARY)
        import_csv(second, "Savings", (-1, "Credit 4711", "+500"))
        self.assert_state([second, self.first], {"Giro": "1500.00", "Savings": "500.00", "Cash": "0.00"})
        self.assertEqual(get_category_sums(second), {"Salary": "2000.00"})

    def test_a_line_follows_its_account_when_the_parts_change(self):
        moved, removed = add_salary(self.first, -20), add_salary(self.first)
        second = self.add_member()
        self.first("edit", moved, "--amount=1480", "--split=[Cash]=-20", *SALARY)
        self.first("edit", removed, "--to-account=", "--category=Salary")
        import_csv(second, "Savings", (-19, "Credit 4711", "+500"), (-1, "Credit 4712", "+500"))
        self.assert_state([self.first, second], {"Giro": "2980.00", "Savings": "1000.00", "Cash": "20.00"})
        self.assertEqual(
            list_bookings(second, "account", "transfer", "mark"),
            [
                ("Cash", "Giro", ""),
                ("Giro", "", ""),
                ("Giro", "", ""),
                ("Savings", "", "cleared"),
                ("Savings", "Giro", "cleared"),
            ],
        )

    def test_both_type_the_same_split(self):
        devices = [self.first, self.add_member()]
        for device in devices:
            add_salary(device)
        import_csv(devices[1], "Savings", (-1, "Credit 4711", "+500"))
        for device in *devices, self.first:
            device("sync")
        answer_only_item(self.first, "merge")
        self.assert_state(devices, {"Giro": "1500.00", "Savings": "500.00", "Cash": "0.00"})


if __name__ == "__main__":
    unittest.main()
