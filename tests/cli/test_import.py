"""kassa-cli import and export."""

import csv
import unittest

from kassa_cli import DeviceTest
from sample_workbooks import write_workbook

STATEMENT = """Girokonto;DE00 1111 2222 3333 4444 55
Kontostand vom 31.03.2024:;1.000,00 €

Buchungstag;Status;Empfänger;Verwendungszweck;Betrag (€)
30.03.24;Vorgemerkt;Musterkiosk;;-1,00
15.03.24;Gebucht;Musterfirma;Lohn März;1.500,00
01.03.24;Gebucht;Musterbäckerei/Musterstadt//DE;;-4,20
"""


def write(device, text, name="statement.csv"):
    path = device.home / name
    path.write_text(text, encoding="utf-8")
    return path


def without_ids(rows):
    return sorted(sorted((k, v or "") for k, v in row.items() if k not in ("id", "sync")) for row in rows)


class QuestionTest(DeviceTest):
    UNSIGNED = "Date,Payee,Amount\n2024-{0}-14,Alder,5\n2024-{0}-15,Birch,7\n2024-{0}-16,Cedar,9\n"

    def test_an_answer_holds_only_for_its_account(self):
        device = self.device_with_book()
        march = write(device, self.UNSIGNED.format("03"))
        self.assertIn("--unsigned in|out", device.refuse("import", march, "--account=Card"))
        device("import", march, "--account=Card", "--unsigned=out")

        april = write(device, "Date,Payee,Amount\n2024-04-14,Elm,1\n2024-04-15,Fir,2\n2024-04-16,Oak,3\n")
        self.assertIn("--unsigned in|out", device.refuse("import", april, "--account=Other"))
        self.assertEqual(device("import", april, "--account=Card")["read"]["sum"], "-6.00")

    def test_a_short_file_is_read_like_the_accounts_earlier_ones(self):
        device = self.device_with_book()
        header = "Date,Description,Amount\n"
        march = "03/14/2024,Alder,5.50\n03/15/2024,Birch,7.20\n03/16/2024,PAYMENT THANK YOU,-9.00\n"
        device("import", write(device, header + march), "--account=Card")

        refund = write(device, header + "04/02/2024,Alder,-5.50\n")
        self.assertIn("--date-order", device.refuse("import", refund, "--account=Other"))
        result = device("import", refund, "--account=Card")["read"]
        self.assertEqual((result["first"], result["sum"]), ("2024-04-02", "5.50"))

    def test_an_account_number_may_be_a_uuid(self):
        device = self.device_with_book()
        number = "12345678-1234-1234-1234-123456789012"
        device("import", write(device, f"Account,Date,Payee,Amount\n{number},2024-03-14,Alder,-5.50\n"))
        self.assertEqual([booking["amount"] for booking in device("list")], ["-5.50"])

    def test_another_answer_does_not_add_the_lines_again(self):
        device = self.device_with_book()
        path = write(device, self.UNSIGNED.format("03"))
        device("import", path, "--account=Card", "--unsigned=in")
        self.assertIn("opposite signs", device.refuse("import", path, "--account=Card", "--unsigned=out"))
        for row in device("list"):
            device("delete", row["id"])
        self.assertEqual(device("import", path, "--account=Card", "--unsigned=out")["added"], 3)

        path = write(
            device,
            "Transaction date,Posted date,Payee,Amount\n"
            "2024-04-14,2024-04-16,Ash,5.10\n2024-04-15,2024-04-17,Fir,7\n",
        )
        device("import", path, "--account=Broker", "--unsigned=in", "--columns=date,-,payee,amount")
        columns = "--columns=purchase-date,date,payee,amount"
        self.assertIn(
            "opposite signs", device.refuse("import", path, "--account=Broker", "--unsigned=out", columns)
        )

        path = write(device, "Date,Payee,Amount,Fee\n2024-05-14,Elm,-50,1.50\n")
        device("import", path, "--account=Giro", "--fees=included")
        result = device("import", path, "--account=Giro", "--fees=added")
        self.assertEqual(result["added"], 0)
        self.assertIn("without its fee", result["warnings"][-1])

    def test_the_encoding_is_saved_with_the_account(self):
        device = self.device_with_book()
        path = device.home / "statement.csv"
        for day, payee, words in (14, "Żabka", ["--encoding=windows-1250"]), (15, "Łoś", []):
            path.write_text(f"Datum;Popis;Částka\n2024-03-{day};{payee};-5,00\n", encoding="cp1250")
            device("import", path, "--account=Giro", *words)
        self.assertEqual([row["payee"] for row in device("list")], ["Łoś", "Żabka"])

    def test_known_payees_give_the_signs(self):
        device = self.device_with_book()
        device("import", write(device, self.UNSIGNED.format("03")), "--account=Card", "--unsigned=out")
        result = device("import", write(device, self.UNSIGNED.format("05")), "--account=Other")
        self.assertEqual(result["read"]["sum"], "-21.00")

    def test_an_unknown_status_is_asked(self):
        device = self.device_with_book()
        path = write(device, "Date,Payee,Amount,Status\n2024-03-14,A,-5,Posted\n2024-03-15,B,-7,Disputed\n")
        self.assertIn("--unknown-status", device.refuse("import", path))
        device("import", path, "--account=Giro", "--unknown-status=review")
        (item,) = device("review", "--doubts")
        self.assertEqual(item["kind"], "import")
        device("review", "answer", item["id"], "keep")
        self.assertEqual((device("review", "--doubts"), len(device("list"))), ([], 2))

    def test_only_an_own_sheet_creates_categories(self):
        device = self.device_with_book()
        own = "date,account,payee,category,memo,amount\n2024-03-14,Purse,Stall,Beekeeping,wax,-5\n"
        bank = "Date,Value Date,Description,Category,Amount\n2024-03-15,2024-03-15,KIOSK 7,Misc Retail,-7\n"
        self.assertEqual(device("import", write(device, own))["categories"], "create")
        self.assertEqual(device("import", write(device, bank), "--account=Giro")["categories"], "existing")
        self.assertEqual([row["category"] for row in device("list")], [None, "Beekeeping"])

    def test_an_exchange_is_a_transfer(self):
        device = self.device_with_book()
        rows = "2024-03-14,Exchanged to GBP,-200.00,EUR\n2024-03-14,Exchanged from EUR,170.50,GBP\n"
        device("import", write(device, "Date,Description,Amount,Currency\n" + rows), "--account=Wallet")
        self.assertEqual(len({row["id"] for row in device("list")}), 1)


