"""The installed programs on PATH do their job. `from-source` and `flatpak/stand-in check` run this."""

import os
import shutil
import subprocess
import unittest
from urllib.parse import parse_qs, urlsplit

from kassa_cli import PASSWORD
from sample_receipts import make_receipt, photograph, write_pdf
from sharing import Member

APP_ID = "io.github.kassa_app.Kassa"
STATEMENT = "Datum;Empfänger;Betrag\n15.03.24;Musterfirma;1.500,00\n04.03.24;Mustermarkt;-61,35\n"
CODE = "_R1-AT1_K_1_7_2025-03-04T23:30:00_10,00_2,34_0,00_0,00_0,00_c3Vt_5a1b_cHJldg==_c2ln"


class Native(Member):
    def __init__(self, email):
        super().__init__(email, keyring=True)
        del self.env["KASSA_PASSWORD"]

    def hand_over(self, path):
        return path


class Sandboxed(Native):
    """Runs each program in the Flatpak, with the desktop's real portals for files and secrets."""

    def __init__(self, email):
        super().__init__(email)
        self.private = self.home / ".var/app" / APP_ID
        shutil.copytree(self.home / "config", self.private / "config")
        directory = self._make_directory("bin")
        for program in "kassa", "kassa-cli":
            script = self.home / "bin" / program
            run = f"flatpak run --die-with-parent --command={program} {APP_ID}"
            script.write_text(f'#!/bin/sh\nexec {run} "$@"\n')
            script.chmod(0o700)
        self.env |= {"PATH": f"{directory}:{self.env['PATH']}", "XDG_CURRENT_DESKTOP": "GNOME"}
        self.start_portal("flatpak-portal", "portal.Flatpak")
        self.start_portal("xdg-permission-store", "impl.portal.PermissionStore")
        self.document_portal = None
        if os.access("/dev/fuse", os.W_OK):
            self.document_portal = self.start_portal("xdg-document-portal", "portal.Documents")
        self.start_portal("xdg-desktop-portal", "portal.Desktop")

    def start_portal(self, program, name):
        process = self._serve(f"/usr/libexec/{program}")
        self._wait_for_name(f"org.freedesktop.{name}")
        return process

    def close(self):
        """After SIGTERM the document portal can wait forever for its FUSE threads."""
        if self.document_portal:
            self.document_portal.kill()
            subprocess.run(["fusermount3", "-quz", self.home / "runtime/doc"], check=False)
        super().close()

    def hand_over(self, path):
        """As --file-forwarding does, whose paths fit only the usual XDG_RUNTIME_DIR."""
        exported = self.run("flatpak", "document-export", f"--app={APP_ID}", path).strip()
        return exported.replace(self.env["XDG_RUNTIME_DIR"], "/run/flatpak")

    def quit(self):
        """A signal would end the sandbox and never reach Kassa."""
        self.key("ctrl+q")
        self.wait_for_exit()


IN_FLATPAK = "FLATPAK_USER_DIR" in os.environ


class ProgramsTest(unittest.TestCase):
    def desktop(self, email):
        return self.enterContext((Sandboxed if IN_FLATPAK else Native)(email))

    def setUp(self):
        self.ana = self.desktop("ana@example.org")
        self.ana.cli("init", "--currency", "EUR", "--name", "Home")


class Files(ProgramsTest):
    def test_the_window_imports_a_statement_and_books(self):
        ana = self.ana
        (ana.home / "Giro.csv").write_text(STATEMENT, encoding="utf-8")
        ana.start(ana.hand_over(ana.home / "Giro.csv"))
        ana.find(containing="Mustermarkt")
        ana.press("Import")
        ana.find("list item", "Giro, €1438.65")
        ana.wait_gone("dialog")
        ana.key("ctrl+n")
        ana.type("12.50\tKiosk\n")
        ana.find("list item", "Giro, €1426.15")
        self.assertEqual(ana.cli("balance")[0]["balance"], "1426.15")

    def test_a_photo_a_pdf_and_a_code_are_scanned(self):
        ana, receipt = self.ana, make_receipt(1)
        photograph(receipt, ana.home / "photo.jpg", 1)
        write_pdf([("Radhaus", ""), ("Datum:", "03.02.2025"), ("Summe", "12,50 €")], ana.home / "bill.pdf")
        ana.run("qrencode", "-s", "6", "-o", ana.home / "code.png", CODE)
        for name, expected in {
            "photo.jpg": (receipt.total, receipt.date),
            "bill.pdf": ("12.50", "2025-02-03"),
            "code.png": ("12.34", "2025-03-04"),
        }.items():
            with self.subTest(name):
                read = ana.cli("scan", ana.hand_over(ana.home / name))
                self.assertEqual((read["total"], read["date"]), expected)

    @unittest.skipUnless(IN_FLATPAK, "needs the sandbox")
    def test_other_files_are_out_of_sight(self):
        (self.ana.home / "Giro.csv").write_text(STATEMENT, encoding="utf-8")
        with self.assertRaisesRegex(AssertionError, "No such file"):
            self.ana.cli("import", self.ana.home / "Giro.csv")


class Hosting(ProgramsTest):
    def test_a_book_is_hosted_and_synced_with_stored_sign_ins(self):
        ana, ben = self.ana, self.desktop("ben@example.org")
        ana.cli("account", "add", "Giro", "--balance", "100")
        ana.start()
        ana.start_sharing()
        ana.choose("Host on This Computer")
        ana.create_account()
        link = ana.create_invitation()
        ana.wait_for_status("Up to date")

        # The test's traffic stays on loopback, where the same certificate answers.
        host = urlsplit(parse_qs(urlsplit(link).query)["server"][0]).hostname
        join = ["join", link.replace(host, "127.0.0.1"), "--email", ben.email, "--signup"]
        ben.run("env", f"KASSA_PASSWORD={PASSWORD}", "kassa-cli", *join)
        ben.cli("add", "--account", "Giro", "--amount=-5")

        ana.quit()
        ana.start()
        ana.wait_for_status("Up to date")
        self.assertEqual(ben.cli("sync")["pending"], 0)
        ana.find("list item", "Giro, €95.00")


if __name__ == "__main__":
    unittest.main()
