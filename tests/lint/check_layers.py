"""Checks the dependency rules of docs/architecture.md. It prints each violation and then exits with 1."""

import collections
import graphlib
import re
import sys
from pathlib import Path

SOURCE_DIRECTORY = Path(__file__).resolve().parents[2] / "src"
MAX_MODULES = 25

# A directory may use only those before it.
LAYERS = [
    "crypto",
    "model",
    "model/budget",
    "model/forecast",
    "model/loans",
    "formats/common",
    "formats/banks",
    "formats/tables",
    "formats/csv",
    "formats/apps",
    "formats/workbooks",
    "formats",
    "store/db",
    "store/book",
    "store/keys",
    "store/activity",
    "store/balances",
    "store/accounts",
    "store/people",
    "store/attachments",
    "store/scopes",
    "store/matching",
    "store/index",
    "store/bookings",
    "store/reimbursements",
    "store/schedules",
    "store/budget",
    "store/forecast",
    "store/rules",
    "store/reports",
    "store/shopping",
    "store/organize",
    "store/replication",
    "store/review",
    "store/library",
    "store",
    "import",
    "export",
    "receipts",
    "receipts/scanner",
    "sync",
    "feeds",
    "cli/table",
    "cli",
    "cli/feeds",
    "cli/variants",
    "ui/widgets",
    "ui/receipts",
    "ui/organize",
    "ui/accounts",
    "ui/editor",
    "ui/bookings",
    "ui/budget",
    "ui/reports",
    "ui/scheduled",
    "ui/shopping",
    "ui/sharing",
    "ui/household",
    "ui/feeds",
    "ui/overview",
    "ui/review",
    "ui/import",
    "ui/backups",
    "ui/app",
    "server",
]
# Pairs of top-level directories that the order would allow.
FORBIDDEN = {("store", "formats"), ("ui", "cli")} | {("server", name.split("/")[0]) for name in LAYERS[1:-1]}

SQL = re.compile(
    r"\b(kassa_db_(query|run|run_script|get_int|dup_text|get_handle)|kassa_query_next|sqlite3_\w+) \("
)
DATABASE_HANDLE = re.compile(r"\b(KassaDb|kassa_\w+_get_db)\b")
FIELD_BY_STRING = re.compile(r'\bkassa_json_get\w* \([\w>.-]*fields, "')


def get_module(path, text):
    """x.c, x-private.h and each x-*.c that includes it are one module. Any other file goes by its stem."""
    for name in re.findall(r'#include "([^"]+)-private\.h"', text):
        if str(path).startswith(name):
            return Path(name)
    return path.parent / path.stem.removesuffix("-private")


def list_dependencies(sources):
    """Yields pairs of files in which the first includes the second, or calls one of its functions."""
    definitions = {
        name: path
        for path, text in sources.items()
        if path.suffix == ".c" and path.parts[0] != "server"
        for name in re.findall(r"^(?!static).*\n(kassa_\w+) \(", text, re.MULTILINE)
    }
    for path, text in sources.items():
        for name in re.findall(r'#include "(\w+/[^"]+)"', text):
            yield path, Path(name)
        if path.suffix == ".c" and path.parts[0] != "server":
            for name in set(re.findall(r"\bkassa_\w+", text)) & definitions.keys():
                yield path, definitions[name]


def check_dependencies(sources):
    modules = {path: get_module(path, text) for path, text in sources.items()}
    graph = collections.defaultdict(set)
    for user, used in sorted(set(list_dependencies(sources))):
        if used not in modules:
            continue
        is_upward = LAYERS.index(str(user.parent)) < LAYERS.index(str(used.parent))
        if is_upward or (user.parts[0], used.parts[0]) in FORBIDDEN:
            yield f"{user} must not use {used}"
        elif modules[user] != modules[used]:
            graph[modules[user]].add(modules[used])
    while True:
        try:
            graphlib.TopologicalSorter(graph).prepare()
            return
        except graphlib.CycleError as error:
            cycle = error.args[1][::-1]
            graph[cycle[0]].remove(cycle[1])
            yield "dependency cycle: " + " -> ".join(map(str, cycle))


def check_contents(sources):
    for path, text in sources.items():
        # Other apps' books are SQLite files too.
        if path.parts[0] not in ("store", "server") and path.parent.name != "apps" and SQL.search(text):
            yield f"{path} has SQL, which belongs in store/"
        if path.parts[0] == "ui" and DATABASE_HANDLE.search(text):
            yield f"{path} uses a database handle; use a list model or store/kassa-queries.h"
        if FIELD_BY_STRING.search(text):
            yield f"{path} reads a record's field by a string; use its accessor from model/kassa-fields.h"


def list_violations(sources):
    stems = collections.defaultdict(set)
    for path in sources:
        stems[str(path.parent)].add(path.stem.removesuffix("-private"))
    unknown = stems.keys() - set(LAYERS)
    if unknown:
        return [f"{directory} is missing from LAYERS in {__file__}" for directory in sorted(unknown)]
    return [
        *(f"{name} has more than {MAX_MODULES} modules" for name in stems if len(stems[name]) > MAX_MODULES),
        *check_dependencies(sources),
        *check_contents(sources),
    ]


def main():
    sources = {
        path.relative_to(SOURCE_DIRECTORY): path.read_text(encoding="utf-8")
        for path in sorted(SOURCE_DIRECTORY.rglob("*.[ch]"))
        if path.parent.name != "pch"
    }
    violations = list_violations(sources)
    for violation in violations:
        print(violation, file=sys.stderr)
    return 1 if violations else 0


if __name__ == "__main__":
    sys.exit(main())
