"""A member finds the host at its new address. All traffic stays in this test's network namespaces."""

import ctypes
import os
import subprocess
import unittest
from unittest import mock

from household import new_email
from kassa_cli import DeviceTest
from kassa_server import KassaServer

CLONE_NEWNET = 0x40000000


def run_ip(arguments):
    subprocess.run(["ip", *arguments.split()], check=True)


@unittest.skipUnless(os.geteuid() == 0, "only root can create network namespaces")
class DiscoveryTest(DeviceTest):
    def create_namespace(self, role):
        name = f"kassa-{role}-{os.getpid()}"
        run_ip(f"netns add {name}")
        self.addCleanup(run_ip, f"netns delete {name}")
        run_ip(f"-n {name} link set lo up")
        return name

    def move_into(self, device, namespace):
        command = device.command
        device.command = lambda *words: ["nsenter", f"--net=/run/netns/{namespace}", *command(*words)]
        device.environment["KASSA_DISCOVERY"] = "1"
        return device

    def start_server(self, namespace):
        descriptor = self.enterContext(open(f"/run/netns/{namespace}")).fileno()
        set_namespace = ctypes.CDLL(None).setns

        def enter_namespace():
            if set_namespace(descriptor, CLONE_NEWNET) != 0:
                os._exit(1)

        with mock.patch.dict(os.environ, KASSA_DISCOVERY="1"):
            return self.enterContext(KassaServer(host="0.0.0.0", preexec_fn=enter_namespace))

    def test_the_host_is_found_by_its_certificate(self):
        host, guest = self.create_namespace("host"), self.create_namespace("guest")
        run_ip(f"-n {host} link add lan type veth peer name lan netns {guest}")
        for namespace, address in (host, "192.168.77.10"), (guest, "192.168.77.20"):
            run_ip(f"-n {namespace} address add {address}/24 dev lan")
            run_ip(f"-n {namespace} link set lan up")
        server = self.start_server(host)

        device = self.move_into(self.device_with_book(), guest)
        account = ["--server", f"https://192.168.77.10:{server.port}", "--fingerprint", server.fingerprint]
        device("signup", *account, "--email", new_email(), "--code", server.setup_code)
        device("share")

        # The previous address now belongs to a computer that refuses the connection.
        run_ip(f"-n {host} address flush dev lan")
        run_ip(f"-n {host} address add 192.168.77.11/24 dev lan")
        run_ip(f"-n {guest} address add 192.168.77.10/24 dev lan")
        device.add("-5")
        self.assertEqual(device("sync")["pushed"], 1)
        self.assertIn("192.168.77.11", device("invite", KASSA_DISCOVERY="0")["link"])

        # The router has a new subnet, and there is no route to the previous one.
        for namespace, address in (host, "10.1.1.5"), (guest, "10.1.1.6"):
            run_ip(f"-n {namespace} address flush dev lan")
            run_ip(f"-n {namespace} address add {address}/24 dev lan")
        device.add("-6")
        self.assertIn("Cannot reach", device.refuse("sync", KASSA_DISCOVERY="0"))
        self.assertEqual(device("sync")["pushed"], 1)


if __name__ == "__main__":
    unittest.main()
