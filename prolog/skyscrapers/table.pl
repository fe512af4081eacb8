:- module(skyscrapers_table, [table_filter/4, table_supports/3]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module('../core/parts').
:- set_prolog_flag(optimise, true).

/** <module> A line as a table of the orders that its clues allow

Each order of the heights is one bit of a big integer. For every height and
place, a column marks the orders that put that height there. The orders still
alive are one more such integer, so striking out a candidate is one AND, and a
candidate is supported while its column meets the live orders. Each column
remembers the order that last supported it, which is tested first.

A line's candidates are a key, laid out as in latin/cover_layout.pl: bit
(Height - 1) * (Size + 1) + Place, with places from 0.
*/

%!  table_filter(+Size, +Front, +Back, -Filter) is det.
%
%   Filter is a new filter for a line with these clues, 0 for none.

table_filter(Size, Front, Back, table(Size, Columns, Everything, Live)) :-
    remembered([line, Size, Front, Back], build_columns(Size, Front, Back), Live-Columns),
    Everything is ((1 << (Size * (Size + 1))) - 1) // ((2 << Size) - 1) * ((1 << Size) - 1).

build_columns(Size, Front, Back, Live-Columns) :-
    orders(Size, Front, Back, orders(Count, ByHeight)),
    Live is (1 << Count) - 1,
    foldl(height_columns, ByHeight, List, []),
    Columns =.. [columns|List].

height_columns(Marks, Columns, Rest) :-
    foldl(new_column, Marks, Columns, [guard|Rest]).

new_column(Marks, [column(Marks, Witness)|Rest], Rest) :-
    (   Marks =:= 0
    ->  Witness = none
    ;   Witness is lsb(Marks)
    ).

% orders(Count, ByHeight): for each height, the marks of each place. An order
% is the lowest building put into an order of the others. It is seen from an
% end only when it stands at that end.
orders(Size, Front, Back, Orders) :-
    remembered([orders, Size, Front, Back], build_orders(Size, Front, Back), Orders).

build_orders(1, Front, Back, orders(Count, [[Count]])) :-
    !,
    (   Front =< 1, Back =< 1
    ->  Count = 1
    ;   Count = 0
    ).
build_orders(Size, Front, Back, Orders) :-
    length(Zeros, Size),
    maplist(=(0), Zeros),
    length(Nothing, Size),
    maplist(=(Zeros), Nothing),
    numlist(1, Size, Places),
    foldl(with_lowest_at(Size, Front, Back), Places, orders(0, Nothing), Orders).

with_lowest_at(Size, Front, Back, Place, orders(Count0, ByHeight0), Orders) :-
    Smaller is Size - 1,
    (   others_clue(Front, Place =:= 1, OthersFront),
        others_clue(Back, Place =:= Size, OthersBack),
        orders(Smaller, OthersFront, OthersBack, orders(Added, Others)),
        Added > 0
    ->  All is (1 << Added) - 1,
        findall(0, between(1, Smaller, _), Zeros),
        nth1(Place, Lowest, All, Zeros),
        maplist(make_room(Place), Others, Taller),
        maplist(maplist(append_marks(Count0)), ByHeight0, [Lowest|Taller], ByHeight),
        Count is Count0 + Added,
        Orders = orders(Count, ByHeight)
    ;   Orders = orders(Count0, ByHeight0)
    ).

others_clue(Clue, AtThisEnd, Others) :-
    (   Clue > 0,
        call(AtThisEnd)
    ->  Others is Clue - 1,
        Others > 0
    ;   Others = Clue
    ).

make_room(Place, Marks, WithGap) :-
    nth1(Place, WithGap, 0, Marks).

append_marks(Count, Before, Added, Marks) :-
    Marks is Before \/ (Added << Count).

%!  table_supports(+Filter, +Key:integer, -Supported:integer) is semidet.
%
%   Supported are the candidates of Key that some order within Key uses.
%   Fails if there is none. Key may only shrink from one call to the next.

table_supports(Filter, Key, Supported) :-
    Filter = table(Size, Columns, Seen, Live0),
    Any is (1 << Size) - 1,
    Width is Size + 1,
    Gone is Seen xor Key,
    strike(Gone, Key, Width, Any, Columns, Live0, Expression),
    Live is Expression,
    Live \== 0,
    unsupported(Key, 0, Width, Any, Columns, Live, 0, Unsupported),
    Supported is Key xor Unsupported,
    setarg(3, Filter, Supported),
    setarg(4, Filter, Live).

% For each height that lost places: strike those, or keep the rest if they are fewer.
strike(Gone, Key, Width, Any, Columns, Live0, Live) :-
    (   Gone == 0
    ->  Live = Live0
    ;   Offset is lsb(Gone) // Width * Width,
        Lost is (Gone >> Offset) /\ Any,
        Kept is (Key >> Offset) /\ Any,
        (   popcount(Kept) =< popcount(Lost)
        ->  Kept =\= 0,
            union(Kept, Offset, Columns, Union),
            Live1 = Live0 /\ Union
        ;   union(Lost, Offset, Columns, Union),
            % This is Live0 /\ \ Union, but \ is wrong on big integers where there is no GMP.
            Live1 = Live0 /\ (-1 - Union)
        ),
        Others is Gone xor (Lost << Offset),
        strike(Others, Key, Width, Any, Columns, Live1, Live)
    ).

union(Places, Offset, Columns, Union) :-
    Slot is Offset + lsb(Places) + 1,
    arg(Slot, Columns, column(Marks, _)),
    Others is Places /\ (Places - 1),
    (   Others =:= 0
    ->  Union = Marks
    ;   Union = Marks \/ Rest,
        union(Others, Offset, Columns, Rest)
    ).

% A height with one place left needs no test: every live order puts it there.
unsupported(Key, Offset, Width, Any, Columns, Live, Bits0, Bits) :-
    (   Key == 0
    ->  Bits = Bits0
    ;   Places is Key /\ Any,
        (   Places /\ (Places - 1) =:= 0
        ->  Bits1 = Bits0
        ;   unsupported_places(Places, Offset, Columns, Live, Bits0, Bits1)
        ),
        Taller is Key >> Width,
        Next is Offset + Width,
        unsupported(Taller, Next, Width, Any, Columns, Live, Bits1, Bits)
    ).

unsupported_places(Places, Offset, Columns, Live, Bits0, Bits) :-
    (   Places =:= 0
    ->  Bits = Bits0
    ;   Slot is Offset + lsb(Places) + 1,
        arg(Slot, Columns, Column),
        (   supported(Column, Live)
        ->  Bits1 = Bits0
        ;   Bits1 is Bits0 \/ (1 << (Slot - 1))
        ),
        Others is Places /\ (Places - 1),
        unsupported_places(Others, Offset, Columns, Live, Bits1, Bits)
    ).

supported(Column, Live) :-
    Column = column(Marks, Witness),
    Witness \== none,
    (   getbit(Live, Witness) =:= 1
    ->  true
    ;   Found is msb(((Live /\ Marks) << 1) \/ 1) - 1,
        Found >= 0,
        nb_setarg(2, Column, Found)
    ).
