"""Rules, on imported lines and on the bookings that the book has."""

import unittest

from kassa_cli import DeviceTest


class RulesTest(DeviceTest):
    def setUp(self):
        self.kassa = self.device_with_book()

    def rule(self, *words):
        return self.kassa("rule", "add", *words)["id"]

    def rows(self, *columns):
        return sorted(tuple(row[column] or "" for column in columns) for row in self.kassa("list"))

    def test_imported_lines_take_the_first_category_and_all_tags(self):
        self.kassa("account", "add", "Savings")
        self.rule("--if-payee", "CAFE", "--if-least", "10", "--category", "Leisure", "--tags", "treat")
        self.rule("--if-payee", "café", "--payee", "Luna", "--category", "Eating Out", "--tags", "town")
        self.rule("--if-text", "100%", "--if-money", "out", "--transfer", "Savings")
        path = self.kassa.home / "march.csv"
        path.write_text(
            "Date,Payee,Memo,Amount\n2024-03-01,Café Luna,,-4.20\n2024-03-02,Café Luna,,-10.00\n"
            "2024-03-03,Me,100% saved,-50.00\n2024-03-04,Shop,100 nails,-2.00\n",
            encoding="utf-8",
        )
        self.kassa("import", path, "--account", "Giro")
        self.assertEqual(
            self.rows("amount", "payee", "category", "tags", "transfer"),
            [
                ("-10.00", "Luna", "Leisure", "treat, town", ""),
                ("-2.00", "Shop", "", "", ""),
                ("-4.20", "Luna", "Eating Out", "town", ""),
                ("-50.00", "Me", "", "", "Savings"),
                ("50.00", "Me", "", "", "Giro"),
            ],
        )

    def test_applying_follows_the_order_and_a_dry_run_changes_nothing(self):
        self.kassa.add("-5", "--payee", "Kiosk", "--category", "Groceries")
        ids = [self.rule("--if-payee", "kiosk", "--category", name) for name in ("A", "B", "C")]
        self.kassa("rule", "move", ids[2], "up")
        self.kassa("rule", "move", ids[0], "down")
        self.assertEqual([row["id"] for row in self.kassa("rules")], [ids[2], ids[0], ids[1]])
        self.assertEqual(self.kassa("rule", "apply", "--dry-run"), {"changed": 1})
        self.assertEqual(self.rows("category"), [("Groceries",)])
        self.kassa("rule", "apply")
        self.assertEqual(self.rows("category"), [("C",)])
        self.assertEqual(self.kassa("rule", "apply"), {"changed": 0})

    def test_a_rule_needs_both_halves(self):
        self.assertIn("to look for", self.kassa.refuse("rule", "add", "--category", "A"))
        self.assertIn("to set", self.kassa.refuse("rule", "add", "--if-payee", "A"))


if __name__ == "__main__":
    unittest.main()
