:- module(pysolve_explaining, [watch_case/2, watch_script_goal/2, predicates_called/1]).
:- set_module(base(system)).
:- use_module(library(lists)).
:- use_module('../why/explain', []).
:- use_module('../why/instrument', [body_goals/2]).
:- use_module('../why/watch').
:- use_module(files, [suite_module/1]).
:- use_module(program, [reset_random_seed/0]).
:- use_module(scripts, [script_goal/2]).

/** <module> Running a failed test again, so that it can be explained

Each predicate here watches the part of a test that is about the student's code.
Options are those of watch/3.
*/

%!  watch_case(+Text, +Options) is det.
%
%   Watch the goal of an assignment's case.

watch_case(Text, Options) :-
    term_string(Goal, Text, [module(pysolve_explaining), variable_names(Names)]),
    reset_random_seed,
    watch(user:Goal, Names, Options).

%!  watch_script_goal(+Text, +Options) is det.
%
%   Watch a goal of a test that is judged by what it prints, but not the printing. Of
%   `Goal, writeln(X) ; writeln(false)`, that leaves Goal.

watch_script_goal(Text, Options) :-
    suite_module(Module),
    term_string(Term, Text, [module(Module), variable_names(Names)]),
    script_goal(Term, Whole),
    without_printing(Whole, Goal),
    watch(Module:Goal, Names, Options).

without_printing(Whole, Goal) :-
    (   nonvar(Whole),
        member(Whole, [(First ; Last), (First -> Last), (First, Last)]),
        only_prints(Last)
    ->  without_printing(First, Goal)
    ;   nonvar(Whole),
        Whole = (First, Last)
    ->  without_printing(Last, Rest),
        (   only_prints(First)
        ->  Goal = Rest
        ;   Goal = (First, Rest)
        )
    ;   Goal = Whole
    ).

only_prints(Body) :-
    body_goals(Body, Goals),
    forall(member(Goal, Goals),
           (   functor(Goal, Name, _, _),
               memberchk(Name, [nl, write, writeq, writeln, print, format, write_canonical, write_term, true, !])
           )).

%!  predicates_called(-Predicates:list) is det.
%
%   Predicates has [Name, Arity] for the user's predicates that the watched goal called.

predicates_called(Predicates) :-
    watched(Watch),
    watch{run: Run} :< Watch,
    get_dict(kinds, Run, Kinds),
    findall([Name, Arity], trie_gen(Kinds, _:Name/Arity, rules), Predicates).
