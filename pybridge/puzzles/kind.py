"""The record that each puzzle fills, and how to find it."""

from __future__ import annotations

import importlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from types import MappingProxyType
from typing import Any, NamedTuple

from ..formats.blocks import Options
from ..formats.codes import Code
from ..formats.errors import PuzzleError, shown
from ..formats.grid import Grid
from ..formats.scanner import Layout
from ..render.shapes import Position, Scene, Shape
from ..render.terminal import Look
from . import kind_names

# A puzzle or a solution as plain lists, in the form that `solve` takes or returns.
Data = list[Any]


class Fact(NamedTuple):
    """The values still possible for one unknown: a cell, a tower, or a pair of islands."""

    where: tuple[Position, ...]
    values: tuple[int, ...]


class View(NamedTuple):
    """Another way to print a solution, behind a flag of its own."""

    help: str
    text: Callable[[Data, Data], str]


class Kind(NamedTuple):
    name: str
    title: str
    summary: str
    example: str  # a small puzzle, as an argument of the command
    sample: str  # the file in puzzles_publicos/ that is solved when there is no input
    sizes: Sequence[int]  # those that `generate` takes

    # Reading and writing
    layout: Layout
    from_grid: Callable[[Grid, Options], Data]
    from_code: Callable[[Code], Data]
    write: Callable[[Data], str]
    read_answer: Callable[[Data, str], Data]
    answer_from_data: Callable[[Any], Data]

    # To Prolog's term for a puzzle, and back
    to_term: Callable[[Data], Any]
    from_term: Callable[[Any], Data]

    # Drawing
    show: Callable[[Data, Data, Look], str]
    scene: Callable[[Data], Scene]
    facts: Callable[[Data, Data], Iterable[Fact]]
    marks: Callable[[Data, Fact], Sequence[Shape]]

    # What only some puzzles have
    solution_from_term: Callable[[Any], Data] = list
    reading_flags: Mapping[str, str] = MappingProxyType({})  # a flag's name, and its help
    views: Mapping[str, View] = MappingProxyType({})
    public: str | None = None  # the file in puzzles_publicos/ that --public N picks from
    clue_position: Callable[[Data, int], Position] | None = None  # where a numbered clue is drawn
    # Another puzzle that the same input could have meant, and how to ask for it.
    second_reading: Callable[[Data, Options], tuple[Data, str] | None] | None = None
    # Plays steps on a user's Prolog file. It yields the number of a step that goes wrong, and how.
    replay: Callable[[Data, Sequence[Any], str, float | None], Iterator[tuple[int, str]]] | None = None


def kind_named(name: str) -> Kind:
    if name not in kind_names():
        raise PuzzleError(f"{shown(name)} is not a kind of puzzle; the kinds are {', '.join(kind_names())}")
    kind: Kind = importlib.import_module(f"{__package__}.{name}").KIND
    return kind
