"""A shared book on a real server, for the tests of sharing."""

import itertools

from kassa_cli import DeviceTest
from kassa_server import KassaServer

_numbers = itertools.count()


def new_email():
    return f"user{next(_numbers)}@example.org"


class HouseholdTest(DeviceTest):
    @classmethod
    def setUpClass(cls):
        cls.server = cls.enterClassContext(KassaServer("--open-signup"))

    def owner(self, server=None, *options):
        device = self.device_with_book()
        device.email = new_email()
        device("signup", "--server", (server or self.server).url, "--email", device.email, *options)
        device("share")
        return device

    def member(self, owner, role="editor"):
        device = self.device()
        device.email = new_email()
        device("join", owner("invite", "--role", role)["link"], "--email", device.email, "--signup")
        return device

    def assert_converge(self, *devices):
        for device in devices * 2:
            device("sync")
        for device in devices:
            self.assertEqual(device("list"), devices[0]("list"))
            self.assertEqual(device("balance"), devices[0]("balance"))
            self.assertEqual(device("status")["pending"], 0)
