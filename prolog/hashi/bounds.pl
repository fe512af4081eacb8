:- module(hashi_bounds, [new_network/2, all_links/2, narrow_link/4]).
:- use_module(library(record)).
:- use_module('../core/records').
:- use_module(failures).
:- set_prolog_flag(optimise, true).

/** <module> Hashi's propagator: bounds on every link, and union-find on the islands

Each link has a lowest and a highest number of bridges. Islands that bridges
already join form a group. Four rules narrow the links:

  - An island's number bounds each of its links by what its other links must
    and can take.
  - A link that gets its first bridge closes the links that it crosses.
  - A group that lacks only one bridge end is a leaf: it will hang from another
    group, and no path leads through it. So two leaves must not be joined, and
    the other groups, the core, must be joined without the help of any leaf.
  - An exit is a link within the core that has no bridge yet but may get one.
    Until the core is one group, a group with one exit left must use it, and a
    group with none is cut off.

The records below refer to each other and are changed in place. Backtracking
restores them, except for what the search learns (failures.pl).
*/

% `links` and `islands` have an argument for each. `size` counts the islands, and
% `core` those that are in no leaf. `decided` has N-Link for the Nth link whose
% count became known, the latest first, and ends with 0-none.
:- record network(links, islands, size, core, decided, failures).

% `crossed` lists the links that this one crosses. `exit` is unbound while the
% link is an exit, and then becomes `no`.
:- record link(low, high, island1, island2, crossed, exit, number, history).

% An island has from `least` to `most` bridges. If it has fewer than four
% neighbours, its other links are a dummy that holds no bridge. `tally` is a tally
% of this island alone.
%
% A tally adds up (Number << 20) + 1 for each of its items. So its low 20 bits
% count the items, and when only one is left, the other bits are its number.
:- record island(tally, group, least, most, link1, link2, link3, link4).

% A node of the union-find forest. `parent` is unbound at a root, and then becomes
% another group, or `leaf`. At a root, `exits` is a tally of the exits of the group's
% islands, and `ends` is a tally of its islands, each once for every bridge end that
% it may still take.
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
    new_failures(Failures),
    Network = network(Links, Islands, Size, Size, [0-none], Failures),
    new_links(EdgeList, 1, Islands, Links),
    Dummy = link(0, 0, none, none, [], no, 0, none),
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
    new_history(History),
    arg(Number, Links, link(0, 2, Island1, Island2, Crossed, _, Number, History)),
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
    Island = island(Tally, group(_, 1, Exits, Ends), Least, Most, Link1, Link2, Link3, Link4),
    Next is Number + 1,
    new_islands(Vertices, Next, Islands, Links, Dummy).

add_links([], _, Own, Own, Exits, Exits).
add_links([Number|Numbers], Links, Own0, Own, Exits0, Exits) :-
    arg(Number, Links, Link),
    Exits1 is Exits0 + (Number << 20) + 1,
    add_links(Numbers, Links, [Link|Own0], Own, Exits1, Exits).

revise_all([], _).
revise_all([Island|Islands], Network) :-
    island_group(Island, Group),
    revise(Island, Network),
    revise_group(Group, Network),
    revise_all(Islands, Network).

