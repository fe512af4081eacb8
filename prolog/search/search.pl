:- module(puzzle_search, [search/2, solver_state/3, solver_values/3, state_values/3, bounded_count/5]).
:- use_module(library(apply)).
:- set_prolog_flag(optimise, true).

/** <module> Complete search with restarts, for any puzzle

A puzzle's unknowns are numbered from 1, and a mask (core/masks.pl) holds the
values that each may still take. Its solver module answers:

    problem(+Puzzle, -Shape, -Masks)   the first masks, and all else it needs
    start(+Shape, +Masks, -State)      propagate; fails on a contradiction
    restrict(+State, +I, +Mask)        keep only Mask for unknown I, propagate
    branch(+State, -I, -Mask)          what to try next; fails when solved
    masks(+State, -Masks)
    strategy(-Strategy)                restarts(Failures), or commit
    restart(+State, +Run)              with restarts: before run 2, 3, ...
    answer(+Puzzle, +Shape, +Values, -Solution)
    solution(+Puzzle, -Solution)       the default way to solve it

Restarts find one solution fast, but would find the same one again and again.
So the decisions D1 ... Dn that led to it cut the rest of the space into the
disjoint parts (D1 ... Dk-1, not Dk), and each part gets a search of its own.
*/

%!  search(+Solver, +State) is nondet.
%
%   Leave State solved. Each solution comes once on backtracking.

search(Solver, State) :-
    search(Solver, State, patience(unlimited)).

search(Solver, State, Patience) :-
    Found = found(none),
    (   Solver:strategy(Strategy),
        once(first_solution(Strategy, Solver, State, Patience, Path)),
        nb_setarg(1, Found, Path)
    ;   arg(1, Found, Path),
        other_solution(Path, Solver, State, Patience)
    ).

other_solution([chose(I, Mask)|Path], Solver, State, Patience) :-
    (   Solver:restrict(State, I, Mask),
        other_solution(Path, Solver, State, Patience)
    ;   refute(Solver, State, I, Mask),
        search(Solver, State, Patience)
    ).
other_solution([refuted(I, Mask)|Path], Solver, State, Patience) :-
    refute(Solver, State, I, Mask),
    other_solution(Path, Solver, State, Patience).

refute(Solver, State, I, Mask) :-
    Others is \ Mask,
    Solver:restrict(State, I, Others).

first_solution(commit, Solver, State, _, Path) :-
    commit(Solver, State, Path).
first_solution(restarts(Unit), Solver, State, Patience, Path) :-
    runs(Solver, State, Unit, 1, budget(Unit, Patience), Path).

% For problems where a choice that propagates without failing is never wrong.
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

% What is refuted here, at the root, stays refuted in every later run.
runs(Solver, State, Unit, Run, Budget, Path) :-
    (   Solver:branch(State, I, Mask)
    ->  (   Solver:restrict(State, I, Mask),
            dive(Solver, State, Budget, Rest)
        ->  Path = [chose(I, Mask)|Rest]
        ;   Budget = budget(spent, Patience)
        ->  Next is Run + 1,
            luby(Next, Factor),
            Failures is Unit * Factor,
            Solver:restart(State, Next),
            runs(Solver, State, Unit, Next, budget(Failures, Patience), Path)
        ;   refute(Solver, State, I, Mask),
            Path = [refuted(I, Mask)|Rest],
            runs(Solver, State, Unit, Run, Budget, Rest)
        )
    ;   Path = []
    ).

dive(Solver, State, Budget, Path) :-
    (   Solver:branch(State, I, Mask)
    ->  (   Solver:restrict(State, I, Mask),
            Path = [chose(I, Mask)|Rest]
        ;   spend(Budget),
            refute(Solver, State, I, Mask),
            Path = [refuted(I, Mask)|Rest]
        ),
        dive(Solver, State, Budget, Rest)
    ;   Path = []
    ).

% Once the budget is spent every alternative fails, which unwinds the dive.
spend(Budget) :-
    Budget = budget(Failures, Patience),
    integer(Failures),
    (   Failures > 0
    ->  Left is Failures - 1,
        nb_setarg(1, Budget, Left),
        lose_patience(Patience)
    ;   nb_setarg(1, Budget, spent),
        fail
    ).

lose_patience(Patience) :-
    Patience = patience(Failures),
    (   Failures == unlimited
    ->  true
    ;   Failures > 0
    ->  Left is Failures - 1,
        nb_setarg(1, Patience, Left)
    ;   throw(out_of_patience)
    ).

% 1 1 2 1 1 2 4 1 1 2 1 1 2 4 8 ...
luby(Run, Factor) :-
    Power is 1 << msb(Run),
    (   Run + 1 =:= 2 * Power
    ->  Factor = Power
    ;   Earlier is Run - Power + 1,
        luby(Earlier, Factor)
    ).

%!  solver_state(+Solver, +Puzzle, -State) is semidet.
%
%   State is Puzzle after propagation.

solver_state(Solver, Puzzle, State) :-
    Solver:problem(Puzzle, Shape, Masks),
    Solver:start(Shape, Masks, State).

%!  solver_values(+Solver, +Puzzle, -Values:list(integer)) is nondet.
%
%   Values are those of the unknowns in a solution of Puzzle.

solver_values(Solver, Puzzle, Values) :-
    solver_state(Solver, Puzzle, State),
    search(Solver, State),
    state_values(Solver, State, Values).

%!  state_values(+Solver, +State, -Values:list(integer)) is det.
%
%   Values are those of the unknowns in a solved State.

state_values(Solver, State, Values) :-
    Solver:masks(State, Masks),
    maplist(only_value, Masks, Values).

only_value(Mask, Value) :-
    Value is lsb(Mask).

%!  bounded_count(+Solver, +Puzzle, +Limit, +Patience, -Count) is det.
%
%   Count is the number of solutions, up to Limit, or `unknown` if the search
%   fails more than Patience times. Either bound may be `unlimited`.

bounded_count(Solver, Puzzle, Limit, Patience, Count) :-
    Counter = counter(0),
    catch(( \+ ( solver_state(Solver, Puzzle, State),
                 search(Solver, State, patience(Patience)),
                 arg(1, Counter, Before),
                 Now is Before + 1,
                 nb_setarg(1, Counter, Now),
                 Now == Limit
               )
          ->  arg(1, Counter, Count)
          ;   Count = Limit
          ),
          out_of_patience,
          Count = unknown).
