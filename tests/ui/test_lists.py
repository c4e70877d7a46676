"""Filtering, marking, selecting and deleting bookings, the trash, and organizing names."""

import unittest

from household import WindowTest
from kassa_window import wait_until


class Lists(WindowTest):
    def expect(self, field, values):
        def read():
            return [row.get(field) for row in self.cli("list")]

        wait_until(lambda: read() == values, lambda: f"{values}, not {read()}, in\n{self.desktop.dump()}")

    def test_lists(self):
        self.start_household(with_yen=True)
        self.add("Yen", "-900", "Noodles", "Eating Out")
        self.desktop.key("ctrl+2")
        self.desktop.find("list item", containing="Noodles")
        self.check_filters()
        self.check_marks_and_the_guard()
        self.check_selecting()
        self.check_organizing()
        self.check_long_list()

    def check_filters(self):
        desktop = self.desktop
        desktop.key("ctrl+shift+f")
        desktop.click("text", "At Least")
        desktop.type("5\t4\n")
        desktop.find("label", "The upper bound is less than the lower one")
        self.assert_controls_are_named()
        desktop.type("100\n")
        # 900 yen are not between 5 and 100 euros, and what is left has a sum.
        desktop.find("label", "1 booking · −€30.00")
        desktop.click("button", "Remove Filter: At least €5.00")
        desktop.find("label", "2 bookings · −€34.20")
        desktop.click("button", "Remove Filter: At most €100.00")
        desktop.find("list item", containing="Noodles")

    def check_marks_and_the_guard(self):
        desktop = self.desktop
        desktop.key("Down", "space")
        self.expect("mark", [None, "cleared", None, None])
        desktop.click("button", "Not Cleared")
        self.expect("mark", ["cleared", "cleared", None, None])
        self.cli("reconcile", "Wallet", "--balance=-4.20")
        desktop.point("list item", containing="Reconciled", button=3)
        desktop.find("menu item")
        desktop.key("d")
        desktop.click("button", "Cancel")
        desktop.wait_gone("button", "Cancel")
        self.expect("mark", ["cleared", "reconciled", None, None])

        desktop.key("ctrl+d")
        desktop.find("text", text="Café Luna")
        desktop.key("ctrl+Return")
        self.expect("mark", [None, "cleared", "reconciled", None, None])
        desktop.wait_gone("dialog")

    def check_selecting(self):
        desktop = self.desktop
        desktop.click("button", "Select Bookings")
        desktop.find("button", "Select All")
        desktop.point("list item", containing="Studio")
        desktop.point("list item", containing="Market Hall")
        desktop.find("label", "2 Selected")
        desktop.click("button", "Edit…")
        desktop.find("dialog", "Edit Bookings")
        desktop.type("Rainy Days\n")
        self.expect("category", ["Eating Out"] * 3 + ["Rainy Days"] * 2)
        desktop.wait_gone("dialog")

        desktop.click("button", "Select Bookings")
        desktop.click("button", "Select All")
        desktop.find("label", "All Selected")
        desktop.point("list item", containing="Studio")
        desktop.find("label", "All But 1 Selected")
        desktop.key("Delete")
        desktop.find(name="Delete What Is Reconciled?")
        self.assertEqual(len(self.cli("list")), 5)
        desktop.key("alt+d")
        desktop.find("label", "4 bookings deleted")
        self.expect("payee", ["Studio"])

        self.open_from_main_menu("t", "Trash")
        desktop.type("market")
        desktop.wait_gone("list item", containing="Noodles")
        desktop.click("button", "Restore")
        self.expect("payee", ["Market Hall", "Studio"])
        self.close_dialog()

    def check_organizing(self):
        desktop = self.desktop
        self.open_from_main_menu("o", "Organize")
        desktop.click("list item", "Market Hall")
        desktop.find("dialog", "Market Hall")
        desktop.type("studio\n")
        desktop.find("label", "The name “studio” is already in use")
        self.choose("Merge Into", "Studio", 3)
        desktop.find("label", containing="moves to “Studio”")
        desktop.click("button", "Save")
        self.expect("payee", ["Studio", "Studio"])
        desktop.click("button", "Undo")
        self.expect("payee", ["Market Hall", "Studio"])

        desktop.click("list item", "Studio")
        desktop.find("dialog", "Studio")
        desktop.type("<b>Atelier\t ")
        desktop.key("ctrl+Return")
        desktop.find("list item", "<b>Atelier, Archived")
        self.assert_controls_are_named()

    def check_long_list(self):
        desktop = self.desktop

        def import_shops(name, year):
            lines = [f"{year}-03-{day:02},{name} {day},-{day}.10\n" for day in range(1, 31)]
            (desktop.home / "statement.csv").write_text("Date,Payee,Amount\n" + "".join(lines))
            self.cli("import", desktop.home / "statement.csv", "--account=Yard")

        def list_rows(name):
            return [row.name.split(",")[0] for row in desktop.find_all("list item", containing=name)]

        def expect_focus(payee):
            desktop.find("list item", containing=f"{payee}, ", state="focused")

        desktop.click("button", "Close")
        desktop.wait_gone("dialog")
        self.cli("account", "add", "Yard")
        import_shops("Shop", 2020)
        desktop.click("list item", containing="Yard, ")
        expect_focus("Shop 30")
        desktop.key("End")
        expect_focus("Shop 1")
        desktop.key("Up", "Up")
        expect_focus("Shop 3")
        rows = list_rows("Shop ")
        self.assertLess(len(rows), 12)
        self.assertEqual(rows, [f"Shop {day}" for day in range(len(rows), 0, -1)])

        # Rows that are added above leave the visible rows and the focus where they are.
        import_shops("Stall", 2021)
        desktop.find("list item", "Yard, −€936.00")
        expect_focus("Shop 3")
        self.assertEqual((list_rows("Shop "), list_rows("Stall ")), (rows, []))
        desktop.key("Delete")
        expect_focus("Shop 2")
        desktop.key("Home")
        expect_focus("Stall 30")
        desktop.key("Page_Down", "Page_Up", "Down", "Return")
        desktop.find("text", text="Stall 29")


if __name__ == "__main__":
    unittest.main()
