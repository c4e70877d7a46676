"""Members, invitations, and who may do what."""

import unittest

from wire import BookTestCase, Client, Socket, create, new_id

OWNER_ONLY = ["delete_book", "create_invitation", "set_member_role", "remove_member", "move_book"]
OWNER_ONLY += ["replace_book_key"]
FOR_MEMBERS = [*OWNER_ONLY, "sync_push", "sync_all", "find_files", "put_chunk", "get_chunk"]
FOR_MEMBERS += ["delete_files", "get_storage", "restore_members", "get_book", "put_book_key"]
FOR_MEMBERS += ["propose_changes", "unpack_bookings"]
FOR_FIRST_ACCOUNT = ["list_accounts", "set_account", "delete_account"]
FUNCTIONS = [*FOR_MEMBERS, *FOR_FIRST_ACCOUNT, "create_book", "list_books", "accept_invitation"]
FUNCTIONS += ["find_private_book", "get_account_key", "put_account_key"]

GRANTS = """
with places as (select oid, nspname from pg_namespace
                where nspname in ('public', 'kassa', 'gateway', 'auth')),
     roles (role) as (values ('anon'), ('authenticated'), ('service_role'))
select role || ' ' || nspname || '.' || proname from roles, places p join pg_proc on pronamespace = p.oid
where has_function_privilege(role, pg_proc.oid, 'execute')
union all
select role || ' ' || relname from roles, places p join pg_class on relnamespace = p.oid
where relkind in ('r', 'v', 'm', 'S')
  and has_table_privilege(role, pg_class.oid, 'select, insert, update, delete, truncate, references, trigger')
union all
select role || ' ' || nspname from roles, places p
where nspname <> 'public' and has_schema_privilege(role, p.oid, 'usage, create')
union all
select 'no row security ' || relname from places p join pg_class on relnamespace = p.oid
where relkind = 'r' and not relrowsecurity
union all
select 'open search path ' || proname from places p join pg_proc on pronamespace = p.oid
where prosecdef and ('search_path=""' = any (proconfig)) is not true
union all
select 'policy ' || tablename || ' ' || cmd || ' ' || roles::text from pg_policies;
"""

# What older and newer Supabase projects do to new objects.
DEFAULT_PRIVILEGES = {
    "old": "grant all on {} to",
    "new": "revoke all on {} from",
}


