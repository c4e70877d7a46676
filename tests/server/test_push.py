"""The rules of sync_push."""

import unittest

from wire import BookTestCase, create, derived_id, edit, new_id


def outcomes(answer):
    return [result.get("reason", result["status"]) for result in answer["results"]]


class Push(BookTestCase):
    def setUp(self):
        super().setUp()
        self.fields = {"note": "Lunch", "amount": -1250}
        self.entry = create(self.fields)
        self.base = self.ann.push(self.book, self.entry)["version"]

    def change(self, client, fields, seen, **more):
        return client.push(self.book, edit(self.entry, fields, seen, self.base, **more))

    def stored(self):
        return self.ann.records(self.book)[self.entry["id"]]

    def fields_of(self, type):
        return [record["fields"] for record in self.ann.records(self.book, type).values()]

    def conflict(self, field, kept, displaced, kept_by, displaced_by):
        return {
            "type": "booking",
            "record": self.entry["id"],
            "field": field,
            "kept": kept,
            "displaced": displaced,
            "kept_by": kept_by.id,
            "displaced_by": displaced_by.id,
        }

    def test_a_batch_gets_one_version(self):
        entries = [create({"n": n}, type="newer_type") for n in range(3)]
        answer = self.ben.push(self.book, *entries)
        self.assertEqual(answer["results"], [{"key": e["key"], "status": "applied"} for e in entries])
        self.assertEqual((answer["version"], answer["head"]["version"]), (self.base + 1, self.base + 1))
        self.assertEqual(answer["records"], [])
        records = self.ann.records(self.book, "newer_type").values()
        self.assertEqual(
            [(r["version"], r["created_by"]) for r in records], [(self.base + 1, self.ben.id)] * 3
        )

    def test_values_come_back_exactly_and_null_removes_only_fields(self):
        odd = {
            "big": 2**63 - 1,
            "text": "'; -- \"\\\n€😀",
            "nested": {"a": None, "b": [None]},
            "list": [None],
        }
        self.change(self.ann, odd | {"note": None}, {"note": "Lunch"})
        self.assertEqual(self.stored()["fields"], odd | {"amount": -1250})
        self.assertEqual(self.fields_of("conflict"), [])

    def test_a_replay_writes_nothing_and_carries_the_record(self):
        self.change(self.ben, {"note": "Dinner"}, {"note": "Lunch"})
        answer = self.ann.push(self.book, self.entry)
        self.assertEqual((outcomes(answer), answer["version"]), (["replayed"], None))
        self.assertEqual(answer["records"], [self.stored()])
        self.assertEqual(
            (self.stored()["fields"]["note"], self.stored()["version"]), ("Dinner", self.base + 1)
        )

    def test_a_replay_still_succeeds_for_someone_who_became_a_viewer(self):
        entry = create({})
        self.ben.push(self.book, entry)
        self.ann.call("set_member_role", book=self.book, user=self.ben.id, role="viewer")
        self.assertEqual(outcomes(self.ben.push(self.book, entry, create({}))), ["replayed", "read_only"])

    def test_different_fields_merge(self):
        self.assertEqual(self.change(self.ann, {"note": "Dinner"}, {"note": "Lunch"})["records"], [])
        answer = self.change(self.ben, {"amount": -900}, {"amount": -1250})
        self.assertEqual(answer["records"], [self.stored()])
        self.assertEqual(self.stored()["fields"], {"note": "Dinner", "amount": -900})

    def test_the_last_value_wins_and_the_displaced_one_is_kept_with_its_writer(self):
        self.change(self.ben, {"note": "Dinner"}, {"note": "Lunch"})
        self.change(self.ann, {"amount": -900}, {"amount": -1250})
        answer = self.change(self.ann, {"note": "Tea"}, {"note": "Lunch"})
        self.assertEqual(self.stored()["fields"]["note"], "Tea")
        self.assertEqual(
            self.fields_of("conflict"), [self.conflict("note", "Tea", "Dinner", self.ann, self.ben)]
        )
        self.assertCountEqual([r["type"] for r in answer["records"]], ["booking", "conflict"])

    def test_the_same_new_value_is_no_conflict(self):
        for client in self.ann, self.ben:
            self.assertEqual(outcomes(self.change(client, {"note": "Tea"}, {"note": "Lunch"})), ["applied"])
        self.assertEqual(self.fields_of("conflict"), [])
        self.assertEqual(len(self.fields_of("history")), 1)

    def test_a_second_create_of_a_derived_id_is_ignored(self):
        id = derived_id()
        self.ann.push(self.book, create({"name": "First"}, id))
        answer = self.ben.push(self.book, create({"name": "Second"}, id))
        self.assertEqual((outcomes(answer), answer["version"]), (["ignored"], None))
        self.assertEqual(answer["records"][0]["fields"], {"name": "First"})

    def test_a_second_create_of_a_random_id_is_an_edit_that_saw_nothing(self):
        self.ben.push(self.book, create({"note": "Tea", "amount": -1250, "tag": "x"}, self.entry["id"]))
        self.assertEqual(self.stored()["fields"], {"note": "Tea", "amount": -1250, "tag": "x"})
        self.assertEqual(
            self.fields_of("conflict"), [self.conflict("note", "Tea", "Lunch", self.ben, self.ann)]
        )

    def test_an_edit_never_inserts_and_its_key_stays_unused(self):
        record = create({})
        early = edit(record, {"note": "x"}, {})
        self.assertEqual(outcomes(self.ann.push(self.book, early)), ["missing"])
        self.assertNotIn(record["id"], self.ann.records(self.book))
        self.ann.push(self.book, record)
        self.assertEqual(outcomes(self.ann.push(self.book, early)), ["applied"])

    def test_a_delete_is_soft(self):
        self.change(self.ann, {}, self.fields, deleted=True)
        self.assertEqual((self.stored()["deleted"], self.stored()["fields"]), (True, self.fields))
        self.change(self.ben, {}, {}, deleted=False)
        self.assertFalse(self.stored()["deleted"])
        self.assertEqual([h["deleted"] for h in self.fields_of("history")], [True, False])
        self.assertEqual(self.fields_of("conflict"), [])

    def assert_crossed(self):
        self.assertEqual((self.stored()["deleted"], self.stored()["fields"]["note"]), (True, "Tea"))
        self.assertEqual(
            self.fields_of("conflict"), [self.conflict("deleted", True, False, self.ann, self.ben)]
        )

    def test_an_edit_after_a_delete(self):
        self.change(self.ann, {}, self.fields, deleted=True)
        self.change(self.ben, {"note": "Tea"}, {"note": "Lunch"})
        self.assert_crossed()

    def test_a_delete_after_an_edit_and_the_review_of_its_conflict(self):
        self.change(self.ben, {"note": "Tea"}, {"note": "Lunch"})
        self.change(self.ann, {}, self.fields, deleted=True)
        self.assert_crossed()
        [conflict] = self.ann.records(self.book, "conflict").values()
        self.ben.push(self.book, edit(conflict, {}, {}, deleted=True))
        self.assertEqual([c["deleted"] for c in self.ann.records(self.book, "conflict").values()], [True])

    def test_a_purge_refuses_the_id_for_good(self):
        self.change(self.ann, {}, {}, deleted=True, purge=True)
        for stale in edit(self.entry, {"note": "x"}, {}, deleted=False), create({"a": 1}, self.entry["id"]):
            answer = self.ben.push(self.book, stale)
            self.assertEqual((outcomes(answer), answer["records"]), (["ignored"], [self.stored()]))
        self.assertEqual((self.stored()["deleted"], self.stored()["fields"]), (True, None))
        self.assertEqual(self.fields_of("conflict"), [])

    def test_history_has_what_changed(self):
        entry = edit(self.entry, {"note": None, "amount": -1250, "tag": "x"}, self.fields)
        self.ben.push(self.book, entry)
        [(id, history)] = self.ann.records(self.book, "history").items()
        self.assertEqual((id, history["created_by"]), (entry["key"], self.ben.id))
        old, new = {"note": "Lunch", "tag": None}, {"note": None, "tag": "x"}
        self.assertEqual(
            history["fields"], {"type": "booking", "record": entry["id"], "old": old, "new": new}
        )

    def test_bad_entries_are_refused_one_by_one(self):
        good = create({})
        flaws = [
            *({"key": key} for key in (None, 7, "x", new_id().upper() + "A", good["key"])),
            *({"type": type} for type in ("member", "history", "Booking", "a" * 41, "", True, None)),
            *({"base": base} for base in (-1, 1.5, "1", 10**30)),
            *(
                {name: value}
                for name in ("set", "seen", "deleted", "purge", "op", "id")
                for value in ([], "x")
            ),
            {"purge": True},
            {"id": good["id"]},
        ]
        bad = [create({}) | flaw for flaw in flaws] + [
            None,
            3,
            [],
            "x",
            edit(self.entry, [1], 3, deleted=True),
        ]
        answer = self.ann.push(self.book, good, *bad, create({"note": "x" * 262144}), create({}))
        self.assertEqual(outcomes(answer), ["applied", *["invalid"] * len(bad), "too_large", "applied"])
        self.assertEqual(len(self.ann.records(self.book)), 3)

    def test_a_batch_has_at_most_500_entries(self):
        entries = [create({}) for _ in range(501)]
        self.assert_refused(413, "too_large", self.ann.push, self.book, *entries)
        self.assertEqual(outcomes(self.ann.push(self.book, *entries[:500])), ["applied"] * 500)

    def test_the_end_of_the_first_upload_is_a_write(self):
        self.assertFalse(self.ben.pull(self.book)["uploaded"])
        self.assertEqual(self.ann.push(self.book, uploaded=True)["version"], self.base + 1)
        self.assertIsNone(self.ann.push(self.book, uploaded=True)["version"])
        self.assertTrue(self.ben.pull(self.book)["uploaded"])

    def test_books_share_neither_ids_nor_keys(self):
        other = self.ben.new_book()
        self.assertEqual(outcomes(self.ben.push(other, self.entry | {"set": {"note": "Other"}})), ["applied"])
        self.assertEqual(self.stored()["fields"], self.fields)

    def test_an_unknown_head_writes_nothing(self):
        head = self.ann.pull(self.book)["head"]
        for wrong in head | {"token": new_id()}, head | {"version": head["version"] + 1}:
            self.assert_refused(409, "timeline_changed", self.ann.push, self.book, create({}), head=wrong)
            self.assert_refused(409, "timeline_changed", self.ann.pull, self.book, head=wrong)
        self.assertEqual(self.ann.pull(self.book, head=head)["head"], head)


if __name__ == "__main__":
    unittest.main()
