:- module(skyscrapers_reasons, [clue_words/4]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(pairs)).
:- use_module('../core/masks').
:- use_module('../core/words').
:- use_module('../latin/board').
:- use_module('../latin/square').
:- use_module('../latin/words').
:- use_module('../search/shrink').
:- use_module('../tutor/board').
:- use_module(lines).
:- use_module(orders).

/** <module> The sentences of the techniques that use the clues round the grid
*/

%!  clue_words(+Because, +Board, -Text:string, -Positions:list) is semidet.
%
%   Text gives the reason Because, which rests on Positions: a line, or the clues that cannot be met
%   and the cells that stand in their way.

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
clue_words(miscounted(View, Count), Board, Text, [At]) :-
    View = view(Side, Line, Clue, _),
    view_words(Board, View, _, At),
    unit_name(Line, Name),
    sentence('~w shows ~w from the ~w, but its clue is ~w', [Name, Count, Side, Clue], Text).
clue_words(no_order(Views), Board, Text, Positions) :-
    maplist(view_words(Board), Views, Clues, CluesAt),
    Views = [view(_, Line, Front, Cells)|Opposite],
    ( Opposite = [view(_, _, Back, _)] -> true ; Back = 0 ),
    unit_name(Line, Name),
    blocking_cells(Board, Front, Back, Cells, Blocking),
    maplist(cell_words(Board), Blocking, Claims),
    (   Blocking \== []
    ->  short_sentence([ '~w cannot show ~w when ~w'-[Name, and(Clues), and(Claims)],
                         'with the candidates that remain, ~w cannot show ~w'-[Name, and(Clues)]
                       ], Text)
    ;   Front =:= 1, Back =:= 1
    ->  sentence('~w cannot show ~w, as its tallest building cannot stand at both ends', [Name, and(Clues)], Text)
    ;   sentence('~w cannot show ~w, as only its tallest building is seen from both ends', [Name, and(Clues)], Text)
    ),
    cell_positions(Board, Blocking, BlockingAt),
    append(CluesAt, BlockingAt, Positions).
clue_words(crowded(Line, Cells), Board, Text, Positions) :-
    unit_name(Line, Name),
    blocking_cells(Board, 0, 0, Cells, Blocking),
    maplist(cell_words(Board), Blocking, Claims),
    short_sentence([ '~w cannot hold each height once when ~w'-[Name, and(Claims)],
                     'with the candidates that remain, ~w cannot hold each height once'-[Name]
                   ], Text),
    cell_positions(Board, Blocking, Positions).

view_words(Board, view(Side, Line, Clue, _), Text, At) :-
    grid_size(Board, Size),
    clue_position(Size, Side, Line, At),
    sentence('~w from the ~w', [Clue, Side], Text).

% The candidates of Blocking, as few of Cells as will do, leave no order that shows these clues. A height that
% is written in is easier to see than an open cell's candidates, so the open cells are dropped first.
blocking_cells(Board, Front, Back, Cells, Blocking) :-
    partition(is_open(Board), Cells, Open, Written),
    append(Open, Written, All),
    shrink(leave_no_order(Board, Front, Back, Cells), All, Needed),
    sort(Needed, Blocking).

leave_no_order(Board, Front, Back, Cells, Known) :-
    grid_size(Board, Size),
    findall(Mask,
            (   member(Cell, Cells),
                ( memberchk(Cell, Known) -> board_mask(Board, Cell, Mask) ; range_mask(1, Size, Mask) )
            ),
            Masks),
    \+ has_order(Front, Back, Masks).

cell_words(Board, Cell, Text) :-
    board_mask(Board, Cell, Mask),
    (   is_open(Board, Cell)
    ->  cell_positions(Board, [Cell], [At]),
        mask_values(Mask, Heights),
        sentence('~w can only be ~w', [At, or(Heights)], Text)
    ;   claim(Cell-Mask, Board, Text)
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
