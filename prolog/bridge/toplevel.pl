:- module(pybridge_toplevel, [answer_text/2]).
:- set_module(base(system)).
:- use_module(library(apply)).
:- use_module(server, []).

/** <module> Answers as the top level prints them, with the user's own operators
*/

%!  answer_text(+Goal:string, -Text:string) is nondet.
%
%   Text shows an answer to Goal. A goal with no variable to show has one at most.

answer_text(GoalText, Text) :-
    pybridge_server:read_goal(GoalText, Goal, Variables),
    exclude(is_hidden, Variables, Shown),
    (   Shown == []
    ->  once(user:Goal)
    ;   call(user:Goal)
    ),
    format(user_output, '~N', []),
    copy_term(Shown, Bindings, Constraints),
    foldl(binding_text, Bindings, Parts, ConstraintParts),
    maplist(constraint_part, Constraints, ConstraintParts),
    term_variables(Parts, Unnamed),
    foldl(name_variable, Unnamed, 1, _),
    maplist(part_text, Parts, Texts),
    (   Texts == []
    ->  Text = "true."
    ;   atomic_list_concat(Texts, ', ', Joined),
        string_concat(Joined, '.', Text)
    ).

is_hidden(Name = _) :-
    sub_atom(Name, 0, 1, _, '_').

% A variable that is still unbound takes the first name that it has.
binding_text(Name = Value, Parts, Rest) :-
    (   var(Value)
    ->  Value = '$VAR'(Name),
        Parts = Rest
    ;   Parts = [binding(Name, Value)|Rest]
    ).

constraint_part(Constraint, goal(Goal)) :-
    strip_module(Constraint, _, Goal).

name_variable('$VAR'(Name), Number, Next) :-
    atom_concat('_G', Number, Name),
    Next is Number + 1.

part_text(binding(Name, Value), Text) :-
    written(Value, 699, Written),
    format(string(Text), '~w = ~w', [Name, Written]).
part_text(goal(Goal), Text) :-
    written(Goal, 999, Text).

written(Term, Priority, Text) :-
    Options = [quoted(true), numbervars(true), cycles(true), module(user), priority(Priority)],
    format(string(Text), '~W', [Term, Options]).
