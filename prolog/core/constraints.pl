:- module(core_constraints, [with_constraints/3, label_extras/1, file_constraints/1]).
:- use_module(library(apply)).
:- use_module(library(clpfd)).
:- use_module(library(lists)).

/** <module> A user's own constraints on a puzzle

They may bring in variables of their own, such as the sum of a cage. The search
labels only the puzzle's cells, and propagation alone does not prove that the
other variables can all have values. So each solution is checked for that.
*/

:- meta_predicate with_constraints(1, +, 0).

%!  with_constraints(:Goal, +Unknowns, :Search) is nondet.
%
%   Call Goal on Unknowns, keep only its first answer, and call Search, which
%   must bind all of Unknowns. Goal's own variables are left unbound, so that a
%   solution counts once, however many values they could have.

with_constraints(Goal, Unknowns, Search) :-
    call_residue_vars(( add_constraints(Goal, Unknowns), Search ), Extras),
    \+ \+ label_extras(Extras).

% Goal works on a copy that has only the domains, and the two are unified
% afterwards. Otherwise the model could fill in cells while tuples_in/2 is being
% posted on them, and library(clpfd) would then never check the tuple.
add_constraints(Goal, Unknowns) :-
    term_variables(Unknowns, Cells),
    copy_term_nat(Cells-Unknowns, CellCopies-Copy),
    maplist(copy_domain, Cells, CellCopies),
    once(call(Goal, Copy)),
    maplist(=, Cells, CellCopies).

copy_domain(Cell, Copy) :-
    fd_set(Cell, Domain),
    Copy in_set Domain.

%!  label_extras(+Extras:list) is nondet.
%
%   Give values to the CLP(FD) variables among Extras. Labelling some may give
%   bounds to others.

label_extras(Extras) :-
    include(fd_var, Extras, Open),
    partition(is_bounded, Open, Bounded, Unbounded),
    (   Bounded == []
    ->  must_be_unconstrained(Unbounded)
    ;   labeling([ff], Bounded),
        label_extras(Unbounded)
    ).

is_bounded(Variable) :-
    fd_size(Variable, Size),
    integer(Size).

% Nobody can tell whether constraints between infinite domains have a solution.
must_be_unconstrained(Variables) :-
    copy_term(Variables, _, Goals),
    (   member(clpfd:Goal, Goals),
        Goal \= (_ in _)
    ->  throw(error(instantiation_error, context(_, 'give each variable of your own a finite domain, with in/2')))
    ;   true
    ).

%!  file_constraints(+Unknowns) is nondet.
%
%   Call the constraints/1 of the file that the user gave. Without last-call
%   optimisation a clause that raises an error is still on the stack, so the
%   message can name its line.

file_constraints(Unknowns) :-
    set_prolog_flag(last_call_optimisation, false),
    Goal =.. [constraints, Unknowns],       % It is not defined until that file is loaded.
    call(user:Goal).
