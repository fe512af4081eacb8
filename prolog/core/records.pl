:- module(core_records, [inline_accessor/3]).
:- use_module(library(record)).

/** <module> Named fields at no cost

library(record) turns the declaration `:- record point(x, y)` into predicates
such as point_x/2, set_x_of_point/2 and nb_set_x_of_point/2. In a solver's inner
loop, calling them costs three times as much as doing what they do. A module
has those calls replaced while it is compiled by adding this clause:

    goal_expansion(Goal, Inline) :- inline_accessor(Module, Goal, Inline).

Module must lie in the same folder, because a cached compiled file is renewed
only when a file of its own folder changes.
*/

%!  inline_accessor(+Module:atom, +Goal, -Inline) is semidet.
%
%   Goal reads or sets a field of a record that Module declares, and Inline
%   does the same without a call. Goal may also be a conjunction that starts
%   with reads of one record, which then become a single unification.

inline_accessor(Module, Goal, Inline) :-
    (   Goal = (First, Others)
    ->  reads(Module, First, Term, Pattern, Index),
        more_reads(Others, Module, Term, Pattern, [Index], Rest),
        Inline = (Term = Pattern, Rest)
    ;   reads(Module, Goal, Term, Pattern, _)
    ->  Inline = (Term = Pattern)
    ;   accessor(Module, Goal, [set, Field, of, Record], Record, Field, [Value, Term], _, Index)
    ->  Inline = setarg(Index, Term, Value)
    ;   accessor(Module, Goal, [nb_set, Field, of, Record], Record, Field, [Value, Term], _, Index)
    ->  Inline = nb_setarg(Index, Term, Value)
    ).

% Goal reads field number Index of Term, as the unification Term = Pattern would.
reads(Module, Goal, Term, Pattern, Index) :-
    accessor(Module, Goal, [Record, Field], Record, Field, [Term, Value], Arity, Index),
    functor(Pattern, Record, Arity),
    arg(Index, Pattern, Value).

% Add to Pattern the reads of other fields of Term with which Goals start.
more_reads(Goals, Module, Term, Pattern, Done, Rest) :-
    (   nonvar(Goals),
        Goals = (First, Others),
        reads(Module, First, Same, Another, Index),
        Same == Term,
        \+ memberchk(Index, Done),
        Another = Pattern
    ->  more_reads(Others, Module, Term, Pattern, [Index|Done], Rest)
    ;   Rest = Goals
    ).

% Goal has these two Arguments, and its name is Words joined by underscores.
accessor(Module, Goal, Words, Record, Field, Arguments, Arity, Index) :-
    compound(Goal),
    Arguments = [_, _],
    compound_name_arguments(Goal, Name, Arguments),
    current_record(Record, Module:Declaration),
    arg(Index, Declaration, Field),
    atomic_list_concat(Words, '_', Name),
    !,
    functor(Declaration, Record, Arity).
