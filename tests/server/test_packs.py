"""The server's rules for packs. Their content is opaque to it."""

import base64
import unittest
import uuid

from wire import BookTestCase, create, derived_id, edit, new_id


def make_pack(*entries):
    members = b"".join(uuid.UUID(entry[name]).bytes for entry in entries for name in ("id", "key"))
    return {"id": new_id(), "members": base64.b64encode(members).decode(), "data": "opaque"}


class Packs(BookTestCase):
    def setUp(self):
        super().setUp()
        self.server.sql(f"update kassa.books set key_id = 'key' where id = '{self.book}'")
        self.entries = [create({"note": "first"}), create({"note": "second"}, derived_id())]
        self.pack = make_pack(*self.entries)
        self.version = self.push_packs(self.ann, self.pack)

    def call(self, client, function, **request):
        return client.call(function, book=self.book, key_id="key", **request)

    def push_packs(self, client, *packs):
        return self.call(client, "sync_push", packs=packs)["version"]

    def unpack(self, entries):
        self.call(self.ben, "unpack_bookings", pack=self.pack["id"], entries=entries)

    def get_records(self, type):
        return self.ann.records(self.book, type, key_id="key")

    def test_known_bookings_and_keys_are_declined(self):
        ordinary = create({})
        self.call(self.ben, "sync_push", entries=[ordinary])
        for known in (
            create({}, self.entries[1]["id"]),
            create({}, ordinary["id"]),
            create({}, key=ordinary["key"]),
        ):
            self.assertIsNone(self.push_packs(self.ben, make_pack(create({})), make_pack(known)))
        self.assertEqual(list(self.get_records("pack")), [self.pack["id"]])

    def test_a_viewer_and_an_unencrypted_book_are_declined(self):
        self.call(self.ann, "set_member_role", user=self.ben.id, role="viewer")
        self.assertIsNone(self.push_packs(self.ben, make_pack(create({}))))
        answer = self.ann.call("sync_push", book=self.ann.new_book(), packs=[make_pack(create({}))])
        self.assertIsNone(answer["version"])

    def test_limits(self):
        self.assert_refused(
            413, "too_large", self.push_packs, self.ann, *(make_pack(create({})) for _ in range(11))
        )
        self.assert_refused(
            413, "too_large", self.push_packs, self.ann, make_pack(*(create({}) for _ in range(501)))
        )
        self.assert_refused(400, "bad_request", self.push_packs, self.ann, {"id": new_id()})
        entries = [create({}, self.pack["id"], "pack")]
        self.assert_refused(400, "bad_request", lambda: self.call(self.ann, "sync_push", entries=entries))

    def test_an_entry_waits_until_all_of_its_pack_is_unpacked(self):
        entries = [edit(self.entries[0], {"note": "edited"}, {"note": "first"}), create({}), self.entries[1]]
        answer = self.call(self.ben, "sync_push", entries=entries)
        self.assertEqual([pack["id"] for pack in answer["packs"]], [self.pack["id"]])
        self.assert_refused(400, "bad_request", self.unpack, [self.entries[0], self.entries[0], create({})])
        self.assertEqual((len(self.get_records("pack")), self.get_records("booking")), (1, {}))

        self.unpack(self.entries)
        self.unpack([])
        stored = self.get_records("booking")[self.entries[0]["id"]]
        self.assertEqual((stored["created_by"], stored["version"]), (self.ann.id, self.version + 1))
        results = self.call(self.ben, "sync_push", entries=entries)["results"]
        self.assertEqual([result["status"] for result in results], ["applied", "applied", "replayed"])
        self.assertEqual((self.get_records("pack"), self.get_records("conflict")), ({}, {}))

    def test_a_deleted_book_forgets_the_keys_of_its_packs(self):
        self.ann.call("delete_book", book=self.book)
        self.assertEqual(
            self.server.sql(f"select count(*) from kassa.packed_bookings where book = '{self.book}'"), "0"
        )
        self.ann.call("create_book", book=self.book, name="Again")
        self.assertEqual(self.ann.push(self.book, self.entries[0])["results"][0]["status"], "applied")

    def test_pages_have_ten_packs_and_skip_own_versions(self):
        later = self.push_packs(self.ben, *(make_pack(create({})) for _ in range(10)))
        first = self.ann.pull(self.book, "pack", key_id="key")
        second = self.ann.pull(self.book, "pack", first["types"]["pack"]["cursor"], key_id="key")
        self.assertEqual(
            [(len(page["types"]["pack"]["upserts"]), page["more"]) for page in (first, second)],
            [(10, True), (1, False)],
        )
        self.assertEqual(
            list(self.ben.records(self.book, "pack", key_id="key", own=[later])), [self.pack["id"]]
        )


if __name__ == "__main__":
    unittest.main()
