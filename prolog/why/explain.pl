:- module(pybridge_why, [explanation/2]).
:- set_module(base(system)).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(clashes, [head_misses/2]).
:- use_module(endless).
:- use_module(nodes).
:- use_module(paths).
:- use_module(reasons).
:- use_module(runs).
:- use_module(sources).
:- use_module(texts).
:- use_module(trees).
:- use_module(watch).
:- use_module(wrong).

/** <module> The explanation of a watched run

It is [Outcome, Summary, Ends, Tree, Suspects]. An end is [Remark, File, Line, Source],
trees.pl describes Tree, and Suspects has [File, Line] for the lines that a wrong answer
comes from, and then for the clauses on the way to the end, the nearest to it first.
*/

%!  explanation(+Options:list, -Explanation:list) is semidet.
%
%   Explain the latest run, and forget it. The options are
%
%       nodes(N)        the tree has about N nodes
%       late            the time ran out, whatever the goal made of that
%       shown(IsShown)  only the files for which this succeeds are quoted
%       wrong(Parts)    one of these parts of the answer is wrong, the smallest first
%       surplus         the wrong part is an item too many
%       further         the answer itself is one too many

explanation(Options, [Outcome, Summary, Columns, Tree, Suspects]) :-
    watched(Watch),
    forget_watch,
    watch{asked: Goal-Names, run: Run} :< Watch,
    (   memberchk(shown(IsShown), Options)
    ->  true
    ;   IsShown = atom
    ),
    start_reading(query(Goal, Names), IsShown),
    new_run(replay, 5000, Replay),
    root(Run, Goal, Root),
    ending(Watch, Options, Ending),
    explained(Ending, Root, context(Watch, Replay, Options), Outcome, Path, Summary, Ends),
    findall([Remark|Place],
            ( distinct(At, member(end(At, Remark), Ends)), is_shown(At), place_columns(At, Place) ),
            Columns),
    memberchk(nodes(Room), Options),
    (   memberchk(Outcome, [loop, slow])
    ->  Raised = Outcome
    ;   Raised = error
    ),
    tree(view(Replay, Raised), Path, Room, Tree),
    (   Outcome == true
    ->  suspects(Ends, [Path], Suspects)
    ;   get_dict(proof, Watch, Proof),
        Proof \== none                          % it went wrong on backtracking, which is the first thing to mend
    ->  path_to_choice(Proof, Root, Choice, Rival),
        choice_ends(Choice, Rival, _, ChoiceEnds),
        suspects(ChoiceEnds, [Choice, Path], Suspects)
    ;   suspects([], [Path], Suspects)
    ).

root(Run, Goal, Root) :-
    (   get_dict(last, Run, none)       % it was stopped before its first step
    ->  Root = node(raised(pybridge(interrupt), 0, none), [1, query], leaf, copy(user:Goal, [], whole), [])
    ;   get_dict(last, Run, Root)
    ).

ending(Watch, Options, Ending) :-
    watch{ending: Own, start: Start, end: End} :< Watch,
    (   Own = raised(Ball),
        is_overflow(Ball)
    ->  Ending = stopped(stack)
    ;   (   Own = raised(Ball),
            ( Ball == pybridge(interrupt) ; Ball == inference_limit_exceeded )
        ;   memberchk(late, Options),
            Own == false
        )
    ->  Halfway is (Start + End) // 2,
        Ending = stopped(time(Halfway))
    ;   Ending = Own
    ).

% explained(+Ending, +Root, +Context, -Outcome, -Path, -Summary, -Ends)
explained(true, Root, context(Watch, Replay, Options), true, Path, Summary, Ends) :-
    (   wrong_answer(Watch, Replay, Options, Root, Path, Summary, Ends)
    ->  true
    ;   Path = [Root],
        Ends = [],
        get_dict(values, Watch, Values),
        answer_words(Values, Words),
        format(string(Summary), 'The goal is true~w.', [Words])
    ).
explained(undefined, Root, _, false, [Root], Summary, []) :-
    Summary = "The goal is neither true nor false: its tables leave it undefined.".
