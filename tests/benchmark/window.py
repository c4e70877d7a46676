"""Times the real window: its launch beside a peer's, every page, the main dialogs, an import and a pull.

KASSA_PEER is an optional command line of a GTK program with its book, in whose path {size} is the number of
bookings. Missing books are skipped. KASSA_PEER_CONFIG is a directory to copy to the peer's XDG_CONFIG_HOME.
Arguments select among the default PARTS. With "pull", "idle" also counts the wake-ups of an idle window.
"""

import json
import os
import shlex
import shutil
import statistics
import subprocess
import sys
import time
from contextlib import contextmanager

from kassa_server import KassaServer
from measure import PROGRAMS, SEED, add_bookings, copy_book, print_table, write_statement
from probed_session import PRELOAD_IDLE_MS, ProbedDesktopSession, get_time

PARTS = sys.argv[1:] or ["launch", "narrow", "wide", "pull"]
PAGES = ["bookings", "budget", "reports", "scheduled", "household", "shopping", "review"]
LINE_COUNT = 10_000
IDLE_SECONDS = 60
NARROW_SIZE, WIDE_SIZE = (1000, 700), (1380, 950)
# The positions are those in a window of WIDE_SIZE.
COLUMN_TITLES = {"payee": (460, 68), "amount": (1240, 68), "date": (335, 68)}
REPORT_TABS = {
    "flow diagram": (650, 62),
    "cash flow": (870, 62),
    "net worth": (1080, 62),
    "trend": (1270, 62),
}
VIEW_TOGGLES = {"Household": (60, 62), "Mine": (150, 62), "Everything": (240, 62)}
LOAN_ROW, PLAN_BUTTON = (120, 790), (1300, 72)
HORIZON_BUTTON, WHAT_IF_BUTTON = (1250, 95), (1270, 402)


@contextmanager
def open_book(size, window_size):
    with ProbedDesktopSession(window_size) as desktop:
        desktop.book = copy_book(size, desktop.home / "book.kassa")
        yield desktop


def get_peer_command(desktop, size):
    template = shlex.split(os.environ.get("KASSA_PEER", ""))
    command = [word.format(size=size) for word in template]
    if not all(os.path.exists(word) for word in set(command) - set(template)):
        return None
    if "KASSA_PEER_CONFIG" in os.environ:
        shutil.copytree(os.environ["KASSA_PEER_CONFIG"], desktop.env["XDG_CONFIG_HOME"], dirs_exist_ok=True)
    return command


def time_launches(desktop, size):
    commands = {
        "an empty libadwaita window": [PROGRAMS / "empty-window"],
        "Kassa": ["kassa", desktop.book],
        "the peer": get_peer_command(desktop, size),
    }
    for name, command in commands.items():
        launch = desktop.time_launches(*command) if command else None
        yield f"Launch {name}, until drawn", launch.drawn if launch else ""
        yield f"Launch {name}, until idle", launch.idle if launch else ""
        yield f"MB of {name}", launch.megabytes if launch else ""


def time_pages(desktop):
    yield "preload pages, in total", desktop.time_preload()
    yield "MB after preloading", desktop.read_megabytes()
    desktop.focus()
    for page in PAGES:
        yield f"open {page}", desktop.time_action(desktop.show_page, page)
    time.sleep(PRELOAD_IDLE_MS / 1000)  # until the window has trimmed its heap
    yield "MB after opening every page", desktop.read_megabytes()
    for page in ["overview", *PAGES]:
        yield f"return to {page}", desktop.time_action(desktop.show_page, page)


def time_editor(desktop, page):
    desktop.run_action(desktop.show_page, page)
    yield f"open the editor on {page}", desktop.time_action(desktop.key, "ctrl+n")
    desktop.run_action(desktop.type, "4.50\tGe")
    yield f"save on {page}", desktop.time_action(desktop.key, "Return")
    yield f"undo on {page}", desktop.time_action(desktop.key, "ctrl+z")


def time_narrow_window(desktop):
    yield from time_pages(desktop)
    desktop.run_action(desktop.show_page, "budget")
    yield "next budget period", desktop.time_action(desktop.key, "ctrl+Page_Down")
    yield from time_editor(desktop, "overview")
    yield from time_editor(desktop, "bookings")
    yield "scroll the bookings", desktop.time_longest_turn(desktop.scroll)
    yield "jump to the oldest booking", desktop.time_action(desktop.key, "End")
    desktop.run_action(desktop.key, "ctrl+f")
    desktop.run_action(desktop.type, "hlschran")
    yield "search, after a letter", desktop.time_action(desktop.key, "k")
    desktop.run_action(desktop.key, "Escape")

    statement = write_statement(desktop.home / "statement.csv", LINE_COUNT)
    yield "preview an import", desktop.time_action(desktop.activate, "open-file", statement.as_uri())
    yield "during that import", desktop.time_longest_turn(desktop.key, "alt+i")


