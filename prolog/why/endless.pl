:- module(pybridge_why_endless, [recursion/5, endless_generator/3, slowest/4]).
:- set_module(base(system)).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(pairs)).
:- use_module(nodes).
:- use_module(runs, [calls_at/3]).
:- use_module(sources).
:- use_module(texts).

/** <module> Whether a run that was stopped is a loop, or only slow

Each of these looks at the path of calls that were running, and gives
finding(Phrase, Ends) and the part of the path that leads there.
*/

%!  recursion(+Run, +Stop, +Path0, -Path, -Finding) is semidet.
%
%   One predicate fills Path0, and was still calling itself when the run stopped.
%   Stop is stack, or time(Halfway) with the count of inferences halfway through.

recursion(Run, Stop, Path0, Path, finding(Phrase, Ends)) :-
    findall(Predicate-Index, ( nth1(Index, Path0, Node), node_predicate(Node, Predicate) ), Pairs),
    keysort(Pairs, Sorted),
    group_pairs_by_key(Sorted, Groups),
    map_list_to_pairs(rarity, Groups, Ranked),
    keysort(Ranked, Commonest),
    member(_-(Predicate-_), Commonest),
    include(calls(Predicate), Path0, Calls),
    Calls = [First, Second, _|_],
    last(Calls, Latest),
    is_still_going(Stop, Latest, Path0),
    (   repetition(Calls, Again)
    ->  End = Again,
        node_text(Again, [], Text),
        format(string(Phrase), '~w repeats itself with the same arguments', [Text]),
        format(string(Remark), 'calls ~w again and again', [Text])
    ;   never_returns(Run, Stop, Calls)
    ->  End = Latest,
        maplist(call_text, [First, Second, Latest], [FirstText, SecondText, LatestText]),
        format(string(Phrase), '~q keeps calling itself, ever deeper: ~w, then ~w, and later ~w',
               [Predicate, FirstText, SecondText, LatestText]),
        format(string(Remark), 'calls ~w, and goes on', [LatestText])
    ),
    !,
    up_to(Path0, End, Path),
    node_source(End, Place, _, _),
    node_source(First, Entrance, _, _),
    node_text(First, [], EntranceText),
    format(string(Start), 'starts that with ~w', [EntranceText]),
    Ends = [end(Place, Remark), end(Entrance, Start)].

% The predicates of one cycle are on the path equally often, give or take one. The outermost is taken.
rarity(_-[First|Indexes], Rarity-First) :-
    length(Indexes, Count),
    Rarity is -msb(Count + 1).

calls(Predicate, Node) :-
    node_predicate(Node, Predicate).

call_text(Node, Text) :-
    node_source(Node, _, Goal, Names),
    term_text(Goal, Names, Text).

up_to([Node|Nodes], End, [Node|Path]) :-
    (   same_term(Node, End)
    ->  Path = []
    ;   up_to(Nodes, End, Path)
    ).

is_still_going(stack, _, _).
is_still_going(time(Halfway), Latest, Path) :-
    (   Latest = node(raised(_, Started, _), _, _, _, _),
        Started >= Halfway
    ->  true
    ;   last(Path, Last),
        arg(3, Last, closed(long, _))
    ->  true
    ;   last(Path, node(raised(pybridge(replay_ended(long)), _, _), _, _, _, _))
    ).

% The latest call was made twice before. Again is the first time that any call was repeated.
repetition(Calls, Again) :-
    last(Calls, Latest),
    include(is_same_call(Latest), Calls, [_, _, _|_]),
    trie_new(Seen),
    member(Again, Calls),
    Again = node(_, _, _, copy(Goal, _, whole), _),
    \+ trie_insert(Seen, Goal),
    !.

is_same_call(node(_, _, _, copy(One, _, whole), _), node(_, _, _, copy(Other, _, whole), _)) :-
    One =@= Other.

