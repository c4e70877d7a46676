"""Feeds, rates and the inbox directory in the window."""

import os
import unittest

from feed_servers import Account, EnableBankingServer, SimpleFinServer, days_ago
from feed_user import FeedUser
from kassa_window import wait_until
from sample_receipts import write_pdf


def save_screenshot(user, name):
    if directory := os.environ.get("KASSA_SCREENSHOTS"):
        user.screenshot(f"{directory}/{name}.png")


def choose_path(user, title, path, button):
    user.choose_path(title, path, button)
    user.focus_window()


class Window(unittest.TestCase):
    def test_from_setup_token_to_categories(self):
        account = Account("Checking")
        for age, amount, payee in [
            (9, "-41.17", "WHOLE FOODS MKT 10233"),
            (4, "-15.49", "NETFLIX.COM"),
            (2, "-62.40", "SHELL OIL 5731"),
        ]:
            account.add_line(days_ago(age), amount, payee)
        server = self.enterContext(SimpleFinServer(account, Account("Savings")))
        user = self.enterContext(FeedUser())
        user.run_cli("init", "--currency=USD")
        user.start(user.book)
        user.click("button", "Connect a Bank…")
        user.click("list item", "Connect With SimpleFIN")
        user.find(name="Setup Token", state="focused")
        user.type(server.create_token() + "\n")
        user.find("button", "Import")
        save_screenshot(user, "link")
        user.assert_controls_are_named()
        user.click("button", "Import")
        user.find("label", "3 new bookings")
        save_screenshot(user, "review")
        self.assertEqual(user.get_balances(), {"Checking": account.get_balance(), "Savings": "1000.00"})
        user.click("button", "Accept All")
        user.find(name="Nothing to Review")
        self.assertEqual(
            [row["category"] for row in user.run_cli("list")], ["Transport", "Leisure", "Groceries"]
        )

        user.key("ctrl+z")
        user.find("button", "Accept All")
        user.key("ctrl+z")
        wait_until(lambda: user.get_balances() == {})

    def test_enable_banking_rates_and_inbox_directory(self):
        account = Account("Giro", "EUR", "DE02120300000000202051")
        account.add_line(days_ago(3), "-12.30", "REWE")
        server = self.enterContext(EnableBankingServer(account))
        user = self.enterContext(FeedUser(size=(360, 700) if "KASSA_NARROW" in os.environ else (1000, 700)))
        user.env["KASSA_ENABLE_BANKING_URL"] = server.url
        key_path, inbox = user.home / f"{server.APPLICATION_ID}.pem", user.home / "inbox"
        key_path.write_bytes(server.private_key)
        inbox.mkdir()
        user.run_cli("init", "--currency=USD")
        user.start(user.book)
        user.click("button", "Connect a Bank…")
        user.click("list item", "Inbox Folder")
        choose_path(user, "Inbox Folder", inbox, "Select")
        user.click("list item", "Connect With Enable Banking")
        user.click("list item", "Key File")
        choose_path(user, "Key File", key_path, "Open")
        user.point("text", "Country Code, Such as DE")
        save_screenshot(user, "application")
        user.type("de\n")
        user.find(name="Choose Your Bank")
        user.click("button", "Continue")
        user.find(name="Address From the Browser", state="focused")
        user.type(server.give_consent() + "\n")
        user.click("button", "Import")
        user.find("label", "1 new booking")

        user.click("button", "Set Up…")
        user.find("button", "Download")
        self.assertEqual(user.ecb.requests, [])
        user.click("button", "Download")
        wait_until(lambda: user.ecb.requests)

        heading, row = "Account,Date,Amount,Payee\n", f"Giro,{days_ago(1)},-7.25,Bakery\n"
        with (inbox / "statement.csv").open("w") as file:
            print(heading + row[:-10], end="", file=file, flush=True)
            write_pdf(
                [("Corner Market", ""), (f"{days_ago(1):%d.%m.%Y}", ""), ("SUMME EUR", "8,40")],
                inbox / "till.pdf",
            )
            user.find("button", "till.pdf")
            self.assertEqual(len(user.list_lines("Giro")), 1)
            file.write(row[-10:])
        (inbox / "copy.pdf").write_bytes((inbox / "till.pdf").read_bytes())
        wait_until(lambda: (str(days_ago(1)), "-7.25") in user.list_lines("Giro"))
        save_screenshot(user, "inbox")
        user.click("button", "till.pdf")
        user.click("button", "Add", state="sensitive")
        wait_until(lambda: len(user.list_lines("Giro")) == 3)
        user.wait_gone(name="From the Inbox Folder")
        self.assertEqual(
            sorted(path.name for path in inbox.iterdir()), ["copy.pdf", "statement.csv", "till.pdf"]
        )

        user.key("F10")
        user.find("menu")
        user.key("d")
        user.find("label", containing="End of consent: ")
        save_screenshot(user, "feeds")
        account.add_line(days_ago(0), "-1.00", "Kiosk")
        user.click("button", "Fetch Now")
        wait_until(lambda: len(user.list_lines("Giro")) == 4)


if __name__ == "__main__":
    unittest.main()
