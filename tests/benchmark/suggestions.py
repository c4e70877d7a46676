"""Scores Review's suggestions on generated households.

suggestions.py [--tuning] [--brands DIRECTORY]

DIRECTORY is data/brands of github.com/osmlab/name-suggestion-index, which supplies the names of real chains.
--tuning selects the households that the classifier's weights were chosen on; the default ones are held out.
"""

import argparse
import collections
import json
import tempfile
from pathlib import Path

from generated_household import REGIONS, TRADES, GeneratedHousehold, write_statement
from kassa_cli import Device

TUNING_HOUSEHOLDS = [(seed, region) for region in ("de", "us") for seed in range(20)]
HELD_OUT_HOUSEHOLDS = [(1000 + seed, region) for region in REGIONS for seed in range(10)]


def load_chains(directory, region):
    def is_in_region(brand):
        return region in brand["locationSet"].get("include", []) and brand["tags"].get("name")

    return {
        trade: sorted(
            {
                brand["tags"]["name"]
                for path in directory.glob(f"*/{trade}.json")
                for brand in json.loads(path.read_text(encoding="utf-8"))["items"]
                if is_in_region(brand)
            }
        )
        for trade in TRADES
    }


def score_household(household, device):
    """Yields whether each line's merchant is new, and the outcome of its suggestion."""
    household.fill_book(device, device.home)
    lines = household.generate_month()
    device("import", write_statement(device.home / "month.csv", lines), "--account=Giro")
    suggestions = {
        record: item.get("transfer") or item.get("category")
        for item in device("review")
        for record in item["records"]
    }
    bookings = {(row["date"], row["amount"]): row["id"] for row in device("list", "--account=Giro")}
    known_merchants = {line.merchant for line in household.history}
    for line in lines:
        suggestion = suggestions.get(bookings[str(line.date), f"{line.cents / 100:.2f}"])
        outcome = "right" if suggestion == line.truth else "wrong" if suggestion else "none"
        yield line.merchant not in known_merchants, outcome


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tuning", action="store_true")
    parser.add_argument("--brands", type=Path)
    arguments = parser.parse_args()
    counts = collections.defaultdict(collections.Counter)
    for seed, region in TUNING_HOUSEHOLDS if arguments.tuning else HELD_OUT_HOUSEHOLDS:
        chains = load_chains(arguments.brands, region) if arguments.brands else None
        with tempfile.TemporaryDirectory() as home:
            household = GeneratedHousehold(f"{region}{seed}", region, chains)
            for is_new, outcome in score_household(household, Device(home)):
                for row in ["All", *(["New payee", f"New payee, {region}"] if is_new else ["Known payee"])]:
                    counts[row][outcome] += 1
    print("| Lines | Count | Right | Wrong | No suggestion |\n|---|--:|--:|--:|--:|")
    for row, outcomes in sorted(counts.items()):
        shares = (f"{outcomes[outcome] / outcomes.total():.0%}" for outcome in ("right", "wrong", "none"))
        print(f"| {row} | {outcomes.total():,} | {' | '.join(shares)} |")


main()
