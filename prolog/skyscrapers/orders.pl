:- module(skyscrapers_orders, [supported/3, has_order/3, kept_heights/5]).
:- use_module(library(lists)).
:- use_module('../latin/board').
:- use_module('../tutor/board').
:- use_module(solver).
:- set_prolog_flag(optimise, true).

/** <module> What the clues of a line allow, of the candidates on a board

steps.pl describes the board, and its line(Line, Front, Back, Cells) terms.
*/

%!  supported(+Board, +Clued, -Key:integer) is semidet.
%
%   Key holds those candidates of the line that its clues allow. table.pl describes the bits of a key.
%   Most lines are as they were when last asked about, so each remembers its result, even on backtracking.

supported(Board, line(Line, Front, Back, Cells), Key) :-
    grid_size(Board, Size),
    board_masks(Board, Masks),
    Stride is Size + 1,
    line_key(Cells, Masks, Stride, 0, 0, Candidates),
    grid_extra(Board, city(_, _, Recent)),
    line_number(Line, Size, Number),
    (   arg(Number, Recent, Candidates-Known)
    ->  Key = Known
    ;   line_filter(Size, Front, Back, Filter),
        line_supports(Filter, Candidates, Key),
        nb_setarg(Number, Recent, Candidates-Key)
    ).

%!  has_order(+Front:integer, +Back:integer, +Masks:list(integer)) is semidet.
%
%   A line whose cells have the candidates Masks can show these clues.

has_order(Front, Back, Masks) :-
    length(Masks, Size),
    numlist(1, Size, Cells),
    compound_name_arguments(ByCell, masks, Masks),
    Stride is Size + 1,
    line_key(Cells, ByCell, Stride, 0, 0, Candidates),
    line_filter(Size, Front, Back, Filter),
    line_supports(Filter, Candidates, _).

line_number(row(Row), _, Row).
line_number(column(Column), Size, Number) :-
    Number is Size + Column.

line_key([], _, _, _, Key, Key).
line_key([Cell|Cells], Masks, Stride, Place, Key0, Key) :-
    arg(Cell, Masks, Mask),
    spread(Mask, Stride, 0, Bits),
    Key1 is Key0 \/ (Bits << Place),
    Next is Place + 1,
    line_key(Cells, Masks, Stride, Next, Key1, Key).

% Bits has a bit for each height of Mask, at a distance of Stride from each other.
spread(Mask, Stride, Bits0, Bits) :-
    (   Mask =:= 0
    ->  Bits = Bits0
    ;   Bits1 is Bits0 \/ (1 << ((lsb(Mask) - 1) * Stride)),
        Others is Mask /\ (Mask - 1),
        spread(Others, Stride, Bits1, Bits)
    ).

%!  kept_heights(+Size:integer, +Key:integer, +Place:integer, +Mask:integer, -Kept:integer) is det.
%
%   Kept has the heights that Key allows at Place, of those in Mask.

kept_heights(Size, Key, Place, Mask, Kept) :-
    (   Mask =:= 0
    ->  Kept = 0
    ;   Height is lsb(Mask),
        Others is Mask /\ (Mask - 1),
        kept_heights(Size, Key, Place, Others, Taller),
        Kept is Taller \/ (getbit(Key, (Height - 1) * (Size + 1) + Place) << Height)
    ).
