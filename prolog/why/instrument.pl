:- module(pybridge_why_instrument, [instrumented/5, with_observed_arguments/4, body_goals/2]).
:- set_module(base(system)).
:- set_prolog_flag(optimise, true).
:- use_module(library(apply)).
:- use_module(callees).

/** <module> Putting a step of the observer in place of each goal

Conjunction, disjunction and if-then-else stay as they are, so Prolog itself
carries them out. The user's clauses are never changed.

Each goal gets a place: at(Busy, Site, Rank, Pace). Busy is the run's set of sites that
are no longer observed. A site says where the goal is written: [2, Clause] is the
second goal of that clause, and [1, 2, Clause] is the first goal inside that one.
Rank grows along a body, and is the same at the start of both branches of a
disjunction. Of two failures, the one of higher rank got further. Pace is watched
at first, and lets a loop by backtracking skip the observer: see step/2 in observe.pl.
*/

%!  instrumented(+Body, +Busy, +Site, +Cut, -Observed) is semidet.
%
%   Observed does what Body does. Cut is the choice point that its cuts go back to,
%   or local. This fails if Body is no goal, as in (a, 1).

instrumented(Module:Body, Busy, Site, Cut, Observed) :-
    body(Body, Module, in(Busy, Site, Cut), Observed, 1-1, _).

% The last two arguments are Index-Rank of the next goal, before and after.
body(Goal, Module, In, Observed, Before, After) :-
    var(Goal),
    !,
    step(call(Goal), Module, In, Observed, Before, After).
body((A, B), Module, In, (NewA, NewB), Before, After) :-
    !,
    body(A, Module, In, NewA, Before, Between),
    body(B, Module, In, NewB, Between, After).
body(Goal, Module, In, Observed, Before, After) :-
    constraint_of(Goal, _),
    !,
    step(Goal, Module, In, Observed, Before, After).
body('|'(A, B), Module, In, Observed, Before, After) :-
    !,
    body((A ; B), Module, In, Observed, Before, After).
body((A ; B), Module, In, (NewA ; Else), Index0-Rank0, Index-Rank) :-
    !,
    body(A, Module, In, NewA, Index0-Rank0, Index1-RankA),
    (   conditional(A, _, _, _)
    ->  RankElse is Rank0 + 1,
        In = in(Busy, Site, _),
        Else = (pybridge_why_frames:otherwise(at(Busy, [Index0|Site], Rank0, _)), NewB)
    ;   RankElse = Rank0,
        Else = NewB
    ),
    body(B, Module, In, NewB, Index1-RankElse, Index-RankB),
    Rank is max(RankA, RankB).
body(Goal, Module, In, Observed, Before, After) :-
    conditional(Goal, Arrow, If, Then),
    !,
    step(If, Module, In, NewIf, Before, Between),
    body(Then, Module, In, NewThen, Between, After),
    Observed =.. [Arrow, NewIf, NewThen].
body(Module:Goal, _, In, Observed, Before, After) :-
    atom(Module),
    !,
    body(Goal, Module, In, Observed, Before, After).
body(!, _, In, (!, pybridge_why_frames:cut(At, Cut)), Before, After) :-
    !,
    In = in(_, _, Cut),
    place(In, At, Before, After).
body(Goal, Module, In, Observed, Before, After) :-
    callable(Goal),
    step(Goal, Module, In, Observed, Before, After).

conditional(Goal, Arrow, If, Then) :-
    compound(Goal),
    compound_name_arguments(Goal, Arrow, [If, Then]),
    memberchk(Arrow, [->, *->]).

step(Goal, Module, In, Observed, Before, After) :-
    Observed = ( arg(4, At, direct) -> Module:call(Goal) ; pybridge_why_observe:step(At, Module:Goal) ),
    place(In, At, Before, After).

place(in(Busy, Site, _), at(Busy, [Index|Site], Rank, watched), Index-Rank, NextIndex-NextRank) :-
    NextIndex is Index + 1,
    NextRank is Rank + 1.

%!  body_goals(+Body, -Goals:list) is det.
%
%   Goals are those of Body, in the order of their sites.

body_goals(Body, Goals) :-
    (   instrumented(user:Body, none, [], local, Observed)
    ->  phrase(steps(Observed), Goals)
    ;   Goals = []
    ).

steps((_ ; _:step(_, _:Goal))) --> !, [Goal].
steps(_:cut(_, _)) --> !, [!].
steps(Body) --> { is_control(Body), Body =.. [_, A, B] }, !, steps(A), steps(B).
steps(_) --> [].

%!  with_observed_arguments(+Goal, +Busy, +Site, -Observed) is det.
%
%   Observed is a library's Goal, with a step in place of each goal that is given to it.

with_observed_arguments(Module:Goal, Busy, Site, Module:Observed) :-
    (   modes(Module:Goal, Modes)
    ->  Goal =.. [Name|Arguments0],
        foldl(argument(Module, Busy, Site), Modes, Arguments0, Arguments, 1, _),
        Observed =.. [Name|Arguments]
    ;   Observed = Goal
    ).

% A clean-up goal may run at any later cut, when its caller's frame is gone.
modes(_:setup_call_cleanup(_, _, _), [?, 0, ?]).
modes(_:call_cleanup(_, _), [0, ?]).
modes(Goal, Modes) :-
    predicate_property(Goal, meta_predicate(Declaration)),
    Declaration =.. [_|Modes].

argument(Module, Busy, Site, Mode, Argument, Observed, Index, Next) :-
    Next is Index + 1,
    (   closure(Mode, Argument, Module, at(Busy, [Index|Site], Index, watched), Closure)
    ->  Observed = Closure
    ;   Observed = Argument
    ).

closure(Mode, Argument, Module, At, Closure) :-
    nonvar(Argument),
    (   integer(Mode)
    ->  Closure = pybridge_why_observe:step(At, Module:Argument)
    ;   Mode == (//)
    ->  Closure = pybridge_why_observe:grammar_step(At, Module:Argument)
    ;   Mode == (^)
    ->  strip_module(Module:Argument, Home, Plain),
        (   nonvar(Plain),
            Plain = Variables^Goal
        ->  Closure = Variables^Inner,
            closure(^, Goal, Home, At, Inner)
        ;   closure(0, Plain, Home, At, Closure)
        )
    ).
