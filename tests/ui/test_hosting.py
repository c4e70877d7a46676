"""The window after a restart of the keyring, the server's storage and accounts, and copies of the book."""

import os
import shutil
import time
import unittest
from pathlib import Path

from kassa_cli import DeviceTest
from kassa_server import KassaServer
from kassa_window import wait_until
from sample_receipts import write_pdf
from sharing import Member


class Hosting(DeviceTest):
    def test_keyring_storage_accounts_and_copies(self):
        server = self.enterContext(KassaServer("--token-lifetime", "2"))
        ana = self.enterContext(Member("ana@example.org", keyring=True, size=(1000, 950)))
        book = ana.home / "home.kassa"
        ana.cli("--book", book, "init", "--currency", "EUR", "--name", "Home")
        ana.cli("account", "add", "Giro")
        booking = ana.cli("add", "--account", "Giro", "--amount=-1")["id"]
        ana.cli("signup", "--server", server.url, "--email", ana.email, "--code", server.setup_code)
        ana.cli("share")
        ben = self.device()
        ben("join", ana.cli("invite")["link"], "--email", "ben@example.org", "--signup")
        ana.start()
        ana.wait_for_status("Up to date")

        # Each token must reach the new keyring, or the next start presents one that was used up long ago.
        ana.keyring.terminate()
        ana.keyring.wait()
        ana.start_keyring()
        generation = "select max(generation) from gateway.sessions"
        expected_generation = int(server.sql(generation)) + 3

        def book_and_check_refreshes():
            ana.cli("edit", booking, "--note", os.urandom(4).hex())
            time.sleep(0.5)
            return int(server.sql(generation)) >= expected_generation

        wait_until(book_and_check_refreshes, "three refreshes")
        ana.quit()
        self.assertEqual(sum(path.stat().st_size for path in ana.home.glob("*-wal")), 0)
        ana.start()
        ana.wait_for_status("Up to date")

        server.admin("account-quota", "1")
        receipt = write_pdf([("Total", None)], ana.home / "bill.pdf", os.urandom(850_000))
        receipt_id = ana.cli("receipts", "add", booking, receipt)["id"]
        ana.wait_for_status("Storage almost full")
        ana.cli("receipts", "remove", receipt_id)
        ana.wait_for_status("Up to date")

        ana.choose("Household")
        ana.choose("Server")
        ana.choose("People on This Server…")
        ana.find("dialog")
        ana.choose("ben@example.org")
        ana.click(None, "Locked Out", state="focusable")
        ana.find(None, "Locked Out", state="checked")
        ana.assert_controls_are_named()
        ana.press("Save")
        ana.wait_gone("dialog")
        self.assertIn("blocked this account", ben.refuse("sync"))

        # A copy of the main file has every booking or warns, and has them all once the window is idle.
        copy = self.device()

        def read_copy():
            shutil.copy(book, copy.book)
            for suffix in "-wal", "-shm":
                Path(f"{copy.book}{suffix}").unlink(missing_ok=True)
            return copy.attempt("balance")

        for amount, balance in ("2", "3"), ("4", "7"):
            ana.key("ctrl+n")
            ana.find("dialog", "New Booking")
            ana.type(f"{amount}\n")
            wait_until(
                lambda balance=balance: ana.cli("balance")[0]["balance"] == f"-{balance}.00", "the booking"
            )
            result = read_copy()
            self.assertTrue(f"-{balance}.00" in result.stdout or "may lack" in result.stderr, result)
        wait_until(lambda: "-7.00" in (result := read_copy()).stdout and not result.stderr, "the checkpoint")


if __name__ == "__main__":
    unittest.main()
