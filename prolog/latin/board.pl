:- module(latin_board,
          [ latin_board/5,
            grid_size/2,
            grid_extra/2,
            grid_unit/4,
            cell_unit/3,
            peers/3,
            common_peers/3,
            cell_positions/3,
            rub_out_of_peers/3,
            places/4,
            tally/5,
            cell_with/4,
            conjugate_pair/5,
            without/4
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(ordsets)).
:- use_module(library(pairs)).
:- use_module(library(record)).
:- use_module('../core/grid').
:- use_module('../core/masks').
:- use_module('../core/memo').
:- use_module('../core/records').
:- use_module('../tutor/board').
:- use_module(square).
:- set_prolog_flag(optimise, true).

/** <module> The board of a Latin square, for Sudoku and Skyscrapers

The unknowns are the cells, numbered in reading order. A unit is a box, a row
or a column: it holds each value once. The peers of a cell are the other cells
of its units, and solvers' guides say that a cell "sees" its peers.
*/

:- record latin(size,
                units,      % a term of unit(Name, Cells): the boxes, then the rows, then the columns
                homes,      % a term with the numbers of each cell's units
                peers,      % a term with the peers of each cell, in order
                extra).     % what else the puzzle needs

goal_expansion(Goal, Inlined) :-
    inline_accessor(latin_board, Goal, Inlined).

%!  latin_board(+Module:atom, +Givens, +Boxes, +Extra, -Board) is det.
%
%   Board has Givens written in. Boxes is box(Height, Width) or `none`.

latin_board(Module, Givens, Boxes, Extra, Board) :-
    length(Givens, Size),
    Boxes =.. Key,
    remembered([units, Size|Key], layout(Size, Boxes), Layout),
    make_latin([size(Size), extra(Extra)|Layout], Scene),
    append(Givens, Cells),
    maplist(given_mask(Size), Cells, Masks),
    new_board(Module, Masks, Scene, Board),
    findall(Cell=Value, ( nth1(Cell, Cells, Value), integer(Value), Value > 0 ), Changes),
    maplist(overwrite(Board), Changes).

layout(Size, Boxes, [units(Units), homes(Homes), peers(Peers)]) :-
    findall(unit(Name, Cells),
            (   ( Boxes = box(Height, Width), Name = box(K, Height, Width) ; Name = row(K) ; Name = column(K) ),
                between(1, Size, K),
                unit_positions(Size, Name, Positions),
                maplist(index_position(Size), Cells, Positions)
            ),
            UnitList),
    compound_name_arguments(Units, units, UnitList),
    findall(Cell-Number, ( nth1(Number, UnitList, unit(_, Cells)), member(Cell, Cells) ), Memberships),
    keysort(Memberships, Sorted),
    group_pairs_by_key(Sorted, ByCell),
    pairs_values(ByCell, HomeLists),
    compound_name_arguments(Homes, homes, HomeLists),
    maplist(cell_peers(Units), ByCell, PeerLists),
    compound_name_arguments(Peers, peers, PeerLists).

cell_peers(Units, Cell-Numbers, Peers) :-
    findall(Cells, ( member(Number, Numbers), arg(Number, Units, unit(_, Cells)) ), Lists),
    ord_union(Lists, All),
    ord_del_element(All, Cell, Peers).

%!  grid_size(+Board, -Size:integer) is det.
%
%   Board has Size rows, Size columns, and the values 1 to Size.

grid_size(Board, Size) :-
    board_scene(Board, Scene),
    latin_size(Scene, Size).

%!  grid_extra(+Board, -Extra) is det.
%
%   Extra is what the puzzle gave to latin_board/5.

grid_extra(Board, Extra) :-
    board_scene(Board, Scene),
    latin_extra(Scene, Extra).

%!  grid_unit(+Board, ?Number:integer, ?Name, -Cells:list(integer)) is nondet.
%
%   The unit with that Number and Name holds Cells.

grid_unit(Board, Number, Name, Cells) :-
    board_scene(Board, Scene),
    latin_units(Scene, Units),
    arg(Number, Units, unit(Name, Cells)).

%!  cell_unit(+Board, +Cell:integer, ?Number:integer) is nondet.
%
%   Cell lies in the unit with that Number.

cell_unit(Board, Cell, Number) :-
    board_scene(Board, Scene),
    latin_homes(Scene, Homes),
    arg(Cell, Homes, Numbers),
    member(Number, Numbers).

%!  peers(+Board, +Cell:integer, -Peers:list(integer)) is det.
%
%   Peers are the cells that Cell sees, in order.

peers(Board, Cell, Cells) :-
    board_scene(Board, Scene),
    latin_peers(Scene, Peers),
    arg(Cell, Peers, Cells).

%!  common_peers(+Board, +Cells:list(integer), -Peers:list(integer)) is det.
%
%   Peers are the cells that see every one of Cells.

common_peers(Board, Cells, Common) :-
    maplist(peers(Board), Cells, [First|Others]),
    foldl(ord_intersection, Others, First, Common).

%!  cell_positions(+Board, +Cells:list(integer), -Positions:list) is det.
%
%   Positions are those of Cells.

cell_positions(Board, Cells, Positions) :-
    grid_size(Board, Size),
    maplist(index_position(Size), Cells, Positions).

%!  rub_out_of_peers(+Board, +Cell:integer, +Value:integer) is det.
%
%   Remove Value from the candidates of the open cells that Cell sees.

rub_out_of_peers(Board, Cell, Value) :-
    peers(Board, Cell, Peers),
    places(Board, Peers, Value, Cells),
    maplist(rub_out(Board, Value), Cells).

rub_out(Board, Value, Cell) :-
    (   is_open(Board, Cell)
    ->  board_mask(Board, Cell, Before),
        Mask is Before xor (1 << Value),
        set_candidates(Board, Cell, Mask)
    ;   true
    ).

%!  places(+Board, +Cells:list(integer), +Value:integer, ?Places:list(integer)) is semidet.
%
%   Places are those of Cells that hold Value, or have it as a candidate.

places(Board, Cells, Value, Places) :-
    board_masks(Board, Masks),
    Bit is 1 << Value,
    cells_with_any(Cells, Masks, Bit, Places).

cells_with_any([], _, _, []).
cells_with_any([Cell|Cells], Masks, Bit, Places) :-
    arg(Cell, Masks, Mask),
    (   Mask /\ Bit =:= 0
    ->  cells_with_any(Cells, Masks, Bit, Places)
    ;   Places = [Cell|Others],
        cells_with_any(Cells, Masks, Bit, Others)
    ).

%!  tally(+Board, +Cells:list(integer), -Written:integer, -Once:integer, -Twice:integer) is det.
%
%   Written is the mask of the values written in Cells. Once has the values
%   that are candidates in at least one open cell, and Twice in at least two.

tally(Board, Cells, Written, Once, Twice) :-
    board_masks(Board, Masks),
    board_written(Board, Values),
    tally(Cells, Masks, Values, 0, 0, 0, Written, Once, Twice).

tally([], _, _, Written, Once, Twice, Written, Once, Twice).
tally([Cell|Cells], Masks, Values, Written0, Once0, Twice0, Written, Once, Twice) :-
    arg(Cell, Masks, Mask),
    arg(Cell, Values, Value),
    (   var(Value)
    ->  Twice1 is Twice0 \/ (Once0 /\ Mask),
        Once1 is Once0 \/ Mask,
        tally(Cells, Masks, Values, Written0, Once1, Twice1, Written, Once, Twice)
    ;   Written1 is Written0 \/ Mask,
        tally(Cells, Masks, Values, Written1, Once0, Twice0, Written, Once, Twice)
    ).

%!  cell_with(+Board, +Count:integer, ?Cell:integer, ?Mask:integer) is nondet.
%
%   Cell has exactly Count candidates, which are those of Mask.

cell_with(Board, Count, Cell, Mask) :-
    board_mask(Board, Cell, Mask),
    popcount(Mask) =:= Count.

%!  conjugate_pair(+Board, ?Value:integer, ?Unit:integer, ?A:integer, ?B:integer) is nondet.
%
%   A and B are the only places for Value in Unit, so one of them holds it. A is the earlier cell.

conjugate_pair(Board, Value, Unit, A, B) :-
    grid_unit(Board, Unit, _, Cells),
    (   var(Value)
    ->  tally(Board, Cells, _, _, Twice),
        mask_value(Twice, Value)
    ;   true
    ),
    places(Board, Cells, Value, [A, B]).

%!  without(+Board, +Cells:list(integer), +Mask:integer, -Changes:list) is semidet.
%
%   Changes remove the values of Mask from Cells. Fails if none has any.

without(Board, Cells, Mask, Changes) :-
    board_masks(Board, Masks),
    cells_with_any(Cells, Masks, Mask, Losers),
    Losers \== [],
    Others is \ Mask,
    findall(Cell-Others, member(Cell, Losers), Changes).
