"""A year of daily fetches with all faults ends at the bank's balances, with each line once."""

import os
import random
import subprocess
import unittest
from decimal import Decimal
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

# The consent, the outage and the change of protocol version scale with DAY_COUNT.
DAY_COUNT = int(os.environ.get("KASSA_FEED_DAYS", "365"))
PAYEES = ["CORNER CAFE", "GREEN GROCER", "CITY TRANSIT", "FUEL STOP", "BOOK NOOK", ""]
COMMON_FAULTS = [GATEWAY_TIMEOUT, (200, "<html>Sign in to the Wi-Fi</html>"), (200, ""), (429, "Too many")]
SIMPLEFIN_FAULTS = ["missing data", "needs attention", (402, "Payment required"), *COMMON_FAULTS]
ENABLE_BANKING_FAULTS = [
    "empty pages",
    "repeated page",
    "endless pages",
    "no balance",
    "account error",
    "rate limit",
    *COMMON_FAULTS,
]


def add_activity(account, day, generator):
    """Lines can be pending, equal to another of their day, or dated before the last fetch."""
    for line in account.lines:
        if line.is_pending and generator.random() < 0.5:
            line.is_pending, line.date, line.amount = False, day, line.amount - generator.choice([0, 2])
    if generator.random() < 0.7:
        amount = generator.choice([Decimal("-3.50"), Decimal(-generator.randrange(100, 9000)) / 100])
        payee = generator.choice(PAYEES)
        for _ in range(generator.choice([1, 1, 1, 2])):
            account.add_line(day, amount, payee, generator.random() < 0.3)
    if day.day == 1:
        account.add_line(day, "900.00", "ACME PAYROLL")


class SimulatedYear(unittest.TestCase):
    def test_each_line_counts_once(self):
        generator = random.Random(int(os.environ.get("KASSA_SEED", "1")))
        accounts = [
            Account("Checking"),
            Account("Visa"),
            Account("Giro", "EUR", "DE02120300000000202051"),
            Account("Tagesgeld", "EUR"),
        ]
        simplefin = self.enterContext(SimpleFinServer(*accounts[:2]))
        enable_banking = self.enterContext(EnableBankingServer(*accounts[2:]))
        user = self.enterContext(FeedUser())
        user.run_cli("init", "--currency=USD")
        user.add_simplefin(simplefin)
        enable_banking.today = days_ago(DAY_COUNT)
        enable_banking.CONSENT_DAYS = DAY_COUNT * 180 // 365
        feed_id = user.connect_enable_banking(enable_banking, "add", "enable-banking")
        command = [Path(os.environ["G_TEST_BUILDDIR"]) / "feeds/fetch-driver", user.book]
        driver = self.enterContext(
            subprocess.Popen(command, env=user.env, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
        )

        warnings = []
        for age in range(DAY_COUNT, -1, -1):
            day = simplefin.today = enable_banking.today = days_ago(age)
            for account in accounts:
                add_activity(account, day, generator)
                # Lines that the bank books after yesterday's fetch, with yesterday's date.
                if age < DAY_COUNT and generator.random() < 0.1:
                    account.add_line(days_ago(age + 1), "-3.50", "CORNER CAFE")
            simplefin.fault = enable_banking.fault = None
            if (day - enable_banking.consent_end).days == 2:
                user.connect_enable_banking(enable_banking, "reconnect", feed_id)
                print("reconnected", file=driver.stdin)
            if age > 0 and generator.random() < 0.25:
                simplefin.fault = generator.choice(SIMPLEFIN_FAULTS)
                enable_banking.fault = generator.choice(ENABLE_BANKING_FAULTS)
            if 100 < age * 365 / DAY_COUNT < 150:
                simplefin.fault = GATEWAY_TIMEOUT
            # A line that the service delivers a month after its date. Monday's fetch requests it.
            if day.weekday() == 0 and not simplefin.fault:
                accounts[0].add_line(days_ago(age + 30), "-7.10", "LATE SHOP")
            simplefin.link_count += generator.random() < 0.03
            simplefin.version = 1 if age * 365 / DAY_COUNT > 200 else 2
            print(to_timestamp(day, 13), file=driver.stdin, flush=True)
            warnings.append(driver.stdout.readline().strip())
        driver.stdin.close()

        self.assertEqual(driver.wait(), 0)
        self.assertGreater(sum(map(bool, warnings)), DAY_COUNT * 100 // 365)
        self.assertEqual(user.get_balances(), {account.name: account.get_balance() for account in accounts})
        for account in accounts:
            expected = sorted((str(line.date), f"{line.amount:.2f}") for line in account.list_booked_lines())
            self.assertEqual(user.list_lines(account.name), expected)
        self.assertEqual(user.run_cli("review", "--doubts"), [])
        self.assertEqual(warnings[-1], "")
        self.assertEqual([text for text in warnings if "balances differ" in text], [])


if __name__ == "__main__":
    unittest.main()
