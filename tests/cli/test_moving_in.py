"""Other apps' files, which are also the fuzzer's seeds."""

import contextlib
import gzip
import sqlite3
import unittest
import zipfile
from pathlib import Path

from kassa_cli import DeviceTest
from test_matching import camt, csv

SEEDS = Path(__file__).parent.parent / "fuzz/seeds"
SCRIPTS = Path(__file__).parent.parent / "formats/apps/scripts"


class MovingInTest(DeviceTest):
    def setUp(self):
        self.kassa = self.device()
        self.kassa("init", "--currency", "EUR")

    def load(self, content, *words):
        (path := self.kassa.home / "file").write_bytes(content)
        return self.kassa("import", path, *words)

    def giro(self, *columns):
        return sorted(
            tuple(row[column] or "" for column in columns) for row in self.kassa("list", "--account", "Giro")
        )

    def assigned_to_groceries(self, month="2024-03"):
        rows = self.kassa("budget", "--month", month)
        return next(row["assigned"] for row in rows if row["category"] == "Groceries")

    def test_homebank_then_an_overlapping_csv_then_camt(self):
        book = (SEEDS / "homebank/home.xhb").read_bytes()
        warnings = "\n".join(self.load(book)["warnings"])
        for left in "1 booking that is void", "1 rule that is a regular expression", "missed 3 dates":
            self.assertIn(left, warnings)
        self.assertEqual(self.load(book)["added"], 0)
        self.assertEqual(self.kassa.balances(), {"Giro": "17.60", "Dollars": "50.00"})
        self.assertEqual(self.assigned_to_groceries(), "300.00")

        march = [
            ("2024-03-06", "-12.50", "MKT HALL 12", "Card"),
            ("2024-03-08", "-30.00", "MKT HALL 12", "Card"),
            ("2024-03-11", "-40.00", "Exchange", "Dollars"),
            ("2024-03-20", "-7.00", "MKT HALL 12", "Card"),
        ]
        self.assertEqual(self.load(csv(march).encode(), "--account", "Giro")["added"], 1)
        self.assertEqual(self.load(camt(march).encode(), "--account", "Giro")["added"], 0)
        self.assertEqual(
            self.giro("amount", "payee", "category", "tags", "transfer", "mark"),
            [
                ("-12.50", "Market Hall", "Groceries", "weekly, fresh", "", "reconciled"),
                ("-30.00", "Market Hall", "Groceries, Rent", "", "", "cleared"),
                ("-40.00", "", "", "", "Dollars", "cleared"),
                ("-7.00", "Market Hall", "Groceries", "", "", "cleared"),
            ],
        )

    def test_gzipped_gnucash_with_catch_up(self):
        self.load(gzip.compress((SEEDS / "gnucash/home.gnucash").read_bytes()), "--catch-up")
        self.assertEqual(self.kassa.balances(), {"Giro": "37.50", "Wallet": "20.00"})
        self.assertEqual(
            self.giro("date", "amount", "category", "transfer", "mark"),
            [
                ("2024-03-05", "-32.50", "Groceries", "", "reconciled"),
                ("2024-04-01", "-15.00", "Groceries", "", ""),
                ("2024-05-01", "-15.00", "Groceries", "", ""),
            ],
        )
        self.assertEqual(self.assigned_to_groceries(), "300.00")

    def assert_register(self, tag):
        self.assertEqual(self.kassa.balances(), {"Giro": "67.50", "Wallet": "20.00"})
        self.assertEqual(
            self.giro("amount", "category", "tags", "transfer"),
            [("-12.50", "Groceries, Rent", tag, ""), ("-20.00", "", "", "Wallet")],
        )

    def test_the_zip_of_ynab(self):
        with zipfile.ZipFile(path := self.kassa.home / "ynab.zip", "w") as archive:
            for name in "ynab-plan.csv", "ynab-register.csv":
                archive.write(SEEDS / "register" / name, name)
        self.kassa("import", path)
        self.assert_register("Red")
        self.assertEqual(self.assigned_to_groceries("2025-01"), "0.00")
        self.assertEqual(self.assigned_to_groceries(), "300.00")

    def test_actual(self):
        self.kassa("import", SEEDS / "register/actual.csv")
        self.assert_register("weekly")

    def test_actual_with_no_break_spaces(self):
        self.load((SEEDS / "register/actual.csv").read_text().replace(" ", "\xa0").encode())
        self.assert_register("weekly")

    def test_the_zip_of_actual(self):
        with contextlib.closing(sqlite3.connect(":memory:")) as database:
            database.executescript((SCRIPTS / "actual.sql").read_text())
            with zipfile.ZipFile(path := self.kassa.home / "actual.zip", "w") as archive:
                archive.writestr("db.sqlite", database.serialize())
                archive.writestr("metadata.json", "{}")
        self.kassa("import", path)
        self.assertEqual(self.kassa("import", path)["added"], 0)
        self.assertEqual(self.kassa.balances(), {"Giro": "57.50", "Mortgage": "30.00"})
        self.assertEqual((len(self.kassa("rules")), len(self.kassa("schedules"))), (3, 1))
        # Actual covers the overspending of Groceries, and carries that of Housing.
        left = {row["category"]: row["left"] for row in self.kassa("budget", "--month", "2024-05")}
        self.assertEqual((left["Groceries"], left["Housing"]), ("0.00", "-2.50"))

    def test_gzipped_kmymoney(self):
        book = gzip.compress((SEEDS / "kmymoney/home.xml").read_bytes())
        self.load(book)
        self.assertEqual(self.load(book)["added"], 0)
        self.assertEqual(self.kassa.balances(), {"Giro": "50.50", "Mortgage": "20.00", "Coins": "0.00012345"})

    def test_a_later_export_of_monarch_completes_a_transfer(self):
        header, *rows = (SEEDS / "app-tables/monarch.csv").read_bytes().splitlines(keepends=True)
        self.load(b"".join([header, *rows[1:]]))
        self.assertEqual(self.load(b"".join([header, *rows]))["added"], 1)
        self.assertEqual(self.kassa.balances(), {"Giro": "-32.50", "Savings": "20.00"})

    def test_the_debts_of_splitwise(self):
        for _ in range(2):
            self.kassa("import", SEEDS / "app-tables/splitwise.csv")
        self.assertEqual(
            sorted((row["from"], row["to"], row["amount"], row["currency"]) for row in self.kassa("debts")),
            [("Ann", "Ben", "10.00", "GBP"), ("Cem", "Ann", "65.00", "EUR"), ("Cem", "Ben", "10.00", "EUR")],
        )


if __name__ == "__main__":
    unittest.main()
