"""Compares the processor time of sync with and without encryption, and times the password's hash."""

import os
import resource
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

from kassa_cli import Device
from kassa_server import KassaServer
from measure import add_bookings, print_table


def read_tree_milliseconds(pid):
    """The processor time of a process and all its descendants."""
    fields = Path(f"/proc/{pid}/stat").read_text().rsplit(")", 1)[1].split()
    children = [
        child for task in Path(f"/proc/{pid}/task").glob("*/children") for child in task.read_text().split()
    ]
    own = sum(map(int, fields[11:15])) * 1000 / os.sysconf("SC_CLK_TCK")
    return own + sum(map(read_tree_milliseconds, children))


def measure_command(server, device, *words, **environment):
    """Returns the processor time of the command and that of the server."""

    def read_times():
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return (usage.ru_utime + usage.ru_stime) * 1000, read_tree_milliseconds(server.process.pid)

    before = read_times()
    device(*words, **environment)
    return [end - start for start, end in zip(before, read_times(), strict=True)]


def prepare_unencrypted_book(server, device, user):
    """Leaves the server and the file as release 0.1.0 would have, after sharing was stopped."""
    with closing(sqlite3.connect(device.book)) as db, db:
        (book,) = db.execute(
            "INSERT INTO book_keys (server_book) SELECT id FROM book RETURNING server_book"
        ).fetchone()
    server.sql(
        f"""set request.jwt.claims = '{{"sub": "{user}"}}';"""
        f"""select kassa.create_unchecked_book('{{"protocol": 2, "book": "{book}", "name": "Home"}}')"""
    )


def measure_sync(size, is_encrypted):
    label = "encrypted" if is_encrypted else "unencrypted"
    with KassaServer("--open-signup") as server, tempfile.TemporaryDirectory() as home:
        a, b = Device(tempfile.mkdtemp(dir=home)), Device(tempfile.mkdtemp(dir=home))
        add_bookings(a.book, 1)
        user = a("signup", "--server", server.url, "--email", "ana@example.org")["user"]
        if not is_encrypted:
            prepare_unencrypted_book(server, a, user)
        a("share")
        b("join", a("invite")["link"], "--email", "ben@example.org", "--signup")
        add_bookings(a.book, size, seed=2)
        for step, device in ("Push", a), ("Pull", b):
            device_time, server_time = measure_command(server, device, "sync")
            yield f"{step}, {label}: device", device_time
            yield f"{step}, {label}: server", server_time
        assert a("balance") == b("balance")
        if is_encrypted:
            signup = "signup", "--server", server.url, "--email", "cleo@example.org"
            new_device = Device(tempfile.mkdtemp(dir=home))
            yield (
                "Sign up, with the real hash",
                measure_command(server, new_device, *signup, KASSA_TEST_FAST_KDF=None)[0],
            )


def measure(size):
    yield from measure_sync(size, is_encrypted=False)
    yield from measure_sync(size, is_encrypted=True)


print_table("Milliseconds of processor time", measure, [100_000])
