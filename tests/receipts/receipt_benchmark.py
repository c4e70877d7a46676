"""Measures `kassa-cli scan` on labelled receipts: receipt_benchmark.py LABELS

Each line of LABELS has a file's path relative to LABELS, its total, its ISO date and its currency,
separated by tabs.
"""

import collections
import json
import resource
import statistics
import subprocess
import sys
import time
from pathlib import Path


def get_child_cpu_seconds():
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def main(labels):
    counts, cpu_times, wall_times = collections.defaultdict(collections.Counter), [], []
    for line in labels.read_text().splitlines():
        name, *expected_values = line.split("\t")
        cpu_start, wall_start = get_child_cpu_seconds(), time.monotonic()
        result = json.loads(subprocess.check_output(["kassa-cli", "--json", "scan", labels.parent / name]))
        cpu_times.append(get_child_cpu_seconds() - cpu_start)
        wall_times.append(time.monotonic() - wall_start)
        for field, expected in zip(("total", "date", "currency"), expected_values, strict=False):
            actual = result[field]
            verdict = "empty" if actual is None else "right" if actual == expected else "wrong"
            verdict += ", doubtful" * (field in result["doubtful"])
            counts[field][verdict] += 1
            if actual != expected:
                print(f"{name}: {field} is {expected}, read {actual} ({verdict})", flush=True)
    for field, verdicts in counts.items():
        print(field, dict(verdicts))
    for name, times in ("CPU", cpu_times), ("Wall", wall_times):
        print(f"{name} time: median {statistics.median(times):.2f} s, maximum {max(times):.2f} s")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
