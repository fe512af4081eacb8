:- module(pysolve_edits, [edited/4]).
:- set_module(base(system)).
:- use_module(library(lists)).
:- use_module('../why/callees', [is_control/1]).

/** <module> The small changes to a clause that might undo a slip

A change has an oddness. It is 0 where the clause could well have been meant so, and
1 for one that more often makes up for a fault elsewhere, such as adding 1 to an argument.
*/

%!  edited(+Own:list, +Clause, -Oddness, -Edited) is nondet.
%
%   Edited is the rule Clause with one change. Own has the Name/Arity of the student's predicates.

edited(Own, Clause, Oddness, Edited) :-
    Clause =.. [Neck, Head, Body],
    term_variables(Clause, Variables),
    term_singletons(Clause, Singletons),
    In = in(Variables, Singletons),
    (   body_edit(Own, Oddness, Body, NewBody),
        NewHead = Head
    ;   arguments_edit(In, Oddness, Head, NewHead),
        NewBody = Body
    ;   replaced_goal(arguments_edit(In, Oddness), Body, NewBody),
        NewHead = Head
    ),
    Edited =.. [Neck, NewHead, NewBody].

body_edit(_, 0, Body, (!, Body)).
body_edit(_, 1, Body, (fail, Body)).
body_edit(Own, Oddness, Body, Edited) :-
    replaced_goal(goal_edit(Own, Oddness), Body, Edited).
body_edit(_, 0, Body, Edited) :-
    reordered(Body, Edited).

% A goal is dropped, followed by a cut or negated, or it calls another predicate.
goal_edit(_, 0, Goal, true) :-
    Goal \== true.
goal_edit(_, 0, Goal, (Goal, !)) :-
    \+ memberchk(Goal, [!, true]).
goal_edit(_, 1, Goal, \+ Goal) :-
    compound(Goal).
goal_edit(_, 0, \+ Goal, Goal).
goal_edit(_, 0, not(Goal), Goal).
goal_edit(_, 0, member(Item, List), last(List, Item)).
goal_edit(_, 0, last(List, Item), nth1(1, List, Item)).
goal_edit(Own, 0, Goal, Edited) :-
    Goal =.. [Name|Arguments],
    length(Arguments, Arity),
    memberchk(Name/Arity, Own),
    member(Other/Arity, Own),
    Other \== Name,
    Edited =.. [Other|Arguments].
goal_edit(Own, Oddness, Goal, Edited) :-
    Goal =.. [Name, Template, Inner, List],
    memberchk(Name, [findall, bagof, setof]),
    replaced_goal(goal_edit(Own, Oddness), Inner, NewInner),
    Edited =.. [Name, Template, NewInner, List].

% Two neighbouring goals change places, or become alternatives.
reordered(Body, Edited) :-
    subsumes_term((_, _), Body),
    Body = (First, Rest),
    (   subsumes_term((_, _), Rest)
    ->  Rest = (Second, Later),
        member(Edited, [(Second, First, Later), ((First ; Second), Later)])
    ;   member(Edited, [(Rest, First), (First ; Rest)])
    ).
reordered(Body, Edited) :-
    subsumes_term((_ ; _), Body),
    Body = (First ; Second),
    First \= (_ -> _),
    Edited = (First, Second).
reordered(Body, Edited) :-
    replaced_part(reordered, Body, Edited).

% replaced_goal(:Edit, +Body, -Edited): Edit is applied to one goal of Body.
replaced_goal(Edit, Body, Edited) :-
    nonvar(Body),
    (   is_control(Body)
    ->  replaced_part(replaced_goal(Edit), Body, Edited)
    ;   call(Edit, Body, Edited)
    ).

replaced_part(Edit, Body, Edited) :-
    is_control(Body),
    Body =.. [Name, Left, Right],
    (   call(Edit, Left, NewLeft),
        Edited =.. [Name, NewLeft, Right]
    ;   call(Edit, Right, NewRight),
        Edited =.. [Name, Left, NewRight]
    ).

% The term gets a name that is like its own, two of its arguments change places, or one is changed.
arguments_edit(In, Oddness, Term, Edited) :-
    compound(Term),
    compound_name_arguments(Term, Name, Arguments),
    (   Oddness = 0,
        alike(Name, Other),
        compound_name_arguments(Edited, Other, Arguments)
    ;   Oddness = 0,
        swapped(Arguments, Swapped),
        compound_name_arguments(Edited, Name, Swapped)
    ;   append(Before, [Argument|After], Arguments),
        term_edit(In, Oddness, Argument, New),
        append(Before, [New|After], Changed),
        compound_name_arguments(Edited, Name, Changed)
    ).

swapped(Items, Swapped) :-
    append(Before, [One|Rest], Items),
    append(Between, [Other|After], Rest),
    One \== Other,
    append([Before, [Other|Between], [One|After]], Swapped).

% A term becomes one of the clause's variables, a new variable, or a slightly larger or smaller term.
term_edit(in(Variables, _), 0, Term, Variable) :-
    \+ compound(Term),
    member(Variable, Variables),
    Variable \== Term.
term_edit(in(_, Singletons), 1, Term, _) :-
    \+ ( member(Singleton, Singletons), Singleton == Term ).
term_edit(_, 1, Variable, Edited) :-
    var(Variable),
    member(Edited, [[], [Variable], [_|Variable], Variable + 1, Variable - 1]).
term_edit(in(Variables, Singletons), 0, Term, [Item]) :-
    (   Term == []
    ->  member(Item, [_|Variables])
    ;   var(Term),
        member(Item, Singletons)
    ).
term_edit(_, 0, Number, Other) :-
    integer(Number),
    member(Step, [1, -1, 2, -2]),
    Other is Number + Step.
term_edit(_, 0, Empty, [_|_]) :-
    Empty == [].
term_edit(_, 0, Atom, Other) :-
    atom(Atom),
    alike(Atom, Other).
term_edit(_, 0, Term, Edited) :-
    compound(Term),
    (   arg(_, Term, Edited)
    ;   Term = [_|_],
        Edited = []
    ).
term_edit(_, 0, List, Shorter) :-
    is_list(List),
    List = [_, _|_],
    select(_, List, Shorter).
term_edit(In, Oddness, Term, Edited) :-
    arguments_edit(In, Oddness, Term, Edited).

alike(Name, Other) :-
    member(Family, [ [<, =<, >, >=, =:=, =\=], [@<, @=<, @>, @>=], [=, \=, ==, \==, is], [+, -, *], [//, mod, /],
                     [#=, #\=, #<, #>, #=<, #>=], [min, max], [nth0, nth1], [sort, msort], [include, exclude],
                     [member, memberchk], [findall, bagof, setof], [append, union, subtract, intersection],
                     [min_list, max_list, sum_list, length], [var, nonvar] ]),
    select(Name, Family, Others),
    member(Other, Others).
