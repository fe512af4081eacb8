:- module(generate, [new_puzzle/5, graded_puzzle/4, has_level/2]).
:- use_module(library(error)).
:- use_module(library(lists)).
:- use_module(library(ordsets)).
:- use_module(library(record)).
:- use_module('../search/search').
:- use_module('../search/shrink').
:- use_module('../tutor/steps').
:- use_module(parts).
:- use_module(puzzles).

/** <module> New puzzles with exactly one solution

A puzzle's draft/3 makes a random puzzle with one solution, and lists the
groups of clues that may be left out. The clues of a group go or stay together,
which is how a puzzle keeps its symmetry.

Groups are dropped for as long as the solution stays unique. If the result is
too hard, the last ones dropped come back until it is not. If it is too easy,
we try another draft.

Few random drafts are tricky or hard. So if the puzzle has a variation/4, we
use hill climbing: the next draft is a small variation of the hardest puzzle so
far. After many variations without a gain, we start afresh.

A request is request(Rows, Columns, Difficulty, Symmetry). Difficulty is easy,
medium, tricky, hard or `any`. Symmetry is rotational or `none`, and only
Sudoku uses it.
*/

:- record draft(kind,
                module,    % the puzzle's clues module
                full,      % the puzzle with all its clues
                fixed).    % the clues that are in no group, and so always stay

%!  new_puzzle(+Kind, +Size:integer, +Difficulty, +Seed:integer, -Puzzle) is semidet.
%
%   Puzzle is Size x Size and has one solution, and its hardest step is of that
%   Difficulty. Fails if many drafts give none.

new_puzzle(Kind, Size, Difficulty, Seed, Puzzle) :-
    graded_puzzle(Kind, request(Size, Size, Difficulty, rotational), Seed, made(Puzzle, _, _)).

%!  graded_puzzle(+Kind, +Request, +Seed:integer, -Made) is semidet.
%
%   Made is made(Puzzle, Solution, Level) for a new Puzzle that meets Request,
%   where Level is that of its hardest step. Made is `no_such_level` if
%   this Kind has no technique of the level that is asked for.

graded_puzzle(Kind, Request, Seed, Made) :-
    Request = request(Rows, Columns, Difficulty, Symmetry),
    must_be(list(positive_integer), [Rows, Columns]),
    must_be(oneof([easy, medium, tricky, hard, any]), Difficulty),
    must_be(oneof([rotational, none]), Symmetry),
    (   has_level(Kind, Difficulty)
    ->  set_random(seed(Seed)),
        most_drafts(Rows, Columns, Drafts),
        try_drafts(Drafts, Kind, Request, none, Puzzle-Level),
        once(puzzle_solution(Kind, Puzzle, Solution)),
        Made = made(Puzzle, Solution, Level)
    ;   Made = no_such_level
    ).

% Small grids get the most drafts, because theirs are quick and seldom hard. But
% a grid less than 5 cells across has so few puzzles that more would not help.
most_drafts(Rows, Columns, Drafts) :-
    ByArea is 300000 // (Rows * Columns) + 1,
    (   min(Rows, Columns) < 5
    ->  Drafts is min(2000, ByArea)
    ;   Drafts = ByArea
    ).

% Best is `none`, or best(Puzzle, Effort, Stale), where the last Stale variations of Puzzle were no harder.
try_drafts(Drafts, Kind, Request, Best, Found) :-
    Drafts > 0,
    Left is Drafts - 1,
    Request = request(_, _, Difficulty, _),
    (   findall(Graded, once(try_draft(Kind, Request, Best, Graded)), [Puzzle-grade(Level, Effort)])
    ->  (   memberchk(Difficulty, [Level, any])
        ->  Found = Puzzle-Level
        ;   climb(Best, Puzzle, Effort, Next),
            try_drafts(Left, Kind, Request, Next, Found)
        )
    ;   no_gain(Best, Next),
        try_drafts(Left, Kind, Request, Next, Found)
    ).

try_draft(Kind, Request, Best, Graded) :-
    puzzle_part(Kind, clues, Module),
    (   Best = best(Puzzle, _, _),
        Module:variation(Request, Puzzle, Full, Groups)
    ->  true
    ;   once(Module:draft(Request, Full, Groups))
    ),
    new_draft(Kind, Module, Full, Groups, Draft),
    Request = request(_, _, Difficulty, _),
    finish(Draft, Groups, Difficulty, Graded).

