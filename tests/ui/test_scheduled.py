"""The Scheduled page, automatic posting and notifications."""

import datetime
import time
import unittest

from household import WindowTest
from kassa_window import wait_until

# Pages are preloaded a second after the launch, which has no visible effect to wait for.
PRELOAD_SECONDS = 2


def day(offset):
    return str(datetime.date.today() + datetime.timedelta(offset))


class Scheduled(WindowTest):
    def schedule(self, payee, amount, offset, *words):
        entry = ("--account", "Bank", "--payee", payee, f"--amount={amount}", "--date", day(offset))
        self.cli("schedules", "add", *entry, "--unit", "year", *words)

    def next_dates(self):
        return {row["title"]: row["date"] for row in self.cli("schedules")}

    def choose(self, payee, key):
        self.desktop.point(name=f"Actions for {payee}")
        self.desktop.find("menu item")
        self.desktop.key(key)

    def test_bills_from_due_to_booked(self):
        desktop = self.desktop
        self.cli("init", "--currency", "EUR")
        self.cli("account", "add", "Bank")
        self.schedule("Landlord", "-800", -3, "--automatic", "yes")
        self.schedule("Power", "-60", -2)
        self.schedule("Water", "-20", -1)
        self.schedule("Insurer", "-100", 5)
        self.schedule("Studio", "2000", 10)
        desktop.start()
        self.assertEqual(self.wait_for_bookings(1), [("Bank", "-800.00", "Landlord", None)])
        wait_until(lambda: desktop.notifications, "a notification")

        desktop.key("ctrl+5")
        desktop.find("label", "−€980.00")
        desktop.find("image", "Chart of Expected Balance")
        self.tab_to("image")
        desktop.find("image", "Today, −€880.00")
        desktop.key("End")
        desktop.find("image", containing=", −€980.00")
        self.assert_controls_are_named()

        desktop.click("list item", containing="Power")
        desktop.find("dialog", "Scheduled Booking")
        desktop.type("64.50\n")
        desktop.wait_gone("dialog")
        desktop.click("button", "Book Water")
        self.assertEqual([row[1] for row in self.wait_for_bookings(3)], ["-20.00", "-64.50", "-800.00"])
        desktop.wait_gone("list", "Due")
        desktop.click("button", "Undo")
        desktop.find("button", "Book Water")
        self.choose("Water", "s")
        wait_until(lambda: self.next_dates()["Water"] > day(300), "the date to be skipped")
        self.choose("Insurer", "b")
        self.wait_for_bookings(3)
        self.assertEqual((self.cli("list")[0]["payee"], self.cli("list")[0]["date"]), ("Insurer", day(0)))
        self.choose("Studio", "d")
        wait_until(lambda: "Studio" not in self.next_dates(), "the schedule to be deleted")

        self.add_and_repeat()
        self.schedule("Club", "-5", 0)
        wait_until(lambda: len(desktop.notifications) > 1, "a second notification")
        self.assertEqual(
            [body for _, body in desktop.notifications], ["Power: €60.00\nWater: €20.00", "Club: €5.00"]
        )

        # The forecast selects another account when its own is gone.
        desktop.find("toggle button", "Bank")
        self.cli("account", "add", "Giro")
        self.cli("merge", "account", "Bank", "Giro")
        desktop.find("toggle button", "Giro")

    def test_found_payments_are_accepted_and_an_expense_is_tried(self):
        desktop = self.desktop
        self.cli("init", "--currency", "EUR")
        self.cli("account", "add", "Bank")
        lines = [f"{day(-200)},10000,Gift"]
        for week in range(1, 8):
            lines += [f"{day(2 - 7 * week)},-20,Tutor", f"{day(3 - 7 * week)},{-6 if week < 3 else -5},Club"]
        (statement := desktop.home / "bank.csv").write_text("Date,Amount,Payee\n" + "\n".join(lines))
        self.cli("import", str(statement), "--account", "Bank")
        self.schedule("Studio", "100", 20)
        desktop.start()
        desktop.key("ctrl+5")
        desktop.find("label", containing="Up from €5.00")
        desktop.point("list item", containing="2 Recurring Payments Found")
        desktop.find("dialog", "Recurring Payments")
        desktop.find("list item", containing="Tutor", state="focused")
        desktop.key("Down", "space")
        desktop.click("button", "Add")
        desktop.find("label", "€1040.00 a year")
        self.assertEqual(self.next_dates(), {"Tutor": day(2), "Studio": day(20)})
        self.assertEqual(self.cli("schedules", "suggest"), [])
        desktop.find(containing="Tutor: −€20.00")

        for amount, verdict in ("500", "It Fits"), ("9000", "It Does Not Fit"):
            desktop.key("alt+w")
            desktop.find("dialog", "What If")
            desktop.type(f"{amount}\n")
            desktop.wait_gone("dialog")
            desktop.find("label", verdict)
        self.assert_controls_are_named()
        desktop.click("button", "Remove")
        desktop.wait_gone("list item", containing="−€500.00")
        self.assertEqual(len(self.cli("list")), len(lines))

    def test_preloaded_pages_show_later_changes(self):
        desktop = self.desktop
        self.cli("init", "--currency", "EUR")
        self.cli("account", "add", "Bank")
        desktop.start()
        time.sleep(PRELOAD_SECONDS)
        self.cli("add", "--account=Bank", "--amount=-70", "--category=Travel", f"--date={day(0)}")
        self.cli("add", "--account=Bank", "--amount=-5", "--payee=Kiosk", f"--date={day(1)}")
        desktop.find("list item", containing="1 booking needs a category")
        desktop.key("ctrl+5")
        desktop.find("image", "Chart of Expected Balance")
        desktop.key("ctrl+8")
        desktop.find("list item", containing="Kiosk", state="focused")

        # Travel is the twelfth row, which preloading does not build.
        desktop.key("ctrl+3")
        desktop.find("list item", containing="Eating Out", state="focused")
        desktop.key("Tab", *["Down"] * 11, "9", "0", "Return")
        desktop.find("list item", "Travel, €70.00 spent, €20.00 left")

    def add_and_repeat(self):
        desktop = self.desktop
        desktop.click("button", "New Schedule")
        desktop.find("dialog", "New Schedule")
        desktop.type(f"9\tCinema\t\t\t{day(3)}")
        self.assert_controls_are_named()
        desktop.key("Return")
        desktop.wait_gone("dialog")
        self.assertEqual(self.next_dates()["Cinema"], day(3))

        # The booking stands for the first date, and the time since then makes no arrears.
        desktop.key("ctrl+n")
        desktop.type(f"30\tGym\t\t\t{day(-100)}")
        desktop.click("toggle button", "Repeat")
        desktop.find("label", containing="Next: ")
        desktop.type("2")
        desktop.key("ctrl+Return")
        self.wait_for_bookings(4)
        (gym,) = (row for row in self.cli("schedules") if row["title"] == "Gym")
        self.assertEqual((gym["rule"], gym["date"] > day(0)), ("Every 2 months", True))


if __name__ == "__main__":
    unittest.main()
