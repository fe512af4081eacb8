:- module(skyscrapers_steps, []).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module('../tutor/board').
:- use_module('../core/grid').
:- use_module('../latin/square').
:- use_module('../latin/steps').
:- use_module('../latin/words').
:- use_module('../core/masks').
:- use_module('../core/words').
:- use_module(lines).
:- use_module(solver).

/** <module> The techniques of Skyscrapers: edge clues, singles, and what a line's clues allow

The scene's extra part is city(Views, Lines): view(Side, Line, Clue, Cells)
for each clue, and line(Line, Front, Back, Cells) for each line with any.
tutor/board.pl describes the public predicates.
*/

:- public first_board/2, technique/2, deduction/5, contradiction/3, written/3, option/3,
          words/4, claim/3, cells/3, outcome/4.

first_board(skyscrapers(Clues, Givens), Board) :-
    length(Givens, Size),
    findall(view(Side, Line, Clue, Cells),
            (   nth1(Index, Clues, Clue),
                Clue > 0,
                clue_place(Size, Index, Side, Line),
                line_cells(Size, Side, Line, Cells)
            ),
            Views),
    clued_lines(Size, Clues, Clued),
    findall(line(Line, Front, Back, Cells),
            (   member(line(Way, Number, Front, Back), Clued),
                Line =.. [Way, Number],
                line_cells(Size, top, Line, Cells)
            ),
            Lines),
    latin_board(Givens, none, city(Views, Lines), Board).

line_cells(Size, Side, Line, Cells) :-
    line_positions(Size, Side, Line, Positions),
    maplist(index_position(Size), Cells, Positions).

city(board(_, _, latin(Size, _, _, city(Views, Lines))), Size, Views, Lines).

technique(edge_clue, easy).
technique(hidden_single, easy).
technique(naked_single, easy).
technique(line_clues, medium).
technique(naked_pair, medium).
technique(hidden_pair, medium).

deduction(edge_clue, Side-Line, Board, Changes, edge(View, Changes)) :-
    !,
    city(Board, Size, Views, _),
    View = view(Side, Line, Clue, Cells),
    member(View, Views),
    findall(Change, ( edge_change(Size, Clue, Cells, Change), is_news(Board, Change) ), Changes),
    Changes \== [].
deduction(line_clues, Line, Board, Changes, line(Clued, Changes)) :-
    !,
    city(Board, Size, _, Lines),
    Clued = line(Line, _, _, Cells),
    member(Clued, Lines),
    supported(Board, Clued, Key),
    findall(Cell-Mask,
            (   nth0(Place, Cells, Cell),
                key_mask(Size, Key, Place, Mask),
                is_news(Board, Cell-Mask)
            ),
            Changes),
    Changes \== [].
deduction(Name, Place, Board, Changes, Because) :-
    latin_deduction(Name, Place, Board, Changes, Because).

edge_change(Size, Clue, Cells, Change) :-
    (   Clue =:= 1
    ->  Cells = [First|_],
        Change = (First=Size)
    ;   nth1(Distance, Cells, Cell),
        (   Clue =:= Size
        ->  Change = (Cell=Distance)
        ;   Highest is Size - Clue + Distance,
            Highest < Size,
            range_mask(1, Highest, Mask),
            Change = Cell-Mask
        )
    ).

% Key holds the marks of the line (see table.pl) that its clues support.
supported(Board, line(_, Front, Back, Cells), Key) :-
    city(Board, Size, _, _),
    findall(Bit,
            (   nth0(Place, Cells, Cell),
                board_mask(Board, Cell, Mask),
                mask_value(Mask, Height),
                Bit is 1 << ((Height - 1) * (Size + 1) + Place)
            ),
            Bits),
    sum_list(Bits, Marks),
    line_filter(Size, Front, Back, Filter),
    line_supports(Filter, Marks, Key).