% Two 2s that used each other up would be cut off from the rest.
isolate_no_pair([], _).
isolate_no_pair([Link|Links], Network) :-
    link_island1(Link, Island1),
    link_island2(Link, Island2),
    island_most(Island1, Most1),
    island_most(Island2, Most2),
    (   Most1 == 2,
        Most2 == 2
    ->  narrow_link(Link, 0, 1, Network)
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
% So if one is 0 every link is decided, and if one is 1 no link stays at 0 to 2.
revise(Island, Network) :-
    island_tally(Island, Cause),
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
    (   Room == 0
    ->  ( L1 == H1 -> true ; narrow(Link1, L1, L1, Cause, Network) ),
        ( L2 == H2 -> true ; narrow(Link2, L2, L2, Cause, Network) ),
        ( L3 == H3 -> true ; narrow(Link3, L3, L3, Cause, Network) ),
        ( L4 == H4 -> true ; narrow(Link4, L4, L4, Cause, Network) )
    ;   Room > 0,
        Slack is H1 + H2 + H3 + H4 - Least,
        (   Slack == 0
        ->  ( L1 == H1 -> true ; narrow(Link1, H1, H1, Cause, Network) ),
            ( L2 == H2 -> true ; narrow(Link2, H2, H2, Cause, Network) ),
            ( L3 == H3 -> true ; narrow(Link3, H3, H3, Cause, Network) ),
            ( L4 == H4 -> true ; narrow(Link4, H4, H4, Cause, Network) )
        ;   Slack > 1,
            Room > 1
        ->  true
        ;   Slack > 0,
            Low is 2 - Slack,
            ( H1 == 2, L1 == 0 -> narrow(Link1, Low, Room, Cause, Network) ; true ),
            ( H2 == 2, L2 == 0 -> narrow(Link2, Low, Room, Cause, Network) ; true ),
            ( H3 == 2, L3 == 0 -> narrow(Link3, Low, Room, Cause, Network) ; true ),
            ( H4 == 2, L4 == 0 -> narrow(Link4, Low, Room, Cause, Network) ; true )
        )
    ).

%!  narrow_link(+Link, +Low:integer, +High:integer, +Network) is semidet.
%
%   Link has from Low to High bridges. Propagate that.

narrow_link(Link, Low, High, Network) :-
    narrow(Link, Low, High, none, Network).

% Cause is the tally of the island that asks for the change, which need not be revised again.
% If propagation fails, every link on the chain of changes that led there is blamed.
narrow(Link, AtLeast, AtMost, Cause, Network) :-
    link_low(Link, Low0),
    link_high(Link, High0),
    link_island1(Link, Island1),
    link_island2(Link, Island2),
    link_crossed(Link, Crossed),
    island_tally(Island1, Tally1),
    island_tally(Island2, Tally2),
    ( AtLeast > Low0 -> Low = AtLeast ; Low = Low0 ),
    ( AtMost < High0 -> High = AtMost ; High = High0 ),
    (   Low == Low0,
        High == High0
    ->  true
    ;   (   Low == High
        ->  network_decided(Network, Decided),
            Decided = [Count-_|_],
            Place is Count + 1,
            set_decided_of_network([Place-Link|Decided], Network)
        ;   Low < High
        ),
        ( High == High0 -> true ; set_high_of_link(High, Link) ),
        (   High == 0
        ->  remove_exit(Link, Network)
        ;   Low == Low0
        ->  true
        ;   set_low_of_link(Low, Link),
            (   Low0 == 0
            ->  unite(Link, Island1, Island2, Low, Network),
                close_all(Crossed, Network)
            ;   second_bridge(Island1, Island2, Network)
            )
        ),
        ( Tally1 == Cause -> true ; revise(Island1, Network) ),
        ( Tally2 == Cause -> true ; revise(Island2, Network) )
    ->  true
    ;   link_number(Link, Number),
        link_history(Link, History),
        network_failures(Network, Failures),
        blame(Number, History, Failures),
        fail
    ).

close_all([], _).
close_all([Link|Links], Network) :-
    link_high(Link, High),
    ( High == 0 -> true ; narrow(Link, 0, 0, none, Network) ),
    close_all(Links, Network).

% Root is the group at the root of Group's tree, or `leaf`.
root(Group, Root) :-
    group_parent(Group, Parent),
    (   var(Parent)
    ->  Root = Group
    ;   Parent == leaf
    ->  Root = leaf
    ;   root(Parent, Root)
    ).

% Link gets no bridge, or now leads to a leaf.
remove_exit(Link, Network) :-
    link_island1(Link, Island1),
    link_island2(Link, Island2),
    link_exit(Link, Exit),
    link_number(Link, Number),
    (   var(Exit)
    ->  Exit = no,
        Tally is (Number << 20) + 1,
        subtract_exit(Island1, Tally, Root1),
        subtract_exit(Island2, Tally, Root2),
        ( Root1 == leaf -> true ; keep_an_exit(Root1, Network) ),
        ( Root2 == leaf -> true ; keep_an_exit(Root2, Network) )
    ;   true
    ).

subtract_exit(Island, Tally, Root) :-
    island_group(Island, Group),
    root(Group, Root),
    (   Root == leaf
    ->  true
    ;   group_exits(Root, Before),
        Exits is Before - Tally,
        set_exits_of_group(Exits, Root)
    ).

% Link gets its first Bridges, one or two. This is union by size, except that a leaf
% is not merged. Two roots are the same group if their parents are the same variable.
% Between two roots Link must be an exit, unless some island has too many bridges.
unite(Link, Island1, Island2, Bridges, Network) :-
    link_exit(Link, Exit), link_number(Link, Number),
    island_tally(Island1, Tally1), island_group(Island1, Group1),
    island_tally(Island2, Tally2), island_group(Island2, Group2),
    root(Group1, Root1),
    root(Group2, Root2),
    (   Root1 == leaf
    ->  take_ends(Root2, Tally2, Network)
    ;   Root2 == leaf
    ->  take_ends(Root1, Tally1, Network)
    ;   var(Exit),
        Exit = no,
        group_parent(Root1, Parent1), group_size(Root1, Size1), group_exits(Root1, Exits1), group_ends(Root1, Ends1),
        group_parent(Root2, Parent2), group_size(Root2, Size2), group_exits(Root2, Exits2), group_ends(Root2, Ends2),
        (   Parent1 == Parent2
        ->  Root = Root1,
            Ends is Ends1 - Bridges * (Tally1 + Tally2),
            Exits is Exits1 - 2 * ((Number << 20) + 1)
        ;   ( Size1 >= Size2 -> Root = Root1, Parent2 = Root ; Root = Root2, Parent1 = Root ),
            Size is Size1 + Size2,
            Ends is Ends1 + Ends2 - Bridges * (Tally1 + Tally2),
            Exits is Exits1 + Exits2 - 2 * ((Number << 20) + 1),
            set_size_of_group(Size, Root)
        ),
        set_exits_of_group(Exits, Root),
        set_ends_of_group(Ends, Root),
        revise_group(Root, Network)
    ).

second_bridge(Island1, Island2, Network) :-
    island_tally(Island1, Tally1), island_group(Island1, Group),
    island_tally(Island2, Tally2),
    root(Group, Root),
    Both is Tally1 + Tally2,
    take_ends(Root, Both, Network).

% The islands of this Tally each take a bridge end. This fails if Root is `leaf`: the
% bridge would then join two leaves, or take two ends of a leaf that has only one.
take_ends(Root, Tally, Network) :-
    group_ends(Root, Before),
    Ends is Before - Tally,
    set_ends_of_group(Ends, Root),
    revise_group(Root, Network).

% The tally is wrong only while some island has too many bridges, and then we may fail.
% An island with any number need not take its last end, so it makes no leaf.
revise_group(Group, Network) :-
    group_ends(Group, Ends),
    (   Ends /\ 0xFFFFF =:= 1
    ->  Number is Ends >> 20,
        Number > 0,
        network_islands(Network, Islands),
        arg(Number, Islands, Island),
        island_least(Island, Least),
        island_most(Island, Most),
        (   Least == Most
        ->  make_leaf(Group, Island, Network)
        ;   keep_an_exit(Group, Network)
        )
    ;   keep_an_exit(Group, Network)
    ).

% Island has the last end of Group. Propagation may have merged Group into another since
% it was looked up, and the last group of the core stays there.
make_leaf(Group, Island, Network) :-
    group_parent(Group, Parent),
    group_size(Group, Size),
    network_core(Network, Core0),
    (   var(Parent),
        Size < Core0
    ->  Parent = leaf,
        Core is Core0 - Size,
        set_core_of_network(Core, Network),
        island_link1(Island, Link1),
        island_link2(Island, Link2),
        island_link3(Island, Link3),
        island_link4(Island, Link4),
        leave_core(Link1, Network),
        leave_core(Link2, Network),
        leave_core(Link3, Network),
        leave_core(Link4, Network)
    ;   true
    ).

% Link starts in a new leaf. If it is open but was no exit, it ends in a leaf too.
leave_core(Link, Network) :-
    link_low(Link, Low),
    link_high(Link, High),
    link_exit(Link, Exit),
    (   var(Exit)
    ->  remove_exit(Link, Network)
    ;   Low == 0,
        High \== 0
    ->  narrow(Link, 0, 0, none, Network)
    ;   true
    ).

% With no exit, Number is 0, and arg/3 fails.
keep_an_exit(Group, Network) :-
    group_parent(Group, Parent),
    group_size(Group, Size),
    group_exits(Group, Exits),
    (   Exits /\ 0xFFFFF > 1
    ->  true
    ;   network_links(Network, Links),
        network_core(Network, Core),
        (   var(Parent),
            Size < Core
        ->  Number is Exits >> 20,
            arg(Number, Links, Exit),
            narrow(Exit, 1, 2, none, Network)
        ;   true
        )
    ).
