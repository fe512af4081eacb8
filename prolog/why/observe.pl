:- module(pybridge_why_observe, [observed/3, observed_clauses/3]).
:- set_module(base(system)).
:- set_prolog_flag(optimise, true).
:- use_module(library(lists)).
:- use_module(callees).
:- use_module(effects).
:- use_module(instrument).
:- use_module(runs).
:- use_module(stacks).

/** <module> Running a goal, and recording what each call does

A call that has ended is a node:

    node(Outcome, Site, Kind, Snapshot, Attempts)

Outcome is true, false or raised(Ball, Started, Retried). Snapshot has the goal's answer, or else
the goal as it was called. Kind is one of callees.pl, group for a control
structure, or closed(Why, Call) where the observer did not look inside.

Attempts has attempt(Progress, Clause, Tries, Steps) for each clause that was
entered, the latest first. Steps are the nodes of the clause's goals, the last
first. For a success that is the proof. For a failure, it is the furthest that
the clause got, and Tries counts how often it failed at that goal.

While a call runs it has a frame. The proof is set in it with b_set_dict/3, which
backtracking undoes, and failures with nb_link_dict/3, which it does not.
*/

:- public step/2, step/3, step/4, step/5, step/6, step/7, step/8, step/9.
:- public grammar_step/4, cut/2, otherwise/1.

%!  observed(+Run:dict, +Site, +Goal) is nondet.
%
%   Call Goal, which has its module. Whenever it succeeds, or fails or raises
%   without an answer, its node becomes the key last of Run.

observed(Run, Site, Goal) :-
    as_root(Run, Busy, step(at(Busy, Site, 1, watched), Goal)).

%!  observed_clauses(+Run:dict, +Site, +Goal) is nondet.
%
%   The same, but the clauses of Goal are followed even if it is tabled.

observed_clauses(Run, Site, Goal) :-
    as_root(Run, Busy, observe(at(Busy, Site, 1, watched), rules, Goal)).

as_root(Run, Busy, Action) :-
    get_dict(busy, Run, Busy),
    (   nb_current('$pybridge_frame', Outer)
    ->  true
    ;   Outer = none
    ),
    new_frame(Run, root, depths(0, 0, []), Root),
    b_setval('$pybridge_frame', Root),
    call(Action),
    b_setval('$pybridge_frame', Outer).

new_frame(Run, Kind, Depths, Frame) :-
    Frame = frame{run: Run, kind: Kind, depths: Depths, clause: none, steps: [], count: 0, answers: 0,
                  entered: none, attempts: [], reached: 0, last: none, log: [], logged: 0, raised: none, retried: none}.

% step(+At, +Goal) calls Goal, with the further arguments that a library gives a closure.
% At a busy site it notes only an error, or the first failure. After that, the pace is direct.
step(At, Goal) :-
    At = at(Busy, Site, _, Pace),
    (   Pace == direct
    ->  call(Goal)
    ;   Pace == unseen
    ->  (   setup_call_catcher_cleanup(true, Goal, exception(Ball), unseen_error(At, Goal, Ball))
        *-> true
        ;   unseen_failure(At, Goal)
        )
    ;   trie_lookup(Busy, Site, _)
    ->  nb_setarg(4, At, unseen),
        step(At, Goal)
    ;   extended(Goal, [], Plain)
    ->  follow(Plain, At)
    ;   observe(At, leaf, Goal)
    ).
step(At, Closure, A) :- step_with(At, Closure, [A]).
step(At, Closure, A, B) :- step_with(At, Closure, [A, B]).
step(At, Closure, A, B, C) :- step_with(At, Closure, [A, B, C]).
step(At, Closure, A, B, C, D) :- step_with(At, Closure, [A, B, C, D]).
step(At, Closure, A, B, C, D, E) :- step_with(At, Closure, [A, B, C, D, E]).
step(At, Closure, A, B, C, D, E, F) :- step_with(At, Closure, [A, B, C, D, E, F]).
step(At, Closure, A, B, C, D, E, F, G) :- step_with(At, Closure, [A, B, C, D, E, F, G]).

step_with(At, Closure, Extra) :-
    (   extended(Closure, Extra, Goal)
    ->  step(At, Goal)
    ;   Closure = Module:Plain,
        Call =.. [call, Plain|Extra],
        observe(At, leaf, Module:Call)
    ).

grammar_step(At, Module:Body, List, Rest) :-
    (   callable(Body),
        \+ is_control(Body),
        \+ memberchk(Body, [[_|_], {_}, !, \+ _, _:_])
    ->  step_with(At, Module:Body, [List, Rest])
    ;   dcg_translate_rule((phrase --> Body), Rule),
        (   Rule = (phrase(List, Rest) :- Goal)
        ->  step(At, Module:Goal)
        ;   Rule = phrase(List, Rest)
        )
    ).

