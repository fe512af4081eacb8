:- use_module('../../prolog/course/projeto').
:- use_module('../../prolog/course/codigo_comum').
:- ensure_loaded('../../puzzles_publicos/puzzles_publicos').

:- begin_tests(course).

test(neighbours, Vizinhas == [ilha(1,(3,5)), ilha(3,(6,3)), ilha(2,(6,7))]) :-
    puzzle_publico(2, Puz),
    ilhas(Puz, Ilhas),
    vizinhas(Ilhas, ilha(4,(6,5)), Vizinhas).

test(two_moves, Changed-Finished == 5-[ilha(2,(4,2)), ilha(2,(8,2))]) :-
    puzzle_publico(3, Puz),
    ilhas(Puz, Ilhas),
    estado(Ilhas, First),
    junta_pontes(First, 1, ilha(2,(4,2)), ilha(2,(6,2)), Second),
    junta_pontes(Second, 1, ilha(2,(6,2)), ilha(2,(8,2)), Third),
    compara_estados(Second, Third, Difs),
    length(Difs, Changed),
    memberchk([ilha('X',(6,2)), Finished, _], Third).

test(touching, Posicoes == []) :-
    posicoes_entre((1,2), (1,1), Posicoes).

test(unaligned, fail) :-
    posicoes_entre((1,1), (3,3), _).

test(matrix, Mat == [[a,2], [x,b]]) :-
    mat_muda_linha([[1,2], [3,4]], 2, [x,y], Mat0),
    mat_muda_posicoes(Mat0, [(1,1), (2,2)], [a,b], Mat).

test(search_a_matrix, all(Pos == [(1,2), (2,1)])) :-
    mat_ref([[0,7], [7,0]], Pos, 7).

test(fold, Mat == [[x,0,x]]) :-
    transforma([[0,0,0]], mark, [x], [(1,1), (1,3)], Mat).

test(differences, Text == "a\npassou a\nb\n\n") :-
    with_output_to(string(Text), escreve_diferencas([a,_], [b,c])).

mark(Mat0, Value, Pos, Mat) :-
    mat_muda_posicao(Mat0, Pos, Value, Mat).

:- end_tests(course).
