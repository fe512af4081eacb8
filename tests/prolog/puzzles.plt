:- use_module(library(clpfd)).
:- use_module('../../prolog/core/puzzles').
:- use_module('../../prolog/core/explain').
:- use_module('../../prolog/hashi/hashi').
:- use_module('../../prolog/hashi/rules').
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
    sudoku([[_,_,3,_],[4,_,_,_],[0,0,0,1],[_,2,_,_]], Rows),
    maplist(labeling([ff]), Rows).

test(skyscrapers, all(Rows == [[[1,2,3], [2,3,1], [3,1,2]]])) :-
    skyscrapers([3,2,1, _,_,_, 3,_,_, 0,0,0], [[_,_,_],[_,_,_],[0,0,0]], Rows),
    maplist(labeling([ff]), Rows).

test(towers, all(Digits == [[1]])) :-
    towers(["nT_", ".n_"], Digits),
    labeling([], Digits).

test(hashi, all(Bridges == [[ponte((1,1),(1,3))-2, ponte((1,3),(2,3))-1]])) :-
    hashi([[2,_,3], [_,_,1]], Bridges),
    pairs_values(Bridges, Counts),
    label(Counts).

test(blanks_are_filled_in_place, all(Rows == [[[2,1,3,4], [4,3,1,2], [3,4,2,1], [1,2,4,3]]])) :-
    Rows = [[_,_,3,_], [4,_,_,_], [_,_,_,1], [_,2,_,_]],
    sudoku(Rows, Rows),
    maplist(label, Rows).

test(blanks_in_the_default_model, Count == 2) :-
    puzzle_count(skyscrapers, skyscrapers([3,_,_, _,_,_, _,_,_, _,_,_], [[_,_,_], [_,_,_], [_,_,_]]), unlimited, Count).

test(too_few_clues, error(domain_error(four_clues_for_each_row, _))) :-
    skyscrapers([1,2], [[_,_], [_,_]], _).

test(not_square, error(domain_error(square_grid, _))) :-
    sudoku([[_,_,_,_], [_,_,_,_]], _).

test(a_change_propagates_with_no_search, Last == 4) :-
    length(Row, 4),
    puzzle_model(sudoku, [Row, Row, Row, Row], [A, B, C, Last|_], _),
    [A, B, C] = [1, 2, 3].

test(a_copy_is_independent, Count == 4) :-
    puzzle_model(towers, ["T#T"], Digits, Search),
    copy_term(Digits-Search, [1|_]-SearchOfCopy),
    once(SearchOfCopy),
    Digits = [2|_],
    aggregate_all(count, Search, Count).

test(residual_goals_post_the_constraint_again, Count == 2) :-
    puzzle_model(hashi, [[3,3], [3,3]], Cells, _),
    copy_term(Cells, Copy, Goals),
    maplist(call, Goals),
    aggregate_all(count, label(Copy), Count).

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
