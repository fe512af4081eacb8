:- module(puzzle_search,
          [ search/2,
            search/3,
            solver_state/3,
            solver_values/3,
            state_values/3,
            agreeing_values/4,
            bounded_count/5
          ]).
:- use_module(library(aggregate)).
:- use_module(library(apply)).
:- use_module(library(record)).
:- use_module(library(solution_sequences)).
:- use_module('../core/parts').
:- use_module('../core/records').
:- set_prolog_flag(optimise, true).

/** <module> Complete depth-first search, for any puzzle

The search drives a solver, which is a module with the predicates that
core/protocol.pl lists. It asks the solver for a decision, "cell I is within
Mask", and tries first the decision and then its opposite. A solver chooses
one of three strategies:

    restarts(Unit)   Luby restarts. A run may fail Unit times, multiplied by
                     the next of 1 1 2 1 1 2 4 ..., before the search starts
                     again from the top, in the order that the solver has learnt.
    restarts(Unit, Decisions)
                     Partial restarts, which undo only the latest Decisions,
                     multiplied by the square of that factor. In a large puzzle
                     this keeps the parts that are far from the trouble. Such
                     restarts are cheap, so the runs grow only a quarter as fast.
    commit           A decision that propagates without failing is never undone.
                     This is complete for some problems only, such as 2-SAT.

Restarts find one solution fast, but would find the same one again and again.
So the decisions D1 ... Dn that led to it cut the rest of the space into the
disjoint parts (D1 ... Dk-1, not Dk), and each part gets a search of its own.
*/

% These two records are changed with nb_setarg/3, so that backtracking does not restore them.
%
% A budget is the number of failures that the whole search may still have, or `unlimited`.
:- record budget(failures).

% `number` counts the runs, and the current one may have so many more `failures`.
% When it is over, that is `spent`, and `resume` is the depth at which the next
% one starts. `unit` and `undo` come from the strategy.
:- record run(number, failures, resume, unit, undo).

goal_expansion(Goal, Inline) :-
    inline_accessor(puzzle_search, Goal, Inline).

%!  search(+Solver, +State) is nondet.
%!  search(+Solver, +Strategy, +State) is nondet.
%
%   Leave State solved. Each solution comes once on backtracking.

search(Solver, State) :-
    Solver:strategy(Strategy),
    search(Solver, Strategy, State).

search(Solver, Strategy, State) :-
    all_solutions(Solver, Strategy, State, budget(unlimited)).

% A path lists the steps that led to a solution: chose(I, Mask) for a decision,
% and refuted(I, Mask) for one that was proved wrong.
all_solutions(Solver, Strategy, State, Total) :-
    Found = found(none),
    (   once(first_solution(Strategy, Solver, State, Total, Path)),
        nb_setarg(1, Found, Path)
    ;   Found = found(Path),
        other_solution(Path, Solver, Strategy, State, Total)
    ).

other_solution([chose(I, Mask)|Path], Solver, Strategy, State, Total) :-
    (   Solver:restrict(State, I, Mask),
        other_solution(Path, Solver, Strategy, State, Total)
    ;   refute(Solver, State, I, Mask),
        all_solutions(Solver, Strategy, State, Total)
    ).
other_solution([refuted(I, Mask)|Path], Solver, Strategy, State, Total) :-
    refute(Solver, State, I, Mask),
    other_solution(Path, Solver, Strategy, State, Total).

refute(Solver, State, I, Mask) :-
    Others is \ Mask,
    Solver:restrict(State, I, Others).

first_solution(commit, Solver, State, _, Path) :-
    commit(Solver, State, Path).
first_solution(restarts(Unit), Solver, State, Total, Path) :-
    first_solution(restarts(Unit, all), Solver, State, Total, Path).
first_solution(restarts(Unit, Undo), Solver, State, Total, Path) :-
    depth_first(Solver, State, 0, run(1, Unit, 0, Unit, Undo), Total, Path).

commit(Solver, State, Path) :-
    (   Solver:branch(State, I, Mask)
    ->  (   Solver:restrict(State, I, Mask)
        ->  Path = [chose(I, Mask)|Rest]
        ;   refute(Solver, State, I, Mask),
            Path = [refuted(I, Mask)|Rest]
        ),
        commit(Solver, State, Rest)
    ;   Path = []
    ).

