:- module(hashi_bounds, [new_network/2, all_links/2, narrow_link/4, last_conflict/2]).
:- use_module(library(record)).
:- use_module('../core/records').
:- set_prolog_flag(optimise, true).

/** <module> Hashi's propagator: bounds on every link, and union-find on the islands

Each link has a lowest and a highest number of bridges. Four rules narrow them:

  - An island's number bounds each of its links by what its other links must
    and can take.
  - A link that gets its first bridge closes the links that it crosses.
  - Islands that bridges already join form a group. An exit of a group is one
    of its links that has no bridge yet but may get one. A group with one exit
    left must use it, and a group with none is cut off from the rest.
  - Two groups that each lack only one bridge end must not be joined, unless
    they are the last two: together they would be cut off.

The records below refer to each other and are changed in place. Backtracking
restores them, except for what the search learns from failures.
*/

% `links` and `islands` have an argument for each, and `size` counts the islands.
% `decided` lists the links whose count is known, the latest first. `conflicts`
% first counts the times that a link took part in a failure. Its other 16
% arguments are a ring buffer of the numbers of the latest such links.
:- record network(links, islands, size, decided, conflicts).

% `crossed` lists the links that this one crosses.
:- record link(low, high, island1, island2, crossed, number, history).

% What the search has learnt about a link: its weight, which grows with each
% failure that it takes part in, and its saved phase, the count to try first.
:- record history(weight, phase).

% An island has from `least` to `most` bridges. If it has fewer than four
% neighbours, its other links are a dummy that holds no bridge. `tally` is a tally
% of this island alone.
:- record island(least, most, link1, link2, link3, link4, group, tally).

% A node of the union-find forest. `parent` is another group, or `root`. At a root,
% `exits` is a tally of the exits of the group's islands, and `ends` is a tally of
% its islands, each once for every bridge end that it may still take.
%
% A tally adds up (Number << 20) + 1 for each of its items. So its low 20 bits
% count the items, and when only one is left, the other bits are its number.
:- record group(parent, size, exits, ends).

goal_expansion(Goal, Inline) :-
    inline_accessor(hashi_bounds, Goal, Inline).

%!  new_network(+Graph, -Network) is semidet.
%
%   Network is Graph after propagation.

new_network(graph(Vertices, Edges), Network) :-
    compound_name_arguments(Vertices, _, VertexList),
    compound_name_arguments(Edges, _, EdgeList),
    compound_name_arity(Vertices, _, Size),
    compound_name_arity(Edges, _, LinkCount),
    compound_name_arity(Islands, islands, Size),
    compound_name_arity(Links, links, LinkCount),
    Network = network(Links, Islands, Size, [], conflicts(0, 0,0,0,0, 0,0,0,0, 0,0,0,0, 0,0,0,0)),
    new_links(EdgeList, 1, Islands, Links),
    Dummy = link(0, 0, none, none, [], 0, history(0, 0)),
    compound_name_arguments(Islands, _, IslandList),
    new_islands(VertexList, 1, IslandList, Links, Dummy),
    revise_all(IslandList, Network),
    (   Size > 2
    ->  all_links(Network, LinkList),
        isolate_no_pair(LinkList, Network)
    ;   true
    ).

new_links([], _, _, _).
new_links([link(One, Other, CrossedNumbers)|Edges], Number, Islands, Links) :-
    arg(One, Islands, Island1),
    arg(Other, Islands, Island2),
    numbered(CrossedNumbers, Links, Crossed),
    arg(Number, Links, link(0, 2, Island1, Island2, Crossed, Number, history(0, 1))),
    Next is Number + 1,
    new_links(Edges, Next, Islands, Links).

numbered([], _, []).
numbered([Number|Numbers], Links, [Link|Others]) :-
    arg(Number, Links, Link),
    numbered(Numbers, Links, Others).

new_islands([], _, [], _, _).
new_islands([island(N, _, Numbers)|Vertices], Number, [Island|Islands], Links, Dummy) :-
    (   N == any
    ->  Least = 1, Most = 8
    ;   Least = N, Most = N
    ),
    add_links(Numbers, Links, [Dummy, Dummy, Dummy, Dummy], [Link1, Link2, Link3, Link4|_], 0, Exits),
    Tally is (Number << 20) + 1,
    Ends is Most * Tally,
    Island = island(Least, Most, Link1, Link2, Link3, Link4, group(root, 1, Exits, Ends), Tally),
    Next is Number + 1,
    new_islands(Vertices, Next, Islands, Links, Dummy).

add_links([], _, Own, Own, Exits, Exits).
add_links([Number|Numbers], Links, Own0, Own, Exits0, Exits) :-
    arg(Number, Links, Link),
    Exits1 is Exits0 + (Number << 20) + 1,
    add_links(Numbers, Links, [Link|Own0], Own, Exits1, Exits).

revise_all([], _).
revise_all([Island|Islands], Network) :-
    revise(Island, Network),
    revise_all(Islands, Network).

