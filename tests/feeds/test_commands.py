"""The commands for feeds and rates, against servers on loopback."""

import base64
import os
import subprocess
import unittest
from pathlib import Path

from feed_servers import (
    GATEWAY_TIMEOUT,
    Account,
    EnableBankingServer,
    SimpleFinServer,
    days_ago,
    to_timestamp,
)
from feed_user import FeedUser
from kassa_server import KassaServer


def create_account(name="Checking", **options):
    account = Account(name, **options)
    account.add_line(days_ago(60), "-41.17", "GREEN GROCER")
    account.add_line(days_ago(9), "-18.03", "BOOK NOOK")
    account.add_line(days_ago(5), "-62.40", "FUEL STOP")
    account.add_line(days_ago(2), "-3.50", "CORNER CAFE")
    account.add_line(days_ago(2), "-3.50", "CORNER CAFE")
    account.add_line(days_ago(1), "-20.00", "DINER", is_pending=True)
    return account


class Commands(unittest.TestCase):
    def create_user(self, currency="USD"):
        user = self.enterContext(FeedUser())
        user.run_cli("init", "--currency", currency)
        return user

    def test_simplefin_adds_each_line_once(self):
        account = create_account()
        server, user = self.enterContext(SimpleFinServer(account)), self.create_user()
        rows = "".join(f"{line.date},{line.amount},Card {line.payee} 4711\n" for line in account.lines[:3])
        (user.home / "earlier.csv").write_text("Date,Amount,Description\n" + rows)
        user.run_cli("import", user.home / "earlier.csv", "--account", "Main")
        feed_id = user.add_simplefin(server)
        self.assertIn("someone else may have", user.get_cli_error("feeds", "add", "simplefin"))
        self.assertEqual(user.run_cli("feeds", "fetch"), {"added": 2, "duplicates": 3, "warnings": []})

        account.lines[2].payee = "SHELL OIL 5731"
        self.assertEqual(user.run_cli("feeds", "fetch")["added"], 0)
        account.lines[2].payee = "FUEL STOP"
        user.run_cli("feeds", "remove", feed_id)
        server.link_count += 1
        user.add_simplefin(server)
        self.assertEqual(user.run_cli("feeds", "fetch")["added"], 0)
        self.assertEqual(user.get_balances(), {"Main": account.get_balance()})

        user.run_cli("delete", user.run_cli("list")[0]["id"])
        server.link_count += 1
        self.assertEqual(user.run_cli("feeds", "fetch")["added"], 0)
        for path in filter(lambda path: path.is_file(), user.home.rglob("*")):
            self.assertNotIn(server.PASSWORD.encode(), path.read_bytes(), path)

    def test_link_to_an_account_with_few_lines(self):
        checking, savings, other = (
            create_account(),
            Account("Savings", opening=500),
            Account("Other", opening=70),
        )
        for account in (savings, other):
            account.add_line(days_ago(30), "-5.00", "MONTHLY FEE")
            account.add_line(days_ago(3), "0.42", "INTEREST")
        server, user = self.enterContext(SimpleFinServer(checking, other, savings)), self.create_user()
        rows = "".join(f"{line.date},{line.amount},Card {line.payee}\n" for line in checking.lines[:2])
        for name, text in [
            ("Main", "Date,Amount,Description\n" + rows),
            ("Reserve", f"Date,Amount,Description,Balance\n{days_ago(30)},-5.00,Fee,495.00\n"),
        ]:
            (user.home / "earlier.csv").write_text(text)
            user.run_cli("import", user.home / "earlier.csv", "--account", name)
        user.add_simplefin(server)
        user.run_cli("feeds", "fetch")
        self.assertEqual(user.get_balances(), {"Main": "871.40", "Reserve": "495.42", "Other": "65.42"})

        checking.add_line(days_ago(4), "-17.00", "BACKDATED")
        result = user.run_cli("feeds", "fetch")
        self.assertEqual((result["added"], result["warnings"]), (1, []))
        self.assertEqual(user.get_balances()["Main"], "854.40")
        self.assertEqual(user.run_cli("review", "--doubts"), [])

    def test_earlier_file_with_purchase_dates(self):
        account, rows = Account("Checking"), "Date,Amount,Description\n"
        for index, payee in enumerate(["GROCER", "BAKERY", "CINEMA", "PHARMACY", "FLORIST", "BUTCHER"]):
            account.add_line(days_ago(40 - 5 * index), f"-1{index}.25", f"POS {payee}")
            rows += f"{days_ago(41 - 5 * index)},-1{index}.25,{payee}\n"
        server, user = self.enterContext(SimpleFinServer(account)), self.create_user()
        (user.home / "earlier.csv").write_text(rows)
        user.run_cli("import", user.home / "earlier.csv", "--account", "Main")
        user.add_simplefin(server)
        for _ in range(2):
            self.assertEqual(user.run_cli("feeds", "fetch")["added"], 0)
            self.assertEqual(user.run_cli("review", "--doubts"), [])
        self.assertEqual(user.get_balances(), {"Main": "923.50"})

        # The next week's first fetch has the same first line again.
        server.today = days_ago(-7)
        account.add_line(days_ago(0), "-3.50", "POS KIOSK")
        driver = Path(os.environ["G_TEST_BUILDDIR"]) / "feeds/fetch-driver"
        timestamp = f"{to_timestamp(server.today, 13)}\n"
        subprocess.run([driver, user.book], env=user.env, input=timestamp, text=True, check=True)
        self.assertEqual(user.run_cli("review", "--doubts"), [])
        self.assertEqual(user.get_balances(), {"Main": "920.00"})

    def test_failures_have_a_state(self):
        server, other = (self.enterContext(SimpleFinServer(create_account())) for _ in range(2))
        user = self.create_user()
        for token, expected in [
            ("nonsense", "not a SimpleFIN"),
            (base64.b64encode(server.url.replace("http", "httpx").encode()).decode(), "https://"),
        ]:
            user.env["KASSA_FEED_TOKEN"] = token
            self.assertIn(expected, user.get_cli_error("feeds", "add", "simplefin"))
        user.add_simplefin(server)
        for server.fault, expected in [
            ((302, "", {"Location": f"{other.url}/simplefin/accounts"}), "redirect"),
            (GATEWAY_TIMEOUT, "HTTP status 524"),
            ((402, ""), "unpaid"),
            ((403, "Forbidden"), "revoked"),
        ]:
            self.assertIn(expected, user.get_cli_error("feeds", "fetch"))
            self.assertIn(expected, user.run_cli("feeds")[0]["problem"])
        self.assertEqual(other.requests, [])

        server.fault = "missing data"
        self.assertEqual(user.run_cli("feeds", "fetch")["warnings"], ["Checking: Incomplete"])
        server.fault = None
        for _ in range(17):
            user.run_cli("feeds", "fetch")
        self.assertEqual(len(user.list_lines("Checking")), 5)
        self.assertIn("rate limit", user.get_cli_error("feeds", "fetch"))
        self.assertEqual(sum(request.method == "GET" for request in server.requests), 24)

    def test_token_is_not_spent_without_a_keyring(self):
        server, user = self.enterContext(SimpleFinServer()), self.create_user()
        user.env |= {"DBUS_SESSION_BUS_ADDRESS": "disabled:", "KASSA_FEED_TOKEN": server.create_token()}
        self.assertIn("keyring", user.get_cli_error("feeds", "add", "simplefin"))
        self.assertEqual(server.requests, [])

    def test_two_members_and_a_private_feed(self):
        host, joint = self.enterContext(KassaServer("--open-signup")), create_account()
        ann, ben = self.create_user(), self.enterContext(FeedUser())
        ann.run_cli("signup", "--server", host.url, "--email", "ann@example.org")
        ann.run_cli("share")
        ben.run_cli("join", ann.run_cli("invite")["link"], "--email", "ben@example.org", "--signup")
        server = self.enterContext(SimpleFinServer(joint))
        for user in (ann, ben):
            server.link_count += 1
            user.add_simplefin(server)
            user.run_cli("feeds", "fetch")
            joint.add_line(days_ago(2), "-3.50", "CORNER CAFE")
        joint.lines.pop()
        for user in (ann, ben, ann):
            user.run_cli("sync")

        secret = Account("Checking", opening=7)
        secret.add_line(days_ago(3), "-99.00", "JEWELLER")
        ann.add_simplefin(self.enterContext(SimpleFinServer(secret)), "--private=yes")
        self.assertEqual(ann.run_cli("feeds", "fetch")["added"], 1)
        for user in (ann, ben):
            user.run_cli("sync")
            self.assertEqual(len(user.list_lines("Checking")), 6)
            self.assertEqual(user.run_cli("review", "--doubts"), [])
        self.assertEqual(ben.get_balances(), {"Checking": joint.get_balance()})
        self.assertEqual(len(ann.get_balances()), 2)
        for path in ben.home.glob("book.kassa*"):
            self.assertNotRegex(path.read_bytes(), rb"(?i)jeweller|prairie")

    def test_enable_banking_consent(self):
        account = create_account("Giro", currency="EUR", iban="DE02120300000000202051")
        server, user = self.enterContext(EnableBankingServer(account)), self.create_user("EUR")
        user.run_cli("account", "add", "Ours", "--number", account.iban)
        feed_id = user.connect_enable_banking(server, "add", "enable-banking")
        self.assertEqual(user.run_cli("feeds", "fetch")["added"], 5)
        self.assertIn(user.run_cli("feeds")[0]["consent_ends"], (str(days_ago(-180)), str(days_ago(-179))))
        server.consent_end = days_ago(1)
        self.assertIn("consent at the bank has ended", user.get_cli_error("feeds", "fetch"))
        user.connect_enable_banking(server, "reconnect", feed_id)
        self.assertEqual(user.run_cli("feeds", "fetch"), {"added": 0, "duplicates": 4, "warnings": []})
        self.assertEqual(user.get_balances(), {"Ours": account.get_balance()})
        user.run_cli("feeds", "remove", feed_id)
        self.assertEqual((server.requests[-1].method, user.run_cli("feeds")), ("DELETE", []))

    def test_reference_rates(self):
        user = self.create_user("GBP")
        user.run_cli("account", "add", "Dollars", "--currency=USD")
        for age in (400, 100):
            user.run_cli(
                "add", "--account=Dollars", "--amount=-100", "--category=Travel", "--date", days_ago(age)
            )
        self.assertEqual(user.ecb.requests, [])

        def get_spending():
            return user.run_cli("report", "spending", "--from", days_ago(500))[0]["amount"]

        self.assertGreater(user.run_cli("rates", "fetch")["count"], 800)
        self.assertEqual(get_spending(), "128.00")
        user.run_cli("rates", "set", "USD", "0.5", "--date", days_ago(400))
        user.run_cli("rates", "fetch")
        self.assertEqual(get_spending(), "114.00")
        self.assertEqual(
            [request.path for request in user.ecb.requests],
            ["/eurofxref-hist.zip", "/eurofxref-hist-90d.xml"],
        )

        path = user.home / "eurofxref.csv"
        path.write_text("Date, USD, JPY, \n13 April 2026, 1.1684, 186.75, \n")
        self.assertEqual(user.run_cli("rates", "import", path), {"count": 2})
        for text in ("<html>Maintenance</html>", "Date,USD,JPY,\n2026-04-13,1.1684,18"):
            path.write_text(text)
            self.assertIn("not a file of the ECB", user.get_cli_error("rates", "import", path))


if __name__ == "__main__":
    unittest.main()
