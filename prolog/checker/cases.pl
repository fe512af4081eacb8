:- module(pysolve_cases,
          [ goal_texts/2,
            goal_text/3,
            goal_parts/2,
            read_goal/2,
            results/4,
            caught_run/4,
            answers/5,
            fingerprint/3,
            further_answers/5,
            on_backtracking/3,
            locate_errors/0
          ]).
:- set_module(base(system)).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(program, [reset_random_seed/0]).

/** <module> Running an assignment's cases, on a project or on the model answer

A goal is kept as text, in this module's syntax whatever operators and flags
the checked file sets. Its answers are summed up in a fingerprint, which is the
same for answers that differ only in the names of variables. Python compares a
project's fingerprint with the model's, so expected answers never come here.

Mode is first, all or set: which answers count, and whether their order does.
*/

%!  goal_texts(+Goals, -Texts) is det.
%
%   Each of Goals is [Name, Arguments, Names], where Names has [Name, Variable].

goal_texts(Goals, Texts) :-
    maplist(named_goal_text, Goals, Texts).

named_goal_text([Name, Arguments, Pairs], Text) :-
    Goal =.. [Name|Arguments],
    maplist(pair_equation, Pairs, Names),
    goal_text(Goal, Names, Text).

pair_equation([Name, Variable], Name=Variable).

%!  goal_text(+Goal, +Names, -Text) is det.
%
%   Text is Goal as a student would type it. A variable that is not in Names
%   is `_` if it occurs once, and else V1, V2 and so on.

goal_text(Goal0, Names0, Text) :-
    copy_term_nat(Goal0-Names0, Goal-Names),
    term_singletons(Goal, Singletons),
    maplist(anonymous, Singletons, Anonymous),
    term_variables(Goal, Variables),
    foldl(numbered, Variables, Numbered, 1, _),
    append([Names, Anonymous, Numbered], AllNames),     % a variable's first name counts
    Goal =.. [Name|Arguments],
    Options = [quoted(true), priority(999), variable_names(AllNames), module(pysolve_cases)],
    maplist(argument_text(Options), Arguments, Parts),
    (   Parts == []
    ->  format(string(Text), '~q', [Name])
    ;   atomic_list_concat(Parts, ', ', Joined),
        format(string(Text), '~q(~w)', [Name, Joined])
    ).

anonymous(Variable, '_'=Variable).

numbered(Variable, Name=Variable, Number, Next) :-
    atom_concat('V', Number, Name),
    Next is Number + 1.

argument_text(Options, Argument, Text) :-
    format(string(Text), '~W', [Argument, Options]).

%!  goal_parts(+Text, -Parts) is det.
%
%   Parts is [Name, Arguments, Names], as for goal_texts/2.

goal_parts(Text, [Name, Arguments, Pairs]) :-
    term_string(Goal, Text, [module(pysolve_cases), variable_names(Names)]),
    Goal =.. [Name|Arguments],
    maplist(pair_equation, Pairs, Names).

%!  read_goal(+Text, -Goal) is det.
%
%   Goal is the one that Text spells.

read_goal(Text, Goal) :-
    term_string(Goal, Text, [module(pysolve_cases)]).

%!  results(+Texts, +Mode, +Budget, -Results) is det.
%
%   Each of the goals in Texts has a result [Fingerprint, Count, Open,
%   Inferences], where Count is its number of answers and Open is true if it left
%   a choice point. A goal that raises or uses up Budget inferences ends Results
%   with raised or exhausted.

results([], _, _, []).
results([Text|Texts], Mode, Budget, [Result|Results]) :-
    read_goal(Text, Goal),
    caught_run(Goal, Mode, Budget, Run),
    (   Run = run(Answers, Open, Inferences)
    ->  fingerprint(Answers, Mode, Fingerprint),
        length(Answers, Count),
        Result = [Fingerprint, Count, Open, Inferences],
        results(Texts, Mode, Budget, Results)
    ;   Result = Run,
        Results = []
    ).

%!  caught_run(+Goal, +Mode, +Budget, -Run) is det.
%
%   Run is run(Answers, Open, Inferences), raised or exhausted.

caught_run(Goal, Mode, Budget, Run) :-
    catch(run(Goal, Mode, Budget, Run), Ball, stopped(Ball, Run)).

stopped(Ball, raised) :-
    (   Ball = pybridge(_)              % the bridge throws this for a halt or a time limit
    ->  throw(Ball)
    ;   true
    ).