class EarlierImportTest(DeviceTest):
    """--columns puts into the book what a reader without knowledge of the format has put there."""

    def test_pockets_in_one_account_are_not_doubled(self):
        device = self.device_with_book()
        text = (
            "Date,Account,Payee,Amount,Balance\n2024-03-14,Main,Alder,-5,95\n2024-03-15,Main,Birch,-7,88\n"
            "2024-03-16,Trip,Cedar,-9,41\n2024-03-17,Trip,Elm,-1,40\n"
        )
        path = write(device, text)
        device("import", path, "--account=Both", "--columns=date,-,payee,amount,-")
        result = device("import", path, "--columns=date,account,payee,amount,balance")
        self.assertEqual(result["added"], 0)
        self.assertIn("balances were not used", result["warnings"][-1])
        self.assertEqual((device.balances()["Both"], device("review", "--doubts")), ("-22.00", []))

        path = write(device, text.replace("Elm", "Fir").replace("03-17", "04-17"))
        refusal = device.refuse("import", path, "--columns=date,account,payee,amount,balance")
        self.assertIn("has put it into “Both”", refusal)

    def test_a_line_that_was_read_with_other_columns_goes_to_review(self):
        device = self.device_with_book()
        path = write(device, "2024-03-14,2024-03-16,Ann Holder,Alder,-5.00\n")
        device("import", path, "--account=Card", "--columns=date,-,payee,-,amount")
        result = device("import", path, "--account=Card", "--columns=purchase-date,date,-,payee,amount")
        self.assertEqual(result["doubts"], 1)

    def test_accounts_that_were_read_as_one_with_other_text_are_refused(self):
        device = self.device_with_book()
        main, trip = "DE00111122220033334444", "DE00111122220055556666"
        table = "Date,Account,Payee,Memo,Amount\n"
        for day, number in enumerate((main, trip, trip, trip)):
            table += f"2024-03-1{day},{number},Shop,Item {day},-{day + 1}.50\n"
        path = write(device, f"IBAN,{main}\n{table}")
        device("import", path, "--account=Main", "--columns=date,-,-,payee,amount")
        refusal = device.refuse("import", path, "--columns=date,account,payee,-,amount")
        self.assertIn("has put it into “Main”", refusal)

    def test_another_apps_file_in_one_account_is_refused(self):
        device = self.device_with_book()
        table = "Date,Description,Amount\n2024-03-14,Pay Acme Purse,-1000.00\n"
        device("import", write(device, table), "--account=Old")
        export = (
            "user_id,group_id,journal_id,group_title,type,amount,foreign_amount,currency_code,"
            "foreign_currency_code,description,date,source_name,source_type,destination_name,"
            "destination_type,category,tags,notes\n"
            "1,1,1,,Deposit,-1000.00,,EUR,,Pay,2024-03-14T00:00:00+01:00,Acme,Revenue account,Purse,"
            "Asset account,,,\n"
        )
        self.assertIn("has put it into “Old”", device.refuse("import", write(device, export)))

    def test_a_correction_that_was_booked_as_a_line_is_applied(self):
        device = self.device_with_book()
        table = "Date,Description,Amount\n2024-03-14,Hotel,-50\n2024-03-16,Hotel,-55\n"
        device("import", write(device, table), "--account=Giro")
        statement = (
            "OFXHEADER:100\n\n<OFX><STMTRS><CURDEF>EUR<BANKTRANLIST><STMTTRN><DTPOSTED>20240316<TRNAMT>-55.00"
            "<FITID>2<NAME>Hotel<CORRECTFITID>1<CORRECTACTION>REPLACE</STMTTRN></BANKTRANLIST></STMTRS></OFX>"
        )
        for _ in range(2):
            device("import", write(device, statement), "--account=Giro")
            self.assertEqual([row["amount"] for row in device("list")], ["-55.00"])


