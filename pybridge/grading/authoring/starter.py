"""The first draft of an assignment file, from what a model answer defines."""

from __future__ import annotations

import json
import keyword
import os
import re
import textwrap
from pathlib import Path

from ...source.files import named_files, read_text
from ...source.outline import Indicator, Outline, outline
from ..records import CheckError

_OPENING = '''\
"""Tests against the model answer {model}.

1. Edit each generator below, so that it makes valid inputs of its predicate.
2. See how good the tests are:  pysolve assignment audit {file}
3. Mark a class:                pysolve mark CLASS --assignment {file} -o marks
"""

from pybridge import Assignment, Var

# size: a generator is asked for cases from size 1 up to this one. cases: how many it makes.
# helpers: handed-out files, which are loaded before the model and before every project.
assignment = Assignment(model={path}, helpers={helpers}, size=6, cases=100)

# A generator returns all the goal's arguments, with Var() for an output or an open cell, or None to discard
# the case. Take all chance from its `random`. A str is an atom, and Term("f", 1, 2) is f(1,2).
#
# Other options of @assignment.predicate:
#   examples=[[[1, 2], Var()]]    argument lists that are always tested
#   answers="all" or "set"        compare every answer, in order or in any order
#   judge=function                judge(before, after) accepts any right answer
#   forbid=["append/3"], require=["recursion"]
'''

_GENERATOR = """\
@assignment.predicate({indicator}, marks=1)
def {function}(random, size):
{described}    return [{arguments}]
"""

# What an input may be, going by its name in a mode line.
_GUESSES = (
    ("board|grid|matrix", "[[Var() for _ in range(size)] for _ in range(size)]"),
    ("^pos(ition)?$", "(random.randint(1, size), random.randint(1, size))"),
    (r"^[a-z]\d*$|^(num|number|count|index|size|total|limit|length|item|element)$", "random.randint(0, size)"),
    ("", "[random.randint(0, 9) for _ in range(size)]"),
)


def starter(model: Path, file: Path) -> str:
    """The text of `file`. Predicates that look like helpers of the others are there, but commented out."""
    text = read_text(model)
    found = outline(text)
    if not found.defined:
        raise CheckError(f"{model}: it defines no predicate")
    exercises = _exercises(text, found)
    loaded = named_files(found.loads, model.parent).values()
    helpers = [path for path in loaded if path.suffix == ".pl" and path != model]

    def relative(path: Path) -> str:
        return Path(os.path.relpath(path, file.parent)).as_posix()

    opening = _OPENING.format(
        model=re.sub(r'["\\]', "", model.name),
        file=re.sub(r'["\\]', "", file.name),
        path=json.dumps(relative(model), ensure_ascii=False),
        helpers=json.dumps([relative(path) for path in helpers], ensure_ascii=False),
    )
    parts = [opening, *(_generator(predicate, text) for predicate in found.defined if predicate in exercises)]
    if others := [_generator(predicate, text) for predicate in found.defined if predicate not in exercises]:
        commented = textwrap.indent("\n".join(others), "# ", lambda _: True).replace("# \n", "#\n")
        parts.append(
            f"# These look like the model's own helpers. Uncomment any that students must write.\n#\n{commented}"
        )
    return "\n\n".join(parts)


def _exercises(text: str, found: Outline) -> set[Indicator]:
    """A module's exports; or else the predicates that have a mode line, and those that no other one calls."""
    if exports := re.search(r"^:-\s*module\([^\[]*\[(.*?)\]", text, re.MULTILINE | re.DOTALL):
        listed = re.findall(r"(\w+)\s*(//?)\s*(\d+)", exports[1])
        return {(name, int(arity) + (2 if slashes == "//" else 0)) for name, slashes, arity in listed}
    called = {callee for caller, callees in found.calls.items() for callee in callees if callee != caller}
    return {one for one in found.defined if one not in called or _modes(one, text)}


def _modes(predicate: Indicator, text: str) -> list[str] | None:
    """The arguments in a comment such as `%! runs(+List, -Runs) is det.`"""
    name, arity = predicate
    for listed in re.findall(rf"^%[!%]?\s*{re.escape(name)}\(([+\-?@:].*?)\)", text, re.MULTILINE):
        if len(modes := [mode.strip() for mode in listed.split(",")]) == arity:
            return modes
    return None


def _generator(predicate: Indicator, text: str) -> str:
    name, arity = predicate
    stated = _modes(predicate, text)
    modes = stated or ["-" if 1 < place == arity else "+" for place in range(1, arity + 1)]
    arguments = []
    for place, mode in enumerate(modes, 1):
        if mode.startswith("-") or (mode.startswith("?") and 1 < place == arity):
            arguments.append("Var()")
        else:
            arguments.append(next(code for pattern, code in _GUESSES if re.search(pattern, mode[1:], re.IGNORECASE)))
    function = re.sub(r"\W", "_", name)
    if not function.isidentifier() or keyword.iskeyword(function) or function in ("assignment", "range"):
        function = f"cases_of_{function}"
    described = f"    # {name}({', '.join(stated)})\n" if stated else ""
    indicator = json.dumps(f"{name}/{arity}", ensure_ascii=False)
    return _GENERATOR.format(
        indicator=indicator, function=function, described=described, arguments=", ".join(arguments)
    )
