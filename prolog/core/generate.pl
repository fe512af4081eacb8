:- module(generate, [new_puzzle/5]).
:- use_module(library(error)).
:- use_module(library(lists)).
:- use_module(library(ordsets)).
:- use_module(parts).
:- use_module('../search/search').
:- use_module('../search/shrink').
:- use_module('../tutor/steps').

/** <module> New puzzles with exactly one solution

A puzzle's draft/4 (search/conflict.pl) makes a random puzzle with one
solution, and lists the clues that may go, in the order to try. It may fail.
Those clues are dropped while the solution stays unique. If the result is too
hard, the last ones dropped come back until it is not; if it is too easy,
another draft is made.
*/

%!  new_puzzle(+Kind, +Size:integer, +Difficulty, +Seed:integer, -Puzzle) is semidet.
%
%   Puzzle has one solution, and its hardest step is of that Difficulty: easy,
%   medium, hard, or `any` of those. Fails if many drafts give none.

new_puzzle(Kind, Size, Difficulty, Seed, Puzzle) :-
    must_be(positive_integer, Size),
    must_be(oneof([easy, medium, hard, any]), Difficulty),
    puzzle_part(Kind, clues, Module),
    set_random(seed(Seed)),
    Drafts is min(2000, 300000 // (Size * Size) + 1),
    between(1, Drafts, _),
    once(Module:draft(Size, Difficulty, Full, Optional)),
    finish(draft(Kind, Module, Full), Optional, Difficulty, Puzzle),
    !.

finish(Draft, Optional, Difficulty, Puzzle) :-
    Draft = draft(Kind, Module, Full),
    Module:clues(Full, All),
    msort(Optional, OptionalSet),
    ord_subtract(All, OptionalSet, Fixed),
    shrink(is_unique(Draft, Fixed), Optional, Needed),
    append(Fixed, Needed, Kept),
    subtract(Optional, Needed, Dropped),
    ( Difficulty == any -> Hardest = hard ; Hardest = Difficulty ),
    reverse(Dropped, LastFirst),
    (   graded(Draft, Hardest, Kept, Puzzle, Grade)
    ->  true
    ;   Dropped \== [],
        puzzle_grade(Kind, Full, Hardest, FullGrade),
        ease(LastFirst, Kept, Draft, Hardest, Full-FullGrade, Puzzle-Grade)
    ),
    memberchk(Difficulty, [Grade, any]).

% Kept alone is too hard, and with all of Spare it gives Best0. Bisect.
ease(Spare, Kept, Draft, Hardest, Best0, Best) :-
    length(Spare, Count),
    (   Count =< 1
    ->  Best = Best0
    ;   Half is Count // 2,
        length(Front, Half),
        append(Front, Back, Spare),
        append(Front, Kept, More),
        (   graded(Draft, Hardest, More, Puzzle, Grade)
        ->  ease(Front, Kept, Draft, Hardest, Puzzle-Grade, Best)
        ;   ease(Back, More, Draft, Hardest, Best0, Best)
        )
    ).

graded(Draft, Hardest, Clues, Puzzle, Grade) :-
    Draft = draft(Kind, _, _),
    with_only(Draft, Clues, Puzzle),
    puzzle_grade(Kind, Puzzle, Hardest, Grade).

% A clue stays if proving that it can go takes long.
is_unique(Draft, Fixed, Chosen) :-
    Draft = draft(Kind, _, _),
    append(Fixed, Chosen, Clues),
    with_only(Draft, Clues, Puzzle),
    puzzle_part(Kind, solver, Solver),
    bounded_count(Solver, Puzzle, 2, 20, Count),
    Count == 1.

with_only(draft(_, Module, Full), Clues, Puzzle) :-
    msort(Clues, InOrder),
    Module:with_clues(Full, InOrder, Puzzle).
