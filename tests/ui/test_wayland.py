"""The window as a Wayland client of a headless compositor, with no X server."""

import json
import unittest
from pathlib import Path

from kassa_window import DesktopSession, wait_until

COMPOSITOR_CONFIG = "xwayland disable\ndefault_border none\noutput * resolution 1200x800\n"
KEYBOARD_LIFETIME_MS = "600000"


class WaylandSession(DesktopSession):
    """Keys go through wtype. There is no pointer."""

    def _start_display(self):
        self.env.pop("DISPLAY", None)
        self.env |= {"GDK_BACKEND": "wayland", "WLR_BACKENDS": "headless", "WLR_RENDERER": "pixman"}
        (self.home / "sway.conf").write_text(COMPOSITOR_CONFIG)
        self._serve("sway", "--config", self.home / "sway.conf")
        runtime = Path(self.env["XDG_RUNTIME_DIR"])
        self.env["SWAYSOCK"] = str(wait_until(lambda: next(runtime.glob("sway-ipc.*"), None), "sway"))
        self.env["WAYLAND_DISPLAY"] = wait_until(lambda: next(runtime.glob("wayland-?"), None), "sway").name
        # A seat without a keyboard gives no window the focus.
        self._serve("wtype", "-s", KEYBOARD_LIFETIME_MS)

    def focus_window(self, title=None):
        self.find("frame", title, state="active")

    def key(self, *keys):
        for key in keys:
            *modifiers, name = key.split("+")
            self.run("wtype", *(word for modifier in modifiers for word in ("-M", modifier)), "-k", name)

    def type(self, text):
        self.run("wtype", "--", text)


class Wayland(unittest.TestCase):
    def test_a_booking_every_page_and_a_narrow_output(self):
        desktop = self.enterContext(WaylandSession())
        desktop.start("--demo")
        self.assertIn(
            '"shell": "xdg_shell"', json.dumps(json.loads(desktop.run("swaymsg", "-t", "get_tree")))
        )

        desktop.key("ctrl+n")
        desktop.find("dialog")
        desktop.type("987.65\tWayland Grocer\n")
        desktop.wait_gone("dialog")
        desktop.key("ctrl+2")
        desktop.find(containing="Wayland Grocer")

        for width in 1200, 360:
            desktop.run("swaymsg", "output", "*", "resolution", f"{width}x800")
            wait_until(lambda width=width: desktop.find("frame", boxes=True).box[2] == width, "the resize")
            for number in range(1, 8):
                previous = desktop.dump()
                desktop.key(f"ctrl+{number}")
                wait_until(lambda previous=previous: desktop.dump() != previous, f"page {number}")

        desktop.key("ctrl+q")
        desktop.wait_for_exit()


if __name__ == "__main__":
    unittest.main()
