:- module(pysolve_units, [hold_back/1, unit_tests/1, run_unit_test/4]).
:- set_module(base(system)).
:- use_module(library(lists)).
:- use_module(library(occurs)).
:- use_module(library(plunit)).
:- use_module(library(prolog_wrap)).
:- use_module('../bridge/loader', [message_text/2]).

/** <module> Running plunit's tests one at a time

plunit itself runs and judges each test; its messages carry the verdict.
*/

:- dynamic suite_file/1, listening/0, heard/2.
:- multifile user:message_hook/3, system:term_expansion/2.

%!  hold_back(+File) is det.
%
%   When File loads, skip its directives that would run the tests or halt.

hold_back(File) :-
    assertz(suite_file(File)).

system:term_expansion((:- Directive), []) :-
    prolog_load_context(source, File),
    suite_file(File),
    runs_tests(Directive).

runs_tests(Goal) :-
    callable(Goal),
    Goal =.. [Name|Arguments],
    (   memberchk(Name, [run_tests, halt])
    ->  true
    ;   memberchk(Name, [initialization, ',', ;, ->]),
        member(Argument, Arguments),
        runs_tests(Argument)
    ->  true
    ).

%!  unit_tests(-Tests) is det.
%
%   Tests has [Unit, Label, Line, Blocked] for each test that is loaded.

unit_tests(Tests) :-
    findall([Unit, Label, Line, Blocked],
            (   current_test(Unit, Name, Line, _, Options),
                label(Name, Label),
                current_test_unit(Unit, UnitOptions),
                (   ( memberchk(blocked(_), Options) ; memberchk(blocked(_), UnitOptions) )
                ->  Blocked = true
                ;   Blocked = false
                )
            ),
            Tests).

label(Name, Label) :-
    format(atom(Label), '~w', [Name]).

%!  run_unit_test(+Unit, +Label, +Line, -Verdict) is semidet.
%
%   Verdict is passed, skipped or failed(Messages, Exceptions). Fails if there
%   is no such test. The unit's other tests stay hidden afterwards, since
%   plunit selects by name and names may repeat.

run_unit_test(Unit, Label, Line, Verdict) :-
    current_test(Unit, Name, Line, Module:_, _),
    label(Name, Label),
    !,
    wrap_predicate(Module:'unit test'(Other, At, _, _), pysolve, Wrapped,
                   ( Other = Name, At = Line, Wrapped )),
    % Newer versions would keep what a test prints in memory, without limit.
    catch(set_test_options([output(always), format(log)]), error(_, _), true),
    assertz(listening),
    (   run_tests(Unit)
    ->  Succeeded = true
    ;   Succeeded = false
    ),
    retractall(listening),
    verdict(Succeeded, Verdict).

user:message_hook(Term, Kind, _) :-
    listening,
    (   Term = plunit(_)
    ;   Term = error(goal_failed(_), _)     % a setup goal
    ),
    !,
    assertz(heard(Kind, Term)).

verdict(true, Verdict) :-
    \+ heard(error, _),
    !,
    (   heard(_, plunit(Summary)),
        is_dict(Summary),
        get_dict(passed, Summary, Passed),
        Passed > 0
    ->  Verdict = passed
    ;   Verdict = skipped
    ).
verdict(_, failed(Messages, Exceptions)) :-
    findall(Message, ( complaint(Term), message_text(Term, Message) ), Messages),
    findall(Exception, ( complaint(Term), exception(Term, Exception) ), Exceptions).

% The counts that close a run are errors too, but say nothing about this test.
complaint(Term) :-
    heard(error, Term),
    \+ ( Term = plunit(Count), arg(1, Count, N), integer(N) ).

exception(plunit(Report), error(Formal, _)) :-
    \+ ( sub_term(Wrong, Report), subsumes_term(wrong_error(_, _), Wrong) ),
    sub_term(Term, Report),
    subsumes_term(error(_, _), Term),
    Term = error(Formal, _).
