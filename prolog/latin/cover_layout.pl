:- module(latin_cover_layout, [square_layout/3, field_offset/5]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(record)).
:- use_module('../core/memo').
:- set_prolog_flag(optimise, true).

/** <module> Where each candidate lies in the integer of latin/cover.pl

A candidate is a value in a cell. A field is a set of Size candidates of which
exactly one is true. There are Size x Size fields in each of these families:

    0  a cell's values                  2  a value's places in a column
    1  a value's places in a row        3  a value's places in a box

A field takes Size bits and one guard bit above them, so a candidate has one
bit in each family.
*/

% `guards` has every guard bit set, and `everything` every bit. Argument Bit + 1
% of `by_bit` is the candidate that lies at that Bit.
:- record layout(size, guards, everything, by_bit).

% `own` has the candidate's bits. `spared` has the bits that survive when it is
% placed: all but the guards of its fields, and the bits of every candidate in them.
:- record candidate(cell, value, own, spared).

%!  square_layout(+Size:integer, +Boxes, -Layout) is det.
%
%   Layout is the record for a square of that Size, whose Boxes are
%   box(Height, Width) or `none`. It is built once for each.

square_layout(Size, Boxes, Layout) :-
    Boxes =.. Key,
    remembered([cover, Size|Key], build_layout(Size, Boxes), Layout).

%!  field_offset(+Size, +Family, +Major, +Minor, -Bit) is det.
%
%   The field's lowest bit. Major and Minor count from 0: they are a cell's
%   row and column, or else a unit and a value.

field_offset(Size, Family, Major, Minor, Bit) :-
    Bit is ((Family * Size + Major) * Size + Minor) * (Size + 1).

build_layout(Size, Boxes, layout(Size, Guards, Everything, ByBit)) :-
    findall(Cell-Value-Bits, candidate_bits(Size, Boxes, Cell, Value, Bits), Candidates),
    Candidates = [_-_-Bits|_],
    length(Bits, Families),
    Fields is Families * Size * Size,
    Length is Fields * (Size + 1),
    Everything is (1 << Length) - 1,
    Guards is (Everything // ((2 << Size) - 1)) << Size,
    functor(ByBit, candidates, Length),
    maplist(enter(Size, ByBit), Candidates),
    numlist(1, Fields, Numbers),
    maplist(outside_field(Size, ByBit, Everything), Numbers, Masks),
    Outside =.. [fields|Masks],
    maplist(set_spared(Size, ByBit, Outside), Candidates).

% Bits are the places of a candidate in the integer, one for each family.
candidate_bits(Size, Boxes, Cell, Value, Bits) :-
    Last is Size - 1,
    between(0, Last, Row),
    between(0, Last, Column),
    between(0, Last, V),
    Cell is Row * Size + Column + 1,
    Value is V + 1,
    (   Boxes = box(Height, Width)
    ->  Box is Row // Height * Height + Column // Width,
        Place is Row mod Height * Width + Column mod Width,
        InBox = [at(3, Box, V, Place)]
    ;   InBox = []
    ),
    maplist(bit(Size), [at(0, Row, Column, V), at(1, Row, V, Column), at(2, Column, V, Row)|InBox], Bits).

bit(Size, at(Family, Major, Minor, Place), Bit) :-
    field_offset(Size, Family, Major, Minor, Offset),
    Bit is Offset + Place.

% Put a candidate's record into ByBit at each of its bits. set_spared/4 completes it.
enter(Size, ByBit, Cell-Value-Bits) :-
    foldl(with_bit, Bits, 0, Expression),
    stored(Size, Expression, Own),
    maplist(at_bit(ByBit, candidate(Cell, Value, Own, _)), Bits).

with_bit(Bit, Expression, Expression \/ (1 << Bit)).

at_bit(ByBit, Candidate, Bit) :-
    Slot is Bit + 1,
    arg(Slot, ByBit, Candidate).

% Mask has every bit except this field's guard and the bits, in any family, of its candidates.
outside_field(Size, ByBit, Everything, Field, Mask) :-
    First is (Field - 1) * (Size + 1),
    Last is First + Size - 1,
    numlist(First, Last, Bits),
    foldl(with_candidate(ByBit), Bits, 2 << Last, Inside),
    Mask is Everything xor Inside.

with_candidate(ByBit, Bit, Expression, Expression \/ Own) :-
    at_bit(ByBit, Candidate, Bit),
    candidate_own(Candidate, Own).

set_spared(Size, ByBit, Outside, _-_-[Bit|Bits]) :-
    at_bit(ByBit, Candidate, Bit),
    candidate_spared(Candidate, Spared),
    maplist(outside_of(Size, Outside), [Bit|Bits], [Mask|Masks]),
    foldl(both, Masks, Mask, Expression),
    stored(Size, Expression, Spared).

outside_of(Size, Outside, Bit, Mask) :-
    Field is Bit // (Size + 1) + 1,
    arg(Field, Outside, Mask).

both(Mask, Expression, Expression /\ Mask).

% At 25 x 25 the values of all these expressions would take 250 MB. So past 16 x 16
% we store the expression itself, and is/2 evaluates it at each use.
stored(Size, Expression, Stored) :-
    (   Size =< 16
    ->  Stored is Expression
    ;   Stored = Expression
    ).
