:- module(search_conflict, [minimal_conflict/4, clue_labels/4]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(nb_set)).
:- use_module(library(ordsets)).
:- use_module('../core/parts').
:- use_module('../tutor/clash').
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
%   It starts from the clues that a player would suspect. A first pass drops one
%   only if a short search shows that the rest is still impossible. That keeps the
%   conflict easy to prove. A second pass, with no limit, goes over the clues that
%   stayed only because a search gave up.

minimal_conflict(Kind, Puzzle, Conflict, Lesser) :-
    puzzle_part(Kind, clues, Module),
    puzzle_part(Kind, solver, Solver),
    suspect_clues(Kind, Puzzle, Clues),
    empty_nb_set(GaveUp),
    shrink(impossible(Module, Solver, Puzzle, 20, GaveUp, []), Clues, Kept),
    sort(Kept, Fewer),
    doubtful_clues(Fewer, GaveUp, Doubtful),
    ord_subtract(Fewer, Doubtful, Needed),
    shrink(impossible(Module, Solver, Puzzle, unlimited, GaveUp, Needed), Doubtful, AlsoNeeded),
    ord_union(Needed, AlsoNeeded, Conflict),
    Module:with_clues(Puzzle, Conflict, Lesser).

% A clue is in doubt if a search gave up on a set that has all the other Clues.
doubtful_clues(Clues, GaveUp, Doubtful) :-
    findall(Clue, ( gen_nb_set(GaveUp, Set), ord_subtract(Clues, Set, [Clue]) ), Found),
    sort(Found, Doubtful).

% A search that may fail so many times shows that Clues and Others cannot hold
% together. GaveUp collects the sets of clues that it does not settle.
impossible(Module, Solver, Puzzle, Failures, GaveUp, Others, Clues) :-
    append(Clues, Others, All),
    msort(All, InOrder),
    Module:with_clues(Puzzle, InOrder, Lesser),
    bounded_count(Solver, Lesser, 1, Failures, Count),
    (   Count == unknown
    ->  add_nb_set(InOrder, GaveUp),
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
