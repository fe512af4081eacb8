:- module(tutor_steps, [puzzle_steps/5, puzzle_grade/4, first_clashes/3, disproof/3]).
:- use_module(library(aggregate)).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(solution_sequences)).
:- use_module('../core/parts').
:- use_module(moves).
:- use_module(refute).
:- use_module(tell).
:- use_module(tutor).

/** <module> A whole puzzle, step by step

tutor/tutor.pl chooses the moves, and tutor/tell.pl describes a step.
*/

%!  puzzle_steps(+Kind, +Puzzle, +Limit, -Steps:list, -Solution) is semidet.
%
%   Steps lead to Solution, which is `unfinished` if it takes more than Limit
%   steps. Limit may be `inf`. Fails if Puzzle has no solution.

puzzle_steps(Kind, Puzzle, Limit, Steps, Solution) :-
    start(Kind, Puzzle, Values, Tutor),
    steps(Tutor, [], Limit, Steps, Ending),
    (   Ending == solved
    ->  puzzle_part(Kind, steps, Module),
        maplist(step_facts, Steps, FactsByStep),
        Module:outcome(Puzzle, FactsByStep, Values, Solution)
    ;   Solution = unfinished
    ).

start(Kind, Puzzle, Values, Tutor) :-
    new_tutor(Kind, Puzzle, Tutor),
    agreeing_solution(Tutor, [], Values),
    aim_at(Tutor, Values).

% Waiting are moves that are found, but not yet made. Ending is `solved` or `limit`.
steps(Tutor, Waiting, Limit, Steps, Ending) :-
    tutor_board(Tutor, Board),
    (   Limit == 0
    ->  Steps = [],
        ( is_finished(Board) -> Ending = solved ; Ending = limit )
    ;   Waiting = [Move|Moves]
    ->  (   move_step(Board, Move, Step, Sequels)
        ->  Steps = [Step|Later],
            ( Limit == inf -> Left = inf ; Left is Limit - 1 ),
            append(Sequels, Moves, Next),
            steps(Tutor, Next, Left, Later, Ending)
        ;   steps(Tutor, Moves, Limit, Steps, Ending)
        )
    ;   next_moves(Tutor, guess, Moves)
    ->  steps(Tutor, Moves, Limit, Steps, Ending)
    ;   Steps = [],
        Ending = solved
    ).

is_finished(Board) :-
    \+ undecided(Board, _),
    \+ technique_move(Board, easy, _).

%!  puzzle_grade(+Kind, +Puzzle, +Hardest, -Grade) is semidet.
%
%   Grade is grade(Level, Effort). Level is easy, medium, tricky or hard: that
%   of the hardest step that Puzzle needs. Fails if that is beyond Hardest.
%   Effort tells puzzles of one level apart. It grows with each step that is not
%   easy, and the more so the later its technique stands in the puzzle's list.

puzzle_grade(Kind, Puzzle, Hardest, grade(Level, Effort)) :-
    start(Kind, Puzzle, _, Tutor),
    hardest_level([easy, medium, tricky, hard], Hardest, Tutor, Level, Moves),
    puzzle_part(Kind, steps, Module),
    findall(Name, ( Module:technique(Name, Its), Its \== easy ), Harder),
    aggregate_all(sum(Rank), ( member(move(Name, _), Moves), nth1(Rank, Harder, Name) ), Effort).

hardest_level([Level|Harder], Hardest, Tutor, Needed, Moves) :-
    play_on(Tutor, Level, Made),
    tutor_board(Tutor, Board),
    (   is_finished(Board)
    ->  Needed = Level,
        Moves = Made
    ;   Level \== Hardest,
        hardest_level(Harder, Hardest, Tutor, Needed, Later),
        append(Made, Later, Moves)
    ).

play_on(Tutor, Level, Made) :-
    (   next_moves(Tutor, Level, Moves)
    ->  tutor_board(Tutor, Board),
        make_moves(Board, Moves, Now),
        append(Now, Later, Made),
        play_on(Tutor, Level, Later)
    ;   Made = []
    ).

%!  first_clashes(+Kind, +Puzzle, -Reasons:list(string)) is det.
%
%   Reasons are the first few rules that the clues break as they stand.

first_clashes(Kind, Puzzle, Reasons) :-
    puzzle_part(Kind, steps, Module),
    Module:first_board(Puzzle, Board),
    findall(Reason,
            limit(3, ( impossible_step(Board, _, Step), step_reason(Step, Reason) )),
            Reasons).

%!  disproof(+Kind, +Puzzle, -Steps:list) is det.
%
%   Steps show that the impossible Puzzle has no solution. Where no short
%   argument does, the only step says that search has.

disproof(Kind, Puzzle, Steps) :-
    puzzle_part(Kind, steps, Module),
    Module:first_board(Puzzle, Board),
    (   disproof_within(8, Board, Found)
    ->  Steps = Found
    ;   search_step(Step),
        Steps = [Step]
    ).

% The proof may refute at most so many Suppositions on its way.
disproof_within(Suppositions, Board, Steps) :-
    (   direct_proof(Board, Moves, Place)
    ->  convlist(move_step(Board), Moves, Made),
        once(impossible_step(Board, Place, Last)),
        append(Made, [Last], Steps)
    ;   Suppositions > 0,
        all_deductions(Board, Deduced),
        findall(Change, limit(24, supposition(Board, Change)), Changes),
        shortest_refutation(Board, Changes, Move),
        move_step(Board, Move, Step),
        Fewer is Suppositions - 1,
        disproof_within(Fewer, Board, Later),
        append(Deduced, [Step|Later], Steps)
    ).

all_deductions(Board, Steps) :-
    (   easiest_moves(Board, [easy, medium], Moves)
    ->  convlist(move_step(Board), Moves, Made),
        append(Made, Later, Steps),
        all_deductions(Board, Later)
    ;   Steps = []
    ).
