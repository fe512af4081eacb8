:- module(skyscrapers_solver, [line_filter/4, line_supports/3]).
:- use_module(library(apply)).
:- use_module(library(record)).
:- use_module('../core/records').
:- use_module('../latin/cover').
:- use_module('../latin/cover_layout').
:- use_module(rules, []).
:- use_module(sight).
:- use_module(table).
:- set_prolog_flag(optimise, true).

/** <module> The solver of Skyscrapers: an exact cover, and a filter on each line with a clue

The candidates of a row or a column lie side by side in the integer of
latin/cover.pl. That slice of bits is called the line's key. Whenever a key has
changed, the line's filter removes the candidates that its clues rule out.

core/protocol.pl describes the public predicates.
*/

% `slice` has the bits of a key, which leave out the guards between its fields.
:- record city(cover, slice, lines).

% The key starts at bit `offset`, and was `known` when the filter last ran.
% `guards` are those of the line's fields.
:- record line(offset, known, filter, guards).

goal_expansion(Goal, Inline) :-
    inline_accessor(skyscrapers_solver, Goal, Inline).

:- public start/2, restrict/3, branch/3, masks/2, strategy/1.

start(skyscrapers(Clued, Givens), State) :-
    length(Givens, Size),
    square_layout(Size, none, Layout),
    cover_start(Layout, Givens, Cover),
    % Ones has the lowest bit of each of a line's fields.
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

% Filter the lines over and over, until a whole round removes nothing.
propagate(State) :-
    city_cover(State, Cover),
    city_slice(State, Slice),
    city_lines(State, Lines),
    revise_lines(Lines, Cover, Slice, settled, Outcome),
    (   Outcome == settled
    ->  true
    ;   propagate(State)
    ).

revise_lines([], _, _, Outcome, Outcome).
revise_lines([Line|Lines], Cover, Slice, Outcome0, Outcome) :-
    line_offset(Line, Offset),
    line_known(Line, Known),
    line_filter(Line, Filter),
    line_guards(Line, Guards),
    cover_bits(Cover, Bits),
    Key is (Bits >> Offset) /\ Slice,
    (   Key == Known
    ->  Outcome1 = Outcome0
    ;   line_supports(Filter, Key, Supported)
    ->  set_known_of_line(Supported, Line),
        (   Supported == Key
        ->  Outcome1 = Outcome0
        ;   Gone is Key xor Supported,
            cover_remove(Cover, Gone, Offset),
            cover_settle(Cover),
            Outcome1 = changed
        )
    ;   Blamed is Guards /\ Bits,
        cover_blame(Blamed),
        fail
    ),
    revise_lines(Lines, Cover, Slice, Outcome1, Outcome).

restrict(State, Cell, Mask) :-
    city_cover(State, Cover),
    cover_restrict(Cover, Cell, Mask),
    propagate(State).

branch(State, Cell, Mask) :-
    city_cover(State, Cover),
    cover_branch(Cover, Cell, Mask).

masks(State, Masks) :-
    city_cover(State, Cover),
    cover_masks(Cover, Masks).

strategy(restarts(256)).
