:- module(hashi_review, [review/2]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module('../core/records').
:- use_module(bounds).
:- use_module(graph).
:- set_prolog_flag(optimise, true).

/** <module> Reasoning about the whole network, when the search is slow

Search would take exponential time to notice these, and they cost too much to
check after every decision:

  - Cut edges. The links that are still open must join all islands, so one that
    is the only way between two parts must get a bridge.
  - Probing. If giving a link its low or its high fails by propagation alone,
    that count is wrong.
  - Parity. A bridge has two ends, so in a region of undecided links the missing
    ends are even in number. If its islands alternate in two colours, each
    colour misses as many as the other.
*/

goal_expansion(Goal, Inline) :-
    inline_accessor(hashi_bounds, Goal, Inline).

%!  review(+Graph, +Network) is semidet.
%
%   Tighten Network by all three arguments.

review(Graph, Network) :-
    build_cut_edges(Graph, Network),
    all_links(Network, Links),
    maplist(probe(Network), Links),
    regions_balance(Graph, Network).

probe(Network, Link) :-
    link_low(Link, Low),
    link_high(Link, High),
    (   Low =:= High
    ->  true
    ;   \+ narrow_link(Link, Low, Low, Network)
    ->  More is Low + 1,
        narrow_link(Link, More, High, Network)
    ;   \+ narrow_link(Link, High, High, Network)
    ->  Fewer is High - 1,
        narrow_link(Link, Low, Fewer, Network)
    ;   true
    ).

% Edges has Link-Neighbour for each link of the island with this number.
edges(Graph, Network, Island, Edges) :-
    Graph = graph(Islands, _),
    arg(Island, Islands, island(_, _, Numbers)),
    network_links(Network, Links),
    maplist(edge(Graph, Links, Island), Numbers, Edges).

edge(Graph, Links, Island, Number, Link-Neighbour) :-
    other_end(Graph, Number, Island, Neighbour),
    arg(Number, Links, Link).

% This is Tarjan's depth-first search. Argument I of Depths is the depth of island
% I in the search tree, so one that is still unbound at the end cannot be reached.
build_cut_edges(Graph, Network) :-
    network_size(Network, Size),
    compound_name_arity(Depths, depths, Size),
    visit(walk(Graph, Network, Depths), 1, 0, 1, _, Cuts, []),
    ground(Depths),
    maplist(build(Network), Cuts).

% The search came to Island by link number Via. Reach is the least depth to which
% some other link leads from its subtree. If that is below the parent, Via is a cut edge.
visit(Walk, Island, Via, Depth, Reach, Cuts0, Cuts) :-
    Walk = walk(Graph, Network, Depths),
    arg(Island, Depths, Depth),
    edges(Graph, Network, Island, Edges),
    foldl(follow(Walk, Via, Depth), Edges, Depth-Cuts0, Reach-Cuts).

follow(Walk, Via, Depth, Link-Neighbour, Reach0-Cuts0, Reach-Cuts) :-
    Walk = walk(_, _, Depths),
    arg(Neighbour, Depths, ItsDepth),
    link_high(Link, High),
    link_number(Link, Number),
    (   ( Number =:= Via ; High =:= 0 )
    ->  Reach = Reach0,
        Cuts = Cuts0
    ;   nonvar(ItsDepth)
    ->  Reach is min(Reach0, ItsDepth),
        Cuts = Cuts0
    ;   Deeper is Depth + 1,
        visit(Walk, Neighbour, Number, Deeper, ItsReach, Cuts0, Cuts1),
        ( ItsReach > Depth -> Cuts1 = [Link|Cuts] ; Cuts1 = Cuts ),
        Reach is min(Reach0, ItsReach)
    ).

build(Network, Link) :-
    narrow_link(Link, 1, 2, Network).

regions_balance(Graph, Network) :-
    network_size(Network, Size),
    compound_name_arity(Colours, colours, Size),
    numlist(1, Size, Islands),
    maplist(region_balances(walk(Graph, Network, Colours)), Islands).

% We colour a region 1 and -1 by turns, and describe it as region(Surplus, Kind).
% Surplus is how many more ends the first colour misses than the second. Kind is
% `bipartite`, or `odd_cycle` if two neighbours got one colour, or `unknown` if
% some island may have any number.
region_balances(Walk, Island) :-
    colour(Walk, 1, Island, region(0, bipartite), region(Surplus, Kind)),
    (   Kind == bipartite
    ->  Surplus =:= 0
    ;   Kind == odd_cycle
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
        ->  Region1 = region(Surplus0, unknown)
        ;   Surplus is Surplus0 + Colour * N,
            Region1 = region(Surplus, Kind0)
        ),
        edges(Graph, Network, Island, Edges),
        foldl(colour_across(Walk, Colour), Edges, Region1, Region)
    ;   Known =\= Colour,
        Kind0 == bipartite
    ->  Region = region(Surplus0, odd_cycle)
    ;   Region = region(Surplus0, Kind0)
    ).

% The bridges that a link already has are not missing. Only an undecided link leads on.
colour_across(Walk, Colour, Link-Neighbour, region(Surplus0, Kind), Region) :-
    link_low(Link, Low),
    link_high(Link, High),
    Surplus is Surplus0 - Colour * Low,
    (   Low =:= High
    ->  Region = region(Surplus, Kind)
    ;   Opposite is -Colour,
        colour(Walk, Opposite, Neighbour, region(Surplus, Kind), Region)
    ).
