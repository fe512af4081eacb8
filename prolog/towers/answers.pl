:- module(towers_answers, [answer/3, read_answer/4, complaint/3]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(pairs)).
:- use_module('../core/words').
:- use_module(map).

/** <module> Writing and reading a tower defence answer, and saying what is wrong with it

An answer is the map, with a digit in place of each T.
*/

%!  answer(+Shape, +Digits:list(integer), -Aimed:list(string)) is det.
%
%   Aimed is the answer in which the towers have these Digits.

answer(defence(Map, _, _), Digits, Aimed) :-
    aimed_map(Map, Digits, Aimed).

%!  read_answer(+Shape, +Aimed:list(string), -Digits, -Faults:list(string)) is det.
%
%   Digits are those of the towers in Aimed, with 0 for one that has none.
%   Faults name the other cells in which Aimed differs from the map.

read_answer(defence(Map, _, _), Aimed, Digits, Faults) :-
    maplist(string_chars, Map, Rows),
    maplist(string_chars, Aimed, AimedRows),
    (   maplist(same_length, Rows, AimedRows)
    ->  findall(Cell, changed_cell(Rows, AimedRows, Cell), Cells),
        convlist(digit, Cells, Digits),
        convlist(fault, Cells, Faults)
    ;   Digits = unreadable,
        Faults = ["the answer does not have the rows and columns of the map"]
    ).

changed_cell(Rows, AimedRows, cell((Row, Column), Was, Is)) :-
    pairs_keys_values(RowPairs, Rows, AimedRows),
    nth1(Row, RowPairs, Before-After),
    pairs_keys_values(Pairs, Before, After),
    nth1(Column, Pairs, Was-Is),
    once(( Was == 'T' ; Was \== Is )).

digit(cell(_, 'T', Is), Digit) :-
    ( atom_number(Is, Digit) -> true ; Digit = 0 ).

fault(cell(Position, Was, Is), Text) :-
    Was \== 'T',
    sentence('~w is "~w" in the answer, but "~w" on the map', [Position, Is, Was], Text).

%!  complaint(+Name, +Goal, -Text:string) is det.
%
%   Text says how an answer breaks that rule of rules.pl.

complaint(aim(Position), _, Text) :-
    sentence('the tower at ~w has no digit from 1 to 4', [Position], Text).
complaint(hits_no_tower(Position, Victim), _, Text) :-
    sentence('the tower at ~w hits the tower at ~w', [Position, Victim], Text).
complaint(is_hit(Position), _, Text) :-
    sentence('the attacker at ~w is not hit', [Position], Text).
