:- module(hashi_sums, [shared_neighbours/4, parity/4, chessboard/4]).
:- use_module(library(aggregate)).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(ordsets)).
:- use_module('../core/masks').
:- use_module('../tutor/board').
:- use_module(board).
:- set_prolog_flag(optimise, true).

/** <module> The techniques that count the bridges of several islands at once

All of them count only what is still missing. Each new bridge has two ends,
and gives one to each of the islands that it joins.
*/

%!  shared_neighbours(?Place, +Board, -Changes:list, -Because) is nondet.
%
%   The islands A and B both have the neighbours C and D. What A and B need
%   beyond what C and D can take must come from their other links. Place is square(A, B, C, D).

shared_neighbours(square(A, B, C, D), Board, Changes, shared_neighbours([A, B], Need, [C, D], Supply, Changes)) :-
    square(Board, A, B, C, D),
    total_missing(Board, [A, B], Need),
    total_missing(Board, [C, D], Supply),
    other_links(Board, [A, B], [C, D], Links),
    aggregate_all(sum(Spare), member(_-Spare, Links), Room),
    Slack is Room - (Need - Supply),
    Slack >= 0,
    findall(Link-Mask,
            (   member(Link-Spare, Links),
                Spare > Slack,
                bounds(Board, Link, _, High),
                Least is High - Slack,
                range_mask(Least, 2, Mask)
            ),
            Changes),
    Changes \== [].

square(Board, A, B, C, D) :-
    island(Board, A, _, _),
    open_neighbour(Board, A, _, C),
    open_neighbour(Board, A, _, D),
    C < D,
    open_neighbour(Board, C, _, B),
    A < B,
    open_neighbour(Board, D, _, B).

open_neighbour(Board, Island, Link, Other) :-
    neighbour(Board, Island, Link, Other),
    is_undecided(Board, Link).

% Links has Link-Spare for each link from one of Islands to none of Excluded, with room for Spare more bridges.
other_links(Board, Islands, Excluded, Links) :-
    findall(Link-Spare,
            (   member(Island, Islands),
                open_neighbour(Board, Island, Link, Other),
                \+ memberchk(Other, Excluded),
                spare(Board, Link, Spare)
            ),
            Links).

total_missing(Board, Islands, Total) :-
    maplist(missing(Board), Islands, Counts),
    sum_list(Counts, Total).

%!  parity(?Link, +Board, -Changes:list, -Because) is nondet.
%
%   Link is the only undecided one that leaves some islands. Bridges among them
%   give two ends each, so Link gets an odd number of new bridges just if they
%   need an odd number of ends.

parity(Link, Board, [Link-Mask], parity(Link, Side, Need, Count)) :-
    cut_link(Board, is_undecided, Link, Side),
    total_missing(Board, Side, Need),
    bounds(Board, Link, Low, High),
    findall(Bridges, ( between(Low, High, Bridges), (Bridges - Low) mod 2 =:= Need mod 2 ), [Count]),
    Mask is 1 << Count.

%!  chessboard(?Link, +Board, -Changes:list, -Because) is nondet.
%
%   Some islands can be painted black and white so that each undecided link
%   joins the two colours, except for Link, which joins two black ones. The other
%   links serve both colours equally, so Link gives all that black needs beyond white.

chessboard(Link, Board, [Link-Mask], chessboard(Link, Blacks, BlackNeed, Whites, WhiteNeed, Count)) :-
    groups(Board, is_undecided, Groups),
    member([Start, _|_], Groups),
    paint([Start], [], Board, Ones, Twos),
    maplist(inner_links(Board), [Ones, Twos], [OneLinks, TwoLinks]),
    (   OneLinks-TwoLinks = [Link]-[]
    ->  Blacks-Whites = Ones-Twos
    ;   OneLinks-TwoLinks = []-[Link],
        Blacks-Whites = Twos-Ones
    ),
    total_missing(Board, Blacks, BlackNeed),
    total_missing(Board, Whites, WhiteNeed),
    bounds(Board, Link, Low, High),
    Count is Low + (BlackNeed - WhiteNeed) // 2,
    between(Low, High, Count),
    Mask is 1 << Count.

% This is a breadth-first search. The Front has one colour, and the layers before and after it have the other.
paint([], _, _, [], []).
paint([Island|Islands], Before, Board, Same, Other) :-
    Front = [Island|Islands],
    findall(Near, ( member(From, Front), open_neighbour(Board, From, _, Near) ), Found),
    sort(Found, Reached),
    ord_union(Before, Front, Painted),
    ord_subtract(Reached, Painted, Next),
    paint(Next, Front, Board, Other, LaterSame),
    ord_union(Front, LaterSame, Same).

inner_links(Board, Islands, Links) :-
    findall(Link,
            (   member(Island, Islands),
                open_neighbour(Board, Island, Link, Other),
                Island < Other,
                ord_memberchk(Other, Islands)
            ),
            Links).
