"""The booking editor's marks on the doubtful values of a scanned receipt."""

import unittest

from household import WindowTest
from sample_receipts import write_pdf


class ReceiptMarks(WindowTest):
    def write_receipt(self, name, total, date):
        rows = [("Corner Shop", ""), ("Bread", total), ("Total", total), (date, "")]
        return write_pdf(rows, self.desktop.home / name)

    def test_an_unread_or_foreign_currency_is_marked(self):
        desktop = self.desktop
        book = desktop.home / "home.kassa"
        self.cli("--book", book, "init", "--currency", "EUR")
        self.cli("--book", book, "account", "add", "Bank")
        desktop.start(
            book,
            self.write_receipt("unread.pdf", "45.00", "21.03.2025"),
            self.write_receipt("foreign.pdf", "R$ 46,00", "22.03.2025"),
            self.write_receipt("domestic.pdf", "47,00 €", "23.03.2025"),
        )
        desktop.find("text", "Amount", text="45.00")
        desktop.find(containing="Check the currency")
        desktop.click("button", "Add")

        desktop.find(containing="The receipt is in BRL")
        desktop.find("text", "Amount", text="")
        desktop.click("button", "Cancel")

        desktop.find("text", "Amount", text="47.00")
        self.assertEqual(desktop.find_all(containing="Check the"), [])


if __name__ == "__main__":
    unittest.main()
