"""A random book's sums, against what ledger makes of the same bookings."""

import random
import subprocess
import unittest
from collections import Counter
from decimal import Decimal

from kassa_cli import DeviceTest

ACCOUNTS = {
    "Giro": "EUR",
    "Cash": "EUR",
    "Savings": "EUR",
    "Card": "EUR",
    "Dollars": "USD",
    "Yen": "JPY",
    "Dinars": "KWD",
}
DIGITS = {"EUR": 2, "USD": 2, "JPY": 0, "KWD": 3}
CATEGORIES = ["Groceries", "Travel", "Gifts", "Salary"]


def ledger(journal, *arguments):
    return subprocess.check_output(["ledger", "--args-only", "-f", "-", *arguments], input=journal, text=True)


def ledger_balances(journal, *query):
    """By account and currency."""
    balances = Counter()
    printed = ledger(
        journal, "balance", "--flat", "--no-total", "--format", "%(account)|%(join(scrub(amount)))\n", *query
    )
    for line in printed.splitlines():
        account, amounts = line.rsplit("|", 1)
        for amount in amounts.split("\\n"):
            number, currency = amount.split()
            balances[account, currency] = Decimal(number)
    return balances


class LedgerTest(DeviceTest):
    def setUp(self):
        self.random = random.Random(7)
        self.kassa = self.device_with_book()
        for name, currency in list(ACCOUNTS.items())[1:]:
            self.kassa("account", "add", name, "--currency", currency)

    def export(self):
        self.kassa("export", "--format", "ledger", journal := self.kassa.home / "book.ledger")
        return journal.read_text()

    def amount(self, account, low=-99999, high=30000):
        return Decimal(self.random.randint(low, high)).scaleb(-DIGITS[ACCOUNTS[account]])

    def make_booking(self):
        """The options for kassa-cli, and the same as a journal entry that is written without Kassa."""
        date = f"2026-{self.random.randint(1, 12):02}-{self.random.randint(1, 28):02}"
        account, other = self.random.sample(sorted(ACCOUNTS), 2)
        currency = ACCOUNTS[account]
        if self.random.random() < 0.25:
            total = self.amount(account, high=-1)
            received = -total if ACCOUNTS[other] == currency else self.amount(other, low=1)
            words = ["--to-account", other, "--to-amount", str(received)]
            postings = [f"Assets:{other}  {received} {ACCOUNTS[other]}", "Exchange"]
        else:
            parts = [
                (self.random.choice(CATEGORIES), self.amount(account))
                for _ in range(self.random.choice([1, 1, 2, 4]))
            ]
            peers = [name for name in ACCOUNTS if name != account and ACCOUNTS[name] == currency]
            transfers = [(name, self.amount(account)) for name in peers if self.random.random() < 0.3]
            postings = [f"Category:{date[:7]}:{name}  {-amount} {currency}" for name, amount in parts]
            postings += [f"Assets:{name}  {-amount} {currency}" for name, amount in transfers]
            parts += [(f"[{name}]", amount) for name, amount in transfers]
            self.random.shuffle(parts)
            total = sum(amount for _, amount in parts)
            words = ["--to-account", ""]
            words += (
                [f"--split={name}={amount}" for name, amount in parts]
                if parts[1:]
                else ["--category", parts[0][0]]
            )
        entry = "\n    ".join([f"{date} Booking", f"Assets:{account}  {total} {currency}", *postings])
        return ["--account", account, f"--amount={total}", "--date", date, *words], entry

    def test_balances_and_category_sums_agree(self):
        entries = {}
        for step in range(150):
            words, entry = self.make_booking()
            if step % 10 == 9:
                self.kassa("delete", booking := self.random.choice(list(entries)))
                del entries[booking]
            else:
                command = ["edit", self.random.choice(list(entries))] if step % 4 == 3 else ["add"]
                entries[self.kassa(*command, *words)["id"]] = entry

        expected = ledger_balances("\n\n".join(entries.values()) + "\n", "^Assets", "^Category")
        actual = Counter(
            {
                (f"Assets:{row['account']}", row["currency"]): Decimal(row["balance"])
                for row in self.kassa("balance")
            }
        )
        for row in self.kassa("report", "categories"):
            actual[f"Category:{row['month']}:{row['category']}", row["currency"]] = -Decimal(row["amount"])
        self.assertGreater(len(expected), 50)
        self.assertGreater(sum(row["part_accounts"] is not None for row in self.kassa("list")), 10)
        self.assertEqual(actual, expected)

        journal = self.export()
        exported = ledger_balances(journal, "^Assets")
        for month in (f"2026-{number:02}" for number in range(1, 13)):
            sums = ledger_balances(journal, "--period", month.replace("-", "/"), "^Expenses", "^Income")
            for (account, currency), amount in sums.items():
                exported[f"Category:{month}:{account.split(':')[1]}", currency] = amount
        self.assertEqual(exported, expected)

    def test_text_stays_text(self):
        texts = [
            "(a",
            "* b  ; c",
            "a::b:",
            "a;b",
            "[2001-01-01]",
            "x:: 1/0",
            "Payee: d",
            "= e  9 EUR @ 2 USD",
            "é" * 150,
        ]
        for text in texts:
            self.kassa("account", "add", text, "--balance", "10")
            self.kassa.add(
                "-3", "--date=2026-05-05", "--payee", text, "--category", text, "--tags", text,
                "--note", f"{text}\n    Assets:Giro  1 EUR\n{text * 20}", account=text,
            )  # fmt: skip
        journal = self.export()
        self.assertEqual(list(ledger_balances(journal, "^Expenses").values()), [3] * len(texts))
        self.assertEqual(list(ledger_balances(journal, "^Assets").values()), [7] * len(texts))
        lines = ledger(journal, "register", "^Expenses", "--format", "%(date) %(payee)\n").splitlines()
        disarm = str.maketrans(":;[]", "：；［］")
        self.assertEqual(lines, [f"2026/05/05 {' '.join(text.translate(disarm).split())}" for text in texts])


if __name__ == "__main__":
    unittest.main()
