:- module(pybridge_why_trees, [tree/4, place_columns/2]).
:- set_module(base(system)).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(nodes).
:- use_module(paths).
:- use_module(reasons).
:- use_module(replay).
:- use_module(runs, [is_limit/1]).
:- use_module(sources).
:- use_module(texts).

/** <module> The nodes of a run as a tree of texts, of bounded size and depth

A row is [Goal, Outcome, Reason, IsOnPath, Children, File, Line, Source].
*/

%!  tree(+View, +Path, +Room:integer, -Row) is det.
%
%   Row has all of Path, but for the middle of a long one, and about Room other nodes.
%   View is view(Replay, Raised), where Raised is the outcome of a node that raised.

tree(View, Path, Room, Row) :-
    length(Path, Length),
    (   Length > 10
    ->  with_gap(Path, 4, 4, Shown)
    ;   Shown = Path
    ),
    Share is Room // min(Length, 9),
    path_rows(Shown, none, View, Share, [Row|_]).

% Shown has the first and the last few of Nodes, with gap(Others) between them.
with_gap(Nodes, FirstCount, LastCount, Shown) :-
    length(First, FirstCount),
    length(Last, LastCount),
    append(First, Rest, Nodes),
    once(append(Others, Last, Rest)),
    append(First, [gap(Others)|Last], Shown).

path_rows([gap(Nodes)|Path], _, View, Room, [["...", Outcome, Reason, true, Children, '', 0, ""]]) :-
    !,
    Nodes = [First|_],
    outcome(View, First, Outcome),
    length(Nodes, Count),
    counted(Count, call, Calls),
    format(string(Reason), '~w, each inside the one before', [Calls]),
    path_rows(Path, none, View, Room, Children).
path_rows([Node], Parent, View, Room, Rows) :-
    (   View = view(_, Raised),
        Raised \== error,
        \+ arg(1, Node, true)
    ->  row(View, Node, true, "", [], Row),
        Rows = [Row]
    ;   rows(Node, Parent, true, View, 0, Room, _, Rows)
    ).
path_rows([Node, Next|Path], Parent, View, Room, Rows) :-
    node_steps(Node, Steps),
    (   Next = gap([First|_])
    ->  true
    ;   First = Next
    ),
    split_at(Steps, First, Before, After),
    step_rows(Before, Node, View, 0, Room, Left, BeforeRows),
    path_rows([Next|Path], Node, View, Room, NextRows),
    step_rows(After, Node, View, 0, Left, _, AfterRows),
    append([BeforeRows, NextRows, AfterRows], Children),
    rows_with(Node, Parent, true, View, "", Children, Rows).

% A step that was replayed is a new node. It stands for the last one at its site.
split_at(Steps, Node, Before, After) :-
    (   append(Before, [Step|After], Steps),
        same_term(Step, Node)
    ->  true
    ;   arg(2, Node, Site),
        append(Before, [Step|After], Steps),
        arg(2, Step, Site),
        \+ memberchk(node(_, Site, _, _, _), After)
    ->  true
    ;   Before = Steps,
        After = []
    ).

% rows(+Node, +Parent, +IsOnPath, +View, +Depth, +Room, -Left, -Rows): Rows stand for Node.
rows(Closed, Parent, IsOnPath, View, Depth, Room, Left, Rows) :-
    (   arg(1, Closed, true),
        Room > 0
    ->  View = view(Replay, _),
        opened(Replay, Closed, Node)
    ;   Node = Closed
    ),
    node_steps(Node, Steps),
    (   Steps \== [],
        ( Room =< 0 ; Depth >= 25 )
    ->  Reason = "its steps are left out",
        Children = [],
        Left = Room
    ;   Deeper is Depth + 1,
        step_rows(Steps, Node, View, Deeper, Room, Left, Children),
        own_reason(Node, Reason)
    ),
    rows_with(Node, Parent, IsOnPath, View, Reason, Children, Rows).

