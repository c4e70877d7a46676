"""A client of docs/protocol.md, just large enough to test the server."""

import base64
import http.client
import json
import os
import socket
import struct
import time
import unittest
import uuid
from urllib.parse import urlsplit

from kassa_server import TIMEOUT, KassaServer

PASSWORD = "sample password"


def new_id():
    return str(uuid.uuid4())


def derived_id():
    return str(uuid.uuid5(uuid.NAMESPACE_OID, new_id()))


def new_email():
    return f"{new_id()}@example.test"


def create(fields, id=None, type="booking", **more):
    return {
        "key": new_id(),
        "type": type,
        "id": id or new_id(),
        "op": "create",
        "base": 0,
        "set": fields,
    } | more


def edit(record, fields, seen, base=0, **more):
    return create(fields, record["id"], record["type"], op="edit", seen=seen, base=base, **more)


def wait_until(condition):
    deadline = time.monotonic() + TIMEOUT
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError
        time.sleep(0.02)


class Refused(Exception):
    def __init__(self, status, body):
        super().__init__(status, body)
        self.status = status
        self.body = body
        self.words = {body.get(name) for name in ("message", "error_code", "code")}


class Client:
    def __init__(self, url, session=None, tls=None, headers=None):
        self.address = urlsplit(url)
        self.session = session
        self.tls = tls
        self.headers = headers or {}

    @property
    def token(self):
        return self.session and self.session["access_token"]

    @property
    def id(self):
        return self.session["user"]["id"]

    @property
    def email(self):
        return self.session["user"]["email"]

    def request(self, method, path, body=None):
        if self.tls:
            connection = http.client.HTTPSConnection(self.address.netloc, timeout=TIMEOUT, context=self.tls)
        else:
            connection = http.client.HTTPConnection(self.address.netloc, timeout=TIMEOUT)
        headers = self.headers | {"Content-Type": "application/json"}
        if self.token:
            headers["Authorization"] = f"Bearer {self.token}"
        try:
            connection.request(method, path, json.dumps(body) if isinstance(body, dict) else body, headers)
            response = connection.getresponse()
            answer = json.loads(response.read() or "null")
        finally:
            connection.close()
        if response.status >= 300:
            raise Refused(response.status, answer)
        return answer

    def auth(self, path, **body):
        self.session = self.request("POST", f"/auth/v1/{path}", body)
        return self

    def sign_up(self, email=None, password=PASSWORD, code=None):
        return self.auth("signup", email=email or new_email(), password=password, data={"code": code})

    def sign_in(self, email, password=PASSWORD):
        return self.auth("token?grant_type=password", email=email, password=password)

    def refresh(self, token=None):
        return self.auth(
            "token?grant_type=refresh_token", refresh_token=token or self.session["refresh_token"]
        )

    def call(self, function, **request):
        return self.request("POST", f"/rest/v1/rpc/{function}", {"request": {"protocol": 1} | request})

    def new_book(self):
        return self.call("create_book", book=new_id(), name="Sample")["book"]

    def invite(self, book, role="editor"):
        return self.call("create_invitation", book=book, role=role)["code"]

    def add(self, book, member, role="editor"):
        member.call("accept_invitation", code=self.invite(book, role))

    def push(self, book, *entries, **more):
        return self.call("sync_push", book=book, entries=entries, **more)

    def pull(self, book, type="booking", cursor=None, **more):
        return self.call("sync_all", book=book, cursors={type: cursor}, **more)

    def records(self, book, type="booking", **more):
        """All records of a type, by ID."""
        page = self.pull(book, type, **more)["types"][type]
        return {record["id"]: record for record in page["upserts"] + page["deletes"]}


class Socket:
    """A websocket to the doorbell."""

    def __init__(self, client, query="vsn=1.0.0"):
        self.client = client
        self.socket = socket.create_connection((client.address.hostname, client.address.port), TIMEOUT)
        if client.tls:
            self.socket = client.tls.wrap_socket(self.socket)
        self.socket.sendall(
            f"GET /realtime/v1/websocket?{query} HTTP/1.1\r\nHost: {client.address.netloc}\r\n"
            "Upgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Version: 13\r\n"
            f"Sec-WebSocket-Key: {base64.b64encode(os.urandom(16)).decode()}\r\n\r\n".encode()
        )
        self.input = self.socket.makefile("rb")
        self.status = int(self.input.readline().split()[1])
        http.client.parse_headers(self.input)

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.input.close()
        self.socket.close()

    def send_text(self, text):
        data = text.encode()
        size = bytes([0x80 | len(data)]) if len(data) < 126 else struct.pack("!BH", 0xFE, len(data))
        self.socket.sendall(b"\x81" + size + bytes(4) + data)

    def send(self, topic, event, payload, ref="1"):
        self.send_text(json.dumps({"topic": topic, "event": event, "payload": payload, "ref": ref}))

    def receive(self):
        """The next frame, or None once the socket is closed."""
        try:
            header = self.input.read(2)
        except ConnectionResetError:
            return None
        if not header or header[0] == 0x88:
            return None
        size = header[1] if header[1] < 126 else struct.unpack("!H", self.input.read(2))[0]
        return json.loads(self.input.read(size))

    def join(self, book, **config):
        """Returns "ok", or the code of the refusal."""
        payload = {"config": {"private": True} | config, "access_token": self.client.token}
        self.send(f"realtime:book:{book}", "phx_join", payload)
        reply = self.receive()["payload"]
        return reply["response"].get("reason", reply["status"]).split(":")[0]

    def ring(self):
        return self.receive()["payload"]["payload"]["v"]

    def is_quiet(self):
        """Whether the answer to a heartbeat is the next frame."""
        self.send("phoenix", "heartbeat", {}, "beat")
        return self.receive()["ref"] == "beat"


class TestCase(unittest.TestCase):
    def assert_refused(self, status, word, function, /, *arguments, **keywords):
        with self.assertRaises(Refused) as caught:
            function(*arguments, **keywords)
        self.assertEqual(caught.exception.status, status, caught.exception.body)
        self.assertIn(word, caught.exception.words)
        return caught.exception.body


class BookTestCase(TestCase):
    """One server for the class, and for each test a book that Ann owns and Ben edits."""

    @classmethod
    def setUpClass(cls):
        cls.server = cls.enterClassContext(KassaServer("--open-signup"))
        cls.ann = Client(cls.server.url).sign_up()
        cls.ben = Client(cls.server.url).sign_up()

    def setUp(self):
        self.book = self.ann.new_book()
        self.ann.add(self.book, self.ben)
