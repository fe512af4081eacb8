:- module(latin_words, [latin_words/4, claim/3, entry_name/3, misfit/4]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(pairs)).
:- use_module('../core/masks').
:- use_module('../core/words').
:- use_module('../tutor/board').
:- use_module(board).
:- use_module(square).

/** <module> The sentence and the figure of each technique of a Latin square

tutor/tell.pl describes a figure. The board is the one before the move.
*/

%!  latin_words(+Because, +Board, -Text:string, -Figure:list) is semidet.
%
%   Text gives the reason Because, and Figure shows it.

latin_words(hidden_single(Unit, Cell, Value), Board, Text, Positions) :-
    unit_words(Board, Unit, Name, Positions),
    at(Board, Cell, At),
    sentence('~w fits only at ~w in ~w', [value(Value), At, Name], Text).
latin_words(naked_single(Cell, Value), Board, Text, [At|Witnesses]) :-
    at(Board, Cell, At),
    witnesses(Board, Cell, Witnesses),
    sentence('~w is the only value left for ~w', [value(Value), At], Text).
latin_words(locked(Unit, Value, Second, Places, Changes), Board, Text, Figure) :-
    unit_words(Board, Unit, Name, _),
    unit_words(Board, Second, SecondName, _),
    losers(Board, Changes, Losers),
    sentence('in ~w, ~w fits only where it meets ~w, so ~w is not at ~w',
             [Name, value(Value), SecondName, value(Value), Losers], Text),
    value_marks(Board, Places, Value, 1, Figure).
latin_words(naked_subset(Unit, Cells, Mask, Changes), Board, Text, Figure) :-
    unit_words(Board, Unit, Name, _),
    cell_positions(Board, Cells, Positions),
    mask_values(Mask, Values),
    losers(Board, Changes, Losers),
    ( Values = [_, _] -> None = 'neither value' ; None = 'none of those values' ),
    sentence('in ~w, ~w share ~w between them, so ~w is at ~w',
             [Name, and(Positions), values(and, Values), None, Losers], Text),
    subset_marks(Board, Cells, Mask, Figure).
latin_words(hidden_subset(Unit, Cells, Mask), Board, Text, Figure) :-
    unit_words(Board, Unit, Name, Whole),
    cell_positions(Board, Cells, Positions),
    mask_values(Mask, Values),
    sentence('in ~w, ~w fit only at ~w, so those cells hold nothing else',
             [Name, values(and, Values), and(Positions)], Text),
    subset_marks(Board, Cells, Mask, Marks),
    append(Whole, Marks, Figure).
latin_words(fish(Way, Value, Bases, Covers, Places, Changes), Board, Text, Figure) :-
    ( Way == row -> Across = column ; Across = row ),
    losers(Board, Changes, Losers),
    sentence('in ~ws ~w, ~w fits only in ~ws ~w. Those ~ws take the ~w of each of those ~ws, so ~w is not at ~w',
             [Way, and(Bases), value(Value), Across, and(Covers), Way, value(Value), Across, value(Value), Losers],
             Text),
    findall(Position,
            (   member(Number, Bases),
                Line =.. [Way, Number],
                grid_unit(Board, Unit, Line, _),
                unit_words(Board, Unit, _, Positions),
                member(Position, Positions)
            ),
            Lines),
    value_marks(Board, Places, Value, 1, Marks),
    append(Lines, Marks, Figure).
latin_words(xy_wing(Pivot, A-X, B-Y, Z, Changes), Board, Text, Figure) :-
    cell_positions(Board, [Pivot, A, B], [AtPivot, AtA, AtB]),
    losers(Board, Changes, Losers),
    sentence('~w is ~w or ~w. If it is ~w, ~w is ~w; if it is ~w, ~w is ~w. Either way, ~w is not at ~w',
             [AtPivot, value(X), value(Y), value(X), AtA, value(Z), value(Y), AtB, value(Z), value(Z), Losers], Text),
    chain_figure([AtA-Z, AtA-X, AtPivot-X, AtPivot-Y, AtB-Y, AtB-Z], Figure).
