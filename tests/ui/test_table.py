"""The table of bookings in a wide window, by keyboard and through the accessibility tree."""

import unittest

from household import WindowTest
from kassa_window import DesktopSession, wait_until


class Table(WindowTest):
    def setUp(self):
        self.desktop = self.enterContext(DesktopSession(size=(1380, 950)))

    def test_table(self):
        self.start_household(with_yen=True)
        self.desktop.key("ctrl+2")
        self.expect_focus("table row", "Café Luna, −€4.20, Eating Out, Wallet")
        self.check_cell_editing()
        self.check_focus_after_delete_and_undo()
        self.check_new_row()
        self.check_selection_and_copy()
        self.check_column_widths()
        self.check_order_and_columns()
        self.check_split()
        self.check_saved_filter()
        self.check_converted_total()
        self.check_row_count_and_narrow_window()

    def expect_focus(self, role, text):
        self.desktop.find(role, containing=text, state="focused")

    def expect_saved(self, field, expected):
        def read_values():
            return [row.get(field) for row in self.cli("list")]

        wait_until(
            lambda: read_values() == expected,
            lambda: f"{expected}, not {read_values()}, in\n{self.desktop.dump()}",
        )

    def list_payees(self):
        return [row.name.split(",")[0] for row in self.desktop.find_all("table row", containing=", ")]

    def expect_payees(self, expected):
        wait_until(lambda: self.list_payees() == expected, lambda: f"{expected}, not {self.list_payees()}")

    def check_cell_editing(self):
        desktop = self.desktop
        desktop.key("Right", "Right", "Right")
        self.expect_focus("table cell", "Eating Out, Category")
        desktop.type("gif\thous")
        desktop.find("text", "Account", text="hous", state="focused")
        desktop.type("\n")
        desktop.find("text", "Account", state="invalid entry")
        desktop.type("ba\t=1+1\t2*3\n")
        self.expect_focus("table cell", "−€30.00, Amount")
        row = self.cli("list")[0]
        self.assertEqual(
            [row[field] for field in ("category", "account", "note", "amount")],
            ["Gifts", "Bank", "=1+1", "-6.00"],
        )
        desktop.type("99")
        desktop.key("Escape", "space")
        self.expect_saved("mark", [None, "cleared", None])
        self.expect_saved("amount", ["-6.00", "-30.00", "2000.00"])

    def check_focus_after_delete_and_undo(self):
        desktop = self.desktop
        desktop.key("Escape", "Delete")
        self.expect_payees(["Café Luna", "Studio"])
        self.expect_focus("table row", "Studio")
        desktop.key("ctrl+z")
        self.expect_payees(["Café Luna", "Market Hall", "Studio"])
        self.expect_focus("table row", "Studio")

        desktop.key("Home", "Return")
        desktop.click("text", "Date")
        desktop.key("Down", "Return")
        self.expect_payees(["Market Hall", "Studio", "Café Luna"])
        self.expect_focus("table row", "Café Luna")

    def check_new_row(self):
        desktop = self.desktop
        desktop.key("Insert")
        desktop.type("mark\n12,5\nstud\n100\n")
        self.assertEqual(
            self.wait_for_bookings(5)[:2],
            [("Bank", "100.00", "Studio", "Salary"), ("Bank", "-12.50", "Market Hall", "Groceries")],
        )
        desktop.find("text", "Payee", text="", state="focused")
        self.assert_controls_are_named()
        desktop.key("Escape")
        self.expect_focus("table row", "Café Luna")

    def check_selection_and_copy(self):
        desktop = self.desktop
        desktop.key("shift+Up")
        desktop.find("label", "2 Selected · +€1994.00")
        desktop.key("ctrl+c")
        desktop.find("label", "2 bookings copied")
        desktop.key("ctrl+f", "ctrl+v")
        pasted = wait_until(lambda: desktop.find("entry", "Search Bookings").text, "the pasted text")
        self.assertIn('\t"Café Luna"\t"Gifts"\t"Bank"\t"\'=1+1"\t-6.00\t"EUR"\t', pasted)
        desktop.key("Escape")

    def get_title_box(self, title):
        return self.desktop.find("filler", title, boxes=True).box

    def check_column_widths(self):
        desktop = self.desktop
        x, y, width, height = self.get_title_box("Payee")
        amount_box = self.get_title_box("Amount")
        # The boxes lack the window's border and the titles' padding.
        edge, middle = x + width + 15, y + height // 2 + 10
        desktop.run("xdotool", "mousemove", str(edge), str(middle), "mousedown", "1")
        for distance in 30, 60:
            desktop.run("xdotool", "mousemove", str(edge + distance), str(middle))
            wait_until(lambda expected=width + distance: self.get_title_box("Payee")[2] == expected)
        desktop.run("xdotool", "mouseup", "1")
        self.assertEqual(self.get_title_box("Amount"), amount_box)

        desktop.click("toggle button", "Order and Columns")
        desktop.find("menu item", state="focused")
        desktop.key("Up", "Return")
        wait_until(lambda: self.get_title_box("Payee")[2] == width, "the default width")

    def check_order_and_columns(self):
        desktop = self.desktop
        desktop.point("filler", "Amount")
        self.expect_payees(["Market Hall", "Market Hall", "Café Luna", "Studio", "Studio"])
        desktop.point("table cell", "−€30.00, Amount")
        desktop.type("+500\n")
        self.expect_payees(["Market Hall", "Café Luna", "Studio", "Market Hall", "Studio"])
        desktop.point("filler", "Date")
        self.expect_payees(["Café Luna", "Studio", "Market Hall", "Market Hall", "Studio"])
        desktop.point("filler", "Date")
        self.expect_payees(["Studio", "Market Hall", "Market Hall", "Studio", "Café Luna"])

        desktop.click("toggle button", "Order and Columns")
        desktop.find("menu item", state="focused")
        desktop.key("Up", "Up", "Up", "Return")
        desktop.wait_gone("filler", "Note")
        self.assertFalse(desktop.find_all(containing="balance"))
        desktop.click("list item", containing="Bank, ")
        desktop.find("table cell", "€2581.50, Balance")
        desktop.wait_gone("filler", "Account")

    def check_split(self):
        desktop = self.desktop
        desktop.key("ctrl+n")
        desktop.type("50\tmarket\t")
        desktop.click("toggle button", "Split")
        desktop.find("label", "Groceries gets the remaining €50.00")
        desktop.type("gif\t12\n")
        self.wait_for_bookings(6)
        desktop.wait_gone("dialog")
        desktop.key("Home", "plus")
        desktop.find("table row", containing="Groceries, −€38.00, Gifts, −€12.00", state="expanded")
        desktop.key("Right", "Right", "Right", "Down", "Down")
        self.expect_focus("table cell", "Gifts, Category")
        desktop.type("hous\n")
        desktop.find("table row", containing="Groceries, −€38.00, Housing, −€12.00")

    def check_saved_filter(self):
        desktop = self.desktop
        desktop.key("ctrl+f")
        desktop.type("luna")
        self.expect_payees(["Café Luna"])
        self.pick("Saved Filters", "v")
        desktop.find("dialog", "Save Filter")
        desktop.type("my_coffee\n")
        desktop.wait_gone("dialog")
        desktop.key("ctrl+2")
        desktop.find("label", containing="6 bookings")
        desktop.click("toggle button", "Saved Filters")
        desktop.find("menu item", state="focused")
        desktop.key("Return")
        self.expect_payees(["Café Luna"])
        desktop.find("label", "1 booking · −€6.00")

    def check_converted_total(self):
        desktop = self.desktop
        desktop.key("ctrl+2")
        self.add("Yen", "-1000", "Noodles", "Eating Out")
        desktop.find("label", "7 bookings · +€2531.50, with no rate for JPY")
        self.cli("rates", "set", "JPY", "0.006", "--date=2000-01-01")
        desktop.find("label", "7 bookings · +€2525.50 converted")

    def check_row_count_and_narrow_window(self):
        desktop = self.desktop
        statement = desktop.home / "statement.csv"
        lines = [f"2020-03-{day:02},Shop {day},-{day}.10\n" for day in range(1, 31)]
        statement.write_text("Date,Payee,Amount\n" + "".join(lines))
        self.cli("import", statement, "--account=Wallet")
        # The banner for exchange rates takes the height of two more rows.
        wait_until(lambda: len(desktop.find_all("table row", containing=", ")) >= 25, desktop.dump)
        desktop.key("End")
        self.expect_focus("table row", "Shop 1, ")

        # Rows that are added above leave the visible rows where they are.
        desktop.key("Up", "Up", "Up")
        self.expect_focus("table row", "Shop 4, ")
        payees = self.list_payees()
        statement.write_text("Date,Payee,Amount\n2021-03-01,Stall,-1.00\n2021-03-02,Kiosk,-2.00\n")
        self.cli("import", statement, "--account=Wallet")
        desktop.find("label", containing="39 bookings")
        self.expect_payees(payees)
        self.expect_focus("table row", "Shop 4, ")

        desktop.run("xdotool", "getwindowfocus", "windowsize", "370", "700")
        desktop.find("list item", containing="Noodles", state="focused")


if __name__ == "__main__":
    unittest.main()
