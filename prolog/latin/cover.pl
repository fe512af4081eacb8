:- module(latin_cover,
          [ cover_start/3,
            cover_restrict/3,
            cover_branch/3,
            cover_masks/2,
            cover_bits/2,
            cover_remove/3,
            cover_settle/1,
            cover_blame/1
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(record)).
:- use_module('../core/records').
:- use_module(cover_layout).
:- use_module(square).
:- set_prolog_flag(optimise, true).

/** <module> Latin squares as an exact cover in one big integer

A candidate is a value in a cell. A field is a set of candidates of which exactly
one is true: the values of a cell, or the places of a value in a row, a column
or a box. One integer holds a bit for each candidate of each field, and above
each field a guard bit, which is set until the field's candidate is placed.
cover_layout.pl says where they all lie.

Arithmetic on that integer works on every field at once (a technique known as
SWAR). Subtracting 1 from each open field clears the guard of each empty one,
and X /\ (X - 1) removes the lowest candidate of each. So a dozen operations find
every field with one candidate left: all the naked and all the hidden singles.

Branching is by dom/wdeg: it prefers a field with few candidates and a high
weight, which counts how often the field has run empty.
*/

% `bits` is the integer.
:- record cover(bits, layout).

% The weights of the latest search are a list of bit planes, the lowest first:
% plane K has bit K of each field's weight, at the place of its guard. They are
% in the database because nb_setarg/3 on big integers would stop backtracking from
% freeing memory. They only steer the search, so two states may safely share them.
:- thread_local saved_weights/1.

goal_expansion(Goal, Inline) :-
    (   inline_accessor(latin_cover, Goal, Inline)
    ;   inline_accessor(latin_cover_layout, Goal, Inline)
    ).

%!  cover_start(+Layout, +Givens, -State) is semidet.
%
%   State is the square with these Givens (square.pl), with all singles placed.

cover_start(Layout, Givens, State) :-
    layout_size(Layout, Size),
    layout_everything(Layout, Everything),
    layout_by_bit(Layout, ByBit),
    append(Givens, Cells),
    maplist(given_mask(Size), Cells, Masks),
    Any is (1 << Size) - 1,
    narrow_cells(Masks, 0, Size, Any, ByBit, Everything, Bits),
    retractall(saved_weights(_)),
    State = cover(Bits, Layout),
    cover_settle(State).

% Any has all the bits of one field. Offset is where the next cell's field starts.
narrow_cells([], _, _, _, _, Bits, Bits).
narrow_cells([Mask|Masks], Offset, Size, Any, ByBit, Bits0, Bits) :-
    (   Mask >> 1 =:= Any
    ->  Bits1 = Bits0
    ;   narrow_cell(Offset, Any, Mask, ByBit, Bits0, Bits1)
    ),
    Next is Offset + Size + 1,
    narrow_cells(Masks, Next, Size, Any, ByBit, Bits1, Bits).

% A cell that is left with one candidate has it placed. One with more only loses the others.
narrow_cell(Offset, Any, Mask, ByBit, Bits0, Bits) :-
    Field is (Bits0 >> Offset) /\ Any,
    Kept is Field /\ (Mask >> 1),
    Kept =\= 0,
    (   Kept /\ (Kept - 1) =:= 0
    ->  Slot is Offset + lsb(Kept) + 1,
        arg(Slot, ByBit, Candidate),
        candidate_own(Candidate, Own),
        candidate_spared(Candidate, Spared),
        Bits is (Bits0 /\ Spared) \/ Own
    ;   Gone is Field xor Kept,
        remove(Gone, Offset, ByBit, Bits0, Bits)
    ).

remove(Gone, Offset, ByBit, Bits0, Bits) :-
    (   Gone == 0
    ->  Bits = Bits0
    ;   Slot is Offset + lsb(Gone) + 1,
        arg(Slot, ByBit, Candidate),
        candidate_own(Candidate, Own),
        Bits1 is Bits0 xor Own,
        Others is Gone /\ (Gone - 1),
        remove(Others, Offset, ByBit, Bits1, Bits)
    ).

%!  cover_restrict(+State, +Cell:integer, +Mask:integer) is semidet.
%
%   Keep only the values in Mask for Cell, and place all singles.

cover_restrict(State, Cell, Mask) :-
    cover_bits(State, Bits0),
    cover_layout(State, Layout),
    layout_size(Layout, Size),
    layout_guards(Layout, Guards),
    layout_by_bit(Layout, ByBit),
    Offset is (Cell - 1) * (Size + 1),
    Any is (1 << Size) - 1,
    narrow_cell(Offset, Any, Mask, ByBit, Bits0, Bits),
    settle(Bits, Size, Guards, ByBit, State).

%!  cover_bits(+State, -Bits:integer) is det.
%
%   Bits is the integer, in which a placed candidate keeps its bits. The record
%   declaration above defines this predicate.

%!  cover_remove(+State, +Gone:integer, +Offset:integer) is det.
%
%   Remove the candidates at Gone << Offset, none of them placed or removed yet.

cover_remove(State, Gone, Offset) :-
    cover_bits(State, Bits0),
    cover_layout(State, Layout),
    layout_by_bit(Layout, ByBit),
    remove(Gone, Offset, ByBit, Bits0, Bits),
    set_bits_of_cover(Bits, State).

%!  cover_settle(+State) is semidet.
%
%   Place singles until there are no more. Fails if a field runs empty.

cover_settle(State) :-
    cover_bits(State, Bits),
    cover_layout(State, Layout),
    layout_size(Layout, Size),
    layout_guards(Layout, Guards),
    layout_by_bit(Layout, ByBit),
    settle(Bits, Size, Guards, ByBit, State).

% Ones has the lowest bit of each open field. Single has the guard of each field
% that is empty once its lowest candidate is gone, and Forced has those candidates.
settle(Bits, Size, Guards, ByBit, State) :-
    Open is Bits /\ Guards,
    Ones is Open >> Size,
    Less is Bits - Ones,
    (   Less /\ Guards =:= Open
    ->  Single is (((Bits /\ Less) - Ones) /\ Guards) xor Open,
        (   Single == 0
        ->  set_bits_of_cover(Bits, State)
        ;   Forced is Bits /\ (Single - (Single >> Size)),
            place(Forced, ByBit, Bits, Placed),
            settle(Placed, Size, Guards, ByBit, State)
        )
    ;   Empty is (Less /\ Guards) xor Open,
        cover_blame(Empty),
        fail
    ).

% Placing a candidate removes its rivals. If one of those was forced too, its field
% is left empty, and the next round of settle/5 finds that.
place(Forced, ByBit, Bits0, Bits) :-
    Slot is lsb(Forced) + 1,
    arg(Slot, ByBit, Candidate),
    candidate_own(Candidate, Own),
    candidate_spared(Candidate, Spared),
    Bits1 is (Bits0 /\ Spared) \/ Own,
    Others is Forced /\ Spared,
    (   Others == 0
    ->  Bits = Bits1
    ;   place(Others, ByBit, Bits1, Bits)
    ).

%!  cover_blame(+Guards:integer) is det.
%
%   Add 1 to the weight of each field with one of these Guards. Backtracking does
%   not undo that. When a weight reaches 256, all are halved, so old failures fade.

cover_blame(Guards) :-
    weights(Planes0),
    increment(Planes0, Guards, Planes1),
    (   Planes1 = [_|Halved],
        length(Halved, 8)
    ->  Planes = Halved
    ;   Planes = Planes1
    ),
    retractall(saved_weights(_)),
    assertz(saved_weights(Planes)).

weights(Planes) :-
    (   saved_weights(Saved)
    ->  Planes = Saved
    ;   Planes = []
    ).

% This is binary addition with a carry, on all the weights at once.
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

cover_branch(State, Cell, Mask) :-
    cover_bits(State, Bits),
    cover_layout(State, Layout),
    layout_size(Layout, Size),
    layout_guards(Layout, Guards),
    layout_by_bit(Layout, ByBit),
    weights(Planes),
    Open is Bits /\ Guards,
    Open \== 0,
    Ones is Open >> Size,
    Rest is Bits /\ (Bits - Ones),
    best_field(Rest, Open, Ones, 2, Size, Planes, none, Guard),
    Offset is Guard - Size,
    Slot is Offset + lsb(Bits >> Offset) + 1,
    arg(Slot, ByBit, Candidate),
    candidate_cell(Candidate, Cell),
    candidate_value(Candidate, Value),
    Mask is 1 << Value.

% Find the fields with 2 candidates, then those with 3, and so on, by removing one
% candidate from every field in each round. The fields in Open have Count or more,
% and Rest0 is what is left of them. We take the heaviest field of each of the two
% smallest sizes, and choose between them by weight over the square of the size.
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

% Heaviest are those of Fields that have the highest Weight. The high planes decide first.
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

cover_masks(State, Masks) :-
    cover_bits(State, Bits),
    cover_layout(State, Layout),
    layout_size(Layout, Size),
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
