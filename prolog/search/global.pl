:- module(search_global, [global_constraint/4, global_search/1, global_bind/1]).
:- use_module(library(apply)).
:- use_module(library(clpfd)).
:- use_module(library(lists)).
:- use_module(library(record)).
:- use_module('../core/masks').
:- use_module(search).
:- set_prolog_flag(optimise, true).

/** <module> A puzzle's solver as one global CLP(FD) constraint

The constraint is a custom propagator, as in the manual of library(clpfd). It
watches all of a puzzle's variables. When it wakes, it tells the solver which
domains have shrunk, lets the solver propagate, and narrows the domains to what
is left. Any other constraint can be posted before or after it.

If other constraints watch the variables, every decision of the search is made
on a variable, so that they propagate too. If none does, nobody needs the
domains between the first decision and the last. The search then stays in the
solver's masks, which is several times faster.
*/

% Memory is a variable. Its attribute holds the solver's state between runs of
% the propagator, which keeps that state out of residual goals.
:- record constraint(solver, shape, cells, memory, propagator).

attribute_goals(_) --> [].

:- multifile clpfd:run_propagator/2.

%!  global_constraint(+Solver, +Shape, ?Cells:list, -Constraint) is semidet.
%
%   Constrain Cells to solve the puzzle Shape, and propagate.

global_constraint(Solver, Shape, Cells, constraint(Solver, Shape, Cells, Memory, Propagator)) :-
    clpfd:make_propagator(search_global:puzzle(Solver, Shape, Cells, Memory), Propagator),
    clpfd:trigger_once(Propagator),
    watch(Cells, Propagator).

watch([], _).
watch([Cell|Cells], Propagator) :-
    (   var(Cell)
    ->  clpfd:init_propagator(Cell, Propagator)
    ;   true
    ),
    watch(Cells, Propagator).

% This is the constraint as a residual goal. Calling it posts the constraint again.
:- public puzzle/4.
puzzle(Solver, Shape, Cells, _) :-
    global_constraint(Solver, Shape, Cells, _).

% Narrowing a domain wakes the constraint while it is still running. We ignore
% that call, because propagate/5 reads the domains again before it ends.
clpfd:run_propagator(search_global:puzzle(Solver, Shape, Cells, Memory), _) :-
    (   get_attr(Memory, search_global, running)
    ->  true
    ;   (   recall(Memory, State, Known0)
        ->  read_domains(Cells, Known0, 1, Solver, State, Known1)
        ;   Solver:start(Shape, State)
        ),
        put_attr(Memory, search_global, running),
        propagate(Solver, State, Cells, Known1, Known),
        put_attr(Memory, search_global, memory(State, Known, unused(true)))
    ).

% The state is changed in place, and copy_term/2 may share it between a puzzle
% and its copy. So the first to recall it marks it, and the other starts afresh.
recall(Memory, State, Known) :-
    get_attr(Memory, search_global, memory(State, Known, Unused)),
    Unused = unused(true),
    setarg(1, Unused, false).

% Known has Mask-Set for each cell: its domain when we last saw it, as a mask and
% as an FD set. Before the first run it is unbound.
propagate(Solver, State, Cells, Known0, Known) :-
    Solver:masks(State, Masks),
    narrow_domains(Masks, Cells, Known0, Known1),
    read_domains(Cells, Known1, 1, Solver, State, Known2),
    (   Known2 == Known1
    ->  Known = Known1
    ;   propagate(Solver, State, Cells, Known2, Known)
    ).

% A solver that keeps only bounds may allow a value that the domain has lost.
narrow_domains([], [], [], []).
narrow_domains([Allowed|Masks], [Cell|Cells], [Before|Befores], [After|Afters]) :-
    (   var(Before)
    ->  narrow(Cell, Allowed, After)
    ;   Before = Old-_,
        New is Old /\ Allowed,
        (   New =:= Old
        ->  After = Before
        ;   narrow(Cell, New, After)
        )
    ),
    narrow_domains(Masks, Cells, Befores, Afters).

narrow(Cell, Mask, Mask-Set) :-
    (   popcount(Mask) =:= 1
    ->  Cell is lsb(Mask),
        Set = Cell
    ;   mask_set(Mask, Set),
        Cell in_set Set
    ).

