"""Encrypting a book of release 0.1.0, and getting past a password reset, in the window."""

import contextlib
import gzip
import sqlite3
import unittest
from pathlib import Path

from kassa_cli import PASSWORD, DeviceTest
from kassa_server import KassaServer
from sharing import Member

FIXTURES = Path(__file__).parents[1] / "cli/format1"


class Encryption(DeviceTest):
    def start_with_old_book(self, name, server):
        member = self.enterContext(Member(f"{name}@example.org", keyring=True, size=(1000, 950)))
        member.book = member.home / f"{name}.kassa"
        member.book.write_bytes(gzip.decompress((FIXTURES / f"{name}.kassa.gz").read_bytes()))
        with contextlib.closing(sqlite3.connect(member.book)) as connection, connection:
            connection.execute("UPDATE book SET server = ?", [server.url])
        member.start(member.book)
        self.sign_in(member, PASSWORD)
        return member

    def sign_in(self, member, password):
        member.press("Sign In…")
        member.fill("Password", f"{password}\n")

    def assert_password_opens_book(self, server, password):
        books = self.device()(
            "books", "--server", server.url, "--email=ann@example.org", KASSA_PASSWORD=password
        )
        self.assertEqual([book["name"] for book in books], ["Home"])

    def test_from_the_upgrade_to_a_reset(self):
        server = self.enterContext(KassaServer("--open-signup"))
        server.admin("restore", FIXTURES / "server.backup")
        ann = self.start_with_old_book("ann", server)
        ann.wait_for_status("Up to date")
        ann.press("Encrypt…")
        ann.press("Encrypt")
        ann.find("label", containing="The book is now encrypted")
        link = ann.create_invitation()
        ann.wait_gone("button", "Encrypt…")

        ben = self.start_with_old_book("ben", server)
        ben.wait_for_status("New invitation needed")
        ben.press("Join…")
        ben.fill("Invitation Link", f"{link}\n")
        ben.click(name="I Have an Account")
        ben.point(name="E-mail Address", role="text")
        ben.fill("E-mail Address", f"{ben.email}\t{PASSWORD}\n")
        ben.wait_for_status("Up to date")
        ann.find("list item", "Giro, €1103.00")

        ben.quit()
        ben.cli("--book", ben.book, "leave")
        ann.press("Replace Key…")
        ann.press("Replace Key")
        ann.wait_gone("button", "Replace Key…")
        ann.wait_for_status("Up to date")

        ann.choose("Household")
        ann.choose("Your Account")
        ann.choose("Recovery Code…")
        ann.press("Show Code")
        code = ann.cli("--book", ann.book, "recovery-code")["code"]
        ann.find("label", containing=code[:19])
        ann.key("Escape")
        ann.find("button", "Show Code")
        ann.key("Escape")
        ann.wait_gone("dialog")

        # This computer has the account key in its keyring.
        server.admin("reset-password", ann.email, password="first reset")
        ann.quit()
        ann.start(ann.book)
        self.sign_in(ann, "first reset")
        ann.fill("New Password", "first reset\t\tfirst reset\n")
        ann.find("label", "Choose a password that nobody else knows")
        ann.fill("New Password", "first own\t\tfirst own\n")
        ann.wait_for_status("Up to date")
        self.assert_password_opens_book(server, "first own")

        # Signing out removes it.
        ann.choose("Household")
        ann.choose("Your Account")
        ann.choose("Sign Out…")
        ann.press("Sign Out")
        ann.wait_for_status("Sign in again")
        server.admin("reset-password", ann.email, password="second reset")
        self.sign_in(ann, "second reset")
        ann.fill("Recovery Code", f"{code}\tsecond own\t\tsecond own\n")
        ann.wait_for_status("Up to date")
        self.assert_password_opens_book(server, "second own")


if __name__ == "__main__":
    unittest.main()
