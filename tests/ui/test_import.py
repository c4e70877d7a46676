"""Importing statements in a real window."""

import json
import unittest

from kassa_window import DesktopSession, wait_until
from sample_workbooks import write_workbook

STATEMENT = """Girokonto;DE00 1111 2222 3333 4444 55
Kontostand vom 31.03.2024:;1.000,00 €

Buchungstag;Status;Empfänger;Verwendungszweck;Betrag (€)
30.03.24;Vorgemerkt;Musterkiosk;;-1,00
15.03.24;Gebucht;Muster & <b>Söhne;Lohn März;1.500,00
01.03.24;Gebucht;Musterbäckerei;;-4,20
"""


class ImportTest(unittest.TestCase):
    def setUp(self):
        self.desktop = self.enterContext(DesktopSession())
        self.book = self.desktop.home / "home.kassa"
        self.cli("init", "--currency", "EUR")
        self.cli("account", "add", "Giro")

    def cli(self, *words):
        return json.loads(self.desktop.run("kassa-cli", "--book", self.book, "--json", *words))

    def balances(self):
        return {row["account"]: row["balance"] for row in self.cli("balance")}

    def write(self, name, text):
        (self.desktop.home / name).write_text(text, encoding="utf-8")
        return self.desktop.home / name

    def test_preview_import_and_undo(self):
        desktop = self.desktop
        desktop.start(self.book, self.write("march.csv", STATEMENT))
        desktop.find(containing="Muster & <b>Söhne")
        desktop.find(containing="Pending, not booked yet")
        desktop.assert_controls_are_named()
        self.assertEqual(self.balances(), {"Giro": "0.00"})

        desktop.click("button", "Import")
        desktop.wait_gone("dialog")
        desktop.find("list item", containing="Söhne", state="focused")
        self.assertEqual(self.balances(), {"Giro": "0.00", "Girokonto": "1000.00"})
        desktop.key("ctrl+z")
        wait_until(lambda: self.balances() == {"Giro": "0.00"}, "the undo")

    def test_it_asks_for_the_date_order_the_account_and_the_balance(self):
        desktop = self.desktop
        desktop.start(self.book, self.write("card.csv", "Date,Payee,Amount\n01/02/2024,Sample Shop,-5.00\n"))
        desktop.find(containing="either the day or the month")
        self.assertFalse(desktop.find_all("button", "Import", state="sensitive"))
        desktop.find("label", "1 February 2024: paid 5.00 to Sample Shop")
        desktop.find("label", "2 January 2024: paid 5.00 to Sample Shop")
        desktop.assert_controls_are_named()
        desktop.click("list item", "Month First")
        desktop.find(text="card")
        desktop.assert_controls_are_named()

        desktop.click("combo box", "Account")
        desktop.find(name="Giro")
        desktop.key("Up", "Return")
        desktop.wait_gone(text="card")
        desktop.click("text", "Balance Today")
        desktop.type("lots\n")
        desktop.find(containing="“lots”")
        desktop.key("ctrl+a")
        desktop.type("70\n")
        desktop.wait_gone("dialog")
        self.assertEqual(self.balances(), {"Giro": "70.00"})
        self.assertEqual(self.cli("list")[0]["date"], "2024-01-02")

    def test_answers_are_remembered_and_a_transfer_can_be_declined(self):
        desktop = self.desktop
        self.cli("account", "add", "Wallet", "--kind", "cash")
        head = "Account,Date,Payee,Amount,Balance\n"
        first = self.write("1.csv", head + "Giro,01/02/2024,ATM Main Street,-50,950\n")
        desktop.start(self.book, first, self.write("2.csv", head + "Giro,01/03/2024,ATM Station,-20,930\n"))
        desktop.click("list item", "Month First")
        desktop.find("check box", "Transfer with Wallet")
        desktop.click("button", "Import")

        desktop.find(containing="the answers that “Giro” keeps")
        desktop.point("check box", "Transfer with Wallet")
        desktop.wait_gone("check box", "Transfer with Wallet", state="checked")
        desktop.click("button", "Import")
        desktop.wait_gone("dialog")
        self.assertEqual(self.balances(), {"Giro": "930.00", "Wallet": "50.00"})
        for date, first_day in ("01/04/2024", "2024-01-04"), ("13/04/2024", "2024-04-13"):
            read = self.cli("import", self.write("3.csv", f"{head}Giro,{date},Shop,-1,929\n"), "--dry-run")[
                "read"
            ]
            self.assertEqual(read["first"], first_day)

    def test_signs_are_asked_and_an_unknown_status_goes_to_review(self):
        desktop = self.desktop
        rows = "2024-03-14,A,5,Posted\n2024-03-15,B,7,Posted\n2024-03-16,C,9,Disputed\n"
        desktop.start(self.book, self.write("Giro.csv", "Date,Payee,Amount,Status\n" + rows))
        desktop.find("label", containing="15 March 2024: received 7.00 from B")
        desktop.click("list item", "Money Out")
        desktop.find("combo box", "Rows With an Unknown Status")
        desktop.find("button", "Import", state="sensitive")
        desktop.click("button", "Import")
        desktop.wait_gone("dialog")
        self.assertEqual(self.balances(), {"Giro": "-21.00"})
        desktop.key("ctrl+8")
        desktop.find("label", containing="marks it as “Disputed”")
        desktop.click("button", "Delete")
        wait_until(lambda: self.balances() == {"Giro": "-12.00"}, "the answer")

    def test_one_sheet_of_a_workbook_can_be_chosen(self):
        desktop = self.desktop
        path = write_workbook(
            desktop.home / "year.xls",
            {"Purse": [("2024-03-14", "Alder", -5)], "Card": [("2024-03-15", "Birch", -7)]},
        )
        desktop.start(self.book, path)
        desktop.find(containing="Alder")
        desktop.find(containing="Birch")
        desktop.point("combo box", "Sheet")
        desktop.key("End", "Return")
        desktop.wait_gone(containing="Alder")
        desktop.find(containing="Birch")
        desktop.click("button", "Import")
        desktop.wait_gone("dialog")
        self.assertEqual([row["payee"] for row in self.cli("list")], ["Birch"])

    def test_guessed_columns_can_be_confirmed(self):
        desktop = self.desktop
        rows = "2024-03-14,Z,Bakery,-5\n2024-03-15,Z,Kiosk,-5\n2024-03-16,Z,Florist,-6\n"
        desktop.start(self.book, self.write("Giro.csv", "Date,Name,Description,Amount\n" + rows))
        desktop.click(name="Use These Columns")
        desktop.find("button", "Import", state="sensitive")
        desktop.click("button", "Import")
        desktop.wait_gone("dialog")
        self.assertEqual({row["payee"] for row in self.cli("list")}, {"Bakery", "Kiosk", "Florist"})

    def test_files_wait_their_turn_and_bad_ones_change_nothing(self):
        desktop = self.desktop
        desktop.start(self.write("letter.txt", "Dear reader"), self.write("march.csv", STATEMENT))
        desktop.find(containing="not a bank statement")
        desktop.click("button", "Cancel")
        desktop.find(containing="Musterbäckerei")
        desktop.click("button", "Cancel")
        desktop.wait_gone("dialog")
        self.assertEqual(self.cli("list"), [])


if __name__ == "__main__":
    unittest.main()
