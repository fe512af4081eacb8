:- module(hashi_solver, []).
:- use_module(library(apply)).
:- use_module(library(pairs)).
:- use_module(bounds).
:- use_module(counting).
:- use_module(review).
:- use_module(rules, []).
:- set_prolog_flag(optimise, true).

/** <module> Hashi's search: short runs that start where the trouble is

A dive takes the links of the last failure first, then the most blamed. It gives
each link the value that it had in the deepest dive of late, so the parts
already solved fall back into place and the search repairs the rest.

A state is hashi(Agenda, Network, Graph, Progress). Agenda lists the spans
(bounds.pl) still to decide. Progress is progress(Depth, Seen, Saved, Record):
how many spans this dive has decided, the network's list of them when they
were counted and when their values were last saved, and the depth to beat.
search/search.pl describes the public predicates.
*/

:- public start/2, restrict/3, branch/3, masks/2, strategy/1, restart/2, runs_alone/0.

% Two 1s, or two 2s, that used each other up would be cut off from the rest.
first_masks([], _, _, []).
first_masks([link(One, Other, _)|Links], Islands, Count, [Mask|Masks]) :-
    arg(One, Islands, island(N, _, _)),
    arg(Other, Islands, island(M, _, _)),
    (   N == M, N @=< 2, Count > 2
    ->  Mask is (1 << N) - 1
    ;   Mask = 0b111
    ),
    first_masks(Links, Islands, Count, Masks).

start(Graph, hashi(Agenda, Network, Graph, progress(0, Decided, Decided, 0))) :-
    \+ counting_fault(Graph, _),
    Graph = graph(Islands, Links),
    compound_name_arguments(Links, _, LinkList),
    compound_name_arity(Islands, _, Count),
    first_masks(LinkList, Islands, Count, Masks),
    new_network(Graph, Masks, Network),
    Network = network(_, Spans, _, Decided, _),
    compound_name_arguments(Spans, _, Agenda).

restrict(hashi(_, Network, _, _), Link, Mask) :-
    Allowed is Mask /\ 0b111,
    Allowed =\= 0,
    Low is lsb(Allowed),
    High is msb(Allowed),
    Network = network(_, Spans, _, _, _),
    arg(Link, Spans, Span),
    bound_span(Span, Low, High, Network).

branch(State, Link, Mask) :-
    State = hashi(Agenda0, Network, _, Progress),
    first_undecided(Agenda0, Agenda),
    setarg(1, State, Agenda),
    Network = network(_, _, _, Decided, _),
    note_progress(Progress, Decided),
    ( lately_blamed(Network, Span) -> true ; Agenda = [Span|_] ),
    Span = span(Low, _, _, _, _, Link, memory(_, Best)),
    (   Best > Low
    ->  Mask is -(2 << Low)
    ;   Mask is (2 << Low) - 1
    ).

note_progress(Progress, Decided) :-
    Progress = progress(Depth0, Seen, Saved, Record),
    count_since(Decided, Seen, Depth0, Depth),
    setarg(1, Progress, Depth),
    setarg(2, Progress, Decided),
    (   Depth >= Record
    ->  save_since(Decided, Saved),
        setarg(3, Progress, Decided),
        nb_setarg(4, Progress, Depth)
    ;   true
    ).

count_since(Spans, Seen, Count0, Count) :-
    (   same_term(Spans, Seen)
    ->  Count = Count0
    ;   Spans = [_|Earlier],
        Count1 is Count0 + 1,
        count_since(Earlier, Seen, Count1, Count)
    ).

save_since(Spans, Saved) :-
    (   same_term(Spans, Saved)
    ->  true
    ;   Spans = [span(Value, _, _, _, _, _, Memory)|Earlier],
        nb_setarg(2, Memory, Value),
        save_since(Earlier, Saved)
    ).

first_undecided([Span|Spans], Agenda) :-
    Span = span(Low, High, _, _, _, _, _),
    (   Low < High
    ->  Agenda = [Span|Spans]
    ;   first_undecided(Spans, Agenda)
    ).

masks(hashi(_, network(_, Spans, _, _, _), _, _), Masks) :-
    compound_name_arguments(Spans, _, SpanList),
    maplist(span_mask, SpanList, Masks).

span_mask(span(Low, High, _, _, _, _, _), Mask) :-
    Mask is (2 << High) - (1 << Low).

strategy(restarts(8)).

runs_alone.

restart(State, Run) :-
    State = hashi(Agenda0, Network, Graph, Progress),
    Progress = progress(_, _, _, Record),
    Lowered is Record * 99 // 100,
    nb_setarg(4, Progress, Lowered),
    (   Run >= 8,
        Run /\ (Run - 1) =:= 0
    ->  review(Graph, Network)
    ;   true
    ),
    weigh(Agenda0, Weighed),
    sort(1, @>=, Weighed, Sorted),
    pairs_values(Sorted, Agenda),
    setarg(1, State, Agenda).

weigh([], []).
weigh([Span|Spans], Weighed) :-
    Span = span(Low, High, _, _, _, _, Memory),
    (   Low < High
    ->  Memory = memory(Blame, _),
        Faded is Blame * 9 // 10,
        nb_setarg(1, Memory, Faded),
        Weighed = [Blame-Span|Others]
    ;   Weighed = Others
    ),
    weigh(Spans, Others).
