:- module(latin_cover,
          [ cover_start/3,
            cover_restrict/3,
            cover_branch/3,
            cover_masks/2,
            cover_bits/2,
            cover_remove/3,
            cover_settle/1,
            cover_blame/2
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(square).
:- set_prolog_flag(optimise, true).

/** <module> Latin squares as an exact cover in one big integer

The integer has a field of bits for each cell, and for each value in each
row, column and box (latin/cover_layout.pl). A field's guard bit is set while
it is open. Subtracting 1 from all open fields at once borrows the guard of
each empty one, and X /\ (X - 1) drops the lowest bit of each. A dozen
operations, all done by GMP, so find every naked and every hidden single.

Branching takes a small field, whether of a cell or of a value's places, and
prefers fields that were often found empty. Those counts are kept bit-sliced:
plane K holds bit K of each field's count, at the field's guard.

A state is cover(Bits, Layout, weights(Planes)).
*/

%!  cover_start(+Layout, +Givens, -State) is semidet.
%
%   State is the square with these Givens (square.pl), with all singles placed.

cover_start(Layout, Givens, State) :-
    Layout = layout(Size, _, Everything, ByBit),
    append(Givens, Cells),
    maplist(given_mask(Size), Cells, Masks),
    Any is (1 << Size) - 1,
    narrow_cells(Masks, 0, Size, Any, ByBit, Everything, Bits),
    State = cover(Bits, Layout, weights([])),
    cover_settle(State).

narrow_cells([], _, _, _, _, Bits, Bits).
narrow_cells([Mask|Masks], Offset, Size, Any, ByBit, Bits0, Bits) :-
    (   Mask >> 1 =:= Any
    ->  Bits1 = Bits0
    ;   narrow_cell(Offset, Any, Mask, ByBit, Bits0, Bits1)
    ),
    Next is Offset + Size + 1,
    narrow_cells(Masks, Next, Size, Any, ByBit, Bits1, Bits).

narrow_cell(Offset, Any, Mask, ByBit, Bits0, Bits) :-
    Field is (Bits0 >> Offset) /\ Any,
    Kept is Field /\ (Mask >> 1),
    Kept =\= 0,
    (   Kept /\ (Kept - 1) =:= 0
    ->  Slot is Offset + lsb(Kept) + 1,
        arg(Slot, ByBit, candidate(_, _, Own, Spared)),
        Bits is (Bits0 /\ Spared) \/ Own
    ;   Gone is Field xor Kept,
        remove(Gone, Offset, ByBit, Bits0, Bits)
    ).

remove(Gone, Offset, ByBit, Bits0, Bits) :-
    (   Gone == 0
    ->  Bits = Bits0
    ;   Slot is Offset + lsb(Gone) + 1,
        arg(Slot, ByBit, candidate(_, _, Own, _)),
        Bits1 is Bits0 xor Own,
        Others is Gone /\ (Gone - 1),
        remove(Others, Offset, ByBit, Bits1, Bits)
    ).

%!  cover_restrict(+State, +Cell:integer, +Mask:integer) is semidet.
%
%   Keep only the values in Mask for Cell, and place all singles.

cover_restrict(State, Cell, Mask) :-
    State = cover(Bits0, layout(Size, Guards, _, ByBit), _),
    Offset is (Cell - 1) * (Size + 1),
    Any is (1 << Size) - 1,
    narrow_cell(Offset, Any, Mask, ByBit, Bits0, Bits),
    settle(Bits, Size, Guards, ByBit, State).

%!  cover_bits(+State, -Bits:integer) is det.
%
%   Bits is the integer. A placed candidate keeps its bits.

cover_bits(cover(Bits, _, _), Bits).

%!  cover_remove(+State, +Gone:integer, +Offset:integer) is det.
%
%   Remove the candidates at Gone << Offset, none of them placed or removed yet.

cover_remove(State, Gone, Offset) :-
    State = cover(Bits0, layout(_, _, _, ByBit), _),
    remove(Gone, Offset, ByBit, Bits0, Bits),
    setarg(1, State, Bits).

%!  cover_settle(+State) is semidet.
%
%   Place singles until there are no more. Fails if a field runs empty.

cover_settle(State) :-
    State = cover(Bits, layout(Size, Guards, _, ByBit), _),
    settle(Bits, Size, Guards, ByBit, State).

settle(Bits, Size, Guards, ByBit, State) :-
    Open is Bits /\ Guards,
    Ones is Open >> Size,
    Less is Bits - Ones,
    (   Less /\ Guards =:= Open
    ->  Single is (((Bits /\ Less) - Ones) /\ Guards) xor Open,
        (   Single == 0
        ->  setarg(1, State, Bits)
        ;   Forced is Bits /\ (Single - (Single >> Size)),
            place(Forced, ByBit, Bits, Placed),
            settle(Placed, Size, Guards, ByBit, State)
        )
    ;   Empty is (Less /\ Guards) xor Open,
        cover_blame(State, Empty),
        fail
    ).

% A forced candidate that an earlier one removes leaves an empty field for the next round.
place(Forced, ByBit, Bits0, Bits) :-
    Slot is lsb(Forced) + 1,
    arg(Slot, ByBit, candidate(_, _, Own, Spared)),
    Bits1 is (Bits0 /\ Spared) \/ Own,
    Others is Forced /\ Spared,
    (   Others == 0
    ->  Bits = Bits1
    ;   place(Others, ByBit, Bits1, Bits)
    ).

%!  cover_blame(+State, +Guards:integer) is det.
%
%   Count a failure against the fields with these Guards. It outlives backtracking.

cover_blame(cover(_, _, Weights), Guards) :-
    arg(1, Weights, Planes0),
    increment(Planes0, Guards, Planes1),
    (   Planes1 = [_|Halved],
        length(Halved, 8)
    ->  Planes = Halved                 % old failures fade
    ;   Planes = Planes1
    ),
    nb_setarg(1, Weights, Planes).

increment([], Carry, [Carry]).
increment([Plane|Planes], Carry, [Sum|Sums]) :-
    Sum is Plane xor Carry,
    Next is Plane /\ Carry,
    (   Next == 0
    ->  Sums = Planes
    ;   increment(Planes, Next, Sums)
    ).

%!  cover_branch(+State, -Cell:integer, -Mask:integer) is semidet.
%
%   Try the value in Mask for Cell next. Fails when the grid is full.

cover_branch(cover(Bits, layout(Size, Guards, _, ByBit), weights(Planes)), Cell, Mask) :-
    Open is Bits /\ Guards,
    Open \== 0,
    Ones is Open >> Size,
    Rest is Bits /\ (Bits - Ones),
    best_field(Rest, Open, Ones, 2, Size, Planes, none, Guard),
    Offset is Guard - Size,
    Slot is Offset + lsb(Bits >> Offset) + 1,
    arg(Slot, ByBit, candidate(Cell, Value, _, _)),
    Mask is 1 << Value.

% The fields in Open have Count candidates or more, and Rest holds all but
% Count - 1 of each one's. The two smallest sizes compete by weight over size.
best_field(Rest0, Open, Ones, Count, Size, Planes, Best, Guard) :-
    Rest is Rest0 /\ (Rest0 - Ones),
    Larger is (Rest - Ones) /\ Open,
    (   Larger == Open
    ->  Best1 = Best
    ;   Fields is Open xor Larger,
        heaviest(Planes, Fields, Heaviest, Weight),
        (   Best = best(BestWeight, BestCount, _),
            (BestWeight + 1) * Count * Count >= (Weight + 1) * BestCount * BestCount
        ->  Best1 = Best
        ;   Best1 = best(Weight, Count, Heaviest)
        )
    ),
    (   Best1 = best(_, _, Chosen),
        ( Best \== none ; Larger == 0 ; Planes == [] )
    ->  Guard is lsb(Chosen)
    ;   Next is Count + 1,
        LargerOnes is Larger >> Size,
        best_field(Rest, Larger, LargerOnes, Next, Size, Planes, Best1, Guard)
    ).

heaviest([], Fields, Fields, 0).
heaviest([Plane|Higher], Fields, Heaviest, Weight) :-
    heaviest(Higher, Fields, Heavy, HigherWeight),
    Heavier is Heavy /\ Plane,
    (   Heavier == 0
    ->  Heaviest = Heavy,
        Weight is 2 * HigherWeight
    ;   Heaviest = Heavier,
        Weight is 2 * HigherWeight + 1
    ).

%!  cover_masks(+State, -Masks:list(integer)) is det.
%
%   Masks are those of the cells, in reading order.

cover_masks(cover(Bits, layout(Size, _, _, _), _), Masks) :-
    Any is (1 << Size) - 1,
    Width is Size + 1,
    End is Size * Size * Width,
    cell_masks(0, End, Width, Any, Bits, Masks).

cell_masks(Offset, End, Width, Any, Bits, Masks) :-
    (   Offset =:= End
    ->  Masks = []
    ;   Mask is ((Bits >> Offset) /\ Any) << 1,
        Masks = [Mask|Others],
        Next is Offset + Width,
        cell_masks(Next, End, Width, Any, Bits, Others)
    ).