latin_words(xyz_wing(Pivot, A-X, B-Y, Z, Changes), Board, Text, Figure) :-
    cell_positions(Board, [Pivot, A, B], [AtPivot, AtA, AtB]),
    losers(Board, Changes, Losers),
    msort([X, Y, Z], Values),
    sentence('~w is ~w. If it is ~w, ~w is ~w; if it is ~w, ~w is ~w. So one of the three is ~w, and ~w is not at ~w',
             [ AtPivot, values(or, Values), value(X), AtA, value(Z), value(Y), AtB, value(Z),
               value(Z), value(Z), Losers
             ], Text),
    Figure = [ candidate(AtPivot, X, 2), candidate(AtPivot, Y, 2), candidate(AtPivot, Z, 1),
               candidate(AtA, X, 2), candidate(AtA, Z, 1), candidate(AtB, Y, 2), candidate(AtB, Z, 1),
               link(weak, AtPivot-X, AtA-X), link(weak, AtPivot-Y, AtB-Y)
             ].
latin_words(w_wing(A-NearA, B-NearB, X, Unit, Z, Changes), Board, Text, Figure) :-
    cell_positions(Board, [A, NearA, NearB, B], [AtA, AtNearA, AtNearB, AtB]),
    unit_words(Board, Unit, Name, _),
    losers(Board, Changes, Losers),
    msort([X, Z], Values),
    sentence('~w and ~w are each ~w. In ~w, ~w is at ~w or ~w, so they are not both ~w. \c
              One of them is ~w, so ~w is not at ~w',
             [AtA, AtB, values(or, Values), Name, value(X), AtNearA, AtNearB, value(X), value(Z), value(Z), Losers],
             Text),
    chain_figure([AtA-Z, AtA-X, AtNearA-X, AtNearB-X, AtB-X, AtB-Z], Figure).
latin_words(colouring(Value, Ones, Twos, Edges, Finding, Changes), Board, Text, Figure) :-
    maplist(colour_words(Board), [Ones, Twos], [One, Two]),
    losers(Board, Changes, Losers),
    finding_words(Finding, Board, Value, Losers, Conclusion),
    sentence('going by the rows, columns and boxes that have just two places for it, ~w is either at ~w, or at ~w. ~w',
             [value(Value), One, Two, Conclusion], Text),
    value_marks(Board, Ones, Value, 1, OneMarks),
    value_marks(Board, Twos, Value, 2, TwoMarks),
    findall(link(strong, AtA-Value, AtB-Value),
            ( member(A-B, Edges), cell_positions(Board, [A, B], [AtA, AtB]) ),
            Links),
    append([OneMarks, TwoMarks, Links], Figure).
latin_words(chain(Chain, Changes), Board, Text, Figure) :-
    findall(At-Value, ( member(Cell-Value, Chain), at(Board, Cell, At) ), Placed),
    Placed = [Start-First|_],
    chain_words(Placed, [_-Second|Later]),
    findall(Both, ( member(No-Yes, Later), sentence('~w, so ~w', [No, Yes], Both) ), Inferences),
    atomic_list_concat([Second|Inferences], '; then ', InFull),
    pairs_values(Later, Truths),
    chain_conclusion(Board, Placed, Changes, Conclusion),
    short_sentence([ 'if ~w is not ~w, ~w. ~w'-[Start, value(First), InFull, Conclusion],
                     'if ~w is not ~w, then in turn ~w. ~w'-
                     [Start, value(First), and([Second|Truths]), Conclusion]
                   ], Text),
    chain_figure(Placed, Figure).
latin_words(repeated(Unit, Value, Cells), Board, Text, Positions) :-
    unit_words(Board, Unit, Name, _),
    cell_positions(Board, Cells, Positions),
    sentence('~w repeats ~w, at ~w', [Name, value(Value), some(and, Positions)], Text).
latin_words(no_value(Cell), Board, Text, [At|Witnesses]) :-
    at(Board, Cell, At),
    witnesses(Board, Cell, Witnesses),
    sentence('no value is left for ~w', [At], Text).
latin_words(no_place(Unit, Value), Board, Text, Positions) :-
    unit_words(Board, Unit, Name, Positions),
    sentence('~w fits nowhere in ~w', [value(Value), Name], Text).

at(Board, Cell, Position) :-
    cell_positions(Board, [Cell], [Position]).

unit_words(Board, Unit, Text, Positions) :-
    grid_unit(Board, Unit, Name, Cells),
    unit_name(Name, Text),
    cell_positions(Board, Cells, Positions).

% The part of a sentence that names the cells that Changes touch.
losers(Board, Changes, some(or, Positions)) :-
    pairs_keys(Changes, Cells),
    cell_positions(Board, Cells, Positions).

