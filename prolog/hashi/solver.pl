:- module(hashi_solver, []).
:- use_module(library(apply)).
:- use_module(library(pairs)).
:- use_module(library(record)).
:- use_module('../core/records').
:- use_module(bounds).
:- use_module(counting).
:- use_module(failures).
:- use_module(review).
:- use_module(rules, []).
:- set_prolog_flag(optimise, true).

/** <module> Hashi's search: frequent, partial restarts that go straight back to the trouble

It uses three heuristics that are known from SAT and constraint solvers:

  - Last conflict: decide first the links that took part in the latest failures.
  - Weighted degree (wdeg): then take the links that have failed most, with
    old failures fading.
  - Phase saving: give each link the count that it had when the search was
    deepest of late. The parts already solved then fall back into place.

core/protocol.pl describes the public predicates.
*/

% `agenda` lists the links (bounds.pl) that may be undecided, the heaviest first.
% `suspects` does the same for those that were blamed last (failures.pl), as it
% stood after so many `blames`. `best` is the number of decided links to beat, and
% the phases of the first `saved` of those that are now decided have been saved.
:- record state(agenda, suspects, blames, best, saved, network, graph).

goal_expansion(Goal, Inline) :-
    (   inline_accessor(hashi_solver, Goal, Inline)
    ;   inline_accessor(hashi_bounds, Goal, Inline)
    ;   inline_accessor(hashi_failures, Goal, Inline)
    ).

:- public start/2, restrict/3, branch/3, masks/2, strategy/1, restart/2, runs_alone/0.

strategy(restarts(10, 8)).

runs_alone.

start(Graph, state(Agenda, [], 0, 0, Count, Network, Graph)) :-
    \+ counting_fault(Graph, _),
    new_network(Graph, Network),
    network_decided(Network, [Count-_|_]),
    all_links(Network, Agenda).

restrict(State, Number, Mask) :-
    Allowed is Mask /\ 0b111,
    Allowed =\= 0,
    Low is lsb(Allowed),
    High is msb(Allowed),
    state_network(State, Network),
    network_links(Network, Links),
    arg(Number, Links, Link),
    narrow_link(Link, Low, High, Network).

% The decision is whether the link gets more bridges than its low.
branch(State, Number, Mask) :-
    next_link(State, Link),
    save_phases(State),
    link_low(Link, Low),
    link_number(Link, Number),
    link_history(Link, History),
    history_phase(History, Phase),
    UpToLow is (2 << Low) - 1,
    (   Phase > Low
    ->  Mask is \ UpToLow
    ;   Mask = UpToLow
    ).

next_link(State, Link) :-
    state_agenda(State, Agenda0),
    update_suspects(State, Suspects),
    (   Suspects = [First|_]
    ->  Link = First
    ;   skip_decided(Agenda0, Agenda),
        Agenda = [Link|_],
        set_agenda_of_state(Agenda, State)
    ).

update_suspects(State, Suspects) :-
    state_suspects(State, Suspects0),
    state_blames(State, Known),
    state_network(State, Network),
    network_links(Network, Links),
    network_failures(Network, Failures),
    failures_blames(Failures, Blames),
    (   Blames \== Known
    ->  latest_blamed(Failures, Numbers),
        weigh_blamed(Numbers, Links, Weighed),
        heaviest_first(Weighed, Suspects),
        set_blames_of_state(Blames, State),
        set_suspects_of_state(Suspects, State)
    ;   Suspects0 == []
    ->  Suspects = []
    ;   skip_decided(Suspects0, Suspects),
        set_suspects_of_state(Suspects, State)
    ).

% Weighed has Weight-Link for each undecided link that has one of these Numbers.
weigh_blamed([], _, []).
weigh_blamed([Number|Numbers], Links, Weighed) :-
    arg(Number, Links, Link),
    link_low(Link, Low),
    link_high(Link, High),
    link_history(Link, History),
    (   Low == High
    ->  Weighed = Others
    ;   history_weight(History, Weight),
        Weighed = [Weight-Link|Others]
    ),
    weigh_blamed(Numbers, Links, Others).

heaviest_first(Weighed, Links) :-
    sort(1, @>=, Weighed, Sorted),
    pairs_values(Sorted, Links).

skip_decided([], []).
skip_decided([Link|Links], Rest) :-
    link_low(Link, Low),
    link_high(Link, High),
    (   Low == High
    ->  skip_decided(Links, Rest)
    ;   Rest = [Link|Links]
    ).

save_phases(State) :-
    state_best(State, Best),
    state_saved(State, Saved),
    state_network(State, Network),
    network_decided(Network, Decided),
    Decided = [Count-_|_],
    (   Count >= Best
    ->  save_phases_after(Saved, Decided),
        set_saved_of_state(Count, State),
        nb_set_best_of_state(Count, State)
    ;   true
    ).

save_phases_after(Saved, [Place-Link|Earlier]) :-
    (   Place == Saved
    ->  true
    ;   link_low(Link, Count),
        link_history(Link, History),
        nb_set_phase_of_history(Count, History),
        save_phases_after(Saved, Earlier)
    ).

masks(State, Masks) :-
    state_network(State, Network),
    all_links(Network, Links),
    maplist(link_mask, Links, Masks).

link_mask(Link, Mask) :-
    link_low(Link, Low),
    link_high(Link, High),
    Mask is (2 << High) - (1 << Low).

% The number to beat sinks a little, so that the phases cannot stay stuck at a dead end.
% Runs 31, 63, 127 and so on undo the most. Only they get the costly review, and new phases.
restart(State, Run) :-
    state_agenda(State, Agenda0),
    state_best(State, Best),
    state_network(State, Network),
    state_graph(State, Graph),
    (   Run >= 31,
        popcount(Run + 1) =:= 1
    ->  review(Graph, Network),
        maplist(forget_link_phase, Agenda0),
        Lowered = 0
    ;   Lowered is Best * 96 // 100
    ),
    nb_set_best_of_state(Lowered, State),
    weigh_and_fade(Agenda0, Weighed),
    heaviest_first(Weighed, Agenda),
    set_agenda_of_state(Agenda, State).

forget_link_phase(Link) :-
    link_history(Link, History),
    forget_phase(History).

% Weighed has Weight-Link for each undecided link. Its weight then fades by a fifth.
weigh_and_fade([], []).
weigh_and_fade([Link|Links], Weighed) :-
    link_low(Link, Low),
    link_high(Link, High),
    link_history(Link, History),
    (   Low == High
    ->  Weighed = Others
    ;   history_weight(History, Weight),
        Faded is Weight * 4 // 5,
        nb_set_weight_of_history(Faded, History),
        Weighed = [Weight-Link|Others]
    ),
    weigh_and_fade(Links, Others).
