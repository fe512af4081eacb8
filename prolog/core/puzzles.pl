:- module(puzzles,
          [ puzzle_solution/3,
            puzzle_count/4,
            puzzle_model/4,
            plain_model/4,
            plain_solution/3,
            broken_rules/4
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(pairs)).
:- use_module(parts).
:- use_module('../search/search').
:- autoload(library(clpfd), [labeling/2]).
:- autoload('../search/global', [global_model/4]).

/** <module> Solve, count and verify, for every kind of puzzle

    Kind          Puzzle                       Solution
    hashi         rows of 0 to 8               [[Row1,Col1], [Row2,Col2], Bridges] for each pair
    sudoku        rows, with 0 for a blank     rows
    skyscrapers   skyscrapers(Clues, Rows)     rows
    towers        a list of strings            a list of strings

    ?- puzzle_solution(hashi, [[1,0,2],[0,0,1]], Solution).
    Solution = [[[1,1],[1,3],1], [[1,3],[2,3],1]].

A puzzle's rules module states the rules once, and answers:

    rules(+Puzzle, -Cells, -Rules)    Rules are Name-Goal pairs over the Cells
    read_answer(+Puzzle, +Solution, -Values, -Faults)
    complaint(+Name, +Goal, -Text)    how that Goal, on an answer, is broken
*/

%!  puzzle_solution(+Kind, +Puzzle, -Solution) is nondet.
%
%   Solution solves Puzzle. Each comes once on backtracking.

puzzle_solution(Kind, Puzzle, Solution) :-
    puzzle_part(Kind, solver, Solver),
    Solver:solution(Puzzle, Solution).

%!  puzzle_count(+Kind, +Puzzle, +Limit, -Count:integer) is det.
%
%   Count is the number of solutions, up to Limit, which may be `unlimited`.

puzzle_count(Kind, Puzzle, Limit, Count) :-
    puzzle_part(Kind, solver, Solver),
    (   Limit == 0
    ->  Count = 0
    ;   bounded_count(Solver, Puzzle, Limit, unlimited, Count)
    ).

%!  puzzle_model(+Kind, +Puzzle, ?Cells:list, -Search:callable) is semidet.
%
%   Post Puzzle as one global CLP(FD) constraint on Cells: the grid's cells,
%   the towers' digits or Hashi's pairs of neighbours, in reading order. Post
%   any other constraints before or after it, then call Search to label Cells.

puzzle_model(Kind, Puzzle, Cells, Search) :-
    puzzle_part(Kind, solver, Solver),
    global_model(Solver, Puzzle, Cells, Search).

%!  plain_model(+Kind, +Puzzle, ?Cells:list, -Search:callable) is semidet.
%
%   The same as puzzle_model/4, with library constraints alone.

plain_model(Kind, Puzzle, Cells, clpfd:labeling([ff], Cells)) :-
    puzzle_part(Kind, rules, Rules),
    Rules:rules(Puzzle, Cells, Named),
    pairs_values(Named, Goals),
    maplist(post(Rules), Goals).

post(Module, Goal) :-
    call(Module:Goal).

%!  plain_solution(+Kind, +Puzzle, -Solution) is nondet.
%
%   The same solutions as puzzle_solution/3, from the plain model.

plain_solution(Kind, Puzzle, Solution) :-
    plain_model(Kind, Puzzle, Cells, _),
    labeling([ff], Cells),
    puzzle_part(Kind, solver, Solver),
    Solver:problem(Puzzle, Shape, _),
    Solver:answer(Puzzle, Shape, Cells, Solution).

%!  broken_rules(+Kind, +Puzzle, +Solution, -Complaints:list(string)) is det.
%
%   Complaints name each rule that Solution breaks, with its place.

broken_rules(Kind, Puzzle, Solution, Complaints) :-
    puzzle_part(Kind, rules, Rules),
    Rules:read_answer(Puzzle, Solution, Values, Faults),
    (   Values == unreadable
    ->  Complaints = Faults
    ;   Rules:rules(Puzzle, Values, Named),
        findall(Text,
                (   member(Name-Goal, Named),
                    \+ post(Rules, Goal),
                    Rules:complaint(Name, Goal, Text)
                ),
                Broken),
        append(Faults, Broken, Complaints)
    ).