% For each value that is written in a peer of Cell, Positions has one such peer.
witnesses(Board, Cell, Positions) :-
    peers(Board, Cell, Peers),
    findall(Value-Peer, ( member(Peer, Peers), written_value(Board, Peer, Value) ), Pairs),
    sort(1, @<, Pairs, OnePerValue),
    pairs_values(OnePerValue, Witnesses),
    cell_positions(Board, Witnesses, Positions).

value_marks(Board, Cells, Value, Colour, Marks) :-
    findall(candidate(At, Value, Colour), ( member(Cell, Cells), at(Board, Cell, At) ), Marks).

subset_marks(Board, Cells, Mask, Marks) :-
    findall(candidate(At, Value, 1),
            (   member(Cell, Cells),
                at(Board, Cell, At),
                board_mask(Board, Cell, Candidates),
                Shared is Candidates /\ Mask,
                mask_value(Shared, Value)
            ),
            Marks).

colour_words(Board, Cells, Text) :-
    cell_positions(Board, Cells, Positions),
    (   Positions = [Only]
    ->  sentence('~w', [Only], Text)
    ;   sentence('all of ~w', [some(and, Positions)], Text)
    ).

finding_words(wrap(A, B), Board, Value, _, Text) :-
    cell_positions(Board, [A, B], Clashing),
    sentence('But ~w see each other, so no cell of their group is ~w', [and(Clashing), value(Value)], Text).
finding_words(trap, _, Value, Losers, Text) :-
    sentence('Either way, ~w is not at ~w', [value(Value), Losers], Text).

% Each strong link gives a pair of claims: its first candidate is false, so its second is true.
chain_words([], []).
chain_words([A-V, B-W|Chain], [No-Yes|Claims]) :-
    sentence('~w is not ~w', [A, value(V)], No),
    sentence('~w is ~w', [B, value(W)], Yes),
    chain_words(Chain, Claims).

chain_conclusion(Board, Chain, Changes, Text) :-
    Chain = [A-V|_],
    last(Chain, B-W),
    (   V =:= W
    ->  losers(Board, Changes, Losers),
        sentence('So ~w or ~w is ~w, and ~w is not at ~w', [A, B, value(V), value(V), Losers], Text)
    ;   A == B
    ->  sentence('So ~w is ~w or ~w, and nothing else', [A, value(V), value(W)], Text)
    ;   findall(Claim, ( member(Change, Changes), claim(Change, Board, Claim) ), Claims),
        sentence('So ~w is ~w or ~w is ~w. Either way, ~w', [A, value(V), B, value(W), and(Claims)], Text)
    ).

% If the first candidate is false, so are all those of colour 2, and all those of colour 1 are true.
chain_figure([A-V, B-W|Chain], [candidate(A, V, 2), candidate(B, W, 1), link(strong, A-V, B-W)|Figure]) :-
    (   Chain = [Next|_]
    ->  Figure = [link(weak, B-W, Next)|Later],
        chain_figure(Chain, Later)
    ;   Figure = []
    ).

%!  claim(+Change, +Board, -Text:string) is det.
%
%   Text says what a cell is, or what it is not. A negative mask is one that rules values out.

claim(Change, Board, Text) :-
    change_mask(Change, Cell, Mask),
    at(Board, Cell, At),
    (   Mask >= 0
    ->  mask_values(Mask, Values),
        sentence('~w is ~w', [At, values(or, Values)], Text)
    ;   Gone is \ Mask,
        mask_values(Gone, Values),
        sentence('~w is not ~w', [At, values(or, Values)], Text)
    ).

%!  entry_name(+Change, +Board, -Text:string) is det.
%
%   Text names what a player has written in a cell.

entry_name(Change, Board, Text) :-
    change_mask(Change, Cell, _),
    at(Board, Cell, At),
    (   Change = (_=Value)
    ->  sentence('your ~w at ~w', [value(Value), At], Text)
    ;   sentence('your pencil marks at ~w', [At], Text)
    ).

%!  misfit(+Board, +Where:list, +Value:integer, -Text:string) is det.
%
%   Text says why Value cannot be entered at Where.

misfit(Board, Where, Value, Text) :-
    grid_size(Board, Size),
    (   Where = [(Row, Column)],
        between(1, Size, Row),
        between(1, Size, Column)
    ->  sentence('~w holds ~w, which is not from ~w to ~w', [and(Where), Value, value(1), value(Size)], Text)
    ;   sentence('the grid has no cell at ~w', [and(Where)], Text)
    ).