% Depth counts the decisions that are in force. If the search below one fails while
% the run goes on, the decision is wrong. If the run is over, nothing is proved,
% and the search backtracks to the depth at which the next run starts.
depth_first(Solver, State, Depth, Run, Total, Path) :-
    (   Solver:branch(State, I, Mask)
    ->  (   Solver:restrict(State, I, Mask),
            Path = [chose(I, Mask)|Rest],
            Deeper is Depth + 1,
            depth_first(Solver, State, Deeper, Run, Total, Rest)
        ;   count_failure(Depth, Run, Total)
        ->  refute(Solver, State, I, Mask),
            Path = [refuted(I, Mask)|Rest],
            depth_first(Solver, State, Depth, Run, Total, Rest)
        ;   run_resume(Run, Resume),
            Depth =< Resume,
            next_run(Run, Number),
            Solver:restart(State, Number),
            depth_first(Solver, State, Depth, Run, Total, Path)
        )
    ;   Path = []
    ).

% This fails if the run is over, or ends now. A failure at the top is free,
% because what it proves holds in every later run.
count_failure(Depth, Run, Total) :-
    run_failures(Run, Failures),
    Failures \== spent,
    (   Depth =:= 0
    ->  true
    ;   Failures > 0
    ->  Left is Failures - 1,
        nb_set_failures_of_run(Left, Run),
        spend(Total)
    ;   end_run(Depth, Run),
        fail
    ).

spend(Budget) :-
    budget_failures(Budget, Failures),
    (   Failures == unlimited
    ->  true
    ;   Failures > 0
    ->  Left is Failures - 1,
        nb_set_failures_of_budget(Left, Budget)
    ;   throw(too_many_failures)
    ).

end_run(Depth, Run) :-
    run_number(Run, Number),
    run_undo(Run, Undo),
    (   Undo == all
    ->  Resume = 0
    ;   Next is Number + 1,
        luby(Next, Factor),
        Resume is max(0, Depth - Undo * Factor * Factor)
    ),
    nb_set_failures_of_run(spent, Run),
    nb_set_resume_of_run(Resume, Run).

next_run(Run, Next) :-
    run_number(Run, Number),
    run_unit(Run, Unit),
    run_undo(Run, Undo),
    Next is Number + 1,
    luby(Next, Factor),
    (   Undo == all
    ->  Failures is Unit * Factor
    ;   Failures is Unit + Unit * (Factor - 1) // 4
    ),
    nb_set_number_of_run(Next, Run),
    nb_set_failures_of_run(Failures, Run).

% Factor is term number Run of the Luby sequence, 1 1 2 1 1 2 4 1 1 2 1 1 2 4 8 ...
luby(Run, Factor) :-
    Power is 1 << msb(Run),
    (   Run + 1 =:= 2 * Power
    ->  Factor = Power
    ;   Earlier is Run - Power + 1,
        luby(Earlier, Factor)
    ).

%!  solver_state(+Solver, +Puzzle, -State) is semidet.
%
%   State is Puzzle after propagation. Solver is a module such as hashi_solver.

solver_state(Solver, Puzzle, State) :-
    atom_concat(Kind, '_solver', Solver),
    puzzle_part(Kind, solver, Solver),
    puzzle_part(Kind, rules, Rules),
    Rules:problem(Puzzle, Shape),
    Solver:start(Shape, State).

%!  solver_values(+Solver, +Puzzle, -Values:list(integer)) is nondet.
%
%   Values are those of the cells in a solution of Puzzle.

solver_values(Solver, Puzzle, Values) :-
    solver_state(Solver, Puzzle, State),
    search(Solver, State),
    state_values(Solver, State, Values).

%!  state_values(+Solver, +State, -Values:list(integer)) is det.
%
%   Values are those of the cells in a solved State.

state_values(Solver, State, Values) :-
    Solver:masks(State, Masks),
    maplist(only_value, Masks, Values).

only_value(Mask, Value) :-
    Value is lsb(Mask).

%!  agreeing_values(+Solver, +State, +Entries:list(pair), -Values:list(integer)) is semidet.
%
%   Values are those of a solution in which, for each I-Mask of Entries, cell I
%   is within Mask. State is left as it was.

agreeing_values(Solver, State, Entries, Values) :-
    findall(Found,
            once(( maplist(enter(Solver, State), Entries),
                   search(Solver, State),
                   state_values(Solver, State, Found)
                 )),
            [Values]).

enter(Solver, State, I-Mask) :-
    Solver:restrict(State, I, Mask).

%!  bounded_count(+Solver, +Puzzle, +Limit:integer, +Failures, -Count) is det.
%
%   Count is the number of solutions, up to Limit, or `unknown` if the search
%   fails more often than Failures, which may be `unlimited`.

bounded_count(Solver, Puzzle, Limit, Failures, Count) :-
    Solution = ( solver_state(Solver, Puzzle, State),
                 Solver:strategy(Strategy),
                 all_solutions(Solver, Strategy, State, budget(Failures))
               ),
    catch(aggregate_all(count, limit(Limit, Solution), Count),
          too_many_failures,
          Count = unknown).
