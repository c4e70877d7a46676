"""The contents of attachments: chunks, hashes and limits."""

import base64
import hashlib
import random
import unittest

from wire import BookTestCase, Socket

CHUNK = 256 * 1024
CONTENTS = random.Random(1).randbytes(2 * CHUNK + 100)
HASH = hashlib.sha256(CONTENTS).hexdigest()


class Files(BookTestCase):
    def put(self, part, contents=CONTENTS, **changes):
        data = base64.b64encode(contents[part * CHUNK :][:CHUNK]).decode()
        request = {"hash": HASH, "size": len(contents), "part": part, "data": data} | changes
        return self.ann.call("put_chunk", book=self.book, **request)["status"]

    def get(self, part, book=None):
        return base64.b64decode(
            self.ben.call("get_chunk", book=book or self.book, hash=HASH, part=part)["data"]
        )

    def find(self, *hashes):
        return self.ben.call("find_files", book=self.book, hashes=hashes or [HASH])["files"]

    def test_a_file_arrives_in_any_order_and_rings_when_whole(self):
        with Socket(self.ben) as socket:
            socket.join(self.book)
            self.assertEqual([self.put(2), self.put(0), self.put(0)], ["partial"] * 3)
            self.assertEqual(self.find(), {HASH: {"size": len(CONTENTS), "whole": False, "parts": [0, 2]}})
            self.assert_refused(404, "chunk_unknown", self.get, 0)
            self.assertEqual(self.put(1), "whole")
            self.assertEqual(socket.receive()["event"], "broadcast")
        self.assertEqual(self.put(0, b"something else"), "whole")
        self.assertEqual(b"".join(map(self.get, range(3))), CONTENTS)
        self.assert_refused(404, "chunk_unknown", self.get, 0, self.ben.new_book())

    def test_contents_with_another_hash_are_dropped(self):
        self.assertEqual(
            [self.put(0), self.put(1, CONTENTS[::-1]), self.put(2)], ["partial", "partial", "damaged"]
        )
        self.assertEqual(self.find(), {})

    def test_malformed_and_oversized_requests(self):
        for changes in [
            {"hash": "x"},
            {"data": "*"},
            {"data": ""},
            {"data": "AAAA"},
            {"size": None},
            {"size": 0},
        ]:
            with self.subTest(changes):
                self.assert_refused(400, "bad_request", self.put, 0, **changes)
        self.assert_refused(400, "bad_request", self.put, 10**17, data="AAAA")
        self.assert_refused(413, "too_large", self.put, 0, size=25 * 2**20 + 1)
        self.assert_refused(413, "too_large", self.find, *[HASH] * 501)
        self.assertEqual(self.find(), {})

    def test_deleting_the_book_deletes_its_files(self):
        self.put(0)
        count = f"select count(*) from kassa.chunks where book = '{self.book}'"
        self.assertEqual(self.server.sql(count).strip(), "1")
        self.ann.call("delete_book", book=self.book)
        self.assertEqual(self.server.sql(count).strip(), "0")


if __name__ == "__main__":
    unittest.main()
