:- module(hashi_counting, [counting_fault/2]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(graph).
:- set_prolog_flag(optimise, true).

/** <module> Hashi puzzles that counting shows to be impossible

Search would take exponential time to refute these. An island whose number is
`any` counts as 1 to 8.
*/

%!  counting_fault(+Graph, -Why) is semidet.
%
%   Graph has no solution, and Why is one of:
%
%     - odd_sum(Sum): each bridge has two ends, but the numbers add up to an odd Sum.
%     - too_few_bridges(Most, Islands): the numbers allow at Most so many
%       bridges, and joining that many Islands takes one bridge fewer than they are.
%     - unequal_sides(Side, Needs, OtherHas): every link joins an island of Side,
%       a list of their numbers in Graph, to one that is not. So both sides have
%       as many bridge ends. But Side Needs more than the other has at most.
%     - small_side(Side, Most, Islands): every bridge has one end on such a Side,
%       which allows at Most so many. That is too few to join the Islands.

counting_fault(Graph, Why) :-
    graph_islands(Graph, Islands),
    bridge_ends(Islands, Least, Most),
    length(Islands, Count),
    (   Least =:= Most,
        Most mod 2 =:= 1
    ->  Why = odd_sum(Most)
    ;   Bridges is Most // 2,
        Bridges < Count - 1
    ->  Why = too_few_bridges(Bridges, Count)
    ;   two_colouring(Graph, Colours),
        member(Colour, [1, -1]),
        side(Graph, Colours, Colour, Side, Needs, Has),
        Opposite is -Colour,
        side(Graph, Colours, Opposite, _, _, OtherHas),
        (   Needs > OtherHas
        ->  Why = unequal_sides(Side, Needs, OtherHas)
        ;   Has < Count - 1,
            Why = small_side(Side, Has, Count)
        )
    ->  true
    ).

% These islands have from Least to Most bridge ends in all.
bridge_ends(Islands, Least, Most) :-
    bridge_ends(Islands, 0, Least, 0, Most).

bridge_ends([], Least, Least, Most, Most).
bridge_ends([island(N, _, _)|Islands], Least0, Least, Most0, Most) :-
    (   N == any
    ->  Least1 is Least0 + 1,
        Most1 is Most0 + 8
    ;   Least1 is Least0 + N,
        Most1 is Most0 + N
    ),
    bridge_ends(Islands, Least1, Least, Most1, Most).

% Argument I of Colours is 1 or -1, and differs from that of each neighbour of
% island I. This fails if there is no such colouring, or if some island cannot be
% reached from the first. The search is breadth first, so it meets a clash early.
two_colouring(Graph, Colours) :-
    Graph = graph(Islands, _),
    compound_name_arity(Islands, _, Count),
    compound_name_arity(Colours, colours, Count),
    arg(1, Colours, 1),
    colour_outwards([1], -1, Graph, Colours),
    ground(Colours).

colour_outwards([], _, _, _).
colour_outwards([Island|Islands], Colour, Graph, Colours) :-
    foldl(colour_neighbours(Graph, Colours, Colour), [Island|Islands], Next, []),
    Opposite is -Colour,
    colour_outwards(Next, Opposite, Graph, Colours).

% The grammar rules list the islands that had no colour before.
colour_neighbours(Graph, Colours, Colour, Island) -->
    { Graph = graph(Islands, _),
      arg(Island, Islands, island(_, _, Links))
    },
    foldl(colour_neighbour(Graph, Colours, Colour, Island), Links).

colour_neighbour(Graph, Colours, Colour, Island, Link) -->
    { other_end(Graph, Link, Island, Neighbour),
      arg(Neighbour, Colours, Known)
    },
    (   { var(Known) }
    ->  { Known = Colour },
        [Neighbour]
    ;   { Known =:= Colour }
    ).

side(graph(Islands, _), Colours, Colour, Side, Least, Most) :-
    findall(Number, arg(Number, Colours, Colour), Side),
    findall(Island, ( member(Number, Side), arg(Number, Islands, Island) ), OnSide),
    bridge_ends(OnSide, Least, Most).
