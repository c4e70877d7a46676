"""Drives a real `kassa` through its accessibility tree and X11 key events.

    with DesktopSession() as desktop:
        desktop.start("--demo")
        desktop.key("ctrl+n")
        desktop.type("12.50\\tgreen\\n")
        desktop.find("list item", containing="12.50")

Each DesktopSession has its own display, session bus and directories, so several can run at once. The
accessibility library can join only one bus per process, so this file also runs as a child that reads the
tree.
"""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path
from types import SimpleNamespace

TIMEOUT = 40
# Only GTK's file chooser has a tree store. Its completion logs criticals when a listed file is removed.
WARNING_PATTERN = re.compile(
    r"-(WARNING|CRITICAL|ERROR) \*\*(?!.*gtk_tree_store_remove)|Sanitizer|runtime error:"
)
NOTIFICATIONS = "org.freedesktop.Notifications"

# With no service directories, the bus starts nothing by itself, so no portal or daemon outlives a test.
BUS_CONFIG = """<busconfig><type>session</type><listen>unix:path={path}</listen>
<policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy>
<limit name="max_replies_per_connection">50000</limit></busconfig>"""


def wait_until(condition, what="a condition", timeout=TIMEOUT):
    """Returns the first true result of `condition`. `what` is text, or a function that makes it."""
    deadline = time.monotonic() + timeout
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise AssertionError(f"Timed out waiting for {what() if callable(what) else what}")
        time.sleep(0.03)
    return result


def _find_helper(name):
    directories = ("/usr/libexec", "/usr/lib", "/usr/lib/at-spi2-core", "/usr/libexec/at-spi2")
    return shutil.which(name, path=os.pathsep.join(directories)) or name


