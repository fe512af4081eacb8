:- module(hashi_bounds, [new_network/3, bound_span/4, lately_blamed/2]).
:- set_prolog_flag(optimise, true).

/** <module> Hashi's propagator: bounds on every link, and groups of joined islands

An island's number bounds each of its links by what the others must and can
take. A link that gains its first bridge closes those that it crosses, and
unites two groups. Each group keeps a tally of its links that are in doubt:
with one left that link is built, and with none the group is cut off.

The records refer to each other, and change by setarg/3:

    network(Nodes, Spans, IslandCount, Decided, Ring)  Decided: spans, the latest first
    node(Least, Most, Span1, Span2, Span3, Span4, Group)
    span(Low, High, Node1, Node2, CrossedSpans, Number, Memory)
    group(Parent, Size, Doubts)                        Parent is `root` or a group
    memory(Blame, BestValue)                           outlives backtracking

A span is a link's record. Doubts adds up (Number << 20) + 1 over a group's links
in doubt, so it both counts them and names the last one left.

A failure adds blame to every span on the chain of changes that led to it.
The Ring holds the numbers of the last few of those, after a count of them all.
*/

%!  new_network(+Graph, +Masks:list(integer), -Network) is semidet.
%
%   Network is Graph, with each link within its mask, after propagation.

new_network(graph(Islands, Links), Masks, Network) :-
    compound_name_arguments(Islands, _, IslandList),
    compound_name_arguments(Links, _, LinkList),
    compound_name_arity(Islands, _, IslandCount),
    compound_name_arity(Links, _, LinkCount),
    compound_name_arity(Nodes, nodes, IslandCount),
    compound_name_arity(Spans, spans, LinkCount),
    Network = network(Nodes, Spans, IslandCount, [], ring(0, 0,0,0,0, 0,0,0,0, 0,0,0,0, 0,0,0,0)),
    new_spans(LinkList, 1, Nodes, Spans),
    Absent = span(0, 0, none, none, [], 0, memory(0, 0)),
    compound_name_arguments(Nodes, _, NodeList),
    new_nodes(IslandList, NodeList, Spans, Absent),
    revise_all(NodeList, Network),
    compound_name_arguments(Spans, _, SpanList),
    bound_all(Masks, SpanList, Network).

new_spans([], _, _, _).
new_spans([link(One, Other, Crossed)|Links], Number, Nodes, Spans) :-
    arg(One, Nodes, Node1),
    arg(Other, Nodes, Node2),
    numbered(Crossed, Spans, CrossedSpans),
    arg(Number, Spans, span(0, 2, Node1, Node2, CrossedSpans, Number, memory(0, 1))),
    Next is Number + 1,
    new_spans(Links, Next, Nodes, Spans).

numbered([], _, []).
numbered([Number|Numbers], Spans, [Span|Others]) :-
    arg(Number, Spans, Span),
    numbered(Numbers, Spans, Others).

new_nodes([], [], _, _).
new_nodes([island(N, _, Numbers)|Islands], [Node|Nodes], Spans, Absent) :-
    (   N == any
    ->  Least = 1, Most = 8
    ;   Least = N, Most = N
    ),
    sides(Numbers, Spans, [Absent, Absent, Absent, Absent], [S1, S2, S3, S4|_], 0, Doubts),
    Node = node(Least, Most, S1, S2, S3, S4, group(root, 1, Doubts)),
    new_nodes(Islands, Nodes, Spans, Absent).

sides([], _, Sides, Sides, Doubts, Doubts).
sides([Number|Numbers], Spans, Sides0, Sides, Doubts0, Doubts) :-
    arg(Number, Spans, Span),
    Doubts1 is Doubts0 + (Number << 20) + 1,
    sides(Numbers, Spans, [Span|Sides0], Sides, Doubts1, Doubts).

revise_all([], _).
revise_all([Node|Nodes], Network) :-
    revise(Node, Network),
    revise_all(Nodes, Network).

bound_all([], [], _).
bound_all([Mask|Masks], [Span|Spans], Network) :-
    (   Mask == 0b111
    ->  true
    ;   Low is lsb(Mask),
        High is msb(Mask),
        bound_span(Span, Low, High, Network)
    ),
    bound_all(Masks, Spans, Network).

revise(Node, Network) :-
    Node = node(Least, Most, S1, S2, S3, S4, _),
    S1 = span(L1, H1, _, _, _, _, _),
    S2 = span(L2, H2, _, _, _, _, _),
    S3 = span(L3, H3, _, _, _, _, _),
    S4 = span(L4, H4, _, _, _, _, _),
    Room is Most - L1 - L2 - L3 - L4,
    Slack is H1 + H2 + H3 + H4 - Least,
    Tight is min(Room, Slack),
    (   Tight >= 2
    ->  true
    ;   Tight >= 0
    ->  ( H1 - L1 > Tight -> squeeze(S1, L1, H1, Room, Slack, Node, Network) ; true ),
        ( H2 - L2 > Tight -> squeeze(S2, L2, H2, Room, Slack, Node, Network) ; true ),
        ( H3 - L3 > Tight -> squeeze(S3, L3, H3, Room, Slack, Node, Network) ; true ),
        ( H4 - L4 > Tight -> squeeze(S4, L4, H4, Room, Slack, Node, Network) ; true )
    ;   blame(S1, Network), blame(S2, Network), blame(S3, Network), blame(S4, Network),
        fail
    ).

