:- module(pybridge_toplevel, [shown_answer/3]).
:- set_module(base(system)).
:- set_prolog_flag(generate_debug_info, false).
:- use_module(library(apply)).
:- use_module(goals).

/** <module> Answers as the top level prints them, with the user's own operators
*/

%!  shown_answer(+Goal:string, -Bindings:list, -Constraints:list) is nondet.
%
%   An answer to Goal, as (Name, Text) pairs and the texts of its constraints.
%   A goal with no variable to show has one answer at most.

shown_answer(GoalText, Bindings, ConstraintTexts) :-
    read_goal(GoalText, Goal, Variables),
    exclude(is_hidden, Variables, Shown),
    (   Shown == []
    ->  best_proof(Goal)
    ;   call(user:Goal)
    ),
    format(user_output, '~N', []),
    copy_term(Shown, Copies, Constraints),
    foldl(bound_variable, Copies, Bound, []),
    term_variables(Bound-Constraints, Unnamed),
    foldl(name_variable, Unnamed, 1, _),
    maplist(binding_text, Bound, Bindings),
    maplist(constraint_text, Constraints, ConstraintTexts).

% The first proof that is true. If there are only undefined ones, so is this.
best_proof(Goal) :-
    Seen = seen(nothing),
    (   '$wfs_call'(user:Goal, user:Delays),
        nb_setarg(1, Seen, undefined),
        Delays == true
    ->  true
    ;   Seen = seen(undefined),
        undefined
    ).

is_hidden(Name = _) :-
    sub_atom(Name, 0, 1, _, '_').

% A variable that is still unbound takes the first name that it has.
bound_variable(Name = Value, Bound, Rest) :-
    (   var(Value)
    ->  Value = '$VAR'(Name),
        Bound = Rest
    ;   Bound = [Name = Value|Rest]
    ).

name_variable('$VAR'(Name), Number, Next) :-
    atom_concat('_G', Number, Name),
    Next is Number + 1.

binding_text(Name = Value, (Name, Text)) :-
    written(Value, 699, Text).

constraint_text(Constraint, Text) :-
    strip_module(Constraint, _, Goal),
    written(Goal, 999, Text).

written(Term, Priority, Text) :-
    Options = [quoted(true), numbervars(true), cycles(true), module(user), priority(Priority)],
    format(string(Text), '~W', [Term, Options]).
