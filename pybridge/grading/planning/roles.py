"""The rule that tells a teacher's hand-outs from their solutions and starters.

It reads the files and runs none. What counts is which tests a file could pass by itself.
docs/reference/suites.md states it for teachers.
"""

from __future__ import annotations

from collections.abc import Collection, Mapping
from pathlib import Path

from ...source.outline import Indicator, Outline
from ..suites.suite import Usage
from ..workspace.table import Role

_Predicates = frozenset[Indicator]


def needs_of(usage: Usage, outlines: Collection[Outline]) -> list[_Predicates]:
    """For each test, the predicates that some file must supply. A library's is one only if a file has its own."""
    defined = {predicate for outline in outlines for predicate in outline.defined}
    needs = [need - (usage.library - defined) for need in usage.needs]
    # Where the tests build all their goals as they run, any predicate whose name they spell may be called.
    return list(filter(None, needs)) or [frozenset([one]) for one in defined if one[0] in usage.words]


def judge(
    outlines: Mapping[Path, Outline], usage: Usage, given: _Predicates, solutions: Collection[Path]
) -> dict[Path, Role]:
    """The role of each file. The predicates in `given` are handed out, and the `solutions` are known to be that."""
    needs = needs_of(usage, list(outlines.values()))
    tested = frozenset().union(*needs)
    groups = {
        path: [outlines[one] for one in files_loaded(path, outlines)] for path in outlines if path not in solutions
    }
    defines = {path: frozenset().union(*(one.defined for one in group)) for path, group in groups.items()}
    stubs = {path: frozenset().union(*(one.stubs for one in group)) & tested for path, group in groups.items()}

    data: set[Indicator] = set()  # the facts that a test uses on the way to another predicate
    for path, group in groups.items():
        is_used_on_the_way = any(need & defines[path] and not need <= defines[path] for need in needs)
        if is_used_on_the_way and not stubs[path] and not any(one.has_rules for one in group):
            data |= defines[path]
    if not tested <= given | data:  # otherwise some of those facts are the answers
        given |= data
    open_needs = [need - given for need in needs if not need <= given]

    def passed_with(predicates: _Predicates) -> list[_Predicates]:
        return [need for need in open_needs if need <= predicates]

    helpers = [path for path in groups if not passed_with(defines[path]) and not stubs[path]]
    helping = frozenset().union(*(defines[path] for path in helpers))
    available = given.union(*(outlines[path].calls for path in groups))

    def role(path: Path) -> Role:
        supplied = (defines[path] & tested) - given
        if not defines[path] or (supplied and supplied <= stubs[path]):
            return Role.STARTER
        if path in helpers:
            # If files that pass no test alone pass one together, then one of them is a solution.
            return Role.DOUBTFUL if any(need & supplied for need in passed_with(helping)) else Role.HANDOUT
        # A file that calls what no file defines may be there to call the student's predicates.
        is_complete = all(one.needs(supplied & set(one.defined)) <= available | one.library for one in groups[path])
        return Role.SOLUTION if is_complete and passed_with(defines[path] | helping) == open_needs else Role.DOUBTFUL

    return {path: role(path) if path in groups else Role.SOLUTION for path in outlines}


def files_loaded(path: Path, outlines: Mapping[Path, Outline]) -> list[Path]:
    """The file, and those among `outlines` that it loads, directly or not. A name means the nearest file."""
    files = [path]
    for file in files:
        for name in outlines[file].loads:
            namesakes = [other for other in outlines if Path(name).name in (other.name, other.stem)]
            nearest = [other for other in namesakes if other.parent == file.parent] or namesakes
            files += [other for other in nearest[:1] if other not in files]
    return files
