:- module(latin_colouring, [colouring/4]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(ordsets)).
:- use_module(board).

/** <module> Simple colouring

Where a value has only two places in a unit, exactly one of them holds it.
Such pairs join up into a network, whose cells we paint in two colours, with a
different colour at the two ends of each pair. Then all the cells of one colour
hold the value, and no cell of the other colour does.
*/

%!  colouring(?Place, +Board, -Changes:list, -Because) is nondet.
%
%   The network for a value that grows from one cell rules the value out
%   somewhere. Place is network(Value, Cell).

colouring(network(Value, Start), Board, Changes, colouring(Value, Ones, Twos, Edges, Finding, Changes)) :-
    grid_size(Board, Size),
    between(1, Size, Value),
    findall(A-B, conjugate_pair(Board, Value, _, A, B), Found),
    sort(Found, Pairs),
    network(Pairs, Start, Ones, Twos, Edges),
    Edges = [_, _|_],
    finding(Board, Ones, Twos, Finding, Losers),
    Mask is 1 << Value,
    without(Board, Losers, Mask, Changes).

% Each network comes once on backtracking, or else it is the one that has the given Start.
network(Pairs, Start, Ones, Twos, Edges) :-
    (   nonvar(Start)
    ->  paint([Start], Pairs, Ones, Twos, Edges, _)
    ;   Pairs = [First-_|_],
        paint([First], Pairs, FirstOnes, FirstTwos, FirstEdges, Unused),
        (   Start-Ones-Twos-Edges = First-FirstOnes-FirstTwos-FirstEdges
        ;   network(Unused, Start, Ones, Twos, Edges)
        )
    ).

% This is a breadth-first search. The Front has one colour, and the layer after it has the other.
paint([], Unused, [], [], [], Unused).
paint([Cell|Cells], Pairs, Same, Other, Edges, Unused) :-
    Front = [Cell|Cells],
    partition(touches(Front), Pairs, Touching, Later),
    findall(End, ( member(A-B, Touching), member(End, [A, B]) ), Ends),
    sort(Ends, Reached),
    ord_subtract(Reached, Front, Next),
    paint(Next, Later, Other, LaterSame, LaterEdges, Unused),
    ord_union(Front, LaterSame, Same),
    append(Touching, LaterEdges, Edges).

touches(Cells, A-B) :-
    ( ord_memberchk(A, Cells) -> true ; ord_memberchk(B, Cells) ).

% If two cells of one colour see each other, that colour is the false one. Guides call this a colour wrap.
finding(Board, Ones, Twos, wrap(A, B), Colour) :-
    member(Colour, [Ones, Twos]),
    member(A, Colour),
    peers(Board, A, Peers),
    ord_intersection(Peers, Colour, [B|_]).
% A cell that sees both colours cannot hold the value. Guides call this a colour trap.
finding(Board, Ones, Twos, trap, Trapped) :-
    seen_from(Board, Ones, SeenByOnes),
    seen_from(Board, Twos, SeenByTwos),
    ord_intersection(SeenByOnes, SeenByTwos, Trapped).

seen_from(Board, Cells, Seen) :-
    maplist(peers(Board), Cells, Lists),
    ord_union(Lists, Seen).
