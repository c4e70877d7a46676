"""Recurring bookings and the forecast."""

import datetime
import unittest

from household import HouseholdTest


def schedule(device, amount, date, *words):
    return device("schedules", "add", "--account", "Giro", f"--amount={amount}", "--date", date, *words)["id"]


def run(device, date):
    return device("schedules", "run", "--date", date)["posted"]


def dates(rows):
    return sorted(row["date"] for row in rows)


class SchedulesTest(HouseholdTest):
    def test_five_months_unopened_book_five_times_once(self):
        a = self.device_with_book()
        schedule(a, "-800", "2020-01-31", "--payee", "Landlord", "--automatic", "yes")
        schedule(a, "-9", "2020-05-01")
        self.assertEqual((run(a, "2020-06-15"), run(a, "2020-06-15")), (5, 0))
        self.assertEqual(
            dates(a("list")), ["2020-01-31", "2020-02-29", "2020-03-31", "2020-04-30", "2020-05-31"]
        )
        self.assertEqual(dates(a("schedules", "due", "--date", "2020-06-15")), ["2020-05-01", "2020-06-01"])
        a("delete", a("list")[0]["id"])
        self.assertEqual(run(a, "2020-06-15"), 0)

    def test_skipping_a_shifted_date_leads_to_the_next_nominal_one(self):
        a = self.device_with_book()
        rent = schedule(a, "-800", "2027-05-01", "--weekend", "before", "--end", "2027-06-01")
        self.assertEqual(dates(a("schedules")), ["2027-04-30"])
        a("schedules", "skip", rent)
        self.assertEqual(dates(a("schedules")), ["2027-06-01"])
        a("schedules", "post", rent)
        self.assertEqual((dates(a("list")), a("schedules")[0]["date"]), (["2027-06-01"], None))
        self.assertIn("has a date to come", a.refuse("schedules", "post", rent))

    def test_changing_the_rhythm_books_nothing_twice(self):
        a = self.device_with_book()
        rent = schedule(a, "-800", "2020-01-01", "--automatic", "yes")
        run(a, "2020-03-10")
        a("schedules", "edit", rent, "--date", "2020-01-05")
        self.assertEqual(run(a, "2020-04-10"), 1)
        a("schedules", "edit", rent, "--unit", "week")
        self.assertEqual(dates(a("schedules")), ["2020-05-10"])

    def test_what_was_booked_by_hand_is_found(self):
        a = self.device_with_book()
        typed = a.add("-800", "--date", "2020-01-03", "--payee", "Landlord")
        a.add("-800", "--date", "2020-02-01", "--payee", "Someone Else")
        schedule(
            a, "-800", "2020-01-01", "--payee", "Landlord", "--category", "Housing", "--automatic", "yes"
        )
        run(a, "2020-02-15")
        self.assertEqual((a.balances(), a.booking(typed)["category"]), ({"Giro": "-2400.00"}, "Housing"))

    def test_an_archived_account_pauses_its_schedules_and_makes_no_arrears(self):
        a = self.device_with_book()
        rent = schedule(a, "-800", "2020-01-01", "--automatic", "yes")
        a("archive", "account", "Giro")
        self.assertEqual((run(a, "2020-06-15"), a("schedules", "due")), (0, []))
        self.assertIn("has a date to come", a.refuse("schedules", "post", rent))
        a("archive", "--undo", "account", "Giro")
        self.assertEqual(run(a, "2020-06-15"), 0)
        self.assertGreaterEqual(a("schedules")[0]["date"], str(datetime.date.today()))

    def test_two_offline_devices_book_the_rent_once(self):
        a = self.owner()
        schedule(a, "-800", "2020-01-01", "--payee", "Landlord", "--automatic", "yes")
        a("sync")
        b = self.member(a)
        a.add("-800", "--date", "2020-02-02", "--payee", "Landlord")
        self.assertEqual((run(a, "2020-02-15"), run(b, "2020-02-15")), (1, 2))
        self.assert_converge(a, b)
        self.assertEqual((b.balances(), b("conflicts")), ({"Giro": "-1600.00"}, []))

    def test_two_offline_devices_accept_a_suggestion_once(self):
        a = self.owner()
        for weeks_ago in range(5):
            a.add(
                "-20",
                "--payee=Tutor",
                "--date",
                str(datetime.date.today() - datetime.timedelta(1 + 7 * weeks_ago)),
            )
        other_name = schedule(a, "-20", str(datetime.date.today() + datetime.timedelta(6)), "--unit=week")
        self.assertEqual(a("schedules", "suggest"), [])
        a("schedules", "delete", other_name)
        a("sync")
        b = self.member(a)
        for device in a, b:
            self.assertEqual(device("schedules", "accept", "all"), {"count": 1})
        self.assert_converge(a, b)
        self.assertEqual(([row["title"] for row in b("schedules")], b("conflicts")), (["Tutor"], []))

    def test_the_forecast_finds_the_lowest_point_before_payday(self):
        a = self.device_with_book()
        a.add("500", "--date", "2040-01-01")
        a.add("-50", "--date", "2040-01-18")
        schedule(a, "2000", "2040-01-28")
        schedule(a, "-100", "2040-01-05")
        schedule(a, "-400", "2040-01-20")
        schedule(a, "30", "2040-01-22")
        self.assertEqual(
            a("forecast", "--date", "2040-01-10"),
            [{"account": "Giro", "date": "2040-01-20", "payday": "2040-01-28", "lowest": "-50.00"}],
        )
        a("budget", "calendar", "--payday", "15")
        self.assertEqual(a("forecast", "--date", "2040-01-10")[0]["lowest"], "400.00")


if __name__ == "__main__":
    unittest.main()
