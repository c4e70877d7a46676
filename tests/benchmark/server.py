"""Times the server over loopback."""

import http.client
import json
import selectors
import statistics
import sys
import threading
import time
from pathlib import Path

sys.path.append(str(Path(__file__).parent.parent / "server"))

from kassa_server import KassaServer
from wire import Client, Socket, create, new_id

TYPES = ["booking", "account", "category", "payee", "tag", "budget", "member", "conflict", "history", "book"]


def booking(n):
    legs = [{"account": new_id(), "amount": -n, "cleared": True}]
    money = {"legs": legs, "category": new_id(), "splits": []}
    return create(
        {"date": "2026-03-14", "payee": new_id(), "note": f"Sample booking {n:040}", "money": money}
    )


class Timer:
    """Adds up the time that calls take, without the time that Python needs for their JSON."""

    def __init__(self, client):
        self.connection = http.client.HTTPConnection(client.address.netloc)
        self.headers = {"Authorization": f"Bearer {client.token}"}
        self.times = []

    def call(self, function, **request):
        body = json.dumps({"request": {"protocol": 1} | request}).encode()
        start = time.perf_counter()
        self.connection.request("POST", f"/rest/v1/rpc/{function}", body, self.headers)
        answer = self.connection.getresponse().read()
        self.times.append(time.perf_counter() - start)
        return json.loads(answer)


def push(client, book, count):
    timer = Timer(client)
    for _ in range(count // 500):
        assert timer.call("sync_push", book=book, entries=[booking(n) for n in range(500)])["version"]
    print(f"push {count} creates: {sum(timer.times):.2f} s")


def download(client, book):
    timer, cursors, count, more = Timer(client), dict.fromkeys(TYPES), 0, True
    while more:
        answer = timer.call("sync_all", book=book, cursors=cursors)
        cursors = {type: page["cursor"] for type, page in answer["types"].items()}
        count += len(answer["types"]["booking"]["upserts"])
        more = answer["more"]
    print(f"download {count} records: {sum(timer.times):.2f} s")
    timer = Timer(client)
    for _ in range(100):
        timer.call("sync_all", book=book, cursors=cursors, head=answer["head"])
    print(f"  then a pull with nothing new: {statistics.median(timer.times) * 1000:.1f} ms")


def ring(client, book):
    timer, times = Timer(client), []
    with Socket(client) as socket:
        socket.join(book)
        for n in range(100):
            start = time.perf_counter()
            timer.call("sync_push", book=book, entries=[booking(n)])
            socket.ring()
            times.append(time.perf_counter() - start)
    print(f"one save until its ring: {statistics.median(times) * 1000:.1f} ms")


def crowd(server, client, devices=1000, n_books=300, pushes=1000, rate=100):
    books = [client.new_book() for _ in range(n_books)]
    selector, sent, delays = selectors.DefaultSelector(), {}, []
    for n in range(devices):
        socket, book = Socket(client), books[n % n_books]
        assert socket.join(book) == "ok"
        selector.register(socket.socket, selectors.EVENT_READ, (socket, book))
    expected = sum(len(range(n % n_books, devices, n_books)) for n in range(pushes))

    def write():
        timer, start = Timer(client), time.perf_counter()
        for n in range(pushes):
            due, book = start + n / rate, books[n % n_books]
            time.sleep(max(0, due - time.perf_counter()))
            sent[book, 2 + n // n_books] = due
            timer.call("sync_push", book=book, entries=[booking(n)])

    threading.Thread(target=write).start()
    while len(delays) < expected and (ready := selector.select(5)):
        for key, _ in ready:
            socket, book = key.data
            due = sent[book, socket.ring()]
            delays.append(time.perf_counter() - due)
    status = Path(f"/proc/{server.process.pid}/status").read_text()
    print(
        f"{devices} sockets, {rate} pushes a second: {len(delays)} of {expected} rings,",
        f"99% within {statistics.quantiles(delays, n=100)[98] * 1000:.0f} ms,",
        f"gateway peak {int(status.split('VmHWM:')[1].split()[0]) // 1024} MB",
    )


with KassaServer("--open-signup") as server:
    ann = Client(server.url).sign_up()
    for size in 1000, 10_000, 100_000:
        book = ann.new_book()
        push(ann, book, size)
        download(ann, book)
    ring(ann, book)
    crowd(server, ann)
