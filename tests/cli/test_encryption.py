"""What the server can read, passwords and keys, and the encryption of a book that release 0.1.0 shared."""

import contextlib
import gzip
import hashlib
import re
import sqlite3
import unittest
from pathlib import Path

from household import HouseholdTest, new_email
from kassa_cli import PASSWORD
from kassa_server import KassaServer
from sample_receipts import write_pdf

FIXTURES = Path(__file__).parent / "format1"
RESET_PASSWORD = "chosen by the host"
OWN_PASSWORD = "chosen by the user"


def query(device, statement, *parameters):
    with contextlib.closing(sqlite3.connect(device.book)) as connection, connection:
        return [row[0] for row in connection.execute(statement, parameters)]


class EncryptionTest(HouseholdTest):
    def assert_unreadable(self, server, device, *texts):
        """Asserts that the server's tables have none of `texts` and none of the derived IDs of `device`."""
        backup = device.home / "server.backup"
        server.admin("backup", backup)
        tables = gzip.decompress(backup.read_bytes()).decode()
        derived_ids = query(device, "SELECT id FROM records WHERE substr (id, 15, 1) = '5'")
        keys = query(device, "SELECT secret FROM book_keys")
        self.assertIn("\tbooking\t", tables)
        self.assertTrue(derived_ids and all(keys))
        # A short word can occur inside Base64 by chance.
        words = (rf"(?<![\w+/]){re.escape(text)}(?![\w+/])" for text in texts)
        self.assertEqual(re.findall("|".join([*words, *derived_ids, *keys]), tables), [])
        return tables

    def download(self, owner, **environment):
        device = self.device()
        device.environment |= environment
        account = ["--server", self.server.url, "--email", owner.email]
        (book,) = device("books", *account)
        device("books", "download", book["id"], *account)
        return device

    def test_the_server_has_no_text_amount_or_key(self):
        a = self.owner()
        booking = a.add(
            "-987654.32", "--date=2026-05-04", "--payee=Jeweller", "--tags=Surprise", "--note=First"
        )
        receipt = write_pdf([("Jeweller", "12,00")], a.home / "necklace.pdf")
        a("receipts", "add", booking, receipt)
        a("sync")
        link = a("invite")["link"]
        secret = re.search("secret=(\\w+)", link)[1]
        b = self.device()
        account = ["--email", new_email()]
        self.assertIn("does not open", b.refuse("join", link.replace(secret, "0" * 64), *account, "--signup"))
        b("join", link, *account)
        a("edit", booking, "--note=Second")
        b("edit", booking, "--note=Third")
        self.assert_converge(a, b)
        self.assertEqual([(row["kept"], row["displaced"]) for row in a("conflicts")], [("Third", "Second")])

        tables = self.assert_unreadable(
            self.server,
            a,
            *["Home", "Giro", "Groceries", "EUR", "98765432", "2026-05-04", "Jeweller", "Surprise"],
            *["First", "Second", "Third", "necklace"],
            hashlib.sha256(receipt.read_bytes()).hexdigest(),
            secret,
            PASSWORD,
        )
        self.assertNotIn(b"%PDF-".hex(), tables)
        self.assertEqual(
            self.server.sql("select count(wrapped_key) from kassa.invitations where accepted"), "0"
        )
        self.assertIn(
            "already been used", self.device().refuse("join", link, "--email", new_email(), "--signup")
        )

        a("invite")
        self.server.sql("update kassa.invitations set expires_at = now()")
        a("edit", booking, "--note=Fourth")
        a("sync")
        self.assertEqual(self.server.sql("select count(wrapped_key) from kassa.invitations"), "0")

    def test_the_recovery_code_outlasts_a_change_and_a_reset(self):
        a = self.owner()
        a.add("-5")
        a("sync")
        code = a("recovery-code")["code"]
        self.assertIn("6 to 256", a.refuse("password", "change", KASSA_NEW_PASSWORD="short"))
        a("password", "change", KASSA_NEW_PASSWORD="a second password")
        self.assertEqual(self.download(a, KASSA_PASSWORD="a second password").balances(), {"Giro": "-5.00"})

        self.server.admin("reset-password", a.email, password=RESET_PASSWORD)
        fresh = self.device()
        fresh.environment |= {"KASSA_PASSWORD": RESET_PASSWORD, "KASSA_NEW_PASSWORD": OWN_PASSWORD}
        account = ["--server", self.server.url, "--email", a.email]
        (book,) = fresh("books", *account)
        self.assertEqual(book["name"], "Encrypted Book")
        self.assertIn("recovery code", fresh.refuse("books", "download", book["id"], *account))
        self.assertFalse(fresh.book.exists())
        recovery = ["password", "change", "--recover", *account]
        self.assertIn("not the recovery code", fresh.refuse(*recovery, KASSA_RECOVERY_CODE="0" * 64))
        fresh(*recovery, KASSA_RECOVERY_CODE=code.lower())
        self.assertEqual(self.download(a, KASSA_PASSWORD=OWN_PASSWORD).balances(), {"Giro": "-5.00"})

    def test_a_reset_without_the_account_key(self):
        a = self.owner()
        a.add("-5")
        b = self.member(a)
        b("account", "add", "Lost", "--private=yes")
        b("sync")
        for device in a, b:
            self.server.admin("reset-password", device.email, password=RESET_PASSWORD)
            device.environment["KASSA_PASSWORD"] = RESET_PASSWORD

        # The owner has a copy of the book, and the member has only a new invitation.
        a("password", "change", "--new-key", KASSA_NEW_PASSWORD=OWN_PASSWORD)
        a.environment["KASSA_PASSWORD"] = OWN_PASSWORD
        a("sync")
        self.assertEqual(self.download(a, KASSA_PASSWORD=OWN_PASSWORD).balances(), {"Giro": "-5.00"})
        b.book = b.home / "new.kassa"
        b("join", a("invite")["link"], "--email", b.email)
        self.assertEqual(b.balances(), {"Giro": "-5.00"})

        b("password", "change", "--new-key", KASSA_NEW_PASSWORD=OWN_PASSWORD)
        b.environment["KASSA_PASSWORD"] = OWN_PASSWORD
        b("account", "add", "Mine", "--private=yes")
        b("sync")
        self.assertEqual(
            self.download(b, KASSA_PASSWORD=OWN_PASSWORD).balances(), {"Giro": "-5.00", "Mine": "0.00"}
        )

    def test_an_account_key_from_whoever_reset_the_password_gets_no_book_key(self):
        a = self.owner()
        a("sync")
        account = ["--server", self.server.url, "--email", a.email]
        self.server.admin("reset-password", a.email, password=RESET_PASSWORD)
        host = self.device()
        a.environment["KASSA_PASSWORD"] = host.environment["KASSA_PASSWORD"] = RESET_PASSWORD
        host("password", "change", "--new-key", *account, KASSA_NEW_PASSWORD=RESET_PASSWORD)
        self.assertIn("--new-key", a.attempt("login").stderr)
        a("sync")
        self.assertEqual([book["name"] for book in host("books", *account)], ["Encrypted Book"])

        self.server.sql(
            "delete from kassa.account_keys"
            f" where account = (select id from auth.users where email = '{a.email}')"
        )
        a("sync")
        self.assertEqual([book["name"] for book in host("books", *account)], ["Encrypted Book"])

        a("password", "change", "--new-key", KASSA_NEW_PASSWORD=OWN_PASSWORD)
        a("sync", KASSA_PASSWORD=OWN_PASSWORD)
        self.assertEqual(host("books", *account, KASSA_PASSWORD=OWN_PASSWORD)[0]["name"], "Home")

    def test_an_altered_history_entry_is_reported(self):
        a = self.owner()
        booking = a.add("-5", "--note=First")
        a("sync")
        a("edit", booking, "--note=Second")
        a("sync")
        self.server.sql(
            """update kassa.sync_log set change = jsonb_set(change, '{new,note}', '"Altered"')"""
            f" where record = '{booking}' and change is not null"
        )
        b = self.member(a)
        (item,) = (item for item in b("review") if item["kind"] == "unreadable")
        self.assertIn("History entry", item["text"])
        self.assertEqual(b.booking(booking)["note"], "Second")
        a("encrypt")
        self.assert_converge(a, b)
        self.assertEqual(b("status")["unreadable"], 0)

    def open_old_book(self, name, server):
        device = self.device()
        device.book.write_bytes(gzip.decompress((FIXTURES / f"{name}.kassa.gz").read_bytes()))
        query(device, "UPDATE book SET server = ?", server.url)
        return device

    def test_a_book_of_the_last_release_is_encrypted(self):
        server = self.enterContext(KassaServer("--open-signup"))
        server.admin("restore", FIXTURES / "server.backup")
        ann, ben = self.open_old_book("ann", server), self.open_old_book("ben", server)

        # Without an old book, only an explicit request sends the password.
        account = ["--server", server.url, "--email", "ann@example.org"]
        second = self.device()
        self.assertIn("--convert", second.refuse("login", *account))
        second("login", "--convert", *account)
        second("books", "download", second("books", *account)[0]["id"], *account)
        second.add("-300", "--note=Waiting")

        self.assertIn("“encrypt”", ann.attempt("sync").stderr)
        self.assertEqual(query(ann, "SELECT count (*) FROM legacy_accounts"), [0])
        ann("encrypt")
        self.assertEqual(ann.attempt("sync").stderr, "")
        self.assertIn("new invitation", ben.refuse("sync"))
        self.assertGreater(ben("status")["pending"], 0)
        ben("join", ann("invite")["link"], "--email", "ben@example.org")
        self.assert_converge(ben, ann, second)
        self.assertEqual(ann.balances(), {"Giro": "803.00", "Card": "-12.00"})
        self.assertEqual(ann("conflicts"), [])
        texts = ["Home", "Giro", "Cinema", "Lunch", "Waiting", "amount", "2026-12-01"]
        self.assert_unreadable(server, ann, *texts)
        server.stop()
        files = [path for path in (server.data / "postgres" / "data").rglob("*") if path.is_file()]
        self.assertEqual([path for path in files if b"Cinema" in path.read_bytes()], [])
        server.start()

        # A backup of the unencrypted book gets no plaintext, and is erased again.
        server.admin("restore", FIXTURES / "server.backup")
        ben.add("-3", "--note=Later")
        ben("login", "--convert")
        self.assertIn("owner has synced", ben.refuse("sync"))
        ann("login", "--convert")
        self.assert_converge(ann, ben)
        self.assertEqual(ann.balances(), {"Giro": "800.00", "Card": "-12.00"})
        self.assert_unreadable(server, ann, "Later", *texts)


if __name__ == "__main__":
    unittest.main()
