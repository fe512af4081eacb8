:- module(skyscrapers_table, [table_filter/4, table_supports/3]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(record)).
:- use_module('../core/memo').
:- use_module('../core/records').
:- set_prolog_flag(optimise, true).

/** <module> A line as a table of the orders that its clues allow

This is the Compact-Table algorithm. The orders of the heights are numbered, and
a set of orders is a big integer with one bit for each. For every candidate, a
height in a place, we keep the set of the orders that use it. The orders that
are still alive are one more such set. So removing a candidate is one AND, and
a candidate is supported for as long as its set meets the live orders.

A line's candidates are a key, laid out as in latin/cover_layout.pl: bit
(Height - 1) * (Size + 1) + Place, with places from 0.
*/

% Argument Bit + 1 of `columns` is the column of the candidate at that bit of a
% key. `key` holds the candidates as they were at the last call, and `live` the orders.
:- record compact(size, columns, key, live).

% `orders` are those that use the candidate. `residue` is the one that last
% supported it, which is tested first, or `none` if no order uses it.
:- record column(orders, residue).

goal_expansion(Goal, Inline) :-
    inline_accessor(skyscrapers_table, Goal, Inline).

%!  table_filter(+Size, +Front, +Back, -Filter) is det.
%
%   Filter is a new filter for a line with these clues, 0 for none.

table_filter(Size, Front, Back, compact(Size, Columns, Everything, Live)) :-
    remembered([line, Size, Front, Back], build_columns(Size, Front, Back), Live-Columns),
    Everything is ((1 << (Size * (Size + 1))) - 1) // ((2 << Size) - 1) * ((1 << Size) - 1).

build_columns(Size, Front, Back, Live-Columns) :-
    orders(Size, Front, Back, orders(Count, ByHeight)),
    Live is (1 << Count) - 1,
    foldl(height_columns, ByHeight, List, []),
    Columns =.. [columns|List].

height_columns(Set, Columns, Rest) :-
    foldl(new_column, Set, Columns, [guard|Rest]).

new_column(Set, [column(Set, Residue)|Rest], Rest) :-
    (   Set =:= 0
    ->  Residue = none
    ;   Residue is lsb(Set)
    ).

% Orders is orders(Count, ByHeight): there are Count orders that fit the clues, and
% ByHeight has, for each height and place, the set of those that put it there. We
% never list the orders. Each is the lowest building put into an order of the
% others, so we build the sets from those of the next smaller size.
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

% Add the orders that have the lowest building at Place, numbered after those so far.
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
        maplist(maplist(append_set(Count0)), ByHeight0, [Lowest|Taller], ByHeight),
        Count is Count0 + Added,
        Orders = orders(Count, ByHeight)
    ;   Orders = orders(Count0, ByHeight0)
    ).

% The lowest building is seen only from an end at which it stands. The others must
% then show one fewer from there.
others_clue(Clue, AtThisEnd, Others) :-
    (   Clue > 0,
        call(AtThisEnd)
    ->  Others is Clue - 1,
        Others > 0
    ;   Others = Clue
    ).

make_room(Place, Set, WithGap) :-
    nth1(Place, WithGap, 0, Set).

append_set(Count, Before, Added, Set) :-
    Set is Before \/ (Added << Count).

%!  table_supports(+Filter, +Key:integer, -Supported:integer) is semidet.
%
%   Supported are the candidates of Key that some order within Key uses.
%   Fails if there is none. Key may only shrink from one call to the next.

table_supports(Filter, Key, Supported) :-
    compact_size(Filter, Size),
    compact_columns(Filter, Columns),
    compact_key(Filter, Seen),
    compact_live(Filter, Live0),
    Any is (1 << Size) - 1,
    Width is Size + 1,
    Gone is Seen xor Key,
    strike(Gone, Key, Width, Any, Columns, Live0, Expression),
    Live is Expression,
    Live \== 0,
    unsupported(Key, 0, Width, Any, Columns, Live, 0, Unsupported),
    Supported is Key xor Unsupported,
    set_key_of_compact(Supported, Filter),
    set_live_of_compact(Live, Filter).

% For each height that has lost places, remove the orders that use those places. If
% fewer places are left than were lost, it is cheaper to keep the orders that use them.
% Live is an expression, so that no big integer is stored until it is evaluated.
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
    arg(Slot, Columns, Column),
    column_orders(Column, Set),
    Others is Places /\ (Places - 1),
    (   Others =:= 0
    ->  Union = Set
    ;   Union = Set \/ Rest,
        union(Others, Offset, Columns, Rest)
    ).

% Bits are the candidates of Key that no live order uses. A height with one place
% left needs no test, because every live order puts it there.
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
    column_orders(Column, Set),
    column_residue(Column, Residue),
    Residue \== none,
    (   getbit(Live, Residue) =:= 1
    ->  true
    ;   % This is the highest live order of Set, or -1 if there is none.
        Found is msb(((Live /\ Set) << 1) \/ 1) - 1,
        Found >= 0,
        nb_set_residue_of_column(Found, Column)
    ).
