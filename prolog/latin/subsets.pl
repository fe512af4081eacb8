:- module(latin_subsets, [naked_subset/5, hidden_subset/5, fish/5]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(ordsets)).
:- use_module('../core/masks').
:- use_module('../tutor/board').
:- use_module(board).
:- set_prolog_flag(optimise, true).

/** <module> Pairs, triples, quads and fish

All of these are the pigeonhole principle. If N things each need one of the
same N resources, they use those up, and nothing else can have one.

    Technique        The things                 The resources
    naked subset     cells of a unit            values
    hidden subset    values                     cells of a unit
    fish             rows, for a single value   columns (or the other way round)
*/

%!  naked_subset(+Count:integer, ?Place, +Board, -Changes:list, -Because) is nondet.
%
%   Count cells of a unit have only Count candidates between them, so its other cells lose those.

naked_subset(Count, subset(Unit, Members), Board, Changes, naked_subset(Unit, Members, Values, Changes)) :-
    grid_unit(Board, Unit, _, Cells),
    board_masks(Board, Masks),
    findall(Cell-Mask, ( member(Cell, Cells), arg(Cell, Masks, Mask), is_small(Count, Mask) ), Needs),
    pigeonhole(Count, Needs, Members, Values),
    ord_subtract(Cells, Members, Others),
    without(Board, Others, Values, Changes).

%!  hidden_subset(+Count:integer, ?Place, +Board, -Changes:list, -Because) is nondet.
%
%   Count values fit in only Count cells of a unit, so those cells lose their other candidates.

hidden_subset(Count, subset(Unit, Values), Board, Changes, hidden_subset(Unit, Members, Mask)) :-
    grid_unit(Board, Unit, _, Cells),
    tally(Board, Cells, _, _, Twice),
    popcount(Twice) > Count,
    findall(Value-Spots,
            ( mask_value(Twice, Value), spots(Board, Cells, Value, Spots), is_small(Count, Spots) ),
            Needs),
    pigeonhole(Count, Needs, Values, Used),
    findall(Cell, ( mask_value(Used, Spot), nth1(Spot, Cells, Cell) ), Members),
    values_mask(Values, Mask),
    findall(Cell-Mask, ( member(Cell, Members), is_news(Board, Cell-Mask) ), Changes),
    Changes \== [].

%!  fish(+Count:integer, ?Place, +Board, -Changes:list, -Because) is nondet.
%
%   In Count rows, a value fits in only Count columns, so the other rows cannot
%   have it in those columns. The same holds with rows and columns swapped. This
%   is an X-wing for 2, a swordfish for 3 and a jellyfish for 4.

fish(Count, fish(Way, Value, Bases), Board, Changes, fish(Way, Value, Bases, Covers, Places, Changes)) :-
    grid_size(Board, Size),
    member(Way, [row, column]),
    findall(Number-Cells, ( line(Way, Number, Name), grid_unit(Board, _, Name, Cells) ), Lines),
    between(1, Size, Value),
    findall(Number-Spots,
            ( member(Number-Cells, Lines), spots(Board, Cells, Value, Spots), is_small(Count, Spots) ),
            Needs),
    pigeonhole(Count, Needs, Bases, Used),
    mask_values(Used, Covers),
    partition(is_base(Bases), Lines, BaseLines, OtherLines),
    cells_across(OtherLines, Covers, Others),
    Mask is 1 << Value,
    without(Board, Others, Mask, Changes),
    cells_across(BaseLines, Covers, Corners),
    places(Board, Corners, Value, Places).

line(row, Number, row(Number)).
line(column, Number, column(Number)).

is_base(Bases, Number-_) :-
    memberchk(Number, Bases).

cells_across(Lines, Spots, Cells) :-
    findall(Cell, ( member(_-Line, Lines), member(Spot, Spots), nth1(Spot, Line, Cell) ), Found),
    sort(Found, Cells).

% Needs has Thing-Resources, with the resources as a mask. Things are Count of them that need only Used.
pigeonhole(Count, Needs, Things, Used) :-
    length(Things, Count),
    choose(Things, Needs, Count, 0, Used),
    popcount(Used) =:= Count.

choose([], _, _, Used, Used).
choose([Thing|Things], Needs, Most, Used0, Used) :-
    append(_, [Thing-Resources|Later], Needs),
    Used1 is Used0 \/ Resources,
    popcount(Used1) =< Most,
    choose(Things, Later, Most, Used1, Used).

% A thing with a single resource is left to the singles.
is_small(Count, Resources) :-
    popcount(Resources) >= 2,
    popcount(Resources) =< Count.

% Bit K of Spots is set if the Kth of Cells may hold Value.
spots(Board, Cells, Value, Spots) :-
    board_masks(Board, Masks),
    spots(Cells, Masks, Value, 1, 0, Spots).

spots([], _, _, _, Spots, Spots).
spots([Cell|Cells], Masks, Value, Spot, Spots0, Spots) :-
    arg(Cell, Masks, Mask),
    Spots1 is Spots0 \/ (((Mask >> Value) /\ 1) << Spot),
    Next is Spot + 1,
    spots(Cells, Masks, Value, Next, Spots1, Spots).