% In a search, most recursive calls have returned. In a loop, nearly all are still running.
never_returns(Run, Stop, [_|Calls]) :-
    length(Calls, Running),
    Running >= 50,
    (   Stop == stack
    ->  true
    ;   maplist(arg(2), Calls, Sites),
        sort(Sites, Distinct),
        maplist(calls_at(Run), Distinct, Counts),
        sum_list(Counts, Made),
        Running >= 0.8 * Made
    ).

%!  endless_generator(+Path0, -Path, -Finding) is semidet.
%
%   A goal on the way has no last answer, and Prolog keeps going back to it.

endless_generator(Path0, Path, finding(Phrase, Ends)) :-
    member(Caller, Path0),
    Caller = node(raised(_, _, retried(_, Answers, Samples)), _, _, _, _),
    Answers >= 1024,
    has_no_end(Samples),
    !,
    up_to(Path0, Caller, Path),
    last(Samples, Sample),
    node_goal(Sample, Goal),
    functor(Goal, Name, Arity),
    format(string(Phrase), '~q keeps giving further answers', [Name/Arity]),
    ends_at(Sample, 'is one of ever more answers', Ends).

% The goal may be written in the query, which has no line. Its clause has one.
ends_at(Node, Action, [end(Written, Remark)|Clauses]) :-
    node_source(Node, Written, _, _),
    node_text(Node, [], Text),
    format(string(Remark), '~w ~w', [Text, Action]),
    findall(end(Place, Remark), ( Written == none, node_clause(Node, Clause), clause_place(Clause, Place) ), Clauses).

has_no_end([Sample|_]) :-
    node_goal(Sample, Goal),
    member(Endless, [repeat, between(_, inf, _), between(_, infinite, _)]),
    subsumes_term(Endless, Goal).
has_no_end([Fifth, Third, Second]) :-
    forall(member(Sample, [Fifth, Third, Second]), arg(4, Sample, copy(_, _, whole))),
    member(Measure, [height, size]),
    maplist(Measure, [Second, Third, Fifth], [Small, Medium, Large]),
    Medium > Small,
    Large - Medium >= 2 * (Medium - Small).

height(Node, Height) :-
    node_steps(Node, Steps),
    maplist(height, Steps, Heights),
    max_list([0|Heights], Below),
    Height is Below + 1.

size(Node, Size) :-
    node_goal(Node, Goal),
    '$term_size'(Goal, _, Size).

%!  slowest(+Run, +Path0, -Path, -Finding) is det.
%
%   Finding names the goal that was retried or called most, or else the one that was running.

slowest(Run, Path0, Path, finding(Phrase, Ends)) :-
    last(Path0, Last),
    (   most_retried(Path0, Caller, Answers, Node),
        ( Answers >= 1024 ; Answers >= 8, \+ arg(3, Last, leaf) )
    ->  up_to(Path0, Caller, Path),
        Template = 'the goal that is retried most is ~q',
        Action = 'is one of its many answers'
    ;   \+ arg(3, Last, leaf),
        get_dict(busiest, Run, busiest(_, Node))
    ->  include(is_observed, Path0, Path),
        Template = 'the goal that is called most is ~q',
        Action = 'is one of very many calls'
    ;   Node = Last,
        Path = Path0,
        Template = '~q was still running',
        Action = 'had not ended'
    ),
    node_source(Node, _, Goal, _),
    functor(Goal, Name, Arity, _),
    format(string(Phrase), Template, [Name/Arity]),
    ends_at(Node, Action, Ends).

is_observed(Node) :-
    \+ arg(3, Node, closed(long, _)).

most_retried(Path, Caller, Answers, Sample) :-
    findall(Fewer-Index,
            (   nth1(Index, Path, node(raised(_, _, retried(_, Count, [_|_])), _, _, _, _)),
                Fewer is -Count
            ),
            Pairs),
    keysort(Pairs, [_-Most|_]),
    nth1(Most, Path, Caller),
    Caller = node(raised(_, _, retried(_, Answers, Samples)), _, _, _, _),
    last(Samples, Sample).
