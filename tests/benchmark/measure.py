"""What the benchmarks share. KASSA_SIZES and KASSA_SEED choose other books than the usual ones."""

import datetime
import os
import random
import shutil
import statistics
import subprocess
import time
from pathlib import Path

PROGRAMS = Path(os.environ["G_TEST_BUILDDIR"]) / "benchmark"
SIZES = [int(size) for size in os.environ.get("KASSA_SIZES", "1000,100000,1000000").split(",")]
SEED = int(os.environ.get("KASSA_SEED", "1"))


def add_bookings(book, count, seed=SEED):
    subprocess.run([PROGRAMS / "make-book", book, str(count), str(seed)], check=True)


def copy_book(size, target):
    """Books are kept for as long as their generator stays the same."""
    made = PROGRAMS / f"book-{size}-{SEED}.kassa"
    if not made.exists() or made.stat().st_mtime < (PROGRAMS / "make-book").stat().st_mtime:
        made.unlink(missing_ok=True)
        add_bookings(made, size)
    shutil.copy(made, target)
    os.sync()
    return target


def write_statement(path, count):
    """A bank's CSV file of 15 years, whose payees the books have."""
    dice, first = random.Random(SEED), datetime.date.today() - datetime.timedelta(15 * 365)
    with open(path, "w", encoding="utf-8") as file:
        print("Buchungstag;Empfänger;Verwendungszweck;Betrag", file=file)
        for n in range(count):
            day = first + datetime.timedelta(n * 15 * 365 // count)
            payee, cents = f"Geschäft {dice.randint(1, 500)}", dice.randint(1, 9000)
            text = f"Kartenzahlung Nr. {dice.randrange(10**8)}"
            print(f"{day:%d.%m.%Y};{payee};{text};-{cents // 100},{cents % 100:02}", file=file)
    return path


def milliseconds(action, runs=1):
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        action()
        times.append((time.perf_counter() - start) * 1000)
    return statistics.median(times)


def format_figure(figure):
    if isinstance(figure, str):
        return figure
    return f"{figure:,.0f}" if abs(figure) >= 10 or isinstance(figure, int) else f"{figure:.1f}"


def print_table(title, measure, sizes=SIZES):
    """`measure` takes a number of bookings, and yields a name and a figure for each row."""
    columns = [dict(measure(size)) for size in sizes]
    print("|", " | ".join([title, *(f"{size:,}" for size in sizes)]), "|")
    print("|---|" + "--:|" * len(sizes))
    for name in columns[0]:
        print("|", " | ".join([name, *(format_figure(column.get(name, "")) for column in columns)]), "|")
