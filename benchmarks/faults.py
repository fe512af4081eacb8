"""How well assignments catch and locate planted faults, and whether they leave sound answers alone.

    python benchmarks/faults.py [--faults 40] [--seeds 10]

Each fault changes one line of a sound answer that is not the model. The faults are those that `pysolve
assignment audit` plants, spread evenly over the file. One that is not caught is tried again at five other seeds,
and is listed either way, since only reading it can tell whether it changes the program's behaviour.
"""

import argparse
import statistics
import sys
import tempfile
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parent.parent / "tests"))

from pybridge.batch import cores, in_order
from pybridge.grading.authoring.mutants import mutants
from pybridge.grading.reports.findings import to_fix

from support.assignment_answers import LISTS, STARS
from support.projects import STYLES, graded, source, start, write

ROOT = Path(__file__).resolve().parent.parent
ASSIGNMENTS = {
    "lists": (ROOT / "examples/lists/lists.py", LISTS["recursion"], list(LISTS.values())),
    "stars": (ROOT / "examples/stars/stars.py", STARS["permutations"], list(STARS.values())),
    "hashi": ("hashi", source(), [source(**STYLES[name]) for name in ("prepending", "findall", "cubic")]),
}


def reports(runner, texts, folder):
    paths = [write(folder, text, f"{number}/answers.pl") for number, text in enumerate(texts)]
    return list(in_order(lambda path: graded(runner, path), paths, cores()))


def measure(name, options, folder):
    assignment, sound, rewrites = ASSIGNMENTS[name]
    runners = [start(assignment=assignment, seed=seed + 1, timeout=1) for seed in range(options.seeds)]
    every = mutants(sound)
    planted = [every[number * len(every) // options.faults] for number in range(options.faults)]
    found = list(zip(planted, reports(runners[0], [mutant.text for mutant in planted], folder)))
    caught = [(mutant, to_fix(report)[0].failure) for mutant, report in found if report.score < report.max_score]
    located = [mutant for mutant, failure in caught if mutant.clause_line in [one.line for one in failure.suspects]]
    first = sum(failure.suspects[0].line == mutant.clause_line for mutant, failure in caught if failure.suspects)
    sizes = [len(failure.goal) for _, failure in caught if failure.goal]
    full = [report.passed for runner in runners for report in reports(runner, rewrites, folder)]

    remarks = []
    for mutant, report in found:
        if report.passed:
            later = any(not reports(runner, [mutant.text], folder)[0].passed for runner in runners[1:6])
            remarks.append(f"{name}, {'caught at another seed' if later else 'never caught'}: {mutant.after}")
        elif mutant not in located and options.verbose:
            remarks.append(f"{name}, not located: {mutant.clause_line} {mutant.after} {to_fix(report)[0].failure}")
    for runner in runners:
        runner.close()
    share = f"{len(located)} ({len(located) / len(caught):.0%})"
    cells = [name, len(planted), len(caught), share, first, statistics.median_low(sizes), max(sizes)]
    print("| " + " | ".join(map(str, [*cells, f"{sum(full)} of {len(full)}"])) + " |", flush=True)
    return remarks


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("names", nargs="*", default=list(ASSIGNMENTS))
    parser.add_argument("--faults", type=int, default=40)
    parser.add_argument("--seeds", type=int, default=10)
    parser.add_argument("--verbose", action="store_true", help="also list the faults that were not located")
    options = parser.parse_args()
    print("| Assignment | Planted | Caught | Clause named | Named first | Goal: median | longest | Sound answers |")
    print("|---|--:|--:|--:|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        remarks = [remark for name in options.names for remark in measure(name, options, Path(folder))]
    print("", *remarks, sep="\n")


if __name__ == "__main__":
    main()
