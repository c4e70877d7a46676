"""po/POTFILES names every file that has text to translate."""

import re
import unittest
from pathlib import Path

TOP = Path(__file__).resolve().parents[2]
MARKED = re.compile(r'\b(?:_|N_|C_|NC_|ngettext) ?\(\s*"|translatable="yes"')


class Potfiles(unittest.TestCase):
    def test_it_is_complete(self):
        marked = [path for path in TOP.glob("src/**/*.*") if MARKED.search(path.read_text(errors="replace"))]
        expected = {str(path.relative_to(TOP)) for path in [*marked, *TOP.glob("data/*.in.in")]}
        lines = (TOP / "po/POTFILES").read_text().splitlines()
        listed = [line for line in lines if line and not line.startswith("#")]

        self.assertEqual(sorted(expected - set(listed)), [], "missing from po/POTFILES")
        self.assertEqual([name for name in listed if not (TOP / name).exists()], [], "listed but gone")


if __name__ == "__main__":
    unittest.main()
