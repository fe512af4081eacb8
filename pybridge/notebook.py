"""The `%%prolog` and `%prolog` magics, which `%load_ext pybridge` adds to IPython and Jupyter."""

from __future__ import annotations

import html
import itertools
import re
import sys
from typing import Any

from IPython.core.error import UsageError
from IPython.core.magic import no_var_expand

from .engine.errors import LoadError, PrologError
from .engine.session import Prolog
from .engine.toplevel import ShownAnswer, lend_course, shown_answers, without_prompt
from .why.explanation import Explanation

_MOST_ANSWERS = 100
_WHY = re.compile(r"\s*--why\b")
_COMMENT = re.compile(r"/\*.*?\*/|%.*?$", re.DOTALL | re.MULTILINE)
# A clause starts a line, and a directive does not start with a name.
_FIRST_NAME = re.compile(r"^[^\W\d]\w*", re.MULTILINE)


class AnswerTable:
    """A goal's answers: a table in a notebook, and the lines that Prolog would print in a terminal."""

    def __init__(self, answers: list[ShownAnswer]) -> None:
        self.answers = answers
        self._note = f"Only the first {_MOST_ANSWERS} answers are shown." if len(answers) == _MOST_ANSWERS else ""

    def __repr__(self) -> str:
        lines = [str(answer) for answer in self.answers] or ["false."]
        return "\n".join([*lines, self._note]).rstrip()

    def _repr_html_(self) -> str | None:
        names = list(dict.fromkeys(name for answer in self.answers for name in answer.bindings))
        if not names:
            return None
        rows = [[answer.bindings.get(name, name) for name in names] for answer in self.answers]
        if any(answer.conditions for answer in self.answers):
            names.append("if")
            for row, answer in zip(rows, self.answers):
                row.append(", ".join(answer.conditions))
        body = "".join(_html_row("td", row) for row in rows)
        return f"<table><thead>{_html_row('th', names)}</thead><tbody>{body}</tbody></table>{self._note}"


def _html_row(tag: str, cells: list[str]) -> str:
    return "<tr>" + "".join(f"<{tag}>{html.escape(cell)}</{tag}>" for cell in cells) + "</tr>"


def _usage_error(error: PrologError) -> UsageError:
    advice = ". To call it, run `prolog = %prolog` and then `prolog.reset()`" if "reset()" in str(error) else ""
    return UsageError(f"{error}{advice}")


class PrologMagics:
    """One session serves the whole notebook."""

    def __init__(self) -> None:
        self._session = Prolog()
        self._has_asked = False
        self._cell_id: str | None = None
        self._cell_names: dict[str, str] = {}

    @no_var_expand
    def consult_cell(self, line: str, cell: str) -> None:
        """Consult this cell. Running it again, or another cell with the same NAME, replaces its clauses.

        Usage: %%prolog [NAME]
        """
        try:
            # The empty first line stands for `%%prolog`, so that messages count lines as the editor does.
            warnings = self._session.consult(text="\n" + cell, name=line.strip() or self._name_for(cell))
        except LoadError as error:
            raise UsageError("\n".join(map(str, error.messages))) from None
        except PrologError as error:
            raise _usage_error(error) from None
        for warning in warnings:
            print(f"Warning: {warning}", file=sys.stderr)

    @no_var_expand
    def show_answers(self, goal: str) -> AnswerTable | Explanation | Prolog:
        """Show a goal's answers, or with --why explain the first. With no goal, return the session.

        Until a cell or a file is consulted, library(clpfd) and the course's predicates are there.

        Usage: %prolog [--why] [GOAL]
        """
        if not goal.strip():
            return self._session
        try:
            if not self._has_asked:
                lend_course(self._session)
                self._has_asked = True
            if option := _WHY.match(goal):
                return self._session.why(without_prompt(goal[option.end() :]))
            return AnswerTable(list(itertools.islice(shown_answers(self._session, goal), _MOST_ANSWERS)))
        except PrologError as error:
            if error.__cause__:  # its traceback shows the user's own Python code
                raise
            raise _usage_error(error) from None

    def note_cell(self, info: Any) -> None:
        self._cell_id = getattr(info, "cell_id", None)

    def _name_for(self, cell: str) -> str:
        """Jupyter says which cell is running. Elsewhere, a cell is known by the first predicate that it defines."""
        first_name = _FIRST_NAME.search(_COMMENT.sub("", cell))
        key = self._cell_id or (first_name[0] if first_name else cell)
        return self._cell_names.setdefault(key, f"<cell {len(self._cell_names) + 1}>")


def load_ipython_extension(shell: Any) -> None:
    magics = PrologMagics()
    shell.events.register("pre_run_cell", magics.note_cell)
    shell.register_magic_function(magics.consult_cell, "cell", "prolog")
    shell.register_magic_function(magics.show_answers, "line", "prolog")
