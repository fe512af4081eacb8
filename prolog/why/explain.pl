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

/** <module> The explanation of a watched run

It is [Outcome, Summary, Ends, Tree, Suspects]. An end is [Remark, File, Line, Source],
trees.pl describes Tree, and Suspects has [File, Line] for the clauses on the way to
the end, the nearest to it first.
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
    (   Outcome \== true,
        get_dict(proof, Watch, Proof),
        Proof \== none
    ->  path_to_choice(Proof, Root, Choice),    % it went wrong on backtracking, which is the first thing to mend
        suspects([Choice, Path], Suspects)
    ;   suspects([Path], Suspects)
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
    (   wrong_part(Watch, Replay, Options, Root, Maker, Phrase)
    ->  wrong_answer(Replay, Maker, Phrase, Path, Summary, Ends)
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
    (   member(Retried, Callers),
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

% If the path ends in a file that is not shown, the last line before that is an end too.
last_call(Replay, Root, Path, Where, Reason, Ends) :-
    path_to_end(Root, Observed),
    opened_path(Replay, Observed, Path),
    reverse(Path, [Last|Callers]),
    reason(Last, Text, Reason, Own),
    (   Callers == []
    ->  Where = ""
    ;   format(string(Where), ' at ~w', [Text])
    ),
    (   \+ ( member(end(Place, _), Own), is_shown(Place) ),
        member(Above, Callers),
        node_source(Above, Place, _, _),
        is_shown(Place)
    ->  node_text(Above, [], CallerText),
        format(string(Remark), 'calls ~w', [CallerText]),
        Ends = [end(Place, Remark)]
    ;   Ends = Own
    ).

sentence(Start, Where, Reason, Sentence) :-
    (   Reason == ""
    ->  format(string(Sentence), '~w~w.', [Start, Where])
    ;   split_string(Reason, "", ".", [Bare]),
        format(string(Sentence), '~w~w: ~w.', [Start, Where, Bare])
    ).

answer_words(copy(Names, _, _), Words) :-
    include(is_unbound, Names, Unbound),
    findall(Text,
            (   member(Equation, Names),
                subsumes_term(_ = _, Equation),
                Equation = (Name = Value),
                nonvar(Value),
                term_text(Value, Unbound, ValueText),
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

% A part that the goal was given was not made by it, so a larger one is followed.
wrong_part(Watch, Replay, Options, Root, Path, Phrase) :-
    watch{asked: Goal-_, previous: Previous} :< Watch,
    (   memberchk(further, Options),
        Previous \== none
    ->  path_to_choice(Previous, Root, Path),
        Phrase = 'The goal has a further answer, for which Prolog goes back to ~w.'
    ;   memberchk(wrong(Parts), Options),
        node_goal(Root, Answer),
        member(Part, Parts),
        nonvar(Part),
        \+ holds(Goal, Part),
        holds(Answer, Part)
    ->  path_to_part(Replay, Root, Part, Path0),
        (   memberchk(surplus, Options),
            surplus_path(Path0, Path)
        ->  Phrase = 'The goal is true, but collects an item too many, for which Prolog goes back to ~w.'
        ;   Path = Path0,
            Phrase = 'The goal is true, but its answer is wrong, and the wrong part comes from ~w.'
        )
    ).

% Maker is the path to the call that made the wrong part. If that collected nothing, it is the failure that tells.
wrong_answer(Replay, Maker, _, Path, Summary, Ends) :-
    last(Maker, Collector),
    arg(3, Collector, collecting),
    node_goal(Collector, findall(_, _, _)),
    node_steps(Collector, [Failed]),
    arg(1, Failed, false),
    !,
    last_call(Replay, Failed, Below, Where, Reason, Ends),
    append(Maker, Below, Path),
    node_text(Failed, [], Text),
    format(string(Start), 'The goal is true, but its answer is wrong: findall/3 finds nothing, because ~w fails', [Text]),
    sentence(Start, Where, Reason, Summary).
wrong_answer(_, Path, Phrase, Path, Summary, [end(Place, Remark)]) :-
    last(Path, Last),
    node_text(Last, [], Text),
    format(string(Summary), Phrase, [Text]),
    node_place(Last, Place),
    format(string(Remark), 'gives ~w', [Text]).

% The path passes through one answer of a findall/3, which the user's own clauses add to the one before.
surplus_path([Node, Answer|Below], [Node|Path]) :-
    (   arg(3, Node, collecting),
        node_steps(Node, Steps),
        nextto(Earlier, Later, Steps),
        same_term(Later, Answer),
        path_to_choice(Earlier, Answer, Path),
        last(Path, Choice),
        arg(3, Choice, rules)
    ->  true
    ;   surplus_path([Answer|Below], Path)
    ).

% After each clause on the path come those of its earlier steps, which made the values that it had.
suspects(Paths, Suspects) :-
    findall([File, Line],
            (   member(Path, Paths),
                reverse(Path, Upward),
                limit(30, member(Node, Upward)),
                suspect(Node, Clause),
                clause_place(Clause, File:Line),
                is_shown(File:Line)
            ),
            All),
    list_to_set(All, Suspects).

suspect(Node, Clause) :-
    (   Node = node(false, _, rules, copy(Goal, _, _), [])
    ->  head_misses(Goal, Misses),
        limit(2, member(miss(Clause, _), Misses))
    ;   node_clause(Node, Clause)
    ;   node_steps(Node, Steps),
        reverse(Steps, Latest),
        limit(10, member(Step, Latest)),
        node_clause(Step, Clause)
    ).
