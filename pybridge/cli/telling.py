"""Steps and conflicts as text, for `explain` and `hint`."""

from __future__ import annotations

import textwrap
from collections.abc import Sequence

from ..puzzles.explaining import IGNORED, Clue
from ..puzzles.figures import rule_name
from ..puzzles.steps import Step
from ..render.terminal import Look


def steps_text(steps: Sequence[Step], look: Look) -> str:
    """One numbered line for each step. The links of a chain stand below their step."""
    width = len(str(len(steps)))
    lines = []
    for number, step in enumerate(steps, 1):
        lines.append(f"{number:>{width}}. {look.paint(rule_name(step.rule), 'found')}: {step.reason}")
        lines += [f"{'':>{width}}    - {link.reason}" for link in step.chain]
    return "\n".join(lines)


def conflict_text(headline: str, conflict: Sequence[Clue], look: Look) -> str:
    """The headline, all its clues if they were too many for it, and a word about the others."""
    lines = [look.paint(headline, "alert")]
    if not all(clue.text in headline for clue in conflict):
        lines.append(textwrap.fill("All the clues: " + ", ".join(clue.text for clue in conflict), width=100))
    return "\n".join([*lines, IGNORED])