% call/N and a lambda get no node of their own: the goal that they call stands for them.
follow(Module:Goal, At) :-
    compound(Goal),
    compound_name_arguments(Goal, call, [Closure|Extra]),
    !,
    step_with(At, Module:Closure, Extra).
follow(Module:Goal, At) :-
    compound(Goal),
    compound_name_arguments(Goal, >>, [Parameters, Body|Extra]),
    callable(Body),
    \+ is_users_predicate(Module:Goal),
    !,
    Lambda =.. [>>, Parameters, pybridge_why_observe:step(At, Module:Body)|Extra],
    call(Module:Lambda).
follow(Module:Goal, At) :-
    b_getval('$pybridge_frame', Parent),
    get_dict(run, Parent, Run),
    (   is_control(Goal)
    ->  (   constraint_of(Goal, _)
        ->  Kind = leaf
        ;   Kind = group
        )
    ;   get_dict(kinds, Run, Kinds),
        callee_kind(Kinds, Module:Goal, Kind)
    ),
    observe(At, Kind, Module:Goal).

% observe(+At, +Kind, +Goal) calls Goal, and leaves a choice point only if Goal does.
observe(At, Kind0, Goal) :-
    b_getval('$pybridge_frame', Parent),
    get_dict(run, Parent, Run),
    At = at(_, Site, _, _),
    count_step(Run, Site, Goal),
    depths(Parent, Goal, Depths),
    closed_or_open(Kind0, Depths, Run, Goal, Kind),
    new_frame(Run, Kind, Depths, Frame),
    statistics(inferences, Started),
    (   prolog_current_choice(Before),
        b_setval('$pybridge_frame', Frame),
        setup_call_catcher_cleanup(true, run(Kind, Goal, At, Frame),
                                   exception(Ball), raised(Frame, Parent, At, Goal, Ball, Started)),
        prolog_current_choice(After),
        b_setval('$pybridge_frame', Parent),
        get_dict(answers, Frame, Answers),
        (   Answers >= 1024
        ->  true
        ;   succeeded(Frame, Parent, At, Goal)
        ),
        (   Before == After
        ->  !
        ;   true
        )
    ;   failed(Frame, Parent, At, Goal),
        fail
    ).

% Goals are those that are running. Nesting counts the callers in a row that have given an answer already.
depths(Parent, Goal, depths(Depth, Nesting, [Goal|Goals])) :-
    frame{depths: depths(Above, Nested, Goals), answers: Answers} :< Parent,
    Depth is Above + 1,
    (   Answers =:= 0
    ->  Nesting = 0
    ;   Nesting is Nested + 1
    ).

% Every answer of a call passes through all the frames above it. A generator that makes each
% answer with one more call would get ever slower, so only a few such calls are followed.
closed_or_open(Kind0, depths(Depth, Nesting, _), Run, Goal, Kind) :-
    (   Kind0 == tabled
    ->  take_snapshot(Run, call, Goal, Call),
        Kind = closed(tabled, Call)
    ;   Kind0 == rules,
        ( Depth > 5000 ; Nesting > 5 ),
        get_dict(mode, Run, live)
    ->  take_snapshot(Run, call, Goal, Call),
        Kind = closed(long, Call)
    ;   Kind = Kind0
    ).

run(rules, Goal0, at(Busy, _, _, _), Frame) :-
    !,
    qualified_arguments(Goal0, Goal),
    (   get_dict(depths, Frame, depths(Depth, _, Running)),
        between(150, 155, Depth),
        seems_endless(Running)
    ->  with_small_stack(run_clauses(Goal, Busy, Frame))
    ;   run_clauses(Goal, Busy, Frame)
    ).
run(group, Goal, at(Busy, Site, _, _), _) :-
    instrumented(Goal, Busy, Site, local, Observed),
    !,
    call(Observed).
run(Kind, Goal, at(Busy, Site, _, _), _) :-
    memberchk(Kind, [conjunctive, collecting]),
    !,
    with_observed_arguments(Goal, Busy, Site, Observed),
    call(Observed).
run(Kind, Goal, _, Frame) :-
    get_dict(run, Frame, Run),
    (   get_dict(mode, Run, live)
    ->  call(Goal)
    ;   call_without_effects(Kind, Goal)
    ).

run_clauses(Goal, Busy, Frame) :-
    (   predicate_property(Goal, ssu)
    ->  run_rules(Goal, Busy, Frame)
    ;   prolog_current_choice(Choice),
        compiled_clause(Goal, Body, Clause),
        run_body(Body, Clause, Busy, Choice, Frame)
    ).

