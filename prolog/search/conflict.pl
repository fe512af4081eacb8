:- module(search_conflict, [minimal_conflict/4, clue_labels/4]).
:- use_module(library(apply)).
:- use_module('../core/parts').
:- use_module(search).
:- use_module(shrink).

/** <module> The clues that make a puzzle impossible

A puzzle's clues module answers:

    clues(+Puzzle, -Clues)                 in standard order
    with_clues(+Puzzle, +Clues, -Lesser)   all other clues are lifted; Clues are in order
    label(+Puzzle, +Clue, -Where, -Text)   Where is position(Position) or clue(Index)
    draft(+Size, +Difficulty, -Puzzle, -Optional)      see core/generate.pl
*/

%!  minimal_conflict(+Kind, +Puzzle, -Conflict:list, -Lesser) is det.
%
%   Conflict are clues of the impossible Puzzle that cannot hold together, but
%   can when any one is lifted. It is [] when the layout alone is to blame.
%   Lesser is the puzzle with those clues alone.
%
%   A first pass drops only what a short search can spare. That keeps the
%   conflict easy to prove, and leaves few clues for the exact pass.

minimal_conflict(Kind, Puzzle, Conflict, Lesser) :-
    puzzle_part(Kind, clues, Module),
    puzzle_part(Kind, solver, Solver),
    Module:clues(Puzzle, Clues),
    foldl(spare(Module, Solver, Puzzle), [20, unlimited], Clues, Conflict),
    Module:with_clues(Puzzle, Conflict, Lesser).

spare(Module, Solver, Puzzle, Patience, Clues, Needed) :-
    shrink(impossible(Module, Solver, Puzzle, Patience), Clues, Needed).

impossible(Module, Solver, Puzzle, Patience, Clues) :-
    msort(Clues, InOrder),
    Module:with_clues(Puzzle, InOrder, Lesser),
    bounded_count(Solver, Lesser, 1, Patience, Count),
    Count == 0.

%!  clue_labels(+Kind, +Puzzle, +Clues:list, -Labels:list(pair)) is det.
%
%   Labels has Where-Text for each of Clues.

clue_labels(Kind, Puzzle, Clues, Labels) :-
    puzzle_part(Kind, clues, Module),
    maplist(label(Module, Puzzle), Clues, Labels).

label(Module, Puzzle, Clue, Where-Text) :-
    once(Module:label(Puzzle, Clue, Where, Text)).