class SheetTest(DeviceTest):
    def test_one_sheet_can_be_chosen(self):
        device = self.device_with_book()
        path = write_workbook(
            device.home / "year.xls",
            {"Purse": [("2024-03-14", "Alder", -5)], "Card": [("2024-03-15", "Birch", -7)]},
        )
        result = device("import", path, "--account=Giro", "--dry-run")
        self.assertIn("account that you chose was not used", result["warnings"][0])
        self.assertIn("Purse, Card", device.refuse("import", path, "--sheet=Other"))
        self.assertIn("not a workbook", device.refuse("import", write(device, STATEMENT), "--sheet=Card"))
        device("import", path, "--account=Giro", "--sheet=Card")
        self.assertEqual(device.balances(), {"Giro": "-7.00"})


class AppExportTest(DeviceTest):
    def test_an_edited_splitwise_file_is_no_plain_sheet(self):
        device = self.device_with_book()
        text = "Date,Description,Category,Cost,Currency,Ann,Bob\n2024-03-14,Taxi,Taxi,12.00,EUR,6.00,-5.00\n"
        self.assertIn("do not add up to zero", device.refuse("import", write(device, text)))

    def test_monarchs_pending_rows_are_skipped(self):
        device = self.device_with_book()
        text = (
            "Date,Merchant,Category,Account,Original Statement,Amount,Pending\n"
            "2024-03-14,Alder,Food,Giro,ALDER,-5.00,false\n2024-03-15,Birch,Food,Giro,BIRCH,-7.00,true\n"
        )
        self.assertEqual(device("import", write(device, text))["read"]["sum"], "-5.00")


