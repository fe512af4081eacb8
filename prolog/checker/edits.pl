:- module(pysolve_edits, [edited/3]).
:- set_module(base(system)).
:- use_module(library(lists)).

/** <module> The small changes to a clause that might undo a slip
*/

%!  edited(+Own:list, +Clause, -Edited) is nondet.
%
%   Edited is the rule Clause with one change. Own has the Name/Arity of the student's predicates.

edited(Own, Clause, Edited) :-
    Clause =.. [Neck, Head, Body],
    term_variables(Clause, Variables),
    term_singletons(Clause, Singletons),
    In = in(Variables, Singletons),
    (   goal_edit(Own, Body, NewBody),
        NewHead = Head
    ;   arguments_edit(In, Head, NewHead),
        NewBody = Body
    ;   replaced_goal(arguments_edit(In), Body, NewBody),
        NewHead = Head
    ),
    Edited =.. [Neck, NewHead, NewBody].

% A goal is dropped, negated, followed by a cut, or calls another predicate; or two goals change places.
goal_edit(_, Body, (!, Body)).
goal_edit(_, Body, (fail, Body)).
goal_edit(Own, Body, Edited) :-
    replaced_goal(whole_goal_edit(Own), Body, Edited).
goal_edit(_, Body, Edited) :-
    reordered(Body, Edited).

whole_goal_edit(_, Goal, true) :-
    Goal \== true.
whole_goal_edit(_, Goal, (Goal, !)) :-
    Goal \== !.
whole_goal_edit(_, Goal, \+ Goal) :-
    compound(Goal).
whole_goal_edit(_, \+ Goal, Goal).
whole_goal_edit(_, not(Goal), Goal).
whole_goal_edit(Own, Goal, Edited) :-
    Goal =.. [Name|Arguments],
    length(Arguments, Arity),
    memberchk(Name/Arity, Own),
    member(Other/Arity, Own),
    Other \== Name,
    Edited =.. [Other|Arguments].

reordered(Body, Edited) :-
    subsumes_term((_, _), Body),
    Body = (First, Rest),
    (   subsumes_term((_, _), Rest)
    ->  Rest = (Second, Later),
        (   Edited = (Second, First, Later)
        ;   Edited = (First, NewRest),
            reordered(Rest, NewRest)
        )
    ;   Edited = (Rest, First)
    ).

% replaced_goal(:Edit, +Body, -Edited): Edit is applied to one goal of Body.
replaced_goal(Edit, Body, Edited) :-
    nonvar(Body),
    (   Body =.. [Name, Left, Right],
        memberchk(Name, [',', ;, ->, *->])
    ->  (   replaced_goal(Edit, Left, NewLeft),
            Edited =.. [Name, NewLeft, Right]
        ;   replaced_goal(Edit, Right, NewRight),
            Edited =.. [Name, Left, NewRight]
        )
    ;   call(Edit, Body, Edited)
    ;   Body = findall(Template, Inner, List),
        replaced_goal(Edit, Inner, NewInner),
        Edit = whole_goal_edit(_),
        Edited = findall(Template, NewInner, List)
    ).

% The term gets a name that is like its own, two of its arguments change places, or one is changed.
arguments_edit(In, Term, Edited) :-
    compound(Term),
    compound_name_arguments(Term, Name, Arguments),
    (   alike(Name, Other),
        compound_name_arguments(Edited, Other, Arguments)
    ;   swapped(Arguments, Swapped),
        compound_name_arguments(Edited, Name, Swapped)
    ;   append(Before, [Argument|After], Arguments),
        term_edit(In, Argument, New),
        append(Before, [New|After], Changed),
        compound_name_arguments(Edited, Name, Changed)
    ).

swapped(Items, Swapped) :-
    append(Before, [One|Rest], Items),
    append(Between, [Other|After], Rest),
    One \== Other,
    append([Before, [Other|Between], [One|After]], Swapped).

% A term becomes one of the clause's variables, a new variable, or a slightly larger or smaller term.
term_edit(in(Variables, _), Term, Variable) :-
    \+ compound(Term),
    member(Variable, Variables),
    Variable \== Term.
term_edit(in(_, Singletons), Term, _) :-
    \+ ( member(Singleton, Singletons), Singleton == Term ).
term_edit(_, Variable, Edited) :-
    var(Variable),
    member(Edited, [[], [Variable], [_|Variable], Variable + 1, Variable - 1]).
term_edit(_, Number, Other) :-
    integer(Number),
    member(Step, [1, -1, 2, -2]),
    Other is Number + Step.
term_edit(in(Variables, _), Empty, Edited) :-
    Empty == [],
    (   Edited = [_|_]
    ;   member(Variable, [_|Variables]),
        Edited = [Variable]
    ).
term_edit(_, Atom, Other) :-
    atom(Atom),
    alike(Atom, Other).
term_edit(_, Term, Edited) :-
    compound(Term),
    (   arg(_, Term, Edited)
    ;   Term = [_|_],
        Edited = []
    ).
term_edit(In, Term, Edited) :-
    arguments_edit(In, Term, Edited).

alike(Name, Other) :-
    member(Family, [ [<, =<, >, >=, =:=, =\=], [@<, @=<, @>, @>=], [=, \=, ==, \==, is], [+, -, *], [//, mod, /],
                     [#=, #\=, #<, #>, #=<, #>=], [min, max], [nth0, nth1], [sort, msort], [include, exclude],
                     [member, memberchk], [findall, bagof, setof], [append, union, subtract, intersection],
                     [min_list, max_list, sum_list, length], [var, nonvar] ]),
    select(Name, Family, Others),
    member(Other, Others).
