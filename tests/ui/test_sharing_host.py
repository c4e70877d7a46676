"""Host on This Computer."""

import socket
import unittest
from urllib.parse import parse_qs, urlsplit

from kassa_cli import DeviceTest
from kassa_window import wait_until
from sharing import Member


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


class Hosting(DeviceTest):
    def test_from_sharing_to_quitting(self):
        ana = self.enterContext(Member("ana@example.org", keyring=True))
        ana.cli("init", "--currency", "EUR", "--name", "Home")
        for account, amount, payee in ("Giro", "-10", "Bakery"), ("Mine", "-25", "Gift Shop"):
            ana.cli("account", "add", account)
            ana.cli("add", "--account", account, f"--amount={amount}", "--payee", payee)
        ana.start()
        ana.start_sharing("Mine")
        ana.choose("Host on This Computer")
        ana.create_account()
        link = ana.create_invitation()
        ana.wait_for_status("Up to date")
        ana.find("list item", "Mine, −€25.00, private")

        values = parse_qs(urlsplit(link).query)
        address = urlsplit(values["server"][0])
        self.assertEqual((address.scheme, len(values["fingerprint"][0])), ("https", 64))
        self.assertFalse(address.hostname.startswith("127."))
        with socket.socket() as own:
            own.bind((address.hostname, 0))

        # The test's traffic stays on loopback, where the same certificate answers.
        ben = self.device()
        ben("join", link.replace(address.hostname, "127.0.0.1"), "--email", "ben@example.org", "--signup")
        self.assertEqual(ben.balances(), {"Giro": "-10.00"})

        ana.click("toggle button", "Manage ben@example.org")
        ana.pick("p")
        ana.fill("New Password", "another one\t\tanother one\n")
        ana.wait_gone("dialog")
        self.assertIn("password is wrong", ben.refuse("sync"))

        ana.kill()
        wait_until(lambda: not is_listening(address.port), "the server to die with Kassa")
        ana.start()
        ana.wait_for_status("Up to date")
        ben.add("-5")
        ben("sync", KASSA_PASSWORD="another one")
        ana.find("list item", "Giro, −€15.00")

        ana.quit()
        self.assertFalse(is_listening(address.port))
        self.assertFalse((ana.home / "data/kassa/server/postgres/data/postmaster.pid").exists())


if __name__ == "__main__":
    unittest.main()
