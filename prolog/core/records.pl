:- module(core_records, [inline_accessor/3]).
:- use_module(library(record)).

/** <module> Named fields at no cost

library(record) turns the declaration `:- record point(x, y)` into predicates
such as point_x/2, set_x_of_point/2 and nb_set_x_of_point/2. In a solver's inner
loop, calling them costs three times as much as doing what they do. A module
has those calls replaced while it is compiled by adding this clause:

    goal_expansion(Goal, Inline) :- inline_accessor(Module, Goal, Inline).
*/

%!  inline_accessor(+Module:atom, +Goal, -Inline) is semidet.
%
%   Goal reads or sets a field of a record that Module declares, and Inline
%   does the same without a call.

inline_accessor(Module, Goal, Inline) :-
    compound(Goal),
    compound_name_arguments(Goal, Accessor, Arguments),
    Arguments = [_, _],
    current_record(Record, Module:Declaration),
    arg(Index, Declaration, Field),
    accessor(Record, Field, Words, Arguments, Declaration-Index, Inline),
    atomic_list_concat(Words, '_', Accessor0),
    Accessor0 == Accessor,
    !.

accessor(Record, Field, [Record, Field], [Term, Value], Declaration-Index, Term = Pattern) :-
    functor(Declaration, Record, Arity),
    functor(Pattern, Record, Arity),
    arg(Index, Pattern, Value).
accessor(Record, Field, [set, Field, of, Record], [Value, Term], _-Index, setarg(Index, Term, Value)).
accessor(Record, Field, [nb_set, Field, of, Record], [Value, Term], _-Index, nb_setarg(Index, Term, Value)).
