:- module(hashi_groups, [island_groups/3, cut_off_groups/3]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(pairs)).

/** <module> Which islands are joined
*/

%!  island_groups(+Graph, +Links:list(integer), -Groups:list(list(integer))) is det.
%
%   Groups are the islands' numbers, parted into those that Links join, with
%   the smallest group first. Joining two islands unifies their labels.

island_groups(graph(Islands, AllLinks), Links, Groups) :-
    compound_name_arity(Islands, _, Count),
    compound_name_arity(Labels, labels, Count),
    maplist(join(AllLinks, Labels), Links),
    compound_name_arguments(Labels, _, LabelList),
    foldl(label_island, LabelList, Pairs, 1, _),
    keysort(Pairs, Sorted),
    group_pairs_by_key(Sorted, Grouped),
    pairs_values(Grouped, Unsorted),
    map_list_to_pairs(length, Unsorted, Sized),
    keysort(Sized, BySize),
    pairs_values(BySize, Groups).

join(AllLinks, Labels, Link) :-
    arg(Link, AllLinks, link(One, Other, _)),
    arg(One, Labels, Label),
    arg(Other, Labels, Label).

label_island(Label, Label-Island, Island, Next) :-
    ignore(Label = Island),
    Next is Island + 1.

%!  cut_off_groups(+Graph, +Counts:list(integer), -CutOff:list(list(integer))) is det.
%
%   When the links have these Counts of bridges, CutOff are the groups of
%   islands other than the largest.

cut_off_groups(Graph, Counts, CutOff) :-
    findall(Link, ( nth1(Link, Counts, Count), Count > 0 ), Built),
    island_groups(Graph, Built, Groups),
    (   append(Smaller, [_Largest], Groups)
    ->  CutOff = Smaller
    ;   CutOff = []
    ).
