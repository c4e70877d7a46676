"""Searching, undoing, and names that look like markup."""

import unittest

from household import WindowTest


class Pages(WindowTest):
    def test_pages(self):
        self.start_household()
        self.check_search_edit_delete_and_undo()
        self.check_names_like_markup()
        self.close_dialog()
        self.check_bookings_dated_ahead()
        self.check_sidebar_keeps_its_place()

    def check_bookings_dated_ahead(self):
        """They neither hide the latest bookings, nor make their loan the account for new ones."""
        desktop = self.desktop
        self.cli("account", "add", "Loan", "--kind", "loan")
        for month in range(1, 6):
            self.cli(
                "add", "--account", "Loan", "--amount=-9", "--payee", "Fee", "--date", f"2150-0{month}-01"
            )
        desktop.find("list item", "Loan, €0.00")
        desktop.key("ctrl+1")
        desktop.find("list item", containing="Studio, +€2000.00")
        desktop.key("ctrl+n")
        desktop.find("dialog")
        desktop.find("label", "Bank")
        self.close_dialog()

    def check_sidebar_keeps_its_place(self):
        self.tab_to("button", "New Account")
        self.desktop.key("Tab", "Down")
        self.desktop.find("list item", "Bank, €1969.00", state="selected")
        self.desktop.key("Tab")
        self.desktop.wait_gone("list item", "Bank, €1969.00", state="selected")
        self.desktop.find("list item", "Overview", state="selected")

    def check_search_edit_delete_and_undo(self):
        desktop = self.desktop
        desktop.key("ctrl+f")
        desktop.type("cafe")
        desktop.find("label", "1 booking · −€4.20")
        self.add("Bank", "-1", "Cafeteria", "Eating Out")
        desktop.find("label", "2 bookings · −€5.20")
        self.assert_controls_are_named()

        desktop.key("Down", "Down", "Return")
        desktop.type("5\n")
        desktop.find("label", "2 bookings · −€6.00")
        desktop.key("Delete")
        desktop.find("label", "1 booking · −€1.00")
        desktop.click("button", "Undo")
        desktop.find("label", "2 bookings · −€6.00")
        desktop.key("ctrl+z")
        desktop.find("label", "2 bookings · −€5.20")
        desktop.key("ctrl+shift+z")
        desktop.find("label", "2 bookings · −€6.00")

        # A field with text to undo keeps the key.
        desktop.key("ctrl+f", "ctrl+z")
        desktop.find("entry", "Search Bookings", text="")
        self.assertIn(("Wallet", "-5.00", "Café Luna", "Eating Out"), self.wait_for_bookings(4))

    def check_names_like_markup(self):
        desktop = self.desktop
        name = "<b>A_&amp; %s</i>"
        desktop.click("button", "New Account")
        desktop.find("dialog", "New Account")
        desktop.type(f"{name}\t100\n")
        desktop.click("list item", f"{name}, €100.00")
        desktop.key("ctrl+n")
        desktop.type(f"1\t{name}\t{name}\n")
        desktop.find("list item", f"{name}, −€1.00, {name}, Today, balance €99.00")

        desktop.click("button", "Edit Account")
        desktop.click("button", "Delete Account")
        desktop.find("label", f"“{name}” and its bookings deleted")
        desktop.key("ctrl+z")
        desktop.find("list item", f"{name}, €99.00")

        desktop.key("ctrl+3")
        desktop.find("text", f"Budget for {name}")
        desktop.click("button", "New Category")
        desktop.find("dialog", "New Category")
        desktop.type(f"{name}\n")
        desktop.find("label", f"The name “{name}” is already in use")
        self.assert_controls_are_named()


if __name__ == "__main__":
    unittest.main()