rows_with(Node, Parent, IsOnPath, View, Reason, Children, Rows) :-
    (   Parent \== none,
        is_scaffolding(Node, Parent),
        ( Children \== [] ; arg(1, Node, true) )
    ->  Rows = Children
    ;   row(View, Node, IsOnPath, Reason, Children, Row),
        Rows = [Row]
    ).

is_scaffolding(Node, _) :-
    is_auxiliary(Node, yall).
is_scaffolding(Node, Parent) :-
    is_auxiliary(Node, maplist),
    node_predicate(Node, Predicate),
    node_predicate(Parent, Predicate).
is_scaffolding(Node, Parent) :-         % the parts of \+ (Case, \+ Test), where forall/2 is written
    arg(3, Node, group),
    is_negation(Parent),
    node_source(Parent, _, forall(_, _), _).
is_scaffolding(Node, _) :-
    is_unwritten(Node).

% Of a long row of steps, the first and the last few are shown. Those with steps of their own share the room.
step_rows(Steps, Parent, View, Depth, Room, Left, Rows) :-
    length(Steps, Count),
    Most is max(8, min(40, Room)),
    (   Count > Most + 1
    ->  FirstCount is Most - 3,
        with_gap(Steps, FirstCount, 3, Shown)
    ;   Shown = Steps
    ),
    length(Shown, Used),
    Spare is Room - Used,
    shared_rows(Shown, Parent, View, Depth, Spare, Left, Rows).

shared_rows([], _, _, _, Left, Left, []).
shared_rows([Step|Steps], Parent, View, Depth, Room, Left, Rows) :-
    (   Step = gap([First|Others])
    ->  outcome(View, First, Outcome),
        length([First|Others], Count),
        counted(Count, 'more step', Reason),
        Some = [["...", Outcome, Reason, false, [], '', 0, ""]],
        Room1 = Room
    ;   include(has_steps, Steps, Rivals),
        length(Rivals, Count),
        Share is Room // (Count + 1),
        rows(Step, Parent, false, View, Depth, Share, Unused, Some),
        Room1 is Room - Share + Unused
    ),
    append(Some, Later, Rows),
    shared_rows(Steps, Parent, View, Depth, Room1, Left, Later).

has_steps(node(_, _, Kind, _, Attempts)) :-
    (   Kind = closed(_, _)
    ->  true
    ;   Attempts = [attempt(_, _, _, [_|_])|_]
    ).

own_reason(Node, Reason) :-
    (   Node = node(true, _, closed(Why, _), _, _)
    ->  memberchk(Why-Reason, [tabled-"from its table", long-"not followed"])
    ;   Node = node(true, _, rules, _, [attempt(_, Clause, _, [])]),
        clause_property(Clause, fact)
    ->  Reason = "a fact"
    ;   arg(1, Node, true)
    ->  Reason = ""
    ;   path_to_end(Node, [_])
    ->  reason(Node, _, Reason, _)
    ;   Reason = ""
    ).

row(View, Node, IsOnPath, Reason, Children, [Text, Outcome, Reason, IsOnPath, Children|Columns]) :-
    outcome(View, Node, Outcome),
    (   Node = node(false, _, _, _, [])
    ->  reason(Node, Text, _, [end(Place, _)|_])
    ;   node_text(Node, [], Text),
        node_place(Node, Place)
    ),
    place_columns(Place, Columns).

outcome(view(_, Raised), Node, Outcome) :-
    arg(1, Node, Own),
    (   atom(Own)
    ->  Outcome = Own
    ;   Own = raised(Ball, _, _),
        is_limit(Ball)
    ->  Outcome = Raised
    ;   Outcome = error
    ).

%!  place_columns(+Place, -Columns:list) is det.
%
%   Columns is [File, Line, Source].

place_columns(none, ['', 0, ""]).
place_columns(File:Line, [File, Line, Source]) :-
    place_text(File:Line, Source).
