:- module(core_constraints, [add_constraints/3, satisfiable/1]).
:- use_module(library(apply)).
:- use_module(library(clpfd)).
:- use_module(library(lists)).

/** <module> A user's own constraints on a puzzle

They may bring in variables of their own, such as the sum of a cage. The search
labels only the puzzle's cells, and propagation alone does not prove that the
other variables can all have values. So each solution is checked for that.
*/

:- meta_predicate add_constraints(1, +, -).

%!  add_constraints(:Goal, +Unknowns, -Extras:list) is semidet.
%
%   Call Goal on Unknowns, and keep only its first answer. Extras are the
%   constrained variables that it made, other than the puzzle's own.

add_constraints(Goal, Unknowns, Extras) :-
    call_residue_vars(once(call(Goal, Unknowns)), Touched),
    term_variables(Unknowns, Cells),
    term_variables(Cells-Touched, CellsFirst),
    append(Cells, Extras, CellsFirst).

%!  satisfiable(+Extras:list) is semidet.
%
%   The CLP(FD) variables among Extras can all be given values. They are left
%   unbound, so a solution of the puzzle counts once however many ways there are.

satisfiable([]).
satisfiable([Extra|Extras]) :-
    \+ \+ label_extras([Extra|Extras]).

% Labelling some variables may give bounds to others.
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
