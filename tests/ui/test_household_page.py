"""People, their shares and their debts, in a book that is not shared."""

import unittest

from household import WindowTest


class Household(WindowTest):
    def test_sharing_an_expense_and_settling_up(self):
        desktop = self.desktop
        ben = "<b>Ben</b> & Co"
        self.start_household()
        desktop.key("ctrl+6")
        for name in ("Ana", ben):
            desktop.click("button", "Add Person")
            desktop.find("dialog", "New Person")
            desktop.type(f"{name}\n")
            desktop.find("button", f"Edit {name}")
        desktop.find("label", "Everyone is settled up")
        self.cli("add", "--paid-by", "Ana", "--amount=-90", "--payee", "Ferry")

        desktop.click("list item", "Usual Shares")
        desktop.find("dialog", "Usual Shares")
        desktop.type("\t2\t")
        desktop.find("label", "67%")
        self.assert_controls_are_named()
        desktop.key("ctrl+Return")
        desktop.find("list item", f"{ben} owes Ana €60.00")
        self.assert_controls_are_named()

        desktop.click("button", "Settle Up…")
        desktop.find("dialog", "Settle Up")
        desktop.type("25\n")
        desktop.find("list item", f"{ben} paid Ana €25.00")
        desktop.find("label", "Is owed €35.00")
        desktop.click("list item", "Ana")
        desktop.find("list item", "Ferry, +€60.00")
        desktop.find("list item", "Payment to Ana, −€25.00")
        desktop.key("Escape")

        desktop.click("button", "Delete Payment")
        desktop.find("label", "Owes €60.00")
        desktop.click("button", "Undo")
        desktop.find("label", "Owes €35.00")
        desktop.key("ctrl+1")
        desktop.find("list", "Who Owes Whom")
        desktop.find("list", "Latest Bookings")
        desktop.find("list item", f"{ben} owes Ana €35.00")


if __name__ == "__main__":
    unittest.main()
