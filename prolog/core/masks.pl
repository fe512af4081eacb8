:- module(core_masks, [mask_value/2, mask_values/2, values_mask/2, range_mask/3]).
:- use_module(library(apply)).
:- set_prolog_flag(optimise, true).

/** <module> Sets of small numbers as bit masks

Bit V of a mask is set when V is in the set.
*/

%!  mask_value(+Mask:integer, ?Value:integer) is nondet.
%
%   Value is in Mask. The lowest comes first.

mask_value(Mask, Value) :-
    integer(Value),
    !,
    getbit(Mask, Value) =:= 1.
mask_value(Mask, Value) :-
    Mask > 0,
    (   Value is lsb(Mask)
    ;   Others is Mask /\ (Mask - 1),
        mask_value(Others, Value)
    ).

%!  mask_values(+Mask:integer, -Values:list(integer)) is det.
%
%   Values are the members of Mask, ascending.

mask_values(Mask, Values) :-
    (   Mask =:= 0
    ->  Values = []
    ;   Value is lsb(Mask),
        Others is Mask /\ (Mask - 1),
        Values = [Value|Rest],
        mask_values(Others, Rest)
    ).

%!  values_mask(+Values:list(integer), -Mask:integer) is det.
%
%   Mask holds Values.

values_mask(Values, Mask) :-
    foldl(add_value, Values, 0, Mask).

add_value(Value, Mask0, Mask) :-
    Mask is Mask0 \/ (1 << Value).

%!  range_mask(+Low:integer, +High:integer, -Mask:integer) is det.
%
%   Mask holds Low to High.

range_mask(Low, High, Mask) :-
    Mask is max(0, (2 << High) - (1 << Low)).
