:- module(pybridge_why_observe, [observed/3, observed_clauses/3]).
:- set_module(base(system)).
:- set_prolog_flag(optimise, true).
:- use_module(callees).
:- use_module(effects).
:- use_module(frames).
:- use_module(instrument).
:- use_module(runs).
:- use_module(stacks).

/** <module> Running a goal step by step

Each goal of the user's clauses is called through step/2. It gives the goal a frame, and
tells frames.pl when it succeeds, fails or raises. instrument.pl describes At.
*/

:- public step/2, step/3, step/4, step/5, step/6, step/7, step/8, step/9.
:- public grammar_step/4.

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
    enter_clause(Frame, Clause),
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
