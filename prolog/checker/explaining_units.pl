:- module(pysolve_explaining_units, [watch_test/4, compared/1]).
:- set_module(base(system)).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(plunit), [current_test_unit/2]).
:- use_module(library(prolog_code), [comma_list/2]).
:- use_module('../why/callees', [compiled_clause/3]).
:- use_module('../why/explain', []).
:- use_module('../why/instrument', [body_goals/2]).
:- use_module('../why/nodes').
:- use_module('../why/watch').
:- use_module(program, [reset_random_seed/0]).
:- use_module(units, [labelled_test/6]).

/** <module> Running a failed plunit test again, so that it can be explained

plunit has given the verdict. Here the test's body and its checks are one goal, which
can be watched. Options are those of watch/3.
*/

%!  watch_test(+Unit, +Label, +Line, +Options) is semidet.
%
%   Watch the first case of a plunit test that does not pass, or the set-up that goes wrong.

watch_test(Unit, Label, Line, Options) :-
    labelled_test(Unit, Label, Line, _, Module:Body, TestOptions),
    current_test_unit(Unit, UnitOptions),
    compiled_clause(Module:Body, Code, _),
    checked(Code, TestOptions, Goal),
    reset_random_seed,
    maplist(option_goal(TestOptions), [forall, setup, cleanup], [Cases, Setup, Cleanup]),
    option_goal(UnitOptions, setup, UnitSetup),
    (   succeeds(Module:UnitSetup)
    ->  call(Module:Cases),
        (   succeeds(Module:Setup)
        ->  watch(Module:Goal, [], Options),
            ignore(succeeds(Module:Cleanup)),
            \+ ends_as_wanted(TestOptions)
        ;   watch(Module:Setup, [], Options)
        )
    ;   watch(Module:UnitSetup, [], Options)
    ),
    !.

option_goal(Options, Name, Goal) :-
    Option =.. [Name, Given],
    (   memberchk(Option, Options)
    ->  Goal = Given
    ;   Goal = true
    ).

succeeds(Goal) :-
    catch(Goal, error(_, _), fail).

ends_as_wanted(Options) :-
    watched(Watch),
    get_dict(ending, Watch, Ending),
    (   ( memberchk(throws(Ball), Options) ; memberchk(error(Formal), Options), Ball = error(Formal, _) )
    ->  subsumes_term(raised(Ball), Ending)
    ;   memberchk(fail, Options)
    ->  Ending == false
    ;   Ending == true
    ).

% Goal is the test's body with its checks as plain goals. A cut before each keeps to the first answer, as plunit does.
checked(Code, Options, Goal) :-
    with_plain_assertions(Code, Body),
    (   member(Option, Options),
        member(Option-Sort, [all(Comparison)-true, set(Comparison)-sort]),
        Comparison =.. [Test, Template, Given]
    ->  (   Sort == sort
        ->  sort(Given, Expected),
            Collect = (findall(Template, Body, Found), sort(Found, Actual))
        ;   Expected = Given,
            Collect = findall(Template, Body, Actual)
        ),
        Check =.. [Test, Actual, Expected],
        Goal = (Collect, Check)
    ;   convlist(true_option, Options, Nested),
        flatten(Nested, Conditions),
        convlist(condition_goal, Conditions, Checks),
        foldl(then_check, Checks, Body, Goal)
    ).

% After version 9.0, plunit joins the conditions in a list, and keeps the name of a comparison's variable.
true_option(true(Conditions), Conditions).

condition_goal(Condition, Goal) :-
    (   Condition = cmp(_, Comparison)
    ->  Goal = Comparison
    ;   Condition \== true,
        Goal = Condition
    ).

then_check(Check, Body, (Body, !, Check)).

with_plain_assertions(Code, Body) :-
    comma_list(Code, Written),
    maplist(plain_goals, Written, Lists),
    append(Lists, Goals),
    without_leading_cuts(Goals, Needed),
    comma_list(Body, Needed).

plain_goals(Goal, Goals) :-
    (   Goal = assertion(Check),
        nonvar(Check)
    ->  Goals = [!, Check]
    ;   Goals = [Goal]
    ).

without_leading_cuts([!, Next|Goals], Needed) :-
    !,
    without_leading_cuts([Next|Goals], Needed).
without_leading_cuts(Goals, Goals).

%!  compared(-Terms:list) is semidet.
%
%   The watched test failed in comparing two terms, and Terms is [Expected, Actual]. What is
%   to be explained is then the proof of the goals before that, so the watch is changed to it.

compared([Expected, Actual]) :-
    watched(Watch),
    watch{ending: false, run: Run, asked: Asked-_} :< Watch,
    get_dict(last, Run, Root),
    Root = node(false, Site, group, _, _),
    best_attempt(Root, attempt(_, _, _, [Failed|Earlier])),
    node_goal(Failed, Comparison),
    Comparison =.. [Test, Left, Right],
    memberchk(Test, [==, =, =@=, =:=]),
    arg(4, Failed, copy(_, _, whole)),
    exclude(is_cut, Earlier, Steps),
    proof_of(Steps, Site, Proof),
    arg(2, Failed, [Index|_]),
    split_body(Asked, Index, Before, Written),
    (   is_left_expected(Before, Written)
    ->  Expected = Left, Actual = Right
    ;   Expected = Right, Actual = Left
    ),
    comma_list(Question, Before),
    nb_set_dict(asked, Watch, Question-[]),
    duplicate_term(Proof, Kept),
    nb_link_dict(last, Run, Kept),
    nb_set_dict(ending, Watch, true).

is_cut(Node) :-
    node_goal(Node, !).

proof_of([Proof], _, Proof) :-
    !.
proof_of([Last|Earlier], Site, node(true, Site, group, copy(user:Goal, [], whole), [attempt(0, none, 1, Steps)])) :-
    Steps = [Last|Earlier],
    node_goal(Last, LastGoal),
    foldl(before, Earlier, LastGoal, Goal).

before(Node, Later, (Goal, Later)) :-
    node_goal(Node, Goal).

split_body(Body, Index, Before, Goal) :-
    body_goals(Body, Goals),
    Count is Index - 1,
    length(Before, Count),
    append(Before, [Goal|_], Goals).

% The expected term is the one that the test spells out, there or in an earlier unification.
is_left_expected(Before, Written) :-
    copy_term(Before-Written, Earlier-Comparison),
    include(unified, Earlier, _),
    Comparison =.. [_, Left, Right],
    nonvar(Left),
    var(Right).

unified(Term = Term).
