:- module(hashi_rules, [hashi/2]).
:- use_module(library(apply)).
:- use_module(library(clpfd)).
:- use_module(library(lists)).
:- use_module(library(pairs)).
:- use_module(library(when)).
:- use_module('../core/named_rules').
:- use_module(answers).             % answer/3, read_answer/4 and complaint/3
:- use_module(graph).
:- use_module(groups).

/** <module> The rules of Hashi, in plain CLP(FD)

Neighbouring islands are joined by 0, 1 or 2 bridges. Each island has as many
bridges as its number, no two bridges cross, and all islands are connected.

    ?- hashi([[2,_,3], [_,_,1]], Bridges), pairs_values(Bridges, Counts), label(Counts).
    Bridges = [ponte((1,1),(1,3))-2, ponte((1,3),(2,3))-1].
*/

%!  hashi(+Puzzle:list(list), ?Bridges:list(pair)) is semidet.
%
%   Constrain Bridges, a ponte(Pos1, Pos2)-Count for each pair of neighbours,
%   to solve Puzzle, in which _ or 0 is water. It does not search.

hashi(Puzzle, Bridges) :-
    problem(Puzzle, Graph),
    unknowns(Graph, _, Bridges),
    post_rules(rules(Graph, Bridges)).

% Links are numbered from 1 (graph.pl), and argument I of ByLink is the Ponte-Count of link I.
rules(Graph, Bridges) -->
    { compound_name_arguments(ByLink, links, Bridges),
      graph_islands(Graph, Islands),
      graph_crossings(Graph, Crossings),
      pairs_values(Bridges, Counts)
    },
    foldl(at_most_two, Bridges),
    foldl(island_number(ByLink), Islands),
    foldl(no_crossing(ByLink), Crossings),
    % CLP(FD) has no constraint for this rule, so it is tested when all counts are known.
    [connected - when(ground(Counts), cut_off_groups(Graph, Counts, []))].

at_most_two(Ponte-Count) -->
    [at_most_two(Ponte) - (Count in 0..2)].

island_number(ByLink, island(Number, Position, Links)) -->
    { maplist(link_count(ByLink), Links, Counts) },
    [island(Position) - sum(Counts, #=, Number)].

link_count(ByLink, Link, Count) :-
    arg(Link, ByLink, _-Count).

no_crossing(ByLink, Link1-Link2) -->
    { arg(Link1, ByLink, Ponte1-Count1),
      arg(Link2, ByLink, Ponte2-Count2)
    },
    [no_crossing(Ponte1, Ponte2) - (Count1 #= 0 #\/ Count2 #= 0)].

% The rest connects the rules to pysolve. core/protocol.pl describes it.

problem(Puzzle, Graph) :-
    hashi_graph(Puzzle, Graph).

unknowns(Graph, Counts, Bridges) :-
    findall(ponte(Pos1, Pos2), link_ends(Graph, _, Pos1, Pos2), Pontes),
    pairs_keys_values(Bridges, Pontes, Counts).
