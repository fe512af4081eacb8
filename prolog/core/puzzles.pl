:- module(puzzles,
          [ puzzle_solution/3,
            puzzle_solution/4,
            puzzle_count/4,
            puzzle_count/5,
            broken_rules/4,
            broken_rules/5,
            puzzle_model/4,
            plain_model/4,
            plain_solution/3
          ]).
:- use_module(library(aggregate)).
:- use_module(library(clpfd)).
:- use_module(library(error)).
:- use_module(library(lists)).
:- use_module(library(option)).
:- use_module(library(solution_sequences)).
:- use_module('../search/global').
:- use_module('../search/search').
:- use_module(constraints).
:- use_module(named_rules).
:- use_module(parts).

/** <module> Solve, count and verify, for every kind of puzzle

    Kind          Puzzle                       Solution
    hashi         rows of 0 to 8               [[Row1,Col1], [Row2,Col2], Bridges] for each pair
    sudoku        rows, with 0 or _ as blanks  rows
    skyscrapers   skyscrapers(Clues, Rows)     rows
    towers        a list of strings            a list of strings

    ?- puzzle_solution(hashi, [[1,0,2],[0,0,1]], Solution).
    Solution = [[[1,1],[1,3],1], [[1,3],[2,3],1]].

Solving always takes three steps: post a model, add the user's constraints, and
search. These options choose the first two:

    model(plain)        post the library constraints of the puzzle's rules.pl
    model(default)      post its solver.pl as one global constraint, if it has one
    constraints(Goal)   call(Goal, Unknowns) once, before the search
*/

:- meta_predicate
    puzzle_solution(+, +, :, -),
    puzzle_count(+, +, +, :, -),
    broken_rules(+, +, +, :, -).

%!  puzzle_solution(+Kind, +Puzzle, -Solution) is nondet.
%!  puzzle_solution(+Kind, +Puzzle, :Options:list, -Solution) is nondet.
%
%   Solution solves Puzzle. Each comes once on backtracking.

puzzle_solution(Kind, Puzzle, Solution) :-
    puzzle_solution(Kind, Puzzle, [], Solution).

puzzle_solution(Kind, Puzzle, Options, Solution) :-
    problem(Kind, Puzzle, Rules, Shape),
    solve(Kind, Shape, Options, Cells, Bind),
    call(Bind),
    Rules:answer(Shape, Cells, Solution).

%!  puzzle_count(+Kind, +Puzzle, +Limit, -Count:integer) is det.
%!  puzzle_count(+Kind, +Puzzle, +Limit, :Options:list, -Count:integer) is det.
%
%   Count is the number of solutions, up to Limit, which may be `unlimited`.

puzzle_count(Kind, Puzzle, Limit, Count) :-
    puzzle_count(Kind, Puzzle, Limit, [], Count).

puzzle_count(Kind, Puzzle, Limit, Options, Count) :-
    problem(Kind, Puzzle, _, Shape),
    (   Limit == unlimited
    ->  aggregate_all(count, solve(Kind, Shape, Options, _, _), Count)
    ;   aggregate_all(count, limit(Limit, solve(Kind, Shape, Options, _, _)), Count)
    ).

problem(Kind, Puzzle, Rules, Shape) :-
    puzzle_part(Kind, rules, Rules),
    Rules:problem(Puzzle, Shape).

% This succeeds once for each solution. A solver may find one in
% its own masks, and calling Bind then copies it to Cells. Counting skips that.
solve(Kind, Shape, Module:Options, Cells, Bind) :-
    chosen_model(Kind, Options, Model),
    post(Model, Shape, Cells, Search, Bind0),
    (   option(constraints(Goal), Options)
    ->  puzzle_part(Kind, rules, Rules),
        Rules:unknowns(Shape, Cells, Unknowns),
        with_constraints(Module:Goal, Unknowns, ( Search, Bind0 )),
        Bind = true
    ;   call(Search),
        Bind = Bind0
    ).

% Model is plain(Rules), global(Solver), or alone(Solver) for a solver that runs
% with no CLP(FD) variables.
chosen_model(Kind, Options, Model) :-
    option(model(Name), Options, default),
    must_be(oneof([default, plain]), Name),
    (   Name == plain
    ->  plain(Kind, Model)
    ;   default(Kind, Default),
        (   Default = global(Solver),
            Solver:runs_alone,
            \+ option(constraints(_), Options)
        ->  Model = alone(Solver)
        ;   Model = Default
        )
    ).

plain(Kind, plain(Rules)) :-
    puzzle_part(Kind, rules, Rules).

default(Kind, Model) :-
    (   has_part(Kind, solver)
    ->  puzzle_part(Kind, solver, Solver),
        Model = global(Solver)
    ;   plain(Kind, Model)
    ).

post(plain(Rules), Shape, Cells, labeling([ff], Cells), true) :-
    Rules:unknowns(Shape, Cells, Unknowns),
    post_rules(Rules:rules(Shape, Unknowns)).
post(global(Solver), Shape, Cells, global_search(Constraint), global_bind(Constraint)) :-
    global_constraint(Solver, Shape, Cells, Constraint).
post(alone(Solver), Shape, Cells, search(Solver, State), state_values(Solver, State, Cells)) :-
    Solver:start(Shape, State).

%!  puzzle_model(+Kind, +Puzzle, ?Cells:list, -Search:callable) is semidet.
%
%   Post the default model on Cells: the grid's cells, the towers' digits or
%   Hashi's pairs of neighbours, in reading order. Post any other constraints
%   before or after it, then call Search to label Cells.

puzzle_model(Kind, Puzzle, Cells, puzzles:(Search, Bind)) :-
    problem(Kind, Puzzle, _, Shape),
    default(Kind, Model),
    post(Model, Shape, Cells, Search, Bind).

%!  plain_model(+Kind, +Puzzle, ?Cells:list, -Search:callable) is semidet.
%
%   The same as puzzle_model/4, with library constraints alone.

plain_model(Kind, Puzzle, Cells, clpfd:Search) :-
    problem(Kind, Puzzle, Rules, Shape),
    post(plain(Rules), Shape, Cells, Search, _).

%!  plain_solution(+Kind, +Puzzle, -Solution) is nondet.
%
%   The same solutions as puzzle_solution/3, from the plain model.

plain_solution(Kind, Puzzle, Solution) :-
    puzzle_solution(Kind, Puzzle, [model(plain)], Solution).

%!  broken_rules(+Kind, +Puzzle, +Solution, -Complaints:list(string)) is det.
%!  broken_rules(+Kind, +Puzzle, +Solution, :Options:list, -Complaints:list(string)) is det.
%
%   Complaints name each rule that Solution breaks, with its place.

broken_rules(Kind, Puzzle, Solution, Complaints) :-
    broken_rules(Kind, Puzzle, Solution, [], Complaints).

broken_rules(Kind, Puzzle, Solution, Module:Options, Complaints) :-
    problem(Kind, Puzzle, Rules, Shape),
    Rules:read_answer(Shape, Solution, Values, Faults),
    (   Values == unreadable
    ->  Complaints = Faults
    ;   Rules:unknowns(Shape, Values, Unknowns),
        findall(Text,
                (   failed_rule(Rules:rules(Shape, Unknowns), Name, Goal),
                    Rules:complaint(Name, Goal, Text)
                ;   option(constraints(Goal), Options),
                    \+ with_constraints(Module:Goal, Unknowns, true),
                    Text = "the answer does not satisfy constraints/1"
                ),
                Broken),
        append(Faults, Broken, Complaints)
    ).
