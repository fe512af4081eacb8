:- module(latin_clues, [given_clues/2, with_givens/3, given_label/3, blank_rows/2, random_rows/4]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(random)).
:- use_module('../core/grid').
:- use_module('../core/masks').
:- use_module('../search/search').
:- use_module('../core/words').

/** <module> The givens of a Latin square as clues: given(Position, Value)

The Value of a cell with pencil marks is the list of its candidates.
*/

%!  given_clues(+Rows, -Clues:list) is det.
%
%   Clues are the givens of Rows, in reading order.

given_clues(Rows, Clues) :-
    findall(given((Row, Column), Value),
            ( nth1(Row, Rows, Cells), nth1(Column, Cells, Value), nonvar(Value), Value \== 0 ),
            Clues).

%!  with_givens(+Size:integer, +Clues:list, -Rows) is det.
%
%   Rows hold the givens among Clues, which are in order, and blanks.

with_givens(Size, Clues, Rows) :-
    positions(Size, Positions),
    foldl(given_at, Positions, Cells, Clues, _),
    rows_of(Size, Cells, Rows).

given_at(Position, Cell, Clues0, Clues) :-
    (   Clues0 = [given(Position, Value)|Others]
    ->  Cell = Value,
        Clues = Others
    ;   Cell = 0,
        Clues = Clues0
    ).

%!  given_label(+Clue, -Where, -Text:string) is semidet.
%
%   Where and Text name a given.

given_label(given(Position, Value), position(Position), Text) :-
    (   is_list(Value)
    ->  sentence('the candidates at ~w', [Position], Text)
    ;   sentence('the ~w at ~w', [value(Value), Position], Text)
    ).

%!  blank_rows(+Size:integer, -Rows) is det.
%
%   Rows have no givens.

blank_rows(Size, Rows) :-
    with_givens(Size, [], Rows).

%!  random_rows(+Solver, +Blank, +Size:integer, -Rows) is semidet.
%
%   Rows are a random solution of the puzzle Blank. A fifth of the cells get
%   random values, and search fills the rest.

random_rows(Solver, Blank, Size, Rows) :-
    solver_state(Solver, Blank, State),
    Area is Size * Size,
    Count is min(Area, max(Area // 5, Size + 1)),
    randseq(Count, Area, Cells),
    range_mask(1, Size, Any),
    maplist(fill_at_random(Solver, State, Any), Cells),
    once(search(Solver, State)),
    state_values(Solver, State, Values),
    rows_of(Size, Values, Rows).

fill_at_random(Solver, State, Any, Cell) :-
    mask_values(Any, Values),
    random_permutation(Values, Shuffled),
    once(( member(Value, Shuffled),
           Mask is 1 << Value,
           Solver:restrict(State, Cell, Mask)
         )).
