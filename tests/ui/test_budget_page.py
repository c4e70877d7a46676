"""The Budget page, and the Overview that sums it up."""

import datetime
import unittest

from household import WindowTest
from kassa_window import DesktopSession, wait_until


def tomorrow():
    return datetime.date.today() + datetime.timedelta(days=1)


class Budget(WindowTest):
    def test_budget_and_overview(self):
        self.start_household(with_yen=True)
        self.check_typing_amounts()
        self.check_overview()
        self.check_covering_and_rollover()
        self.check_goal()
        self.check_payday_and_zero()

    def choose(self, menu, mnemonic, dialog):
        self.desktop.click("toggle button", menu)
        self.desktop.find("menu")
        self.desktop.key(mnemonic)
        self.desktop.find("dialog", dialog)

    def check_typing_amounts(self):
        desktop = self.desktop
        self.add("Yen", "-900", "Noodles", "Eating Out")
        desktop.key("ctrl+3")
        desktop.find("label", "1 booking lacks an exchange rate")
        desktop.find("button", "Enter Rates…")
        self.assert_controls_are_named()
        desktop.type("\tlots\n")
        desktop.find("label", "“lots” is not an amount")
        desktop.key("ctrl+a")
        # The last Enter leads from one group into the next.
        desktop.type("100\n25\n\n\n900\n")
        desktop.find("list item", "Eating Out, €4.20 spent, €95.80 left")
        desktop.find("list item", "Groceries, €30.00 spent, €5.00 over")
        desktop.find("list item", "Housing, €0.00 spent, €900.00 left")
        desktop.find("label", "€990.80")

    def check_overview(self):
        desktop = self.desktop
        self.cli("schedules", "add", "--account", "Bank", "--amount=-2000", "--payee", "Landlord")
        desktop.key("ctrl+1")
        desktop.find("label", "€990.80")
        desktop.find("list item", "Landlord, −€2000.00")
        desktop.find("label", containing="Overdrawn")
        desktop.find("list", "Latest Changes")
        self.assert_controls_are_named()
        desktop.click("list item", "Groceries, €30.00 spent, €25.00 budgeted, €5.00 over")
        desktop.find("label", containing="1 booking")
        desktop.find("list item", containing="Market Hall")

    def check_covering_and_rollover(self):
        desktop = self.desktop
        desktop.key("ctrl+3")
        self.choose("Options for Groceries", "c", "Move Money")
        desktop.click("button", "Save")
        desktop.find("list item", "Groceries, €30.00 spent, €5.00 moved in, €0.00 left")
        self.cli("category", "Housing", "--rollover", "yes")
        desktop.key("ctrl+Next")
        desktop.find("list item", "Groceries, €0.00 spent, €25.00 left")
        desktop.find("list item", "Housing, €0.00 spent, €900.00 carried over, €1800.00 left")
        desktop.key("ctrl+Prior")

    def check_goal(self):
        desktop = self.desktop
        self.choose("Options for Health", "e", "Edit Category")
        desktop.key("alt+g")
        desktop.find("text", "Amount to Save")
        desktop.type("\t\t1200\n")
        desktop.find("list item", containing="Needs €100.00 a month")
        desktop.click("toggle button", "Options for Health")
        desktop.find("menu")
        desktop.key("b")
        desktop.find("list item", containing="Needs €100.00 a month, €100.00 saved")
        # Savings are not left to spend.
        desktop.find("label", "Saved for Targets")
        desktop.find("label", "€995.80")

    def check_payday_and_zero(self):
        desktop = self.desktop
        self.choose("Budget Menu", "s", "Budget Settings")
        desktop.key("alt+z", "ctrl+Return")
        desktop.find("label", "€870.00 is unassigned")
        desktop.click("button", "Assign…")
        desktop.find("dialog", "Move Money")
        desktop.click("button", "Save")
        desktop.find("label", "All money is assigned")

        self.choose("Budget Menu", "s", "Budget Settings")
        self.tab_to("spin button")
        desktop.type(str(tomorrow().day))
        desktop.key("ctrl+Return")
        desktop.wait_gone("dialog")
        self.assertEqual(self.cli("budget", "unassigned")["to"], str(datetime.date.today()))
        desktop.find("list item", "Housing, €0.00 spent, €900.00 left")


