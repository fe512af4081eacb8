:- module(pybridge_why_paths, [path_to_end/2, opened_path/3, path_to_part/4, path_to_choice/4, holds/2]).
:- set_module(base(system)).
:- use_module(library(lists)).
:- use_module(nodes).
:- use_module(replay).

/** <module> The path from the goal down to the call that explains it

A path is a list of nodes, in which each is a step of the one before.
*/

%!  path_to_end(+Node, -Path) is det.
%
%   Path leads to the goal that raised, or to the furthest failure.

path_to_end(Node, [Node|Path]) :-
    (   to_blame(Node, Step)
    ->  path_to_end(Step, Path)
    ;   Path = []
    ).

to_blame(Node, Step) :-
    best_attempt(Node, attempt(_, _, _, Steps)),
    Steps = [Step|_],
    (   Node = node(false, _, collecting, _, _)
    ->  (   is_negation(Node)
        ->  ends_in_negation(Step)
        ;   node_goal(Node, Goal),
            functor(Goal, Name, _),
            arg(1, Step, false),
            (   memberchk(Name, [forall, foreach])
            ;   memberchk(Name, [bagof, setof, aggregate, order_by]),
                \+ memberchk(node(true, _, _, _, _), Steps)
            )
        )
    ;   true
    ).

% forall/2 may be compiled to \+ (Case, \+ Test). It fails because the test does.
ends_in_negation(Node) :-
    arg(3, Node, group),
    best_attempt(Node, attempt(_, _, _, [Last|_])),
    is_negation(Last).

%!  opened_path(+Replay:dict, +Path0, -Path) is det.
%
%   Where Path0 ends at a call that was not followed, Path goes on inside it if it can.

opened_path(Replay, Path0, Path) :-
    opened_path(Replay, [], Path0, Path).

opened_path(Replay, Seen, Path0, Path) :-
    once(append(Above, [Last], Path0)),
    node_goal(Last, Goal),
    (   arg(3, Last, closed(_, _)),
        \+ ( member(Earlier, Seen), Earlier =@= Goal ),
        opened(Replay, Last, Opened),
        \+ arg(3, Opened, closed(_, _))
    ->  path_to_end(Opened, Below0),
        opened_path(Replay, [Goal|Seen], Below0, Below),
        append(Above, Below, Path)
    ;   Path = Path0
    ).

%!  path_to_part(+Replay:dict, +Proof, +Part, -Path) is det.
%
%   Proof has Part in its answer. Path leads to the call that made it: the first to
%   hold it, and not one that only hands it on from one argument to another.

path_to_part(Replay, Proof, Part, [Node|Path]) :-
    opened(Replay, Proof, Node),
    node_steps(Node, Steps),
    (   member(Step, Steps),
        arg(1, Step, true),
        node_goal(Step, Goal),
        findall(Index, ( compound(Goal), arg(Index, Goal, Argument), holds(Argument, Part) ), [_|More])
    ->  (   ( More == [] ; \+ arg(3, Step, rules), \+ arg(3, Step, leaf) )
        ->  path_to_part(Replay, Step, Part, Path)
        ;   Path = []
        )
    ;   Path = []
    ).

%!  holds(+Term, +Part) is semidet.
%
%   Part, or an instance of it, occurs in Term.

holds(Term, Part) :-
    sub_term(Inner, Term),
    subsumes_term(Part, Inner),
    !.

%!  path_to_choice(+Earlier, +Later, -Path, -Rival) is det.
%
%   Earlier and Later are the proofs of two answers. Path leads down Later to the
%   call that Prolog went back to for it. Rival is that call as it is in Earlier.

path_to_choice(Earlier, Later, [Later|Path], Rival) :-
    (   \+ ( node_clause(Earlier, Clause), \+ node_clause(Later, Clause) ),
        node_steps(Earlier, Before),
        node_steps(Later, After),
        first_other(Before, After, Old, New),
        arg(2, Old, Site),
        arg(2, New, Site)
    ->  path_to_choice(Old, New, Path, Rival)
    ;   Path = [],
        Rival = Earlier
    ).

first_other([Old|Olds], [New|News], OtherOld, OtherNew) :-
    (   same_term(Old, New)
    ->  first_other(Olds, News, OtherOld, OtherNew)
    ;   OtherOld = Old,
        OtherNew = New
    ).
