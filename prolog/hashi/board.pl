:- module(hashi_board,
          [ hashi_board/3,
            island/4,
            island_position/3,
            island_count/2,
            link/4,
            crossed_links/3,
            neighbour/4,
            watched_island/2,
            watched_link/2,
            bounds/4,
            spare/3,
            is_built/2,
            is_possible/2,
            is_undecided/2,
            totals/5,
            missing/3,
            can_be_connected/1,
            groups/3,
            names_group/2,
            segments/2,
            cut_link/4
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module('../tutor/board').
:- use_module(graph).
:- use_module(groups).
:- set_prolog_flag(optimise, true).

/** <module> The board of a Hashi puzzle

The scene is the graph of graph.pl. A link is a pair of neighbouring islands,
and its unknown is how many bridges join them. Its candidates are always a
range, from the bridges that are built to the most that are still possible.

A segment is a group of islands that the built bridges join.
*/

:- meta_predicate groups(+, 2, -), cut_link(+, 2, ?, -).

%!  hashi_board(+Module:atom, +Puzzle, -Board) is det.
%
%   Board has no bridges. A link has room for two, or for one if it ends at a 1.

hashi_board(Module, Puzzle, Board) :-
    hashi_graph(Puzzle, Graph),
    Graph = graph(Islands, Links),
    findall(Mask,
            (   arg(_, Links, link(One, Other, _)),
                (   ( arg(One, Islands, island(1, _, _)) ; arg(Other, Islands, island(1, _, _)) )
                ->  Mask = 0b011
                ;   Mask = 0b111
                )
            ),
            Masks),
    new_board(Module, Masks, Graph, Board).

%!  island(+Board, ?Island:integer, -N, -Links:list(integer)) is nondet.
%
%   Island has the number N, which is `any` if that clue is lifted, and these Links.

island(Board, Island, N, Links) :-
    board_scene(Board, graph(Islands, _)),
    arg(Island, Islands, island(N, _, Links)).

%!  island_position(+Board, ?Island:integer, -Position) is nondet.
%
%   Island stands at Position.

island_position(Board, Island, Position) :-
    board_scene(Board, graph(Islands, _)),
    arg(Island, Islands, island(_, Position, _)).

%!  island_count(+Board, -Count:integer) is det.
%
%   Board has Count islands.

island_count(Board, Count) :-
    board_scene(Board, graph(Islands, _)),
    compound_name_arity(Islands, _, Count).

%!  link(+Board, ?Link:integer, -One:integer, -Other:integer) is nondet.
%
%   Link joins the islands One and Other.

link(Board, Link, One, Other) :-
    board_scene(Board, graph(_, Links)),
    arg(Link, Links, link(One, Other, _)).

%!  crossed_links(+Board, +Link:integer, -Crossed:list(integer)) is det.
%
%   Crossed are the links that cross Link.

crossed_links(Board, Link, Crossed) :-
    board_scene(Board, graph(_, Links)),
    arg(Link, Links, link(_, _, Crossed)).

%!  neighbour(+Board, +Island:integer, ?Link:integer, ?Other:integer) is nondet.
%
%   Link joins Island to Other.

neighbour(Board, Island, Link, Other) :-
    island(Board, Island, _, Links),
    member(Link, Links),
    board_scene(Board, Graph),
    other_end(Graph, Link, Island, Other).

%!  watched_link(+Board, ?Link:integer) is nondet.
%
%   Link is the one that is given, or else any within the board's focus.

watched_link(Board, Link) :-
    (   var(Link),
        focus(Board, Changed)
    ->  member(Link, Changed)
    ;   link(Board, Link, _, _)
    ).

%!  watched_island(+Board, ?Island:integer) is nondet.
%
%   Island is the one that is given, or else any at the end of a link within the board's focus.

watched_island(Board, Island) :-
    (   var(Island),
        focus(Board, Changed)
    ->  findall(End, ( member(Link, Changed), link(Board, Link, One, Other), member(End, [One, Other]) ), Ends),
        sort(Ends, Islands),
        member(Island, Islands)
    ;   island(Board, Island, _, _)
    ).

%!  bounds(+Board, +Link:integer, -Low:integer, -High:integer) is det.
%
%   Link has Low bridges, and room for High.

bounds(Board, Link, Low, High) :-
    board_mask(Board, Link, Mask),
    Low is lsb(Mask \/ 0b100),
    High is msb(Mask \/ 0b001).

%!  spare(+Board, +Link:integer, -Spare:integer) is det.
%
%   Link has room for so many more bridges.

spare(Board, Link, Spare) :-
    bounds(Board, Link, Low, High),
    Spare is High - Low.

%!  is_built(+Board, ?Link:integer) is nondet.
%
%   Link has at least one bridge.

is_built(Board, Link) :-
    board_mask(Board, Link, Mask),
    Mask /\ 1 =:= 0.

%!  is_possible(+Board, ?Link:integer) is nondet.
%
%   Link has a bridge, or may still get one.

is_possible(Board, Link) :-
    board_mask(Board, Link, Mask),
    Mask > 1.

%!  is_undecided(+Board, ?Link:integer) is nondet.
%
%   Link may still get another bridge.

is_undecided(Board, Link) :-
    board_mask(Board, Link, Mask),
    popcount(Mask) > 1.

%!  totals(+Board, +Island:integer, -N:integer, -Built:integer, -Room:integer) is semidet.
%
%   Island has the number N, has Built bridges, and has Room for so many in all.
%   Fails if its number is lifted.

totals(Board, Island, N, Built, Room) :-
    island(Board, Island, N, Links),
    integer(N),
    board_masks(Board, Masks),
    add_bounds(Links, Masks, 0, 0, Built, Room).

add_bounds([], _, Built, Room, Built, Room).
add_bounds([Link|Links], Masks, Built0, Room0, Built, Room) :-
    arg(Link, Masks, Mask),
    Built1 is Built0 + lsb(Mask \/ 0b100),
    Room1 is Room0 + msb(Mask \/ 0b001),
    add_bounds(Links, Masks, Built1, Room1, Built, Room).

%!  missing(+Board, +Island:integer, ?Missing:integer) is semidet.
%
%   Island needs so many more bridges.

missing(Board, Island, Missing) :-
    totals(Board, Island, N, Built, _),
    Missing is N - Built.

%!  can_be_connected(+Board) is semidet.
%
%   The links that are still possible join all the islands. Each island has a
%   variable, and a link unifies those at its ends, so only one may be left.

can_be_connected(Board) :-
    board_scene(Board, graph(Islands, Links)),
    board_masks(Board, Masks),
    compound_name_arity(Islands, _, IslandCount),
    compound_name_arity(Links, _, LinkCount),
    compound_name_arity(Labels, labels, IslandCount),
    unify_ends(LinkCount, Links, Masks, Labels),
    \+ term_variables(Labels, [_, _|_]).

unify_ends(Link, Links, Masks, Labels) :-
    (   Link =:= 0
    ->  true
    ;   arg(Link, Masks, Mask),
        (   Mask > 1
        ->  arg(Link, Links, link(One, Other, _)),
            arg(One, Labels, Label),
            arg(Other, Labels, Label)
        ;   true
        ),
        Previous is Link - 1,
        unify_ends(Previous, Links, Masks, Labels)
    ).

%!  groups(+Board, :Joins, -Groups:list(list(integer))) is det.
%
%   Groups are the islands, parted into those that are joined by the links for
%   which call(Joins, Board, Link) is true. The smallest group comes first.

groups(Board, Joins, Groups) :-
    board_scene(Board, Graph),
    findall(Link, call(Joins, Board, Link), Links),
    island_groups(Graph, Links, Groups).

%!  names_group(?Island:integer, +Members:list(integer)) is semidet.
%
%   A group is named by its first island, but any of its islands finds it again.

names_group(Island, Members) :-
    (   var(Island)
    ->  Members = [Island|_]
    ;   memberchk(Island, Members)
    ).

%!  segments(+Board, -Segments:list(pair)) is det.
%
%   Segments has Islands-Exits for each segment, the smallest first. Exits are
%   the links by which it may still be joined to another segment.

segments(Board, Segments) :-
    groups(Board, is_built, Groups),
    island_count(Board, Count),
    compound_name_arity(Labels, labels, Count),
    maplist(label_group(Labels), Groups),
    maplist(with_exits(Board, Labels), Groups, Segments).

% Each island is labelled with the first island of its group.
label_group(Labels, [First|Others]) :-
    maplist(label(Labels, First), [First|Others]).

label(Labels, Label, Island) :-
    arg(Island, Labels, Label).

with_exits(Board, Labels, Group, Group-Exits) :-
    Group = [First|_],
    findall(Link,
            (   member(Island, Group),
                island(Board, Island, _, Links),
                member(Link, Links),
                is_undecided(Board, Link),
                link(Board, Link, One, Other),
                \+ ( label(Labels, First, One), label(Labels, First, Other) )
            ),
            Exits).

%!  cut_link(+Board, :Joins, ?Link:integer, -Side:list(integer)) is nondet.
%
%   Of the links for which call(Joins, Board, Link) is true, Link is the only
%   one between the islands of Side and the rest, and it is still undecided.
%   Graph theory calls it a cut edge. Tarjan's algorithm finds them all in linear time.

cut_link(Board, Joins, Link, Side) :-
    island_count(Board, Count),
    compound_name_arity(Depths, depths, Count),
    findall(Island, island(Board, Island, _, _), Islands),
    foldl(search_from(search(Board, Joins, Depths)), Islands, Cuts, []),
    member(Link-Tree, Cuts),
    is_undecided(Board, Link),
    flatten(Tree, Found),
    sort(Found, Side).

search_from(Search, Island, Cuts0, Cuts) :-
    Search = search(_, _, Depths),
    arg(Island, Depths, Depth),
    (   var(Depth)
    ->  visit(Search, Island, none, 0, _, _, Cuts0, Cuts)
    ;   Cuts = Cuts0
    ).

% A depth-first search comes to Island by the link Entry. The nested list Tree has the islands that it
% then finds. Top is the least depth that they reach by another link. If that is not above Island, Entry is a cut.
visit(Search, Island, Entry, Depth, Top, [Island|Subtrees], Cuts0, Cuts) :-
    Search = search(Board, Joins, Depths),
    arg(Island, Depths, Depth),
    findall(Link-Other, ( neighbour(Board, Island, Link, Other), Link \== Entry, call(Joins, Board, Link) ), Ways),
    foldl(follow(Search, Depth), Ways, Subtrees, Depth-Cuts0, Top-Cuts).

follow(Search, Depth, Link-Other, Tree, Top0-Cuts0, Top-Cuts) :-
    Search = search(_, _, Depths),
    arg(Other, Depths, Known),
    (   nonvar(Known)
    ->  Tree = [],
        Top is min(Top0, Known),
        Cuts = Cuts0
    ;   Deeper is Depth + 1,
        visit(Search, Other, Link, Deeper, Reached, Tree, Cuts0, Cuts1),
        Top is min(Top0, Reached),
        ( Reached > Depth -> Cuts1 = [Link-Tree|Cuts] ; Cuts = Cuts1 )
    ).
