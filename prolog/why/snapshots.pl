:- module(pybridge_why_snapshots, [snapshot/4]).
:- set_module(base(system)).
:- set_prolog_flag(optimise, true).

/** <module> Copies of goals that backtracking does not undo, in bounded memory
*/

%!  snapshot(+Term, +MostCells, -Snapshot, -Cells) is det.
%
%   Snapshot is copy(Copy, Constraints, Extent), and takes about Cells cells. Extent is
%   whole, or shortened if Term is larger than MostCells; '...' then stands for what is
%   left out. A copy has no constraints, so Constraints describes the first few.

snapshot(Term, MostCells, Snapshot, Cells) :-
    (   '$term_size'(Term, MostCells, Cells),
        acyclic_term(Term)
    ->  Kept = Term,
        Extent = whole
    ;   shortened(Term, 6, Kept, 60, _),
        Extent = shortened,
        Cells is 200 + MostCells // 20          % to find that out took time, which this bounds too
    ),
    term_variables(Kept, Variables),
    constraints(Variables, 6, Constraints),
    (   Constraints == []
    ->  duplicate_term(copy(Kept, [], Extent), Snapshot)
    ;   copy_term_nat(copy(Kept, Constraints, Extent), Plain),
        duplicate_term(Plain, Snapshot)
    ).

% shortened(+Term, +Depth, -Short, +Room0, -Room): each compound term uses up one of Room.
shortened(Term, Depth, Short, Room0, Room) :-
    (   string(Term),
        sub_string(Term, 0, 80, _, Start)
    ->  string_concat(Start, "...", Short),
        Room = Room0
    ;   \+ compound(Term)
    ->  Short = Term,
        Room = Room0
    ;   ( Depth =< 0 ; Room0 =< 0 ; is_dict(Term) )
    ->  Short = '...',
        Room = Room0
    ;   Inner is Depth - 1,
        Room1 is Room0 - 1,
        (   Term = [_|_]
        ->  items(Term, 9, Inner, Short, Room1, Room)
        ;   compound_name_arguments(Term, Name, Arguments),
            items(Arguments, 12, Inner, Some, Room1, Room),
            compound_name_arguments(Short, Name, Some)
        )
    ).

items(List, Count, Depth, Short, Room0, Room) :-
    (   ( var(List) ; List \= [_|_] )
    ->  shortened(List, Depth, Short, Room0, Room)
    ;   Count =< 0
    ->  Short = ['...'],
        Room = Room0
    ;   List = [Item|Items],
        Short = [First|Rest],
        shortened(Item, Depth, First, Room0, Room1),
        Fewer is Count - 1,
        items(Items, Fewer, Depth, Rest, Room1, Room)
    ).

constraints([], _, []).
constraints([Variable|Variables], Count, Constraints) :-
    (   Count =:= 0
    ->  Constraints = []
    ;   attvar(Variable)
    ->  constraint(Variable, Constraint),
        Constraints = [Constraint|Rest],
        Fewer is Count - 1,
        constraints(Variables, Fewer, Rest)
    ;   constraints(Variables, Count, Constraints)
    ).

constraint(Variable, Constraint) :-
    (   get_attr(Variable, clpfd, _)
    ->  Library = clpfd
    ;   get_attrs(Variable, att(Library, _, _))
    ),
    (   current_predicate(Library:fd_dom/2)
    ->  Library:fd_dom(Variable, Domain),
        Constraint = domain(Variable, Domain)
    ;   Constraint = other(Variable, Library)
    ).
