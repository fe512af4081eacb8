:- module(pysolve_repairs, [prepare_mutants/4, run_mutants/6, mutant_answers/4]).
:- set_module(base(system)).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(time), [call_with_time_limit/2]).
:- use_module(library(ugraphs)).
:- use_module(cases, [read_goal/2, caught_run/4, fingerprint/3]).
:- use_module(edits, [edited/4]).
:- use_module(files, [project/1]).
:- use_module(outline, [clause_parts/3, body_goal/2]).
:- use_module(program, [students_clause/4]).
:- use_module(uses, [acts_outside/0, keeps_state/0]).

/** <module> Trying small changes to a project's clauses, to see which of them mend a failure

Only fingerprints and answers go back to Python, which knows what is right. This
changes the project's predicates for good, so it is for a copy of it.
*/

:- dynamic original/4, mutant/3, changed/1.

%!  prepare_mutants(+Called:list, +First:list, +Most:integer, -Mutants:list) is det.
%
%   Make up to Most mutants of the clauses of the predicates Called, each [Name, Arity]. The
%   clauses that start on the lines First come first. Mutants has [Line, Oddness, Depth] for each,
%   and one is known by its place in that list. A project that acts on files gets none.

prepare_mutants(_, _, _, []) :-
    acts_outside,
    !.
prepare_mutants(Called, First, Most, Listed) :-
    project(File),
    findall(Line-(Module:Clause), students_clause(File, Line, Module, Clause), Written),
    findall(Name/Arity, ( member(_-(_:Clause), Written), indicator(Clause, Name/Arity) ), All),
    sort(All, Own),
    forall(( nth0(Index, Written, Line-(Module:Clause)),
             indicator(Clause, Name/Arity),
             memberchk([Name, Arity], Called),
             is_replaceable(Module:Name/Arity, File)
           ),
           ( plain_clause(Clause, Plain), assertz(original(Module:Name/Arity, Index, Line, Plain)) )),
    findall(Rank-Index, ( original(_, Index, Line, _), rank(Line, First, Rank) ), Pairs),
    keysort(Pairs, Ranked),
    call_graph(Written, Called, Graph),
    once(findnsols(Most, mutant(Index, [Line, Oddness, Depth], Edited),
                   ( member(_-Index, Ranked), original(Predicate, Index, Line, Clause),
                     depth(Graph, Predicate, Depth),
                     edited(Own, Clause, Oddness, Edited)
                   ),
                   Mutants)),
    foldl(add_mutant, Mutants, Listed, 0, _),
    forall(( original(Module:Name/Arity, _, _, _), functor(Head, Name, Arity) ),
           '$set_predicate_attribute'(Module:Head, dynamic, true)),
    set_prolog_flag(stack_limit, 16_000_000),   % a mutant may collect ever longer answers in few inferences
    open_null_stream(Nowhere),
    set_output(Nowhere).

indicator(Clause, Name/Arity) :-
    clause_parts(Clause, Head, _),
    functor(Head, Name, Arity).

is_replaceable(Module:Name/Arity, File) :-
    functor(Head, Name, Arity),
    predicate_property(Module:Head, file(File)),
    predicate_property(Module:Head, number_of_clauses(Count)),
    Count =< 30,
    \+ ( member(Property, [dynamic, multifile, tabled]), predicate_property(Module:Head, Property) ).

plain_clause(Clause, Plain) :-
    (   Clause = (_ --> _)
    ->  dcg_translate_rule(Clause, Plain)
    ;   ( Clause = (_ :- _) ; Clause = (_ => _) )
    ->  Plain = Clause
    ;   Plain = (Clause :- true)
    ).

call_graph(Written, Called, Graph) :-
    findall(Name/Arity-Callee/Count,
            (   member(_-(_:Clause), Written),
                clause_parts(Clause, Head, Body),
                functor(Head, Name, Arity),
                memberchk([Name, Arity], Called),
                body_goal(Body, Goal),
                callable(Goal),
                functor(Goal, Callee, Count)
            ),
            Edges),
    vertices_edges_to_ugraph([], Edges, Direct),
    transitive_closure(Direct, Graph).

depth(Graph, _:Name/Arity, Depth) :-
    findall(Caller, ( member(Caller-Reached, Graph), Caller \== Name/Arity, memberchk(Name/Arity, Reached) ), Callers),
    length(Callers, Depth).

