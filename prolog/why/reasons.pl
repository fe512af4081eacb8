:- module(pybridge_why_reasons, [last_call/6, sentence/4, reason/4, other_clauses/2]).
:- set_module(base(system)).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module('../bridge/errors', [bare_text/2]).
:- use_module(callees, [compiled_clause/3]).
:- use_module(clashes).
:- use_module(nodes).
:- use_module(paths, [path_to_end/2, opened_path/3]).
:- use_module(sources).
:- use_module(texts).

/** <module> Why a goal failed or raised, where none of its own steps is to blame

An end is end(Place, Remark): a line at which an explanation ends, and what happened there.
*/

%!  last_call(+Replay:dict, +Root, -Path, -Where:string, -Reason:string, -Ends:list) is det.
%
%   Root has failed or raised, and Path leads to the call that is to blame. Where names that call, unless it is
%   Root. If the path ends in a file that is not shown, the last line before that is an end too.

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

%!  sentence(+Start, +Where:string, +Reason:string, -Sentence:string) is det.
%
%   Sentence joins Start with what last_call/6 has found.

sentence(Start, Where, Reason, Sentence) :-
    (   Reason == ""
    ->  format(string(Sentence), '~w~w.', [Start, Where])
    ;   split_string(Reason, "", ".", [Bare]),
        format(string(Sentence), '~w~w: ~w.', [Start, Where, Bare])
    ).

%!  reason(+Node, -Text:string, -Reason:string, -Ends:list) is det.
%
%   Text is the goal, cut round the part that matters. Reason is a phrase, which is empty if the goal says it all.

reason(Node, Text, Reason, Ends) :-
    Node = node(false, _, rules, copy(Goal, _, _), []),
    \+ is_auxiliary(Node, _),
    !,
    head_misses(Goal, Misses),
    (   Misses = [miss(_, clash(Focus, _, _))|_]
    ->  true
    ;   Focus = []
    ),
    node_text(Node, Focus, Text),
    heads_reason(Misses, Node, Text, Reason, Heads),
    node_source(Node, Place, _, _),
    format(string(Remark), 'calls ~w', [Text]),
    append(Heads, [end(Place, Remark)], Ends).
reason(Node, Text, Reason, [end(Place, Remark)]) :-
    node_source(Node, Place, Goal, Names),
    (   Node = node(raised(Ball, _, _), _, _, _, _)
    ->  Verb = 'raises an error',
        error_reason(Ball, Goal, Names, Reason),
        Focus = []
    ;   Verb = fails,
        (   goal_reason(Node, Goal, Names, Found, Focus)
        ->  Reason = Found
        ;   Reason = "",
            Focus = []
        )
    ),
    goal_text(Goal, Names, Focus, Text),
    format(string(Remark), '~w ~w', [Text, Verb]).

heads_reason(Misses, Node, Text, Reason, Ends) :-
    node_predicate(Node, Predicate),
    (   Misses == []
    ->  format(string(Reason), '~q has no clauses', [Predicate]),
        Ends = []
    ;   memberchk(miss(_, none), Misses)
    ->  (   constraints_text(Node, Constraints)
        ->  format(string(Reason), 'no clause of ~q agrees with the constraints ~w', [Predicate, Constraints])
        ;   format(string(Reason), 'no clause of ~q matches', [Predicate])
        ),
        Ends = []
    ;   Misses = [miss(Nearest, Clash)|Others],
        clause_place(Nearest, Place),
        ( Place == none ; is_shown(Place) )
    ->  needs(Nearest, Clash, Needs),
        (   Others == []
        ->  format(string(Reason), 'the head of ~q ~w', [Predicate, Needs])
        ;   format(string(Reason), 'no head of ~q matches, and the nearest ~w', [Predicate, Needs])
        ),
        format(string(Remark), 'does not match ~w', [Text]),
        findall(End, ( Others \= [_, _, _|_], member(Miss, Others), miss_end(Miss, End) ), Further),
        Ends = [end(Place, Remark)|Further]
    ;   format(string(Reason), 'no clause of ~q matches', [Predicate]),
        Ends = []
    ).

miss_end(miss(Clause, Clash), end(Place, Remark)) :-
    clause_place(Clause, Place),
    needs(Clause, Clash, Needs),
    format(string(Remark), 'this head ~w', [Needs]).

