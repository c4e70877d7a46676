"""Times the store as the window uses it, in one process."""

import subprocess
import tempfile

from measure import PROGRAMS, copy_book, print_table


def measure(size):
    with tempfile.TemporaryDirectory(dir=PROGRAMS) as directory:
        command = [PROGRAMS / "time-store", copy_book(size, f"{directory}/book.kassa")]
        for line in subprocess.check_output(command, text=True).splitlines():
            name, figure = line.split("\t")
            yield name, float(figure)


print_table("Milliseconds in the store", measure)
