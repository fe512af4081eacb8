:- module(hashi_rules, []).
:- use_module(library(apply)).
:- use_module(library(assoc)).
:- use_module(library(clpfd)).
:- use_module(library(lists)).
:- use_module(library(ordsets)).
:- use_module(library(pairs)).
:- use_module(library(when)).
:- use_module('../core/words').
:- use_module(graph).
:- use_module(groups).

/** <module> The rules of Hashi, in plain CLP(FD)

The unknowns are the numbers of bridges between neighbours. core/puzzles.pl
describes the public predicates.
*/

:- public rules/3, read_answer/4, complaint/3.

rules(Puzzle, Counts, Rules) :-
    hashi_graph(Puzzle, Graph),
    Graph = graph(Islands, Links),
    compound_name_arguments(Links, _, LinkList),
    same_length(LinkList, Counts),
    compound_name_arguments(Bridges, bridges, Counts),
    findall(Link, arg(Link, Links, _), Numbers),
    maplist(pair_rule(Graph), Numbers, Counts, PairRules),
    compound_name_arguments(Islands, _, IslandList),
    maplist(island_rule(Bridges), IslandList, IslandRules),
    findall(One-Other, ( arg(One, Links, link(_, _, Crossed)), member(Other, Crossed), One < Other ), Crossings),
    maplist(crossing_rule(Graph, Bridges), Crossings, CrossingRules),
    Joined = joined-when(ground(Counts), groups(Graph, Bridges, [])),
    append([PairRules, IslandRules, CrossingRules, [Joined]], Rules).

pair_rule(Graph, Link, Count, pair(Pos1, Pos2)-(Count in 0..2)) :-
    link_ends(Graph, Link, Pos1, Pos2).

island_rule(Bridges, island(N, Position, Links), island(Position)-sum(Counts, #=, N)) :-
    maplist(link_count(Bridges), Links, Counts).

crossing_rule(Graph, Bridges, One-Other, crossing(A, B, C, D)-(Count1 #= 0 #\/ Count2 #= 0)) :-
    link_ends(Graph, One, A, B),
    link_ends(Graph, Other, C, D),
    link_count(Bridges, One, Count1),
    link_count(Bridges, Other, Count2).

link_count(Bridges, Link, Count) :-
    arg(Link, Bridges, Count).

% CutOff are the groups of islands other than the largest.
groups(Graph, Bridges, CutOff) :-
    findall(Link, ( arg(Link, Bridges, Count), Count > 0 ), Built),
    island_groups(Graph, Built, Groups),
    ( append(Smaller, [_], Groups) -> CutOff = Smaller ; CutOff = [] ).

read_answer(Puzzle, Solution, Counts, Faults) :-
    hashi_graph(Puzzle, Graph),
    findall(Pos1-Pos2, link_ends(Graph, _, Pos1, Pos2), Pairs),
    maplist(keyed_bridge, Solution, Keyed),
    keysort(Keyed, Sorted),
    group_pairs_by_key(Sorted, Grouped),
    list_to_assoc(Grouped, Listed),
    maplist(listed_count(Listed), Pairs, Counts),
    pairs_keys(Grouped, Joined),
    sort(Pairs, Neighbours),
    ord_subtract(Joined, Neighbours, Strangers),
    maplist(stray_bridge, Strangers, Faults).

keyed_bridge([[Row1, Column1], [Row2, Column2], Count], Pos1-Pos2-Count) :-
    msort([(Row1, Column1), (Row2, Column2)], [Pos1, Pos2]).

listed_count(Listed, Pair, Count) :-
    (   get_assoc(Pair, Listed, Counts)
    ->  sum_list(Counts, Count)
    ;   Count = 0
    ).

stray_bridge(Pos1-Pos2, Text) :-
    sentence('a bridge joins ~w and ~w, which are not neighbouring islands', [Pos1, Pos2], Text).

complaint(pair(Pos1, Pos2), Count in _, Text) :-
    sentence('~w bridges join ~w and ~w, and two is the most', [Count, Pos1, Pos2], Text).
complaint(island(Position), sum(Counts, _, N), Text) :-
    sum_list(Counts, Sum),
    counted(Sum, bridge, Has),
    sentence('the ~w at ~w has ~w', [N, Position, Has], Text).
complaint(crossing(A, B, C, D), _, Text) :-
    sentence('the bridge from ~w to ~w crosses the one from ~w to ~w', [A, B, C, D], Text).
complaint(joined, when(_, groups(Graph, Bridges, _)), Text) :-
    groups(Graph, Bridges, CutOff),
    member([Island|Others], CutOff),
    Graph = graph(Islands, _),
    arg(Island, Islands, island(_, Position, _)),
    length([Island|Others], Size),
    counted(Size, island, Group),
    sentence('the group of ~w at ~w is not connected to the rest', [Group, Position], Text).
