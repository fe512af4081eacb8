"""How long `pysolve check` takes on one project and on a class.

    python benchmarks/checking.py [--students 100] [--jobs 2]

The projects are the student-style one of the checker's tests. In the class, two in five are sound and each
of the others has one of the mutation test's faults.
"""

import argparse
import itertools
import json
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "tests" / "checker"))

from check_faults import PLAUSIBLE, SEEN
from check_projects import changed, source, write


def timed_check(*arguments):
    """The seconds that the whole command takes, and each file's score."""
    command = [sys.executable, "-m", "pybridge", "check", "--json", *map(str, arguments)]
    start = time.perf_counter()
    result = subprocess.run(command, stdout=subprocess.PIPE, text=True)
    seconds = time.perf_counter() - start
    if result.returncode not in (0, 1):
        sys.exit(result.returncode)
    return seconds, [json.loads(line)["score"] for line in result.stdout.splitlines()]


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--students", type=int, default=100)
    parser.add_argument("--jobs", type=int, default=2)
    options = parser.parse_args()
    faults = itertools.cycle(SEEN + PLAUSIBLE)

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for label, text in (("sound", source()), ("faulty", source(**changed(*SEEN[0][1:])))):
            path = write(folder, text)
            times, scores = zip(*[timed_check(path) for _ in range(6)][1:])  # the first run fills the cache
            median, worst = statistics.median(times), max(times)
            print(f"one {label} project: median {median:.2f} s, worst {worst:.2f} s, score {scores[0][0]}")

        for number in range(options.students):
            fault = changed(*next(faults)[1:]) if number % 5 >= 2 else {}
            write(folder, source(**fault), f"class/{number}.pl")
        seconds, scores = timed_check(folder / "class", "--jobs", options.jobs)
        print(f"{len(scores)} projects, {options.jobs} at a time: {seconds:.1f} s, {scores.count(16)} with 16")


if __name__ == "__main__":
    main()