%!  answers(+Name, +Arguments, +Mode, +Budget, -Result) is det.
%
%   Result is [Answers, Open, Inferences], where each answer is what Arguments
%   became. It is exhausted after Budget inferences, and too_large or cyclic for
%   answers that are not worth sending.

answers(Name, Arguments, Mode, Budget, Result) :-
    Goal =.. [Name|Arguments],
    run(Goal, Mode, Budget, Run),
    (   Run = run(Answers, Open, Inferences)
    ->  (   cyclic_term(Answers)
        ->  Result = cyclic
        ;   '$term_size'(Answers, 3_000_000, _)
        ->  term_attvars(Answers, Constrained),
            maplist(del_attrs, Constrained),
            Result = [Answers, Open, Inferences]
        ;   Result = too_large
        )
    ;   Result = Run
    ).

run(Goal, Mode, Budget, Run) :-
    Goal =.. [_|Arguments],
    reset_random_seed,
    statistics(inferences, Before),
    (   Mode == first
    ->  (   within(Budget, user:Goal, Ending)
        ->  Answers = [Arguments]
        ;   Answers = [],
            Ending = !
        )
    ;   within(Budget, once(findnsols(10_001, Arguments, user:Goal, Answers)), Ending)
    ),
    !,
    statistics(inferences, After),
    Inferences is After - Before,
    ended(Ending, Answers, Inferences, Run).

% As call_with_inference_limit/3, but a Budget of 0 is none. That one hides where an error arose.
within(0, Goal, Ending) :-
    !,
    call_cleanup(Goal, Finished = true),
    (   Finished == true
    ->  Ending = !
    ;   Ending = true
    ).
within(Budget, Goal, Ending) :-
    call_with_inference_limit(Goal, Budget, Ending).

ended(inference_limit_exceeded, _, _, exhausted).
ended(!, Answers, Inferences, run(Answers, false, Inferences)).
ended(true, Answers, Inferences, run(Answers, true, Inferences)).

%!  fingerprint(+Answers, +Mode, -Fingerprint:atom) is det.
%
%   Fingerprint is a hash of Answers. Constraints on their variables do not count.

fingerprint(Answers, Mode, Fingerprint) :-
    (   acyclic_term(Answers)
    ->  maplist(answer_hash, Answers, Hashes),
        (   Mode == set
        ->  sort(Hashes, Compared)
        ;   Compared = Hashes
        ),
        variant_sha1(Compared, Fingerprint)
    ;   Fingerprint = cyclic
    ).

answer_hash(Answer, Hash) :-
    (   term_attvars(Answer, [])
    ->  Plain = Answer
    ;   copy_term_nat(Answer, Plain)
    ),
    variant_sha1(Plain, Hash).

%!  further_answers(+Name, +Arguments, +Budget, +Most, -Result) is det.
%
%   Result lists up to Most answers after the first, or is exhausted.

further_answers(Name, Arguments, Budget, Most, Result) :-
    Goal =.. [Name|Arguments],
    Count is Most + 1,
    reset_random_seed,
    call_with_inference_limit(once(findnsols(Count, Arguments, user:Goal, Answers)), Budget, Ending),
    (   Ending == inference_limit_exceeded
    ->  Result = exhausted
    ;   Answers = [_|Later]
    ->  copy_term_nat(Later, Result)
    ;   Result = []
    ).

%!  on_backtracking(+Texts, +Budget, -Results) is det.
%
%   Each of the goals in Texts has a result: single, or repeats if its next answers are
%   like its first. Results ends at one that has another answer, raises or is exhausted.

on_backtracking([], _, []).
on_backtracking([Text|Texts], Budget, [Result|Results]) :-
    read_goal(Text, Goal),
    reset_random_seed,
    catch(call_with_inference_limit(once(findnsols(6, Goal, user:Goal, Answers)), Budget, Ending), Ball,
          stopped(Ball, Ending)),
    (   memberchk(Ending-Result, [raised-raised, inference_limit_exceeded-exhausted])
    ->  Results = []
    ;   Answers = [First|Later],
        \+ maplist(=@=(First), Later)
    ->  Result = another,
        Results = []
    ;   (   Answers = [_, _|_]
        ->  Result = repeats
        ;   Result = single
        ),
        on_backtracking(Texts, Budget, Results)
    ).

%!  locate_errors is det.
%
%   From now on keep a clause's frame during its last call, so that an error
%   in that call can be traced to the clause.

locate_errors :-
    set_prolog_flag(last_call_optimisation, false).