class Access(BookTestCase):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.cleo = Client(cls.server.url).sign_up()

    def attempt(self, client, function):
        request = {"book": self.book, "user": self.ben.id, "role": "viewer", "name": "Mine", "code": "x"}
        return client.call(function, entries=[create({})], cursors={"booking": None}, **request)

    def assert_shut_out(self, client, status, word, functions):
        head = self.ann.pull(self.book)["head"]
        for function in functions:
            with self.subTest(function):
                self.assert_refused(status, word, self.attempt, client, function)
        self.assertEqual(self.ann.pull(self.book)["head"], head)

    def assert_outsider(self, client, word):
        self.assert_shut_out(client, 403, word, FOR_MEMBERS)
        self.assert_shut_out(client, 403, "not_first_account", FOR_FIRST_ACCOUNT)
        self.assert_shut_out(client, 409, "book_exists", ["create_book"])
        self.assert_shut_out(client, 404, "invitation_unknown", ["accept_invitation"])
        self.assertNotIn(self.book, [book["book"] for book in client.call("list_books")["books"]])
        with Socket(client) as socket:
            self.assertEqual(socket.join(self.book), "Unauthorized")
            self.ann.push(self.book, create({}))
            self.assertTrue(socket.is_quiet())

    def members(self):
        records = self.ann.records(self.book, "member")
        return {id: None if r["deleted"] else r["fields"]["role"] for id, r in records.items()}

    def test_a_stranger(self):
        self.assert_outsider(self.cleo, "not_member")
        self.assert_refused(403, "not_member", self.cleo.pull, new_id())

    def test_a_removed_member(self):
        code = self.ann.invite(self.book)
        self.cleo.call("accept_invitation", code=code)
        with Socket(self.cleo) as socket:
            socket.join(self.book)
            self.ann.call("remove_member", book=self.book, user=self.cleo.id)
            self.assertEqual(
                [socket.receive()["event"] for _ in range(3)], ["broadcast", "system", "phx_close"]
            )
        self.assert_outsider(self.cleo, "removed")
        self.assert_refused(410, "invitation_used", self.cleo.call, "accept_invitation", code=code)
        self.assertIsNone(self.members()[self.cleo.id])
        self.ann.add(self.book, self.cleo, "viewer")
        self.assertEqual(self.members()[self.cleo.id], "viewer")

    def test_a_signed_out_caller(self):
        for client in Client(self.server.url), Client(self.server.url, {"access_token": "sb_publishable_x"}):
            self.assert_shut_out(client, 401, "42501", FUNCTIONS)
            with Socket(client) as socket:
                self.assertEqual(socket.join(self.book), "Unauthorized")

    def test_a_viewer(self):
        self.ann.add(self.book, self.cleo, "viewer")
        self.assert_shut_out(self.cleo, 403, "not_owner", OWNER_ONLY)
        self.assert_shut_out(self.cleo, 403, "read_only", ["put_chunk", "delete_files", "unpack_bookings"])
        answer = self.cleo.push(self.book, create({}), uploaded=True)
        self.assertEqual((answer["results"][0]["reason"], answer["version"]), ("read_only", None))
        self.assertEqual(self.attempt(self.cleo, "create_book")["role"], "viewer")
        self.assertEqual(self.attempt(self.cleo, "sync_all")["role"], "viewer")
        with Socket(self.cleo) as socket:
            self.assertEqual(socket.join(self.book), "ok")

    def test_a_viewer_can_only_create_proposals(self):
        self.ann.add(self.book, self.cleo, "viewer")

        def propose(*entries):
            return self.cleo.call("propose_changes", book=self.book, entries=entries)["records"]

        proposal = create({"after": "first"}, type="proposal")
        self.assertEqual(propose(proposal), [])
        for entry in create({}), {**proposal, "op": "edit"}, {**proposal, "key": None}:
            self.assert_refused(400, "bad_request", propose, entry)
        self.assertEqual(propose({**proposal, "set": {"after": "second"}, "deleted": True}), [])
        stored = self.ann.records(self.book, "proposal")[proposal["id"]]
        self.assertEqual((stored["fields"], stored["deleted"]), ({"after": "first"}, False))

        self.server.sql(f"update kassa.records set size = 32e6 where id = '{proposal['id']}'")
        self.assert_refused(403, "quota_exceeded", propose, create({}, type="proposal"))
        self.ann.push(self.book, {**proposal, "key": new_id(), "op": "edit", "set": {}, "deleted": True})
        self.assertEqual([record["id"] for record in propose(proposal)], [proposal["id"]])

    def test_an_editor(self):
        self.ann.add(self.book, self.cleo)
        self.assert_shut_out(self.cleo, 403, "not_owner", OWNER_ONLY)

    def test_an_invitation_is_for_one_person_and_expires(self):
        code, late = self.ann.invite(self.book, "viewer"), self.ann.invite(self.book)
        self.assertEqual(self.ann.call("accept_invitation", code=code)["role"], "owner")
        self.server.sql(
            f"update kassa.invitations set expires_at = now() where code_hash = kassa.hash('{late}')"
        )
        self.assert_refused(410, "invitation_expired", self.cleo.call, "accept_invitation", code=late)
        for _ in range(2):
            joined = self.cleo.call("accept_invitation", code=code)
            self.assertEqual(joined, {"book": self.book, "name": "Sample", "role": "viewer"})
        self.assert_refused(410, "invitation_used", self.ben.call, "accept_invitation", code=code)
        self.assert_refused(400, "bad_request", self.ann.invite, self.book, "owner")

    def test_handing_over_and_leaving(self):
        ann = {"book": self.book, "user": self.ann.id}
        spare = self.ann.invite(self.book)
        self.assert_refused(409, "owner_must_stay", self.ann.call, "remove_member", **ann)
        self.assert_refused(409, "owner_must_stay", self.ann.call, "set_member_role", role="editor", **ann)
        self.assert_refused(
            404, "member_unknown", self.ann.call, "remove_member", book=self.book, user=new_id()
        )
        self.ann.call("set_member_role", book=self.book, user=self.ben.id, role="owner")
        self.assertEqual(self.members(), {self.ann.id: "editor", self.ben.id: "owner"})
        self.ann.call("remove_member", **ann)
        self.assert_refused(403, "removed", self.ann.pull, self.book)
        self.assert_refused(404, "invitation_unknown", self.ann.call, "accept_invitation", code=spare)

    def test_a_book_is_named_by_its_record(self):
        self.ben.push(self.book, create({"name": "Renamed"}, self.book, "book"))
        self.assertIn(
            {"book": self.book, "name": "Renamed", "role": "owner"}, self.ann.call("list_books")["books"]
        )

    def test_a_deleted_book_leaves_nothing_and_can_be_shared_again(self):
        entry = create({})
        head = self.ann.push(self.book, entry)["head"]
        self.ann.call("delete_book", book=self.book)
        self.ann.call("create_book", book=self.book, name="Again")
        self.assert_outsider(self.ben, "book_deleted")
        self.assertEqual(self.members(), {self.ann.id: "owner"})
        self.assertEqual(self.ann.push(self.book, entry)["results"][0]["status"], "applied")
        self.assert_refused(409, "timeline_changed", self.ann.pull, self.book, head=head)

    def test_nothing_else_is_granted(self):
        expected = [f"authenticated public.{name}" for name in FUNCTIONS]
        expected += ["authenticated kassa.may_listen", "policy messages SELECT {authenticated}"]
        self.assertCountEqual(self.server.sql(GRANTS).splitlines(), expected)
        for regime, rule in DEFAULT_PRIVILEGES.items():
            statement = f"alter default privileges in schema public {rule} anon, authenticated, service_role;"
            with self.subTest(regime):
                self.server.sql(f"create database {regime}_regime")
                self.server.sql("".join(map(statement.format, ["tables", "functions"])), f"{regime}_regime")
                self.server.admin("migrate", "--database", self.server.database_url(f"{regime}_regime"))
                self.assertCountEqual(self.server.sql(GRANTS, f"{regime}_regime").splitlines(), expected)


if __name__ == "__main__":
    unittest.main()
