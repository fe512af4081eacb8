:- module(hashi_steps, [steps_moves/2]).
:- use_module(library(apply)).
:- use_module(library(assoc)).
:- use_module(library(lists)).
:- use_module(library(ordsets)).
:- use_module('../tutor/board').
:- use_module('../core/masks').
:- use_module(graph).
:- use_module(groups).
:- use_module(hashi).
:- use_module(reasons).
:- set_prolog_flag(optimise, true).

/** <module> Hashi's techniques: capacity, crossing and isolation

The scene is the graph of graph.pl, and an unknown is the number of bridges on
a link. reasons.pl has the words, and tutor/board.pl describes the public
predicates.
*/

:- public first_board/2, technique/2, deduction/5, contradiction/3, option/3,
          words/4, claim/3, cells/3, outcome/4.

first_board(Puzzle, Board) :-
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
    new_board(Masks, Graph, Board).

technique(crossing, easy).
technique(full_island, easy).
technique(capacity, easy).
technique(isolation, medium).
technique(only_way_out, medium).

deduction(crossing, Link, Board, Changes, crossing(Link, Changes)) :-
    arg(3, Board, graph(_, Links)),
    arg(Link, Links, link(_, _, Crossed)),
    Crossed \== [],
    is_built(Board, Link),
    findall(Other-1, ( member(Other, Crossed), is_news(Board, Other-1) ), Changes),
    Changes \== [].
deduction(full_island, Island, Board, Changes, full(Island, Built, Changes)) :-
    totals(Board, Island, N, Bounds, Built, Room),
    between(0, 1, Spare), Spare =:= N - Built, Room > Built,
    findall(Link-Mask,
            (   member(bounds(Link, Low, High), Bounds),
                High > Low + Spare,
                Mask is (2 << (Low + Spare)) - 1
            ),
            Changes),
    Changes \== [].
deduction(capacity, Island, Board, Changes, capacity(Island, Bounds, Changes)) :-
    totals(Board, Island, N, Bounds, Built, Room),
    between(0, 1, Slack), Slack =:= Room - N, Room > Built,
    findall(Link-Mask,
            (   member(bounds(Link, Low, High), Bounds),
                High - Slack > Low,
                Least is High - Slack,
                range_mask(Least, 2, Mask)
            ),
            Changes),
    Changes \== [].
deduction(isolation, Link, Board, [Link-Mask], isolation(Link, High, Members)) :-
    Board = board(_, _, graph(Islands, Links)),
    groups(Board, is_built, Groups),
    arg(Link, Links, link(One, Other, _)),
    bounds(Board, Link, bounds(_, Low, High)),
    Added is High - Low,
    Added > 0,
    missing(Board, One, Added),
    missing(Board, Other, Added),
    group_of(Groups, One, Group1),
    group_of(Groups, Other, Group2),
    ord_union(Group1, Group2, Members),
    compound_name_arity(Islands, _, Count),
    \+ length(Members, Count),
    forall(( member(Member, Members), Member =\= One, Member =\= Other ), missing(Board, Member, 0)),
    Mask is (1 << High) - 1.
deduction(only_way_out, Island, Board, [Link-0b110], only_way_out(Link, Group)) :-
    groups(Board, is_built, Groups),
    Groups = [_, _|_],
    member(Group, Groups),
    ( var(Island) -> Group = [Island|_] ; memberchk(Island, Group) ),
    ways_out(Board, Group, [Link]).

contradiction(link(Link), Board, torn(Link)) :-
    board_mask(Board, Link, 0).
contradiction(alone(Island), Board, unreachable(Island)) :-
    arg(3, Board, graph(Islands, _)),
    arg(Island, Islands, island(_, _, [])).
contradiction(island(Island), Board, Because) :-
    totals(Board, Island, N, Bounds, Built, Room),
    (   Built > N
    ->  Because = too_many(Island, Built)
    ;   Room < N,
        Bounds \== [],
        Because = too_few(Island, Room)
    ).
contradiction(cut_off, Board, cut_off(Group)) :-
    groups(Board, is_possible, [Group, _|_]),
    \+ contradiction(alone(_), Board, _).

bounds(Board, Link, bounds(Link, Low, High)) :-
    board_mask(Board, Link, Mask),
    Low is lsb(Mask \/ 0b100),
    High is msb(Mask \/ 0b001).

