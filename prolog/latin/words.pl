:- module(latin_words, [latin_words/4, latin_claim/3, changed_positions/3]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(pairs)).
:- use_module(square).
:- use_module(steps).
:- use_module('../core/masks').
:- use_module('../core/words').

/** <module> The reasons of latin/steps.pl, in English
*/

%!  latin_words(+Because, +Board, -Text:string, -Positions:list) is semidet.
%
%   Text gives the reason Because, which rests on the cells at Positions.

latin_words(hidden_single(Unit, Cell, Value), Board, Text, Positions) :-
    unit_words(Board, Unit, Name, Positions),
    latin_cells(Board, [Cell], [At]),
    sentence('~w fits only at ~w in ~w', [Value, At, Name], Text).
latin_words(naked_single(Cell, Value), Board, Text, [At|Witnesses]) :-
    latin_cells(Board, [Cell], [At]),
    witnesses(Board, Cell, Witnesses),
    sentence('~w is the only value left for ~w', [Value, At], Text).
latin_words(naked_pair(Unit, Pair, Mask, Changes), Board, Text, Positions) :-
    unit_name(Unit, Name),
    latin_cells(Board, Pair, Positions),
    mask_values(Mask, Values),
    changed_positions(Board, Changes, Losers),
    sentence('in ~w, ~w share ~w between them, so neither value is at ~w',
             [Name, and(Positions), and(Values), or(Losers)], Text).
latin_words(hidden_pair(Unit, Pair, Mask), Board, Text, Positions) :-
    unit_words(Board, Unit, Name, Positions),
    latin_cells(Board, Pair, At),
    mask_values(Mask, Values),
    sentence('in ~w, ~w fit only at ~w, so those cells hold nothing else', [Name, and(Values), and(At)], Text).
latin_words(repeated(Unit, Value, Cells), Board, Text, Positions) :-
    unit_name(Unit, Name),
    latin_cells(Board, Cells, Positions),
    sentence('~w repeats ~w, at ~w', [Name, Value, and(Positions)], Text).
latin_words(no_value(Cell), Board, Text, [At|Witnesses]) :-
    latin_cells(Board, [Cell], [At]),
    witnesses(Board, Cell, Witnesses),
    sentence('no value is left for ~w', [At], Text).
latin_words(no_place(Unit, Value), Board, Text, Positions) :-
    unit_words(Board, Unit, Name, Positions),
    sentence('~w fits nowhere in ~w', [Value, Name], Text).

unit_words(board(_, _, latin(Size, _, _, _)), Unit, Name, Positions) :-
    unit_name(Unit, Name),
    unit_positions(Size, Unit, Positions).

% For each value written in a peer of Cell, one such peer.
witnesses(Board, Cell, Positions) :-
    Board = board(_, Written, latin(_, _, Peers, _)),
    arg(Cell, Peers, Cells),
    findall(Value-Peer, ( member(Peer, Cells), Peer =\= Cell, arg(Peer, Written, Value), nonvar(Value) ), Pairs),
    sort(1, @<, Pairs, OnePerValue),
    pairs_values(OnePerValue, Witnesses),
    latin_cells(Board, Witnesses, Positions).

%!  changed_positions(+Board, +Changes:list, -Positions:list) is det.
%
%   Positions are those of the cells that Changes touch.

changed_positions(Board, Changes, Positions) :-
    maplist(arg(1), Changes, Cells),
    latin_cells(Board, Cells, Positions).

%!  latin_claim(+Change, +Board, -Text:string) is det.
%
%   Text says that a cell is a value, or that it is not.

latin_claim(Cell=Value, Board, Text) :-
    latin_cells(Board, [Cell], [At]),
    sentence('~w is ~w', [At, Value], Text).
latin_claim(Cell-Others, Board, Text) :-
    latin_cells(Board, [Cell], [At]),
    Value is lsb(\ Others),
    sentence('~w is not ~w', [At, Value], Text).
