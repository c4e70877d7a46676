"""Runs a Node script with the packages of package.json, which are installed into the cache on first use."""

import fcntl
import hashlib
import os
import shutil
import subprocess
from pathlib import Path

MANIFEST = Path(__file__).with_name("package.json")


def install():
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    directory = cache / "kassa" / f"node-{hashlib.sha256(MANIFEST.read_bytes()).hexdigest()[:16]}"
    directory.mkdir(parents=True, exist_ok=True)
    with open(directory / "lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (directory / "installed").exists():
            shutil.copy(MANIFEST, directory)
            options = ["--ignore-scripts", "--no-audit", "--no-fund", "--no-package-lock", "--loglevel=error"]
            subprocess.run(["npm", "install", *options], cwd=directory, check=True)
            (directory / "installed").touch()
    return directory


def start_node(script, variables, **popen):
    # Node looks for the packages of an evaluated script in the working directory.
    command = ["node", "--input-type=module", "--eval", Path(script).read_text()]
    environment = os.environ | {"DO_NOT_TRACK": "1"} | variables
    return subprocess.Popen(command, cwd=install(), env=environment, text=True, **popen)
