"""Private accounts through kassa-cli: who sees what, and that each view's figures are right."""

import subprocess
import unittest

from household import HouseholdTest
from ledger_case import answer_only_item, day, import_csv, list_debts, list_review_kinds

SECRET = "Geheim"


def list_rows(device, view, *names):
    return sorted(tuple(row[name] or "" for name in names) for row in device("list", "--view", view))


def get_balances(device, view):
    return {row["account"]: row["balance"] for row in device("--view", view, "balance")}


def sum_categories(device, view):
    return {row["category"]: row["amount"] for row in device("report", "categories", "--view", view)}


def read_files(device):
    return b"".join(path.read_bytes() for path in device.home.glob("book.kassa*"))


class CoupleTest(HouseholdTest):
    """Ann has the joint account Giro and the private account Geheimkonto. Ben is her partner."""

    def setUp(self):
        self.ann = self.owner()
        self.ann("person", "add", "Ann")
        self.ann("person", "add", "Ben")
        self.ann("account", "add", "Geheimkonto", "--private=yes", "--owner=Ann", "--balance=1000")
        self.ann("sync")
        self.ben = self.member(self.ann)

    def add_second_computer(self):
        device = self.device()
        book_id = self.ann("books")[0]["id"]
        device("books", "download", book_id, "--server", self.server.url, "--email", self.ann.email)
        return device

    def assert_household_agrees(self, *others):
        devices = (self.ann, self.ben, *others)
        for device in devices * 2:
            device("sync")
        for device in devices:
            for command in (["list"], ["balance"], ["report", "categories"], ["debts"], ["budget"]):
                self.assertEqual(device(*command, "--view=household"), self.ben(*command), command)
            self.assertEqual(device("status")["pending"], 0)
        self.assertNotIn(SECRET.encode(), read_files(self.ben))

    def test_each_view_counts_the_money_once(self):
        ann, laptop = self.ann, self.add_second_computer()
        ann("debts", "usual", "Ann;Ben")
        ann.add("-30", "--payee=Geheimladen", "--category=Geheimes", "--tags=Geheim", account="Geheimkonto")
        ann.add("-500", "--to-account=Giro", "--note=Geheim", account="Geheimkonto")
        shared = ("--payee=Market", "--category=Groceries", "--for=Ann;Ben", "--note=Geheim")
        ann.add("-80", *shared, account="Geheimkonto")
        self.ben.add("-20", "--category=Groceries")
        ann("budget", "set", "Geheimes", "50", "--view=mine")
        ann("budget", "set", "Groceries", "300")
        ann("rule", "add", "--if-payee=Geheimladen", "--category=Geheimes")
        self.assert_household_agrees(laptop)

        self.assertEqual(
            list_rows(self.ben, "all", "amount", "payee"),
            [("-20.00", ""), ("-80.00", "Market"), ("500.00", "Ann")],
        )
        self.assertEqual(list_debts(self.ben), [("Ben", "Ann", "40.00")])
        for device in (ann, laptop):
            self.assertEqual(get_balances(device, "all"), {"Giro": "480.00", "Geheimkonto": "390.00"})
            self.assertEqual(get_balances(device, "mine"), {"Geheimkonto": "390.00"})
            self.assertEqual(sum_categories(device, "all"), {"Geheimes": "-30.00", "Groceries": "-100.00"})
            self.assertEqual(sum_categories(device, "mine")["Groceries"], "-80.00")
            self.assertEqual(list_debts(device), [("Ben", "Ann", "40.00")])
            mine = {row["category"]: row["assigned"] for row in device("budget", "--view=mine")}
            self.assertEqual((mine["Geheimes"], mine["Groceries"]), ("50.00", "0.00"))

    def test_a_changed_transfer_keeps_its_private_amount_and_is_flagged(self):
        transfer = self.ann.add("-500", "--to-account=Giro", account="Geheimkonto")
        self.ann("edit", transfer, "--amount=-450", "--note=Geheim")
        self.assert_household_agrees()
        self.assertEqual(self.ben.balances(), {"Giro": "450.00"})

        self.ben("edit", self.ben("list")[0]["id"], "--amount=400")
        self.assert_household_agrees()
        self.assertEqual(self.ann.balances(), {"Giro": "400.00", "Geheimkonto": "550.00"})
        self.assertEqual((list_review_kinds(self.ann), list_review_kinds(self.ben)), (["conflict"], []))
        answer_only_item(self.ann, "household")
        self.assertEqual(self.ann.balances(), {"Giro": "400.00", "Geheimkonto": "600.00"})
        self.assertEqual(list_review_kinds(self.ann), [])

        self.ann("delete", transfer)
        self.assert_household_agrees()
        self.assertEqual(self.ann.balances(), {"Giro": "0.00", "Geheimkonto": "1000.00"})

    def test_a_changed_shared_expense_is_flagged_and_no_edit_is_lost(self):
        ann, ben = self.ann, self.ben
        expense = ann.add("-80", "--category=Groceries", "--for=Ann;Ben", account="Geheimkonto")
        self.assert_household_agrees()
        published = ben("list")[0]["id"]
        ben("edit", published, "--for=Ann:1;Ben:3", "--category=Health", f"--date={day(-1)}")
        self.assert_household_agrees()
        self.assertIn("Review", ann.refuse("account", "edit", "Geheimkonto", "--private=no"))
        answer_only_item(ann, "household")
        self.assertEqual(list_rows(ann, "mine", "category", "date"), [("Health", day(-1))])
        self.assertEqual((list_debts(ann), list_review_kinds(ann)), ([("Ben", "Ann", "60.00")], []))

        ben("edit", published, "--account=Giro")
        self.assert_household_agrees()
        self.assertEqual(ann.balances(), {"Giro": "-80.00", "Geheimkonto": "920.00"})
        ann("edit", expense, "--amount=-100")
        self.assertEqual([row["field"] for row in ann("conflicts")], ["money"])
        self.assertEqual(list_debts(ann), [("Ben", "Ann", "75.00")])

    def test_a_foreign_currency_account_goes_private_with_its_debts(self):
        ann, ben = self.ann, self.ben
        ann("account", "add", "Yen Geheim", "--currency=JPY", "--owner=Ann", "--view=household")
        ann("rates", "set", "JPY", "0.01")
        ann.add("-8000", "--payee=Ryokan", "--category=Health", "--for=Ann;Ben", account="Yen Geheim")
        commands = (
            ["debts"],
            ["report", "categories"],
            ["report", "people"],
            ["report", "payees"],
            ["budget"],
        )
        expected = [ann(*command) for command in commands]
        ann("account", "edit", "Yen Geheim", "--private=yes")
        self.assert_household_agrees()
        self.assertEqual([ben(*command) for command in commands], expected)
        self.assertEqual(list_rows(ben, "all", "account", "amount"), [("Ann", "-8000")])
        self.assertEqual(ben.balances(), {"Giro": "0.00"})
        self.assertEqual(ben("budget", "unassigned")["paid_externally"], "80.00")
        self.assertEqual(len(ben("list", "--search=8000")), 1)

        copy = self.device()
        copy("init", "--currency=EUR")
        ben("export", ben.home / "export.csv")
        copy("import", ben.home / "export.csv")
        self.assertEqual(list_debts(copy), [("Ben", "Ann", "4000")])

        ben("edit", ben("list")[0]["id"], "--amount=-9000")
        self.assert_household_agrees()
        answer_only_item(ann, "household")
        ann("account", "edit", "Yen Geheim", "--private=no")
        self.assertEqual((list_debts(ann), ann.balances()["Yen Geheim"]), ([("Ben", "Ann", "4500")], "-9000"))

    def test_settlements_count_the_same_after_their_account_goes_private(self):
        ann = self.ann
        ann("account", "add", "Spar", "--owner=Ann", "--view=household")
        for amount in ("10", "20"):
            ann("debts", "settle", "Ann", "Ben", amount, "--from-account=Spar", "--to-account=Giro")
        transfers = {row["amount"]: row["id"] for row in ann("list", "--account=Spar")}
        ann("edit", transfers["-10.00"], "--amount=-12")
        ann("delete", transfers["-20.00"])
        ann("account", "edit", "Spar", "--private=yes")
        self.assert_household_agrees()
        self.assertEqual(list_debts(self.ben), [("Ben", "Ann", "12.00")])

    def test_a_scheduled_transfer_counts_in_the_forecast_of_mine(self):
        transfer = ("--account=Giro", "--to-account=Geheimkonto", "--amount=-40", "--category=Health")
        self.ann("schedules", "add", *transfer, f"--date={day(1)}")
        forecast = self.ann("forecast", f"--until={day(2)}", "--view=mine")
        self.assertEqual([row["balance"] for row in forecast], ["1040.00"])

    def test_an_import_into_a_shared_account_guesses_no_private_category(self):
        self.ann.add("-30", "--payee=Mailorder", "--category=Geheimes", account="Geheimkonto")
        self.ann.add("-30", "--payee=Drugstore", "--category=Health", account="Geheimkonto")
        import_csv(self.ann, "Giro", (-1, "Mailorder", -12), (-1, "Drugstore", -5))
        self.ann.add("-1", "--payee=Mailorder", account="Geheimkonto")
        self.ann("review", "accept", "--all")
        self.assert_household_agrees()
        self.assertEqual(list_rows(self.ben, "all", "category"), [("",), ("",)])

    def test_statements_of_both_sides_meet_the_typed_transfer(self):
        self.ann.add("-500", "--to-account=Giro", account="Geheimkonto")
        self.assert_household_agrees()
        import_csv(self.ben, "Giro", (0, "Transfer Ann", "+500"), (0, "Transfer Ann", "+70"))
        self.assert_household_agrees()
        import_csv(
            self.ann, "Geheimkonto", (0, "Transfer Giro Geheim", -500), (0, "Transfer Giro Geheim", -70)
        )
        self.assert_household_agrees()
        self.assertEqual(self.ben.balances(), {"Giro": "570.00"})
        self.assertEqual(len(self.ann("list")), 4)
        self.assertEqual(sum_categories(self.ann, "all"), {})
        self.assertEqual(list_review_kinds(self.ann), [])

    def test_an_account_goes_private_and_back(self):
        ann, laptop = self.ann, self.add_second_computer()
        ann("account", "add", "Spar Geheim", "--owner=Ann", "--balance=200", "--view=household")
        booking = ann.add("-9", "--payee=Geheimarzt", "--category=Geheimkur", account="Spar Geheim")
        ann.add("-100", "--to-account=Giro", "--note=Geheim", account="Spar Geheim")
        ann.add("-60", "--payee=Market", "--for=Ann;Ben", account="Spar Geheim")
        receipt = ann.home / "Geheim.png"
        subprocess.run(["convert", "-size", "8x8", "xc:white", receipt], check=True)
        ann("receipts", "add", booking, receipt)
        for device in (ann, self.ben, laptop):
            device("sync")
        laptop("edit", booking, "--note=Geheim from the laptop")
        self.ben("edit", booking, "--amount=-10")
        self.ben("sync")

        ann("account", "edit", "Spar Geheim", "--private=yes")
        self.assert_household_agrees(laptop)
        self.assertEqual(self.ben.balances(), {"Giro": "100.00"})
        self.assertEqual(list_debts(self.ben), [("Ben", "Ann", "30.00")])
        self.assertNotIn(SECRET.encode(), read_files(self.member(ann)))
        for device in (ann, laptop):
            self.assertEqual(device.balances()["Spar Geheim"], "30.00")
            self.assertEqual(device.booking(booking)["note"], "Geheim from the laptop")

        laptop("account", "edit", "Spar Geheim", "--private=no")
        for device in (laptop, ann, self.ben, laptop):
            device("sync")
        self.assertEqual(self.ben.balances(), {"Giro": "100.00", "Spar Geheim": "30.00"})
        self.assertEqual(self.ben("list"), ann("list", "--view=household"))
        self.assertEqual(len(self.ben("list")), 4)
        self.assertEqual(list_debts(self.ben), [("Ben", "Ann", "30.00")])
        for device in (ann, self.ben):
            device("receipts", "save", device("receipts", booking)[0]["id"], device.home / "copy")
        self.assertEqual((self.ben.home / "copy").read_bytes(), (ann.home / "copy").read_bytes())

    def test_a_restored_server_does_not_share_private_names_again(self):
        ann, backup = self.ann, self.server.scratch / "backup"
        ann("account", "add", "Spar Geheim", "--view=household")
        ann.add("-9", "--payee=Geheimarzt", account="Spar Geheim")
        ann.add("-5", "--payee=Bakery", account="Spar Geheim")
        ann("sync")
        self.server.admin("backup", backup)
        ann("account", "edit", "Spar Geheim", "--private=yes")
        self.assert_household_agrees()

        self.server.stop()
        self.server.admin("restore", backup)
        self.server.start()
        self.ben("sync")
        self.ben.add("-2", "--payee=Bakery")
        self.assert_household_agrees()
        self.assertEqual(list_rows(self.ben, "all", "payee"), [("Bakery",)])
        self.assertEqual(list_rows(ann, "mine", "payee"), [("Bakery",), ("Geheimarzt",)])

    def test_the_names_of_a_booking_that_never_synced_are_not_sent(self):
        booking = self.ben.add("-5", "--payee=Surprise", "--tags=Surprise", "--category=Surprise")
        self.ben("delete", booking)
        self.ann.add("-5", "--payee=Geheim", "--view=household", account="Geheimkonto")
        self.assert_household_agrees()
        self.assertNotIn(b"Surprise", read_files(self.ann))

        self.ben("restore", booking)
        self.assert_household_agrees()
        self.assertEqual(self.ann.booking(booking)["payee"], "Surprise")

    def test_exports_name_private_data_and_can_leave_it_out(self):
        self.ann.add("-500", "--to-account=Giro", "--payee=Geheim", account="Geheimkonto")
        moved = self.ann.add("-5", "--note=Geheim", account="Geheimkonto")
        self.ann("edit", moved, "--note=Geheim again")
        self.ann("sync")
        self.ann("edit", moved, "--account=Giro", "--amount=0", "--note=")
        self.ann("sync")
        for index, command in enumerate((["export"], ["export", "--format=ledger"], ["backup", "save"])):
            whole, household = (self.ann.home / f"{name}-{index}" for name in ("whole", "household"))
            self.assertIn("private accounts", self.ann.attempt(*command, whole).stderr)
            self.assertEqual(self.ann.attempt(*command, household, "--view=household").stderr, "")
            self.assertIn(SECRET.encode(), whole.read_bytes())
            self.assertNotIn(SECRET.encode(), household.read_bytes())

        copy = self.device()
        copy("init", "--currency=EUR")
        copy("import", self.ann.home / "whole-0")
        self.assertEqual(copy.balances()["Giro"], "500.00")
        journal = ["ledger", "-f", self.ann.home / "whole-1", "balance", "--flat", "--no-total", "Giro"]
        self.assertIn("500.00", subprocess.run(journal, capture_output=True, text=True, check=True).stdout)

    def test_a_separate_book_comes_back_as_private_accounts(self):
        other = self.device()
        other("init", "--currency=EUR")
        other("account", "add", "Geheimdepot", "--balance=70")
        other.add("-7", "--payee=Geheimbank", f"--date={day(1)}", account="Geheimdepot")
        self.ann("account", "add-book", other.book)
        self.assertIn("already", self.ann.refuse("account", "add-book", other.book))
        self.assert_household_agrees()
        self.assertEqual(get_balances(self.ann, "mine"), {"Geheimdepot": "63.00", "Geheimkonto": "1000.00"})


if __name__ == "__main__":
    unittest.main()
