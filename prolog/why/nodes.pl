:- module(pybridge_why_nodes,
          [ node_goal/2,
            node_predicate/2,
            node_clause/2,
            node_steps/2,
            best_attempt/2,
            is_negation/1,
            written_form/2,
            is_auxiliary/2
          ]).
:- set_module(base(system)).
:- use_module(library(lists)).
:- use_module(callees, [constraint_of/2, is_control/1]).

/** <module> Reading the nodes that frames.pl records
*/

%!  node_goal(+Node, -Goal) is det.
%
%   Goal is that of Node, without its module.

node_goal(node(_, _, _, copy(Qualified, _, _), _), Goal) :-
    strip_module(Qualified, _, Goal).

%!  node_predicate(+Node, -Indicator) is semidet.
%
%   Node is a call of the user's predicate Name/Arity, whose clauses were followed.

node_predicate(Node, Name/Arity) :-
    arg(3, Node, rules),
    node_goal(Node, Goal),
    functor(Goal, Name, Arity, _).

%!  best_attempt(+Node, -Attempt) is semidet.
%
%   Attempt is the one that got furthest, and among equals the earliest.

best_attempt(node(_, _, _, _, [Latest|Earlier]), Attempt) :-
    best_attempt(Earlier, Latest, Attempt).

best_attempt([], Best, Best).
best_attempt([Attempt|Attempts], Best0, Best) :-
    arg(1, Attempt, Progress),
    arg(1, Best0, Most),
    (   Progress >= Most
    ->  best_attempt(Attempts, Attempt, Best)
    ;   best_attempt(Attempts, Best0, Best)
    ).

%!  node_clause(+Node, -Clause) is semidet.
%
%   Clause proved Node, raised in it, or got furthest before it failed.

node_clause(Node, Clause) :-
    best_attempt(Node, attempt(_, Clause, _, _)),
    Clause \== none.

%!  node_steps(+Node, -Steps:list) is det.
%
%   Steps are those of the best attempt, in the order in which they ran.

node_steps(Node, Steps) :-
    (   best_attempt(Node, attempt(_, _, _, Reversed))
    ->  reverse(Reversed, Steps)
    ;   Steps = []
    ).

%!  is_negation(+Node) is semidet.
%
%   Node is a call of \+/1 or not/1.

is_negation(Node) :-
    arg(3, Node, collecting),
    node_goal(Node, Goal),
    functor(Goal, Name, 1),
    memberchk(Name, [\+, not]).

%!  written_form(+Goal, -Written) is multi.
%
%   The compiler and libraries rewrite some goals as a file loads. Written is what Goal may have been before.

written_form(Goal, Written) :-
    (   var(Goal)
    ->  Written = Goal
    ;   ( constraint_of(Goal, Constraint) ; constraint_of(clpfd:Goal, Constraint) )
    ->  equivalent(Constraint, Written)
    ;   is_control(Goal)
    ->  Goal =.. [Name, A, B],
        once(( written_form(A, WrittenA), written_form(B, WrittenB) )),
        Written =.. [Name, WrittenA, WrittenB]
    ;   Goal = (\+ Negated)
    ->  once(written_form(Negated, Inner)),
        (   Written = (\+ Inner)
        ;   subsumes_term((_, \+ _), Inner),
            Inner = (Case, \+ Test),
            Written = forall(Case, Test)
        )
    ;   Goal = (Result is Sum),
        subsumes_term(_ + _, Sum),
        Sum = Number + Negative,
        integer(Negative),
        Negative < 0
    ->  Positive is -Negative,
        member(Written, [Result is Number - Positive, Goal])
    ;   unfolded_maplist(Goal, Maplist)
    ->  Written = Maplist
    ;   Written = Goal
    ).

equivalent(#>=(X, Sum), Written) :-
    subsumes_term(_ + 1, Sum),
    Sum = Y + 1,
    member(Written, [#>(X, Y), #<(Y, X)]).
equivalent(Constraint, Constraint).
equivalent(#>=(X, Y), #=<(Y, X)).
equivalent(#>=(X, Least), Written) :-
    integer(Least),
    Y is Least - 1,
    member(Written, [#>(X, Y), #<(Y, X)]).

% library(apply_macros) turns maplist(p(A), List) into '__aux_maplist/2_p+1'(List, A).
unfolded_maplist(Goal, Maplist) :-
    compound(Goal),
    compound_name_arguments(Goal, Name, Arguments),
    atom(Name),
    atom_concat('__aux_maplist/', Rest, Name),
    sub_atom(Rest, 0, 1, _, Digit),
    atom_number(Digit, Arity),
    sub_atom(Rest, 2, _, 0, Suffixed),
    sub_atom(Suffixed, Length, 1, Digits, +),
    Digits =< 2,
    !,
    sub_atom(Suffixed, 0, Length, _, Called),
    Count is Arity - 1,
    length(Lists, Count),
    append(Lists, Given, Arguments),
    (   sub_atom(Called, 0, _, _, '__aux')
    ->  Closure = '...'
    ;   Closure =.. [Called|Given]
    ),
    Maplist =.. [maplist, Closure|Lists].

%!  is_auxiliary(+Node, ?Library) is semidet.
%
%   Node calls a predicate that was made for a goal of maplist or of yall.

is_auxiliary(Node, Library) :-
    node_predicate(Node, Name/_),
    member(Library, [maplist, yall]),
    atom_concat('__aux_', Library, Start),
    sub_atom(Name, 0, _, _, Start),
    !.
