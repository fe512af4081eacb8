:- module(hashi_steps, [steps_moves/2]).
:- use_module(library(apply)).
:- use_module(library(assoc)).
:- use_module(library(lists)).
:- use_module('../core/masks').
:- use_module('../tutor/board').
:- use_module(board).
:- use_module(counting).
:- use_module(graph).
:- use_module(hashi).
:- use_module(isolation).
:- use_module(reasons).
:- use_module(sums).
:- set_prolog_flag(optimise, true).

/** <module> Hashi's techniques, from the easiest to the hardest

The easy ones are here, and the others are in isolation.pl and sums.pl.
core/protocol.pl describes the public predicates; those that give sentences are
imported from reasons.pl.
*/

:- public first_board/2, technique/2, sequel/4, deduction/5, contradiction/3, is_plain/1,
          option/3, entry_change/4, is_placement/2, finished/2, cells/3, outcome/4.

first_board(Puzzle, Board) :-
    hashi_board(hashi_steps, Puzzle, Board).

technique(capacity, easy).
technique(isolation, medium).
technique(only_way_out, medium).
technique(closed_segment, tricky).
technique(shared_neighbours, tricky).
technique(bottleneck, tricky).
technique(blocked_exit, tricky).
technique(parity, tricky).
technique(chessboard, tricky).

% A new bridge closes the ways that it crosses, and leaves less room at both its islands.
sequel(Board, Link-Kept, Name, Place) :-
    is_placement(Board, Link-Kept),
    link(Board, Link, One, Other),
    member(Name-Place, [crossing-Link, full_island-One, full_island-Other]).

% The predicate of each technique has the technique's name.
deduction(Name, Place, Board, Changes, Because) :-
    call(Name, Place, Board, Changes, Because).

% A bridge blocks the links that it crosses.
crossing(Link, Board, Changes, crossing(Link, Changes)) :-
    crossed_links(Board, Link, Crossed),
    findall(Other-0b001, ( member(Other, Crossed), is_possible(Board, Other), \+ is_built(Board, Other) ), Changes),
    Changes \== [].

% No link of an island can gain more bridges than the island still needs.
full_island(Island, Board, Changes, full(Island, Missing, Changes)) :-
    totals(Board, Island, N, Built, Room),
    Room > N,
    Missing is max(0, N - Built),
    Missing =< 1,
    findall(Link-Mask,
            (   neighbour(Board, Island, Link, _),
                bounds(Board, Link, Low, High),
                Most is Low + Missing,
                High > Most,
                range_mask(0, Most, Mask)
            ),
            Changes),
    Changes \== [].

% No link of an island can leave more of its room unused than the island has to spare.
capacity(Island, Board, Changes, capacity(Island, Slack, Changes)) :-
    watched_island(Board, Island),
    totals(Board, Island, N, Built, Room),
    Built < N,
    Slack is Room - N,
    between(0, 1, Slack),
    findall(Link-Mask,
            (   neighbour(Board, Island, Link, _),
                bounds(Board, Link, Low, High),
                Least is High - Slack,
                Least > Low,
                range_mask(Least, 2, Mask)
            ),
            Changes),
    Changes \== [].

contradiction(links(Link, Other), Board, crossed(Link, Other)) :-
    watched_link(Board, Link),
    is_built(Board, Link),
    crossed_links(Board, Link, Crossed),
    member(Other, Crossed),
    Link < Other,
    is_built(Board, Other).
contradiction(alone(Island), Board, unreachable(Island)) :-
    watched_island(Board, Island),
    island(Board, Island, _, []).
contradiction(island(Island), Board, Because) :-
    watched_island(Board, Island),
    totals(Board, Island, N, Built, Room),
    (   Built > N
    ->  Because = too_many(Island, Built)
    ;   Room < N,
        \+ island(Board, Island, _, []),
        Because = too_few(Island, Built, Room)
    ).
contradiction(cut_off(Island), Board, cut_off(Group)) :-
    % A supposition has many rounds, so a quicker test comes first.
    ( focus(Board, _) -> \+ can_be_connected(Board) ; true ),
    \+ island(Board, _, _, []),
    groups(Board, may_join, Groups),
    append(Smaller, [_Largest], Groups),
    member(Group, Smaller),
    names_group(Island, Group).
contradiction(counting, Board, Because) :-
    % These arguments use only the islands' numbers, so no supposition can bring one about.
    \+ focus(Board, _),
    board_scene(Board, Graph),
    counting_fault(Graph, Because).

is_plain(Place) :-
    Place \== counting.

% Link has a bridge, or it may get one and the islands at both its ends still need one.
may_join(Board, Link) :-
    board_mask(Board, Link, Mask),
    Mask > 1,
    (   Mask /\ 1 =:= 0
    ->  true
    ;   link(Board, Link, One, Other),
        \+ missing(Board, One, 0),
        \+ missing(Board, Other, 0)
    ).

% We can suppose that a link has at most so many bridges, or that it has more.
option(Board, Link, Link-Mask) :-
    bounds(Board, Link, Low, High),
    Last is High - 1,
    between(Low, Last, Split),
    range_mask(0, Split, AtMost),
    ( Mask = AtMost ; Mask is 0b111 xor AtMost ).

% A player who has drawn one bridge may still add a second.
entry_change(_, Link, Bridges, Link-Mask) :-
    between(1, 2, Bridges),
    range_mask(Bridges, 2, Mask).

% The change adds a bridge.
is_placement(Board, Link-Kept) :-
    bounds(Board, Link, Low, _),
    Kept /\ (1 << Low) =:= 0.

finished(Board, Position) :-
    island_position(Board, Island, Position),
    missing(Board, Island, 0).

cells(Board, Link, [Pos1, Pos2]) :-
    board_scene(Board, Graph),
    link_ends(Graph, Link, Pos1, Pos2).

% The solution is read off the state that junta_pontes/5 builds from the steps.
outcome(Puzzle, FactsByStep, _, Solution) :-
    steps_moves(FactsByStep, Numbered),
    findall(Move, member(_-Move, Numbered), Moves),
    state_after(Puzzle, Moves, Estado),
    findall([[Row1, Column1], [Row2, Column2], Count],
            (   member([ilha('X', (Row1, Column1)), _, Bridges], Estado),
                msort(Bridges, Sorted),
                clumped(Sorted, Counted),
                member(ponte((Row1, Column1), (Row2, Column2))-Count, Counted)
            ),
            Solution).

%!  steps_moves(+FactsByStep:list(list), -Moves:list(pair)) is det.
%
%   Moves are the bridges that the steps build, each as StepNumber-[[Row1, Column1],
%   [Row2, Column2], Bridges].

steps_moves(FactsByStep, Moves) :-
    findall(Number-Fact, ( nth1(Number, FactsByStep, Facts), member(Fact, Facts) ), AllFacts),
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
