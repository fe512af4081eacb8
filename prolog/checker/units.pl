:- module(pysolve_units, [unit_tests/1, labelled_test/6, test_goal/4, run_unit/3, guess_operators/1]).
:- set_module(base(system)).
:- use_module(library(lists)).
:- use_module(library(plunit)).
:- use_module(library(prolog_wrap)).
:- use_module('../bridge/errors', [message_text/2, error_place/2]).
:- use_module(program, [reset_random_seed/0]).

/** <module> Running chosen plunit tests, and collecting a verdict on each

plunit itself runs and judges each test. It keeps a unit's tests as clauses of
'unit test'/4 and 'unit body'/2, in every version. We wrap those two to choose
the tests and to see which one is running, and listen to plunit's messages.
*/

:- dynamic chosen/2, running/1, event/2.
:- multifile user:message_hook/3.

% Many suites run their own tests as they load. We run them later, one by one.
:- forall(( member(Head, [run_tests, run_tests(_), run_tests(_, _)]),
            current_predicate(_, plunit:Head)
          ),
          initialization(wrap_predicate(plunit:Head, pysolve, Run,
                                        ( pysolve_files:loading_suite -> true ; Run )))).

%!  unit_tests(-Tests) is det.
%
%   Tests has [Unit, Label, Line, Skipped] for each test that is loaded.
%   Skipped is true for a test that is blocked or a fixme.

unit_tests(Tests) :-
    findall([Unit, Label, Line, Skipped],
            (   current_test(Unit, Name, Line, _, Options),
                label(Name, Label),
                current_test_unit(Unit, UnitOptions),
                (   (   memberchk(blocked(_), Options)
                    ;   memberchk(fixme(_), Options)
                    ;   memberchk(blocked(_), UnitOptions)
                    )
                ->  Skipped = true
                ;   Skipped = false
                )
            ),
            Tests).

label(Name, Label) :-
    copy_term(Name, Copy),
    numbervars(Copy, 0, _),
    format(atom(Label), '~w', [Copy]).

%!  labelled_test(+Unit, +Label, +Line, -Name, -Body, -Options) is semidet.
%
%   As current_test/5, for a test that unit_tests/1 has listed.

labelled_test(Unit, Label, Line, Name, Body, Options) :-
    current_test(Unit, Name, Line, Body, Options),
    label(Name, Label),
    !.

%!  test_goal(+Unit, +Label, +Line, -Text:string) is semidet.
%
%   Text is a goal that runs this test in swipl.

test_goal(Unit, Label, Line, Text) :-
    labelled_test(Unit, Label, Line, Name, _, _),
    (   is_list(Name)                   % run_tests/1 would take it for several names
    ->  Chosen = [Name]
    ;   Chosen = Name
    ),
    numbervars(Chosen, 0, _, [singletons(true)]),
    format(string(Text), '~W.', [run_tests(Unit:Chosen), [quoted(true), numbervars(true)]]).

%!  guess_operators(+Names) is det.
%
%   Make each of Names an operator, unless it is one. A test that uses an
%   operator of the project's can then be listed without any project.

guess_operators(Names) :-
    forall(( member(Name, Names), \+ current_op(_, _, user:Name) ),
           ( op(200, xfy, user:Name), op(200, fy, user:Name) )).

%!  run_unit(+Unit, +Tests, -Verdicts) is det.
%
%   Run the Tests of Unit, each given as [Label, Line], in one go. Each verdict is
%   passed(LeftChoicePoint), failed(Messages, Exceptions), not_run, or absent.
%   The unit's other tests stay hidden afterwards.

run_unit(Unit, Tests, Verdicts) :-
    retractall(chosen(_, _)),
    retractall(event(_, _)),
    findall(Found, ( member(Test, Tests), loaded_test(Unit, Test, Found) ), Loaded),
    (   memberchk(Module:_, Loaded)
    ->  forall(member(_:test(Name, Line, _), Loaded), assertz(chosen(Name, Line))),
        watch(Module),
        % Newer versions would keep what a test prints in memory, without limit.
        catch(set_test_options([output(always), format(log)]), error(_, _), true),
        setup_call_cleanup(start(unit),
                           ignore(catch(run_tests(Unit), Ball, escaped(Ball))),
                           retractall(running(_)))
    ;   true
    ),
    findall(Verdict, ( member(Found, Loaded), verdict(Found, Verdict) ), Verdicts).

loaded_test(Unit, [Label, Line], Found) :-
    (   labelled_test(Unit, Label, Line, Name, Module:Body, _)
    ->  arg(1, Body, Key),
        Found = Module:test(Name, Line, Key)
    ;   Found = absent
    ).

