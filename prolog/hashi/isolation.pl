:- module(hashi_isolation, [isolation/4, only_way_out/4, closed_segment/4, blocked_exit/4, bottleneck/4]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(ordsets)).
:- use_module('../core/masks').
:- use_module('../tutor/board').
:- use_module(board).
:- set_prolog_flag(optimise, true).

/** <module> The techniques that rest on the rule that all islands are joined

board.pl says what links and segments are. A segment is sealed when all its
islands have all their bridges, though it is not the whole puzzle.
*/

%!  isolation(?Link, +Board, -Changes:list, -Because) is nondet.
%
%   To fill Link would finish the islands at both its ends, and seal their segment.

isolation(Link, Board, [Link-Fewer], isolation(Link, High, Members)) :-
    is_undecided(Board, Link),
    bounds(Board, Link, Low, High),
    Added is High - Low,
    link(Board, Link, One, Other),
    missing(Board, One, Added),
    missing(Board, Other, Added),
    would_seal(Board, [Link], One, Members),
    Fewer is (1 << High) - 1.

%!  only_way_out(?Island, +Board, -Changes:list, -Because) is nondet.
%
%   The segment of Island has a single exit, which therefore gets a bridge.

only_way_out(Island, Board, [Link-0b110], only_way_out(Link, Members)) :-
    segments(Board, Segments),
    member(Members-[Link], Segments),
    names_group(Island, Members).

%!  closed_segment(?Link, +Board, -Changes:list, -Because) is nondet.
%
%   With no further bridge on Link, the island at one end of it, or those at
%   both, would need all their other room. That would seal a segment.

closed_segment(Link, Board, [Link-More], closed_segment(Link, Low, Tight, Members)) :-
    is_undecided(Board, Link),
    bounds(Board, Link, Low, High),
    Spare is High - Low,
    link(Board, Link, One, Other),
    include(has_to_spare(Board, Spare), [One, Other], Ends),
    tight_ends(Ends, Tight),
    findall(Near, ( member(End, Tight), neighbour(Board, End, Near, _), Near =\= Link ), Others),
    Tight = [Island|_],
    would_seal(Board, Others, Island, Members),
    Least is Low + 1,
    range_mask(Least, 2, More).

has_to_spare(Board, Spare, Island) :-
    totals(Board, Island, N, _, Room),
    Room - N =:= Spare.

% One end may be enough for the argument, so each is tried alone before both together.
tight_ends(Ends, [End]) :-
    member(End, Ends).
tight_ends([One, Other], [One, Other]).

% If each of Links got all the bridges that it has room for, Island's segment would be sealed.
would_seal(Board, Links, Island, Members) :-
    findall(Sealed, ( maplist(fill(Board), Links), sealed_segment(Board, Island, Sealed) ), [Members]).

fill(Board, Link) :-
    bounds(Board, Link, _, High),
    Mask is 1 << High,
    learn(Board, Link-Mask).

sealed_segment(Board, Island, Members) :-
    finished_islands([Island], Board, [Island], Members),
    island_count(Board, Count),
    \+ length(Members, Count).

% This is a flood fill along the built bridges. It fails at the first island that needs more.
finished_islands([], _, Members, Members).
finished_islands([Island|Waiting], Board, Seen0, Members) :-
    missing(Board, Island, 0),
    findall(Other, ( neighbour(Board, Island, Link, Other), is_built(Board, Link) ), Near),
    sort(Near, Sorted),
    ord_union(Seen0, Sorted, Seen, New),
    append(Waiting, New, Later),
    finished_islands(Later, Board, Seen, Members).

%!  blocked_exit(?Place, +Board, -Changes:list, -Because) is nondet.
%
%   So many bridges on a link would take every way out from some islands. They
%   would cross it, or finish the island at one of its ends. Place is Link-Count.

blocked_exit(Link-Count, Board, [Link-Fewer], blocked_exit(Link, Count, Members, Exits)) :-
    is_undecided(Board, Link),
    bounds(Board, Link, Low, High),
    Least is Low + 1,
    between(Least, High, Count),
    findall(Exit, blocks(Board, Link, Count, Exit), Blocked),
    Blocked = [_, _|_],
    findall(Part, cut_off_without(Board, Blocked, Part), [Members]),
    include(leaves(Board, Members), Blocked, Exits),
    Fewer is (1 << Count) - 1.

% Exit has no bridge yet, and with Count bridges on Link it could get none.
blocks(Board, Link, Count, Exit) :-
    (   crossed_links(Board, Link, Crossed),
        member(Exit, Crossed)
    ;   bounds(Board, Link, Low, _),
        Added is Count - Low,
        link(Board, Link, One, Other),
        member(End, [One, Other]),
        missing(Board, End, Added),
        neighbour(Board, End, Exit, _),
        Exit =\= Link
    ),
    is_possible(Board, Exit),
    \+ is_built(Board, Exit).

cut_off_without(Board, Links, Part) :-
    maplist(close_link(Board), Links),
    \+ can_be_connected(Board),
    groups(Board, is_possible, [Part|_]).

close_link(Board, Link) :-
    learn(Board, Link-0b001).

leaves(Board, Members, Link) :-
    link(Board, Link, One, Other),
    ord_intersection([One, Other], Members, [_]).

%!  bottleneck(?Link, +Board, -Changes:list, -Because) is nondet.
%
%   Link is the only way left between two parts of the puzzle, so it gets a bridge.

bottleneck(Link, Board, [Link-0b110], bottleneck(Link, Side)) :-
    cut_link(Board, is_possible, Link, Side),
    \+ is_built(Board, Link).
