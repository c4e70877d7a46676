"""Review's bookings that need a category: grouping, suggestions, corrections and transfers."""

import unittest

from kassa_cli import DeviceTest


class Inbox(DeviceTest):
    def setUp(self):
        self.kassa = self.device_with_book()

    def import_lines(self, *lines):
        path = self.kassa.home / "statement.csv"
        path.write_text("\n".join(("Date,Payee,Amount", *lines, "")), encoding="utf-8")
        self.kassa("import", path, "--account=Giro")

    def add_history(self, payee, amount, category, months=(1, 2, 3)):
        for month in months:
            self.kassa.add(amount, "--payee", payee, "--category", category, f"--date=2025-0{month}-15")

    def list_items(self):
        return [
            (item["kind"], item["payee"], len(item["records"]), item["transfer"] or item["category"])
            for item in self.kassa("review")
        ]

    def accept_payee(self, payee, *options):
        (item,) = [item for item in self.kassa("review") if item["payee"] == payee]
        return self.kassa("review", "accept", item["id"], *options)["count"]

    def test_imported_lines_are_grouped_with_suggestions(self):
        self.add_history("Corner Shop", "-20", "Groceries")
        self.add_history("Bäckerei Lang", "-4", "Treats")
        self.kassa("rule", "add", "--if-payee=Landlord", "--category=Housing")
        self.import_lines(
            "2025-05-20,Corner Shop,-7.10",
            "2025-05-21,Corner Shop,-8.20",
            "2025-05-22,Stadtbäckerei Otto,-3.30",
            "2025-05-23,Qwz Ltd,-99.00",
            "2025-05-24,Landlord,-700.00",
        )
        self.assertEqual(
            self.list_items(),
            [
                ("uncategorized", "Qwz Ltd", 1, None),
                ("uncategorized", "Stadtbäckerei Otto", 1, "Treats"),
                ("guessed", "Corner Shop", 2, "Groceries"),
            ],
        )
        self.assertEqual(self.kassa("review", "--doubts"), [])
        self.assertEqual(self.kassa("review", "accept", "--all"), {"count": 3})

        (item,) = self.kassa("review")
        self.assertIn("Choose a category", self.kassa.refuse("review", "accept", item["id"]))
        self.assertIn("transfer", self.kassa.refuse("review", "accept", item["id"], "--transfer=Giro"))
        self.assertIn("--all", self.kassa.refuse("review", "accept"))
        self.kassa("review", "answer", item["id"], "leave")
        self.assertEqual(self.kassa("review"), [])

    def test_a_new_book_suggests_its_starter_categories(self):
        self.import_lines(
            "2025-05-20,Burger King,-9.00", "2025-05-21,Jo Smith,-20.00", "2025-05-22,Shell,-50.00"
        )
        self.assertEqual([item[3] for item in self.list_items()], ["Eating Out", None, "Transport"])

    def test_a_correction_outweighs_the_history_but_one_line_does_not(self):
        self.add_history("Corner Shop", "-20", "Groceries", range(1, 8))
        self.import_lines("2025-08-20,Corner Shop,-7.10", "2025-08-21,Corner Shop,-8.20")
        self.kassa("review", "accept", self.kassa("review")[0]["records"][0], "--category=Gifts")
        self.import_lines("2025-08-25,Corner Shop,-9.30")
        self.assertEqual(self.list_items(), [("guessed", "Corner Shop", 2, "Groceries")])

        self.assertEqual(self.accept_payee("Corner Shop", "--category=Household"), 2)
        self.import_lines("2025-09-20,Corner Shop,-1.10", "2025-09-21,Corner Shop,-20.00")
        self.assertEqual(self.list_items(), [("guessed", "Corner Shop", 2, "Household")])
        for row in self.kassa("list")[:2]:
            self.kassa("edit", row["id"], "--category=Gifts")
        self.assertEqual(self.kassa("review"), [])

    def test_amount_and_direction_tell_a_payees_lines_apart(self):
        self.add_history("Mutual", "-50", "Car")
        self.add_history("Mutual", "-12", "Health", (1, 2))
        self.add_history("Studio", "2000", "Salary")
        self.import_lines("2025-05-20,Mutual,-12.00", "2025-05-21,Mutual,-50.00", "2025-05-22,Studio,-6.00")
        self.assertEqual(
            {row["amount"]: row["category"] for row in self.kassa("list")[:3]},
            {"-12.00": "Health", "-50.00": "Car", "-6.00": None},
        )

    def test_recurring_transfers_are_recognized(self):
        for account in "Stash", "Depot":
            self.kassa("account", "add", account)
        for month in 1, 2:
            self.kassa.add("-75", "--to-account=Depot", f"--date=2025-0{month}-18")
        self.import_lines("2025-05-19,Broker Ltd,-75.00", "2025-05-20,A Winter,-200.00")
        self.assertEqual(self.list_items()[1], ("uncategorized", "Broker Ltd", 1, "Depot"))
        self.accept_payee("A Winter", "--transfer=Stash")
        self.import_lines("2025-06-20,A Winter,-210.00")
        self.assertEqual(self.kassa("review", "accept", "--all"), {"count": 2})
        self.assertEqual(self.kassa.balances(), {"Giro": "-635.00", "Stash": "410.00", "Depot": "225.00"})

    def test_only_bookings_in_the_budget_need_a_category(self):
        self.kassa("account", "add", "Depot", "--off-budget=yes")
        self.kassa.add("-5", "--payee=Fee", account="Depot")
        self.kassa.add("-75", "--to-account=Depot")
        self.assertEqual(self.list_items(), [("uncategorized", "Transfer to Depot", 1, None)])
        self.accept_payee("Transfer to Depot", "--category=Retirement")
        self.kassa.add("-80", "--to-account=Depot")
        self.assertEqual(self.list_items(), [("uncategorized", "Transfer to Depot", 1, "Retirement")])


if __name__ == "__main__":
    unittest.main()