watch(Module) :-
    wrap_predicate(Module:'unit test'(Name, Line, _, Goal), pysolve, Test,
                   ( pysolve_units:chosen(Name, Line), Test,
                     Goal = _:'unit body'(Key, _), pysolve_units:start(Key) )),
    wrap_predicate(Module:'unit body'(BodyKey, _), pysolve, Body,
                   pysolve_units:enter(BodyKey, Body)).

:- public start/1, enter/2.

start(Key) :-
    retractall(running(_)),
    assertz(running(Key)).

enter(Key, Body) :-
    start(Key),
    (   event(Key, entered)
    ->  true
    ;   assertz(event(Key, entered)),
        reset_random_seed
    ),
    catch(Body, Ball, ( note_exception(Ball), throw(Ball) )).

note_exception(Ball) :-
    (   Ball = pybridge(_)
    ->  true
    ;   running(Key),
        forall(error_place(Ball, Place), assertz(event(Key, Place))),
        (   Ball = error(Formal, _),
            acyclic_term(Formal)
        ->  assertz(event(Key, raised(error(Formal, _))))
        ;   assertz(event(Key, raised(other)))
        )
    ).

% plunit lets the exception of a forall's generator through. After a set-up has
% failed, some versions raise an error of their own, which would hide the cause.
escaped(Ball) :-
    (   Ball = pybridge(_)
    ->  throw(Ball)
    ;   event(_, setup_failed)
    ->  true
    ;   note_exception(Ball),
        running(Key),
        message_text(Ball, Text),
        assertz(event(Key, complaint(Text)))
    ).

user:message_hook(Term, Kind, _) :-
    running(Key),
    (   Term = plunit(_)
    ;   Term = error(goal_failed(_), _)
    ),
    !,
    heard(Kind, Term, Key).

heard(_, plunit(Report), Key) :-
    compound(Report),
    compound_name_arity(Report, nondet, _),
    !,
    assertz(event(Key, choice_point)).
heard(error, Term, Running) :-
    \+ is_count(Term),
    !,
    (   is_about_set_up(Term)
    ->  (   ( Term = plunit(Report), arg(2, Report, unit(_)) ; Running == unit )
        ->  Keys = [unit]
        ;   event(_, entered)
        ->  Keys = [Running]
        ;   Keys = [unit, Running]      % some versions do not say whose set-up it was
        ),
        forall(member(Key, Keys), assertz(event(Key, setup_failed))),
        forall(( Term = plunit(error(_, _, Ball)) ; Term = plunit(error(_, _, _, throw(Ball))) ),
               note_exception(Ball))
    ;   Keys = [Running]
    ),
    complaint_text(Term, Text),
    forall(member(Key, Keys), assertz(event(Key, complaint(Text)))).
heard(_, _, _).

% The counts that close a run are errors too, but say nothing about one test.
is_count(plunit(Count)) :-
    compound(Count),
    arg(1, Count, N),
    integer(N).

is_about_set_up(plunit(error(_, _, _))).
is_about_set_up(plunit(error(_, _, _, _))).     % since SWI-Prolog 9.1
is_about_set_up(error(goal_failed(_), _)).

complaint_text(error(goal_failed(Goal), _), Text) :-
    !,
    format(string(Text), 'the set-up fails: ~q', [Goal]).
complaint_text(plunit(error(setup, _, _, false)), "the set-up fails") :-
    !.
complaint_text(Term, Text) :-
    cyclic_term(Term),
    !,
    Text = "wrong answer: it is a cyclic term".
complaint_text(Term, Text) :-
    message_text(Term, Text).

verdict(absent, absent).
verdict(_:test(_, _, Key), Verdict) :-
    findall(Text, about(Key, complaint(Text)), Complaints),
    (   Complaints \== []
    ->  findall(Ball, ( about(Key, raised(Ball)), \+ is_wrong_error(Key, Ball) ), Exceptions),
        findall(Text, ( Exceptions \== [], place_text(Key, Text) ), Places),
        append(Complaints, Places, Messages),
        Verdict = failed(Messages, Exceptions)
    ;   \+ event(Key, entered)
    ->  Verdict = not_run
    ;   event(Key, choice_point)
    ->  Verdict = passed(true)
    ;   Verdict = passed(false)
    ).

place_text(Key, Text) :-
    once(about(Key, place(Predicate, File, Line))),
    file_base_name(File, Name),
    format(string(Text), 'the error arose in ~w at ~w:~d', [Predicate, Name, Line]).

% A test that expects one exception and gets another has a wrong answer, unless a predicate is undefined.
is_wrong_error(Key, Ball) :-
    current_test(_, _, _, _:'unit body'(Key, _), Options),
    ( memberchk(throws(_), Options) ; memberchk(error(_), Options) ),
    \+ subsumes_term(error(existence_error(procedure, _), _), Ball).

% What befell the unit as a whole counts for each test that it kept from running.
about(Key, Event) :-
    event(Key, Event).
about(Key, Event) :-
    \+ event(Key, entered),
    event(unit, Event).
