"""Writes the files beside it. See README.md."""

import gzip
import json
import tempfile
from pathlib import Path

from kassa_cli import Device
from kassa_server import KassaServer

DIRECTORY = Path(__file__).parent
COMMANDS = [
    "balance",
    "list",
    "debts",
    "budget --month=2026-12",
    "report categories",
    "report net-worth --from=2026-10-01 --to=2027-01-31",
    "schedules",
    "status",
]


def import_csv(device, account, rows):
    path = device.home / "statement.csv"
    path.write_text(rows)
    device("import", path, "--account", account)


def fill_private_book(device):
    device("init", "--currency=EUR", "--name=Home")
    for name in "Ana", "Ben", "Benjamin":
        device("person", "add", name)
    device("account", "add", "Giro", "--balance=1000", "--owner=Ana")
    device("account", "add", "Old", "--balance=200")
    device("debts", "usual", "Ana;Ben", "--from=2026-12-01")
    device.add("-19", "--date=2026-12-02", "--payee=Bookshop", "--category=Food", "--tags=gift")
    device.add("-8", "--date=2026-12-03", "--for=")
    device.add("-60", "--date=2026-12-04", "--for=Ana;Benjamin", "--split=Food=-50", "--split=Health=-10")
    device.add("-25", "--date=2026-12-05", "--to-account=Old")
    device.add("-5", "--date=2026-12-06", account="Old")
    device("import", DIRECTORY / "statement.ofx", "--account=Giro")
    import_csv(device, "Card", "Date,Payee,Amount,Balance\n2026-11-14,A,-20,480\n2026-11-15,B,-30,450\n")
    device("reconcile", "Card", "--balance=440", "--date=2026-11-30", "--book-difference")
    for name, amount in ("Food", "100"), ("Groceries", "300"):
        device("budget", "set", name, amount, "--month=2026-11")
    device("budget", "move", "Food", "Health", "10", "--month=2026-12")
    device("schedules", "add", "--account=Giro", "--amount=-80", "--date=2026-12-20", "--automatic=yes")
    device("schedules", "run", "--date=2026-12-31")
    for kind, source, target in (
        ("account", "Old", "Giro"),
        ("category", "Food", "Groceries"),
        ("person", "Benjamin", "Ben"),
    ):
        device("merge", kind, source, target)


def fill_shared_books(ann, ben, server):
    ann("init", "--currency=EUR", "--name=Home")
    ann("account", "add", "Giro", "--balance=1000")
    ann("account", "add", "Old", "--balance=200")
    ann("account", "add", "Card")
    lunch = ann.add("-7", "--date=2026-12-01")
    ann("signup", "--server", server.url, "--email=ann@example.org")
    ann("share")
    ben("join", ann("invite")["link"], "--email=ben@example.org", "--signup")

    ann("merge", "account", "Old", "Giro")
    ann.add("-12", "--date=2026-12-14", "--payee=Cinema", account="Card")
    ann.add("-50", "--date=2026-12-15")
    ben.add("-40", "--date=2026-12-16", account="Old")
    ben("edit", lunch, "--note=Lunch")
    import_csv(ben, "Card", "Date,Payee,Amount\n2026-12-15,Cinema,-12.00\n")


def compress(source, name):
    (DIRECTORY / f"{name}.gz").write_bytes(gzip.compress(source.read_bytes(), mtime=0))


with tempfile.TemporaryDirectory() as home, KassaServer("--open-signup") as server:
    devices = {name: Device(tempfile.mkdtemp(dir=home)) for name in ("private", "ann", "ben")}
    fill_private_book(devices["private"])
    fill_shared_books(devices["ann"], devices["ben"], server)
    figures = {
        name: {words: device(*words.split()) for words in COMMANDS} for name, device in devices.items()
    }
    (DIRECTORY / "figures.json").write_text(json.dumps(figures, separators=(",", ":")) + "\n")
    devices["private"]("backup", "save", f"{home}/backup")
    compress(Path(home, "backup"), "private.kassa-backup")
    server.admin("backup", DIRECTORY / "server.backup")
    for name, device in devices.items():
        compress(device.book, f"{name}.kassa")
