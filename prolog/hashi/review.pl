:- module(hashi_review, [review/2]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(bounds).
:- use_module(graph).
:- set_prolog_flag(optimise, true).

/** <module> Reasoning about the whole network, when the search is slow

Local propagation would take exponential time to notice these, and they cost
too much to check at every node:

  - The links that are still open must join all islands, and one that is the
    only way between two parts must be built.
  - A bridge has two ends. In a region of undecided links the missing ends are
    even in number, and if its islands alternate in two colours, each colour
    misses as many as the other.
  - A bound that fails by propagation alone is wrong.
*/

%!  review(+Graph, +Network) is semidet.
%
%   Tighten Network by all three arguments.

review(Graph, Network) :-
    build_cut_links(Graph, Network),
    Network = network(_, Spans, _, _, _),
    compound_name_arguments(Spans, _, SpanList),
    maplist(probe(Network), SpanList),
    regions_balance(Graph, Network).

probe(Network, Span) :-
    Span = span(Low, High, _, _, _, _, _),
    (   Low =:= High
    ->  true
    ;   \+ bound_span(Span, Low, Low, Network)
    ->  More is Low + 1,
        bound_span(Span, More, High, Network)
    ;   \+ bound_span(Span, High, High, Network)
    ->  Fewer is High - 1,
        bound_span(Span, Low, Fewer, Network)
    ;   true
    ).

% Ways are way(Number, Span, OtherIsland) for the links of Island.
ways(Graph, network(_, Spans, _, _, _), Island, Ways) :-
    Graph = graph(Islands, _),
    arg(Island, Islands, island(_, _, Numbers)),
    maplist(way(Graph, Spans, Island), Numbers, Ways).

way(Graph, Spans, Island, Number, way(Number, Span, Other)) :-
    other_end(Graph, Number, Island, Other),
    arg(Number, Spans, Span).

% Tarjan's depth-first search: a link cuts if nothing below it reaches back above it.
build_cut_links(Graph, Network) :-
    Network = network(_, _, Count, _, _),
    compound_name_arity(Depths, depths, Count),
    descend(walk(Graph, Network, Depths), 1, 0, 1, _, Cuts, []),
    ground(Depths),
    maplist(build(Network), Cuts).

descend(Walk, Island, Via, Depth, Highest, Cuts0, Cuts) :-
    Walk = walk(Graph, Network, Depths),
    arg(Island, Depths, Depth),
    ways(Graph, Network, Island, Ways),
    foldl(follow(Walk, Via, Depth), Ways, Depth-Cuts0, Highest-Cuts).

follow(Walk, Via, Depth, way(Number, Span, Other), Highest0-Cuts0, Highest-Cuts) :-
    Walk = walk(_, _, Depths),
    arg(Other, Depths, Reached),
    (   ( Number =:= Via ; arg(2, Span, 0) )
    ->  Highest = Highest0,
        Cuts = Cuts0
    ;   nonvar(Reached)
    ->  Highest is min(Highest0, Reached),
        Cuts = Cuts0
    ;   Deeper is Depth + 1,
        descend(Walk, Other, Number, Deeper, Below, Cuts0, Cuts1),
        ( Below > Depth -> Cuts1 = [Span|Cuts] ; Cuts1 = Cuts ),
        Highest is min(Highest0, Below)
    ).

build(Network, Span) :-
    bound_span(Span, 1, 2, Network).

regions_balance(Graph, Network) :-
    Network = network(_, _, Count, _, _),
    compound_name_arity(Colours, colours, Count),
    numlist(1, Count, Islands),
    maplist(region_balances(walk(Graph, Network, Colours)), Islands).

% A region is region(Surplus, Kind): what one colour misses more than the
% other, and `even` if the colours alternate, `odd` if not, `free` if an
% island there has any number.
region_balances(Walk, Island) :-
    colour(Walk, 1, Island, region(0, even), region(Surplus, Kind)),
    (   Kind == even
    ->  Surplus =:= 0
    ;   Kind == odd
    ->  Surplus mod 2 =:= 0
    ;   true
    ).

colour(Walk, Colour, Island, region(Surplus0, Kind0), Region) :-
    Walk = walk(Graph, Network, Colours),
    arg(Island, Colours, Known),
    (   var(Known)
    ->  Known = Colour,
        Graph = graph(Islands, _),
        arg(Island, Islands, island(N, _, _)),
        (   N == any
        ->  Region1 = region(Surplus0, free)
        ;   Surplus is Surplus0 + Colour * N,
            Region1 = region(Surplus, Kind0)
        ),
        ways(Graph, Network, Island, Ways),
        foldl(colour_way(Walk, Colour), Ways, Region1, Region)
    ;   Known =\= Colour,
        Kind0 == even
    ->  Region = region(Surplus0, odd)
    ;   Region = region(Surplus0, Kind0)
    ).

colour_way(Walk, Colour, way(_, span(Low, High, _, _, _, _, _), Other), region(Surplus0, Kind), Region) :-
    Surplus is Surplus0 - Colour * Low,
    (   Low =:= High
    ->  Region = region(Surplus, Kind)
    ;   Opposite is -Colour,
        colour(Walk, Opposite, Other, region(Surplus, Kind), Region)
    ).
