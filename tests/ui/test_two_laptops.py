"""From a keypress on one desktop to the other's window, with real processes and nothing mocked."""

import unittest

from kassa_server import KassaServer
from sharing import Member

STATEMENT = """Girokonto;DE00 1111 2222 3333 4444 55
Kontostand vom 31.03.2024:;1.000,00 €

Buchungstag;Empfänger;Verwendungszweck;Betrag (€)
15.03.24;Musterfirma;Lohn März;1.500,00
04.03.24;Mustermarkt;;-61,35
01.03.24;Musterbäckerei;;-4,20
"""


def bookings_shown(desktop):
    return [row.name for row in desktop.find_all("list item") if "Muster" in row.name or "Kiosk" in row.name]


class TwoLaptops(unittest.TestCase):
    def test_what_is_booked_offline_arrives_on_the_other_laptop(self):
        server = self.enterContext(KassaServer("--tls"))
        a = self.enterContext(Member("ana@example.org", keyring=True))
        b = self.enterContext(Member("ben@example.org", keyring=True))

        a.start()
        a.fill("Book Name", "Home\n")
        a.focus_window("Home")
        a.wait_for_status("Not shared")
        a.start_sharing()
        a.choose("Use a Server")
        a.fill("Server Address", f"{server.url}\n")
        a.trust(server)
        a.create_account(server.setup_code)
        link = a.create_invitation()
        a.wait_for_status("Up to date")

        b.start()
        b.join(link, "Home")
        b.key("ctrl+2")
        b.wait_for_status("Up to date")

        server.stop()
        (a.home / "march.csv").write_text(STATEMENT, encoding="utf-8")
        (book,) = (a.home / "data/kassa/books").glob("*.kassa")
        a.run("kassa", book, a.home / "march.csv")
        a.find(containing="Mustermarkt")
        a.press("Import")
        a.find("list item", "Girokonto, €1000.00")
        a.wait_gone("dialog")
        a.key("ctrl+n")
        a.type("12.50\tKiosk\n")
        a.find("list item", "Girokonto, €987.50")
        waiting = a.find("toggle button", containing="Waiting for the host, ").name
        self.assertRegex(waiting, r"\d+ changes waiting")

        a.kill()
        a.start()
        a.key("ctrl+2")
        a.find("list item", containing="Kiosk")
        a.find("toggle button", containing="changes waiting")
        self.assertEqual(bookings_shown(b), [])

        server.start()
        a.wait_for_status("Up to date")
        b.find("list item", "Girokonto, €987.50")
        b.find("list item", containing="Kiosk")
        self.assertEqual(len(bookings_shown(b)), 4)
        self.assertEqual(bookings_shown(b), bookings_shown(a))

        b.click("list item", containing="Kiosk")
        b.find("dialog", "Edit Booking")
        b.fill("Amount", "20\n")
        a.find("list item", "Girokonto, €980.00")
        self.assertIn("−€20.00", a.find("list item", containing="Kiosk").name)
        b.wait_for_status("Up to date")
        self.assertEqual(b.cli("list"), a.cli("list"))


if __name__ == "__main__":
    unittest.main()
