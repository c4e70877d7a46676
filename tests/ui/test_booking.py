"""The booking editor, by keyboard."""

import unittest

from household import WindowTest


class Booking(WindowTest):
    def enter(self, text):
        """Without waiting for the dialog, or for the last booking to be saved."""
        self.desktop.key("ctrl+n")
        self.desktop.type(text)

    def test_typing_ahead_and_habits(self):
        self.start_household()
        self.enter("3*4,20+1\tcaf\n\n")
        self.enter("2100.50\tstu\n")
        self.enter("7\tMark")
        self.desktop.key("Delete", "Return")
        self.enter("+3\tmarke\n")
        self.enter("9\tcafe\tgif\tb\n")
        self.assertEqual(
            self.wait_for_bookings(8)[:5],
            [
                ("Bank", "-9.00", "Café Luna", "Gifts"),
                ("Bank", "3.00", "Market Hall", "Groceries"),
                ("Bank", "-7.00", "Mark", None),
                ("Bank", "2100.50", "Studio", "Salary"),
                ("Wallet", "-13.60", "Café Luna", "Eating Out"),
            ],
        )

    def test_bad_input_is_named_and_loses_nothing(self):
        desktop = self.desktop
        self.start_household()
        self.enter("12..5\tKiosk\n")
        desktop.find("label", "“12..5” is not an amount")
        self.assert_controls_are_named()
        desktop.type("12.5\t\t\t\t")
        desktop.key("BackSpace", "Return")
        desktop.find("label", containing="Enter a date such as")
        desktop.type("2026-02-30\n")
        desktop.find("label", "The date “2026-02-30” does not exist")
        desktop.type("2026-02-28\t\t" + "x" * 201 + "\n")
        desktop.find("label", containing="200 characters")
        desktop.find("text", "Payee", text="Kiosk")
        self.wait_for_bookings(3)

        desktop.key("ctrl+a")
        desktop.type("trip, work\tA note\n")
        self.wait_for_bookings(4)
        (saved,) = self.cli("list", "--search", "trip work")
        self.assertEqual((saved["date"], saved["amount"], saved["note"]), ("2026-02-28", "-12.50", "A note"))

    def test_transfers(self):
        self.start_household(with_yen=True)
        self.desktop.key("ctrl+n", "alt+3")
        self.desktop.type("50\t\tw\n")
        self.desktop.key("ctrl+n", "alt+3")
        self.desktop.type("10\tw\ty\n")
        self.desktop.find("label", "Enter an amount")
        self.desktop.type("1600\n")
        self.wait_for_bookings(7)
        balances = {row["account"]: row["balance"] for row in self.cli("balance")}
        self.assertEqual(balances, {"Bank": "1920.00", "Wallet": "35.80", "Yen": "1600"})


if __name__ == "__main__":
    unittest.main()