class Grid(WindowTest):
    def setUp(self):
        self.desktop = self.enterContext(DesktopSession(size=(1380, 950)))
        today = datetime.date.today()
        self.this_month = f"{today:%B %Y}"
        self.next_month = f"{today.replace(day=28) + datetime.timedelta(days=4):%B %Y}"

    def test_the_grid_by_keyboard(self):
        self.start_household()
        self.desktop.key("ctrl+3")
        self.check_editing()
        self.check_folding_and_reordering()
        self.check_targets_and_notes()
        self.check_periods_of_weeks()

    def assert_focus(self, category, month=None):
        self.desktop.find("text", f"Budget for {category}, {month or self.this_month}", state="focused")

    def list_categories(self):
        return [(row["category"], row["group"]) for row in self.cli("budget")]

    def check_editing(self):
        desktop = self.desktop
        desktop.find("grouping", self.next_month)
        self.assert_focus("Eating Out")
        self.assert_controls_are_named()
        desktop.type("100\n25")
        desktop.key("Right")
        self.assert_focus("Groceries", self.next_month)
        desktop.type("2*30")
        desktop.key("Up")
        desktop.find("table cell", f"Groceries, {self.this_month}, €30.00 spent, €5.00 over")
        desktop.find("table cell", f"Groceries, {self.next_month}, €0.00 spent, €60.00 left")
        desktop.find("label", "€1710.00 unassigned")
        desktop.key("Down", "ctrl+z")
        desktop.find("table cell", f"Groceries, {self.next_month}, €0.00 spent, €25.00 left")
        self.assert_focus("Groceries", self.next_month)
        desktop.type("lots")
        desktop.key("Left", "Down")
        desktop.find("text", text="lots", state="invalid entry")
        self.assert_focus("Groceries", self.next_month)
        desktop.key("Escape", "Left")
        self.assert_focus("Groceries")
        desktop.find("label", "Market Hall")

    def check_folding_and_reordering(self):
        desktop = self.desktop
        desktop.key("alt+Up")
        wait_until(lambda: self.list_categories()[0] == ("Groceries", "Everyday"))
        self.assert_focus("Groceries")
        desktop.key("Left", "Up", "space")
        desktop.wait_gone("row header", "Groceries")
        desktop.key("alt+Down")
        wait_until(lambda: self.list_categories()[0] == ("Housing", "Home"))
        desktop.find("row header", "Everyday", state="focused")
        desktop.key("Right", "Down", "alt+Up")
        wait_until(lambda: self.list_categories()[4] == ("Groceries", "Home"))
        desktop.find("row header", "Groceries", state="focused")

    def check_targets_and_notes(self):
        desktop = self.desktop
        desktop.key("Down", "Down", "Down", "Right", "Menu")
        desktop.find("menu")
        desktop.key("t")
        desktop.find("text", "Amount to Save", state="focused")
        desktop.type("24000\n")
        desktop.find("label", "Targets lack €2000.00")
        self.assert_focus("Health")
        desktop.click("button", "Fund Targets")
        desktop.find("label", "Targets lack €125.00")
        desktop.find("label", "€0.00 unassigned")
        desktop.click("button", "Add Note…")
        desktop.find("text", "Note", state="focused")
        desktop.type("<b>Dentist</b> & co\n")
        desktop.find("label", "<b>Dentist</b> & co")
        self.assert_focus("Health")

    def check_periods_of_weeks(self):
        desktop = self.desktop
        self.pick("Budget Menu", "s")
        desktop.find("dialog", "Budget Settings")
        self.choose("Periods", "Weekly", 1)
        self.tab_to("text", "First Day of a Period")
        desktop.type(str(tomorrow()))
        desktop.find("label", containing="with amounts converted to their length")
        desktop.key("ctrl+Return")
        desktop.find("table cell", containing="€0.00 spent, €23.08 left")


if __name__ == "__main__":
    unittest.main()