% Two 1s, or two 2s, that used each other up would be cut off from the rest.
isolate_no_pair([], _).
isolate_no_pair([Link|Links], Network) :-
    link_island1(Link, Island1),
    link_island2(Link, Island2),
    island_most(Island1, Most1),
    island_most(Island2, Most2),
    (   Most1 =< 2,
        Most1 =:= Most2
    ->  High is Most1 - 1,
        narrow_link(Link, 0, High, Network)
    ;   true
    ),
    isolate_no_pair(Links, Network).

%!  all_links(+Network, -Links:list) is det.
%
%   Links are the link records of Network, by number.

all_links(Network, List) :-
    network_links(Network, Links),
    compound_name_arguments(Links, _, List).

% Room is how many bridges the island can take beyond its links' lows, and Slack
% how many of their highs it can do without. No link's range can be wider than either.
revise(Island, Network) :-
    island_least(Island, Least),
    island_most(Island, Most),
    island_link1(Island, Link1),
    island_link2(Island, Link2),
    island_link3(Island, Link3),
    island_link4(Island, Link4),
    link_low(Link1, L1), link_high(Link1, H1),
    link_low(Link2, L2), link_high(Link2, H2),
    link_low(Link3, L3), link_high(Link3, H3),
    link_low(Link4, L4), link_high(Link4, H4),
    Room is Most - L1 - L2 - L3 - L4,
    Slack is H1 + H2 + H3 + H4 - Least,
    Widest is min(Room, Slack),
    (   Widest >= 2
    ->  true
    ;   Widest >= 0
    ->  ( H1 - L1 > Widest -> squeeze(Link1, L1, H1, Room, Slack, Island, Network) ; true ),
        ( H2 - L2 > Widest -> squeeze(Link2, L2, H2, Room, Slack, Island, Network) ; true ),
        ( H3 - L3 > Widest -> squeeze(Link3, L3, H3, Room, Slack, Island, Network) ; true ),
        ( H4 - L4 > Widest -> squeeze(Link4, L4, H4, Room, Slack, Island, Network) ; true )
    ;   blame(Link1, Network), blame(Link2, Network), blame(Link3, Network), blame(Link4, Network),
        fail
    ).

squeeze(Link, Low0, High0, Room, Slack, Island, Network) :-
    Low is High0 - Slack,
    High is Low0 + Room,
    narrow(Link, Low, High, Island, Network).

%!  narrow_link(+Link, +Low:integer, +High:integer, +Network) is semidet.
%
%   Link has from Low to High bridges. Propagate that.

narrow_link(Link, Low, High, Network) :-
    narrow(Link, Low, High, none, Network).

% Cause is the island that asks for the change, so it need not be revised again.
% If propagation fails, every link on the chain of changes that led there is blamed.
narrow(Link, AtLeast, AtMost, Cause, Network) :-
    link_low(Link, Low0),
    link_high(Link, High0),
    link_island1(Link, Island1),
    link_island2(Link, Island2),
    link_crossed(Link, Crossed),
    link_number(Link, Number),
    (   AtLeast =< Low0,
        AtMost >= High0
    ->  true
    ;   ( AtLeast > Low0 -> Low = AtLeast, set_low_of_link(Low, Link) ; Low = Low0 ),
        ( AtMost < High0 -> High = AtMost, set_high_of_link(High, Link) ; High = High0 ),
        (   Low < High
        ->  true
        ;   Low =:= High,
            network_decided(Network, Decided),
            set_decided_of_network([Link|Decided], Network)
        ),
        (   High =:= 0
        ->  separate(Island1, Island2, Number, Network)
        ;   Low > 0, Low0 =:= 0
        ->  unite(Island1, Island2, Number, Low, Network),
            close_all(Crossed, Network)
        ;   Low > Low0
        ->  second_bridge(Island1, Island2, Network)
        ;   true
        ),
        (   same_term(Island1, Cause)
        ->  revise(Island2, Network)
        ;   revise(Island1, Network),
            ( same_term(Island2, Cause) -> true ; revise(Island2, Network) )
        )
    ->  true
    ;   blame(Link, Network),
        fail
    ).

close_all([], _).
close_all([Link|Links], Network) :-
    narrow(Link, 0, 0, none, Network),
    close_all(Links, Network).

blame(Link, Network) :-
    link_number(Link, Number),
    link_history(Link, History),
    (   Number =:= 0
    ->  true
    ;   history_weight(History, Weight0),
        Weight is Weight0 + 1000,
        nb_set_weight_of_history(Weight, History),
        network_conflicts(Network, Conflicts),
        arg(1, Conflicts, Count0),
        Count is Count0 + 1,
        nb_setarg(1, Conflicts, Count),
        Slot is Count mod 16 + 2,
        nb_setarg(Slot, Conflicts, Number)
    ).

%!  last_conflict(+Network, -Link) is semidet.
%
%   Link is the undecided link that was blamed last, if it is among the latest 16.

last_conflict(Network, Link) :-
    network_links(Network, Links),
    network_conflicts(Network, Conflicts),
    arg(1, Conflicts, Count),
    Oldest is max(1, Count - 15),
    undecided_conflict(Count, Oldest, Conflicts, Links, Link).

