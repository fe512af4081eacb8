:- module(hashi_solver, []).
:- use_module(library(apply)).
:- use_module(library(pairs)).
:- use_module('../core/search').
:- use_module(bounds).
:- use_module(graph).
:- use_module(review).
:- set_prolog_flag(optimise, true).

/** <module> Hashi's search: short runs that start where the trouble is

Each run takes the links that failed most often first, and gives each link
the value that it had last, so that the parts already solved fall back into
place.

A state is hashi(Agenda, Network, Graph), where Agenda lists the spans
(bounds.pl) still to decide. core/search.pl describes the public predicates.
*/

:- public problem/3, start/3, restrict/3, branch/3, masks/2, strategy/1, restart/2, answer/4, solution/2.

problem(Puzzle, Graph, Masks) :-
    hashi_graph(Puzzle, Graph),
    Graph = graph(Islands, Links),
    compound_name_arguments(Links, _, LinkList),
    compound_name_arity(Islands, _, Count),
    first_masks(LinkList, Islands, Count, Masks).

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

start(Graph, Masks, hashi(Agenda, Network, Graph)) :-
    new_network(Graph, Masks, Network),
    Network = network(_, Spans, _),
    compound_name_arguments(Spans, _, Agenda).

restrict(hashi(_, Network, _), Link, Mask) :-
    Allowed is Mask /\ 0b111,
    Allowed =\= 0,
    Low is lsb(Allowed),
    High is msb(Allowed),
    Network = network(_, Spans, _),
    arg(Link, Spans, Span),
    bound_span(Span, Low, High, Network).

branch(State, Link, Mask) :-
    State = hashi(Agenda0, _, _),
    first_undecided(Agenda0, Agenda),
    setarg(1, State, Agenda),
    Agenda = [span(Low, High, _, _, _, Link, memory(_, Last))|_],
    (   Last > Low
    ->  Mask is -(2 << Low)
    ;   High > Low,
        Mask is (2 << Low) - 1
    ).

first_undecided([Span|Spans], Agenda) :-
    Span = span(Low, High, _, _, _, _, _),
    (   Low < High
    ->  Agenda = [Span|Spans]
    ;   first_undecided(Spans, Agenda)
    ).

masks(hashi(_, network(_, Spans, _), _), Masks) :-
    compound_name_arguments(Spans, _, SpanList),
    maplist(span_mask, SpanList, Masks).

span_mask(span(Low, High, _, _, _, _, _), Mask) :-
    Mask is (2 << High) - (1 << Low).

strategy(restarts(2)).

restart(State, Run) :-
    State = hashi(Agenda0, Network, Graph),
    (   Run >= 16,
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
    Span = span(Low, High, _, _, _, _, memory(Failures, _)),
    (   Low < High
    ->  Weighed = [Failures-Span|Others]
    ;   Weighed = Others
    ),
    weigh(Spans, Others).

answer(_, Graph, Counts, Solution) :-
    graph_bridges(Graph, Counts, Solution).

solution(Puzzle, Solution) :-
    problem(Puzzle, Graph, Masks),
    start(Graph, Masks, State),
    search(hashi_solver, State),
    state_values(hashi_solver, State, Counts),
    graph_bridges(Graph, Counts, Solution).
