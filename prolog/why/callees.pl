:- module(pybridge_why_callees,
          [ callee_kind/3,
            is_users_predicate/1,
            is_control/1,
            constraint_of/2,
            compiled_clause/3,
            qualified_arguments/2,
            extended/3
          ]).
:- set_module(base(system)).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module('../bridge/changes', [users_module/1]).

/** <module> What a goal calls, and so how far the observer can follow it

A kind is one of:

    rules       a predicate of the user's, whose clauses are followed
    tabled      one that is answered by Prolog's tabling
    conjunctive a library predicate that needs the goals given to it to succeed, as maplist/2 does
    collecting  one that goes on whatever they do, as findall/3 does
    leaf        anything else, which is simply called
*/

%!  callee_kind(+Known:trie, +Goal, -Kind) is det.
%
%   Known remembers the kind of each predicate that has been looked up.

callee_kind(Known, Module:Goal, Kind) :-
    functor(Goal, Name, Arity, _),
    (   trie_lookup(Known, Module:Name/Arity, Found)
    ->  Kind = Found
    ;   functor(Head, Name, Arity),
        predicate_property(Module:Head, defined)
    ->  kind(Module:Head, Kind),
        trie_insert(Known, Module:Name/Arity, Kind)
    ;   Kind = leaf
    ).

kind(Head, Kind) :-
    is_users_predicate(Head),
    !,
    (   predicate_property(Head, tabled)
    ->  Kind = tabled
    ;   needs_own_frame(Head)
    ->  Kind = leaf
    ;   Kind = rules
    ).
kind(_:Head, Kind) :-
    functor(Head, Name, _),
    followed(Kind, Names),
    memberchk(Name, Names),
    !.
kind(_, leaf).

% Other library predicates may keep a goal for later, run it in another thread, or count its inferences.
followed(conjunctive, [ maplist, foldl, scanl, once, phrase, call_dcg, predsort, max_member, min_member,
                        map_list_to_pairs, catch, catch_with_backtrace, call_cleanup, setup_call_cleanup,
                        with_output_to, call_with_time_limit, time, limit, offset, distinct, call_nth ]).
followed(collecting,  [ \+, not, forall, foreach, ignore, findall, findnsols, bagof, setof, aggregate,
                        aggregate_all, order_by, include, exclude, partition, convlist ]).

%!  is_users_predicate(+Head) is semidet.
%
%   Head belongs to neither Prolog nor a library.

is_users_predicate(Head) :-
    predicate_property(Head, implementation_module(Module)),
    users_module(Module),
    predicate_property(Head, number_of_clauses(_)).

% To run the clauses of such a predicate one by one would not be the same as to call it.
needs_own_frame(Head) :-
    member(Property, [wrapped(_), det]),
    predicate_property(Head, Property).
needs_own_frame(Head) :-
    predicate_property(Head, transparent),
    \+ predicate_property(Head, meta_predicate(_)).
needs_own_frame(Head) :-
    \+ predicate_property(Head, number_of_rules(0)),
    clause(Head, Body),
    goal_in(Body, Goal),
    memberchk(Goal, [$, pybridge_callbacks:_]).

goal_in(Body, Goal) :-
    (   is_control(Body)
    ->  arg(_, Body, Part),
        goal_in(Part, Goal)
    ;   nonvar(Body),
        Goal = Body
    ).

%!  is_control(@Goal) is semidet.
%
%   Goal joins two others.

is_control(Goal) :-
    compound(Goal),
    compound_name_arity(Goal, Name, 2),
    memberchk(Name, [',', ;, ->, *->, '|']).

%!  constraint_of(@Goal, -Constraint) is semidet.
%
%   library(clpfd) compiles a constraint into tests for the cases in which plain
%   arithmetic will do. Goal is such code, and its last branch posts Constraint.

constraint_of(Goal, Constraint) :-
    Goal \= (_, _),
    last_branch(Goal, Call),
    nonvar(Call),
    posted(Call, Constraint).

last_branch(Goal, Call) :-
    nonvar(Goal),
    (   Goal = (_ ; Else)
    ->  last_branch(Else, Call)
    ;   Goal = (First, Rest)
    ->  last_branch(Rest, Posting),
        nonvar(First),
        ( First = (Variable = Value) ; First = (Variable is Value) ),
        compound(Posting),
        Posting =.. [Name|Arguments0],
        maplist(replaced(Variable, Value), Arguments0, Arguments),
        Call =.. [Name|Arguments]
    ;   Goal = Module:Call,
        Module == clpfd
    ).

replaced(Variable, Value, Old, New) :-
    (   Old == Variable
    ->  New = Value
    ;   New = Old
    ).

posted(clpfd_equal(X, Y), #=(X, Y)).
posted(clpfd_geq(X, Y), #>=(X, Y)).
posted(clpfd_in(X, Domain), in(X, Domain)).

%!  compiled_clause(?Head, -Body, ?Clause) is nondet.
%
%   As clause/3. The compiler moves a first goal such as `X = 1` into the head,
%   and clause/3 may then give a body whose X is no longer that argument.

compiled_clause(Head, Body, Clause) :-
    '$clause'(Head, Body, Clause, Slots),
    strip_module(Head, _, Plain),
    functor(Plain, _, Arity, _),
    link_arguments(Slots, Arity, Plain).

link_arguments([Slot=Variable|Slots], Arity, Head) :-
    Slot < Arity,
    !,
    Place is Slot + 1,
    arg(Place, Head, Variable),
    link_arguments(Slots, Arity, Head).
link_arguments(_, _, _).

%!  qualified_arguments(+Goal, -Qualified) is det.
%
%   Prolog gives the caller's module to the arguments that a meta-predicate declares as goals.

qualified_arguments(Module:Goal, Module:Qualified) :-
    (   predicate_property(Module:Goal, meta_predicate(Declaration))
    ->  Goal =.. [Name|Arguments0],
        Declaration =.. [_|Modes],
        maplist(qualified(Module), Modes, Arguments0, Arguments),
        Qualified =.. [Name|Arguments]
    ;   Qualified = Goal
    ).

qualified(Module, Mode, Argument, Qualified) :-
    (   ( integer(Mode) ; memberchk(Mode, [:, ^, //]) )
    ->  strip_module(Module:Argument, Home, Plain),
        Qualified = Home:Plain
    ;   Qualified = Argument
    ).

%!  extended(+Closure, +Extra:list, -Goal) is semidet.
%
%   Goal is what call/N would call. It fails if that is an error.

extended(Closure, Extra, Module:Goal) :-
    strip_module(Closure, Module, Plain),
    callable(Plain),
    Plain \= _:_,
    (   Extra == []
    ->  Goal = Plain
    ;   atom(Plain)
    ->  compound_name_arguments(Goal, Plain, Extra)
    ;   compound_name_arguments(Plain, Name, First),
        append(First, Extra, Arguments),
        compound_name_arguments(Goal, Name, Arguments)
    ).
