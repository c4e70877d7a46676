"""What `meson install` puts in place."""

import configparser
import os
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path
from xml.etree import ElementTree

import shells

TOP = Path(__file__).resolve().parents[2]


class Installed(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.home = Path(cls.enterClassContext(tempfile.TemporaryDirectory(prefix="kassa-install-")))
        build = Path(os.environ["G_TEST_BUILDDIR"]).parent
        install = ["meson", "install", "-C", build, "--no-rebuild", "--quiet", "--destdir", cls.home / "root"]
        subprocess.run(install, check=True)
        cls.share = next(cls.home.glob("root/**/share"))
        cls.desktop_file = next(cls.share.glob("applications/*.desktop"))
        cls.app_id = cls.desktop_file.stem
        cls.env = os.environ | {
            "HOME": str(cls.home),
            "PATH": f"{cls.share.parent / 'bin'}:{os.environ['PATH']}",
            "XDG_DATA_DIRS": f"{cls.share}:/usr/share",
            **{f"XDG_{name}_HOME": str(cls.home / name) for name in ("CACHE", "CONFIG", "DATA", "STATE")},
        }

    def run_tool(self, *command):
        done = subprocess.run(command, env=self.env, cwd=self.home, capture_output=True, text=True)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        return done.stdout + done.stderr

    def test_the_desktop_file_is_valid_and_has_its_icons(self):
        self.assertEqual(self.run_tool("desktop-file-validate", self.desktop_file), "")
        icons = {path.name for path in self.share.glob("icons/hicolor/*/apps/*")}
        self.assertEqual(icons, {f"{self.app_id}.svg", f"{self.app_id}-symbolic.svg"})

    def test_the_metainfo_is_valid_and_its_screenshots_are_in_the_repository(self):
        path = self.share / "metainfo" / f"{self.app_id}.metainfo.xml"
        self.run_tool("appstreamcli", "validate", "--no-net", path)
        named = {image.text.split("/main/")[1] for image in ElementTree.parse(path).iter("image")}
        self.assertEqual(named, {str(path.relative_to(TOP)) for path in TOP.glob("data/screenshots/*")})

    def test_the_schema_is_valid(self):
        directory = self.share / "glib-2.0/schemas"
        self.run_tool("glib-compile-schemas", "--strict", directory)
        self.assertIn("window-size", self.run_tool("gsettings", "list-keys", self.app_id))

    def test_the_desktop_hands_books_statements_and_links_to_kassa(self):
        self.run_tool("update-mime-database", self.share / "mime")
        self.run_tool("update-desktop-database", self.desktop_file.parent)
        self.run_tool("kassa-cli", "--book", "home.kassa", "init", "--currency", "EUR")
        shutil.copy(self.home / "home.kassa", self.home / "renamed")
        statements = {"a.csv": "a,b", "a.OFX": "OFX", "a.sta": ":20:", "a.qif": "!Type:Bank", "a.xhb": "<a/>"}
        statements |= {f"a.{extension}": "a" for extension in ("xlsx", "xls", "ods", "kmy", "mmb")}
        for name, text in statements.items():
            (self.home / name).write_text(text)

        def type_of(name):
            return self.run_tool("gio", "info", "-a", "standard::content-type", name).split()[-1]

        self.assertEqual({type_of("home.kassa"), type_of("renamed")}, {"application/x-kassa-book"})
        entry = configparser.ConfigParser(interpolation=None)
        entry.read(self.desktop_file)
        for kind in "application/x-kassa-book", "x-scheme-handler/kassa", *map(type_of, statements):
            self.assertIn(kind, entry["Desktop Entry"]["MimeType"].split(";"))
            self.assertIn(self.desktop_file.name, self.run_tool("gio", "mime", kind))

    def read_manual(self, program):
        page = self.share / "man/man1" / f"{program}.1"
        text = self.run_tool("groff", "-man", "-ww", "-Tutf8", "-P-cbou", "-rLL=500n", page)
        self.assertNotRegex(text, r"warning|@[A-Z]+@")
        return " ".join(text.replace("−", "-").split())

    def test_the_manuals_have_every_line_of_the_help(self):
        for program, *command in ["kassa"], ["kassa-server"], ["kassa-cli"], ["kassa-cli", "import"]:
            manual = self.read_manual(program)
            lines = re.findall(
                r"(?m)^  ((?!kassa|-h,|--help-)\S.*)", self.run_tool(program, *command, "--help")
            )
            self.assertTrue(lines)
            self.assertEqual([line for line in lines if " ".join(line.split()) not in manual], [])

    def test_the_shells_complete(self):
        (self.home / "zebra.csv").touch()
        offers = {
            "kassa --dem": {"--demo"},
            "kassa zeb": {"zebra.csv"},
            "kassa-cli balan": {"balance"},
            "kassa-cli --book add --json expo": {"export"},
            "kassa-cli --book zeb": {"zebra.csv"},
            "kassa-cli password ": {"change", "reset"},
            "kassa-cli import --dry-run zeb": {"zebra.csv"},
            "kassa-cli import zebra.csv --dry": {"--dry-run"},
            "kassa-cli import --unsigned ": {"in", "out", "mixed"},
            "kassa-cli import --date-order=dm": {"dmy"},
            "kassa-cli account add Giro --kind ca": {"card", "cash"},
            "kassa-cli mark ": {"open", "cleared"},
            "kassa-cli mark open ": set(),
            "kassa-cli add --payee ": set(),
            "kassa-cli balance --dry": set(),
            "kassa-server --data here back": {"backup"},
            "kassa-server restore zeb": {"zebra.csv"},
        }
        for shell in "bash", "fish", "zsh":
            with self.subTest(shell):
                found = shells.complete(shell, self.share, offers, env=self.env, cwd=self.home)
                self.assertEqual(dict(zip(offers, found, strict=True)), offers)


if __name__ == "__main__":
    unittest.main()
