"""A TCP proxy on loopback that behaves like a household's internet connection, and counts its bytes."""

import queue
import socket
import threading
import time
from contextlib import suppress

BITS_PER_SECOND = 20_000_000
ROUND_TRIP_SECONDS = 0.04
READ_SIZE = 16_384


class Direction:
    """One direction of the link, which all connections share."""

    def __init__(self):
        self.byte_count = 0
        self.busy_until = 0.0
        self.lock = threading.Lock()

    def schedule_delivery(self, size):
        """Returns the time at which `size` bytes that are sent now arrive."""
        with self.lock:
            self.byte_count += size
            self.busy_until = max(self.busy_until, time.monotonic()) + size * 8 / BITS_PER_SECOND
            return self.busy_until + ROUND_TRIP_SECONDS / 2


def start_thread(target, *args):
    threading.Thread(target=target, args=args, daemon=True).start()


def deliver_data(pending, target):
    with suppress(OSError):
        for arrival, data in iter(pending.get, None):
            time.sleep(max(0, arrival - time.monotonic()))
            target.sendall(data)
        target.shutdown(socket.SHUT_WR)


def forward_data(source, target, direction):
    pending = queue.SimpleQueue()
    target.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    start_thread(deliver_data, pending, target)
    with suppress(OSError):
        while data := source.recv(READ_SIZE):
            pending.put((direction.schedule_delivery(len(data)), data))
    pending.put(None)


class ShapedLink:
    """Listens on `port`, and forwards to `upstream_port` on loopback."""

    def __init__(self, upstream_port):
        self.upstream_port = upstream_port
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.port = self.listener.getsockname()[1]
        self.to_server, self.to_client = Direction(), Direction()
        start_thread(self.accept_connections)

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.listener.close()

    def accept_connections(self):
        with suppress(OSError):
            while True:
                start_thread(self.serve_connection, self.listener.accept()[0])

    def serve_connection(self, client):
        time.sleep(ROUND_TRIP_SECONDS)  # TCP's handshake
        server = socket.create_connection(("127.0.0.1", self.upstream_port))
        start_thread(forward_data, client, server, self.to_server)
        forward_data(server, client, self.to_client)

    def count_bytes(self):
        return self.to_server.byte_count + self.to_client.byte_count