rank(Line, First, Rank) :-
    (   nth0(Place, First, Line)
    ->  Rank = Place
    ;   length(First, Rank)
    ).

add_mutant(mutant(Index, Listed, Clause), Listed, Number, Next) :-
    assertz(mutant(Number, Index, Clause)),
    Next is Number + 1.

%!  run_mutants(+Numbers, +Texts, +Mode, +Budget, +Total, -Results) is det.
%
%   For each of these mutants, Results has the fingerprints of the goals in Texts, or
%   stopped where one raises or overruns. Budget is the least that a goal gets.
%   It ends early after Total inferences.

run_mutants(Numbers, Texts, Mode, Budget, Total, Results) :-
    forall(retract(changed(Predicate)), define(Predicate, none, _)),
    maplist(read_goal, Texts, Goals),
    maplist(budgeted(Mode, Budget), Goals, Cases),
    (   keeps_state
    ->  Run = isolated(Mode)
    ;   Run = goal_fingerprint(Mode)
    ),
    statistics(inferences, Start),
    End is Start + Total,
    each_mutant(Numbers, Cases, Run, End, Results).

% A mutant may take a few times the inferences of the original. To run that also loads the libraries that it needs.
budgeted(Mode, Least, Goal, Goal-Budget) :-
    copy_term(Goal, Copy),
    caught_run(Copy, Mode, 1_000_000, _),
    copy_term(Goal, Again),
    (   caught_run(Again, Mode, 100_000, run(_, _, Inferences))
    ->  Budget is max(Least, 4 * Inferences)
    ;   Budget = Least
    ).

% This is no findall/3, whose answers a budget that runs out inside the project's own findall/3 can lose.
each_mutant([Number|Numbers], Cases, Run, End, [Fingerprints|Results]) :-
    statistics(inferences, Now),
    Now =< End,
    !,
    copy_term(Cases, Copies),
    (   with_mutant(Number, maplist(Run, Copies, Found))
    ->  Fingerprints = Found
    ;   same_length(Cases, Fingerprints),
        maplist(=(stopped), Fingerprints)
    ),
    each_mutant(Numbers, Cases, Run, End, Results).
each_mutant(_, _, _, _, []).

isolated(Mode, Case, Fingerprint) :-
    snapshot(goal_fingerprint(Mode, Case, Fingerprint)).

% A mutant may double the size of an atom in each inference, so the count alone would not stop it in time.
goal_fingerprint(Mode, Goal-Budget, Fingerprint) :-
    Seconds is 0.25 + Budget / 1_000_000,
    (   catch(call_with_time_limit(Seconds, small_answers(Goal, Mode, Budget, Answers)), time_limit_exceeded, fail)
    ->  fingerprint(Answers, Mode, Fingerprint)
    ;   Fingerprint = stopped
    ).

small_answers(Goal, Mode, Budget, Answers) :-
    caught_run(Goal, Mode, Budget, Run),
    Run = run(Answers, _, _),
    '$term_size'(Answers, 100_000, _),
    acyclic_term(Answers).

%!  mutant_answers(+Number, +Text, +Mode, -Answers) is semidet.
%
%   Answers are those of one goal with this mutant, which has given them before.

mutant_answers(Number, Text, Mode, Answers) :-
    read_goal(Text, Goal),
    with_mutant(Number, snapshot(small_answers(Goal, Mode, 1_000_000, Found))),
    copy_term_nat(Found, Answers).

% A mutant may be no clause at all, as when a goal has become a number. It stays in place until the next.
with_mutant(Number, Goal) :-
    mutant(Number, Index, Clause),
    original(Predicate, Index, _, _),
    forall(( retract(changed(Other)), Other \== Predicate ), define(Other, none, _)),
    assertz(changed(Predicate)),
    catch(define(Predicate, Index, Clause), error(_, _), fail),
    once(Goal).

define(Module:Name/Arity, Replaced, Mutant) :-
    functor(Head, Name, Arity),
    retractall(Module:Head),
    forall(original(Module:Name/Arity, Index, _, Clause),
           (   Index == Replaced
           ->  assertz(Module:Mutant)
           ;   assertz(Module:Clause)
           )).
