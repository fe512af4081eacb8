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
one of two strategies:

    restarts(Unit)   Luby restarts. A run may fail Unit times, multiplied by
                     the next of 1 1 2 1 1 2 4 ..., before the search starts
                     again from the top, in the order that the solver has learnt.
    commit           A decision that propagates without failing is never undone.
                     This is complete for some problems only, such as 2-SAT.

Restarts find one solution fast, but would find the same one again and again.
So the decisions D1 ... Dn that led to it cut the rest of the space into the
disjoint parts (D1 ... Dk-1, not Dk), and each part gets a search of its own.
*/

% A budget is the number of failures that are still allowed. It is changed with
% nb_setarg/3, so that backtracking does not restore it. There is one for each
% run, which ends as `spent`, and one for the whole search, which may be `unlimited`.
:- record budget(failures).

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
    runs(Solver, State, Unit, 1, budget(Unit), Total, Path).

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

% This makes the top decision of each run. If the search below it fails within
% its budget, the decision is wrong, and it stays refuted in every later run.
runs(Solver, State, Unit, Run, Budget, Total, Path) :-
    (   Solver:branch(State, I, Mask)
    ->  (   Solver:restrict(State, I, Mask),
            depth_first(Solver, State, Budget, Total, Rest)
        ->  Path = [chose(I, Mask)|Rest]
        ;   budget_failures(Budget, spent)
        ->  Next is Run + 1,
            luby(Next, Factor),
            Failures is Unit * Factor,
            Solver:restart(State, Next),
            runs(Solver, State, Unit, Next, budget(Failures), Total, Path)
        ;   refute(Solver, State, I, Mask),
            Path = [refuted(I, Mask)|Rest],
            runs(Solver, State, Unit, Run, Budget, Total, Rest)
        )
    ;   Path = []
    ).

depth_first(Solver, State, Budget, Total, Path) :-
    (   Solver:branch(State, I, Mask)
    ->  (   Solver:restrict(State, I, Mask),
            Path = [chose(I, Mask)|Rest]
        ;   count_failure(Budget, Total),
            refute(Solver, State, I, Mask),
            Path = [refuted(I, Mask)|Rest]
        ),
        depth_first(Solver, State, Budget, Total, Rest)
    ;   Path = []
    ).

% Once the run's budget is spent this always fails, so every open alternative
% fails too, and the search is back at the top.
count_failure(Budget, Total) :-
    (   spend(Budget)
    ->  (   ( budget_failures(Total, unlimited) ; spend(Total) )
        ->  true
        ;   throw(too_many_failures)
        )
    ;   nb_set_failures_of_budget(spent, Budget),
        fail
    ).

spend(Budget) :-
    budget_failures(Budget, Failures),
    integer(Failures),
    Failures > 0,
    Left is Failures - 1,
    nb_set_failures_of_budget(Left, Budget).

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
