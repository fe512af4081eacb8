:- module(skyscrapers_steps, []).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(ordsets)).
:- use_module('../core/grid').
:- use_module('../core/masks').
:- use_module('../latin/board').
:- use_module('../latin/steps').
:- use_module('../latin/words').
:- use_module('../tutor/board').
:- use_module(lines).
:- use_module(orders).
:- use_module(reasons).
:- set_prolog_flag(optimise, true).

/** <module> The techniques of Skyscrapers: edge clues, what a line's clues allow, and those of any Latin square

The board's extra part is city(Views, Lines, Recent). There is a view(Side, Line, Clue,
Cells) for each clue, with the cells as they are met from that side. There is a
line(Line, Front, Back, Cells) for each row or column that has a clue at either end.
Recent holds the last result of supported/3 for each row, and then each column.

core/protocol.pl describes the public predicates. Those that are not defined
here are imported from latin/steps.pl and latin/words.pl.
*/

:- public first_board/2, technique/2, deduction/5, contradiction/3, words/4, outcome/4.

first_board(skyscrapers(Clues, Givens), Board) :-
    length(Givens, Size),
    findall(view(Side, Line, Clue, Cells),
            (   nth1(Index, Clues, Clue),
                integer(Clue),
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
    LineCount is 2 * Size,
    findall(none, between(1, LineCount, _), Nothing),
    Recent =.. [recent|Nothing],
    latin_board(skyscrapers_steps, Givens, none, city(Views, Lines, Recent), Board).

line_cells(Size, Side, Line, Cells) :-
    line_positions(Size, Side, Line, Positions),
    maplist(index_position(Size), Cells, Positions).

technique(edge_clue, easy).
technique(hidden_single, easy).
technique(naked_single, easy).
technique(line_clues, medium).
technique(naked_pair, medium).
technique(hidden_pair, medium).
technique(naked_triple, tricky).
technique(hidden_triple, tricky).
technique(x_wing, tricky).
technique(xy_wing, tricky).
technique(swordfish, tricky).

deduction(Name, Place, Board, Changes, Because) :-
    (   Name == edge_clue
    ->  edge_clue(Place, Board, Changes, Because)
    ;   Name == line_clues
    ->  line_clues(Place, Board, Changes, Because)
    ;   latin_deduction(Name, Place, Board, Changes, Because)
    ).

% One clue alone limits the heights near its edge.
edge_clue(Side-Line, Board, Changes, edge(View, Changes)) :-
    grid_size(Board, Size),
    grid_extra(Board, city(Views, _, _)),
    % A supposition is made only once every edge clue has been used, and it cannot make one apply again.
    \+ focus(Board, _),
    View = view(Side, Line, Clue, Cells),
    member(View, Views),
    findall(Change, ( edge_change(Size, Clue, Cells, Change), is_news(Board, Change) ), Changes),
    Changes \== [].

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

% A candidate goes if it is in no order of the line's candidates that fits the line's clues.
line_clues(Line, Board, Changes, line(Clued, Changes)) :-
    grid_size(Board, Size),
    clued_line(Board, Line, Clued),
    supported(Board, Clued, Key),
    Clued = line(_, _, _, Cells),
    findall(Cell-Kept,
            (   nth0(Place, Cells, Cell),
                board_mask(Board, Cell, Mask),
                kept_heights(Size, Key, Place, Mask, Kept),
                Kept =\= Mask
            ),
            Changes),
    Changes \== [].

% Clued is the term for Line. Where the board has a focus, only the lines that it touches are tried.
clued_line(Board, Line, Clued) :-
    grid_extra(Board, city(_, Lines, _)),
    Clued = line(Line, _, _, Cells),
    (   focus(Board, Changed)
    ->  member(Clued, Lines),
        ord_intersect(Cells, Changed)
    ;   member(Clued, Lines)
    ).

contradiction(Place, Board, Because) :-
    latin_contradiction(Place, Board, Because).
contradiction(clues(Line, Sides), Board, Because) :-
    clued_line(Board, Line, Clued),
    \+ supported(Board, Clued, _),
    broken_clues(Board, Clued, Sides, Because).

% The line has no order that fits its clues. Those at Sides are to blame, and they are as few as can be.
broken_clues(Board, line(Line, _, _, Cells), Sides, Because) :-
    grid_extra(Board, city(Views, _, _)),
    findall(View, ( View = view(_, Line, _, _), member(View, Views) ), Own),
    (   convlist(broken_view(Board), Own, Broken),
        Broken \== []
    ->  member(Sides-Because, Broken)
    ;   can_show(Board, 0, Cells)
    ->  maplist(arg(1), Own, Sides),
        Because = no_order(Own)
    ;   \+ breaks_plainly(Board, Cells),
        Sides = [],
        Because = crowded(Line, Cells)
    ).

broken_view(Board, View, [Side]-Because) :-
    View = view(Side, _, Clue, Cells),
    (   buildings_seen(Board, Cells, 0, Count)
    ->  Count =\= Clue,
        Because = miscounted(View, Count)
    ;   can_show(Board, 0, Cells),
        \+ can_show(Board, Clue, Cells),
        Because = no_order([View])
    ).

% Cells can hold each height once, and show Clue from their first end. A Clue of 0 asks for nothing.
can_show(Board, Clue, Cells) :-
    \+ breaks_plainly(Board, Cells),
    maplist(board_mask(Board), Cells, Masks),
    has_order(Clue, 0, Masks).

% Count of Cells are taller than Tallest and than all before them. Fails if that depends on a cell that is still open.
buildings_seen(Board, Cells, Tallest, Count) :-
    (   ( Cells == [] ; grid_size(Board, Tallest) )
    ->  Count = 0
    ;   Cells = [Cell|Behind],
        written_value(Board, Cell, Height),
        Taller is max(Tallest, Height),
        buildings_seen(Board, Behind, Taller, Later),
        Count is Later + sign(Taller - Tallest)
    ).

% Cells repeat a height or have no place for one, or one has no height left. latin_contradiction/3 tells those.
breaks_plainly(Board, Cells) :-
    (   convlist(written_value(Board), Cells, Heights),
        \+ is_set(Heights)
    ;   tally(Board, Cells, Written, Possible, _),
        \+ ( length(Cells, Size), popcount(Written \/ Possible) =:= Size )
    ;   member(Cell, Cells),
        board_mask(Board, Cell, 0)
    ),
    !.

words(Because, Board, Text, Figure) :-
    clue_words(Because, Board, Text, Figure).
words(Because, Board, Text, Figure) :-
    latin_words(Because, Board, Text, Figure).

outcome(skyscrapers(_, Givens), _, Values, Rows) :-
    length(Givens, Size),
    rows_of(Size, Values, Rows).
