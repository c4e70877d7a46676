"""Amounts, dates and the calendar in the window, in several locales."""

import os
import unittest

from household import WindowTest

# Locale, typed amount and date, the row's amount and heading, and the calendar's first weekday.
CASES = [
    ("de_AT", "1.234", "14.3.25", "−€\u00a01\u202f234,00", "Freitag, 14 März 2025", "Mo"),
    ("de_CH", "1'234.00", "14.3.25", "−€\u00a01’234.00", "Freitag, 14 März 2025", "Mo"),
    ("en_US", "1,234", "3/14/25", "−€1,234.00", "Friday, March 14, 2025", "Sun"),
    ("fr_FR", "1 234,00", "14/3/25", "−1\u202f234,00\u00a0€", "vendredi, 14 mars 2025", "lun."),
    ("he_IL", "1,234", "14/3/25", "\u2066−€\u00a01,234.00\u2069", "שישי, 14 מרץ 2025", "א'"),
]


class Locales(WindowTest):
    def test_typing_and_display(self):
        desktop = self.desktop
        self.cli("init", "--currency", "EUR")
        self.cli("account", "add", "Bank")
        for locale, amount, date, shown, heading, weekday in CASES:
            desktop.env.update(
                LOCPATH=os.path.join(os.environ["G_TEST_BUILDDIR"], "model"), LC_ALL=f"{locale}.UTF-8"
            )
            # The controls are looked up by their English names.
            desktop.env["LANGUAGE"] = "en"
            desktop.start()
            desktop.key("ctrl+2", "ctrl+n")
            desktop.find("dialog")
            desktop.type(f"{amount}\t{locale}\t\t")
            self.tab_to("text", "Date")
            desktop.type(date)
            self.tab_to("toggle button", "Choose a Date")
            desktop.key("space")
            desktop.find("label", "2025")
            labels = [node.name for node in desktop.find_all("label") if node.name]
            self.assertEqual(labels[labels.index("2025") + 1], weekday)
            desktop.key("Escape", "ctrl+Return")
            desktop.find("list item", containing=f"{locale}, {shown}")
            desktop.find("label", heading)
            desktop.quit()
        self.assertEqual(
            [(row["amount"], row["date"]) for row in self.cli("list")],
            [("-1234.00", "2025-03-14")] * len(CASES),
        )


if __name__ == "__main__":
    unittest.main()
