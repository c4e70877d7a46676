"""The rules of sync_all."""

import base64
import json
import random
import subprocess
import unittest

from wire import BookTestCase, create, edit, wait_until


class Pull(BookTestCase):
    def pages(self, cursors, **request):
        more = True
        while more:
            answer = self.ben.call("sync_all", book=self.book, cursors=cursors, **request)
            cursors = {type: page["cursor"] for type, page in answer["types"].items()}
            more = answer["more"]
            yield {type: page["upserts"] + page["deletes"] for type, page in answer["types"].items()}

    def test_a_cursor_brings_only_what_is_new(self):
        kept, dropped = create({"n": 1}), create({"n": 2})
        self.ann.push(self.book, kept, dropped)
        first = self.ben.pull(self.book)
        cursor = first["types"]["booking"]["cursor"]
        self.assertEqual((first["role"], first["more"]), ("editor", False))
        self.assertEqual(cursor["version"], first["head"]["version"])
        self.assertEqual(self.ben.records(self.book, cursor=cursor), {})

        self.ann.push(self.book, edit(dropped, {}, {"n": 2}, deleted=True))
        page = self.ben.pull(self.book, cursor=cursor)["types"]["booking"]
        self.assertEqual((page["upserts"], [r["id"] for r in page["deletes"]]), ([], [dropped["id"]]))

    def test_own_versions_leave_out_upserts_and_history_but_never_deletes(self):
        mine, edited, dropped = create({}), create({}), create({})
        own = [self.ann.push(self.book, mine, edited, dropped)["version"]]
        own.append(self.ann.push(self.book, edit(dropped, {}, {}, deleted=True))["version"])
        theirs = edit(edited, {"note": "x"}, {})
        self.ben.push(self.book, theirs)
        self.assertCountEqual(self.ann.records(self.book, own=own), [edited["id"], dropped["id"]])
        self.assertCountEqual(self.ann.records(self.book, "history", own=own), [theirs["key"]])

    def test_paging_with_any_own_versions_brings_exactly_the_rest(self):
        chance, pushed = random.Random(1), []
        for _ in range(24):
            entries = [create({}, deleted=chance.random() < 0.4) for _ in range(chance.choice([1, 150, 400]))]
            version = self.ann.push(self.book, *entries)["version"]
            pushed += [(version, entry["id"], entry["deleted"]) for entry in entries]
        for share in 0, 0.3, 0.5, 0.8, 1:
            own = [v for v in chance.sample(range(version + 3), version + 3) if chance.random() < share]
            pulled = [r["id"] for page in self.pages({"booking": None}, own=own * 2) for r in page["booking"]]
            self.assertEqual(
                sorted(pulled), sorted(id for v, id, deleted in pushed if deleted or v not in own)
            )

    def test_30000_records_of_which_20000_share_a_version(self):
        entries = [create({"n": n}) for n in range(30_000)]
        versions = [self.ann.push(self.book, *entries[n : n + 500])["version"] for n in range(0, 30_000, 500)]
        self.server.sql(
            f"update kassa.records set version = {versions[11]}"
            f" where book = '{self.book}' and version between {versions[11]} and {versions[50]}"
        )
        pages = [page["booking"] for page in self.pages({"booking": None})]
        places = [(record["version"], record["id"]) for page in pages for record in page]
        self.assertEqual([len(page) for page in pages], [1000] * 30)
        self.assertEqual(sum(version == versions[11] for version, _ in places), 20_000)
        self.assertEqual(places, sorted(places))
        self.assertEqual({id for _, id in places}, {entry["id"] for entry in entries})

    def test_large_records_make_short_pages_and_all_arrive(self):
        entries = [create({"data": "x" * 250_000}, type=type) for type in ["a"] * 40 + ["b"] * 2]
        for n in range(0, len(entries), 7):
            self.ann.push(self.book, *entries[n : n + 7])
        pages = [(len(page["a"]), len(page["b"])) for page in self.pages({"a": None, "b": None})]
        self.assertEqual(pages, [(34, 0), (6, 2)])

    def begin_push(self, entry):
        """Starts a push in an open transaction, and returns a function that commits it."""
        call = json.dumps({"request": {"protocol": 1, "book": self.book, "entries": [entry]}})
        claims = base64.urlsafe_b64decode(self.ann.token.split(".")[1] + "==").decode()
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        psql = self.enterContext(subprocess.Popen(self.server.psql(), **pipes))
        print(f"begin; select gateway.call('sync_push', '{claims}', '{call}');", file=psql.stdin, flush=True)
        return lambda: psql.communicate("commit;")

    def await_backend(self, condition):
        wait_until(lambda: self.server.sql(f"select count(*) from pg_stat_activity where {condition}") == "1")

    def test_pulls_between_two_overlapping_writers_miss_neither(self):
        first, second = create({}), create({})
        commit_first = self.begin_push(first)
        self.await_backend("state = 'idle in transaction' and backend_xid is not null")
        commit_second = self.begin_push(second)
        self.await_backend("wait_event_type = 'Lock'")

        cursor, pulled = None, []
        for step in lambda: None, commit_first, commit_second:
            step()
            page = self.ben.pull(self.book, cursor=cursor)["types"]["booking"]
            cursor = page["cursor"]
            pulled.append([record["id"] for record in page["upserts"]])
        self.assertEqual(pulled, [[], [first["id"]], [second["id"]]])

    def test_an_app_of_an_older_protocol_is_refused_once_a_newer_one_has_pushed(self):
        self.ann.pull(self.book, protocol=2)
        self.ann.pull(self.book, protocol=1)
        self.ann.push(self.book, protocol=2)
        self.assert_refused(426, "app_too_old", self.ann.pull, self.book, protocol=1)
        self.assert_refused(426, "app_too_old", self.ann.push, self.book, protocol=1)
        self.ann.pull(self.book, protocol=2)

    def test_malformed_requests(self):
        for flaw in (
            {"cursors": []},
            {"cursors": {"Booking": None}},
            {"cursors": {"booking": {"version": "1", "id": self.book}}},
            {"cursors": {"booking": 4}},
            {"own": [1.5]},
            {"own": 1},
            {"head": 4},
            {"book": "x"},
            {"protocol": None},
        ):
            with self.subTest(flaw):
                request = {"book": self.book, "cursors": {}} | flaw
                self.assert_refused(400, "bad_request", self.ann.call, "sync_all", **request)
        self.assert_refused(400, "unsupported_protocol", self.ann.pull, self.book, protocol=3)


if __name__ == "__main__":
    unittest.main()
