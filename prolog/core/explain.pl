:- module(explain, [puzzle_explanation/4, full_explanation/4, unsolvable_explanation/3, first_candidates/4]).
:- use_module(library(apply)).
:- use_module(library(solution_sequences)).
:- use_module('../search/conflict').
:- use_module('../search/search').
:- use_module('../tutor/steps').
:- use_module('../tutor/tell').
:- use_module(parts).

/** <module> Why a puzzle has its solution, or has none

    ?- puzzle_explanation(hashi, [[3,0,3]], inf, Explanation).
    Explanation = unsolvable([position((1,3))-"the 3 at (1,3)"], [step(impossible, ...)]).
*/

%!  puzzle_explanation(+Kind, +Puzzle, +Limit, -Explanation) is det.
%
%   Explanation is one of these, with at most Limit steps. Limit may be `inf`.
%
%     - solved(Steps, Solution, Differences): Solution is `unfinished` at the
%       limit. Differences has differ(Where, Value1, Value2) for each unknown on
%       which two solutions disagree, and is [] when there is only one.
%     - unsolvable(Conflict, Steps): Conflict has Where-Text for each clue of a
%       minimal conflict, and Steps show that those cannot hold together.
%
%   A step is step(Rule, Reason, Cells, Facts). Cells are the positions that it
%   rests on. Each fact(Where, Values) gives the values that it leaves for the
%   unknown at the positions Where.

puzzle_explanation(Kind, Puzzle, Limit, Explanation) :-
    full_explanation(Kind, Puzzle, Limit, Full),
    (   Full = solved(Steps, Solution, Differences)
    ->  Explanation = solved(Short, Solution, Differences)
    ;   Full = unsolvable(Conflict, Steps),
        Explanation = unsolvable(Conflict, Short)
    ),
    maplist(short_step, Steps, Short).

%!  full_explanation(+Kind, +Puzzle, +Limit, -Explanation) is det.
%
%   The same as puzzle_explanation/4, but a step is the whole record of
%   tutor/tell.pl, with its chain and with what a picture needs.

full_explanation(Kind, Puzzle, Limit, Explanation) :-
    (   puzzle_steps(Kind, Puzzle, Limit, Steps, Solution)
    ->  differences(Kind, Puzzle, Differences),
        Explanation = solved(Steps, Solution, Differences)
    ;   unsolvable_explanation(Kind, Puzzle, Explanation)
    ).

%!  unsolvable_explanation(+Kind, +Puzzle, -Explanation) is det.
%
%   Explanation is unsolvable(Conflict, Steps) for Puzzle, which has no solution.

unsolvable_explanation(Kind, Puzzle, unsolvable(Conflict, Steps)) :-
    minimal_conflict(Kind, Puzzle, Clues, Lesser),
    clue_labels(Kind, Puzzle, Clues, Conflict),
    disproof(Kind, Lesser, Steps).

%!  first_candidates(+Kind, +Puzzle, +Used, -Facts:list) is det.
%
%   Facts give the candidates of each open unknown before the first step. Used
%   is `all`, or lists the Where of each clue of a conflict, whose proof uses no others.

first_candidates(Kind, Puzzle, Used, Facts) :-
    (   Used == all
    ->  Start = Puzzle
    ;   puzzle_part(Kind, clues, Clues),
        Clues:clues(Puzzle, All),
        include(is_among(Kind, Puzzle, Used), All, Conflict),
        Clues:with_clues(Puzzle, Conflict, Start)
    ),
    puzzle_part(Kind, steps, Module),
    Module:first_board(Start, Board),
    open_facts(Board, Facts).

is_among(Kind, Puzzle, Used, Clue) :-
    clue_labels(Kind, Puzzle, [Clue], [Where-_]),
    memberchk(Where, Used).

differences(Kind, Puzzle, Differences) :-
    puzzle_part(Kind, solver, Solver),
    (   findall(Values, limit(2, solver_values(Solver, Puzzle, Values)), [First, Second])
    ->  puzzle_part(Kind, steps, Module),
        Module:first_board(Puzzle, Board),
        foldl(difference(Module, Board), First, Second, 1-Differences, _-[])
    ;   Differences = []
    ).

difference(Module, Board, Value1, Value2, I-Differences, Next-Others) :-
    Next is I + 1,
    (   Value1 =:= Value2
    ->  Differences = Others
    ;   Module:cells(Board, I, Where),
        Differences = [differ(Where, Value1, Value2)|Others]
    ).
