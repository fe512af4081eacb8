"""Time pysolve beside its peers, in one run, and print a Markdown table of milliseconds.

It needs the `bench` extra.
"""

import argparse
import itertools
import sys
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parent.parent / "tests"))  # the oracles, which check the answers

import bridge
import programs
import sets
import solvers
import table


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, help="more sets, in files named KIND_NAME.txt or *.has")
    parser.add_argument(
        "--only", choices=["folder", "own", "programs", "bridge", "commands"], action="append", help="run this part"
    )
    parser.add_argument("--no-others", action="store_true", help="skip the plain models and qqwing")
    parser.add_argument("--chart", type=Path, help="draw the ratios to this SVG file")
    arguments = parser.parse_args()
    folder_sets = list(sets.folder_sets(arguments.folder)) if arguments.folder else []
    if arguments.folder and not folder_sets:
        parser.error(f"{arguments.folder} is not a folder with files named KIND_NAME.txt or *.has")

    def races(works):
        return (solvers.race(work, not arguments.no_others) for work in works)

    parts = {
        "folder": races(folder_sets),
        "own": races(sets.own_sets()),
        "programs": programs.warm_solves(),
        "commands": bridge.commands(),
        "bridge": itertools.chain(bridge.everyday_work(), bridge.conversions()),
    }
    print(table.HEADER)
    rows = []
    for row in itertools.chain.from_iterable(parts[name] for name in arguments.only or parts):
        print(row, flush=True)
        rows.append(row)
    if arguments.chart:
        arguments.chart.write_text(table.chart(rows))


if __name__ == "__main__":
    main()
