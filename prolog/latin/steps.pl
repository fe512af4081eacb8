:- module(latin_steps,
          [ latin_deduction/5,
            latin_contradiction/3,
            written/3,
            option/3,
            entry_change/4,
            is_placement/2,
            cells/3
          ]).
:- use_module(library(lists)).
:- use_module(library(ordsets)).
:- use_module('../core/masks').
:- use_module('../tutor/board').
:- use_module(board).
:- use_module(chains).
:- use_module(colouring).
:- use_module(square).
:- use_module(subsets).
:- use_module(wings).
:- set_prolog_flag(optimise, true).

/** <module> The techniques that work on any Latin square

Sudoku and Skyscrapers each choose from these, in their own steps.pl. Each
technique follows from the rules alone. None assumes that the puzzle has only
one solution. latin/words.pl has their sentences.
*/

%!  latin_deduction(+Name, ?Place, +Board, -Changes:list, -Because) is nondet.
%
%   The technique Name applies at Place, and makes Changes.

latin_deduction(hidden_single,     Place, Board, Changes, Because) :- hidden_single(Place, Board, Changes, Because).
latin_deduction(naked_single,      Place, Board, Changes, Because) :- naked_single(Place, Board, Changes, Because).
latin_deduction(locked_candidates, Place, Board, Changes, Because) :- locked(Place, Board, Changes, Because).
latin_deduction(naked_pair,        Place, Board, Changes, Because) :- naked_subset(2, Place, Board, Changes, Because).
latin_deduction(naked_triple,      Place, Board, Changes, Because) :- naked_subset(3, Place, Board, Changes, Because).
latin_deduction(naked_quad,        Place, Board, Changes, Because) :- naked_subset(4, Place, Board, Changes, Because).
latin_deduction(hidden_pair,       Place, Board, Changes, Because) :- hidden_subset(2, Place, Board, Changes, Because).
latin_deduction(hidden_triple,     Place, Board, Changes, Because) :- hidden_subset(3, Place, Board, Changes, Because).
latin_deduction(hidden_quad,       Place, Board, Changes, Because) :- hidden_subset(4, Place, Board, Changes, Because).
latin_deduction(x_wing,            Place, Board, Changes, Because) :- fish(2, Place, Board, Changes, Because).
latin_deduction(swordfish,         Place, Board, Changes, Because) :- fish(3, Place, Board, Changes, Because).
latin_deduction(jellyfish,         Place, Board, Changes, Because) :- fish(4, Place, Board, Changes, Because).
latin_deduction(xy_wing,           Place, Board, Changes, Because) :- xy_wing(Place, Board, Changes, Because).
latin_deduction(xyz_wing,          Place, Board, Changes, Because) :- xyz_wing(Place, Board, Changes, Because).
latin_deduction(w_wing,            Place, Board, Changes, Because) :- w_wing(Place, Board, Changes, Because).
latin_deduction(colouring,         Place, Board, Changes, Because) :- colouring(Place, Board, Changes, Because).
latin_deduction(x_chain,           Place, Board, Changes, Because) :- chain(x, Place, Board, Changes, Because).
latin_deduction(xy_chain,          Place, Board, Changes, Because) :- chain(xy, Place, Board, Changes, Because).
latin_deduction(alternating_chain, Place, Board, Changes, Because) :- chain(any, Place, Board, Changes, Because).

% A value has only one place in a unit.
hidden_single(Unit-Value, Board, [Cell=Value], hidden_single(Unit, Cell, Value)) :-
    grid_unit(Board, Unit, _, Cells),
    tally(Board, Cells, Written, Once, Twice),
    Single is Once /\ \ (Twice \/ Written),
    mask_value(Single, Value),
    places(Board, Cells, Value, [Cell]).

% A cell has only one candidate.
naked_single(Cell, Board, [Cell=Value], naked_single(Cell, Value)) :-
    board_masks(Board, Masks),
    board_written(Board, Values),
    arg(Cell, Values, Written),
    var(Written),
    arg(Cell, Masks, Mask),
    popcount(Mask) =:= 1,
    Value is lsb(Mask).

% All of a value's places in one unit lie in a second unit too, so the rest of the second cannot have it.
locked(lock(Unit, Value, Second), Board, Changes, locked(Unit, Value, Second, Places, Changes)) :-
    grid_unit(Board, Unit, _, Cells),
    tally(Board, Cells, _, _, Twice),
    mask_value(Twice, Value),
    places(Board, Cells, Value, Places),
    Places = [First|_],
    cell_unit(Board, First, Second),
    Second =\= Unit,
    forall(member(Place, Places), cell_unit(Board, Place, Second)),
    grid_unit(Board, Second, _, SecondCells),
    ord_subtract(SecondCells, Places, Others),
    Mask is 1 << Value,
    without(Board, Others, Mask, Changes).

%!  latin_contradiction(?Place, +Board, -Because) is nondet.
%
%   A unit repeats a value or has no place for one, or a cell has no value left.

latin_contradiction(repeat(Unit, Value), Board, repeated(Unit, Value, Where)) :-
    % Only givens and a player's entries can repeat a value. What is supposed or deduced never does.
    \+ focus(Board, _),
    grid_unit(Board, Unit, _, Cells),
    findall(Known, ( member(Cell, Cells), ( written_value(Board, Cell, Known) -> true ; Known = 0 ) ), Values),
    repeated_value(Values, Cells, Value, Where).
latin_contradiction(cell(Cell), Board, no_value(Cell)) :-
    board_mask(Board, Cell, 0).
latin_contradiction(Unit-Value, Board, no_place(Unit, Value)) :-
    grid_size(Board, Size),
    range_mask(1, Size, All),
    grid_unit(Board, Unit, _, Cells),
    tally(Board, Cells, Written, Once, _),
    Missing is All xor (Written \/ Once),
    mask_value(Missing, Value).

%!  written(+Board, +Cell:integer, +Value:integer) is det.
%
%   Value was just written in Cell, so its peers lose that candidate.

written(Board, Cell, Value) :-
    rub_out_of_peers(Board, Cell, Value).

%!  option(+Board, +Cell:integer, -Change) is nondet.
%
%   Change writes one of Cell's candidates in.

option(Board, Cell, Cell=Value) :-
    board_mask(Board, Cell, Mask),
    mask_value(Mask, Value).

%!  entry_change(+Board, +Cell:integer, +Value:integer, -Change) is semidet.
%
%   Change writes Value in Cell. Fails if the puzzle has no such value.

entry_change(Board, Cell, Value, Cell=Value) :-
    grid_size(Board, Size),
    between(1, Size, Value).

%!  is_placement(+Board, +Change) is semidet.
%
%   Change writes a value in an open cell.

is_placement(Board, Cell=_) :-
    is_open(Board, Cell).

%!  cells(+Board, +Cell:integer, -Positions:list) is det.
%
%   Positions holds just the position of Cell.

cells(Board, Cell, Positions) :-
    cell_positions(Board, [Cell], Positions).
