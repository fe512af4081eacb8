:- module(skyscrapers_reasons, [clue_words/4]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(pairs)).
:- use_module('../core/words').
:- use_module('../latin/board').
:- use_module('../latin/square').
:- use_module('../latin/words').
:- use_module('../tutor/board').

/** <module> The sentences of the techniques that use the clues round the grid
*/

%!  clue_words(+Because, +Board, -Text:string, -Positions:list) is semidet.
%
%   Text gives the reason Because, which rests on the line at Positions.

clue_words(edge(view(Side, Line, Clue, Cells), Changes), Board, Text, Positions) :-
    grid_size(Board, Size),
    cell_positions(Board, Cells, Positions),
    unit_name(Line, Name),
    maplist(height_words(Board), Changes, Limits),
    (   Clue =:= 1
    ->  Why = 'the tallest stands first'
    ;   Clue =:= Size
    ->  Why = 'the heights rise one by one'
    ;   Why = 'tall buildings near that edge would hide too many'
    ),
    Limits = [First|_],
    short_sentence([ '~w shows ~w from the ~w, so ~w: ~w'-[Name, Clue, Side, Why, and(Limits)],
                     '~w shows ~w from the ~w, so ~w: ~w, and so on along it'-[Name, Clue, Side, Why, First]
                   ], Text).
clue_words(line(Clued, Changes), Board, Text, Positions) :-
    line_words(Board, Clued, Name, Clues, Positions),
    maplist(narrowed_words(Board), Changes, Claims),
    pairs_keys(Changes, Cells),
    cell_positions(Board, Cells, Losers),
    short_sentence([ 'with the candidates that remain, in every order of ~w that shows ~w, ~w'-
                     [Name, Clues, and(Claims)],
                     'with the candidates that remain, the orders of ~w that show ~w leave fewer heights for ~w'-
                     [Name, Clues, some(and, Losers)]
                   ], Text).
clue_words(no_order(Clued), Board, Text, Positions) :-
    line_words(Board, Clued, Name, Clues, Positions),
    Clued = line(_, Front, Back, Cells),
    grid_size(Board, Size),
    findall(Claim,
            (   member(Cell, Cells),
                board_mask(Board, Cell, Mask),
                Mask > 0,
                popcount(Mask) < Size,
                claim(Cell-Mask, Board, Claim)
            ),
            Known),
    (   Front + Back > Size + 1
    ->  sentence('~w cannot show ~w, as only its tallest building is seen from both ends', [Name, Clues], Text)
    ;   Front =:= 1, Back =:= 1
    ->  sentence('~w cannot show ~w, as its tallest building cannot stand at both ends', [Name, Clues], Text)
    ;   short_sentence([ 'no order of ~w shows ~w when ~w'-[Name, Clues, and(Known)],
                         'with the candidates that remain, no order of ~w shows ~w'-[Name, Clues]
                       ], Text)
    ).

height_words(Board, Change, Text) :-
    (   Change = Cell-Mask
    ->  cell_positions(Board, [Cell], [At]),
        Highest is msb(Mask),
        sentence('~w is at most ~w', [At, Highest], Text)
    ;   claim(Change, Board, Text)
    ).

% Name the heights that stay or those that go, whichever are fewer.
narrowed_words(Board, Cell-Kept, Text) :-
    board_mask(Board, Cell, Before),
    Gone is Before /\ \ Kept,
    ( popcount(Gone) < popcount(Kept) -> Mask is \ Gone ; Mask = Kept ),
    claim(Cell-Mask, Board, Text).

line_words(Board, line(Line, Front, Back, Cells), Name, and(Clues), Positions) :-
    unit_name(Line, Name),
    cell_positions(Board, Cells, Positions),
    ( Line = row(_) -> Ends = [Front-left, Back-right] ; Ends = [Front-top, Back-bottom] ),
    findall(Text, ( member(Clue-Side, Ends), Clue > 0, sentence('~w from the ~w', [Clue, Side], Text) ), Clues).
