:- module(hashi_solver, []).
:- use_module(library(apply)).
:- use_module(library(pairs)).
:- use_module(library(record)).
:- use_module('../core/records').
:- use_module(bounds).
:- use_module(counting).
:- use_module(review).
:- use_module(rules, []).
:- set_prolog_flag(optimise, true).

/** <module> Hashi's search: frequent restarts that go straight back to the trouble

It uses three heuristics that are known from SAT and constraint solvers:

  - Last conflict: decide first the links that took part in the latest failure.
  - Weighted degree (wdeg): then take the links that have failed most, with
    old failures fading.
  - Phase saving: give each link the count that it had when the search was
    deepest of late. The parts already solved then fall back into place.

core/protocol.pl describes the public predicates.
*/

% `agenda` lists the links (bounds.pl) that may be undecided, the heaviest first.
:- record state(agenda, network, graph, progress).

% `depth` is the number of links decided so far, and `best` the depth to beat.
% `counted` and `saved` are the network's list of decided links as it was when
% they were last counted, and when their phases were last saved.
:- record progress(depth, best, counted, saved).

goal_expansion(Goal, Inline) :-
    (   inline_accessor(hashi_solver, Goal, Inline)
    ;   inline_accessor(hashi_bounds, Goal, Inline)
    ).

:- public start/2, restrict/3, branch/3, masks/2, strategy/1, restart/2, runs_alone/0.

strategy(restarts(8)).

runs_alone.

start(Graph, state(Agenda, Network, Graph, progress(0, 0, Decided, Decided))) :-
    \+ counting_fault(Graph, _),
    new_network(Graph, Network),
    network_decided(Network, Decided),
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
    state_agenda(State, Agenda0),
    state_network(State, Network),
    state_progress(State, Progress),
    skip_decided(Agenda0, Agenda),
    set_agenda_of_state(Agenda, State),
    network_decided(Network, Decided),
    note_progress(Progress, Decided),
    (   last_conflict(Network, Link)
    ->  true
    ;   Agenda = [Link|_]
    ),
    link_low(Link, Low),
    link_number(Link, Number),
    link_history(Link, History),
    history_phase(History, Phase),
    UpToLow is (2 << Low) - 1,
    (   Phase > Low
    ->  Mask is \ UpToLow
    ;   Mask = UpToLow
    ).

skip_decided([Link|Links], Agenda) :-
    link_low(Link, Low),
    link_high(Link, High),
    (   Low < High
    ->  Agenda = [Link|Links]
    ;   skip_decided(Links, Agenda)
    ).

note_progress(Progress, Decided) :-
    progress_depth(Progress, Depth0),
    progress_best(Progress, Best),
    progress_counted(Progress, Counted),
    progress_saved(Progress, Saved),
    count_since(Decided, Counted, Depth0, Depth),
    set_depth_of_progress(Depth, Progress),
    set_counted_of_progress(Decided, Progress),
    (   Depth >= Best
    ->  save_phases_since(Decided, Saved),
        set_saved_of_progress(Decided, Progress),
        nb_set_best_of_progress(Depth, Progress)
    ;   true
    ).

% Earlier is a tail of Links. These two look only at the links in front of it.
count_since(Links, Earlier, Count0, Count) :-
    (   same_term(Links, Earlier)
    ->  Count = Count0
    ;   Links = [_|Others],
        Count1 is Count0 + 1,
        count_since(Others, Earlier, Count1, Count)
    ).

save_phases_since(Links, Earlier) :-
    (   same_term(Links, Earlier)
    ->  true
    ;   Links = [Link|Others],
        link_low(Link, Count),
        link_history(Link, History),
        nb_set_phase_of_history(Count, History),
        save_phases_since(Others, Earlier)
    ).

masks(State, Masks) :-
    state_network(State, Network),
    all_links(Network, Links),
    maplist(link_mask, Links, Masks).

link_mask(Link, Mask) :-
    link_low(Link, Low),
    link_high(Link, High),
    Mask is (2 << High) - (1 << Low).

% The depth to beat sinks a little, so that the phases cannot stay stuck at a
% dead end. The costly review comes only before runs 32, 64, 128 and so on.
restart(State, Run) :-
    state_agenda(State, Agenda0),
    state_network(State, Network),
    state_graph(State, Graph),
    state_progress(State, Progress),
    progress_best(Progress, Best),
    Lowered is Best * 99 // 100,
    nb_set_best_of_progress(Lowered, Progress),
    (   Run >= 32,
        popcount(Run) =:= 1
    ->  review(Graph, Network)
    ;   true
    ),
    weigh(Agenda0, Weighed),
    sort(1, @>=, Weighed, Sorted),
    pairs_values(Sorted, Agenda),
    set_agenda_of_state(Agenda, State).

% Weighed has Weight-Link for each undecided link. Its weight then fades by a tenth.
weigh([], []).
weigh([Link|Links], Weighed) :-
    link_low(Link, Low),
    link_high(Link, High),
    link_history(Link, History),
    (   Low < High
    ->  history_weight(History, Weight),
        Faded is Weight * 9 // 10,
        nb_set_weight_of_history(Faded, History),
        Weighed = [Weight-Link|Others]
    ;   Weighed = Others
    ),
    weigh(Links, Others).