key_mask(Size, Key, Place, Mask) :-
    findall(Bit,
            (   between(1, Size, Height),
                Bit is getbit(Key, (Height - 1) * (Size + 1) + Place) << Height
            ),
            Bits),
    sum_list(Bits, Mask).

contradiction(Place, Board, Because) :-
    latin_contradiction(Place, Board, Because).
contradiction(line(Line), Board, no_order(Clued)) :-
    city(Board, _, _, Lines),
    Clued = line(Line, _, _, _),
    member(Clued, Lines),
    \+ supported(Board, Clued, _).

words(edge(view(Side, Line, Clue, Cells), Changes), Board, Text, Positions) :-
    !,
    city(Board, Size, _, _),
    latin_cells(Board, Cells, Positions),
    unit_name(Line, Name),
    maplist(height_words(Board), Changes, Limits),
    (   Clue =:= 1
    ->  Why = 'the tallest stands first'
    ;   Clue =:= Size
    ->  Why = 'the heights rise one by one'
    ;   Why = 'tall buildings near that edge would hide too many'
    ),
    sentence('~w shows ~w from the ~w, so ~w: ~w', [Name, Clue, Side, Why, and(Limits)], Text).
words(line(Clued, Changes), Board, Text, Positions) :-
    !,
    clue_words(Board, Clued, Name, Clues, Positions),
    maplist(marks_words(Board), Changes, Marks),
    sentence('in every order of ~w that shows ~w, ~w', [Name, Clues, and(Marks)], Text).
words(no_order(Clued), Board, Text, Positions) :-
    !,
    clue_words(Board, Clued, Name, Clues, Positions),
    Clued = line(_, Front, Back, Cells),
    city(Board, Size, _, _),
    findall(Marks,
            (   member(Cell, Cells),
                board_mask(Board, Cell, Mask),
                between(1, Size, Count), Count < Size, Count =:= popcount(Mask),
                marks_words(Board, Cell-Mask, Marks)
            ),
            Known),
    (   Front + Back > Size + 1
    ->  sentence('~w cannot show ~w, as only its tallest building is seen from both ends', [Name, Clues], Text)
    ;   Front =:= 1, Back =:= 1
    ->  sentence('~w cannot show ~w, as its tallest building cannot stand at both ends', [Name, Clues], Text)
    ;   sentence('no order of ~w shows ~w when ~w', [Name, Clues, and(Known)], Text)
    ).
words(Because, Board, Text, Positions) :-
    latin_words(Because, Board, Text, Positions).

height_words(Board, Cell=Height, Text) :-
    latin_claim(Cell=Height, Board, Text).
height_words(Board, Cell-Mask, Text) :-
    latin_cells(Board, [Cell], [At]),
    Highest is msb(Mask),
    sentence('~w is at most ~w', [At, Highest], Text).

marks_words(Board, Cell-Mask, Text) :-
    latin_cells(Board, [Cell], [At]),
    mask_values(Mask, Heights),
    sentence('~w is ~w', [At, or(Heights)], Text).

clue_words(Board, line(Line, Front, Back, Cells), Name, and(Clues), Positions) :-
    unit_name(Line, Name),
    latin_cells(Board, Cells, Positions),
    ( Line = row(_) -> Ends = [Front-left, Back-right] ; Ends = [Front-top, Back-bottom] ),
    findall(Text, ( member(Clue-Side, Ends), Clue > 0, sentence('~w from the ~w', [Clue, Side], Text) ), Clues).

written(Board, Cell, Value) :-
    latin_written(Board, Cell, Value).

option(Board, Cell, Change) :-
    latin_option(Board, Cell, Change).

claim(Change, Board, Text) :-
    latin_claim(Change, Board, Text).

cells(Board, Cell, Positions) :-
    latin_cells(Board, [Cell], Positions).

outcome(skyscrapers(_, Givens), _, Values, Rows) :-
    length(Givens, Size),
    rows_of(Size, Values, Rows).
