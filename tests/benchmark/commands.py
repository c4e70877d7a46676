"""Times whole runs of kassa-cli."""

import datetime
import shlex
import subprocess
import tempfile

from kassa_cli import Device
from measure import PROGRAMS, copy_book, milliseconds, print_table, write_statement
from workbook import convert_to_xlsx

N_RULES = 100
FIVE_YEARS_AHEAD = datetime.date.today() + datetime.timedelta(5 * 365)
PLANNING_COMMANDS = [
    "budget",
    "budget unassigned",
    "forecast",
    f"forecast --with-budget --until {FIVE_YEARS_AHEAD}",
    "what-if --with-budget --try=-5000",
]
QUICK_COMMANDS = [
    "balance",
    "add --account 'Account 1' --amount=-4.50 --payee 'Geschäft 7'",
    "list --limit 150",
    "list --view mine --limit 150",
    "list --search kühlschrank --limit 150",
    "list --search zzz",
    "list --search 12,34 --limit 150",
    "list --tag 'tag 3' --payee 'Geschäft 400'",
    "report categories",
    "report net-worth",
    "report payees",
    "report payees --view household",
    "report payees --view mine",
    "report people",
    "report tags",
    "report spending --person 'Person 1'",
    *PLANNING_COMMANDS,
    "budget --view mine",
    "schedules",
    "schedules suggest",
    "schedules cost",
    "loan Mortgage",
    "valuations Portfolio",
    "reimbursable",
    "debts",
    "review --doubts",
    "review",
    "feeds",
    "status",
    "history",
]


def measure(size):
    # A large import leaves a process that is still writing the backup.
    with tempfile.TemporaryDirectory(dir=PROGRAMS, ignore_cleanup_errors=True) as directory:
        device = Device(directory)
        copy_book(size, device.book)

        def time(*words, runs=1):
            options = {"env": device.environment, "stdout": subprocess.DEVNULL, "check": True}
            return milliseconds(lambda: subprocess.run(device.command(*words), **options), runs)

        for command in QUICK_COMMANDS:
            words = shlex.split(command)
            yield f"`{'add' if words[0] == 'add' else command}`", time(*words, runs=7)
        device("budget", "calendar", "--every", "1", "--unit", "week", "--anchor", str(datetime.date.today()))
        for command in PLANNING_COMMANDS:
            yield f"`{command}`, weekly periods", time(*shlex.split(command), runs=7)
        yield "`list`", time("list")
        yield "`--json list`", time("--json", "list")
        for form in "csv", "ledger":
            yield f"`export --format {form}`", time("export", "--format", form, f"{directory}/export.{form}")
        yield "`backup save`", time("backup", "save", f"{directory}/backup.kassa")

        month = write_statement(f"{directory}/month.csv", 100)
        yield "`import` 100 lines into the book", time("import", month, "--account", "Account 2")

        def open_small_book(name):
            device.book = copy_book(1000, f"{directory}/{name}.kassa")
            for n in range(N_RULES):
                device(
                    "rule", "add", "--if-payee", f"Geschäft {400 + n}", "--category", f"Category {1 + n % 40}"
                )

        open_small_book("csv")
        statement = write_statement(f"{directory}/all.csv", size)
        words = ["import", statement, "--account", "Account 1"]
        yield f"`import` that many lines, with {N_RULES} rules", time(*words)
        yield "The same again, which adds nothing", time(*words)

        open_small_book("xlsx")
        workbook = convert_to_xlsx(statement, f"{directory}/all.xlsx")
        yield "`import` that many lines from XLSX", time("import", workbook, "--account", "Account 1")


print_table("Milliseconds of `kassa-cli`", measure)
