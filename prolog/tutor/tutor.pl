:- module(tutor, [new_tutor/3, tutor_board/2, agreeing_solution/3, aim_at/2, next_moves/3, hurry/1]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(record)).
:- use_module(library(solution_sequences)).
:- use_module('../core/parts').
:- use_module('../search/search').
:- use_module(board).
:- use_module(moves).
:- use_module(refute).

/** <module> Choosing the next move

The puzzle's techniques come first, the easiest first. When none applies,
something is supposed and shown to fail. When nothing fails that simply, a
value is guessed, and the later moves rest on that guess. If several solutions
are left, the guess is a choice between two of them.

The tutor knows a solution, so that its guesses are right. It also keeps the
puzzle's solver at hand, which tells quickly which suppositions fail.
*/

:- record tutor(board,
                solver,       % the solver's module
                state,        % the solver's state
                breadth=32,   % how many suppositions are compared, to find the shortest refutation
                solution).    % a term with the value of each unknown, once aim_at/2 is called

%!  tutor_board(+Tutor, -Board) is det.
%
%   Board is the one that Tutor finds moves for.

%!  new_tutor(+Kind, +Puzzle, -Tutor) is semidet.
%
%   Tutor is at the start of Puzzle. Fails if the solver sees at once that there is no solution.

new_tutor(Kind, Puzzle, Tutor) :-
    puzzle_part(Kind, solver, Solver),
    puzzle_part(Kind, steps, Module),
    solver_state(Solver, Puzzle, State),
    Module:first_board(Puzzle, Board),
    make_tutor([board(Board), solver(Solver), state(State)], Tutor).

%!  agreeing_solution(+Tutor, +Changes:list, -Values:list(integer)) is semidet.
%
%   Values are those of a solution in which all of Changes are true.

agreeing_solution(Tutor, Changes, Values) :-
    tutor_solver(Tutor, Solver),
    tutor_state(Tutor, State),
    findall(I-Mask, ( member(Change, Changes), change_mask(Change, I, Mask) ), Entries),
    agreeing_values(Solver, State, Entries, Values).

tell_solver(Tutor, Change) :-
    tutor_solver(Tutor, Solver),
    tutor_state(Tutor, State),
    change_mask(Change, I, Mask),
    Solver:restrict(State, I, Mask).

%!  aim_at(+Tutor, +Values:list(integer)) is det.
%
%   Tutor's guesses will lead to the solution that has these Values.

aim_at(Tutor, Values) :-
    tutor_solution(Tutor, Solution),
    compound_name_arguments(Solution, values, Values).

%!  next_moves(+Tutor, +Hardest:atom, -Moves:list) is semidet.
%
%   Moves are the easiest that apply. Hardest is the last resort: easy, medium,
%   tricky, hard (a refutation) or guess.

next_moves(Tutor, Hardest, Moves) :-
    tutor_board(Tutor, Board),
    once(append(Easier, [Hardest|_], [easy, medium, tricky, hard, guess])),
    Levels = [Hardest|Easier],
    (   easiest_moves(Board, Levels, Found)
    ->  Moves = Found
    ;   memberchk(hard, Levels),
        refutation(Tutor, Move)
    ->  Moves = [Move]
    ;   Hardest == guess,
        guess(Tutor, Guess),
        Moves = [move(guess, Guess)]
    ).

%!  hurry(+Tutor) is det.
%
%   From now on, Tutor compares only the first few suppositions. Those are about
%   the unknowns with the fewest candidates, so a placement soon follows.

hurry(Tutor) :-
    set_breadth_of_tutor(3, Tutor).

refutation(Tutor, Move) :-
    tutor_board(Tutor, Board),
    tutor_breadth(Tutor, Breadth),
    update_solver(Tutor),
    findall(Change,
            limit(Breadth, ( supposition(Board, Change),
                             \+ is_true(Tutor, Change),
                             \+ tell_solver(Tutor, Change)
                           )),
            Doomed),
    shortest_refutation(Board, Doomed, Move).

% The solver learns whatever the board knows and it does not.
update_solver(Tutor) :-
    tutor_board(Tutor, Board),
    tutor_solver(Tutor, Solver),
    tutor_state(Tutor, State),
    Solver:masks(State, SolverMasks),
    findall(I-Mask,
            (   nth1(I, SolverMasks, SolverMask),
                board_mask(Board, I, Mask),
                SolverMask /\ Mask =\= SolverMask
            ),
            News),
    maplist(tell_solver(Tutor), News).

is_true(Tutor, Change) :-
    tutor_solution(Tutor, Solution),
    holds_in(Solution, Change).

solution_value(Tutor, I, Value) :-
    tutor_solution(Tutor, Solution),
    arg(I, Solution, Value).

guess(Tutor, Guess) :-
    tutor_board(Tutor, Board),
    \+ \+ undecided(Board, _),
    (   other_solution(Tutor, Other),
        right_entry(Tutor, Change),
        \+ holds_in(Other, Change)
    ->  Guess = guess(Change, several)
    ;   once(right_entry(Tutor, Change)),
        Guess = guess(Change, stuck)
    ).

% Other agrees with the board, but is not the solution that Tutor aims at.
other_solution(Tutor, Other) :-
    tutor_solver(Tutor, Solver),
    tutor_state(Tutor, State),
    tutor_solution(Tutor, Solution),
    update_solver(Tutor),
    findall(Found,
            once(( search(Solver, State),
                   state_values(Solver, State, Values),
                   compound_name_arguments(Found, values, Values),
                   Found \== Solution
                 )),
            [Other]).

% Change is true of Tutor's solution, and is something that a player could write down.
right_entry(Tutor, Change) :-
    tutor_board(Tutor, Board),
    board_steps(Board, Module),
    undecided(Board, I),
    solution_value(Tutor, I, Value),
    Module:entry_change(Board, I, Value, Change),
    Module:is_placement(Board, Change).