undecided_conflict(Turn, Oldest, Conflicts, Links, Link) :-
    Turn >= Oldest,
    Slot is Turn mod 16 + 2,
    arg(Slot, Conflicts, Number),
    arg(Number, Links, Blamed),
    link_low(Blamed, Low),
    link_high(Blamed, High),
    (   Low < High
    ->  Link = Blamed
    ;   Earlier is Turn - 1,
        undecided_conflict(Earlier, Oldest, Conflicts, Links, Link)
    ).

root(Group, Root) :-
    group_parent(Group, Parent),
    (   Parent == root
    ->  Root = Group
    ;   root(Parent, Root)
    ).

% The link with this Number gets no bridge, so each of its ends loses an exit.
separate(Island1, Island2, Number, Network) :-
    island_group(Island1, Group1),
    island_group(Island2, Group2),
    root(Group1, Root1),
    root(Group2, Root2),
    remove_exit(Root1, Number),
    remove_exit(Root2, Number),
    keep_an_exit(Root1, Network),
    keep_an_exit(Root2, Network).

remove_exit(Root, Number) :-
    group_exits(Root, Before),
    Exits is Before - (Number << 20) - 1,
    set_exits_of_group(Exits, Root).

% The link with this Number gets its first Bridges, one or two. This is union by size.
unite(Island1, Island2, Number, Bridges, Network) :-
    island_group(Island1, Group1), island_tally(Island1, Tally1),
    island_group(Island2, Group2), island_tally(Island2, Tally2),
    root(Group1, Root1),
    root(Group2, Root2),
    group_size(Root1, Size1), group_exits(Root1, Exits1), group_ends(Root1, Ends1),
    group_size(Root2, Size2), group_exits(Root2, Exits2), group_ends(Root2, Ends2),
    BothEnds is 2 * ((Number << 20) + 1),
    (   Exits1 =:= Exits2,
        same_term(Root1, Root2)
    ->  Root = Root1,
        Ends is Ends1 - Bridges * (Tally1 + Tally2),
        Exits is Exits1 - BothEnds
    ;   ( Size1 >= Size2 -> Root = Root1, Child = Root2 ; Root = Root2, Child = Root1 ),
        Size is Size1 + Size2,
        Ends is Ends1 + Ends2 - Bridges * (Tally1 + Tally2),
        Exits is Exits1 + Exits2 - BothEnds,
        set_parent_of_group(Root, Child),
        set_size_of_group(Size, Root)
    ),
    set_exits_of_group(Exits, Root),
    set_ends_of_group(Ends, Root),
    keep_an_exit(Root, Network),
    keep_last_end(Ends, Network).

second_bridge(Island1, Island2, Network) :-
    island_group(Island1, Group),
    island_tally(Island1, Tally1),
    island_tally(Island2, Tally2),
    root(Group, Root),
    group_ends(Root, Before),
    Ends is Before - Tally1 - Tally2,
    set_ends_of_group(Ends, Root),
    keep_last_end(Ends, Network).

% If a group has one end left, look at the links of the island that has it.
% The tally is wrong only while some island has too many bridges, and then we may fail.
keep_last_end(Ends, Network) :-
    (   Ends /\ 0xFFFFF =:= 1
    ->  Number is Ends >> 20,
        Number > 0,
        network_islands(Network, Islands),
        arg(Number, Islands, Island),
        island_link1(Island, Link1),
        island_link2(Island, Link2),
        island_link3(Island, Link3),
        island_link4(Island, Link4),
        close_dead_ends([Link1, Link2, Link3, Link4], Network)
    ;   true
    ).

close_dead_ends([], _).
close_dead_ends([Link|Links], Network) :-
    (   is_dead_end(Link, Network)
    ->  narrow_link(Link, 0, 0, Network)
    ;   true
    ),
    close_dead_ends(Links, Network).

% A first bridge on Link would take the last ends of both its groups, and leave some islands out.
is_dead_end(Link, Network) :-
    link_low(Link, Low),
    link_high(Link, High),
    link_island1(Link, Island1),
    link_island2(Link, Island2),
    Low =:= 0,
    High > 0,
    island_group(Island1, Group1),
    island_group(Island2, Group2),
    root(Group1, Root1),
    root(Group2, Root2),
    group_size(Root1, Size1), group_ends(Root1, Ends1),
    group_size(Root2, Size2), group_ends(Root2, Ends2),
    (Ends1 + Ends2) /\ 0xFFFFF =:= 2,
    network_size(Network, AllIslands),
    Size1 + Size2 < AllIslands.

% Propagation may have merged Group into another since it was looked up.
% With no exit, Number is 0, and arg/3 fails.
keep_an_exit(Group, Network) :-
    group_parent(Group, Parent),
    group_size(Group, Size),
    group_exits(Group, Exits),
    (   Exits /\ 0xFFFFF > 1
    ->  true
    ;   network_links(Network, Links),
        network_size(Network, AllIslands),
        (   ( Size =:= AllIslands ; Parent \== root )
        ->  true
        ;   Number is Exits >> 20,
            arg(Number, Links, Exit),
            narrow(Exit, 1, 2, none, Network)
        )
    ).
