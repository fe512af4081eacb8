"""What checking a Hashi class costs, beside plain swipl running the public tests on each project.

    python benchmarks/checking.py [--students 25] [--public public_tests.jsonl] [--projects FOLDER]

The projects are the student-style one of the checker's tests. Every third has one of the mutation test's faults,
and as in real classes the others have faults that cost no marks. With --projects they are instead the files
projeto.pl below that folder. Without the course's public goals, swipl runs the built-in tests' 42 worked examples.
The figures are the processor time of the whole machine, so nothing else should be running.
"""

import argparse
import itertools
import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil

sys.path.append(str(Path(__file__).resolve().parent.parent / "tests"))

from pybridge.courses import BUILT_IN

from support.faults import PLAUSIBLE, SEEN, UNMARKED
from support.projects import changed, source, write


def cost(commands):
    """The processor seconds and the real seconds that the commands take, and what the last one printed."""
    before, started = psutil.cpu_times(), time.perf_counter()
    for command in commands:
        printed = subprocess.run(list(map(str, command)), stdin=subprocess.DEVNULL, capture_output=True, text=True)
    after = psutil.cpu_times()
    busy = sum(getattr(after, kind) - getattr(before, kind) for kind in ("user", "nice", "system"))
    return busy, time.perf_counter() - started, printed.stdout


def pysolve_check(*arguments):
    return [sys.executable, "-m", "pybridge", "check", "--json", *arguments]


def public_goals(file):
    if file:
        return [json.loads(line)["goal"] for line in file.read_text().splitlines()]
    examples = (test.example for one in BUILT_IN.assignment.predicates.values() for test in one.tests if test.example)
    return [f"Goal = {example}, Goal, print(Goal), nl ; writeln(false)." for example in examples]


def made_up(students):
    marked, unmarked = itertools.cycle((SEEN + PLAUSIBLE)[::5]), itertools.cycle(UNMARKED)
    return [source(**changed(*next(marked if number % 3 == 2 else unmarked)[1:])) for number in range(students)]


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--students", type=int, default=25)
    parser.add_argument("--public", type=Path, help="the course's public goals, one JSON object a line")
    parser.add_argument("--projects", type=Path, help="a folder of real projects, each in a folder of its own")
    options = parser.parse_args()

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        suite = write(folder, "".join(f":- {goal}\n" for goal in public_goals(options.public)), "public.pl")
        if options.projects:
            projects = sorted(options.projects.rglob("projeto.pl"))
        else:
            projects = [write(folder, text, f"class/{n}.pl") for n, text in enumerate(made_up(options.students))]
        cost([pysolve_check(projects[2])])  # fills the cache

        print("| Work | Processor seconds | For each project | Ratio | Real seconds |\n|---|--:|--:|--:|--:|")
        plain = [["swipl", "-q", "-g", "halt", project, suite] for project in projects]
        peer = None
        for label, commands, count in (
            ("`swipl` on the public tests", plain * 3, 3 * len(projects)),
            (f"`check`, {len(projects)} projects", [pysolve_check(*projects)], len(projects)),
            ("The same with `--no-confine`", [pysolve_check(*projects, "--no-confine")], len(projects)),
            ("The first project alone", [pysolve_check(projects[0])], 1),
        ):
            busy, real, printed = cost(commands)
            if commands[0][0] != "swipl":
                scores = [json.loads(line)["score"] for line in printed.splitlines()]
                assert len(scores) == count
                assert options.projects or [score == 16 for score in scores] == [n % 3 != 2 for n in range(count)]
            peer = peer or busy / count
            print(f"| {label} | {busy:.1f} | {busy / count:.3f} | {busy / count / peer:.1f} | {real:.1f} |", flush=True)


if __name__ == "__main__":
    main()
