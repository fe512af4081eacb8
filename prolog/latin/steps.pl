:- module(latin_steps,
          [ latin_board/4,
            latin_deduction/5,
            latin_contradiction/3,
            latin_written/3,
            latin_option/3,
            latin_cells/3,
            latin_unit/4,
            open_places/4,
            without/4
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(pairs)).
:- use_module('../tutor/board').
:- use_module('../core/grid').
:- use_module(square).
:- use_module('../core/masks').
:- use_module('../core/parts').
:- set_prolog_flag(optimise, true).

/** <module> The techniques that Sudoku and Skyscrapers share: singles and pairs

The board's scene is latin(Size, Units, Peers, Extra). Units has
unit(Name, Cells) for each box, row and column, and Peers has, for each cell,
the others in its units. latin/words.pl words the reasons.
*/

%!  latin_board(+Givens, +Boxes, +Extra, -Board) is det.
%
%   Board has Givens written in. Boxes is box(Height, Width) or `none`.

latin_board(Givens, Boxes, Extra, Board) :-
    length(Givens, Size),
    Boxes =.. Key,
    remembered([units, Size|Key], units_and_peers(Size, Boxes), Units-Peers),
    append(Givens, Numbers),
    range_mask(1, Size, Any),
    maplist(first_mark(Any), Numbers, Masks, Values),
    new_board(Masks, latin(Size, Units, Peers, Extra), Board),
    arg(2, Board, Written),
    compound_name_arguments(Written, _, Values),
    foldl(rub_out_given(Board), Numbers, 1, _).

first_mark(Any, Given, Mask, Value) :-
    (   Given =:= 0
    ->  Mask = Any
    ;   Mask is 1 << Given,
        Value = Given
    ).

rub_out_given(Board, Given, Cell, Next) :-
    ( Given =:= 0 -> true ; latin_written(Board, Cell, Given) ),
    Next is Cell + 1.

units_and_peers(Size, Boxes, Units-Peers) :-
    findall(unit(Name, Cells),
            (   ( Boxes = box(Height, Width), Name = box(K, Height, Width) ; Name = row(K) ; Name = column(K) ),
                between(1, Size, K),
                unit_positions(Size, Name, Positions),
                maplist(index_position(Size), Cells, Positions)
            ),
            UnitList),
    compound_name_arguments(Units, units, UnitList),
    findall(Cell-Peer, ( member(unit(_, Cells), UnitList), member(Cell, Cells), member(Peer, Cells) ), Pairs),
    sort(Pairs, Sorted),
    group_pairs_by_key(Sorted, Grouped),
    pairs_values(Grouped, PeerLists),
    compound_name_arguments(Peers, peers, PeerLists).

%!  latin_written(+Board, +Cell:integer, +Value:integer) is det.
%
%   Rub Value out of the open cells that share a unit with Cell.

latin_written(board(Masks, Written, latin(_, _, Peers, _)), Cell, Value) :-
    arg(Cell, Peers, Cells),
    Bit is 1 << Value,
    rub_out(Cells, Bit, Masks, Written).

rub_out([], _, _, _).
rub_out([Cell|Cells], Bit, Masks, Written) :-
    arg(Cell, Masks, Before),
    (   Before /\ Bit =\= 0,
        arg(Cell, Written, Value),
        var(Value)
    ->  Mask is Before xor Bit,
        setarg(Cell, Masks, Mask)
    ;   true
    ),
    rub_out(Cells, Bit, Masks, Written).

%!  latin_unit(+Board, ?Number:integer, ?Name, -Cells:list(integer)) is nondet.
%
%   The unit with that Number and Name holds Cells.

latin_unit(board(_, _, latin(_, Units, _, _)), Number, Name, Cells) :-
    arg(Number, Units, unit(Name, Cells)).

%!  latin_deduction(+Name, ?Place, +Board, -Changes, -Because) is nondet.
%
%   Name is hidden_single, naked_single, naked_pair or hidden_pair.

latin_deduction(hidden_single, Unit-Value, Board, [Cell=Value], hidden_single(Name, Cell, Value)) :-
    latin_unit(Board, Unit, Name, Cells),
    tally(Board, Cells, Done, Once, Twice, _),
    Lonely is Once /\ \ (Twice \/ Done),
    mask_value(Lonely, Value),
    open_places(Board, Cells, Value, [Cell]).
latin_deduction(naked_single, Cell, Board, [Cell=Value], naked_single(Cell, Value)) :-
    board_mask(Board, Cell, Mask),
    popcount(Mask) =:= 1,
    is_open(Board, Cell),
    Value is lsb(Mask).
latin_deduction(naked_pair, pair(Unit, A, B), Board, Changes, naked_pair(Name, [A, B], Mask, Changes)) :-
    latin_unit(Board, Unit, Name, Cells),
    append(_, [A|Later], Cells),
    board_mask(Board, A, Mask),
    popcount(Mask) =:= 2,
    member(B, Later),
    board_mask(Board, B, Mask),
    subtract(Cells, [A, B], Others),
    without(Board, Others, Mask, Changes).
latin_deduction(hidden_pair, pair(Unit, V, W), Board, Changes, hidden_pair(Name, [A, B], Mask)) :-
    latin_unit(Board, Unit, Name, Cells),
    tally(Board, Cells, _, _, Twice, Thrice),
    Paired is Twice /\ \ Thrice,
    mask_value(Paired, V),
    open_places(Board, Cells, V, [A, B]),
    mask_value(Paired, W),
    W > V,
    open_places(Board, Cells, W, [A, B]),
    Mask is (1 << V) \/ (1 << W),
    include(is_news(Board), [A-Mask, B-Mask], Changes),
    Changes \== [].

% The values written in Cells, and those marked in at least one, two and three of the open ones.
tally(board(Masks, Written, _), Cells, Done, Once, Twice, Thrice) :-
    tally(Cells, Masks, Written, 0, Done, 0, Once, 0, Twice, 0, Thrice).

tally([], _, _, Done, Done, Once, Once, Twice, Twice, Thrice, Thrice).
tally([Cell|Cells], Masks, Written, Done0, Done, Once0, Once, Twice0, Twice, Thrice0, Thrice) :-
    arg(Cell, Masks, Mask),
    arg(Cell, Written, Value),
    (   var(Value)
    ->  Thrice1 is Thrice0 \/ (Twice0 /\ Mask),
        Twice1 is Twice0 \/ (Once0 /\ Mask),
        Once1 is Once0 \/ Mask,
        tally(Cells, Masks, Written, Done0, Done, Once1, Once, Twice1, Twice, Thrice1, Thrice)
    ;   Done1 is Done0 \/ Mask,
        tally(Cells, Masks, Written, Done1, Done, Once0, Once, Twice0, Twice, Thrice0, Thrice)
    ).

%!  open_places(+Board, +Cells:list(integer), +Value:integer, -Places:list(integer)) is det.
%
%   Places are the open ones of Cells that may hold Value.

open_places(Board, Cells, Value, Places) :-
    include(may_hold(Board, Value), Cells, Found),
    Places = Found.

may_hold(board(Masks, Written, _), Value, Cell) :-
    arg(Cell, Masks, Mask),
    getbit(Mask, Value) =:= 1,
    arg(Cell, Written, Known),
    var(Known).

%!  without(+Board, +Cells:list(integer), +Mask:integer, -Changes:list) is semidet.
%
%   Changes rub the values of Mask out of Cells. Fails if none has any.

without(Board, Cells, Mask, Changes) :-
    Others is \ Mask,
    findall(Cell-Others, ( member(Cell, Cells), is_news(Board, Cell-Others) ), Changes),
    Changes \== [].

%!  latin_contradiction(?Place, +Board, -Because) is nondet.
%
%   A unit repeats a value or has no place for one, or a cell has no value left.

latin_contradiction(repeat(Unit), Board, repeated(Name, Value, [A, B|More])) :-
    latin_unit(Board, Unit, Name, Cells),
    arg(2, Board, Written),
    repeats(Cells, Written, 0, 0, Repeated),
    mask_value(Repeated, Value),
    findall(Cell, ( member(Cell, Cells), arg(Cell, Written, Known), Known == Value ), [A, B|More]).
latin_contradiction(cell(Cell), Board, no_value(Cell)) :-
    board_mask(Board, Cell, 0).
latin_contradiction(Unit-Value, Board, no_place(Name, Value)) :-
    Board = board(_, _, latin(Size, _, _, _)),
    latin_unit(Board, Unit, Name, Cells),
    tally(Board, Cells, Done, Once, _, _),
    Missing is ((2 << Size) - 2) xor (Done \/ Once),
    mask_value(Missing, Value).

repeats([], _, _, Repeated, Repeated).
repeats([Cell|Cells], Written, Seen0, Repeated0, Repeated) :-
    arg(Cell, Written, Value),
    (   var(Value)
    ->  repeats(Cells, Written, Seen0, Repeated0, Repeated)
    ;   Repeated1 is Repeated0 \/ (Seen0 /\ (1 << Value)),
        Seen is Seen0 \/ (1 << Value),
        repeats(Cells, Written, Seen, Repeated1, Repeated)
    ).

%!  latin_option(+Board, +Cell:integer, -Change) is nondet.
%
%   Change writes one of Cell's marks in.

latin_option(Board, Cell, Cell=Value) :-
    board_mask(Board, Cell, Mask),
    mask_value(Mask, Value).

%!  latin_cells(+Board, +Cells:list(integer), -Positions:list) is det.
%
%   Positions are those of Cells.

latin_cells(board(_, _, latin(Size, _, _, _)), Cells, Positions) :-
    maplist(index_position(Size), Cells, Positions).
