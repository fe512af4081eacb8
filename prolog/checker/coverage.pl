:- module(pysolve_coverage, [project_clauses/1, clauses_used/4, calls_made/5]).
:- set_module(base(system)).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(prolog_wrap)).
:- use_module(cases, [goal_text/3, results/4]).
:- use_module(files, [project/1]).
:- use_module(outline, [clause_parts/3]).
:- use_module(program, [students_clause/4, visible/2]).

/** <module> Watching which clauses a goal uses, and which calls it makes

Both change the project's predicates for good, so they are for a copy of it.
*/

:- dynamic entered/1, finished/1, called/3.
:- public enter/1, finish/1, remember/1.

%!  project_clauses(-Clauses) is det.
%
%   Clauses has [Line, Name, Arity] for each clause of the project's own file
%   that can be watched. A clause is known by its place in this list, from 0.

project_clauses(Clauses) :-
    findall([Line, Name, Arity], ( watchable(Line, _, Head, _), functor(Head, Name, Arity) ), Clauses).

watchable(Line, Module, Head, Clause) :-
    project(File),
    students_clause(File, Line, Module, Clause),
    clause_parts(Clause, Head, _),
    predicate_property(Module:Head, file(File)),
    \+ predicate_property(Module:Head, dynamic),
    \+ predicate_property(Module:Head, multifile).

%!  clauses_used(+Texts, +Mode, +Budget, -Uses) is det.
%
%   Uses has [Entered, Finished] for each of the goals in Texts: the
%   clauses whose head matched a call, and those whose body then succeeded.

clauses_used(Texts, Mode, Budget, Uses) :-
    instrument,
    maplist(goal_uses(Mode, Budget), Texts, Uses).

goal_uses(Mode, Budget, Text, [Entered, Finished]) :-
    abolish_all_tables,                 % or else an answer from a table would use no clause
    results([Text], Mode, Budget, _),
    findall(Number, retract(entered(Number)), Entered),
    findall(Number, retract(finished(Number)), Finished).

% Replace each clause with one that reports when it starts and when it succeeds.
instrument :-
    findall(Module-Head-Clause, watchable(_, Module, Head, Clause), Clauses),
    forall(( member(Module-Head-_, Clauses), functor(Head, Name, Arity), functor(Any, Name, Arity) ),
           ( '$set_predicate_attribute'(Module:Any, dynamic, true),
             retractall(Module:Any)
           )),
    forall(nth0(Number, Clauses, Module-_-Clause),
           add_reporting(Module, Number, Clause)).

add_reporting(Module, Number, Clause) :-
    (   Clause = (_ --> _)
    ->  dcg_translate_rule(Clause, Plain)
    ;   Plain = Clause
    ),
    (   ( Plain = (Head :- Body) ; Plain = (Head => Body) )
    ->  functor(Plain, Neck, 2)
    ;   Head = Plain, Body = true, Neck = (:-)
    ),
    at_the_end(Body, pysolve_coverage:finish(Number), Finishing),
    Reporting =.. [Neck, Head, ( pysolve_coverage:enter(Number), Finishing )],
    assertz(Module:Reporting).

% A clause that is written to fail or to raise has done its work when it gets that far.
at_the_end(Body, Report, Reporting) :-
    (   subsumes_term((_, _), Body)
    ->  Body = (First, Rest),
        Reporting = (First, Later),
        at_the_end(Rest, Report, Later)
    ;   member(End, [fail, false, throw(_), domain_error(_, _), type_error(_, _)]),
        subsumes_term(End, Body)
    ->  Reporting = (Report, Body)
    ;   Reporting = (Body, Report)
    ).

enter(Number) :-
    (   entered(Number)
    ->  true
    ;   assertz(entered(Number))
    ).

finish(Number) :-
    (   finished(Number)
    ->  true
    ;   assertz(finished(Number))
    ).

%!  calls_made(+Text, +Mode, +Budget, +Predicates, -Calls) is det.
%
%   Calls has [Name, Arity, Text] for each distinct call that the goal in Text
%   makes to one of Predicates, which are [Name, Arity], in the order of the calls.

calls_made(Text, Mode, Budget, Predicates, Calls) :-
    forall(( member([Name, Arity], Predicates), visible(Name, Arity) ), watch(Name, Arity)),
    results([Text], Mode, Budget, _),
    findall([Name, Arity, Call], called(Name, Arity, Call), All),
    list_to_set(All, Calls).

watch(Name, Arity) :-
    functor(Head, Name, Arity),
    predicate_property(user:Head, implementation_module(Module)),
    wrap_predicate(Module:Head, pysolve, Wrapped, ( pysolve_coverage:remember(Head), Wrapped )).

% A predicate that recurses without end gets slower at each level when it is wrapped.
remember(Goal) :-
    functor(Goal, Name, Arity),
    flag(Goal, Count, Count + 1),
    (   Count >= 1000
    ->  throw(seen_enough)
    ;   acyclic_term(Goal),
        '$term_size'(Goal, 100_000, _)
    ->  goal_text(Goal, [], Text),
        assertz(called(Name, Arity, Text))
    ;   true
    ).
