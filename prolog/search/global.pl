:- module(search_global, [global_model/4, global_solution/3]).
:- use_module(library(apply)).
:- use_module(library(clpfd)).
:- use_module('../core/masks').
:- use_module(search).
:- set_prolog_flag(optimise, true).

/** <module> A puzzle's solver as one global CLP(FD) constraint

The constraint watches all of a puzzle's variables. When it wakes, it reads
their domains into masks, lets the solver propagate, and narrows the domains
to what is left. Any other constraint can be posted before or after it.

While nothing else watches the variables, nobody needs the domains between
the first decision and the last. Labelling then stays in the solver's masks
and binds the variables once for each solution.
*/

:- multifile clpfd:run_propagator/2.

%!  global_model(+Solver, +Puzzle, ?Cells:list, -Search:callable) is semidet.
%
%   Constrain Cells to solve Puzzle. Calling Search labels them.

global_model(Solver, Puzzle, Cells, search_global:label_cells(Solver, Shape, Cells, Propagator)) :-
    Solver:problem(Puzzle, Shape, Masks),
    maplist(within, Masks, Cells),
    attach(Solver, Shape, Cells, Propagator),
    clpfd:trigger_once(Propagator).

%!  global_solution(+Solver, +Puzzle, -Solution) is nondet.
%
%   Post the constraint and label at once, with no propagation in between.

global_solution(Solver, Puzzle, Solution) :-
    Solver:problem(Puzzle, Shape, Masks),
    new_cells(Masks, 0-_, Cells),
    attach(Solver, Shape, Cells, Propagator),
    label_in_masks(Solver, Shape, Masks, Cells, Propagator),
    Solver:answer(Puzzle, Shape, Cells, Solution).

% Most cells have the domain of the one before, which is then built only once.
new_cells([], _, []).
new_cells([Mask|Masks], Last0, [Cell|Cells]) :-
    (   popcount(Mask) =:= 1
    ->  Cell is lsb(Mask),
        Last = Last0
    ;   (   Last0 = Mask-Set
        ->  Last = Last0
        ;   mask_set(Mask, Set),
            Last = Mask-Set
        ),
        Cell in_set Set
    ),
    new_cells(Masks, Last, Cells).

attach(Solver, Shape, Cells, Propagator) :-
    clpfd:make_propagator(search_global:puzzle(Solver, Shape, Cells, awake(false)), Propagator),
    maplist(watch(Propagator), Cells).

watch(Propagator, Cell) :-
    clpfd:init_propagator(Cell, Propagator).

% The constraint is its own residual goal.
:- public puzzle/4.
puzzle(Solver, Shape, Cells, _) :-
    attach(Solver, Shape, Cells, Propagator),
    clpfd:trigger_once(Propagator).

% Narrowing a domain wakes the constraint again; the loop in filter/4 sees to that.
clpfd:run_propagator(search_global:puzzle(Solver, Shape, Cells, Awake), _) :-
    (   Awake = awake(true)
    ->  true
    ;   setarg(1, Awake, true),
        filter(Solver, Shape, Cells, none),
        setarg(1, Awake, false)
    ).

filter(Solver, Shape, Cells, Settled) :-
    maplist(cell_mask, Cells, Masks),
    (   Masks == Settled
    ->  true
    ;   Solver:start(Shape, Masks, State),
        Solver:masks(State, Narrowed),
        maplist(narrow, Masks, Narrowed, Cells, Expected),
        filter(Solver, Shape, Cells, Expected)
    ).

% A solver that keeps only bounds may give back a value that the domain lacks.
narrow(Before, Left, Cell, After) :-
    After is Before /\ Left,
    (   Before =:= After
    ->  true
    ;   within(After, Cell)
    ).

within(Mask, Cell) :-
    mask_set(Mask, Set),
    Cell in_set Set.

mask_set(Mask, Set) :-
    mask_values(Mask, Values),
    list_to_fdset(Values, Set).

cell_mask(Cell, Mask) :-
    fd_dom(Cell, Domain),
    domain_mask(Domain, Mask).

domain_mask(Value, Mask) :-
    integer(Value),
    !,
    Mask is 1 << Value.
domain_mask(Low..High, Mask) :-
    range_mask(Low, High, Mask).
domain_mask(Left \/ Right, Mask) :-
    domain_mask(Left, LeftMask),
    domain_mask(Right, RightMask),
    Mask is LeftMask \/ RightMask.

:- public label_cells/4.
label_cells(Solver, Shape, Cells, Propagator) :-
    (   maplist(unwatched, Cells)
    ->  maplist(cell_mask, Cells, Masks),
        label_in_masks(Solver, Shape, Masks, Cells, Propagator)
    ;   labeling([ff], Cells)
    ).

unwatched(Cell) :-
    (   integer(Cell)
    ->  true
    ;   get_attrs(Cell, att(clpfd, _, [])),
        fd_degree(Cell, 1)
    ).

label_in_masks(Solver, Shape, Masks, Cells, propagator(_, Alive)) :-
    Solver:start(Shape, Masks, State),
    clpfd:kill(Alive),
    search(Solver, State),
    state_values(Solver, State, Values),
    maplist(=, Cells, Values).
