"""Moving in from the welcome page, and rules."""

import contextlib
import sqlite3
import unittest
from pathlib import Path

from household import WindowTest
from kassa_window import wait_until

HOMEBANK = Path(__file__).parent.parent / "fuzz/seeds/homebank/home.xhb"
MMEX_SCRIPT = Path(__file__).parent.parent / "formats/apps/scripts/mmex.sql"


class MovingIn(WindowTest):
    def test_from_the_welcome_page_with_catch_up(self):
        desktop = self.desktop
        desktop.start()
        desktop.click("button", "Move In from Another App…")
        desktop.run("xdotool", "search", "--sync", "--onlyvisible", "--name", "^Choose a File", "windowfocus")
        desktop.find("button", "Open")
        desktop.key("ctrl+l")
        desktop.find("text", state="focused")
        desktop.type(f"{HOMEBANK.resolve().parent}/\n")
        desktop.point("table cell", "home.xhb")
        desktop.click("button", "Open")
        desktop.find("label", containing="Create a book for “home.xhb”")
        desktop.click("button", "Create Book")
        desktop.find("label", "2 accounts · 2 categories · 1 budget · 1 schedule · 1 rule")
        desktop.find("label", containing="Not carried over: 1 rule")
        desktop.find("label", containing="Book the 3 dates")
        desktop.focus_window("Household")
        desktop.key("alt+u")
        desktop.find(name="Catch Up on Schedules", state="checked")
        desktop.click("button", "Import")
        desktop.wait_gone("dialog")
        self.assertEqual(
            {row["account"]: (row["balance"], row["currency"]) for row in self.cli("balance")},
            {"Giro": ("-12.40", "EUR"), "Dollars": ("50.00", "USD")},
        )

    def test_a_database_of_another_app_is_imported_rather_than_opened(self):
        desktop = self.desktop
        with contextlib.closing(sqlite3.connect(path := desktop.home / "home.mmb")) as database:
            database.executescript(MMEX_SCRIPT.read_text())
        contents = path.read_bytes()
        desktop.start(path)
        desktop.find("label", containing="Create a book for “home.mmb”")
        desktop.click("button", "Create Book")
        desktop.find("label", "2 accounts · 3 categories · 1 budget · 1 schedule · 1 rule")
        desktop.find("label", containing="the value of 1 asset")
        desktop.click("button", "Import")
        desktop.wait_gone("dialog")
        self.assertIn(("Giro", "580.60"), [(row["account"], row["balance"]) for row in self.cli("balance")])
        self.assertEqual(path.read_bytes(), contents)

    def wait_for_category(self, category):
        wait_until(
            lambda: (
                [row["category"] for row in self.cli("list") if row["payee"] == "Market Hall"] == [category]
            ),
            lambda: f"{category} in\n{self.desktop.dump()}",
        )

    def test_rules_are_added_applied_changed_and_deleted(self):
        desktop = self.desktop
        self.start_household()
        self.open_from_main_menu("l", "Rules")
        desktop.click("button", "Add Rule…")
        desktop.find("text", "Payee Contains", state="focused")
        self.assert_controls_are_named()
        desktop.type("market\n")
        desktop.find("label", containing="A rule needs a payee, a category")
        desktop.click("text", "Set Category")
        desktop.type("Fruit & <Veg>\n")
        desktop.find("list item", "Payee contains “market”, Category: Fruit & <Veg>")
        self.wait_for_category("Groceries")

        desktop.click("button", "Apply All…")
        desktop.find("alert", "Change 1 Booking?")
        desktop.key("Return")
        self.wait_for_category("Fruit & <Veg>")
        desktop.click("button", "Undo")
        self.wait_for_category("Groceries")

        desktop.click("list item", containing="Payee contains")
        desktop.click("text", "At Least")
        desktop.type("30")
        desktop.key("alt+x", "ctrl+Return")
        desktop.find("list item", containing="At least €30.00")
        self.wait_for_category("Fruit & <Veg>")

        desktop.click("list item", containing="Payee contains")
        desktop.find("text", "Payee Contains", state="focused")
        desktop.key("alt+d")
        desktop.find("label", "No Rules")
        self.assertEqual(self.cli("rules"), [])


if __name__ == "__main__":
    unittest.main()
