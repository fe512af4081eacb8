:- module(hashi_reasons, [reason_words/4, link_claim/4]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module('../core/words').
:- use_module(graph).

/** <module> The reasons of steps.pl, in English
*/

%!  reason_words(+Because, +Graph, -Text:string, -Cells:list) is det.
%
%   Text gives the reason Because, which rests on the islands at Cells.

reason_words(crossing(Link, Changes), Graph, Text, [Pos1, Pos2]) :-
    link_ends(Graph, Link, Pos1, Pos2),
    findall(Pair,
            ( member(Other-_, Changes), link_ends(Graph, Other, A, B), sentence('~w to ~w', [A, B], Pair) ),
            Pairs),
    sentence('the bridge from ~w to ~w blocks the way from ~w', [Pos1, Pos2, and(Pairs)], Text).
reason_words(full(Island, Built, Changes), Graph, Text, [At|Far]) :-
    island(Graph, Island, N, At, Name),
    far_ends(Graph, Island, Changes, Far),
    (   Built =:= N
    ->  sentence('~w has all its bridges, so it gets no more to ~w', [Name, or(Far)], Text)
    ;   sentence('~w needs only one more bridge, so it cannot have two to ~w', [Name, or(Far)], Text)
    ).
reason_words(capacity(Island, Bounds, Changes), Graph, Text, [At|Near]) :-
    island(Graph, Island, N, At, Name),
    findall(Link-High, ( member(bounds(Link, _, High), Bounds), High > 0 ), Open),
    far_ends(Graph, Island, Open, Near),
    maplist(bridges_to, Open, Near, Rooms),
    far_ends(Graph, Island, Changes, Far),
    findall(Link-Least, ( member(Link-Mask, Changes), Least is lsb(Mask) ), Gains),
    maplist(bridges_to, Gains, Far, Bridges),
    foldl(add_room, Open, 0, Room),
    (   Room > N
    ->  sentence('~w has room for ~w, which is only one to spare, so it gets at least ~w',
                 [Name, and(Rooms), and(Bridges)], Text)
    ;   sentence('~w has just enough room, for ~w, so it gets all of that', [Name, and(Rooms)], Text)
    ).
reason_words(isolation(Link, High, Members), Graph, Text, Cells) :-
    link_ends(Graph, Link, Pos1, Pos2),
    group(Graph, Members, Cells, Group),
    counted(High, bridge, Bridges),
    Fewer is (1 << High) - 1,
    amount(Fewer, Amount),
    sentence('~w between ~w and ~w would finish ~w, cut off from the rest, so there is ~w',
             [Bridges, Pos1, Pos2, Group, Amount], Text).
reason_words(only_way_out(Link, Members), Graph, Text, Cells) :-
    link_ends(Graph, Link, Pos1, Pos2),
    group(Graph, Members, Cells, Group),
    sentence('the only way out for ~w is a bridge from ~w to ~w', [Group, Pos1, Pos2], Text).
reason_words(torn(Link), Graph, Text, [Pos1, Pos2]) :-
    link_ends(Graph, Link, Pos1, Pos2),
    sentence('no number of bridges is left between ~w and ~w', [Pos1, Pos2], Text).
reason_words(unreachable(Island), Graph, Text, [At]) :-
    island(Graph, Island, _, At, _),
    sentence('nothing can reach the island at ~w, as no other shares its row or column', [At], Text).
reason_words(too_many(Island, Built), Graph, Text, [At]) :-
    island(Graph, Island, _, At, Name),
    sentence('~w has ~w bridges', [Name, Built], Text).
reason_words(too_few(Island, Room), Graph, Text, [At]) :-
    island(Graph, Island, _, At, Name),
    counted(Room, bridge, Bridges),
    sentence('~w has room for ~w in all', [Name, Bridges], Text).
reason_words(cut_off(Members), Graph, Text, Cells) :-
    group(Graph, Members, Cells, Group),
    sentence('no bridge can join ~w to the rest', [Group], Text).

island(graph(Islands, _), Island, N, At, Name) :-
    arg(Island, Islands, island(N, At, _)),
    sentence('the ~w at ~w', [N, At], Name).

position(graph(Islands, _), Island, At) :-
    arg(Island, Islands, island(_, At, _)).

far_ends(Graph, Island, Pairs, Positions) :-
    findall(At, ( member(Link-_, Pairs), other_end(Graph, Link, Island, Other), position(Graph, Other, At) ),
            Positions).

add_room(_-High, Room0, Room) :-
    Room is Room0 + High.

bridges_to(_-Count, Far, Text) :-
    counted(Count, bridge, Bridges),
    sentence('~w to ~w', [Bridges, Far], Text).

group(Graph, Members, Cells, Text) :-
    maplist(position(Graph), Members, Cells),
    length(Cells, Count),
    (   Cells = [At]
    ->  sentence('the island at ~w', [At], Text)
    ;   Count =< 4
    ->  sentence('the islands at ~w', [and(Cells)], Text)
    ;   Cells = [At|_],
        sentence('the group of ~w islands that includes ~w', [Count, At], Text)
    ).

%!  link_claim(+Graph, +Link:integer, +Mask:integer, -Text:string) is det.
%
%   Text says that the number of bridges on Link is in Mask.

link_claim(Graph, Link, Mask, Text) :-
    link_ends(Graph, Link, Pos1, Pos2),
    amount(Mask, Amount),
    sentence('there is ~w between ~w and ~w', [Amount, Pos1, Pos2], Text).

amount(0b001, 'no bridge').
amount(0b010, 'a single bridge').
amount(0b100, 'a double bridge').
amount(0b011, 'at most one bridge').
amount(0b110, 'at least one bridge').
