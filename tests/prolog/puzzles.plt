:- use_module(library(clpfd)).
:- use_module('../../prolog/core/puzzles').
:- use_module('../../prolog/core/explain').
:- use_module('../../prolog/hashi/hashi').
:- use_module('../../prolog/sudoku/rules').
:- use_module('../../prolog/skyscrapers/rules').
:- use_module('../../prolog/towers/rules').

% The queries in the comments of prolog/, and the edges of its interface.
:- begin_tests(puzzles).

test(solution, all(Solution == [[[[1,1],[1,3],1], [[1,3],[2,3],1]]])) :-
    puzzle_solution(hashi, [[1,0,2],[0,0,1]], Solution).

test(bridges, all(Pontes == [[ponte((1,1),(1,3)), ponte((1,1),(1,3)), ponte((1,3),(2,3))]])) :-
    hashi_pontes([[2,0,3],[0,0,1]], Pontes).

test(state, all(Estado == [[[ilha('X',(1,1)), [], [ponte((1,1),(1,2))]], [ilha('X',(1,2)), [], [ponte((1,1),(1,2))]]]])) :-
    hashi_estado([[1,1]], Estado).

test(sudoku, all(Rows == [[[2,1,3,4], [4,3,1,2], [3,4,2,1], [1,2,4,3]]])) :-
    sudoku([[0,0,3,0],[4,0,0,0],[0,0,0,1],[0,2,0,0]], Rows),
    maplist(labeling([ff]), Rows).

test(skyscrapers, all(Rows == [[[1,2,3], [2,3,1], [3,1,2]]])) :-
    skyscrapers([3,2,1, 1,2,2, 3,2,1, 1,2,2], [[0,0,0],[0,0,0],[0,0,0]], Rows),
    maplist(labeling([ff]), Rows).

test(towers, all(Digits == [[1]])) :-
    towers(["nT.", ".n."], Digits),
    labeling([], Digits).

test(conflict, Conflict == [position((1,3))-"the 3 at (1,3)"]) :-
    puzzle_explanation(hashi, [[3,0,3]], inf, unsolvable(Conflict, [step(impossible, _, _, _)])).

test(hole_in_a_domain, all(Cells == [[2,1,1,2]])) :-
    puzzle_model(hashi, [[3,3],[3,3]], Cells, Search),
    Cells = [First|_],
    First #\= 1,
    call(Search).

test(hole_that_bounds_cannot_close, all(First == [0,2])) :-
    length(Cells, 7),
    Cells = [_, _, _, First|_],
    First in 0\/2,
    puzzle_model(hashi, [[3,4,3],[3,4,3]], Cells, _),
    indomain(First).

test(ragged, error(domain_error(rectangular_grid, _))) :-
    puzzle_solution(hashi, [[1,0], [1]], _).

test(unknown_kind, error(domain_error(puzzle_kind, chess))) :-
    puzzle_solution(chess, [], _).

:- end_tests(puzzles).
