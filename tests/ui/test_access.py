"""Pages and dialogs, narrow and in large text, as a screen reader finds them; and Preferences."""

import unittest

from household import WindowTest
from kassa_window import DesktopSession, wait_until

# Each page with something that it shows once it has loaded, and its buttons that open a dialog.
PAGES = [
    ("Latest Bookings", []),
    ("Two Turnips", []),
    ("Budget for", ["New Category"]),
    ("Chart of", []),
    ("Chart of", ["New Schedule"]),
    ("Past Payments", ["Settle Up…", "Add Person", "Share…"]),
    ("Oat milk", ["Book the Trip…"]),
]
MAIN_MENU = {
    "o": "Organize",
    "l": "Rules",
    "x": "Exchange Rates",
    "t": "Trash",
    "a": "New Account",
    "e": "Export",
    "c": "Backups",
    "f": "Preferences",
    "k": "Keyboard Shortcuts",
}


class Walk(WindowTest):
    def setUp(self):
        # With text at 200%, this leaves the room of 360 pixels. libadwaita warns of whatever does not fit.
        self.desktop = self.enterContext(
            DesktopSession(size=(730, 1000), env={"ADW_DEBUG_HIGH_CONTRAST": "1"})
        )
        (self.desktop.home / ".Xdefaults").write_text("Xft.dpi: 192\n")
        self.desktop.start("--demo")

    def check_dialog(self):
        self.desktop.find("dialog")
        self.assert_controls_are_named()
        self.close_dialog()

    def test_walk(self):
        desktop = self.desktop
        for number, (sign, buttons) in enumerate(PAGES, 1):
            desktop.key(f"ctrl+{number}")
            desktop.find(containing=sign)
            self.assert_controls_are_named()
            for button in buttons:
                desktop.click("button", button)
                self.check_dialog()

        for keys in (["alt+p"], ["alt+h", "alt+r"], ["alt+3"]):
            desktop.key("ctrl+n")
            desktop.find("dialog")
            desktop.key(*keys)
            self.check_dialog()

        desktop.key("ctrl+2")
        self.check_rows_are_spoken()
        desktop.key("ctrl+shift+f")
        self.check_dialog()
        desktop.key("ctrl+a")
        desktop.click("button", "Edit…")
        self.check_dialog()
        desktop.key("Escape")

        for mnemonic, title in MAIN_MENU.items():
            self.open_from_main_menu(mnemonic, title)
            self.check_dialog()

    def check_rows_are_spoken(self):
        """Rows get their names as they come into sight."""
        heard = {self.desktop.find("list item", containing="€", state="focused").name}
        for key in ("Page_Down", "Page_Down", "Down"):
            self.desktop.key(key)
            heard.add(
                wait_until(
                    lambda: (
                        {row.name for row in self.desktop.find_all(containing="€", state="focused")} - heard
                    ),
                    f"{key} to reach a row with a name",
                ).pop()
            )


class Preferences(WindowTest):
    def test_choices_and_window_size_outlast_a_restart(self):
        desktop = self.desktop
        self.start_household()
        desktop.key("ctrl+comma")
        self.choose("Start Page", "Budget", 2)
        self.tab_to(None, "Notify When Bills Are Due")
        desktop.key("space")
        self.tab_to(None, "Budget Settings")
        desktop.key("Return")
        desktop.find("dialog", "Budget Settings")
        self.assert_controls_are_named()
        self.close_dialog()
        desktop.run("xdotool", "getwindowfocus", "windowsize", "900", "600")
        wait_until(lambda: desktop.find("frame", boxes=True).box[2] <= 900, "the window to shrink")
        size = desktop.find("frame", boxes=True).box
        desktop.quit()

        bill = ("schedules", "add", "--unit", "year", "--account", "Bank", "--amount=-60", "--payee")
        self.cli(*bill, "Power")
        self.cli(*bill, "Landlord", "--automatic", "yes")
        desktop.start()
        desktop.find("list item", "Budget", state="selected")
        self.assertEqual(desktop.find("frame", boxes=True).box, size)
        desktop.find("label", "1 scheduled booking added")
        self.assertEqual(desktop.notifications, [])


if __name__ == "__main__":
    unittest.main()
