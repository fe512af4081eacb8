:- module(sudoku_clues, []).
:- use_module(library(pairs)).
:- use_module(library(random)).
:- use_module('../core/parts').
:- use_module('../latin/clues').
:- use_module(layout).

/** <module> Sudoku's clues are its givens

core/protocol.pl describes the public predicates.
*/

:- public clues/2, with_clues/3, label/4, draft/3, easy_clues/2.

clues(Puzzle, Clues) :-
    sudoku_parts(Puzzle, Rows, _),
    given_clues(Rows, Clues).

with_clues(Puzzle, Clues, Lesser) :-
    sudoku_parts(Puzzle, Rows, box(Height, Width)),
    length(Rows, Size),
    with_givens(Size, Clues, Fewer),
    (   is_list(Puzzle)
    ->  Lesser = Fewer
    ;   Lesser = boxes(Height, Width, Fewer)
    ).

label(_, Clue, Where, Text) :-
    given_label(Clue, Where, Text).

draft(request(Size, Size, _, Symmetry), Rows, Groups) :-
    blank_rows(Size, Blank),
    puzzle_part(sudoku, solver, Solver),
    random_rows(Solver, Blank, Size, Rows),
    given_clues(Rows, Clues),
    map_list_to_pairs(orbit(Symmetry, Size), Clues, Keyed),
    keysort(Keyed, Sorted),
    group_pairs_by_key(Sorted, Orbits),
    pairs_values(Orbits, InOrder),
    random_permutation(InOrder, Groups).

% The givens that Symmetry maps onto each other have the same Key.
orbit(none, _, given(Position, _), Position).
orbit(rotational, Size, given((Row, Column), _), Key) :-
    OppositeRow is Size + 1 - Row,
    OppositeColumn is Size + 1 - Column,
    msort([(Row, Column), (OppositeRow, OppositeColumn)], Key).

% Four cells in nine are given, which is 36 on a 9 x 9 grid.
easy_clues(Rows, Count) :-
    length(Rows, Size),
    Count is Size * Size * 4 // 9.