% Building a set costs more than posting it, so we keep those of the values up to 9.
:- dynamic known_set/2.

mask_set(Mask, Set) :-
    (   known_set(Mask, Known)
    ->  Set = Known
    ;   mask_values(Mask, Values),
        list_to_fdset(Values, Set),
        (   Mask < 1 << 10
        ->  assertz(known_set(Mask, Set))
        ;   true
        )
    ).

% Pass on to the solver each domain that another constraint has narrowed.
read_domains([], [], _, _, _, []).
read_domains([Cell|Cells], [Before|Befores], I, Solver, State, [After|Afters]) :-
    (   var(Cell)
    ->  fd_set(Cell, Set)
    ;   Set = Cell
    ),
    Before = _-OldSet,
    (   Set == OldSet
    ->  After = Before
    ;   fd_dom(Cell, Domain),
        domain_mask(Domain, Mask),
        After = Mask-Set,
        Solver:restrict(State, I, Mask)
    ),
    Next is I + 1,
    read_domains(Cells, Befores, Next, Solver, State, Afters).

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

%!  global_search(+Constraint) is nondet.
%
%   Succeed once for each solution. Its values may be only in the solver's
%   masks, until global_bind/1 is called.

global_search(Constraint) :-
    constraint_solver(Constraint, Solver),
    constraint_cells(Constraint, Cells),
    Solver:strategy(Strategy),
    watched(Cells, Watched),
    (   Watched == []
    ->  with_state(Constraint, search(Solver))
    ;   Strategy == commit
    ->  % Committing to a choice is safe only when the solver knows every constraint.
        \+ \+ with_state(Constraint, search(Solver)),
        labeling([ff], Watched),
        global_search(Constraint)
    ;   wake(Constraint),
        search(search_global, Strategy, Constraint)
    ).

% Watched are the cells that have some constraint besides this one.
watched([], []).
watched([Cell|Cells], Watched) :-
    (   (   integer(Cell)
        ;   get_attrs(Cell, att(clpfd, _, [])),
            fd_degree(Cell, 1)
        )
    ->  Watched = Others
    ;   Watched = [Cell|Others]
    ),
    watched(Cells, Others).

% Call Goal on the solver's state. If a copy has taken that, waking builds a new one.
with_state(Constraint, Goal) :-
    constraint_memory(Constraint, Memory),
    (   recall(Memory, State, Known)
    ->  call(Goal, State),
        put_attr(Memory, search_global, memory(State, Known, unused(true)))
    ;   wake(Constraint),
        with_state(Constraint, Goal)
    ).

wake(Constraint) :-
    constraint_propagator(Constraint, Propagator),
    clpfd:trigger_once(Propagator).

%!  global_bind(+Constraint) is semidet.
%
%   Give the variables the solution that global_search/1 has found. The
%   constraint is then entailed, so it need not wake for each of them.

global_bind(constraint(Solver, _, Cells, Memory, propagator(_, Alive))) :-
    get_attr(Memory, search_global, memory(State, _, _)),
    state_values(Solver, State, Values),
    clpfd:kill(Alive),
    maplist(=, Cells, Values).

% With these three, search/3 can treat the constraint itself as a solver. The
% real solver still chooses the decisions, but they are posted on the variables.
:- public branch/3, restrict/3, restart/2.

branch(Constraint, I, Mask) :-
    constraint_solver(Constraint, Solver),
    with_state(Constraint, solver_branch(Solver, I, Mask)).

solver_branch(Solver, I, Mask, State) :-
    Solver:branch(State, I, Mask).

restrict(Constraint, I, Allowed) :-
    constraint_cells(Constraint, Cells),
    nth1(I, Cells, Cell),
    fd_dom(Cell, Domain),
    domain_mask(Domain, Old),
    New is Old /\ Allowed,
    narrow(Cell, New, _).

restart(Constraint, Run) :-
    constraint_solver(Constraint, Solver),
    with_state(Constraint, solver_restart(Solver, Run)),
    wake(Constraint).

solver_restart(Solver, Run, State) :-
    Solver:restart(State, Run).
