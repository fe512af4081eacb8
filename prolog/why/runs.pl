:- module(pybridge_why_runs,
          [ new_run/3,
            count_step/3,
            take_snapshot/4,
            note_ball/3,
            is_overflow/1,
            is_limit/1,
            calls_at/3
          ]).
:- set_module(base(system)).
:- set_prolog_flag(optimise, true).
:- use_module(snapshots).
:- use_module(stacks).

/** <module> The budgets of an observed run

A run is observed in full for its first steps. After that, a site that has been
passed many times is busy, and its goal is called at Prolog's own speed. A goal
that is seldom reached is still observed, however late it comes.
*/

%!  new_run(+Mode, +Steps:integer, -Run:dict) is det.
%
%   Run is observed in full for Steps steps. In the mode live it then goes on, and
%   in the mode replay it ends, by throwing pybridge(replay_ended(long)).

new_run(Mode, Steps, Run) :-
    trie_new(Busy),
    trie_new(Counts),
    trie_new(Kinds),
    current_prolog_flag(stack_limit, Limit),
    duplicate_term(run{mode: Mode, budget: Steps, steps: 0, cells: 3_000_000, busy: Busy, counts: Counts,
                       kinds: Kinds, busiest: none, stop: none, last: none, proved: [], stack_limit: Limit},
                   Run).

%!  count_step(+Run, +Site, +Goal) is det.
%
%   Goal is called at Site, or gives another answer. If the run has been told to
%   stop, and a catch/3 of the user's has swallowed that, it is thrown again.

count_step(Run, Site, Goal) :-
    run{budget: Budget, steps: Steps0, counts: Counts, stop: Stop} :< Run,
    (   Stop == none
    ->  true
    ;   throw(Stop)
    ),
    Steps is Steps0 + 1,
    nb_set_dict(steps, Run, Steps),
    calls_at(Run, Site, Count0),
    Count is Count0 + 1,
    trie_update(Counts, Site, Count),
    (   Steps =< Budget
    ->  true
    ;   get_dict(mode, Run, replay)
    ->  throw(pybridge(replay_ended(long)))
    ;   Count >= 200
    ->  make_busy(Run, Site, Count, Goal)
    ;   true
    ).

make_busy(Run, Site, Count, Goal) :-
    run{busy: Busy, busiest: Busiest} :< Run,
    trie_update(Busy, Site, true),
    (   \+ ( Busiest = busiest(Most, _), Most >= Count ),
        \+ predicate_property(Goal, built_in)
    ->  take_snapshot(Run, true, Goal, Snapshot),
        nb_set_dict(busiest, Run, busiest(Count, node(true, Site, leaf, Snapshot, [])))
    ;   true
    ).

%!  calls_at(+Run, +Site, -Count) is det.
%
%   Count steps have been observed at Site.

calls_at(Run, Site, Count) :-
    get_dict(counts, Run, Counts),
    (   trie_lookup(Counts, Site, Found)
    ->  Count = Found
    ;   Count = 0
    ).

%!  take_snapshot(+Run, +Outcome, +Goal, -Snapshot) is det.
%
%   A goal that fails or raises may take a good share of the memory that is left,
%   since the part of it that matters can be anywhere.

take_snapshot(Run, Outcome, Goal, Snapshot) :-
    get_dict(cells, Run, Left),
    (   Outcome == true
    ->  Most is max(100, min(3000, Left // 200))
    ;   Most is max(100, Left // 10)
    ),
    snapshot(Goal, Most, Snapshot, Cells),
    Less is Left - Cells,
    nb_set_dict(cells, Run, Less).

%!  note_ball(+Run, +Ball, -Copy) is det.
%
%   Ball is passing through a step, and Copy is fit to be kept.

note_ball(Run, Ball, Copy) :-
    (   is_stop(Ball),
        Ball \== inference_limit_exceeded
    ->  nb_set_dict(stop, Run, Ball),
        get_dict(busy, Run, Busy),
        forall(trie_gen(Busy, Site, _), trie_delete(Busy, Site, _))
    ;   true
    ),
    (   is_overflow(Ball)
    ->  (   run{mode: live, stack_limit: Limit} :< Run
        ->  lend_stack(Limit)
        ;   true
        ),
        duplicate_term(error(resource_error(stack), _), Copy)
    ;   snapshot(Ball, 1000, copy(Copy, _, _), _)
    ).

%!  is_overflow(@Ball) is semidet.
%
%   Ball says that the stack is full.

is_overflow(Ball) :-
    subsumes_term(error(resource_error(_), _), Ball).

%!  is_limit(@Ball) is semidet.
%
%   Ball says that the goal ran out of time, inferences or stack.

is_limit(Ball) :-
    (   is_stop(Ball)
    ->  true
    ;   is_overflow(Ball)
    ).

% Ball is thrown from outside the goal, to end it.
is_stop(Ball) :-
    (   Ball == inference_limit_exceeded
    ->  true
    ;   subsumes_term(pybridge(_), Ball)
    ).
