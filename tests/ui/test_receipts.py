"""Scanning, attaching and viewing receipts in a real window."""

import json
import os
import sqlite3
import subprocess
import unittest
from contextlib import closing
from pathlib import Path

from household import WindowTest
from kassa_window import wait_until
from sample_receipts import write_pdf

DRAG_SOURCE = Path(os.environ["G_TEST_BUILDDIR"]) / "ui/drag-source"


class Receipts(WindowTest):
    def setUp(self):
        super().setUp()
        self.book = self.desktop.home / "home.kassa"
        self.cli("init", "--currency", "EUR", "--name", "Home")
        self.cli("account", "add", "Bank")
        self.booking = self.cli(
            "add", "--account=Bank", "--amount=-30", "--date=2025-02-04", "--payee=Radhaus", "--category=Bike"
        )["id"]

    def cli(self, *arguments):
        return super().cli("--book", self.book, *arguments)

    def bill(self, name, total, date="03.02.2025"):
        rows = [("Radhaus Berger GmbH", ""), ("Fahrradschlauch", total), ("Summe", f"{total} €")]
        return write_pdf(rows + [("Rechnungsdatum:", date)] * bool(date), self.desktop.home / name)

    def receipts(self, booking):
        return [row["name"] for row in self.cli("receipts", booking)]

    def choose_file(self, title, path):
        self.desktop.choose_path(title, path, "Open")
        self.desktop.focus_window("Home")

    def start_drag_source(self, file):
        picture = self.desktop.home / "picture.png"
        self.desktop.run("convert", "-size", "60x80", "xc:white", picture)
        drag_source = subprocess.Popen(
            [DRAG_SOURCE, file, picture], env={**self.desktop.env, "GTK_A11Y": "none"}
        )
        self.enterContext(drag_source)
        self.addCleanup(drag_source.kill)
        self.desktop.run(
            "xdotool", "search", "--sync", "--onlyvisible", "--name", "Drag Source", "windowmove", "1100", "0"
        )
        return drag_source

    def drag(self):
        steps = " ".join(f"mousemove {x} 150 sleep 0.2" for x in (1130, 1110, 700, 520, 510, 500))
        self.desktop.run(*f"xdotool mousemove 1180 150 sleep 0.2 mousedown 1 {steps} mouseup 1".split())

    def edit_booking(self):
        self.desktop.key("ctrl+2")
        self.desktop.click("list item", containing="Radhaus")
        self.desktop.find("dialog", "Edit Booking")

    def test_a_click_takes_a_value_and_items_become_a_split(self):
        desktop = self.desktop
        rows = [
            ("Corner Shop", ""),
            ("Bread", "3.20"),
            ("Soap", "1.30"),
            ("Total", "4.50"),
            ("03/04/2018", ""),
        ]
        desktop.start(
            self.book, write_pdf([*rows, ("Valid until 20.05.2018", "")], desktop.home / "shop.pdf")
        )
        desktop.find(containing="Check the date")
        desktop.click("button", containing="20 May 2018")
        desktop.wait_gone(containing="Check the date")
        desktop.click("button", "Use 3.20")
        desktop.wait_gone(name="Split into 2 Items")
        desktop.click("button", "Use 4.50")
        desktop.click("button", "Split into 2 Items")
        desktop.click("button", "Add")
        self.wait_for_bookings(2)
        booking = self.cli("list")[1]
        self.assertEqual((booking["date"], booking["amount"]), ("2018-05-20", "-4.50"))
        with closing(sqlite3.connect(self.book)) as book:
            [(fields,)] = book.execute("SELECT fields FROM records WHERE id = ?", [booking["id"]])
        self.assertEqual(
            [(part["amount"], part["note"]) for part in json.loads(fields)["money"]["splits"]],
            [(-320, "Bread"), (-130, "Soap")],
        )

    def test_scans_make_drafts_or_join_their_booking(self):
        desktop = self.desktop
        (desktop.home / "torn.pdf").write_text("%PDF-1.4 and no more")
        files = self.bill("known.pdf", "30,00"), desktop.home / "torn.pdf", self.bill("new.pdf", "12,50")
        desktop.start(self.book, *files)
        desktop.find(containing="Attach to This Booking?")
        desktop.click("button", "Attach")
        desktop.find(containing="torn.pdf: The PDF is damaged")
        desktop.click("button", "Close")
        desktop.find("button", "Receipt “new.pdf”")
        self.assertEqual(len(self.cli("list")), 1)
        desktop.click("button", "Add")
        self.assertEqual(self.wait_for_bookings(2)[1], ("Bank", "-12.50", "Radhaus", "Bike"))
        rows = self.cli("list")
        self.assertEqual(
            [(row["date"], self.receipts(row["id"])) for row in rows],
            [("2025-02-04", ["known.pdf"]), ("2025-02-03", ["new.pdf"])],
        )
        desktop.wait_gone("dialog")
        desktop.key("ctrl+2")
        desktop.find("list item", containing="Has a Receipt")

        desktop.key("ctrl+r")
        self.choose_file("Scan a Receipt", self.bill("undated.pdf", "7,00", date=None))
        desktop.find("text", "Amount", text="7.00")
        desktop.find("text", "Date", text="")

    def test_a_receipt_fills_what_is_still_empty(self):
        desktop = self.desktop
        desktop.start(self.book)
        for count, (typed, total) in enumerate([("", "12,50"), ("5\tKiosk", "9,00")], 2):
            desktop.key("ctrl+n")
            desktop.find("text", "Amount", state="focused")
            desktop.type(typed)
            desktop.key("alt+i")
            self.choose_file("Attach a Receipt", self.bill("bill.pdf", total))
            desktop.find("button", "Receipt “bill.pdf”")
            desktop.click("button", "Add")
            bookings = self.wait_for_bookings(count)
            desktop.wait_gone("dialog")
        self.assertEqual(bookings[0][:3], ("Bank", "-5.00", "Kiosk"))
        self.assertEqual(bookings[2], ("Bank", "-12.50", "Radhaus", "Bike"))
        self.assertEqual(self.cli("list")[2]["date"], "2025-02-03")

    def test_dropping_pasting_viewing_and_removing(self):
        desktop = self.desktop
        bill = self.bill("bill.pdf", "12,50")
        desktop.start(self.book)
        drag_source = self.start_drag_source(bill)
        self.drag()
        desktop.find("text", "Amount", text="12.50")
        desktop.click("button", "Cancel")
        desktop.wait_gone("dialog")

        desktop.focus_window("Home")
        self.edit_booking()
        self.drag()
        desktop.find("button", "Receipt “bill.pdf”")
        desktop.key("ctrl+v")
        desktop.find("button", "Receipt “Picture”")
        self.assertEqual(self.receipts(self.booking), [])
        drag_source.kill()
        desktop.click("button", "Save")
        desktop.wait_gone("dialog")
        self.assertEqual(self.receipts(self.booking), ["bill.pdf", "Picture"])

        self.edit_booking()
        desktop.click("button", "Receipt “bill.pdf”")
        desktop.find("image", "bill.pdf")
        self.assert_controls_are_named()
        desktop.click("button", "Save a Copy")
        self.save_as(desktop.home / "copy.pdf")
        self.assertEqual((desktop.home / "copy.pdf").read_bytes(), bill.read_bytes())
        desktop.click("button", "Remove Receipt")
        desktop.find("button", "Receipt “Picture”", state="focused")
        desktop.click("button", "Save")
        desktop.wait_gone("dialog")
        self.assertEqual(self.receipts(self.booking), ["Picture"])
        desktop.key("ctrl+z")
        desktop.find("label", "Undone: Edit Booking")
        wait_until(lambda: self.receipts(self.booking) == ["bill.pdf", "Picture"], "the undo")

    def test_a_receipt_shows_once_it_has_arrived(self):
        desktop = self.desktop
        bill = self.bill("bill.pdf", "30,00")
        self.cli("receipts", "add", self.booking, bill)
        with closing(sqlite3.connect(self.book)) as book:
            book.executescript("DELETE FROM files; DELETE FROM chunks")
        desktop.start(self.book)
        self.edit_booking()
        desktop.key("alt+i")
        self.choose_file("Attach a Receipt", self.bill("other.pdf", "1,00"))
        desktop.find("button", "Receipt “other.pdf”")
        desktop.click("button", "Receipt “bill.pdf”, Not Fetched Yet")
        desktop.find("label", "Not Fetched Yet")
        self.cli("receipts", "add", self.booking, bill)
        desktop.find("image", "bill.pdf")


if __name__ == "__main__":
    unittest.main()
