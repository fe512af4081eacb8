:- module(hashi_answers, [answer/3, read_answer/4, complaint/3]).
:- use_module(library(apply)).
:- use_module(library(assoc)).
:- use_module(library(clpfd)).
:- use_module(library(lists)).
:- use_module(library(ordsets)).
:- use_module(library(pairs)).
:- use_module('../core/words').
:- use_module(graph).
:- use_module(groups).

/** <module> Writing and reading a Hashi answer, and saying what is wrong with it

An answer has [[Row1, Column1], [Row2, Column2], Count] for each pair of
islands that bridges join.
*/

%!  answer(+Graph, +Counts:list(integer), -Solution:list) is det.
%
%   Solution is the answer in which the links have these Counts.

answer(Graph, Counts, Solution) :-
    graph_bridges(Graph, Counts, Solution).

%!  read_answer(+Graph, +Solution:list, -Counts:list(integer), -Faults:list(string)) is det.
%
%   Counts are those that Solution gives to the links. Faults name its bridges
%   that lie on no link.

read_answer(Graph, Solution, Counts, Faults) :-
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

%!  complaint(+Name, +Goal, -Text:string) is nondet.
%
%   Text says how an answer breaks that rule of rules.pl.

complaint(at_most_two(ponte(Pos1, Pos2)), Count in _, Text) :-
    sentence('~w bridges join ~w and ~w, and two is the most', [Count, Pos1, Pos2], Text).
complaint(island(Position), sum(Counts, _, N), Text) :-
    sum_list(Counts, Sum),
    counted(Sum, bridge, Has),
    sentence('the ~w at ~w has ~w', [N, Position, Has], Text).
complaint(no_crossing(ponte(A, B), ponte(C, D)), _, Text) :-
    sentence('the bridge from ~w to ~w crosses the one from ~w to ~w', [A, B, C, D], Text).
complaint(connected, when(_, cut_off_groups(Graph, Counts, _)), Text) :-
    cut_off_groups(Graph, Counts, CutOff),
    member([Island|Others], CutOff),
    Graph = graph(Islands, _),
    arg(Island, Islands, island(_, Position, _)),
    length([Island|Others], Size),
    counted(Size, island, Group),
    sentence('the group of ~w at ~w is not connected to the rest', [Group, Position], Text).
