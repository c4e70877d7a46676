"""Takes the screenshots of the metainfo, in data/screenshots, and the README's docs/screenshot.png.

Run it as: ./dev exec /usr/bin/python3 tests/ui/screenshot.py
"""

import shutil
import sys
from pathlib import Path

TOP = Path(__file__).resolve().parents[2]
sys.dont_write_bytecode = True
sys.path.insert(0, str(TOP / "tests/support"))

from kassa_window import DesktopSession  # noqa: E402

WIDTH, HEIGHT, BORDER = 1370, 900, 5
PAGES = ["Overview", "Bookings", "Budget", "Reports", "Household"]


def take(desktop, path):
    desktop.run("xdotool", "mousemove", "1399", "999")
    desktop.screenshot(path)
    # With no compositor GTK draws a border where a desktop has round corners and a shadow.
    corners = f"roundrectangle 0,0 {WIDTH - 1},{HEIGHT - 1} 15,15"
    desktop.run(
        *("convert", path, "-shave", f"{BORDER}x{BORDER}", "-alpha", "set"),
        *("(", "-size", f"{WIDTH}x{HEIGHT}", "xc:none", "-draw", corners, ")"),
        *("-compose", "DstIn", "-composite", "-compose", "Over"),
        *("(", "+clone", "-background", "black", "-shadow", "35x12+0+4", ")", "+swap"),
        *("-background", "none", "-layers", "merge", "+repage", "-depth", "8", "-strip", path),
    )


with DesktopSession(size=(WIDTH + 2 * BORDER, HEIGHT + 2 * BORDER)) as desktop:
    # The C locale groups no digits.
    desktop.run("localedef", "-i", "en_IE", "-f", "UTF-8", str(desktop.home / "en_IE.UTF-8"))
    desktop.env.update(LOCPATH=str(desktop.home), LC_ALL="en_IE.UTF-8")
    desktop.start("--demo")
    for page in PAGES:
        desktop.point("list item", page)
        desktop.find("list item", page, state="selected")
        take(desktop, TOP / f"data/screenshots/{page.lower()}.png")
shutil.copy(TOP / "data/screenshots/overview.png", TOP / "docs/screenshot.png")