class ImportTest(DeviceTest):
    def test_a_statement_makes_its_account_and_adds_nothing_twice(self):
        device = self.device_with_book()
        path = write(device, STATEMENT)
        expected = {
            "read": {"count": 2, "sum": "1495.80", "first": "2024-03-01", "last": "2024-03-15"},
            "added": 2,
            "duplicates": 0,
            "transfers": 0,
            "doubts": 0,
            "warnings": ["Pending, not booked yet: skipped 1 row (line 5)"],
        }
        self.assertEqual(device("import", path, "--dry-run"), expected)
        self.assertEqual(device.balances(), {"Giro": "0.00"})
        self.assertEqual(device("import", path), expected)
        self.assertEqual(device("import", path), expected | {"added": 0, "duplicates": 2})
        self.assertEqual(device.balances(), {"Giro": "0.00", "Girokonto": "1000.00"})
        self.assertEqual(
            [(row["payee"], row["note"] or "") for row in device("list")],
            [("Musterfirma", "Lohn März"), ("Musterbäckerei", "")],
        )

    def test_a_named_account_is_found_by_its_number_next_time(self):
        device = self.device_with_book()
        device("import", write(device, STATEMENT), "--account", "Giro")
        later = STATEMENT.replace("15.03.24", "16.04.24").replace("01.03.24", "02.04.24")
        self.assertEqual(device("import", write(device, later))["added"], 2)
        self.assertEqual(device.balances(), {"Giro": "2495.80"})

    def test_a_file_without_an_account_asks_once(self):
        device = self.device_with_book()
        text = "Date,Payee,Amount\n2024-03-01,A,-1\n2024-03-02,B,-2\n"
        self.assertIn("--account", device.refuse("import", write(device, text)))
        device("import", write(device, text), "--account", "Card")
        device("import", write(device, text + "2024-03-03,C,-3\n", "later.csv"))
        self.assertEqual(device.balances(), {"Card": "-6.00", "Giro": "0.00"})

    def test_each_question_names_the_option_that_settles_it(self):
        for text, option, answer, first, total in [
            ("Date,Payee,Amount\n01/02/2024,A,-5\n", "--date-order", "mdy", "2024-01-02", "-5.00"),
            ("Date;Payee;Amount\n2024-03-01;A;-1.250\n", "--decimal-mark", "comma", "2024-03-01", "-1250.00"),
            ("Date,Payee,Cardholder,Amount\n2024-03-01,A,B,5\n", "--unsigned", "out", "2024-03-01", "-5.00"),
            ("2024-03-01,A,-5.00,-6.00\n", "--columns", "date,payee,-,amount", "2024-03-01", "-6.00"),
        ]:
            with self.subTest(option):
                device = self.device_with_book()
                command = ["import", write(device, text), "--account", "Giro"]
                self.assertRegex(device.refuse(*command), f"Line [12].*{option}")
                self.assertIn("sideways", device.refuse(*command, option, "sideways"))
                read = device(*command, option, answer)["read"]
                self.assertEqual((read["first"], read["sum"]), (first, total))

    def test_a_refused_file_changes_nothing(self):
        device = self.device_with_book()
        good = "Date,Payee,Amount\n2024-03-01,A,-1.00\n"
        huge = write(device, good, "huge.csv")
        with huge.open("ab") as file:
            file.truncate(513 * 1024 * 1024)
        for path, cause in [
            (write(device, good + "2024-02-30,B,-1\n", "date.csv"), "Line 3"),
            (write(device, good + "2024-03-02,B,-0.125\n", "fine.csv"), "Line 3"),
            (write(device, good.replace("-1.00", "-£1"), "pounds.csv"), "is in GBP"),
            (device.book, "not a bank statement"),
            (huge, "512 MiB"),
            (device.home / "missing.csv", "missing.csv"),
        ]:
            with self.subTest(path.name):
                self.assertIn(cause, device.refuse("import", path, "--account", "Giro"))
        self.assertEqual(device("list"), [])


class ExportTest(DeviceTest):
    def setUp(self):
        self.source = self.device_with_book()
        self.source("import", write(self.source, STATEMENT), "--account", "Giro")
        self.source("account", "add", "Trip", "--currency", "KWD", "--balance", "1.5")
        self.source("account", "add", "Cash")
        self.source.add("-1.250", "--date", "2024-04-01", "--payee", "Opening balance", account="Trip")
        self.source.add("-50", "--date", "2024-04-02", "--to-account", "Cash")
        for _ in range(2):
            self.source.add(
                "-7",
                *("--date", "2024-04-03", "--payee", "=1+1", "--category", "@Fun"),
                *("--tags", "a, b", "--note", '\'tis "so",\nsaid; she'),
            )
        self.path = self.source.home / "export.csv"
        self.assertEqual(self.source("export", "--format", "csv", self.path), {"count": 7})

    def rows(self, path):
        with path.open(encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file))

    def test_text_stays_text(self):
        row = self.rows(self.path)[-1]
        self.assertEqual((row["Payee"], row["Category"], row["Amount"]), ("'=1+1", "'@Fun", "-7.00"))

    def test_another_book_reads_it_whole(self):
        other = self.device()
        other("init", "--currency", "EUR")
        self.assertEqual(other("import", self.path)["warnings"], [])
        self.assertEqual(other("balance"), self.source("balance"))
        self.assertEqual(other("report", "categories"), self.source("report", "categories"))
        other("export", "--format", "csv", other.home / "again.csv")
        self.assertEqual(
            without_ids(row | {"Kassa ID": ""} for row in self.rows(other.home / "again.csv")),
            without_ids(row | {"Kassa ID": ""} for row in self.rows(self.path)),
        )
        self.assertEqual(other("import", self.path)["added"], 0)
        self.assertEqual(other("import", write(other, STATEMENT))["added"], 0)

    def test_its_own_book_has_it_all(self):
        self.assertEqual(self.source("import", self.path)["added"], 0)

    def test_it_never_overwrites_a_book(self):
        self.assertIn("is a book", self.source.refuse("export", "--format", "csv", self.source.book))
        self.assertEqual(len(self.source("list")), 7)


if __name__ == "__main__":
    unittest.main()
