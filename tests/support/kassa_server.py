"""Runs a real kassa-server, with its own PostgreSQL, for a test.

with KassaServer("--open-signup") as server:
    ...  # server.url stays the same across stop(), kill() and start()
"""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

TIMEOUT = 60

# Multicast stays inside the network namespaces of the test that turns this on.
os.environ["KASSA_DISCOVERY"] = "0"


class KassaServer:
    """`options` go to kassa-server. Without `data` it gets a temporary directory; `popen` goes to Popen."""

    def __init__(self, *options, data=None, host="127.0.0.1", **popen):
        self.options = list(options)
        self.host = host
        self.port = 0
        self.url = None
        self.fingerprint = None
        self.process = None
        self.scratch = Path(tempfile.mkdtemp(prefix="kassa-server-"))
        self.data = Path(data) if data else self.scratch / "data"
        self._popen = popen

    def __enter__(self):
        try:
            return self.start()
        except BaseException:
            self.close()
            raise

    def __exit__(self, *exception):
        self.close()

    def start(self):
        """Returns once the server answers."""
        command = ["kassa-server", "--data", self.data, "--listen", f"{self.host}:{self.port}", *self.options]
        with open(self.scratch / "log", "a") as log:
            self.process = subprocess.Popen(
                command,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=log,
                text=True,
                **self._popen,
            )
        for line in self.process.stdout:
            if line.startswith("fingerprint "):
                self.fingerprint = line.split()[-1]
            elif line.startswith("listening on "):
                self.url = line.split()[-1]
                self.port = int(self.url.rsplit(":", 1)[1])
                return self
        raise RuntimeError(f"kassa-server ended with {self._wait()}:\n{self.log}")

    def stop(self):
        """Stops it with SIGTERM, and fails unless it ends cleanly."""
        if self.process:
            self.process.terminate()
            if status := self._wait():
                raise RuntimeError(f"kassa-server ended with {status}:\n{self.log}")

    def kill(self):
        """Ends it with SIGKILL."""
        self.process.kill()
        self._wait()

    def restart(self):
        self.stop()
        self.start()

    def close(self):
        """Stops it and removes its temporary directory."""
        try:
            self.stop()
        finally:
            shutil.rmtree(self.scratch, ignore_errors=True)

    def admin(self, *words, password=None):
        """Runs a command such as ("backup", path), whether or not the server runs. Returns its output."""
        environment = os.environ | ({"KASSA_PASSWORD": password} if password else {})
        return _run("kassa-server", "--data", self.data, *words, env=environment)

    def database_url(self, name="postgres"):
        """A libpq connection string for the running server's PostgreSQL."""
        return f"host='{self.data / 'postgres'}' port=5432 user=kassa dbname={name}"

    def psql(self, name="postgres"):
        """The command line of a psql that prints bare values and stops at an error."""
        return [postgres_program("psql"), "-XqAt", "-vON_ERROR_STOP=1", self.database_url(name)]

    def sql(self, statements, name="postgres"):
        return _run(*self.psql(name), input=statements).strip()

    @property
    def setup_code(self):
        return (self.data / "setup-code").read_text().strip()

    @property
    def log(self):
        """What the server has written to standard error."""
        return (self.scratch / "log").read_text()

    def _wait(self):
        process, self.process = self.process, None
        with process:
            try:
                return process.wait(TIMEOUT)
            finally:
                process.kill()


def postgres_program(name):
    return shutil.which(name) or max(Path("/usr/lib/postgresql").glob(f"*/bin/{name}"))


def _run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, timeout=TIMEOUT, **options)
    if done.returncode:
        raise RuntimeError(done.stderr)
    return done.stdout
