"""Splits, filters, bulk changes, merging, reconciling and the shopping list."""

import unittest

from kassa_cli import DeviceTest


class OrganizingTest(DeviceTest):
    def setUp(self):
        self.kassa = self.device_with_book()

    def ids(self, *options):
        return {row["id"] for row in self.kassa("list", *options)}

    def test_parts_must_add_up_and_may_cancel(self):
        for parts in [("Gifts=5", "Health=-5", "Travel=-1"), ("Travel=-1", "Health=-5", "Gifts=5")]:
            booking = self.kassa.add("-1", *[f"--split={part}" for part in parts])
        self.assertIn("do not add up", self.kassa.refuse("edit", booking, "--amount=-2"))
        self.assertEqual(
            {row["category"]: row["amount"] for row in self.kassa("report", "categories")},
            {"Gifts": "10.00", "Health": "-10.00", "Travel": "-2.00"},
        )
        self.assertEqual(len(self.ids("--search", "health")), 2)
        self.kassa("edit", booking, "--category", "Leisure")
        self.assertEqual(self.ids("--category", "Leisure"), {booking})

    def test_filters_bulk_edits_duplicates_and_the_trash(self):
        small = self.kassa.add("-5", "--date", "2020-01-01", "--payee", "Kiosk", "--tags", "Trip")
        large = self.kassa.add("50", "--date", "2020-02-01", "--payee", "Shop")
        for options, expected in [
            (("--payee", "kiosk"), small),
            (("--tag", "trip"), small),
            (("--max", "5"), small),
            (("--min", "5.01"), large),
            (("--from", "2020-01-02"), large),
        ]:
            self.assertEqual(self.ids(*options), {expected})

        self.assertIn("not found", self.kassa.refuse("edit", small, "nothing", "--category", "Travel"))
        self.assertEqual(self.ids("--category", "Travel"), set())
        self.kassa("edit", small, large, "--category", "Travel")
        copy = self.kassa("duplicate", small, "--date", "2021-01-01")["id"]
        self.assertEqual(self.ids("--category", "Travel", "--tag", "Trip"), {small, copy})
        self.kassa("delete", small, large)
        self.assertEqual([row["id"] for row in self.kassa("trash")], [large, small])

    def test_merging_names_orphans_nothing(self):
        booking = self.kassa.add(
            "-3", "--payee", "REWE 123", "--tags", "a, b", "--split", "Health=-1", "--split", "Gifts=-2"
        )
        self.kassa.add("-1", "--payee", "Rewe")
        self.kassa("budget", "set", "Health", "10", "--month", "2020-01")
        self.kassa("budget", "set", "Gifts", "5", "--month", "2020-02")
        self.assertIn("already in use", self.kassa.refuse("rename", "payee", "REWE 123", "rewe"))
        for kind, name, into in [
            ("payee", "REWE 123", "Rewe"),
            ("tag", "a", "b"),
            ("category", "Health", "Gifts"),
        ]:
            self.kassa("merge", kind, name, into)
        self.kassa("rename", "category", "Gifts", "Both")

        merged = self.kassa.booking(booking)
        self.assertEqual((merged["payee"], merged["tags"], merged["category"]), ("Rewe", "b", "Both"))
        self.assertEqual(
            [row["assigned"] for row in self.kassa("budget") if row["category"] == "Both"], ["15.00"]
        )
        self.assertEqual(self.kassa.booking(self.kassa.add("-1", "--payee", "REWE 123"))["payee"], "Rewe")
        self.kassa("archive", "payee", "Rewe")
        self.assertEqual(
            [(row["name"], row["state"]) for row in self.kassa("names", "payee")], [("Rewe", "archived")]
        )

    def test_merging_accounts_keeps_the_total(self):
        self.kassa("account", "add", "Old", "--balance", "100")
        self.kassa("account", "add", "Yen", "--currency", "JPY")
        self.kassa.add("-7", account="Old")
        self.kassa.add("-20", "--to-account", "Old")
        self.assertIn("same currency", self.kassa.refuse("merge", "account", "Yen", "Giro"))
        self.kassa("merge", "account", "Old", "Giro")
        self.assertEqual(self.kassa.balances(), {"Giro": "93.00", "Yen": "0"})

    def test_reconciling_finds_or_books_the_difference(self):
        bookings = [
            self.kassa.add(amount, "--date", "2020-01-05") for amount in ["100", "-20", "-3", "-0.50"]
        ]
        self.kassa.add("-999", "--date", "2020-02-01")
        self.kassa("mark", "cleared", bookings[0])
        reconcile = ["reconcile", "Giro", "--date", "2020-01-31", "--balance"]
        for balance, suspects in [
            ("97", [2]),
            ("79.50", [1, 3]),
            ("76.50", [1, 2, 3]),
            ("0", [0]),
            ("1", []),
        ]:
            message = self.kassa.refuse(*reconcile, balance)
            self.assertEqual(
                [index for index, booking in enumerate(bookings) if booking in message], suspects
            )

        self.kassa("mark", "cleared", bookings[1])
        self.kassa(*reconcile, "79", "--book-difference")
        self.assertEqual(
            [row["amount"] for row in self.kassa("list") if row["mark"] == "reconciled"],
            ["-1.00", "-20.00", "100.00"],
        )
        self.assertEqual(self.kassa.balances(), {"Giro": "-923.50"})

        for slip in [
            ("edit", bookings[1], "--amount=-21"),
            ("edit", bookings[1], "--date", "2020-03-01"),
            ("delete", bookings[1]),
            ("mark", "open", bookings[1]),
        ]:
            self.assertIn("--unlock", self.kassa.refuse(*slip))
        self.kassa("edit", bookings[1], "--category", "Gifts")
        self.kassa("edit", bookings[1], "--amount=-21", "--unlock")

    def test_shopping(self):
        milk = self.kassa("shopping", "add", "Milk")["id"]
        eggs = self.kassa("shopping", "add", "Eggs")["id"]
        self.kassa("shopping", "tick", milk)
        self.kassa("shopping", "tick", eggs)
        self.assertEqual(self.kassa("shopping", "add", " milk")["id"], milk)
        self.kassa("shopping", "clear")
        self.assertEqual(self.kassa("shopping"), [{"id": milk, "name": "Milk", "state": "open"}])


if __name__ == "__main__":
    unittest.main()