is_built(Board, Link) :-
    board_mask(Board, Link, Mask),
    Mask /\ 1 =:= 0.

is_possible(Board, Link) :-
    board_mask(Board, Link, Mask),
    Mask > 1.

% An island with the number N has Built bridges, and Room for so many in all.
totals(Board, Island, N, Bounds, Built, Room) :-
    arg(3, Board, graph(Islands, _)),
    arg(Island, Islands, island(N, _, Links)),
    integer(N),
    add_bounds(Links, Board, Bounds, 0, Built, 0, Room).

add_bounds([], _, [], Built, Built, Room, Room).
add_bounds([Link|Links], Board, [Bound|Bounds], Built0, Built, Room0, Room) :-
    bounds(Board, Link, Bound),
    Bound = bounds(_, Low, High),
    Built1 is Built0 + Low,
    Room1 is Room0 + High,
    add_bounds(Links, Board, Bounds, Built1, Built, Room1, Room).

missing(Board, Island, Missing) :-
    totals(Board, Island, N, _, Built, _),
    Missing =:= N - Built.

groups(Board, Joining, Groups) :-
    arg(3, Board, Graph),
    findall(Link, call(Joining, Board, Link), Links),
    island_groups(Graph, Links, Groups).

group_of(Groups, Island, Group) :-
    member(Group, Groups),
    memberchk(Island, Group),
    !.

ways_out(Board, Group, Ways) :-
    arg(3, Board, Graph),
    Graph = graph(Islands, _),
    findall(Link,
            (   member(Island, Group),
                arg(Island, Islands, island(_, _, Links)),
                member(Link, Links),
                board_mask(Board, Link, Mask),
                Mask > 1, Mask /\ 1 =:= 1,
                other_end(Graph, Link, Island, Other),
                \+ memberchk(Other, Group)
            ),
            Ways).

option(Board, Link, Link-Mask) :-
    bounds(Board, Link, bounds(_, Low, High)),
    Last is High - 1,
    between(Low, Last, Split),
    range_mask(0, Split, AtMost),
    ( Mask = AtMost ; Mask is 0b111 xor AtMost ).

words(Because, Board, Text, Cells) :-
    arg(3, Board, Graph),
    reason_words(Because, Graph, Text, Cells).

claim(Link-Kept, Board, Text) :-
    arg(3, Board, Graph),
    board_mask(Board, Link, Before),
    Mask is Before /\ Kept,
    link_claim(Graph, Link, Mask, Text).

cells(Board, Link, [Pos1, Pos2]) :-
    arg(3, Board, Graph),
    link_ends(Graph, Link, Pos1, Pos2).

% The solution is read off the state that junta_pontes/5 builds from the steps.
outcome(Puzzle, Steps, _, Solution) :-
    steps_moves(Steps, Numbered),
    findall(Move, member(_-Move, Numbered), Moves),
    state_after(Puzzle, Moves, Estado),
    findall([[Row1, Column1], [Row2, Column2], Count],
            (   member([ilha('X', (Row1, Column1)), _, Bridges], Estado),
                msort(Bridges, Sorted),
                clumped(Sorted, Counted),
                member(ponte((Row1, Column1), (Row2, Column2))-Count, Counted)
            ),
            Solution).

%!  steps_moves(+Steps:list, -Moves:list(pair)) is det.
%
%   Moves are the bridges that Steps build, each as StepNumber-[[Row1, Column1],
%   [Row2, Column2], Bridges].

steps_moves(Steps, Moves) :-
    findall(Number-Fact, ( nth1(Number, Steps, step(_, _, _, Facts)), member(Fact, Facts) ), AllFacts),
    empty_assoc(Nothing),
    foldl(fact_move, AllFacts, Moves-Nothing, []-_).

fact_move(Number-fact(Ends, [Least|_]), Moves0-Built0, Moves-Built) :-
    ( get_assoc(Ends, Built0, Before) -> true ; Before = 0 ),
    Added is Least - Before,
    (   Added > 0
    ->  Ends = [(Row1, Column1), (Row2, Column2)],
        Moves0 = [Number-[[Row1, Column1], [Row2, Column2], Added]|Moves],
        put_assoc(Ends, Built0, Least, Built)
    ;   Moves0 = Moves,
        Built = Built0
    ).
