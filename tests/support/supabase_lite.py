"""Runs @supabase/lite, Supabase's own small Auth and REST server, with Kassa's SQL installed.

with SupabaseLite() as lite:
    ...  # lite.url, and lite.key for the apikey header. Sign-up is open. There is no Realtime.
"""

import contextlib
import json
import secrets
import subprocess
from pathlib import Path

from kassa_server import KassaServer
from node_script import start_node

DATABASE = "lite"


class SupabaseLite:
    key = "sb_publishable_sample"

    def __enter__(self):
        with contextlib.ExitStack() as stack:
            # This kassa-server only lends its PostgreSQL. Lite gets a database of its own there.
            self.host = stack.enter_context(KassaServer())
            self.host.sql(f"create database {DATABASE}")
            self.database_url = self.host.database_url(DATABASE)

            # Lite makes its accounts table first, and must find Kassa's tables when it starts to serve.
            if self._start("prepare").wait():
                raise RuntimeError("Supabase Lite could not prepare its database")
            self.host.admin("migrate", "--database", self.database_url)
            lite = stack.enter_context(self._start("serve", stdin=subprocess.PIPE, stdout=subprocess.PIPE))
            self._output = lite.stdout
            self.url = self._read_after("listening on ").strip()
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *exception):
        self._stack.close()

    def _read_after(self, prefix):
        return next(line for line in self._output if line.startswith(prefix)).removeprefix(prefix)

    def read_mail(self):
        return json.loads(self._read_after("mail "))

    def _start(self, step, **popen):
        variables = {
            "LITE_STEP": step,
            "LITE_KEY": self.key,
            "LITE_SECRET": secrets.token_hex(32),
            "PGHOST": str(self.host.data / "postgres"),
            "PGPORT": "5432",
            "PGUSER": "kassa",
            "PGDATABASE": DATABASE,
        }
        return start_node(Path(__file__).with_suffix(".mjs"), variables, **popen)
