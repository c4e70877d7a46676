"""Receipts: reading photos and PDFs, attaching them, and getting them to the other members."""

import hashlib
import random
import shutil
import sqlite3
import struct
import subprocess
import unittest
import zlib
from contextlib import closing
from pathlib import Path

from household import HouseholdTest
from sample_receipts import make_receipt, photograph, write_pdf

CHUNK = 256 * 1024
ROWS = [
    ("Radhaus Berger GmbH", ""),
    ("Rechnungsdatum:", "03.02.2025"),
    ("Fahrradschlauch", "12,50"),
    ("Summe", "12,50 €"),
]
# Says that the picture is to be turned clockwise, and has a place's name.
EXIF = b"Exif\0\0MM\0*" + struct.pack(">IHHHIHHI", 8, 1, 0x112, 3, 1, 6, 0, 0) + b"47N 15E Graz"


def facts(receipt):
    return {"total": receipt.total, "date": receipt.date, "payee": receipt.payee}


def scan_facts(device, path):
    result = device("scan", path)
    return {name: result[name] for name in ("total", "date", "payee")}


def query(device, sql, *values):
    with closing(sqlite3.connect(device.book)) as book, book:
        return book.execute(sql, values).fetchall()


class ReceiptsTest(HouseholdTest):
    def attach(self, device, booking, name="bill.pdf", size=0):
        path = write_pdf(ROWS, device.home / name, random.Random(name).randbytes(size))
        return device("receipts", "add", booking, path)["id"], path.read_bytes()

    def contents(self, device, receipt):
        path = device.home / "saved"
        path.unlink(missing_ok=True)
        device("receipts", "save", receipt, path)
        return path.read_bytes()

    def test_photos_and_pdfs_are_read(self):
        a = self.device()
        for seed in 990025, 1:  # The first lies on a grainy table.
            receipt = make_receipt(seed)
            self.assertEqual(scan_facts(a, photograph(receipt, a.home / "photo.jpg", seed)), facts(receipt))
        expected = {"total": "12.50", "date": "2025-02-03", "payee": "Radhaus Berger"}
        self.assertEqual(scan_facts(a, write_pdf(ROWS, a.home / "bill.pdf")), expected)

    def test_the_cells_of_a_pdf_stay_apart(self):
        a = self.device()
        rows = [("Bäckerei Huber", ""), ("Brot", "4,20"), ("Kuchen", "8,30"), ("SUMME EUR", "12,50")]
        path = write_pdf([*rows, ("03.02.2025", "14:07")], a.home / "till.pdf")
        self.assertEqual(
            scan_facts(a, path), {"total": "12.50", "date": "2025-02-03", "payee": "Bäckerei Huber"}
        )

    def test_a_dark_screenshot_is_read(self):
        a = self.device()
        text = "label:Cafeteria Nord\n03.02.2025 12:10\nSuppe 4,50\nKaffee 3,00\nSumme 7,50"
        style = ["-background", "gray12", "-bordercolor", "gray12", "-fill", "gray90"]
        style += ["-font", "DejaVu-Sans", "-pointsize", "28"]
        subprocess.run(["convert", *style, text, "-border", "150", a.home / "dark.png"], check=True)
        self.assertEqual(
            scan_facts(a, a.home / "dark.png"),
            {"total": "7.50", "date": "2025-02-03", "payee": "Cafeteria Nord"},
        )

    def test_unconfirmed_values_are_marked(self):
        a = self.device()
        self.assertEqual(
            a(
                "scan",
                write_pdf([("Corner Shop", ""), ("Total", "$12.50"), ("03/04/2018", "")], a.home / "a.pdf"),
            )["doubtful"],
            ["total", "date", "currency"],
        )
        result = a("scan", write_pdf(ROWS, a.home / "b.pdf"))
        self.assertEqual((result["currency"], result["doubtful"]), ("EUR", []))

    def test_an_embedded_invoice_overrides_the_text(self):
        a = self.device()
        xml = (
            "<CrossIndustryInvoice><ExchangedDocument><IssueDateTime><DateTimeString>20250506"
            "</DateTimeString></IssueDateTime></ExchangedDocument><InvoiceCurrencyCode>CHF</InvoiceCurrencyCode>"
            "<SpecifiedTradeSettlementHeaderMonetarySummation><GrandTotalAmount>90.00</GrandTotalAmount>"
            "<DuePayableAmount>70.5000</DuePayableAmount></SpecifiedTradeSettlementHeaderMonetarySummation>"
            "</CrossIndustryInvoice>"
        )
        # Poppler rebuilds the missing cross-reference table.
        (a.home / "invoice.pdf").write_text(
            "%PDF-1.7\n1 0 obj <</Type/Catalog/Pages 2 0 R/Names<</EmbeddedFiles<</Names[(factur-x.xml)"
            "<</Type/Filespec/F(factur-x.xml)/EF<</F 4 0 R>>>>]>>>>>> endobj\n"
            "2 0 obj <</Type/Pages/Kids[3 0 R]/Count 1>> endobj\n"
            "3 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 200 200]>> endobj\n"
            f"4 0 obj <</Length {len(xml)}>> stream\n{xml}\nendstream endobj\ntrailer <</Root 1 0 R>>\n"
        )
        self.assertEqual(
            a("scan", a.home / "invoice.pdf"),
            {"total": "70.50", "date": "2025-05-06", "payee": None, "currency": "CHF", "doubtful": []},
        )

    def test_each_image_format_is_read_and_refused_when_truncated(self):
        a = self.device()
        label = [
            "-font",
            "DejaVu-Sans",
            "-pointsize",
            "28",
            "label:Summe 7,50",
            "-bordercolor",
            "white",
            "-border",
            "30",
        ]
        for suffix, cause in (
            ("jpg", "truncated"),
            ("png", "truncated"),
            ("webp", "readable"),
            ("heic", "readable"),
        ):
            with self.subTest(suffix):
                path = a.home / f"photo.{suffix}"
                subprocess.run(["convert", *label, "-depth", "8", path], check=True)
                if cause == "readable":
                    self.assertEqual(a("scan", path)["total"], "7.50")
                path.write_bytes(path.read_bytes()[:-200])
                self.assertIn(cause, a.refuse("scan", path))

    def test_a_code_is_enough(self):
        a = self.device()
        code = "_R1-AT1_K_1_7_2025-03-04T23:30:00_10,00_2,34_0,00_0,00_0,00_c3Vt_5a1b_cHJldg==_c2ln"
        subprocess.run(["qrencode", "-s", "6", "-o", a.home / "code.png", code], check=True)
        self.assertEqual(
            scan_facts(a, a.home / "code.png"), {"total": "12.34", "date": "2025-03-04", "payee": None}
        )

    def test_what_cannot_be_a_receipt_is_refused(self):
        a = self.device()
        header = b"IHDR" + struct.pack(">IIBBBBB", 20000, 20000, 8, 0, 0, 0, 0)
        giant = (
            b"\x89PNG\r\n\x1a\n\0\0\0\x0d"
            + header
            + struct.pack(">I", zlib.crc32(header))
            + b"\0\0\1\0IDAT"
            + bytes(260)
        )
        for contents, cause in [
            (b"", "empty"),
            (b"Total 12.50", "not a readable"),
            (b"%PDF-1.4 and no more", "damaged"),
            (giant, "110 megapixels"),
            (bytes(25 * 2**20 + 1), "25 MiB"),
        ]:
            with self.subTest(cause):
                (a.home / "file").write_bytes(contents)
                self.assertIn(cause, a.refuse("scan", a.home / "file"))

    def test_a_photo_is_kept_upright_small_and_without_its_place(self):
        a = self.device_with_book()
        jpeg = subprocess.check_output(["convert", "-size", "3000x2000", "xc:white", "jpg:-"])
        (a.home / "photo.jpg").write_bytes(
            jpeg[:2] + b"\xff\xe1" + struct.pack(">H", len(EXIF) + 2) + EXIF + jpeg[2:]
        )
        kept = self.contents(a, a("receipts", "add", a.add("-1"), a.home / "photo.jpg")["id"])
        self.assertEqual(
            subprocess.check_output(["identify", "-format", "%wx%h", "-"], input=kept), b"1632x2449"
        )
        self.assertNotIn(b"Graz", kept)
        self.assertNotIn(b"Exif", kept)

    def test_a_photo_is_turned_so_that_its_print_is_upright(self):
        a = self.device_with_book()
        text = "label:Kiosk Nord\n03.02.2025 12:10\nSuppe 4,50\nKaffee 3,00\nSumme 7,50"
        page = ["-font", "DejaVu-Sans", "-pointsize", "28", text, "-bordercolor", "white", "-border", "150"]
        red_corner = ["-fill", "red", "-draw", "rectangle 0,0 40,40"]
        for degrees in "90", "180":
            subprocess.run(["convert", *page, *red_corner, "-rotate", degrees, a.home / "p.png"], check=True)
            kept = self.contents(a, a("receipts", "add", a.add("-1"), a.home / "p.png")["id"])
            green = subprocess.check_output(["identify", "-format", "%[fx:p{9,9}.g]", "-"], input=kept)
            self.assertLess(float(green), 0.2, degrees)

    def test_the_scanning_libraries_are_not_loaded_at_the_start(self):
        for program in "kassa", "kassa-cli-full", "kassa-cli":
            libraries = subprocess.check_output(["ldd", shutil.which(program)], text=True)
            self.assertIn("libsqlite3", libraries)
            self.assertNotRegex(libraries, "onnx|heif|tesseract|zbar|poppler")
        self.assertNotRegex(libraries, "archive|gnutls|icui18n|secret|soup|xml2")

    def test_two_members_attach_at_once_and_a_viewer_gets_both(self):
        a = self.owner()
        booking = a.add("-12.50")
        a.add("-1")
        a("sync")
        b, viewer = self.member(a), self.member(a, "viewer")
        attached = [self.attach(a, booking, "a.pdf", 2 * CHUNK), self.attach(b, booking, "b.pdf")]
        self.assertEqual(self.attach(b, booking, "b.pdf"), attached[1])
        for device in a, b, a, viewer:
            device("sync")
        for device in a, b, viewer:
            self.assertEqual(
                [(row["id"], self.contents(device, row["id"])) for row in device("receipts", booking)],
                attached,
            )
        self.assertEqual([row["id"] for row in viewer("list", "--search", "SCHLAUCH berger")], [booking])
        self.assertIn("not change it", viewer.refuse("receipts", "add", booking, a.home / "a.pdf"))
        for receipt, _ in attached:
            a("receipts", "remove", receipt)
        self.assertEqual(a("list", "--search", "schlauch"), [])

    def test_transfers_resume_and_lost_or_damaged_chunks_come_again(self):
        a = self.owner()
        b = self.member(a)
        booking = a.add("-1")
        receipt, contents = self.attach(a, booking, "large.pdf", 2 * CHUNK)
        digest = hashlib.sha256(contents).hexdigest()
        file = f"book = '{a('share')['id']}'"
        first_chunk = f"select xmin, length(bytes) from kassa.chunks where {file} and part = 0"
        before = self.server.sql(first_chunk)
        self.assertTrue(before.endswith(f"|{CHUNK}"))
        self.server.sql(f"update kassa.files set whole = false where {file}")
        self.server.sql(f"delete from kassa.chunks where {file} and part > 0")
        b("sync")
        self.assertEqual(b("receipts", booking)[0]["state"], "waiting")
        self.assertIn("not reached", b.refuse("receipts", "save", receipt, b.home / "early"))
        a("sync")
        self.assertEqual(self.server.sql(first_chunk), before)

        query(b, "INSERT INTO chunks VALUES (?, 0, ?)", digest, bytes(CHUNK))
        self.assertIn("damaged", b.refuse("sync"))
        b("sync")
        self.assertEqual(self.contents(b, receipt), contents)

        self.server.sql(f"delete from kassa.files where {file}")
        b("sync")
        self.assertEqual(self.server.sql(f"select whole from kassa.files where {file}").strip(), "t")

    def test_receipts_come_back_from_a_backup(self):
        a = self.device_with_book()
        booking = a.add("-1")
        receipt, contents = self.attach(a, booking, "large.pdf", 2 * CHUNK)
        file = a.home / "saved.kassa-backup"
        a("backup", "save", file)
        a("receipts", "remove", receipt)
        for device, options in (a, []), (self.device(), []), (self.device(), ["--copy"]):
            device.book = Path(device("backup", "restore", file, *options)["book"])
            self.assertEqual(self.contents(device, receipt), contents)
            self.assertEqual([row["id"] for row in device("list", "--search", "schlauch")], [booking])

    def test_a_restored_shared_book_sends_and_fetches_what_is_missing(self):
        a = self.owner()
        b = self.member(a)
        booking = a.add("-1")
        a("sync")
        b("sync")
        attached = [self.attach(a, booking, "unsent.pdf", CHUNK), self.attach(b, booking, "later.pdf")]
        a("backup", "save", a.home / "saved.kassa-backup")
        b("sync")
        a.book.write_bytes(b"lost" * 1024)
        a("backup", "restore", a.home / "saved.kassa-backup")
        for device in a, b:
            device("sync")
            for receipt, contents in attached:
                self.assertEqual(self.contents(device, receipt), contents)

    def test_sharing_leaves_out_the_receipts_of_the_trash_until_they_are_back(self):
        a = self.device_with_book()
        booking = a.add("-1")
        receipt, contents = self.attach(a, booking, "private.pdf", 10)
        a("delete", booking)
        a("signup", "--server", self.server.url, "--email", "trash@example.org")
        a("share")
        b = self.member(a)
        self.assertEqual(query(b, "SELECT id FROM records WHERE type = 'attachment'"), [])
        a("restore", booking)
        a("sync")
        b("sync")
        self.assertEqual(self.contents(b, receipt), contents)


if __name__ == "__main__":
    unittest.main()
