"""The focus stays on a list's row, or goes to the next, after a save, a delete and an undo."""

import unittest

from household import WindowTest


class Focus(WindowTest):
    def expect_focus(self, text):
        self.desktop.wait_gone("dialog")
        self.desktop.find("list item", containing=text, state="focused")

    def delete_in_editor(self):
        self.desktop.key("Return")
        self.desktop.find("dialog")
        self.desktop.key("alt+d")

    def test_focus_in_lists(self):
        desktop = self.desktop
        self.start_household()
        for day, payee in enumerate(("Gas", "Power", "Water"), 1):
            bill = ("--unit=year", "--account=Bank", "--amount=-60", f"--date=2190-01-0{day}")
            self.cli("schedules", "add", *bill, "--payee", payee)

        desktop.key("ctrl+2")
        self.expect_focus("Café Luna")
        desktop.key("Down")
        self.delete_in_editor()
        self.expect_focus("Studio")
        desktop.key("ctrl+z")
        desktop.find("list item", containing="Market Hall")
        self.expect_focus("Studio")

        desktop.key("ctrl+5")
        desktop.click("list item", containing="Gas")
        desktop.click("text", "Next Date")
        desktop.key("ctrl+a")
        desktop.type("2190-02-01\n")
        self.expect_focus("Gas")
        self.delete_in_editor()
        self.expect_focus("Water")
        desktop.key("ctrl+z")
        desktop.find("list item", containing="Gas")
        self.expect_focus("Water")


if __name__ == "__main__":
    unittest.main()