squeeze(Span, Low0, High0, Room, Slack, Node, Network) :-
    Low is High0 - Slack,
    High is Low0 + Room,
    bound(Span, Low, High, Node, Network).

%!  bound_span(+Span, +Low:integer, +High:integer, +Network) is semidet.
%
%   Span has from Low to High bridges. Propagate that.

bound_span(Span, Low, High, Network) :-
    bound(Span, Low, High, none, Network).

% The node that is the Cause of the change need not look at it again.
bound(Span, AtLeast, AtMost, Cause, Network) :-
    Span = span(Low0, High0, Node1, Node2, Crossed, Number, _),
    (   AtLeast =< Low0,
        AtMost >= High0
    ->  true
    ;   Low is max(Low0, AtLeast),
        High is min(High0, AtMost),
        Low =< High,
        setarg(1, Span, Low),
        setarg(2, Span, High),
        (   Low =:= High
        ->  Network = network(_, _, _, Decided, _),
            setarg(4, Network, [Span|Decided])
        ;   true
        ),
        (   High =:= 0
        ->  separate(Node1, Node2, Number, Network)
        ;   Low > 0, Low0 =:= 0
        ->  unite(Node1, Node2, Number, Network),
            close_all(Crossed, Network)
        ;   true
        ),
        ( same_term(Node1, Cause) -> true ; revise(Node1, Network) ),
        ( same_term(Node2, Cause) -> true ; revise(Node2, Network) )
    ->  true
    ;   blame(Span, Network),
        fail
    ).

close_all([], _).
close_all([Span|Spans], Network) :-
    bound(Span, 0, 0, none, Network),
    close_all(Spans, Network).

blame(span(_, _, _, _, _, Number, Memory), network(_, _, _, _, Ring)) :-
    (   Number =:= 0
    ->  true
    ;   Memory = memory(Blame0, _),
        Blame is Blame0 + 1000,
        nb_setarg(1, Memory, Blame),
        arg(1, Ring, Count0),
        Count is Count0 + 1,
        nb_setarg(1, Ring, Count),
        Slot is Count mod 16 + 2,
        nb_setarg(Slot, Ring, Number)
    ).

%!  lately_blamed(+Network, -Span) is semidet.
%
%   Span is the undecided span that was blamed last, if there is one in the ring.

lately_blamed(network(_, Spans, _, _, Ring), Span) :-
    arg(1, Ring, Count),
    Oldest is max(1, Count - 15),
    undecided_in_ring(Count, Oldest, Ring, Spans, Span).

undecided_in_ring(Turn, Oldest, Ring, Spans, Span) :-
    Turn >= Oldest,
    Slot is Turn mod 16 + 2,
    arg(Slot, Ring, Number),
    arg(Number, Spans, Blamed),
    Blamed = span(Low, High, _, _, _, _, _),
    (   Low < High
    ->  Span = Blamed
    ;   Earlier is Turn - 1,
        undecided_in_ring(Earlier, Oldest, Ring, Spans, Span)
    ).

root(Group, Root) :-
    Group = group(Parent, _, _),
    (   Parent == root
    ->  Root = Group
    ;   root(Parent, Root)
    ).

separate(node(_, _, _, _, _, _, Group1), node(_, _, _, _, _, _, Group2), Number, Network) :-
    root(Group1, Root1),
    root(Group2, Root2),
    Settled is (Number << 20) + 1,
    settle(Root1, Settled),
    settle(Root2, Settled),
    keep_open(Root1, Network),
    keep_open(Root2, Network).

settle(Root, Settled) :-
    Root = group(_, _, Before),
    Doubts is Before - Settled,
    setarg(3, Root, Doubts).

unite(node(_, _, _, _, _, _, Group1), node(_, _, _, _, _, _, Group2), Number, Network) :-
    root(Group1, Root1),
    root(Group2, Root2),
    Root1 = group(_, Size1, Doubts1),
    Root2 = group(_, Size2, Doubts2),
    (   same_term(Root1, Root2)
    ->  Root = Root1,
        Doubts is Doubts1 - (Number << 21) - 2
    ;   ( Size1 >= Size2 -> Root = Root1, Child = Root2 ; Root = Root2, Child = Root1 ),
        Size is Size1 + Size2,
        Doubts is Doubts1 + Doubts2 - (Number << 21) - 2,
        setarg(1, Child, Root),
        setarg(2, Root, Size)
    ),
    setarg(3, Root, Doubts),
    keep_open(Root, Network).

keep_open(group(Parent, Size, Doubts), Network) :-
    (   Doubts /\ 0xFFFFF > 1
    ->  true
    ;   Network = network(_, Spans, IslandCount, _, _),
        (   ( Size =:= IslandCount ; Parent \== root )
        ->  true
        ;   Number is Doubts >> 20,
            arg(Number, Spans, WayOut),
            bound(WayOut, 1, 2, none, Network)
        )
    ).
