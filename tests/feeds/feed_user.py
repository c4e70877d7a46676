"""A desktop session with a keyring and a book, whose only services are on loopback."""

import json
import subprocess

from feed_servers import EcbServer
from kassa_cli import PASSWORD
from kassa_window import DesktopSession


class FeedUser(DesktopSession):
    def __init__(self, **options):
        self.ecb = EcbServer().__enter__()
        environment = {
            "KASSA_PASSWORD": PASSWORD,
            "KASSA_ECB_URL": self.ecb.url,
            "KASSA_ENABLE_BANKING_URL": self.ecb.url,
        }
        super().__init__(keyring=True, env=environment, **options)
        self.book = self.home / "book.kassa"

    def __exit__(self, *_):
        self.ecb.__exit__()
        self.close()

    def run_cli(self, *words):
        return json.loads(self.run("kassa-cli", "--book", self.book, "--json", *map(str, words)))

    def get_cli_error(self, *words):
        done = subprocess.run(
            ["kassa-cli", "--book", self.book, *words], env=self.env, capture_output=True, text=True
        )
        assert (done.returncode, done.stdout) == (1, ""), done
        return done.stderr

    def add_simplefin(self, server, *words):
        self.env["KASSA_FEED_TOKEN"] = server.create_token()
        return self.run_cli("feeds", "add", "simplefin", *words)["id"]

    def connect_enable_banking(self, server, *words):
        self.env["KASSA_ENABLE_BANKING_URL"] = server.url
        return server.connect(self.env, self.home / "key.pem", "--book", self.book, "feeds", *words)

    def get_balances(self):
        return {row["account"]: row["balance"] for row in self.run_cli("balance")}

    def list_lines(self, account):
        return sorted((row["date"], row["amount"]) for row in self.run_cli("list", "--account", account))
