:- module(hashi_graph,
          [hashi_graph/2, graph_islands/2, graph_crossings/2, link_ends/4, other_end/4, graph_bridges/3]).
:- use_module(library(apply)).
:- use_module(library(error)).
:- use_module(library(lists)).
:- use_module('../core/grid').
:- use_module('../course/projeto', [ilhas/2]).
:- set_prolog_flag(optimise, true).

/** <module> A Hashi puzzle as a graph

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
    far_corner(Ilhas, 0, Height, 0, Width),
    compound_name_arity(Columns, columns, Width),
    find_neighbours(Ilhas, 1, 0, _, Columns, Places),
    number_links(Places, 1, 0, IslandList, LinkList),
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

far_corner([], Height, Height, Width, Width).
far_corner([ilha(_, (Row, Column))|Ilhas], _, Height, Width0, Width) :-
    ( Column > Width0 -> Width1 = Column ; Width1 = Width0 ),
    far_corner(Ilhas, Row, Height, Width1, Width).

% Places has place(N, Position, Above, Left, Right, Below) for each island. A side
% with no neighbour stays unbound. Two neighbours share the term side(Link, Later),
% in which Later is the number of the later island, and Link is filled in afterwards.
% Each argument of Columns is below(Side) for the last island seen in that column.
find_neighbours([], _, _, _, _, []).
find_neighbours([ilha(N, Position)|Ilhas], Number, LastRow, LastRight, Columns,
                [place(N, Position, Above, Left, Right, Below)|Places]) :-
    Position = (Row, Column),
    (   Row == LastRow
    ->  Left = side(_, Number),
        LastRight = Left
    ;   true
    ),
    arg(Column, Columns, Last),
    (   var(Last)
    ->  true
    ;   Above = side(_, Number),
        Last = below(Above)
    ),
    setarg(Column, Columns, below(Below)),
    Next is Number + 1,
    find_neighbours(Ilhas, Next, Row, Right, Columns, Places).

% The earlier island of a pair gives their link its number. Count links have one so far.
number_links([], _, _, [], []).
number_links([place(N, Position, Above, Left, Right, Below)|Places], Number, Count0,
             [island(N, Position, Own)|Islands], Links0) :-
    new_link(Right, Number, Count0, Count1, Links0, Links1),
    new_link(Below, Number, Count1, Count, Links1, Links),
    link_numbers([Above, Left, Right, Below], Own),
    Next is Number + 1,
    number_links(Places, Next, Count, Islands, Links).

new_link(Side, Earlier, Count0, Count, Links0, Links) :-
    (   var(Side)
    ->  Count = Count0,
        Links0 = Links
    ;   Count is Count0 + 1,
        Side = side(Count, Later),
        Links0 = [link(Earlier, Later, [])|Links]
    ).

link_numbers([], []).
link_numbers([Side|Sides], Numbers) :-
    (   var(Side)
    ->  Numbers = Others
    ;   Side = side(Number, _),
        Numbers = [Number|Others]
    ),
    link_numbers(Sides, Others).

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
