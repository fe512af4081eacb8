:- module(codigo_comum,
          [ escreve_Puzzle/2,
            compara_estados/3,
            escreve_diferencas/2,
            mat_ref/3,
            mat_muda_posicao/4,
            mat_muda_posicoes/4,
            mat_muda_linha/4,
            transforma/5
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).

/** <module> The helpers that the course hands out

This is a module so that its own predicates cannot clash with a project's.
*/

:- meta_predicate transforma(+, :, +, +, -).

%!  escreve_Puzzle(+Puz, +Estado) is det.
%
%   Print the grid with the bridges of Estado. The cells that a bridge covers
%   come from the project's own posicoes_entre/3.

escreve_Puzzle(Puz, Estado) :-
    findall(Cell-Symbol, bridge_cell(Estado, Cell, Symbol), Covered),
    forall(nth1(Row, Puz, Cells),
           (   forall(nth1(Column, Cells, N), write_cell(N, (Row, Column), Covered)),
               nl
           )).

bridge_cell(Estado, Cell, Symbol) :-
    member([_, _, Bridges], Estado),
    msort(Bridges, InOrder),
    clumped(InOrder, Counted),
    member(ponte(Pos1, Pos2)-Count, Counted),
    bridge_symbol(Pos1, Pos2, Count, Symbol),
    once(user:posicoes_entre(Pos1, Pos2, Cells)),
    member(Cell, Cells).

bridge_symbol((Row1, _), (Row2, _), Count, Symbol) :-
    (   Row1 =:= Row2
    ->  ( Count =:= 1 -> Symbol = (-) ; Symbol = (=) )
    ;   ( Count =:= 1 -> Symbol = '|' ; Symbol = '"' )
    ).

write_cell(N, Position, Covered) :-
    (   N \== 0
    ->  Symbol = N
    ;   memberchk(Position-Bridge, Covered)
    ->  Symbol = Bridge
    ;   Symbol = ' '
    ),
    format(' ~w ', [Symbol]).

%!  compara_estados(+E1, +E2, -Difs) is det.
%
%   Difs are the pairs [Entry1, Entry2] at the same index that do not unify.

compara_estados(E1, E2, Difs) :-
    (   E1 = [Entry1|Rest1],
        E2 = [Entry2|Rest2]
    ->  (   Entry1 \= Entry2
        ->  Difs = [[Entry1, Entry2]|Others]
        ;   Difs = Others
        ),
        compara_estados(Rest1, Rest2, Others)
    ;   Difs = []
    ).

%!  escreve_diferencas(+E1, +E2) is det.
%
%   Print each entry that changes from E1 to E2.

escreve_diferencas(E1, E2) :-
    compara_estados(E1, E2, Difs),
    forall(member([Old, New], Difs),
           maplist(writeln, [Old, 'passou a', New, ''])).

%!  mat_ref(+Mat, ?Pos, ?Cont) is nondet.
%
%   Cont is the cell of Mat at Pos, which is (Row, Column).

mat_ref(Mat, (Row, Column), Cont) :-
    nth1(Row, Mat, Cells),
    nth1(Column, Cells, Cont).

%!  mat_muda_posicao(+Mat, +Pos, +Cont, -N_Mat) is semidet.
%
%   N_Mat is Mat with Cont at Pos.

mat_muda_posicao(Mat, (Row, Column), Cont, N_Mat) :-
    nth1(Row, Mat, Cells),
    replace_nth(Column, Cells, Cont, NewCells),
    mat_muda_linha(Mat, Row, NewCells, N_Mat).

%!  mat_muda_posicoes(+Mat, +Posicoes, +Conts, -N_Mat) is semidet.
%
%   N_Mat is Mat with each of Conts at the matching one of Posicoes.

mat_muda_posicoes(Mat, Posicoes, Conts, N_Mat) :-
    foldl(replace_cell, Posicoes, Conts, Mat, N_Mat).

replace_cell(Pos, Cont, Mat, N_Mat) :-
    mat_muda_posicao(Mat, Pos, Cont, N_Mat).

%!  mat_muda_linha(+Mat, +L, +Linha, -N_Mat) is semidet.
%
%   N_Mat is Mat with Linha as row L.

mat_muda_linha(Mat, L, Linha, N_Mat) :-
    replace_nth(L, Mat, Linha, N_Mat).

replace_nth(Index, List, Element, NewList) :-
    nth1(Index, List, _, Others),
    nth1(Index, NewList, Element, Others).

%!  transforma(+Est, :Pred, +Args, +Lista, -N_Est) is nondet.
%
%   Fold Lista from the left, calling Pred(Est0, Args..., Elemento, Est1).

transforma(Est, Pred, Args, Lista, N_Est) :-
    foldl(transform_by(Pred, Args), Lista, Est, N_Est).

transform_by(Pred, Args, Element, Est0, Est1) :-
    append([Est0|Args], [Element, Est1], Arguments),
    Goal =.. [call, Pred|Arguments],
    call(Goal).
