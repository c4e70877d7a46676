"""Runs the real kassa-cli as one device: its own home, its own book file and no keyring."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

PASSWORD = "correct horse battery"
TIMEOUT = 120


class Device:
    def __init__(self, home):
        self.home = Path(home)
        self.book = self.home / "book.kassa"
        self.environment = {name: value for name, value in os.environ.items() if name != "DISPLAY"} | {
            "DBUS_SESSION_BUS_ADDRESS": "disabled:",
            "KASSA_DISCOVERY": "0",
            "KASSA_PASSWORD": PASSWORD,
            "XDG_DATA_HOME": str(self.home / "data"),
            "XDG_STATE_HOME": str(self.home / "state"),
        }

    def command(self, *words):
        return ["kassa-cli", *(["--book", self.book] if self.book else []), "--json", *words]

    def attempt(self, *words, **environment):
        """Runs a command with further environment variables; None removes one."""
        merged = {
            name: value for name, value in (self.environment | environment).items() if value is not None
        }
        return subprocess.run(
            self.command(*words),
            env=merged,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=TIMEOUT,
        )

    def __call__(self, *words, **environment):
        """The JSON of a command that must succeed."""
        done = self.attempt(*words, **environment)
        assert done.returncode == 0, f"{words} ended with {done.returncode}: {done.stderr}"
        return json.loads(done.stdout)

    def refuse(self, *words, **environment):
        """The message of a command that must fail cleanly."""
        done = self.attempt(*words, **environment)
        assert (done.returncode, done.stdout) == (1, ""), f"{words} was not refused: {done}"
        return done.stderr

    def add(self, amount, *words, account="Giro"):
        return self("add", "--account", account, f"--amount={amount}", *words)["id"]

    def booking(self, booking_id):
        return next((row for row in self("list") if row["id"] == booking_id), None)

    def balances(self):
        return {row["account"]: row["balance"] for row in self("balance")}


class DeviceTest(unittest.TestCase):
    def device(self):
        return Device(self.enterContext(tempfile.TemporaryDirectory(prefix="kassa-cli-")))

    def device_with_book(self):
        """A device with a book in euros that has the account Giro."""
        device = self.device()
        device("init", "--currency", "EUR", "--name", "Home")
        device("account", "add", "Giro")
        return device
