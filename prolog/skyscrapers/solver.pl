:- module(skyscrapers_solver, [line_filter/4, line_supports/3]).
:- use_module(library(apply)).
:- use_module('../latin/cover').
:- use_module('../latin/cover_layout').
:- use_module(rules, []).
:- use_module(sight).
:- use_module(table).
:- set_prolog_flag(optimise, true).

/** <module> The global constraint of Skyscrapers: an exact cover, and a filter on each clued line

The candidates of a row or a column lie side by side in the cover's integer.
That slice is the line's key, and its filter runs when the key has changed.

A state is city(Cover, Slice, Lines), and a line is line(Offset, Key, Filter,
Guards), with Key as its filter left it. search/search.pl describes the public
predicates.
*/

:- public start/2, restrict/3, branch/3, masks/2, strategy/1.

start(skyscrapers(Clued, Givens), State) :-
    length(Givens, Size),
    cover_layout(Size, none, Layout),
    cover_start(Layout, Givens, Cover),
    Ones is ((1 << (Size * (Size + 1))) - 1) // ((2 << Size) - 1),
    Slice is Ones * ((1 << Size) - 1),
    maplist(new_line(Size, Ones), Clued, Lines),
    State = city(Cover, Slice, Lines),
    propagate(State).

new_line(Size, Ones, line(Way, Number, Front, Back), line(Offset, none, Filter, Guards)) :-
    ( Way == row -> Family = 1 ; Family = 2 ),
    Unit is Number - 1,
    field_offset(Size, Family, Unit, 0, Offset),
    Guards is Ones << (Offset + Size),
    line_filter(Size, Front, Back, Filter).

%!  line_filter(+Size, +Front, +Back, -Filter) is det.
%
%   Filter is a new filter for a line with these clues, 0 for none.

line_filter(Size, Front, Back, Filter) :-
    (   Size =< 9
    ->  table_filter(Size, Front, Back, Filter)
    ;   Filter = sight(Size, Front, Back)
    ).

%!  line_supports(+Filter, +Key:integer, -Supported:integer) is semidet.
%
%   Supported are the candidates of Key (see table.pl) that the clues leave.

line_supports(Filter, Key, Supported) :-
    (   Filter = sight(Size, Front, Back)
    ->  sight_supports(Size, Front, Back, Key, Supported)
    ;   table_supports(Filter, Key, Supported)
    ).

propagate(State) :-
    State = city(Cover, Slice, Lines),
    revise_lines(Lines, Cover, Slice, settled, Outcome),
    (   Outcome == settled
    ->  true
    ;   propagate(State)
    ).

revise_lines([], _, _, Outcome, Outcome).
revise_lines([Line|Lines], Cover, Slice, Outcome0, Outcome) :-
    Line = line(Offset, Known, Filter, Guards),
    cover_bits(Cover, Bits),
    Key is (Bits >> Offset) /\ Slice,
    (   Key == Known
    ->  Outcome1 = Outcome0
    ;   line_supports(Filter, Key, Supported)
    ->  setarg(2, Line, Supported),
        (   Supported == Key
        ->  Outcome1 = Outcome0
        ;   Gone is Key xor Supported,
            cover_remove(Cover, Gone, Offset),
            cover_settle(Cover),
            Outcome1 = changed
        )
    ;   Blamed is Guards /\ Bits,
        cover_blame(Cover, Blamed),
        fail
    ),
    revise_lines(Lines, Cover, Slice, Outcome1, Outcome).

restrict(State, Cell, Mask) :-
    arg(1, State, Cover),
    cover_restrict(Cover, Cell, Mask),
    propagate(State).

branch(city(Cover, _, _), Cell, Mask) :-
    cover_branch(Cover, Cell, Mask).

masks(city(Cover, _, _), Masks) :-
    cover_masks(Cover, Masks).

strategy(restarts(256)).
