"""Times sync between two devices that use kassa-cli and a keyring, over loopback."""

import json
import sqlite3
import statistics
import subprocess
import time
from contextlib import closing, contextmanager
from urllib.parse import urlsplit

from kassa_cli import PASSWORD
from kassa_server import KassaServer
from kassa_window import DesktopSession
from measure import SEED, SIZES, add_bookings, copy_book, milliseconds, print_table
from shaped_link import ShapedLink

N_OFFLINE = 10_000
MAX_SHAPED_SIZE = 100_000


class Device(DesktopSession):
    def __init__(self):
        super().__init__(keyring=True, env={"KASSA_PASSWORD": PASSWORD})
        self.book = self.home / "book.kassa"

    def spawn(self, *words):
        command = ["kassa-cli", "--book", self.book, "--json", *words]
        return subprocess.Popen(command, env=self.env, stdout=subprocess.PIPE, text=True)

    def __call__(self, *words):
        with self.spawn(*words) as process:
            return json.loads(process.stdout.read())

    @contextmanager
    def watching(self):
        with self.spawn("watch") as process:
            try:
                process.stdout.readline()
                yield process.stdout
            finally:
                process.terminate()

    def has_bookings(self):
        if not self.book.exists():
            return False
        with closing(sqlite3.connect(f"file:{self.book}?mode=ro", uri=True)) as db:
            return db.execute("SELECT count (*) FROM account_months").fetchone()[0] > 0


def time_download(b, invitation):
    """Returns the milliseconds until the first bookings show, and until all have arrived."""
    start = time.perf_counter()
    with b.spawn("join", invitation, "--email", "ben@example.org") as process:
        while not b.has_bookings() and process.poll() is None:
            time.sleep(0.01)
        first = time.perf_counter()
        process.communicate()
    return (first - start) * 1000, (time.perf_counter() - start) * 1000


def time_doorbell(a, b):
    """Returns the milliseconds until B has stored a save on A, from the start and the end of `add`."""
    times = []
    with a.watching(), b.watching() as rounds:
        for _ in range(15):
            time.sleep(0.5)
            start = time.perf_counter()
            with a.spawn("add", "--account", "Account 1", "--amount=-1") as saving:
                saving.stdout.readline()
                saved = time.perf_counter()
                while not json.loads(rounds.readline())["pulled"]:
                    pass
                end = time.perf_counter()
            times.append(((end - start) * 1000, (end - saved) * 1000))
    return [statistics.median(column) for column in zip(*times, strict=True)]


def time_steps(size, url):
    """Yields each step's name and milliseconds as soon as it has ended, and None before each step."""
    with Device() as a, Device() as b:
        copy_book(size, a.book)
        a("backup", "auto")  # or the first command would start the daily backup in the background
        a("signup", "--server", url, "--email", "ana@example.org")
        b("signup", "--server", url, "--email", "ben@example.org")
        yield None
        yield "First upload", milliseconds(lambda: a("share"))
        invitation = a("invite")["link"]
        yield None
        first, complete = time_download(b, invitation)
        yield "First download, complete", complete
        yield "First download, until the first bookings show", first

        add_bookings(a.book, N_OFFLINE, SEED + 1)
        yield f"Push {N_OFFLINE:,} offline bookings", milliseconds(lambda: a("sync"))
        yield "Pull those", milliseconds(lambda: b("sync"))
        yield "A sync with nothing new", milliseconds(lambda: b("sync"))
        a("add", "--account", "Account 1", "--amount=-1")
        a("sync")
        a(
            "edit",
            a("list", "--view", "household", "--to", "2024-01-01", "--limit", "1")[0]["id"],
            "--note",
            "Edited",
        )
        yield None
        yield "Push the first edit of a packed booking", milliseconds(lambda: a("sync"))
        from_start, from_save = time_doorbell(a, b)
        yield None
        yield "`add` on A until stored on B", from_start
        yield "The same, from the end of `add`", from_save
        assert a("balance", "--view", "household") == b("balance", "--view", "household")


def measure_loopback(size):
    with KassaServer("--open-signup") as server:
        yield from filter(None, time_steps(size, server.url))


def measure_shaped_link(size):
    with KassaServer("--open-signup") as server, ShapedLink(urlsplit(server.url).port) as link:
        counted = 0
        for step in time_steps(size, f"http://127.0.0.1:{link.port}"):
            byte_count, counted = link.count_bytes() - counted, link.count_bytes()
            if step:
                name, duration = step
                yield name, f"{duration:,.0f}" + (f" ({byte_count / 1000:,.0f} kB)" if byte_count else "")


print_table("Milliseconds of sync", measure_loopback)
print_table(
    "At 20 Mbit/s and 40 ms", measure_shaped_link, [size for size in SIZES if size <= MAX_SHAPED_SIZE]
)
