"""Reports: their figures, the bookings behind them, and their export."""

import csv
import unittest
from datetime import date

from household import WindowTest


class Reports(WindowTest):
    def show(self, report, heading):
        self.desktop.key("ctrl+4")
        self.desktop.click("radio button", report)
        self.desktop.find("image", f"Chart of {heading}")

    def choose_option(self, current, *keys):
        self.desktop.point("combo box", containing=current)
        self.desktop.find("label", keys[0])
        self.desktop.key(*keys[1:], "Return")

    def export(self, key, path):
        self.pick("Export Report", key)
        self.save_as(path)

    def test_figures_lead_to_their_bookings_and_are_exported(self):
        desktop = self.desktop
        self.cli("init", "--currency", "EUR", "--name", "Home")
        for name in ("Ada", "Bo"):
            self.cli("person", "add", name)
        self.cli("account", "add", "Bank")
        self.cli("account", "add", "Own", "--owner", "Ada")
        self.add("Bank", "2000", "Studio", "Salary")
        self.add("Bank", "5", "Market", "Groceries")
        self.cli(
            "add", "--account=Own", "--amount=-100", "--payee==Inn", "--category=Travel", "--for=Ada:1;Bo:3"
        )
        self.cli("add", "--account=Bank", "--amount=-42", "--split=Groceries=-30", "--split=Gifts=-12")
        desktop.start()

        self.show("Breakdown", "Spending by Category")
        desktop.find("label", "€137.00")
        self.assert_controls_are_named()
        self.tab_to("image")
        desktop.key("Down")
        desktop.find("image", "Groceries, Spent: €25.00")
        desktop.key("Return")
        desktop.find("label", "2 bookings · −€25.00")

        desktop.key("ctrl+4")
        desktop.click("radio button", "Table")
        self.choose_option("By Category", "By Member", "End")
        for report, figure, bookings in [
            ("Breakdown", "€75.00", "1 booking · −€75.00"),
            ("Cash Flow", "€2000.00", "1 booking · +€2000.00"),
            ("Net Worth", "+€1863.00", "4 bookings · +€1863.00"),
        ]:
            desktop.click("radio button", report)
            desktop.click("button", figure)
            desktop.find("label", containing=bookings)
            desktop.key("ctrl+4")

        desktop.click("radio button", "Breakdown")
        self.choose_option("By Member", "By Payee", "Home", "Down", "Down")
        self.cli("account", "add", "Yen", "--currency", "JPY")
        self.add("Yen", "-900", "Noodles", "Travel")
        desktop.find("label", containing="Amounts in JPY are left out")
        desktop.find("button", "Rate missing")

        self.export("c", table := desktop.home / "report.csv")
        self.assertEqual(
            list(csv.reader(table.read_text(encoding="utf-8-sig").splitlines())),
            [
                ["Payee", "Spent", "Currency"],
                ["'=Inn", "100.00", "EUR"],
                ["No Payee", "42.00", "EUR"],
                ["Noodles", "Rate missing", "EUR"],
                ["Market", "-5.00", "EUR"],
                ["Total", "'€137.00, rate missing", "EUR"],
            ],
        )
        desktop.click("radio button", "Cash Flow")
        desktop.find("button", containing="€2000.00")
        self.export("c", months := desktop.home / "months.csv")
        self.assertIn(f"\n{date.today():%Y-%m},", months.read_text())
        self.export("p", pdf := desktop.home / "report.pdf")
        self.assertRegex(pdf.read_bytes(), rb"(?s)^%PDF.{2000,}%%EOF")

        self.pick("Last 6 Months", "c")
        desktop.find("text", "First Day", state="focused")
        desktop.key("ctrl+a")
        desktop.type("2001-01-01")
        self.tab_to("text", "Last Day")
        desktop.key("ctrl+a")
        desktop.type("2001-03-31\n")
        desktop.find("toggle button", "Jan 2001 – Mar 2001")
        desktop.find("label", "Nothing to Report")

        self.pick("Export Report", "m")
        self.save_as(summary := desktop.home / "summary.pdf")
        self.assertRegex(summary.read_bytes(), rb"(?s)^%PDF.{2000,}%%EOF")

    def test_a_filtered_report_is_saved_and_pinned(self):
        desktop = self.desktop
        self.start_household()
        self.show("Flow Diagram", "From Income to Spending")
        self.tab_to("image")
        desktop.key("Down")
        desktop.find("image", "Groceries, Expenses: €30.00")

        desktop.click("radio button", "Breakdown")
        self.choose_option("In Total", "Per Year", "End")
        desktop.point(name="Search", role="entry")
        desktop.type("luna")
        desktop.find("label", "€4.20 a year on average")
        self.pick("Saved Reports", "s")
        desktop.find("dialog", "Save Report")
        desktop.key("ctrl+a")
        desktop.type("Coffee <b>")
        desktop.key("alt+p")
        desktop.click("button", "Save")
        desktop.wait_gone("dialog")
        self.assertEqual([row["name"] for row in self.cli("report", "saved", "Coffee <b>")], ["Eating Out"])

        desktop.click("radio button", "Cash Flow")
        desktop.key("ctrl+1")
        desktop.find("label", "€4.20 a year on average")
        self.assert_controls_are_named()
        desktop.click("button", "Open “Coffee <b>”")
        desktop.find("label", containing="Spending by Category · ")
        self.pick("Saved Reports", "c")
        desktop.find("dialog", "Save Report")
        desktop.key("alt+d")
        desktop.find("label", "Report deleted")
        self.assertEqual(self.cli("report", "saved"), [])


if __name__ == "__main__":
    unittest.main()
