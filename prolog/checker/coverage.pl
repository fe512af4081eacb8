:- module(pysolve_coverage, [clause_lines/1, clauses_used/3]).
:- set_module(base(system)).
:- use_module(library(lists)).
:- use_module(cases, [results/4]).
:- use_module(files, [project/1]).
:- use_module(outline, [clause_parts/3]).
:- use_module(program, [students_clause/4]).

/** <module> Watching which clauses an assignment's cases use, for its audit

This changes the project's predicates for good, so it is for a copy of it.
*/

:- dynamic finished/1.
:- public finish/1.

%!  clause_lines(-Lines) is det.
%
%   Lines has the line of each clause of the project's own file that can be
%   watched. A clause is known by its place in this list, from 0.

clause_lines(Lines) :-
    findall(Line, watchable(Line, _, _, _), Lines).

watchable(Line, Module, Head, Clause) :-
    project(File),
    students_clause(File, Line, Module, Clause),
    clause_parts(Clause, Head, _),
    predicate_property(Module:Head, file(File)),
    \+ predicate_property(Module:Head, dynamic),
    \+ predicate_property(Module:Head, multifile).

%!  clauses_used(+Texts, +Mode, -Finished) is det.
%
%   Finished has the clauses whose body succeeds for one of the goals in Texts.

clauses_used(Texts, Mode, Finished) :-
    instrument,
    abolish_all_tables,                 % or else an answer from a table would use no clause
    forall(member(Text, Texts), results([Text], Mode, 0, _)),
    findall(Number, finished(Number), Finished).

% Replace each clause with one that reports when it succeeds.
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
    Reporting =.. [Neck, Head, Finishing],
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

finish(Number) :-
    (   finished(Number)
    ->  true
    ;   assertz(finished(Number))
    ).
