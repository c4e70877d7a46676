"""Helpers for the tests that totals are right in any order of work."""

import datetime
import itertools

from household import HouseholdTest

_file_numbers = itertools.count()


def day(offset):
    return str(datetime.date.today() + datetime.timedelta(days=offset))


def import_csv(device, account, *lines, header="Date,Payee,Amount"):
    """Each line starts with its date's offset from today, its payee and its amount."""
    rows = ""
    for offset, payee, amount, *cells in lines:
        # A plain integer could be in cents.
        decimals = "" if "." in str(amount) else ".00"
        rows += ",".join((day(offset), payee, f"{amount}{decimals}", *map(str, cells))) + "\n"
    return import_text(device, account, f"{header}\n{rows}")


def import_with_balances(device, account, *lines):
    return import_csv(device, account, *lines, header="Date,Payee,Amount,Balance")


def import_ofx(device, account, *lines):
    entries = "".join(
        f"<STMTTRN><TRNTYPE>DEBIT<DTPOSTED>{day(offset).replace('-', '')}<TRNAMT>{amount}"
        f"<FITID>{bank_id}<NAME>{name}</STMTTRN>"
        for offset, name, amount, bank_id in lines
    )
    statement = f"<STMTRS><CURDEF>EUR<BANKTRANLIST>{entries}</BANKTRANLIST></STMTRS>"
    return import_text(
        device, account, f"OFXHEADER:100\n\n<OFX><BANKMSGSRSV1>{statement}</BANKMSGSRSV1></OFX>"
    )


def import_text(device, account, text):
    path = device.home / f"statement-{next(_file_numbers)}"
    path.write_text(text, encoding="utf-8")
    return device("import", path, "--account", account)


def add_schedule(device, amount, offset, *words):
    return device("schedules", "add", "--account=Giro", f"--amount={amount}", "--date", day(offset), *words)[
        "id"
    ]


def list_review_kinds(device):
    return [item["kind"] for item in device("review", "--doubts")]


def answer_only_item(device, answer):
    items = device("review", "--doubts")
    assert len(items) == 1, items
    device("review", "answer", items[0]["id"], answer)


def list_bookings(device, *names):
    return sorted(tuple(row[name] or "" for name in names) for row in device("list"))


def list_debts(device):
    return [(row["from"], row["to"], row["amount"]) for row in device("debts")]


class LedgerTest(HouseholdTest):
    def assert_state(self, devices, balances, review=()):
        if len(devices) > 1:
            self.assert_converge(*devices)
        for device in devices:
            self.assertEqual(device.balances(), balances)
            self.assertEqual(list_review_kinds(device), list(review), device("review", "--doubts"))
