% The sixteen Hashi predicates of Logica para Programacao (IST, 2021/22): a model answer.
:- module(projeto,
          [ extrai_ilhas_linha/3,
            ilhas/2,
            vizinhas/3,
            estado/2,
            posicoes_entre/3,
            cria_ponte/3,
            caminho_livre/5,
            actualiza_vizinhas_entrada/5,
            actualiza_vizinhas_apos_pontes/4,
            ilhas_terminadas/2,
            tira_ilhas_terminadas_entrada/3,
            tira_ilhas_terminadas/3,
            marca_ilhas_terminadas_entrada/3,
            marca_ilhas_terminadas/3,
            trata_ilhas_terminadas/2,
            junta_pontes/5
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- set_prolog_flag(optimise, true).

/** <module> Hashi, Part I

    position   (Row, Column), from 1
    island     ilha(N, Position); N becomes 'X' once it is finished
    bridge     ponte(Pos1, Pos2), the smaller position first
    entry      [Island, Neighbours, Bridges]
    state      one entry per island, in reading order

The standard order of terms puts positions in reading order, so @< and
msort/2 compare them.

    ?- ilhas([[2,0,2]], [A,B]), estado([A,B], E), junta_pontes(E, 2, A, B, Novo).
    Novo = [[ilha('X',(1,1)), [], [ponte((1,1),(1,3)), ponte((1,1),(1,3))]],
            [ilha('X',(1,3)), [], [ponte((1,1),(1,3)), ponte((1,1),(1,3))]]].
*/

%!  extrai_ilhas_linha(+N_L, +Linha, -Ilhas) is det.
%
%   Ilhas are the islands of Linha, which is row N_L, from left to right.

extrai_ilhas_linha(N_L, Linha, Ilhas) :-
    row_islands(Linha, N_L, 1, Ilhas).

row_islands([], _, _, []).
row_islands([N|Cells], Row, Column, Islands) :-
    (   N > 0
    ->  Islands = [ilha(N, (Row, Column))|Others]
    ;   Islands = Others
    ),
    Next is Column + 1,
    row_islands(Cells, Row, Next, Others).

%!  ilhas(+Puz, -Ilhas) is det.
%
%   Ilhas are all the islands of Puz, in reading order.

ilhas(Puz, Ilhas) :-
    foldl(numbered_row_islands, Puz, IslandsByRow, 1, _),
    append(IslandsByRow, Ilhas).

numbered_row_islands(Cells, Islands, Row, Next) :-
    extrai_ilhas_linha(Row, Cells, Islands),
    Next is Row + 1.

%!  vizinhas(+Ilhas, +Ilha, -Vizinhas) is det.
%
%   Vizinhas are the nearest of Ilhas above, left of, right of and below Ilha.

vizinhas(Ilhas, ilha(_, Position), Vizinhas) :-
    sort(2, @=<, Ilhas, InOrder),
    reverse(InOrder, Backwards),
    nearest(Backwards, above, Position, Above),
    nearest(Backwards, left, Position, Left),
    nearest(InOrder, right, Position, Right),
    nearest(InOrder, below, Position, Below),
    append([Above, Left, Right, Below], Vizinhas).

% Found holds the first of Islands on that Side of Position, or is empty.
nearest(Islands, Side, Position, Found) :-
    (   member(ilha(N, Other), Islands),
        lies(Side, Other, Position)
    ->  Found = [ilha(N, Other)]
    ;   Found = []
    ).

lies(above, (Row1, Column), (Row2, Column)) :- Row1 < Row2.
lies(left,  (Row, Column1), (Row, Column2)) :- Column1 < Column2.
lies(right, (Row, Column1), (Row, Column2)) :- Column1 > Column2.
lies(below, (Row1, Column), (Row2, Column)) :- Row1 > Row2.

%!  estado(+Ilhas, -Estado) is det.
%
%   Estado is the first state: each island with its neighbours and no bridges.
%
%   Calling vizinhas/3 for each island would take quadratic time. Instead the
%   islands are sorted by row and by column, which puts neighbours side by
%   side, and each learns the one before it and the one after it.

estado(Ilhas, Estado) :-
    maplist(surroundings, Ilhas, Surroundings, InRows, InColumns),
    introduce_neighbours(InRows),
    introduce_neighbours(InColumns),
    maplist(first_entry, Surroundings, Estado).

surroundings(Island, Island-[Above, Left, Right, Below],
             Row/Column-between(Left, Island, Right),
             Column/Row-between(Above, Island, Below)) :-
    Island = ilha(_, (Row, Column)).

introduce_neighbours(Places) :-
    keysort(Places, InOrder),
    introduce(InOrder, []).

% Before holds the neighbour that comes before the first of the places, or is empty.
introduce([], _).
introduce([Line/_-between(Before, Island, After)|Places], Before) :-
    (   Places = [Line/_-between(_, Next, _)|_]
    ->  After = [Next],
        introduce(Places, [Island])
    ;   After = [],
        introduce(Places, [])
    ).

first_entry(Island-Sides, [Island, Neighbours, []]) :-
    append(Sides, Neighbours).

%!  posicoes_entre(+Pos1, +Pos2, -Posicoes) is semidet.
%
%   Posicoes are the cells strictly between Pos1 and Pos2, in ascending
%   order. Fails unless the two share a row or a column.

posicoes_entre(Pos1, Pos2, Posicoes) :-
    msort([Pos1, Pos2], [(Row1, Column1), (Row2, Column2)]),
    (   Row1 =:= Row2
    ->  findall((Row1, Column), strictly_between(Column1, Column2, Column), Posicoes)
    ;   Column1 =:= Column2
    ->  findall((Row, Column1), strictly_between(Row1, Row2, Row), Posicoes)
    ).

strictly_between(Low, High, N) :-
    First is Low + 1,
    Last is High - 1,
    between(First, Last, N).

%!  cria_ponte(+Pos1, +Pos2, -Ponte) is det.
%
%   Ponte is the bridge between Pos1 and Pos2, with its ends in order.

cria_ponte(Pos1, Pos2, ponte(First, Second)) :-
    msort([Pos1, Pos2], [First, Second]).

%!  caminho_livre(+Pos1, +Pos2, +Posicoes, +I, +Vz) is semidet.
%
%   The neighbours I and Vz stay neighbours after a bridge from Pos1 to Pos2
%   over Posicoes: it joins those two, or it covers no cell between them.

caminho_livre(Pos1, Pos2, Posicoes, ilha(_, PosI), ilha(_, PosVz)) :-
    cria_ponte(Pos1, Pos2, Bridge),
    (   cria_ponte(PosI, PosVz, Bridge)
    ->  true
    ;   posicoes_entre(PosI, PosVz, Path),
        intersection(Path, Posicoes, [])
    ).

%!  actualiza_vizinhas_entrada(+Pos1, +Pos2, +Posicoes, +Entrada, -Nova) is det.
%
%   Nova is Entrada without the neighbours that a bridge from Pos1 to Pos2
%   over Posicoes cuts off.

actualiza_vizinhas_entrada(Pos1, Pos2, Posicoes, [Island, Neighbours, Bridges],
                           [Island, Remaining, Bridges]) :-
    include(caminho_livre(Pos1, Pos2, Posicoes, Island), Neighbours, Remaining).

%!  actualiza_vizinhas_apos_pontes(+Estado, +Pos1, +Pos2, -Novo) is semidet.
%
%   Novo is Estado without the neighbours that a bridge from Pos1 to Pos2
%   cuts off. Fails unless the two share a row or a column.

actualiza_vizinhas_apos_pontes(Estado, Pos1, Pos2, Novo) :-
    posicoes_entre(Pos1, Pos2, Posicoes),
    maplist(actualiza_vizinhas_entrada(Pos1, Pos2, Posicoes), Estado, Novo).

%!  ilhas_terminadas(+Estado, -Ilhas_term) is det.
%
%   Ilhas_term are the islands that have all their bridges and are not yet
%   marked with 'X'.

ilhas_terminadas(Estado, Ilhas_term) :-
    include(has_all_bridges, Estado, Entries),
    maplist(entry_island, Entries, Ilhas_term).

has_all_bridges([ilha(N, _), _, Bridges]) :-
    integer(N),
    length(Bridges, N).

entry_island([Island, _, _], Island).

%!  tira_ilhas_terminadas_entrada(+Ilhas_term, +Entrada, -Nova) is det.
%
%   Nova is Entrada without Ilhas_term among its neighbours.

tira_ilhas_terminadas_entrada(Ilhas_term, [Island, Neighbours, Bridges],
                              [Island, Remaining, Bridges]) :-
    (   var(Neighbours)
    ->  Remaining = Neighbours
    ;   exclude(is_among(Ilhas_term), Neighbours, Remaining)
    ).

% Unlike memberchk/2, this leaves placeholders such as ilha(3, _) unbound.
is_among(Islands, Island) :-
    member(Other, Islands),
    Other == Island,
    !.

%!  tira_ilhas_terminadas(+Estado, +Ilhas_term, -Novo) is det.
%
%   Novo is Estado without Ilhas_term among any island's neighbours.

tira_ilhas_terminadas(Estado, Ilhas_term, Novo) :-
    maplist(tira_ilhas_terminadas_entrada(Ilhas_term), Estado, Novo).

%!  marca_ilhas_terminadas_entrada(+Ilhas_term, +Entrada, -Nova) is det.
%
%   Nova is Entrada, with its island marked 'X' if that is one of Ilhas_term.

marca_ilhas_terminadas_entrada(Ilhas_term, [Island, Neighbours, Bridges],
                               [Marked, Neighbours, Bridges]) :-
    (   is_among(Ilhas_term, Island)
    ->  Island = ilha(_, Position),
        Marked = ilha('X', Position)
    ;   Marked = Island
    ).

%!  marca_ilhas_terminadas(+Estado, +Ilhas_term, -Novo) is det.
%
%   Novo is Estado with each of Ilhas_term marked 'X' in its own entry.

marca_ilhas_terminadas(Estado, Ilhas_term, Novo) :-
    maplist(marca_ilhas_terminadas_entrada(Ilhas_term), Estado, Novo).

%!  trata_ilhas_terminadas(+Estado, -Novo) is det.
%
%   Novo is Estado with the finished islands marked, and no longer anyone's
%   neighbours.

trata_ilhas_terminadas(Estado, Novo) :-
    ilhas_terminadas(Estado, Finished),
    tira_ilhas_terminadas(Estado, Finished, WithoutFinished),
    marca_ilhas_terminadas(WithoutFinished, Finished, Novo).

%!  junta_pontes(+Estado, +Num_pontes, +Ilha1, +Ilha2, -Novo) is semidet.
%
%   Novo is Estado after Num_pontes more bridges join Ilha1 and Ilha2. Fails
%   unless the two share a row or a column.

junta_pontes(Estado, Num_pontes, ilha(_, Pos1), ilha(_, Pos2), Novo) :-
    cria_ponte(Pos1, Pos2, Bridge),
    length(Added, Num_pontes),
    maplist(=(Bridge), Added),
    maplist(add_bridges([Pos1, Pos2], Added), Estado, WithBridges),
    actualiza_vizinhas_apos_pontes(WithBridges, Pos1, Pos2, Updated),
    trata_ilhas_terminadas(Updated, Novo).

add_bridges(Ends, Added, [Island, Neighbours, Before], [Island, Neighbours, After]) :-
    Island = ilha(_, Position),
    (   memberchk(Position, Ends)
    ->  append(Before, Added, After)
    ;   After = Before
    ).