run_body(Body, Clause, Busy, Choice, Frame) :-
    b_set_dict(clause, Frame, Clause),
    nb_set_dict(entered, Frame, Clause),
    nb_set_dict(reached, Frame, 0),
    (   Body == true
    ->  true
    ;   clause_property(Clause, module(Module)),
        instrumented(Module:Body, Busy, [Clause], Choice, Observed),
        call(Observed)
    ).

% A `=>` rule is chosen if its head is more general than the goal. It cuts at once, or after its guard.
run_rules(Module:Goal, Busy, Frame) :-
    prolog_current_choice(Choice),
    functor(Goal, Name, Arity),
    functor(Head, Name, Arity),
    (   compiled_clause(Module:Head, Body, Clause),
        subsumes_term(Head, Goal),
        Head = Goal,
        (   rule(Module:_, Rule, Clause),
            Rule = (Left => _),
            Left \= (_, _)
        ->  prolog_cut_to(Choice)
        ;   true
        ),
        run_body(Body, Clause, Busy, Choice, Frame)
    ;   throw(error(existence_error(matching_rule, Goal), context(Name/Arity, _)))
    ).

cut(at(_, Site, _, _), Choice) :-
    (   Choice == local
    ->  true
    ;   prolog_cut_to(Choice)
    ),
    b_getval('$pybridge_frame', Frame),
    nb_set_dict(retried, Frame, none),
    duplicate_term(node(true, Site, leaf, copy(user:!, [], whole), []), Node),
    add_step(Frame, Node).

% The condition of an if-then-else has failed, and that is part of the proof.
otherwise(at(Busy, Site, _, _)) :-
    b_getval('$pybridge_frame', Frame),
    (   \+ trie_lookup(Busy, Site, _),
        get_dict(last, Frame, Node),
        Node = node(false, Site, _, _, _)
    ->  add_step(Frame, Node)
    ;   true
    ).

add_step(Frame, Node) :-
    get_dict(steps, Frame, Steps),
    b_set_dict(steps, Frame, [Node|Steps]),
    get_dict(count, Frame, Count0),
    Count is Count0 + 1,
    b_set_dict(count, Frame, Count).

succeeded(Frame, Parent, at(Busy, Site, Rank, _), Goal) :-
    get_dict(answers, Frame, Earlier),
    Answers is Earlier + 1,
    nb_set_dict(answers, Frame, Answers),
    (   Earlier > 0,
        trie_lookup(Busy, Site, _)
    ->  Node = none
    ;   frame{run: Run, clause: Clause, steps: Steps0, log: Log} :< Frame,
        (   Earlier > 0
        ->  count_step(Run, Site, Goal)
        ;   true
        ),
        with_log(Steps0, Log, Frame, Steps),
        ended(true, Frame, Site, Goal, [attempt(0, Clause, 1, Steps)], Parent, Node),
        add_step(Parent, Node)
    ),
    (   Answers > 1
    ->  note_retry(Parent, Rank, Answers, Node)
    ;   true
    ).

% Backtracking undoes the proofs under findall/3, so they are read from its log. Others log only errors.
with_log(Steps0, Log, Frame, Steps) :-
    (   Log == []
    ->  Steps = Steps0
    ;   get_dict(kind, Frame, collecting)
    ->  Steps = Log
    ;   append(Steps0, Log, Both),
        duplicate_term(Both, Steps)
    ).

% The frame keeps its first goal that has further answers: retried(Rank, Answers, Samples).
% The samples are the nodes of answers 2, 3 and 5, which show whether they keep growing.
note_retry(Frame, Rank, Answers, Node) :-
    get_dict(retried, Frame, Retried),
    (   Retried = retried(Rank, Earlier, Samples0),
        Answers > Earlier
    ->  true
    ;   Retried = retried(Other, Earlier, _),
        Other =\= Rank,
        Answers =< Earlier
    ->  Samples0 = keep
    ;   Samples0 = []
    ),
    (   Samples0 == keep
    ->  true
    ;   Node \== none,
        ( Samples0 == [] ; memberchk(Answers, [3, 5]) )
    ->  nb_link_dict(retried, Frame, retried(Rank, Answers, [Node|Samples0]))
    ;   nb_link_dict(retried, Frame, retried(Rank, Answers, Samples0))
    ).

