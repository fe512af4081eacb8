:- module(pybridge_why_watch, [watch_query/2, watch/3, watched/1, forget_watch/0]).
:- set_module(base(system)).
:- use_module(library(lists)).
:- use_module('../bridge/answers', [set_up/1]).
:- use_module('../bridge/goals', [question_goal/3]).
:- use_module('../bridge/interrupts', [allow_interrupts/1]).
:- use_module(observe).
:- use_module(runs).
:- use_module(snapshots).
:- use_module(stacks).

/** <module> Running the goal that is to be explained

Python discards the reply of a goal that has run out of time. So the run is kept in
a global variable, and explain.pl reads it in a request of its own.
*/

:- meta_predicate watch(:, +, +).

%!  watch_query(+Query, +Options:list) is det.
%
%   Watch the goal of a query from Python, as answers.pl describes it.

watch_query(query(Question, Setup, _), Options) :-
    set_up(Setup),
    question_goal(Question, Goal, Outputs),
    output_names(Outputs, Names),
    watch(user:Goal, Names, Options).

output_names([], []).
output_names([_], []).                  % the one output of call() has no name
output_names([Name, Value|Outputs], Names) :-
    (   atom(Name),
        var(Value)
    ->  Names = [Name=Value|Rest]
    ;   Names = Rest
    ),
    output_names(Outputs, Rest).

%!  watch(:Goal, +Names:list, +Options:list) is det.
%
%   Run Goal, and keep what it did. Names has Name=Variable. The options are
%
%       steps(N)        observe the first N steps in full
%       answer(N)       go on to the Nth answer
%       inferences(N)   stop after N inferences

watch(Module:Goal, Names, Options) :-
    setting(steps(Steps), Options, 30_000),
    new_run(live, Steps, Run),
    snapshot(Goal-Names, 100_000, copy(Asked, _, _), _),
    statistics(inferences, Start),
    duplicate_term(watch{asked: Asked, run: none, start: Start, end: Start, ending: false, answers: 0,
                         previous: none, proof: none, values: copy([], [], whole)},
                   Watch),
    nb_link_dict(run, Watch, Run),
    allow_interrupts(false),            % until the goal starts, and again once it has ended
    catch(limited(Options, solve(Watch, Module:Goal, Names, Options)), Ball, true),
    statistics(inferences, End),
    nb_set_dict(end, Watch, End),
    (   nonvar(Ball)
    ->  note_ball(Run, Ball, Copy),
        nb_set_dict(ending, Watch, raised(Copy))
    ;   memberchk(inferences(Most), Options),
        End - Start >= Most
    ->  nb_set_dict(ending, Watch, raised(inference_limit_exceeded))
    ;   true
    ),
    get_dict(stack_limit, Run, Limit),
    take_stack_back(Limit),
    nb_linkval('$pybridge_watch', Watch).

setting(Option, Options, Default) :-
    (   memberchk(Option, Options)
    ->  true
    ;   arg(1, Option, Default)
    ).

limited(Options, Goal) :-
    (   memberchk(inferences(Most), Options)
    ->  call_with_inference_limit(interruptible(Goal), Most, _)
    ;   interruptible(Goal)
    ).

interruptible(Goal) :-
    allow_interrupts(true),
    ignore(Goal),
    allow_interrupts(false).

solve(Watch, Goal, Names, Options) :-
    setting(answer(Wanted), Options, 1),
    watch{run: Run} :< Watch,
    '$wfs_call'(pybridge_why_observe:observed(Run, [1, query], Goal), user:Delays),
    watch{answers: Earlier, proof: Previous} :< Watch,
    Answers is Earlier + 1,
    get_dict(last, Run, Proof),
    snapshot(Names, 10_000, Values, _),
    nb_link_dict(previous, Watch, Previous),
    nb_link_dict(proof, Watch, Proof),
    nb_set_dict(answers, Watch, Answers),
    nb_set_dict(values, Watch, Values),
    (   Delays == true
    ->  nb_set_dict(ending, Watch, true)
    ;   nb_set_dict(ending, Watch, undefined)
    ),
    Answers >= Wanted.

%!  watched(-Watch:dict) is semidet.
%
%   Watch is the latest run. It fails if that has been forgotten.

watched(Watch) :-
    nb_current('$pybridge_watch', Watch),
    Watch \== none.

%!  forget_watch is det.
%
%   Free the memory of the latest run.

forget_watch :-
    nb_linkval('$pybridge_watch', none).
