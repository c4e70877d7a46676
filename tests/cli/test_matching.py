"""Nothing counts twice: across formats, across accounts, and beside what the book has."""

import struct
import unittest
import zipfile

from kassa_cli import DeviceTest

GIRO, SAVINGS = "DE00111122220033334444", "DE00111122220055556666"
MARCH = [
    ("2024-03-01", "-800.00", "Landlord", "Rent"),
    ("2024-03-04", "-4.20", "Bakery", "Bread"),
    ("2024-03-04", "-4.20", "Bakery", "Bread"),
    ("2024-03-15", "1500.00", "Employer", "Pay"),
    ("2024-03-28", "-30.00", "Garage", "Fuel"),
]


def csv(lines, iban=None):
    title = f"IBAN;{iban}\n\n" if iban else ""
    rows = "".join(";".join((*line, "")[:5]) + ";Card\n" for line in lines)
    return f"{title}Date;Amount;Payee;Description;Counterparty IBAN;Type\n{rows}"


def camt(lines, iban=GIRO):
    def entry(date, amount, name, purpose, other=""):
        mark, role = ("DBIT", "Cdtr") if amount[0] == "-" else ("CRDT", "Dbtr")
        return (
            f'<Ntry><Amt Ccy="EUR">{amount.lstrip("-")}</Amt><CdtDbtInd>{mark}</CdtDbtInd>'
            f"<BookgDt><Dt>{date}</Dt></BookgDt><NtryDtls><TxDtls><RltdPties><{role}><Nm>{name}</Nm></{role}>"
            f"<{role}Acct><Id><IBAN>{other}</IBAN></Id></{role}Acct></RltdPties>"
            f"<RmtInf><Ustrd>{purpose}</Ustrd></RmtInf></TxDtls></NtryDtls>"
            "<AddtlNtryInf>SEPA</AddtlNtryInf></Ntry>"
        )

    return (
        f"<Document><BkToCstmrStmt><Stmt><Acct><Id><IBAN>{iban}</IBAN></Id></Acct>"
        f"{''.join(entry(*line) for line in lines)}</Stmt></BkToCstmrStmt></Document>"
    )


def qif(account, *records):
    return f"!Account\nN{account}\n^\n!Type:Bank\n" + "".join(
        f"D3/14/24\n{fields}\n^\n" for fields in records
    )


