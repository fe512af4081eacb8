:- module(pysolve_mutants, [mutations/2]).
:- set_module(base(system)).
:- use_module(library(lists)).
:- use_module(outline, [terms_of/2]).

/** <module> Small faults to plant in a program, in order to see whether its tests notice them
*/

%!  mutations(+Text, -Mutations) is det.
%
%   Each of Mutations is [ClauseLine, From, To, Parts]: in the clause that starts
%   on ClauseLine, the characters of Text from offset From up to To give way to
%   Parts. A part is an atom, or [Start, End] for a stretch of Text.

mutations(Text, Mutations) :-
    terms_of(Text, Terms),
    findall([Line, From, To, Parts],
            (   member(term(Term, Line, _, Position), Terms),
                nonvar(Term),
                Term \= (:- _),
                clause_mutation(Term, Position, From-To, Parts)
            ),
            All),
    list_to_set(All, Mutations).

clause_mutation(Term, Position, Range, Parts) :-
    subterm(Term, Position, Part, At),
    mutation(Part, At, Range, Parts).
clause_mutation((Head :- Body), term_position(_, _, _, _, [_, BodyAt]), Range, Parts) :-
    term_singletons(Head-Body, Singletons),
    goal(Body, BodyAt, Goal, At),
    goal_mutation(Goal, At, Singletons, Range, Parts).

% subterm(+Term, +Position, -Part, -PartPosition) is nondet.
subterm(Term, parentheses_term_position(_, _, Inner), Part, At) :-
    !,
    subterm(Term, Inner, Part, At).
subterm(Term, Position, Term, Position).
subterm(Term, term_position(_, _, _, _, Positions), Part, At) :-
    nth1(Index, Positions, Position),
    arg(Index, Term, Argument),
    subterm(Argument, Position, Part, At).
subterm(List, list_position(_, _, Positions, _), Part, At) :-
    nth0(Index, Positions, Position),
    length(Before, Index),
    append(Before, [Item|_], List),
    subterm(Item, Position, Part, At).

% goal(+Body, +Position, -Goal, -GoalPosition) is nondet.
goal(Body, parentheses_term_position(_, _, Inner), Goal, At) :-
    !,
    goal(Body, Inner, Goal, At).
goal(Body, term_position(_, _, _, _, Positions), Goal, At) :-
    nonvar(Body),
    compound_name_arity(Body, Name, 2),
    memberchk(Name, [',', ;, ->]),
    !,
    nth1(Index, Positions, Position),
    arg(Index, Body, Part),
    goal(Part, Position, Goal, At).
goal(Goal, Position, Goal, Position).

mutation(Number, From-To, From-To, [Other]) :-
    integer(Number),
    (   Next is Number + 1
    ;   Number > 0,
        Next is Number - 1
    ),
    format(atom(Other), '~d', [Next]).
mutation(Term, term_position(_, _, From, To, [_, _]), From-To, [Other]) :-
    compound_name_arity(Term, Name, 2),
    mistaken_for(Name, Other).
mutation(\+ _, term_position(_, _, From, To, _), From-To, ['']).

mistaken_for(<, =<).     mistaken_for(=<, <).      mistaken_for(>, >=).     mistaken_for(>=, >).
mistaken_for(<, >).      mistaken_for(>, <).       mistaken_for(@<, @>).    mistaken_for(@=<, @<).
mistaken_for(=:=, >=).   mistaken_for(=:=, =<).    mistaken_for(=\=, >).    mistaken_for(==, \==).
mistaken_for(==, =).     mistaken_for(\==, ==).    mistaken_for(\=, =).     mistaken_for(#=, #>=).
mistaken_for(+, -).      mistaken_for(-, +).       mistaken_for(*, +).      mistaken_for(//, mod).
mistaken_for(min, max).  mistaken_for(max, min).   mistaken_for(msort, sort).

% A goal is left out, or two of its neighbouring variables change places. To swap
% two that occur nowhere else would leave the clause as it is.
goal_mutation(Goal, Position, _, From-To, [true]) :-
    Goal \== true,
    arg(1, Position, From),
    arg(2, Position, To).
goal_mutation(Goal, term_position(Start, _, Start, _, Positions), Singletons, From1-To2,
              [[From2, To2], [To1, From2], [From1, To1]]) :-
    nextto(From1-To1, From2-To2, Positions),
    nth1(Index, Positions, From1-To1),
    Next is Index + 1,
    arg(Index, Goal, First),
    arg(Next, Goal, Second),
    var(First),
    var(Second),
    First \== Second,
    \+ forall(member(Variable, [First, Second]), ( member(Lone, Singletons), Lone == Variable )).
