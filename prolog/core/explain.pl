:- module(explain, [puzzle_explanation/4]).
:- use_module(library(apply)).
:- use_module(library(solution_sequences)).
:- use_module('../search/conflict').
:- use_module(parts).
:- use_module('../search/search').
:- use_module('../tutor/steps').

/** <module> Why a puzzle has its solution, or has none

    ?- puzzle_explanation(hashi, [[3,0,3]], inf, Explanation).
    Explanation = unsolvable([position((1,3))-"the 3 at (1,3)"], [step(impossible, ...)]).
*/

%!  puzzle_explanation(+Kind, +Puzzle, +Limit, -Explanation) is det.
%
%   Explanation is one of these. tutor/steps.pl describes steps, of which
%   there are at most Limit, or `inf`.
%
%     - solved(Steps, Solution, Differences): Solution is `unfinished` at the
%       limit. Differences has differ(Where, Value1, Value2) for each unknown on
%       which two solutions disagree, and is [] when there is only one.
%     - unsolvable(Conflict, Steps): Conflict has Where-Text for each clue of a
%       minimal conflict, and Steps show that those cannot hold together.

puzzle_explanation(Kind, Puzzle, Limit, Explanation) :-
    (   puzzle_steps(Kind, Puzzle, Limit, Steps, Solution)
    ->  differences(Kind, Puzzle, Differences),
        Explanation = solved(Steps, Solution, Differences)
    ;   minimal_conflict(Kind, Puzzle, Clues, Lesser),
        clue_labels(Kind, Puzzle, Clues, Conflict),
        disproof(Kind, Lesser, Steps),
        Explanation = unsolvable(Conflict, Steps)
    ).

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
