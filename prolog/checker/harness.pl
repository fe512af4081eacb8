:- module(pysolve_harness,
          [ answers/4,
            further_answers/4,
            shown_value/2,
            watch_calls/1,
            watched_calls/1,
            preload_libraries/0,
            run_script/2,
            visible/2,
            written/1
          ]).
:- set_module(base(system)).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(prolog_wrap)).
:- use_module(library(solution_sequences)).
:- use_module('../bridge/loader', [message_text/2]).

/** <module> Running goals on a file that is being checked

Goals arrive as text and answers leave as text, in this module's syntax
whatever operators and flags the checked file sets. The expected answers never
come here: Python compares.
*/

:- dynamic called/2.

%!  answers(+Module, +Lines, +Budget, -Results) is det.
%
%   Lines has a goal on each line, with at most one named variable. Each has
%   a result answer(Shown, Open, Inferences), until one uses Budget inferences
%   and ends Results with exhausted. Shown reads as at the top level: "X = ...",
%   "true" or "false". Open is true if the goal left a choice point.

answers(Module, Lines, Budget, Results) :-
    split_string(Lines, "\n", "", Texts),
    each_answer(Texts, Module, Budget, Results).

each_answer([], _, _, []).
each_answer([Text|Texts], Module, Budget, [Result|Results]) :-
    answer(Module, Text, Budget, Result),
    (   Result == exhausted
    ->  Results = []
    ;   each_answer(Texts, Module, Budget, Results)
    ).

answer(Module, Text, Budget, Result) :-
    goal(Text, Goal, Names),
    statistics(inferences, Before),
    (   call_with_inference_limit(Module:Goal, Budget, Ending)
    ->  shown(Names, Shown)
    ;   Ending = !,
        Shown = "false"
    ),
    statistics(inferences, After),
    Used is After - Before,
    result(Ending, Shown, Used, Result).

result(inference_limit_exceeded, _, _, exhausted).
result(!, Shown, Used, answer(Shown, false, Used)).
result(true, Shown, Used, answer(Shown, true, Used)).

%!  further_answers(+Text, +Budget, +Most, -Result) is det.
%
%   Result lists up to Most answers after the first, or is exhausted.

further_answers(Text, Budget, Most, Result) :-
    goal(Text, Goal, Names),
    Answers = findall(Shown, ( limit(Most, offset(1, user:Goal)), shown(Names, Shown) ), Found),
    call_with_inference_limit(Answers, Budget, Ending),
    (   Ending == inference_limit_exceeded
    ->  Result = exhausted
    ;   Result = Found
    ).

%!  shown_value(+Shown, -Value) is semidet.
%
%   Value is the term in an answer of the form "X = ...".

shown_value(Shown, Value) :-
    goal(Shown, _ = Value, _).

goal(Text, Goal, Names) :-
    term_string(Goal, Text, [module(pysolve_harness), variable_names(Names)]).

shown([], "true").
shown([Name=Value], Shown) :-
    term_text(Value, Text),
    atomics_to_string([Name, ' = ', Text], Shown).

term_text(Term, Text) :-
    copy_term(Term, Copy, _),
    term_variables(Copy, Variables),
    maplist(=('$VAR'('_')), Variables),
    format(string(Whole), '~W',
           [Copy, [quoted(true), numbervars(true), cycles(true), priority(699), module(pysolve_harness)]]),
    (   sub_string(Whole, 0, 50000, _, Start)
    ->  string_concat(Start, " ...", Text)
    ;   Text = Whole
    ).

%!  watch_calls(+Predicates) is det.
%
%   From now on, remember how these are called. Each is [Name, Arity, Inputs],
%   where the first Inputs arguments are the ones to keep.

watch_calls(Predicates) :-
    forall(( member([Name, Arity, Inputs], Predicates),
             visible(Name, Arity)
           ),
           watch(Name, Arity, Inputs)).

watch(Name, Arity, Inputs) :-
    functor(Head, Name, Arity),
    Head =.. [_|Arguments],
    length(Kept, Inputs),
    append(Kept, _, Arguments),
    predicate_property(user:Head, implementation_module(Module)),
    wrap_predicate(Module:Head, pysolve, Wrapped,
                   ( pysolve_harness:remember(Name, Kept), Wrapped )).

% A wrapped predicate that recurses without end gets slower at each level.
remember(Name, Inputs) :-
    flag(Name, Count, Count + 1),
    (   Count < 2000
    ->  maplist(term_text, Inputs, Texts),
        assertz(called(Name, Texts))
    ;   throw(seen_enough)
    ).

%!  watched_calls(-Calls) is det.
%
%   Calls are the distinct [Name, InputTexts] seen since watch_calls/1.

watched_calls(Calls) :-
    findall([Name, Texts], called(Name, Texts), All),
    sort(All, Calls).

%!  preload_libraries is det.
%
%   Do now the autoloading that each copy of this process would otherwise do
%   again. Call it after the project has loaded: lambdas compile differently
%   once library(yall) is there.

preload_libraries :-
    forall(( member(Library, [lists, apply, pairs, aggregate, yall]),
             use_module(library(Library), []),
             module_property(Library, exports(Exports)),
             member(Name/Arity, Exports),
             \+ current_predicate(user:Name/Arity)
           ),
           user:import(Library:Name/Arity)),
    ignore(visible('reading the library index', 0)).

%!  run_script(+Text, -Problems) is det.
%
%   Call each goal of Text once, with or without its `:-`, up to the end or
%   to a lone halt. Problems has failed or error(Ball, Message) for each goal
%   that did not succeed.

run_script(Text, Problems) :-
    setup_call_cleanup(open_string(Text, In), run_goals(In, Problems), close(In)).

run_goals(In, Problems) :-
    catch(read_term(In, Term, [module(user)]), error(Formal, _), Term = throw(error(Formal, _))),
    script_goal(Term, Goal),
    (   ends_script(Goal)
    ->  Problems = []
    ;   goal_problems(Goal, Problems, Later),
        run_goals(In, Later)
    ).

script_goal(Term, Goal) :-
    (   nonvar(Term),
        ( Term = (:- Bare) ; Term = (?- Bare) )
    ->  Goal = Bare
    ;   Goal = Term
    ).

ends_script(Goal) :-
    member(End, [end_of_file, halt, halt(0)]),
    Goal == End,
    !.

goal_problems(Goal, Problems, Later) :-
    (   catch(user:Goal, Ball, true)
    ->  (   var(Ball)
        ->  Problems = Later
        ;   Ball = pybridge(_)          % a halt or a time limit ends the script
        ->  throw(Ball)
        ;   message_text(Ball, Message),
            Problems = [error(Ball, Message)|Later]
        )
    ;   Problems = [failed|Later]
    ).

%!  visible(+Name, +Arity) is semidet.
%
%   A goal typed at the top level would find this predicate.

visible(Name, Arity) :-
    functor(Head, Name, Arity),
    predicate_property(user:Head, defined).

%!  written(-Predicates) is det.
%
%   Predicates has [Module, Name, Arity] for all that a user's files define.

written(Predicates) :-
    findall([Module, Name, Arity],
            (   module_property(Module, class(user)),
                \+ bundled(Module),
                current_predicate(Name, Module:Head),
                \+ predicate_property(Module:Head, imported_from(_)),
                \+ predicate_property(Module:Head, multifile),
                predicate_property(Module:Head, file(_)),
                functor(Head, Name, Arity)
            ),
            Predicates).

bundled(Module) :-
    member(Prefix, [pybridge_, pysolve_, plunit_]),
    sub_atom(Module, 0, _, _, Prefix).
