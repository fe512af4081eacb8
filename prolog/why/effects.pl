:- module(pybridge_why_effects, [call_without_effects/2]).
:- set_module(base(system)).
:- use_module(library(lists)).
:- use_module(callees).

/** <module> Goals that can be called a second time without anyone noticing
*/

%!  call_without_effects(+Kind, +Goal) is nondet.
%
%   Call Goal, but print nothing. If it might change or read anything outside
%   its arguments, throw pybridge(replay_ended(effect)) instead.

call_without_effects(Kind, Goal) :-
    (   only_prints(Goal)
    ->  true
    ;   has_no_effect(Kind, Goal)
    ->  call(Goal)
    ;   throw(pybridge(replay_ended(effect)))
    ).

only_prints(_:Goal) :-
    memberchk(Goal, [nl, write(_), writeq(_), writeln(_), print(_), tab(_), format(_), format(_, _)]).

has_no_effect(closed(tabled, _), Goal) :-
    !,
    \+ \+ current_table(Goal, _).
has_no_effect(_, _:Goal) :-
    constraint_of(Goal, _),
    !.
has_no_effect(_, Module:Goal) :-
    callable(Goal),
    \+ is_users_predicate(Module:Goal),
    functor(Goal, Name, _, _),
    (   predicate_property(Module:Goal, defined)
    ->  (   pure_built_in(Name)
        ->  \+ uses_random(Goal)
        ;   predicate_property(Module:Goal, implementation_module(Library)),
            memberchk(Library, [lists, pairs, ordsets, assoc, ugraphs, error, dif, clpfd, dcg_basics]),
            \+ predicate_property(Module:Goal, meta_predicate(_))
        )
    ;   true
    ).

pure_built_in(Name) :-
    memberchk(Name, [ true, fail, false, !, repeat, throw, =, \=, ==, \==, @<, @>, @=<, @>=, =@=, \=@=, compare,
                      is, <, >, =<, >=, =:=, =\=, succ, plus, between, var, nonvar, atom, atomic, number,
                      integer, float, compound, callable, ground, is_list, string, functor, arg, =..,
                      copy_term, term_variables, length, memberchk, sort, msort, keysort, atom_length,
                      atom_chars, atom_codes, atom_number, atom_string, atom_concat, atomic_list_concat,
                      sub_atom, char_code, char_type, code_type, number_codes, number_chars, string_chars,
                      string_codes, string_concat, string_length, sub_string, split_string, upcase_atom ]).

uses_random(Goal) :-
    functor(Goal, Name, 2, _),
    memberchk(Name, [is, <, >, =<, >=, =:=, =\=]),
    sub_term(Part, Goal),
    callable(Part),
    functor(Part, Function, _, _),
    memberchk(Function, [random, random_float]).