% A goal that has run out of answers is no news: a later goal has failed, and that is recorded.
failed(Frame, Parent, at(_, Site, Rank, _), Goal) :-
    (   get_dict(answers, Frame, 0)
    ->  frame{kind: Kind, attempts: Attempts0, log: Log, last: Last} :< Frame,
        (   Kind == collecting
        ->  with_last(Log, Last, Steps),
            Attempts = [attempt(1, none, 1, Steps)]
        ;   Attempts = Attempts0
        ),
        ended(false, Frame, Site, Goal, Attempts, Parent, Node),
        note_failure(Parent, Rank, Node)
    ;   get_dict(retried, Parent, retried(Rank, _, _))
    ->  nb_set_dict(retried, Parent, none)
    ;   true
    ).

with_last(Log, Last, Steps) :-
    (   ( Last == none ; Log = [Latest|_], same_term(Latest, Last) )
    ->  Steps = Log
    ;   Steps = [Last|Log]
    ).

% Keep the failure if it is the furthest so far in the clause that is running.
note_failure(Frame, Rank, Node) :-
    frame{clause: Clause, steps: Steps, count: Count, reached: Reached, attempts: Attempts0} :< Frame,
    Node = node(_, _, _, _, Inner),
    furthest(Inner, 0, Below),
    Progress is Count + Below + 1,
    New = attempt(Progress, Clause, 1, [Node|Steps]),
    (   Reached =:= 0
    ->  nb_link_dict(attempts, Frame, [New|Attempts0])
    ;   Attempts0 = [attempt(Best, _, Tries0, BestSteps)|Earlier],
        Tries is Tries0 + 1,
        (   Rank > Reached
        ->  nb_link_dict(attempts, Frame, [New|Earlier])
        ;   Rank < Reached
        ->  true
        ;   Progress > Best
        ->  nb_link_dict(attempts, Frame, [attempt(Progress, Clause, Tries, [Node|Steps])|Earlier])
        ;   nb_link_dict(attempts, Frame, [attempt(Best, Clause, Tries, BestSteps)|Earlier])
        )
    ),
    Furthest is max(Rank, Reached),
    nb_set_dict(reached, Frame, Furthest).

furthest([], Progress, Progress).
furthest([attempt(Progress, _, _, _)|Attempts], Most0, Most) :-
    Most1 is max(Most0, Progress),
    furthest(Attempts, Most1, Most).

% Ball is passing through, and the goal is again as it was called. This is a clean-up handler
% and no catch/3, so that a repeated interrupt cannot strike in it.
raised(Frame, Parent, at(_, Site, _, _), Goal, Ball, Started) :-
    frame{run: Run, entered: Entered, raised: Raised, retried: Retried} :< Frame,
    note_ball(Run, Ball, Copy),
    (   Raised = attempt(_, _, _, [node(raised(Inner, _, _), _, _, _, _)|_]),
        Inner =@= Copy
    ->  Attempts = [Raised],
        Kept = Inner
    ;   Attempts = [attempt(0, Entered, 1, [])],
        Kept = Copy
    ),
    ended(raised(Kept, Started, Retried), Frame, Site, Goal, Attempts, Parent, Node),
    frame{clause: Clause, steps: Steps} :< Parent,
    nb_link_dict(raised, Parent, attempt(0, Clause, 1, [Node|Steps])).

ended(Outcome, Frame, Site0, Goal, Attempts, Parent, Node) :-
    frame{run: Run, kind: Kind} :< Frame,
    take_snapshot(Run, Outcome, Goal, Snapshot),
    duplicate_term(Site0, Site),
    Ended = node(Outcome, Site, Kind, Snapshot, Attempts),
    nb_link_dict(last, Parent, Ended),
    frame{kind: Above, log: Log, logged: Logged} :< Parent,
    (   Above == root
    ->  nb_link_dict(last, Run, Ended)
    ;   Logged < 200,
        ( Above == collecting ; Above == conjunctive, Outcome = raised(_, _, _) )
    ->  nb_link_dict(log, Parent, [Ended|Log]),
        More is Logged + 1,
        nb_set_dict(logged, Parent, More)
    ;   true
    ),
    Node = Ended.

unseen_failure(At, Goal) :-
    b_getval('$pybridge_frame', Parent),
    get_dict(reached, Parent, Reached),
    At = at(_, _, Rank, _),
    nb_setarg(4, At, direct),
    Rank > Reached,
    unseen_frame(Parent, Goal, Frame),
    failed(Frame, Parent, At, Goal),
    fail.

unseen_error(At, Goal, Ball) :-
    b_getval('$pybridge_frame', Parent),
    unseen_frame(Parent, Goal, Frame),
    statistics(inferences, Now),
    raised(Frame, Parent, At, Goal, Ball, Now).

unseen_frame(Parent, Goal, Frame) :-
    get_dict(run, Parent, Run),
    take_snapshot(Run, call, Goal, Call),
    new_frame(Run, closed(long, Call), depths(0, 0, []), Frame).