class MatchingTest(DeviceTest):
    def setUp(self):
        self.kassa = self.device_with_book()

    def load(self, text, *words):
        path = self.kassa.home / "statement"
        path.write_text(text, encoding="utf-8")
        return self.kassa("import", path, *words)

    def spending(self):
        return [row["amount"] for row in self.kassa("report", "categories")]

    def test_a_csv_then_the_same_month_as_camt_and_mt940(self):
        self.load(csv(MARCH[:4]), "--account", "Giro")
        self.assertEqual(self.load(camt(MARCH))["added"], 1)
        mt940 = ":20:1\n:25:11112222/33334444\n:61:240328D30,NTRF\n:86:106?00KARTE?20SVWZ+Fuel?32Garage\n"
        self.assertEqual(self.load(mt940)["added"], 0)
        self.assertEqual(self.kassa.balances(), {"Giro": "661.60"})

    def test_rules_match_the_banks_spelling_and_the_merchants_name(self):
        self.kassa("rule", "add", "--if-payee", "Amazon", "--category", "Books")
        self.kassa("rule", "add", "--if-payee", "SAGT DANKE", "--category", "Food")
        lines = [("2024-03-01", "-1.00", "AMZN Mktp DE*2K4LM0"), ("2024-03-02", "-2.00", "REWE SAGT DANKE")]
        self.load(csv([(*line, "") for line in lines]), "--account", "Giro")
        rows = [(row["payee"], row["category"]) for row in self.kassa("list")]
        self.assertEqual(rows, [("REWE", "Food"), ("Amazon", "Books")])

    def test_another_format_finds_bookings_that_have_other_dates_than_the_bank(self):
        self.kassa.add("-800", "--date=2024-02-28")
        self.kassa.add("-30", "--date=2024-03-30")
        self.assertEqual(self.load(csv(MARCH), "--account", "Giro")["added"], 3)
        pay = next(row["id"] for row in self.kassa("list") if row["amount"] == "1500.00")
        self.kassa("edit", pay, "--date=2024-04-01")
        self.assertEqual(self.load(camt(MARCH), "--account", "Giro")["added"], 0)
        # A second payment, on the day that was typed for the first.
        self.assertEqual(self.load(camt([("2024-03-30", "-30.00", "Garage", "Fuel")]))["added"], 1)

    def test_another_number_is_remembered_for_the_chosen_account(self):
        self.load(camt(MARCH[:1]), "--account", "Giro")
        self.assertTrue(self.load(camt(MARCH[1:3], "4711"), "--account", "Giro")["warnings"])
        self.assertEqual(self.load(camt(MARCH[3:], "4711"))["warnings"], [])
        self.assertEqual(self.kassa.balances(), {"Giro": "661.60"})

    def test_lines_find_what_a_schedule_posted_and_another_app_had(self):
        self.kassa(
            "schedules",
            "add",
            "--account",
            "Giro",
            "--amount=-800",
            "--date",
            "2024-03-02",
            "--automatic",
            "yes",
        )
        self.kassa("schedules", "run", "--date", "2024-03-20")
        self.load(qif("Giro", "T1500.00\nCX\nPWork\nLSalary"))
        self.assertEqual(self.load(camt(MARCH), "--account", "Giro")["added"], 3)
        self.assertEqual(self.kassa.balances(), {"Giro": "661.60"})

    def test_both_sides_become_one_in_either_order(self):
        files = [
            csv([("2024-03-14", "-100.00", "Me", "Put aside", SAVINGS)], GIRO),
            camt([("2024-03-15", "100.00", "Me", "Put aside")], SAVINGS),
        ]
        for known in True, False:
            for order in files, files[::-1]:
                with self.subTest(known=known, first=order[0][:5]):
                    self.kassa = self.device_with_book()
                    for iban in [GIRO, SAVINGS] if known else []:
                        self.kassa("account", "add", iban, "--number", iban)
                    for text in order * 2:
                        self.load(text)
                    self.assertEqual(
                        self.kassa.balances(), {"Giro": "0.00", GIRO: "-100.00", SAVINGS: "100.00"}
                    )
                    self.assertEqual(self.spending(), [])

    def test_equal_amounts_alone_make_no_transfer(self):
        self.load(camt([("2024-03-14", "-100.00", "Dentist", "Bill")]))
        self.assertEqual(self.load(camt([("2024-03-14", "100.00", "Aunt", "Gift")], SAVINGS))["transfers"], 0)

    def test_a_transfer_is_doubted_only_against_a_line_that_could_be_it(self):
        self.kassa("account", "add", "Wallet", "--kind", "cash")
        self.kassa.add("-100", "--to-account=Wallet", "--date=2024-04-14")
        for amount, text, n_doubts in ("-104.14", "Shoes", 0), ("-104.95", "Umbuchung", 1):
            result = self.load(csv([("2024-04-15", amount, "Alder", text)]), "--account", "Giro", "--dry-run")
            self.assertEqual(result.get("doubts", 0), n_doubts)

    def test_withdrawals_and_payoffs_are_transfers_unless_declined(self):
        self.kassa("account", "add", "Wallet", "--kind", "cash")
        self.kassa("account", "add", "Card", "--kind", "card")
        text = csv(
            [
                ("2024-03-01", "-50.00", "Musterbank", "Bargeldauszahlung"),
                ("2024-03-01", "-2.00", "Musterbank", "ATM fee"),
                ("2024-03-02", "-70.00", "Musterbank", "Kreditkartenabrechnung"),
            ]
        )
        self.assertEqual(self.load(text, "--account", "Giro", "--no-transfers", "--dry-run")["transfers"], 0)
        self.assertEqual(self.load(text, "--account", "Giro")["transfers"], 2)
        card = csv(
            [("2024-02-20", "-70.00", "Shop", "Shoes"), ("2024-03-04", "70.00", "Payment", "Thank you")]
        )
        self.assertEqual(self.load(card, "--account", "Card")["added"], 1)
        self.assertEqual(self.kassa.balances(), {"Giro": "-122.00", "Wallet": "50.00", "Card": "0.00"})
        self.assertEqual(sorted(self.spending()), ["-2.00", "-70.00"])

    def test_a_qif_transfer_under_both_accounts_is_one(self):
        out, back = (
            qif("Giro", "T-5.00\nL[Savings]\nC*", "T-5.00\nL[Savings]"),
            qif("Savings", *["T5.00\nL[Giro]"] * 2),
        )
        for files in [back + out], [out, back], [back, out]:
            with self.subTest(len(files)):
                self.kassa = self.device_with_book()
                for text in files * 2:
                    self.load(text)
                self.assertEqual(self.kassa.balances(), {"Giro": "-10.00", "Savings": "10.00"})
                self.assertEqual(self.spending(), [])

    def test_a_qif_split_that_holds_a_transfer_moves_each_account_once(self):
        self.load(
            qif("Giro", "T-10.00\nS[Savings]\n$-9.00\nSFood\n$-1.00") + qif("Savings", "T9.00\nL[Giro]")
        )
        self.assertEqual(self.kassa.balances(), {"Giro": "-10.00", "Savings": "9.00"})

    def test_split_parts_that_cancel_go_in_in_any_order(self):
        parts = ["SFood\n$-4.00", "SGifts\n$4.00"]
        self.load(qif("Giro", *("T0.00\n" + "\n".join(order) for order in (parts, parts[::-1]))))
        self.assertEqual(sorted(self.spending()), ["-8.00", "8.00"])

    def test_expenses_take_the_usual_shares_and_category(self):
        for name in "AB":
            self.kassa("person", "add", name)
        self.kassa("account", "add", "Own", "--owner", "A", "--number", GIRO)
        self.kassa("debts", "usual", "A;B", "--from", "2024-03-02")
        self.kassa.add("-1", "--date", "2024-01-01", "--payee", "Garage", "--category", "Car")
        self.load(camt(MARCH[:1] + MARCH[4:]))
        self.assertEqual([(row["from"], row["amount"]) for row in self.kassa("debts")], [("B", "15.00")])
        self.assertEqual(self.kassa("list")[0]["category"], "Car")

    def test_a_zip_of_overlapping_statements(self):
        path = self.kassa.home / "march.zip"
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("2.xml", camt(MARCH[1:]))
            archive.writestr("1.xml", camt(MARCH[:3]))
            archive.writestr("terms.txt", "Dear customer")
        whole = path.read_bytes()
        result = self.kassa("import", path)
        self.assertEqual((result["added"], result["read"]["sum"]), (5, "661.60"))
        self.assertIn("terms.txt", result["warnings"][0])

        too_large = bytearray(whole)
        for signature, offset in (b"PK\3\4", 22), (b"PK\1\2", 24):
            struct.pack_into("<I", too_large, whole.index(signature) + offset, 600 << 20)
        for content, cause in (whole[:-30], "cut off"), (too_large, "512 MiB"):
            path.write_bytes(content)
            self.assertIn(cause, self.kassa.refuse("import", path))


if __name__ == "__main__":
    unittest.main()
