:- module(search_conflict, [minimal_conflict/4, clue_labels/4]).
:- use_module(library(apply)).
:- use_module('../core/parts').
:- use_module(search).
:- use_module(shrink).

/** <module> The clues that make a puzzle impossible

To lift a clue is to leave it out of the puzzle. core/protocol.pl describes the
predicates of a puzzle's clues.pl, which say how.
*/

%!  minimal_conflict(+Kind, +Puzzle, -Conflict:list, -Lesser) is det.
%
%   Conflict are clues of the impossible Puzzle that cannot hold together, but
%   can when any one is lifted. It is [] when the layout alone is to blame.
%   Lesser is the puzzle with those clues alone.
%
%   A first pass drops a clue only if a short search shows that the rest is still
%   impossible. That keeps the conflict easy to prove. If one of those searches
%   gave up, a second pass goes over the clues that are left, with no limit.

minimal_conflict(Kind, Puzzle, Conflict, Lesser) :-
    puzzle_part(Kind, clues, Module),
    puzzle_part(Kind, solver, Solver),
    Module:clues(Puzzle, Clues),
    GaveUp = gave_up(false),
    shrink(impossible(Module, Solver, Puzzle, 20, GaveUp), Clues, Fewer),
    (   GaveUp = gave_up(true)
    ->  shrink(impossible(Module, Solver, Puzzle, unlimited, GaveUp), Fewer, Conflict)
    ;   Conflict = Fewer
    ),
    Module:with_clues(Puzzle, Conflict, Lesser).

% A search that may fail so many times shows that Clues cannot hold together.
impossible(Module, Solver, Puzzle, Failures, GaveUp, Clues) :-
    msort(Clues, InOrder),
    Module:with_clues(Puzzle, InOrder, Lesser),
    bounded_count(Solver, Lesser, 1, Failures, Count),
    (   Count == unknown
    ->  nb_setarg(1, GaveUp, true),
        fail
    ;   Count =:= 0
    ).

%!  clue_labels(+Kind, +Puzzle, +Clues:list, -Labels:list(pair)) is det.
%
%   Labels has Where-Text for each of Clues.

clue_labels(Kind, Puzzle, Clues, Labels) :-
    puzzle_part(Kind, clues, Module),
    maplist(label(Module, Puzzle), Clues, Labels).

label(Module, Puzzle, Clue, Where-Text) :-
    once(Module:label(Puzzle, Clue, Where, Text)).