class DesktopSession:
    """A desktop session. Nodes have role, name, text, states and depth."""

    def __init__(self, keyring=False, size=(1000, 700), dark=False, env=None):
        self.home = Path(tempfile.mkdtemp(prefix="kassa-window-"))
        self.process = None
        self._services = []
        self._stderr = self.home / "stderr"
        self.env = {
            **os.environ,
            "HOME": str(self.home),
            "ADW_DEBUG_COLOR_SCHEME": "prefer-dark" if dark else "prefer-light",
            "ADW_DISABLE_PORTAL": "1",
            "GDK_BACKEND": "x11",
            "GDK_DEBUG": "no-portals",
            "GDK_DISABLE": "gl,vulkan",
            "GIO_USE_VFS": "local",
            "GSETTINGS_BACKEND": "keyfile",
            "GSK_RENDERER": "cairo",
            "GTK_A11Y": "atspi",
            "KASSA_DISCOVERY": "0",
            "LC_ALL": "C.UTF-8",
            **(env or {}),
        }
        for name in ("G_DEBUG", "WAYLAND_DISPLAY", "XAUTHORITY", "LANGUAGE"):
            self.env.pop(name, None)
        for name in ("CONFIG_HOME", "DATA_HOME", "STATE_HOME", "CACHE_HOME", "RUNTIME_DIR"):
            self.env[f"XDG_{name}"] = self._make_directory(name.split("_")[0].lower())
        self.env["TMPDIR"] = self._make_directory("tmp")
        self._write_settings(size)
        try:
            self._start_session(keyring)
        except BaseException:
            self.close()
            raise

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()

    def _make_directory(self, name):
        (self.home / name).mkdir(0o700)
        return str(self.home / name)

    def _write_settings(self, size):
        files = {
            "gtk-4.0/settings.ini": "[Settings]\ngtk-enable-animations=false\ngtk-cursor-blink=false\n"
            "gtk-font-name=Cantarell 11\ngtk-decoration-layout=:close\n",
            "glib-2.0/settings/keyfile": f"[io/github/kassa_app/Kassa]\nwindow-size={tuple(size)}\n",
        }
        for name, text in files.items():
            path = self.home / "config" / name
            path.parent.mkdir(parents=True)
            path.write_text(text)

    def _serve(self, *command, stderr=subprocess.DEVNULL):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": stderr}
        self._services.append(subprocess.Popen(command, env=self.env, text=True, **pipes))
        return self._services[-1]

    def _wait_for_name(self, name):
        self.run("gdbus", "wait", "--session", "--timeout", str(TIMEOUT), name)

    def _start_display(self):
        display = self._serve("Xvfb", "-displayfd", "1", "-screen", "0", "1400x1000x24", "-noreset")
        self.env["DISPLAY"] = ":" + display.stdout.readline().strip()
        self.run("xdotool", "mousemove", "1399", "999")

    def start_keyring(self):
        """Returns the daemon's process."""
        daemon = self._serve("gnome-keyring-daemon", "--foreground", "--unlock", "--components=secrets")
        daemon.stdin.write("sample password")
        daemon.stdin.close()
        self._wait_for_name("org.freedesktop.secrets")
        return daemon

    def _start_session(self, keyring):
        (self.home / "bus.conf").write_text(BUS_CONFIG.format(path=self.home / "runtime/bus"))
        bus = self._serve("dbus-daemon", "--print-address", f"--config-file={self.home}/bus.conf")
        address = bus.stdout.readline().strip()
        self.env["DBUS_SESSION_BUS_ADDRESS"] = self.env["AT_SPI_BUS_ADDRESS"] = address
        self._start_display()
        self._serve(_find_helper("at-spi2-registryd"))
        self._wait_for_name("org.a11y.atspi.Registry")
        self._reader = self._serve(sys.executable, __file__)
        self._wait_for_name(NOTIFICATIONS)
        self.keyring = self.start_keyring() if keyring else None

    def run(self, *command):
        """Runs a program, such as kassa-cli, in this session, and returns its output."""
        done = subprocess.run(command, env=self.env, capture_output=True, text=True, timeout=TIMEOUT * 2)
        assert done.returncode == 0, f"{command} failed: {done.stderr}"
        return done.stdout

    def start(self, *arguments):
        """Starts `kassa`, again if need be, and waits until its window takes keys."""
        with self._stderr.open("a") as log:
            self.process = subprocess.Popen(["kassa", *map(str, arguments)], env=self.env, stderr=log)
        self.focus_window()

    def focus_window(self, title=None):
        """Does a window manager's job after a window has opened or closed."""
        self.find("frame", title)

        def focus():
            pattern = f"^{re.escape(title)}$" if title else "."
            command = ["xdotool", "search", "--onlyvisible", "--name", pattern, "windowfocus"]
            subprocess.run(command, env=self.env, capture_output=True)
            return self.find_all("frame", title, state="active")

        wait_until(focus, "the window to get the focus")

    def kill(self):
        """As kill -9."""
        self.process.kill()
        self.process.wait()
        self.process = None

    def wait_for_exit(self):
        process, self.process = self.process, None
        try:
            status = process.wait(TIMEOUT)
        finally:
            process.kill()
        assert status == 0, f"kassa ended with {status}:\n{self.stderr}"

    def quit(self):
        self.process.send_signal(signal.SIGTERM)
        self.wait_for_exit()

    def close(self):
        """Ends everything, and fails if `kassa` has warned of anything."""
        try:
            if self.process:
                self.quit()
            assert not WARNING_PATTERN.search(self.stderr), self.stderr
        finally:
            for service in reversed(self._services):
                with service:
                    service.terminate()
            shutil.rmtree(self.home, ignore_errors=True)

    @property
    def stderr(self):
        return self._stderr.read_text(errors="replace") if self._stderr.exists() else ""

    @property
    def notifications(self):
        """The title and the body of each desktop notification so far."""
        return [json.loads(line) for line in (self.home / "notifications").read_text().splitlines()]

    def nodes(self, request="all"):
        """What is showing, in order. Of an open dialog, only that. Of a long list, only its first rows."""
        assert self.process.poll() is None, f"kassa ended with {self.process.returncode}:\n{self.stderr}"
        print(request, file=self._reader.stdin, flush=True)
        return [SimpleNamespace(**node) for node in json.loads(self._reader.stdout.readline())]

    def dump(self):
        lines = (
            f"{' ' * n.depth}{n.role} {n.name!r} {n.text or ''}" for n in self.nodes() if n.name or n.text
        )
        return "\n".join(lines)

    def find_all(self, role=None, name=None, containing="", text=None, state="showing", boxes=False):
        """The nodes that match now. `containing` is part of the name; `text` is a field's content."""
        return [
            node
            for node in self.nodes("boxes" if boxes else "frames" if role == "frame" else "all")
            if role in (None, node.role)
            and name in (None, node.name)
            and text in (None, node.text)
            and containing in node.name
            and state in node.states
        ]

    def find(self, *what, **how):
        """Waits for a node, as find_all() matches them, and returns the first."""
        return wait_until(lambda: self.find_all(*what, **how), lambda: f"{what} {how} in\n{self.dump()}")[0]

    def wait_gone(self, *what, **how):
        wait_until(lambda: not self.find_all(*what, **how), lambda: f"no {what} {how} in\n{self.dump()}")

    def assert_controls_are_named(self):
        containers = ("scroll pane", "panel", "list", "list item")
        for node in self.find_all(state="focusable"):
            assert node.name or node.role in containers, f"a {node.role} has no name in\n{self.dump()}"

    def click(self, *what, **how):
        """Presses a button through the accessibility bus, and anything else with the pointer."""
        name, path = self.find(*what, **how).target
        call = ["gdbus", "call", "--session", "-d", name, "-o", path, "-m"]
        first = subprocess.run(
            [*call, "org.a11y.atspi.Action.GetName", "0"], env=self.env, capture_output=True
        )
        if b"'click'" in first.stdout.lower():
            self.run(*call, "org.a11y.atspi.Action.DoAction", "0")
        else:
            self.point(*what, **how)

    def choose_path(self, title, path, button):
        """Answers GTK's file chooser. The path is set at once, since typing triggers completion."""
        self.run("xdotool", "search", "--sync", "--onlyvisible", "--name", title, "windowfocus")
        self.find("dialog", title)
        self.key("ctrl+l")
        name, node_path = self.find("text", state="focused").target
        method = "org.a11y.atspi.EditableText.SetTextContents"
        self.run("gdbus", "call", "--session", "-d", name, "-o", node_path, "-m", method, repr(str(path)))
        self.find("button", button, state="sensitive")
        self.click("button", button)
        self.wait_gone("dialog", title)

    def point(self, *what, button=1, **how):
        """Clicks with the pointer once the node is at rest. GTK's boxes are off by their parents' padding."""
        boxes = [None]

        def settled():
            boxes.append(self.find(*what, boxes=True, **how).box)
            return boxes[-1] == boxes[-2] and boxes[-1][2] > 0

        wait_until(settled, f"{what} to settle")
        x, y, width, height = boxes[-1]
        border = -2 * self.find("frame", boxes=True).box[0]
        window = self.run("xdotool", "getwindowfocus").strip()
        point = (str(border + x + width // 2), str(border + y + height // 2))
        self.run("xdotool", "mousemove", "--window", window, *point, "click", str(button))

    def key(self, *keys):
        """Keys as xdotool names them, such as "ctrl+n" or "Return"."""
        self.run("xdotool", "key", "--delay", "2", *keys)

    def type(self, text):
        """Types ASCII text; \\t is Tab and \\n is Enter."""
        self.run("xdotool", "type", "--delay", "2", "--", text.replace("\n", "\r"))

    def screenshot(self, path):
        """Saves the focused window, once two pictures in a row are the same."""
        shell = self.run("xdotool", "getwindowfocus", "getwindowgeometry", "--shell")
        crop = "{WIDTH}x{HEIGHT}+{X}+{Y}".format(**dict(line.split("=") for line in shell.split()))
        pictures = [None]

        def settled():
            self.run("import", "-silent", "-window", "root", "-crop", crop, "+repage", "-strip", str(path))
            pictures.append(Path(path).read_bytes())
            return pictures[-1] == pictures[-2]

        wait_until(settled, "the picture to settle")


def _serve_notifications():
    """Stands in for the desktop's notification service, and writes down what it is sent."""
    from gi.repository import Gio, GLib

    def notify(*call):
        with log.open("a") as file:
            print(json.dumps(call[5].unpack()[3:5]), file=file)
        call[6].return_value(GLib.Variant("(u)", (1,)))

    log = Path.home() / "notifications"
    log.touch()
    context = GLib.MainContext()
    context.push_thread_default()
    arguments = "".join(f'<arg type="{kind}"/>' for kind in (*"susss", "as", "a{sv}", "i"))
    method = f'<method name="Notify">{arguments}<arg type="u" direction="out"/></method>'
    node = Gio.DBusNodeInfo.new_for_xml(
        f'<node><interface name="{NOTIFICATIONS}">{method}</interface></node>'
    )
    bus = Gio.bus_get_sync(Gio.BusType.SESSION)
    bus.register_object("/org/freedesktop/Notifications", node.interfaces[0], notify)
    Gio.bus_own_name_on_connection(bus, NOTIFICATIONS, Gio.BusNameOwnerFlags.NONE)
    while True:
        context.iteration(True)


def _serve_tree():
    """Prints the tree for each line of input. It asks over D-Bus for a whole level at a time."""
    import pyatspi
    from gi.repository import Gio, GLib

    bus = Gio.bus_get_sync(Gio.BusType.SESSION)
    context = GLib.MainContext.default()
    max_children = 32
    leaves = ("label", "text", "entry", "image", "toggle button", "radio button", "scroll bar", "separator")

    def ask(requests):
        """Each request is (target, interface, method, arguments). A widget that has gone answers None."""
        answers = {}

        def store(_, result, index):
            try:
                answers[index] = bus.call_finish(result).unpack()[0]
            except GLib.Error:
                answers[index] = None

        for index, (target, interface, method, arguments) in enumerate(requests):
            bus.call(*target, interface, method, arguments, None, 0, TIMEOUT * 1000, None, store, index)
        while len(answers) < len(requests):
            context.iteration(True)
        return [answers[index] for index in range(len(requests))]

    def ask_each(nodes, interface, method, arguments=None):
        prefix = "" if "." in interface else "org.a11y.atspi."
        return zip(
            nodes, ask([(n["target"], prefix + interface, method, arguments) for n in nodes]), strict=True
        )

    def read_level(parents):
        nodes = []
        for parent, children in ask_each(parents, "Accessible", "GetChildren"):
            parent["children"] = [{"target": target} for target in (children or [])[:max_children]]
            nodes += parent["children"]
        for node, words in ask_each(nodes, "Accessible", "GetState"):
            bits = words[0] | words[1] << 32 if words else 0
            node["states"] = [
                name for state, name in pyatspi.STATE_VALUE_TO_NAME.items() if bits >> state & 1
            ]
        nodes = [node for node in nodes if "showing" in node["states"]]
        for node, role in ask_each(nodes, "Accessible", "GetRole"):
            node["role"] = pyatspi.ROLE_NAMES.get(role, "unknown").replace("push button", "button")
        return nodes

    def flatten(node, depth):
        children = [child for child in node.get("children", []) if "role" in child]
        return [{**node, "depth": depth}] + [n for child in children for n in flatten(child, depth + 1)]

    def read_tree(request):
        desktop = {"target": ("org.a11y.atspi.Registry", "/org/a11y/atspi/accessible/root")}
        ((_, targets),) = ask_each([desktop], "Accessible", "GetChildren")
        level = applications = [{"target": target} for target in targets or []]
        while level:
            level = [n for n in read_level(level) if request != "frames" and n["role"] not in leaves]
            if dialogs := [node for node in level if node["role"] == "dialog"]:
                level = dialogs[-1:]
        nodes = [node for application in applications for node in flatten(application, 0)[1:]]
        name = GLib.Variant("(ss)", ("org.a11y.atspi.Accessible", "Name"))
        for node, value in ask_each(nodes, "org.freedesktop.DBus.Properties", "Get", name):
            node.update(name=value, text=None, children=None, box=(0, 0, 0, 0))
        nodes = [node for node in nodes if node["name"] is not None]
        named = [node for node in nodes if node["name"] and request == "boxes"]
        for node, box in ask_each(named, "Component", "GetExtents", GLib.Variant("(u)", (1,))):
            node["box"] = box or node["box"]
        fields = [node for node in nodes if "editable" in node["states"]]
        # With GTK 4.18, a GtkEntry returns no text for the end offset -1.
        for node, text in ask_each(fields, "Text", "GetText", GLib.Variant("(ii)", (0, 10**6))):
            node["text"] = text
        return nodes

    threading.Thread(target=_serve_notifications, daemon=True).start()
    for line in sys.stdin:
        print(json.dumps(read_tree(line.strip())), flush=True)


if __name__ == "__main__":
    _serve_tree()