needs(Clause, clash(Path, Wanted, Given), Text) :-
    compiled_clause(_:Head, _, Clause),
    described(Wanted, Given, WantedText, GivenText),
    (   repeated_variable(Path, Head, Before, Variable)
    ->  clause_names(Clause, Head, Names),
        term_text(Variable, Names, Name),
        clash_place(Path, Where),
        (   Before == Path
        ->  format(string(Text), 'has ~w again as ~w, so it needs ~w there, and gets ~w',
                   [Name, Where, WantedText, GivenText])
        ;   format(string(Text), 'has ~w twice, so it needs ~w as ~w, and gets ~w', [Name, WantedText, Where, GivenText])
        )
    ;   clash_place(Path, Where),
        format(string(Text), 'needs ~w as ~w, and gets ~w', [WantedText, Where, GivenText])
    ).

% A variable of the head can clash only if it got its value earlier in the same head.
repeated_variable(Path, Term, Before, Variable) :-
    (   var(Term)
    ->  Before = [],
        Variable = Term
    ;   Path = [Step|Steps],
        Before = [Step|Rest],
        part_at(Step, Term, Part),
        repeated_variable(Steps, Part, Rest, Variable)
    ).

part_at(arg(Index), Term, Part) :-
    arg(Index, Term, Part).
part_at(item(Index), List, Part) :-
    (   var(List)
    ->  Part = List
    ;   List = [First|Rest],
        (   Index =:= 1
        ->  Part = First
        ;   Earlier is Index - 1,
            part_at(item(Earlier), Rest, Part)
        )
    ).

% goal_reason(+Node, +Goal, +Names, -Reason, -Focus) is for a false goal that is not the user's.
goal_reason(node(_, _, closed(tabled, _), _, _), _, _, "its table has no answer", []).
goal_reason(node(_, _, closed(long, _), _, _), Goal, _, "the run was too long to follow this call", []) :-
    \+ predicate_property(system:Goal, built_in).
goal_reason(Node, _, _, Reason, []) :-
    is_negation(Node),
    node_steps(Node, [Proof|_]),
    node_text(Proof, [], Text),
    format(string(Reason), '~w is true', [Text]).
goal_reason(Node, _, _, "its lists differ in length, or one is not a list", []) :-
    (   is_auxiliary(Node, maplist)
    ;   arg(3, Node, conjunctive),
        node_goal(Node, Goal),
        functor(Goal, maplist, _)
    ).
goal_reason(Node, findall(_, _, _), _, Reason, []) :-
    node_steps(Node, Steps),
    include(is_true, Steps, Answers),
    length(Answers, Count),
    Count < 200,
    counted(Count, answer, Text),
    format(string(Reason), 'it finds ~w, and the list of them does not match argument 3', [Text]).
goal_reason(_, Goal, _, "that goal never succeeds", []) :-
    memberchk(Goal, [fail, false]).
goal_reason(_, Goal, _, "no values satisfy all the constraints", []) :-
    memberchk(Goal, [label(_), labeling(_, _)]).
goal_reason(Node, _, _, Reason, []) :-
    constraints_text(Node, Constraints),
    format(string(Reason), 'it does not agree with the constraints ~w', [Constraints]).
goal_reason(_, Goal, _, Reason, [each|Path]) :-
    memberchk(Goal-Test, [(Left = Right)-(=), (Left == Right)-(==)]),
    copy_term(Left-Right, LeftCopy-RightCopy),
    clash(Test, LeftCopy, RightCopy, clash(Path, LeftPart, RightPart)),
    described(LeftPart, RightPart, LeftText, RightText),
    (   Path \== []
    ->  clash_place(Path, Where),
        format(string(Reason), '~w is ~w on the left, and ~w on the right', [Where, LeftText, RightText])
    ;   is_sum(Left), number(Right) ; is_sum(Right), number(Left)
    ->  format(string(Reason), '~w compares terms, and does no arithmetic', [Test])
    ;   ( var(Left) ; var(Right) ; is_list(Left), is_list(Right) )
    ->  format(string(Reason), 'the left is ~w, and the right is ~w', [LeftText, RightText])
    ).
goal_reason(_, Left \= Right, _, "the two sides can be unified, since a variable has no value yet", []) :-
    Left \== Right.
