:- module(pysolve_watching, [is_used/4]).
:- set_module(base(system)).
:- use_module(library(lists)).
:- use_module(library(occurs)).
:- use_module(library(prolog_wrap)).
:- use_module(cases, [results/4]).
:- use_module(files, [is_students/1]).
:- use_module(outline, [clause_parts/3, body_goal/2]).
:- use_module(program, [students_clause/4]).

/** <module> What a student's predicates use when they run

Reading the source misses a goal that comes from data or from assert/1, and it
counts code that never runs. Watching changes predicates for good, so it is for
a copy of the project.
*/

:- dynamic seen/1, mentions/3.
:- public called/1, enter/2.

%!  is_used(+What, +Detail, +Goals, -Verdict) is det.
%
%   Verdict says whether one of Goals, each [Text, Mode, Budget], uses What. It is
%   yes, no, or maybe where that cannot be seen. What is either recursion, and
%   Detail lists the [Name, Arity] that the source shows to recurse; or it is
%   [Name, Arity], and Detail is true if a student's own of that name counts too.

is_used(What, Detail, Goals, Verdict) :-
    set_prolog_flag(debug, true),       % so that every caller keeps its frame
    nb_setval(pysolve_active, []),
    nb_setval(pysolve_looking, true),
    watch(What, Detail),
    nb_setval(pysolve_looking, false),
    run_until_seen(Goals),
    nb_setval(pysolve_looking, true),
    (   member(Verdict, [yes, maybe]),
        seen(Verdict)
    ->  true
    ;   Verdict = no
    ).

run_until_seen([]).
run_until_seen([[Text, Mode, Budget]|Goals]) :-
    results([Text], Mode, Budget, [Result]),
    (   atom(Result)                    % it raised or overran, perhaps on its way there
    ->  note(maybe)
    ;   true
    ),
    (   ( seen(yes) ; Result == exhausted )
    ->  true
    ;   run_until_seen(Goals)
    ).

note(Verdict) :-
    (   seen(Verdict)
    ->  true
    ;   assertz(seen(Verdict))
    ).

watch(recursion, Recursive) :-
    findall(Module:Name/Arity,
            (   compiled_clause(Module:Head, Body),
                functor(Head, Name, Arity),
                ( memberchk([Name, Arity], Recursive) ; calls(Body, Name/Arity) )
            ),
            Found),
    sort(Found, Predicates),
    forall(( member(Module:Name/Arity, Predicates), \+ is_auxiliary(Name), functor(Head, Name, Arity) ),
           wrap_predicate(Module:Head, pysolve_watching, Wrapped,
                          ( pysolve_watching:enter(Name/Arity, Before), Wrapped, b_setval(pysolve_active, Before) ))).
watch([Name, Arity], OwnCounts) :-
    functor(Head, Name, Arity),
    ignore(predicate_property(pysolve_watching:Head, defined)),     % this loads its library
    % The compiler turns some built-ins into instructions, and a library may expand a goal into others.
    (   ( predicate_property(system:Head, iso) ; \+ ( compiled_clause(_, Body), calls(Body, Name/Arity) ) )
    ->  note(maybe)
    ;   true
    ),
    forall(( current_predicate(Module:Name/Arity),
             \+ predicate_property(Module:Head, imported_from(_)),
             ( module_property(Module, class(user)) -> OwnCounts == true ; true )
           ),
           catch(wrap_predicate(Module:Head, pysolve_watching, Wrapped, ( pysolve_watching:called(Name/Arity), Wrapped )),
                 error(_, _), true)).

enter(Predicate, Active) :-
    b_getval(pysolve_active, Active),
    (   memberchk(Predicate, Active)
    ->  note(yes),
        throw(seen_enough)
    ;   b_setval(pysolve_active, [Predicate|Active])
    ).

% Our own look at the callers may call the watched predicate too.
called(_) :-
    nb_getval(pysolve_looking, true),
    !.
called(Predicate) :-
    nb_setval(pysolve_looking, true),
    prolog_current_frame(Frame),
    (   is_students_call(Frame, Predicate)
    ->  note(yes)
    ;   note(maybe)
    ),
    nb_setval(pysolve_looking, false).

% Go up through the callers. A library's clause that names the predicate calls it
% for purposes of its own. One that does not, like maplist's, calls it for its caller.
is_students_call(Frame, Predicate) :-
    prolog_frame_attribute(Frame, parent, Parent),
    (   prolog_frame_attribute(Parent, clause, Clause),
        clause_property(Clause, predicate(_:Name/Arity)),
        \+ sub_atom(Name, 0, _, _, '$wrap$')
    ->  (   is_students_clause(Clause)
        ->  asks_for(Clause, Name/Arity, Predicate)
        ;   \+ names(Clause, Predicate),
            is_students_call(Parent, Predicate)
        )
    ;   is_students_call(Parent, Predicate)
    ).

names(Clause, Name/_) :-
    (   mentions(Clause, Name, Truth)
    ->  true
    ;   (   catch(clause(_, Body, Clause), error(_, _), Body = Name),
            sub_term(Part, Body),
            callable(Part),
            functor(Part, Name, _)
        ->  Truth = true
        ;   Truth = false
        ),
        assertz(mentions(Clause, Name, Truth))
    ),
    Truth == true.

% The clause calls the predicate, or a goal that is known only as it runs. It does not count
% where the student wrote another goal, as when library(clpfd) expands #=/2 into is/2.
asks_for(Clause, Name/Arity, Predicate) :-
    clause(_, Compiled, Clause),
    (   calls(Compiled, Predicate)
    ->  \+ is_auxiliary(Name),
        findall(Body,
                ( students_clause(_, _, _, Source), clause_parts(Source, Head, Body), functor(Head, Name, Arity) ),
                Written),
        ( Written == [] ; member(Body, Written), calls(Body, Predicate) )
    ;   body_goal(Compiled, Goal),
        var(Goal)
    ),
    !.

is_auxiliary(Name) :-
    sub_atom(Name, 0, _, _, '__aux').

calls(Body, Name/Arity) :-
    body_goal(Body, Goal),
    nonvar(Goal),
    functor(Goal, Name, Arity),
    !.

compiled_clause(Module:Head, Body) :-
    module_property(Module, class(user)),
    current_predicate(_, Module:Head),
    \+ predicate_property(Module:Head, imported_from(_)),
    \+ predicate_property(Module:Head, multifile),
    predicate_property(Module:Head, number_of_rules(Rules)),
    Rules > 0,
    catch(clause(Module:Head, Body, Clause), error(_, _), fail),
    is_students_clause(Clause).

% A clause with no file was asserted.
is_students_clause(Clause) :-
    (   clause_property(Clause, file(File))
    ->  is_students(File)
    ;   clause_property(Clause, predicate(Module:_)),
        module_property(Module, class(user)),
        \+ ( module_property(Module, file(File)), \+ is_students(File) )
    ).
