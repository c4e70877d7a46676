"""The doorbell, the limits, TLS, and several gateways on one database."""

import hashlib
import http.client
import json
import os
import socket
import ssl
import subprocess
import unittest

from kassa_server import KassaServer
from wire import BookTestCase, Client, Socket, create, wait_until

RPC = "/rest/v1/rpc/list_books"


class Gateway(BookTestCase):
    def second(self, *options, **keywords):
        return KassaServer("--database", self.server.database_url(), *options, **keywords)

    def test_a_push_that_wrote_rings_its_own_book_once(self):
        entries, topic = [create({}), create({})], f"realtime:book:{self.book}"
        with Socket(self.ben, "apikey=anything&vsn=1.0.0") as bell:
            self.assertEqual(bell.join(self.book, broadcast={"replication_ready": True}), "ok")
            self.assertEqual(bell.receive()["payload"]["status"], "ok")
            version = self.ann.push(self.book, *entries)["version"]
            self.ann.push(self.book, *entries)
            self.ann.push(self.ann.new_book(), *entries)
            self.ann.push(self.book, create({}))
            payload = {"type": "broadcast", "event": "changed", "payload": {"v": version}}
            self.assertEqual(
                bell.receive(), {"topic": topic, "event": "broadcast", "ref": None, "payload": payload}
            )
            self.assertEqual(bell.ring(), version + 1)

            bell.send(topic, "phx_leave", {})
            self.assertEqual([bell.receive()["event"] for _ in range(2)], ["phx_reply", "phx_close"])
            self.ann.push(self.book, create({}))
            self.assertTrue(bell.is_quiet())

    def test_clients_cannot_ring_and_bad_frames_are_dropped(self):
        with Socket(self.ben) as bell:
            self.assertEqual(bell.join(self.book, private=False), "PrivateOnly")
            self.assertEqual(bell.join("'\"; --"), "Unauthorized")
            bell.join(self.book)
            bell.send(f"realtime:book:{self.book}", "broadcast", {"event": "changed", "payload": {"v": 9}})
            for text in "", "{", "[]", "[" * 9000, '{"topic": 1, "event": {}}':
                bell.send_text(text)
            self.assertTrue(bell.is_quiet())
            bell.send_text("x" * 20_000)
            self.assertIsNone(bell.receive())
        with Socket(self.ben, "vsn=2.0.0") as bell:
            self.assertEqual(bell.status, 400)

    def test_gateways_share_tokens_and_rings_and_tokens_expire(self):
        with self.second("--token-lifetime", "2") as other:
            brief = Client(other.url).sign_in(self.ben.email)
            with Socket(brief) as renewed, Socket(brief) as lapsing:
                self.assertEqual([renewed.join(self.book), lapsing.join(self.book)], ["ok", "ok"])
                renewed.send(f"realtime:book:{self.book}", "access_token", {"access_token": self.ben.token})
                self.assertIn("expired", lapsing.receive()["payload"]["message"])
                self.assertEqual(lapsing.receive()["event"], "phx_close")
                self.assertEqual(self.ann.push(self.book, create({}))["version"], renewed.ring())
                self.assertEqual(lapsing.join(self.book), "InvalidJWTToken")
            self.assert_refused(401, "PGRST303", brief.pull, self.book)
            self.assertEqual(len(brief.refresh().records(self.book)), 1)

    def test_bad_requests(self):
        post = self.ann.request
        self.assert_refused(404, "not_found", post, "GET", "/")
        self.assert_refused(404, "PGRST202", post, "POST", "/rest/v1/rpc/pg_sleep", {"request": 1})
        self.assert_refused(404, "PGRST202", post, "POST", RPC, {"other": 1})
        self.assert_refused(400, "22P02", post, "POST", RPC, b"")
        self.assert_refused(400, "22P05", self.ann.push, self.book, create({"note": "\0"}))
        for body in b"[" * 100_000, b'"\xff"', b"{}\0":
            self.assert_refused(400, "PGRST102", post, "POST", RPC, body)
            self.assert_refused(400, "bad_json", post, "POST", "/auth/v1/signup", body[:9000])
        self.assertEqual(
            self.ann.push(self.book, create({"note": '\\"' + "[" * 99}))["results"][0]["status"], "applied"
        )

    def test_a_connection_serves_many_requests(self):
        caller = http.client.HTTPConnection("127.0.0.1", self.server.port)
        self.addCleanup(caller.close)
        ports = set()
        for _ in range(3):
            caller.request("GET", "/health")
            self.assertEqual(json.load(caller.getresponse()), {"status": "ok"})
            ports.add(caller.sock.getsockname())
        self.assertEqual(len(ports), 1)

    def test_large_bodies(self):
        megabyte = b" " * 2**20
        self.assert_refused(413, "too_large", self.ann.request, "POST", RPC, megabyte * 3)
        self.assert_refused(413, "too_large", self.ann.request, "POST", RPC, iter([megabyte] * 3))
        self.assert_refused(413, "too_large", self.ann.request, "POST", "/auth/v1/signup", megabyte)
        announcing = Client(self.server.url, headers={"Content-Length": str(2**40)})
        self.assert_refused(413, "too_large", announcing.request, "POST", RPC, b"")

    def test_callers_that_hang_up_leave_no_socket_behind(self):
        def count():
            return len(os.listdir(f"/proc/{self.server.process.pid}/fd"))

        before = count()
        body = json.dumps({"email": self.ann.email, "password": "wrong password"})
        for n in range(40):
            with Socket(self.ann) as bell:
                bell.send(
                    f"realtime:book:{self.book}",
                    "phx_join",
                    {"config": {"private": True}, "access_token": self.ann.token},
                )
            caller = http.client.HTTPConnection("127.0.0.1", self.server.port)
            caller.request("POST", "/auth/v1/token?grant_type=password" if n < 3 else RPC, body)
            if n % 2:
                caller.getresponse().read()
            caller.close()
            socket.create_connection(("127.0.0.1", self.server.port)).close()
        wait_until(lambda: count() < before + 20)
        self.assertEqual(self.ann.request("GET", "/health"), {"status": "ok"})

    def assert_serves_tls(self, server):
        pem = ssl.get_server_certificate(("127.0.0.1", server.port))
        self.assertEqual(server.fingerprint, hashlib.sha256(ssl.PEM_cert_to_DER_cert(pem)).hexdigest())
        self.assertTrue(server.url.startswith("https://"))
        trust = ssl.create_default_context(cadata=pem)
        trust.check_hostname = False
        client = Client(f"https://127.0.0.1:{server.port}", self.ann.session, trust)
        with Socket(client) as bell:
            bell.join(self.book)
            self.assertEqual(client.push(self.book, create({}))["version"], bell.ring())

    def test_tls(self):
        with self.second("--tls") as server:
            self.assert_serves_tls(server)
            fingerprint, pem = server.fingerprint, server.data / "tls.pem"
            server.restart()
            self.assertEqual((server.fingerprint, pem.stat().st_mode & 0o777), (fingerprint, 0o600))
            with self.second("--tls-cert", pem, "--tls-key", pem) as given:
                self.assert_serves_tls(given)
                self.assertEqual(given.fingerprint, fingerprint)

    def test_broken_handshakes_harm_nobody(self):
        half_a_hello, close_notify = b"\x16\x03\x01\x02\x00\x01", b"\x15\x03\x03\x00\x02\x01\x00"
        with self.second("--tls") as server:
            address = "127.0.0.1", server.port
            for data in b"", b"\x16", half_a_hello, close_notify, b"GET /health HTTP/1.1\r\n\r\n":
                with socket.create_connection(address) as quitter:
                    quitter.sendall(data)
                self.enterContext(socket.create_connection(address)).sendall(data)
            with self.assertRaises(ssl.SSLCertVerificationError):
                Client(server.url, tls=ssl.create_default_context()).request("GET", "/health")
            self.assert_serves_tls(server)

    def test_tls_is_the_default_beyond_loopback(self):
        with self.second(host="0.0.0.0") as server:
            self.assert_serves_tls(server)

    def test_an_owner_without_superuser_rights_can_serve(self):
        self.server.sql(
            "create role host login; create database hosted owner host;"
            "grant anon, authenticated to host with admin option"
        )
        with KassaServer(
            "--open-signup", "--database", self.server.database_url("hosted") + " user=host"
        ) as server:
            client = Client(server.url).sign_up()
            book = client.new_book()
            with Socket(client) as bell:
                bell.join(book)
                version = client.push(book, create({}))["version"]
                # The ring for the book's creation may arrive after the join.
                first = bell.ring()
                self.assertEqual(version, first if first == version else bell.ring())

    def test_bad_options_name_their_cause(self):
        data = ["--data", self.server.scratch / "unused"]
        for options, cause in [
            ([], "--data"),
            ([*data, "--listen", "127.0.0.1:http"], "HOST:PORT"),
            ([*data, "--listen", f"127.0.0.1:{self.server.port}"], "in use"),
            (
                [*data, "--listen", "127.0.0.1:0", "--tls-cert", "absent", "--tls-key", "absent"],
                "certificate",
            ),
            ([*data, "--token-lifetime", "0"], "--token-lifetime"),
            ([*data, "users"], "no server data"),
            ([*data, "backup"], "FILE"),
            (["migrate", "--database", "postgresql://me:hidden%zz@[/x"], "malformed"),
        ]:
            with self.subTest(cause):
                done = subprocess.run(["kassa-server", *options], capture_output=True, text=True)
                self.assertEqual(done.returncode, 1, done.stderr)
                self.assertIn(cause, done.stderr)
                self.assertNotIn("hidden", done.stderr)


if __name__ == "__main__":
    unittest.main()