explained(false, Root, context(_, Replay, _), false, Path, Summary, Ends) :-
    last_call(Replay, Root, Path, Where, Reason, Own),
    reverse(Path, [_|Callers]),
    (   member(Caller, Callers),
        arg(3, Caller, rules),
        \+ is_auxiliary(Caller, _)
    ->  other_clauses(Caller, Others)
    ;   Others = []
    ),
    append(Own, Others, Ends),
    (   empty_bag(Callers, Name)
    ->  format(string(Start), '~w/3 fails when it finds nothing, and its goal fails', [Name]),
        sentence(Start, Where, Reason, Summary)
    ;   member(Retried, Callers),
        best_attempt(Retried, attempt(_, _, Tries, _)),
        Tries > 1
    ->  sentence('The goal fails for all the values that it tries, and gets furthest', Where, Reason, Summary)
    ;   sentence('The goal fails', Where, Reason, Summary)
    ).
explained(raised(_), Root, context(_, Replay, _), error, Path, Summary, Ends) :-
    last_call(Replay, Root, Path, Where, Reason, Ends),
    sentence('The goal raises an error', Where, Reason, Summary).
explained(stopped(Stop), Root, context(Watch, Replay, _), Outcome, Path, Summary, Ends) :-
    get_dict(run, Watch, Run),
    path_to_end(Root, Running),
    (   loop(Run, Replay, Stop, Running, Path, finding(Phrase, Ends))
    ->  Outcome = loop,
        limit_words(Stop, Limit),
        format(string(Summary), 'The goal loops until it runs out of ~w: ~w.', [Limit, Phrase])
    ;   slowest(Run, Running, Path, finding(Phrase, Ends)),
        Outcome = slow,
        (   Stop == stack
        ->  Words = 'runs out of stack'
        ;   Words = 'is slow'
        ),
        format(string(Summary), 'The goal ~w, but it does not seem to loop: ~w.', [Words, Phrase])
    ).

% One of Callers is a bagof/3 or setof/3 that found nothing. It then fails, where findall/3 would give [].
empty_bag(Callers, Name) :-
    member(Node, Callers),
    arg(3, Node, collecting),
    node_goal(Node, Goal),
    functor(Goal, Name, 3),
    memberchk(Name, [bagof, setof]).

limit_words(stack, stack).
limit_words(time(_), time).

loop(Run, Replay, Stop, Running, Path, Finding) :-
    (   endless_generator(Running, Path, Finding)
    ->  true
    ;   recursion(Run, Stop, Running, Path, Finding)
    ->  true
    ;   once(append(Above, [Last], Running)),
        opened_path(Replay, [Last], Inside),
        recursion(Replay, Stop, Inside, Below, Finding),
        append(Above, Below, Path)
    ).

answer_words(copy(Names, _, _), Words) :-
    include(is_unbound, Names, Unbound),
    findall(Text,
            (   member(Equation, Names),
                subsumes_term(_ = _, Equation),
                Equation = (Name = Value),
                nonvar(Value),
                answer_text(Value, Unbound, ValueText),
                format(string(Text), '~w = ~w', [Name, ValueText])
            ),
            Texts),
    (   Texts == []
    ->  Words = ''
    ;   atomic_list_concat(Texts, ', ', Joined),
        atom_concat(', with ', Joined, Words)
    ).

is_unbound(_ = Value) :-
    var(Value).

% After each clause on the path come those of its earlier steps, which made the values that it had.
suspects(Ends, Paths, Suspects) :-
    findall([File, Line],
            (   (   member(end(File:Line, _), Ends)
                ;   member(Path, Paths),
                    reverse(Path, Upward),
                    limit(30, member(Node, Upward)),
                    suspect(Node, Clause),
                    clause_place(Clause, File:Line)
                ),
                is_shown(File:Line)
            ),
            All),
    list_to_set(All, Suspects).

suspect(Node, Clause) :-
    (   Node = node(false, _, rules, copy(Goal, _, _), [])
    ->  head_misses(Goal, Misses),
        limit(2, member(miss(Clause, _), Misses))
    ;   node_clause(Node, Clause)
    ;   step_clause(Node, Clause)
    ).

% Clause was used by one of Node's last steps. Where a step is a library's, such as maplist/3, we look inside it.
step_clause(Node, Clause) :-
    node_steps(Node, Steps),
    reverse(Steps, Latest),
    limit(10, member(Step, Latest)),
    (   node_clause(Step, Own),
        \+ is_auxiliary(Step, _)
    ->  Clause = Own
    ;   step_clause(Step, Clause)
    ).
