"""Every translation is complete and well-formed, and reaches the programs."""

import os
import subprocess
import tempfile
import unittest
from pathlib import Path

TOP = Path(__file__).resolve().parents[2]
KEYWORDS = ["_", "N_", "C_:1c,2", "NC_:1c,2"]


class Translations(unittest.TestCase):
    def setUp(self):
        self.directory = Path(self.enterContext(tempfile.TemporaryDirectory(prefix="kassa-po-")))

    def run_tool(self, *command, **variables):
        done = subprocess.run(command, cwd=TOP, env=os.environ | variables, capture_output=True, text=True)
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stdout

    def test_every_text_is_translated(self):
        template = self.directory / "kassa.pot"
        options = ["--from-code=UTF-8", "-f", "po/POTFILES", *(f"-k{word}" for word in KEYWORDS)]
        self.run_tool("xgettext", *options, "-o", template, GETTEXTDATADIRS="data")
        for language in (TOP / "po/LINGUAS").read_text().split():
            self.run_tool("msgcmp", "--no-fuzzy-matching", f"po/{language}.po", template)
            self.run_tool(
                "msgfmt", "--check", "--check-accelerators=_", "-o", os.devnull, f"po/{language}.po"
            )

    def test_a_german_book_starts_with_german_categories(self):
        self.run_tool("localedef", "-i", "de_DE", "-f", "UTF-8", self.directory / "de_DE.UTF-8")
        german = {"LOCPATH": str(self.directory), "LC_ALL": "de_DE.UTF-8", "LANGUAGE": ""}
        german |= {f"XDG_{name}_HOME": str(self.directory) for name in ("CONFIG", "DATA", "STATE")}
        command = ["kassa-cli", "--book", self.directory / "home.kassa"]

        self.run_tool(*command, "init", **german)
        self.assertIn("Lebensmittel", self.run_tool(*command, "names", "category", **german))


if __name__ == "__main__":
    unittest.main()