def time_table(desktop):
    desktop.run_action(desktop.show_page, "bookings")
    yield "scroll the table", desktop.time_longest_turn(desktop.scroll)
    yield "jump to the oldest booking", desktop.time_action(desktop.key, "End")
    yield "select and add up all but one", desktop.time_action(desktop.key, "Up", "shift+Home")
    desktop.run_action(desktop.key, "Home", "Right", "Right")
    desktop.run_action(desktop.type, "Ge")
    yield "save a cell", desktop.time_action(desktop.key, "Return")
    for name, position in COLUMN_TITLES.items():
        yield f"sort by {name}", desktop.time_action(desktop.click_at, *position)


def time_planning(desktop):
    desktop.run_action(desktop.show_page, "budget")
    desktop.run_action(desktop.type, "123")
    yield "save a budget amount", desktop.time_action(desktop.key, "Return")
    yield "next budget period", desktop.time_action(desktop.key, "ctrl+Page_Down")
    desktop.run_action(desktop.show_page, "scheduled")
    desktop.run_action(desktop.click_at, *HORIZON_BUTTON)
    desktop.run_action(desktop.key, "End")
    yield "forecast five years", desktop.time_action(desktop.key, "Return")
    yield "open What If", desktop.time_action(desktop.click_at, *WHAT_IF_BUTTON)
    desktop.run_action(desktop.type, "900")
    yield "answer What If", desktop.time_action(desktop.key, "Return")
    yield "show a loan", desktop.time_action(desktop.click_at, *LOAN_ROW)
    yield "open its payoff plan", desktop.time_action(desktop.click_at, *PLAN_BUTTON)
    desktop.run_action(desktop.key, "Escape")


def time_wide_window(desktop):
    yield from time_pages(desktop)
    yield from time_table(desktop)
    yield from time_planning(desktop)
    desktop.run_action(desktop.show_page, "reports")
    for name, position in REPORT_TABS.items():
        yield f"report: {name}", desktop.time_action(desktop.click_at, *position)
    desktop.run_action(desktop.show_page, "overview")
    for name, position in VIEW_TOGGLES.items():
        yield f"view: {name}", desktop.time_action(desktop.click_at, *position)


def time_doorbell(desktop, other):
    """From the key that saves in the window until another copy has stored the booking."""
    command, times = ["kassa-cli", "--book", other, "--json", "watch"], []
    with subprocess.Popen(command, env=desktop.env, stdout=subprocess.PIPE, text=True) as watch:
        try:
            watch.stdout.readline()
            for _ in range(11):
                desktop.run_action(desktop.key, "ctrl+n")
                desktop.run_action(desktop.type, "4.50")
                start = get_time()
                with subprocess.Popen(["xdotool", "key", "--delay", "0", "ctrl+Return"], env=desktop.env):
                    while not json.loads(watch.stdout.readline())["pulled"]:
                        pass
                    stored = get_time()
                times.append(stored - desktop.wait_until_idle(start)[0].time)
        finally:
            watch.terminate()
    return statistics.median(times)


def time_sync(desktop):
    """On a small book, because the upload of a large one would take most of the benchmark."""
    book, other = desktop.book, desktop.home / "other.kassa"
    with KassaServer("--open-signup") as server:
        desktop.run(
            "kassa-cli", "--book", book, "signup", "--server", server.url, "--email", "ana@example.org"
        )
        desktop.run("kassa-cli", "--book", book, "share")
        desktop.run("cp", book, other)
        with desktop.launch("kassa", book):
            desktop.focus()
            for seed, page in enumerate(["overview", "budget", "bookings"], SEED + 1):
                add_bookings(other, LINE_COUNT, seed)
                if page != "overview":
                    desktop.run_action(desktop.show_page, page)
                longest = desktop.time_longest_turn(desktop.run, "kassa-cli", "--book", other, "sync")
                print(f"While {LINE_COUNT:,} bookings arrive, on {page}: {longest}")
            print(f"A save until stored on another device: {time_doorbell(desktop, other):.0f}")
            if "idle" in PARTS:
                time.sleep(10)
                start = get_time()
                time.sleep(IDLE_SECONDS)
                woken = [round((turn.time - start) / 1000) for turn in desktop.read_turns(start) if turn.woke]
                print(f"Idle and connected for {IDLE_SECONDS} s, the main loop woke at these seconds:", woken)


def measure_window(size):
    if "launch" in PARTS:
        with open_book(size, NARROW_SIZE) as desktop:
            yield from time_launches(desktop, size)
    for part, window_size, time_steps in [
        ("narrow", NARROW_SIZE, time_narrow_window),
        ("wide", WIDE_SIZE, time_wide_window),
    ]:
        if part in PARTS:
            with open_book(size, window_size) as desktop, desktop.launch("kassa", desktop.book):
                yield from ((f"{window_size[0]} px: {name}", figure) for name, figure in time_steps(desktop))


if __name__ == "__main__":
    print_table("Milliseconds: first frame, last frame (longest turn)", measure_window)
    if "pull" in PARTS:
        with open_book(1000, NARROW_SIZE) as shared:
            time_sync(shared)
