"""How the time and the memory of `pysolve mark`, and the time of `pysolve report`, grow with the size of the class.

    python benchmarks/marking.py [--students 30 300] [options of pysolve mark, such as --jobs 2]

Each class is a Moodle download of Hashi projects, of which every third has one of the mutation test's faults. The run
writes everything: the gradebook, the pages and the worksheet. Memory is the peak of the resident size, sampled ten
times a second, for the command's own process and for all its processes together. `report` is timed
after every student has been given a mark and a comment, so that it must write all the files again.
"""

import argparse
import contextlib
import itertools
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil

sys.path.append(str(Path(__file__).resolve().parent.parent / "tests"))

from support.classes import csv_bytes, moodle_zip, read_csv, worksheet_rows
from support.faults import PLAUSIBLE, SEEN
from support.projects import changed, source


def write_class(folder, size):
    """The same ten faults recur in every thirty students, so that classes differ only in size."""
    faults = itertools.cycle((SEEN + PLAUSIBLE)[:10])
    students = {}
    for number in range(size):
        fault = changed(*next(faults)[1:]) if number % 3 == 2 else {}
        students[f"Student {number}", 1000 + number] = {"projeto.pl": source(f"% number {number}\n", **fault)}
    (folder / "class.zip").write_bytes(moodle_zip(students))
    (folder / "worksheet.csv").write_bytes(csv_bytes(worksheet_rows(students)))


def measure(folder, options):
    """The seconds, and the two peaks of memory in megabytes."""
    command = [
        sys.executable,
        "-m",
        "pybridge",
        "mark",
        "class.zip",
        "-o",
        "out",
        "--moodle",
        "worksheet.csv",
        *options,
    ]
    own = together = 0
    start = time.perf_counter()
    process = psutil.Popen(command, cwd=folder, stdout=subprocess.DEVNULL)
    while process.poll() is None:
        sizes = []
        with contextlib.suppress(psutil.NoSuchProcess):
            for one in [process, *process.children(recursive=True)]:
                sizes.append(one.memory_info().rss / 2**20)
        own, together = max([own, *sizes[:1]]), max(together, sum(sizes))
        time.sleep(0.1)
    if process.returncode:
        sys.exit(process.returncode)
    return time.perf_counter() - start, own, together


def time_report(folder):
    """The seconds. The teacher's first mark for each student is in the adjustments."""
    students = [row[0] for row in read_csv(folder / "out/marks.csv")[1:]]
    rows = [["student", "item", "marks", "comment"], *([name, "", "-0.5", "See the comments"] for name in students)]
    (folder / "out/adjustments.csv").write_bytes(csv_bytes(rows))
    command = [sys.executable, "-m", "pybridge", "report", "out", "--moodle", "worksheet.csv"]
    start = time.perf_counter()
    subprocess.run(command, cwd=folder, stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - start


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--students", type=int, nargs="+", default=[30, 300])
    arguments, options = parser.parse_known_args()

    memory = "pysolve's memory | With its Prolog processes"
    print(f"| Students | Full marks | Seconds | For each student | {memory} | `report` |")
    print("|---|---|---|---|---|---|---|")
    for size in arguments.students:
        with tempfile.TemporaryDirectory() as name:
            write_class(Path(name), size)
            seconds, own, together = measure(name, options)
            full = sum(row[3] == "20.00" for row in read_csv(Path(name, "out", "moodle.csv")))
            again = time_report(Path(name))
        times = f"{seconds:.1f} | {seconds / size:.2f} s"
        print(f"| {size} | {full} | {times} | {own:.0f} MB | {together:.0f} MB | {again:.1f} s |", flush=True)


if __name__ == "__main__":
    main()
