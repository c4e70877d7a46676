"""kassa-cli on a book that is not shared."""

import subprocess
import unittest
from concurrent.futures import ThreadPoolExecutor

from kassa_cli import DeviceTest


class BookingsTest(DeviceTest):
    def setUp(self):
        self.kassa = self.device_with_book()

    def test_a_booking_from_add_to_restore(self):
        booking = self.kassa.add(
            "-12.5", "--date", "2027-01-02", "--payee", "Bäcker", "--category", "groceries"
        )
        self.kassa("edit", booking, "--amount=-13", "--note", "Rolls", "--payee", "")
        expected = {
            "id": booking,
            "date": "2027-01-02",
            "account": "Giro",
            "amount": "-13.00",
            "payee": None,
            "category": "Groceries",
            "note": "Rolls",
            "sync": "created_locally",
        }
        self.assertLessEqual(expected.items(), self.kassa.booking(booking).items())

        self.assertEqual(self.kassa("delete", booking), {"id": booking})
        self.assertEqual((self.kassa("list"), self.kassa.balances()), ([], {"Giro": "0.00"}))
        self.assertIn("deleted", self.kassa.refuse("edit", booking, "--note", "x"))
        self.kassa("restore", booking)
        self.assertEqual(self.kassa.balances(), {"Giro": "-13.00"})
        self.assertEqual(
            [row["event"] for row in self.kassa("history", booking)],
            ["restored", "deleted", "changed", "created"],
        )
        self.assertEqual(self.kassa("status")["pending"], 0)

    def test_list_filters_and_orders(self):
        self.kassa("account", "add", "Cash")
        old = self.kassa.add("-1", "--date", "2026-05-01", "--note", "Kaltmiete")
        first = self.kassa.add("-2", "--date", "2027-01-01", account="Cash")
        second = self.kassa.add("-3", "--date", "2027-01-01")
        for options, expected in [
            ((), [second, first, old]),
            (("--limit", "1"), [second]),
            (("--account", "giro"), [second, old]),
            (("--search", "miete"), [old]),
        ]:
            self.assertEqual([row["id"] for row in self.kassa("list", *options)], expected)

    def test_transfers_and_currencies(self):
        self.kassa("account", "add", "Yen", "--currency", "jpy", "--balance", "500")
        self.kassa("account", "add", "Cash")
        transfer = self.kassa.add("-50", "--to-account", "Cash")
        self.kassa("edit", transfer, "--amount=-60")
        self.assertIn("--to-amount", self.kassa.refuse("edit", transfer, "--to-account", "Yen"))
        self.kassa.add("-10", "--to-account", "Yen", "--to-amount", "1600")
        self.assertIn("--amount", self.kassa.refuse("edit", self.kassa.add("-1"), "--account", "Yen"))
        self.assertEqual(self.kassa.balances(), {"Giro": "-71.00", "Cash": "60.00", "Yen": "2100"})

    def test_report_and_budget(self):
        for amount, date in [("-10", "2026-12-31"), ("-2.25", "2027-01-01"), ("0.25", "2027-01-20")]:
            self.kassa.add(amount, "--date", date, "--category", "Groceries")
        report = self.kassa("report", "categories", "--to", "2027-01-19")
        self.assertEqual(
            [(row["month"], row["category"], row["amount"]) for row in report],
            [("2026-12", "Groceries", "-10.00"), ("2027-01", "Groceries", "-2.25")],
        )
        self.kassa("budget", "set", "Groceries", "300", "--month", "2026-12")
        (groceries,) = [
            row for row in self.kassa("budget", "--month", "2027-01") if row["category"] == "Groceries"
        ]
        self.assertEqual(
            (groceries["assigned"], groceries["spent"], groceries["left"]), ("300.00", "2.00", "298.00")
        )

    def test_bad_input_names_its_cause_and_changes_nothing(self):
        add = ["add", "--payee", "New", "--account", "Giro"]
        before = self.kassa.book.read_bytes()
        for words, cause in [
            ([*add, "--amount", "twelve"], "“twelve” is not an amount"),
            ([*add, "--amount", "0.125"], "more decimals than EUR"),
            ([*add, "--amount", "1,000"], "thousands separator"),
            ([*add, "--amount", "9" * 20], "limit is 15 digits"),
            ([*add, "--amount", "1", "--date", "2027-02-29"], "“2027-02-29” does not exist"),
            ([*add, "--amount", "1", "--note", "x" * 10001], "limit is 10000 characters"),
            ([*add, "--amount", "1", "--note", b"\xff"], "not UTF-8"),
            (add, "--amount"),
            (["add", "--account", "Gyro", "--amount", "1"], "“Gyro” was not found"),
            (["account", "add", "GIRO"], "already in use"),
            (["account", "add", " "], "cannot be empty"),
            (["account", "add", "X", "--currency", "EURO"], "“EURO” is not a currency"),
            (["delete", "nothing"], "“nothing” was not found"),
            (["init", "--currency", "EUR"], "already exists"),
            (["sync"], "not shared"),
            (["frobnicate"], "not a command"),
        ]:
            with self.subTest(cause):
                self.assertIn(cause, self.kassa.refuse(*words))
        self.assertEqual(self.kassa.book.read_bytes(), before)

    def test_a_file_that_is_not_a_book(self):
        other = self.device()
        self.assertIn("no such file", other.refuse("list"))
        other.book.write_text("Dear diary")
        self.assertIn("not a Kassa book", other.refuse("add", "--account", "Giro", "--amount", "1"))
        self.assertEqual(
            [(path.name, path.read_text()) for path in other.home.iterdir()], [("book.kassa", "Dear diary")]
        )

    def test_text_stays_text(self):
        text = "'; DROP TABLE records; -- <b>%s</b> \\ \" \x1b[2J \U0001f4b6\nsecond line"
        booking = self.kassa.add("1", "--note", text)
        self.assertEqual(self.kassa.booking(booking)["note"], text)
        self.assertEqual(self.kassa("list", LC_ALL="C")[0]["note"], text)
        for_people = subprocess.check_output(["kassa-cli", "list"], env=self.kassa.environment, text=True)
        self.assertIn("DROP TABLE", for_people)
        self.assertNotIn("\x1b", for_people)

    def test_the_book_used_last_is_the_default(self):
        self.kassa.book = None
        self.assertEqual(self.kassa.balances(), {"Giro": "0.00"})
        self.kassa("init", "--currency", "GBP")
        self.assertEqual(self.kassa.balances(), {})

    def test_processes_take_turns(self):
        with ThreadPoolExecutor(4) as pool:
            list(pool.map(lambda _: self.kassa.add("0.01", "--payee", "Same"), range(20)))
        self.assertEqual(self.kassa.balances(), {"Giro": "0.20"})


if __name__ == "__main__":
    unittest.main()