goal_reason(_, Left is Right, _, Reason, []) :-
    value(Right, Value),
    term_text(Left, LeftText),
    format(string(Reason), 'the right side comes to ~w, but the left is already ~w', [Value, LeftText]).
goal_reason(_, Goal, _, Reason, []) :-
    Goal =.. [Name, Left, Right],
    memberchk(Name, [<, >, =<, >=, =:=, =\=]),
    ( compound(Left) ; compound(Right) ),
    value(Left, LeftValue),
    value(Right, RightValue),
    format(string(Reason), 'that is ~w ~w ~w', [LeftValue, Name, RightValue]).

is_true(node(true, _, _, _, _)).

is_sum(Term) :-
    compound(Term),
    value(Term, _).

value(Expression, Text) :-
    ground(Expression),
    \+ ( sub_term(Part, Expression), memberchk(Part, [random(_), random_float, cputime, realtime]) ),
    catch(Value is Expression, error(_, _), fail),
    term_text(Value, Text).

constraints_text(Node, Text) :-
    Node = node(_, _, _, copy(_, [First|More], _), _),
    node_source(Node, _, _, Names),
    maplist(constraint_text(Names), [First|More], Texts),
    atomic_list_concat(Texts, ', ', Joined),
    format(string(Text), 'so far (~w)', [Joined]).

constraint_text(Names, domain(Variable, Domain), Text) :-
    term_text(Variable, Names, Name),
    format(string(Text), '~w in ~W', [Name, Domain, [module(clpfd), max_depth(8)]]).
constraint_text(Names, other(Variable, Library), Text) :-
    term_text(Variable, Names, Name),
    format(string(Text), '~w on ~w', [Library, Name]).

error_reason(pybridge(halt), _, _, "it would end Prolog") :-
    !.
error_reason(error(Formal, _), Goal, Names, Reason) :-
    Formal == instantiation_error,
    (   Goal = (_ is Expression)
    ->  true
    ;   Goal =.. [Name|Expression],
        memberchk(Name, [<, >, =<, >=, =:=, =\=])
    ),
    term_variables(Expression, [Variable|_]),
    !,
    term_text(Variable, Names, Text),
    format(string(Reason), '~w is not sufficiently instantiated: it has no value yet', [Text]).
error_reason(Ball, _, _, Reason) :-
    subsumes_term(error(existence_error(procedure, _), _), Ball),
    Ball = error(existence_error(_, Qualified), _),
    strip_module(user:Qualified, Module, Name/Arity),
    !,
    (   current_predicate(Module:Name/Other),
        Other \== Arity
    ->  format(string(Reason), 'the procedure ~q is unknown, but there is a ~q', [Name/Arity, Name/Other])
    ;   format(string(Reason), 'the procedure ~q is unknown', [Name/Arity])
    ).
error_reason(Ball, _, _, Reason) :-
    bare_text(Ball, Reason).

%!  other_clauses(+Node, -Ends:list) is det.
%
%   Node has failed. Ends says what became of its clauses but the one that got furthest.

other_clauses(Node, Ends) :-
    Node = node(false, _, rules, copy(Goal, _, _), Attempts),
    \+ is_auxiliary(Node, _),
    best_attempt(Node, attempt(_, Best, _, _)),
    !,
    reverse(Attempts, InOrder),
    findall(End,
            (   limit(3, ( member(attempt(_, Clause, _, [Failed|_]), InOrder), Clause \== Best )),
                node_source(Failed, Place, _, _),
                node_text(Failed, [], Text),
                format(string(Remark), '~w fails', [Text]),
                End = end(Place, Remark)
            ),
            Entered),
    head_misses(Goal, Misses),
    findall(End, ( member(Miss, Misses), unentered_end(Miss, Attempts, End) ), Unentered),
    append(Entered, Unentered, Ends).
other_clauses(_, []).

unentered_end(miss(Clause, Clash), Attempts, End) :-
    \+ memberchk(attempt(_, Clause, _, _), Attempts),
    (   Clash \== none
    ->  miss_end(miss(Clause, Clash), End)
    ;   Attempts = [attempt(_, _, _, Steps)|_],
        member(Cut, Steps),
        node_goal(Cut, !),
        node_source(Cut, _:Line, _, _)
    ->  clause_place(Clause, Place),
        format(string(Remark), 'is not tried, because of the cut on line ~d', [Line]),
        End = end(Place, Remark)
    ).