climb(Best, Puzzle, Effort, Next) :-
    (   Best = best(_, BestEffort, _)
    ->  true
    ;   BestEffort = 0
    ),
    (   Effort > BestEffort
    ->  Next = best(Puzzle, Effort, 0)
    ;   no_gain(Best, Next)
    ).

no_gain(Best, Next) :-
    (   Best = best(Puzzle, Effort, Stale),
        Stale < 40
    ->  Staler is Stale + 1,
        Next = best(Puzzle, Effort, Staler)
    ;   Next = none
    ).

%!  has_level(+Kind, +Difficulty) is semidet.
%
%   Puzzles of this Kind can be that difficult. A level below `hard` needs a technique of that level.

has_level(Kind, Difficulty) :-
    (   memberchk(Difficulty, [hard, any])
    ->  true
    ;   puzzle_part(Kind, steps, Module),
        once(Module:technique(_, Difficulty))
    ).

new_draft(Kind, Module, Full, Groups, Draft) :-
    Module:clues(Full, All),
    append(Groups, Optional),
    msort(Optional, OptionalSet),
    ord_subtract(All, OptionalSet, Fixed),
    make_draft([kind(Kind), module(Module), full(Full), fixed(Fixed)], Draft).

finish(Draft, Groups, Difficulty, Graded) :-
    shrink(is_unique(Draft), Groups, Needed),
    subtract(Groups, Needed, Dropped),
    reverse(Dropped, Spare),
    ( Difficulty == any -> Hardest = hard ; Hardest = Difficulty ),
    (   grade(Draft, Hardest, Needed, Grade0)
    ->  Kept-Grade = Needed-Grade0
    ;   Spare \== [],
        grade(Draft, Hardest, Groups, FullGrade),
        ease(Spare, Needed, Draft, Hardest, Groups-FullGrade, Kept-Grade)
    ),
    (   Grade = grade(easy, _),
        memberchk(Difficulty, [easy, any])
    ->  top_up(Draft, Kept, Spare, Chosen)
    ;   Chosen = Kept
    ),
    with_groups(Draft, Chosen, Puzzle),
    Graded = Puzzle-Grade.

% Kept alone is too hard, and with all of Spare it gives Best0. A binary search finds how few of Spare will do.
ease(Spare, Kept, Draft, Hardest, Best0, Best) :-
    length(Spare, Count),
    (   Count =< 1
    ->  Best = Best0
    ;   Half is Count // 2,
        length(Front, Half),
        append(Front, Back, Spare),
        append(Front, Kept, More),
        (   grade(Draft, Hardest, More, Grade)
        ->  ease(Front, Kept, Draft, Hardest, More-Grade, Best)
        ;   ease(Back, More, Draft, Hardest, Best0, Best)
        )
    ).

% An easy puzzle gets groups back until it has as many clues as a published one would.
top_up(Draft, Kept, Spare, Chosen) :-
    draft_module(Draft, Module),
    draft_full(Draft, Full),
    Module:easy_clues(Full, Wanted),
    subtract(Spare, Kept, Unused),
    append(Added, _, Unused),
    append(Added, Kept, Chosen),
    append(Chosen, Clues),
    length(Clues, Count),
    Count >= Wanted,
    !.

grade(Draft, Hardest, Groups, Grade) :-
    draft_kind(Draft, Kind),
    with_groups(Draft, Groups, Puzzle),
    puzzle_grade(Kind, Puzzle, Hardest, Grade).

% The search may fail only 20 times. If that does not settle it, we say no, and the clues stay.
is_unique(Draft, Groups) :-
    draft_kind(Draft, Kind),
    with_groups(Draft, Groups, Puzzle),
    puzzle_part(Kind, solver, Solver),
    bounded_count(Solver, Puzzle, 2, 20, Count),
    Count == 1.

with_groups(Draft, Groups, Puzzle) :-
    draft_module(Draft, Module),
    draft_full(Draft, Full),
    draft_fixed(Draft, Fixed),
    append([Fixed|Groups], Clues),
    msort(Clues, InOrder),
    Module:with_clues(Full, InOrder, Puzzle).
