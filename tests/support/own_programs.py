"""Small programs for the tests of `solve` on a user's file."""

from support import ROOT

KAKURO = ROOT / "examples/kakuro/kakuro.pl"
LATIN = """\
:- use_module(library(clpfd)).
latin(Rows) :-
    length(Rows, N), append(Rows, Cells), Cells ins 1..N,
    transpose(Rows, Columns), maplist(all_distinct, Rows), maplist(all_distinct, Columns).
"""
# One file for many goals, since each file takes a process of its own.
MANY = (
    LATIN
    + """\
:- op(300, xfx, \\).
% Checks only the cells that are blank, as many courses' programs do.
ones(Rows) :- append(Rows, Cells), include(var, Cells, Blanks), maplist(=(1), Blanks).
first_latin(Rows) :- latin(Rows), maplist(label, Rows), !.
% The three hidden variables cannot all differ if Cell is 2, which only search shows.
hidden([[Cell]]) :- Cell in 2..3, length(Vs, 3), Vs ins 1..3, maplist(#>=(Cell), Vs), all_different(Vs).
broken(Rows) :-
    helper(Rows), true.
helper([[X|_]|_]) :-
    _ is X + one, true.
:- table tabled/1.
tabled([[1]]).
:- dynamic seen/1.
remember(Puzzle, Solution) :- assertz(seen(Puzzle)), findall(Seen, seen(Seen), Solution).
"""
)
