:- module(hashi_graph,
          [hashi_graph/2, graph_islands/2, graph_crossings/2, link_ends/4, other_end/4, graph_bridges/3]).
:- use_module(library(apply)).
:- use_module(library(error)).
:- use_module(library(lists)).
:- use_module('../core/grid').
:- use_module('../course/projeto', [ilhas/2, estado/2]).
:- set_prolog_flag(optimise, true).

/** <module> A Hashi puzzle as a graph, from the course's first state

A puzzle is a grid with 0 or _ for water, or islands(Ilhas), in which an island's
number may be `any`. Its graph is graph(Islands, Links), two terms whose arguments are
numbered in reading order:

    island(N, Position, LinkNumbers)
    link(IslandNumber1, IslandNumber2, CrossedLinkNumbers)

A link is a pair of neighbours. Its unknown is how many bridges join them.
*/

%!  hashi_graph(+Puzzle, -Graph) is det.
%
%   Graph is that of Puzzle.

hashi_graph(Puzzle, graph(Islands, Links)) :-
    (   Puzzle = islands(Ilhas)
    ->  true
    ;   zeros_for_water(Puzzle, Grid),
        must_be_grid(Grid, 8),
        ilhas(Grid, Ilhas)
    ),
    label_islands(Ilhas, 1, Labelled, 0-0, Height-Width),
    estado(Labelled, Estado),
    entries(Estado, 0, IslandList, LinkList),
    compound_name_arguments(Islands, islands, IslandList),
    compound_name_arguments(Links, links, LinkList),
    Area is Height * Width,
    compound_name_arity(Water, cells, Area),
    cross(LinkList, 1, Islands, Links, Width, Water).

zeros_for_water(Puzzle, Grid) :-
    (   ground(Puzzle)
    ->  Grid = Puzzle
    ;   must_be(list(list), Puzzle),
        maplist(maplist(blank_as_zero), Puzzle, Grid)
    ).

% estado/2 does not look at an island's number, so we put a label in its place:
% label(Number, N, LinkAbove, LinkToTheLeft). The two links are filled in later.
% The last argument ends as the height and width of the grid.
label_islands([], _, [], Corner, Corner).
label_islands([ilha(N, (Row, Column))|Ilhas], Number, [ilha(label(Number, N, _, _), (Row, Column))|Labelled],
              _-Width0, Corner) :-
    Next is Number + 1,
    Width is max(Width0, Column),
    label_islands(Ilhas, Next, Labelled, Row-Width, Corner).

entries([], _, [], []).
entries([[Island, Neighbours, _]|Estado], Count0, [island(N, Position, Numbers)|Islands], Links0) :-
    Island = ilha(label(_, N, _, _), Position),
    neighbours(Neighbours, Island, Numbers, Count0, Count, Links0, Links),
    entries(Estado, Count, Islands, Links).

% The earlier island of a pair gives their link its number, and writes that in the
% label of the later one.
neighbours([], _, [], Count, Count, Links, Links).
neighbours([Neighbour|Neighbours], Island, [Link|Numbers], Count0, Count, Links0, Links) :-
    Island = ilha(label(Own, _, Above, Left), (Row, _)),
    Neighbour = ilha(label(Other, _, ItsAbove, ItsLeft), (ItsRow, _)),
    (   Other < Own
    ->  ( ItsRow =:= Row -> Link = Left ; Link = Above ),
        Count1 = Count0,
        Links1 = Links0
    ;   Link is Count0 + 1,
        ( ItsRow =:= Row -> ItsLeft = Link ; ItsAbove = Link ),
        Count1 = Link,
        Links0 = [link(Own, Other, [])|Links1]
    ),
    neighbours(Neighbours, Island, Numbers, Count1, Count, Links1, Links).

% Each link writes its number in the cells of Water that it passes over. If a cell
% already holds a number, the two links cross.
cross([], _, _, _, _, _).
cross([Link|Rest], Number, Islands, Links, Width, Water) :-
    Link = link(One, Other, _),
    arg(One, Islands, island(_, (Row1, Column1), _)),
    arg(Other, Islands, island(_, (Row2, Column2), _)),
    ( Row1 =:= Row2 -> Step = 1 ; Step = Width ),
    First is (Row1 - 1) * Width + Column1 + Step,
    End is (Row2 - 1) * Width + Column2,
    mark_cells(First, End, Step, Number, Links, Water),
    Next is Number + 1,
    cross(Rest, Next, Islands, Links, Width, Water).

mark_cells(Cell, End, Step, Number, Links, Water) :-
    (   Cell =:= End
    ->  true
    ;   arg(Cell, Water, Earlier),
        (   var(Earlier)
        ->  Earlier = Number
        ;   add_crossing(Links, Number, Earlier),
            add_crossing(Links, Earlier, Number)
        ),
        Next is Cell + Step,
        mark_cells(Next, End, Step, Number, Links, Water)
    ).

add_crossing(Links, Number, Crossed) :-
    arg(Number, Links, Link),
    Link = link(_, _, Others),
    setarg(3, Link, [Crossed|Others]).

%!  graph_islands(+Graph, -Islands:list) is det.
%
%   Islands are the island/3 terms of Graph.

graph_islands(graph(Islands, _), List) :-
    compound_name_arguments(Islands, _, List).

%!  graph_crossings(+Graph, -Crossings:list(pair)) is det.
%
%   Crossings has Link1-Link2 once for each two links that cross.

graph_crossings(graph(_, Links), Crossings) :-
    findall(One-Other,
            ( arg(One, Links, link(_, _, Crossed)), member(Other, Crossed), One < Other ),
            Crossings).

%!  link_ends(+Graph, ?Link:integer, -Pos1, -Pos2) is nondet.
%
%   Link joins the islands at Pos1 and Pos2, the smaller first.

link_ends(graph(Islands, Links), Link, Pos1, Pos2) :-
    arg(Link, Links, link(One, Other, _)),
    arg(One, Islands, island(_, Pos1, _)),
    arg(Other, Islands, island(_, Pos2, _)).

%!  other_end(+Graph, +Link:integer, +Island:integer, -Other:integer) is det.
%
%   Link joins Island and Other.

other_end(graph(_, Links), Link, Island, Other) :-
    arg(Link, Links, link(First, Second, _)),
    Other is First + Second - Island.

%!  graph_bridges(+Graph, +Counts:list(integer), -Solution:list) is det.
%
%   Solution has [[Row1, Column1], [Row2, Column2], Count] for each link
%   whose entry in Counts is not 0.

graph_bridges(Graph, Counts, Solution) :-
    bridges(Counts, 1, Graph, Solution).

bridges([], _, _, []).
bridges([Count|Counts], Link, Graph, Solution) :-
    (   Count =:= 0
    ->  Solution = Others
    ;   link_ends(Graph, Link, (Row1, Column1), (Row2, Column2)),
        Solution = [[[Row1, Column1], [Row2, Column2], Count]|Others]
    ),
    Next is Link + 1,
    bridges(Counts, Next, Graph, Others).
