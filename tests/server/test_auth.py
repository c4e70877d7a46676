"""Accounts, passwords and tokens."""

import base64
import unittest

from kassa_server import KassaServer
from wire import PASSWORD, BookTestCase, Client, Socket, TestCase, new_email


class Auth(BookTestCase):
    def client(self):
        return Client(self.server.url)

    def test_signing_up_and_in(self):
        email = new_email()
        user = self.client().sign_up(f" {email.upper()} ")
        self.assertEqual((self.client().sign_in(email).id, user.email), (user.id, email))
        self.assert_refused(422, "user_already_exists", self.client().sign_up, email)
        self.assert_refused(422, "weak_password", self.client().sign_up, password="short")
        self.assert_refused(400, "validation_failed", self.client().sign_up, "no address")
        self.assert_refused(400, "validation_failed", self.client().sign_in, 7)
        self.assert_refused(400, "invalid_credentials", self.client().sign_in, email, "wrong password")
        self.assert_refused(400, "invalid_credentials", self.client().sign_in, new_email())

    def test_a_lost_refresh_can_be_repeated_but_an_older_token_ends_the_session(self):
        user = self.client().sign_up()
        first = user.session["refresh_token"]
        second = user.refresh().session["refresh_token"]
        self.assertNotEqual(first, second)
        self.assertEqual(user.refresh(first).session["refresh_token"], second)
        self.assertEqual(user.refresh(second).call("list_books"), {"books": []})
        self.assert_refused(400, "refresh_token_already_used", user.refresh, first)
        self.assert_refused(400, "refresh_token_not_found", user.refresh)

    def test_changing_the_password_ends_the_other_sessions(self):
        here = self.client().sign_up()
        there = self.client().sign_in(here.email)
        here.request("PUT", "/auth/v1/user", {"password": "new password"})
        self.assert_refused(400, "refresh_token_not_found", there.refresh)
        self.assert_refused(
            403, "session_not_found", there.request, "PUT", "/auth/v1/user", {"password": PASSWORD}
        )
        self.assert_refused(400, "invalid_credentials", there.sign_in, here.email)
        self.assertEqual(there.sign_in(here.email, "new password").id, here.refresh().id)

    def test_signing_out(self):
        first = self.client().sign_up()
        second, third = (self.client().sign_in(first.email) for _ in range(2))
        first.request("POST", "/auth/v1/logout?scope=local")
        self.assert_refused(400, "refresh_token_not_found", first.refresh)
        second.refresh().request("POST", "/auth/v1/logout")
        self.assert_refused(400, "refresh_token_not_found", third.refresh)

    def test_failed_sign_ins_are_throttled_until_a_reset(self):
        user = self.client().sign_up()
        for _ in range(10):
            self.assert_refused(
                400, "invalid_credentials", self.client().sign_in, user.email, "wrong password"
            )
        self.assert_refused(429, "over_request_rate_limit", self.client().sign_in, user.email)
        self.client().sign_in(self.ann.email)
        password = self.server.admin("reset-password", user.email).strip()
        self.assertEqual(self.client().sign_in(user.email, password).id, user.id)
        self.assert_refused(401, "not_signed_in", user.call, "list_books")
        self.assert_refused(400, "refresh_token_not_found", user.refresh)

    def test_altered_tokens(self):
        header, claims, signature = self.ann.token.split(".")
        unsigned = base64.urlsafe_b64encode(b'{"alg":"none"}').decode().rstrip("=")
        for token in f"{unsigned}.{claims}.", f"{header}.{self.ben.token.split('.')[1]}.{signature}", "x":
            client = Client(self.server.url, {"access_token": token})
            self.assert_refused(401, "PGRST301", client.call, "list_books")
            self.assert_refused(403, "bad_jwt", client.request, "GET", "/auth/v1/user")
            with Socket(client) as socket:
                self.assertEqual(socket.join(self.book), "JwtSignatureError")

    def test_no_secret_is_stored_or_logged(self):
        user = self.client().sign_up()
        code = self.ann.invite(self.book)
        self.assert_refused(
            400, "22P02", user.request, "POST", "/rest/v1/rpc/accept_invitation", f'["{code}" x'
        )
        stored = self.server.sql("table auth.users; table gateway.refresh_tokens; table kassa.invitations")
        self.assertIn("$argon2id$", stored)
        written = stored + self.server.log + (self.server.data / "postgres.log").read_text()
        for secret in PASSWORD, user.token, user.session["refresh_token"], code:
            self.assertNotIn(secret, written)


class ClosedServer(TestCase):
    def test_the_setup_code_and_each_invitation_admit_one_account(self):
        with KassaServer() as server:
            client = Client(server.url)

            def assert_not_admitted(code, why):
                self.assertIn(
                    why, self.assert_refused(422, "signup_disabled", client.sign_up, code=code)["msg"]
                )

            self.assertIn(server.setup_code, server.log)
            self.assertEqual(client.request("GET", "/auth/v1/settings")["kassa_signup"], "setup")
            assert_not_admitted(None, "setup code")
            ann = Client(server.url).sign_up(code=server.setup_code)
            assert_not_admitted(server.setup_code, "has been used")
            assert_not_admitted("wrong", "valid invitation")

            book = ann.new_book()
            code, late = ann.invite(book), ann.invite(book)
            ben = Client(server.url).sign_up(code=code)
            assert_not_admitted(code, "has been used")
            self.assertEqual(ben.call("accept_invitation", code=code)["book"], book)
            server.sql("update kassa.invitations set expires_at = now()")
            assert_not_admitted(late, "expired")


if __name__ == "__main__":
    unittest.main()
