:- module(pysolve_calls, [calls_made/5]).
:- set_module(base(system)).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(prolog_wrap)).
:- use_module(cases, [goal_text/3, results/4]).
:- use_module(program, [visible/2]).

/** <module> Watching which calls a goal makes

This changes the project's predicates for good, so it is for a copy of it.
*/

:- dynamic called/3.
:- public remember/1.

%!  calls_made(+Texts, +Mode, +Budget, +Predicates, -Calls) is det.
%
%   Calls has a list for each of the goals in Texts. It has [Name, Arity, Text] for each
%   distinct call that the goal makes to one of Predicates, which are [Name, Arity].

calls_made(Texts, Mode, Budget, Predicates, Calls) :-
    forall(( member([Name, Arity], Predicates), visible(Name, Arity) ), watch(Name, Arity)),
    maplist(goal_calls(Mode, Budget), Texts, Calls).

goal_calls(Mode, Budget, Text, Calls) :-
    nb_setval(pysolve_calls, 0),
    results([Text], Mode, Budget, _),
    findall([Name, Arity, Call], retract(called(Name, Arity, Call)), All),
    list_to_set(All, Calls).

watch(Name, Arity) :-
    functor(Head, Name, Arity),
    predicate_property(user:Head, implementation_module(Module)),
    wrap_predicate(Module:Head, pysolve, Wrapped, ( pysolve_calls:remember(Head), Wrapped )).

% A predicate that recurses without end gets slower at each level when it is wrapped.
remember(Goal) :-
    functor(Goal, Name, Arity),
    nb_getval(pysolve_calls, Count),
    Next is Count + 1,
    nb_setval(pysolve_calls, Next),
    (   Count >= 2000
    ->  throw(seen_enough)
    ;   acyclic_term(Goal),
        '$term_size'(Goal, 100_000, _)
    ->  goal_text(Goal, [], Text),
        assertz(called(Name, Arity, Text))
    ;   true
    ).
