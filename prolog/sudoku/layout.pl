:- module(sudoku_layout, [sudoku_parts/3]).
:- use_module(library(error)).
:- use_module('../core/grid').
:- use_module('../latin/square').

/** <module> The two ways to write a Sudoku

A Sudoku is its rows of givens (latin/square.pl). If its boxes are not the
usual ones, it is boxes(Height, Width, Rows).
*/

%!  sudoku_parts(+Puzzle, -Givens, -Box) is det.
%
%   Puzzle has these Givens, and boxes of the size box(Height, Width). Throws
%   an error if it is malformed.

sudoku_parts(Puzzle, Givens, box(Height, Width)) :-
    (   nonvar(Puzzle),
        Puzzle = boxes(Height, Width, Givens)
    ->  must_be_square(Givens),
        must_be(list(positive_integer), [Height, Width]),
        length(Givens, Size),
        (   Height * Width =:= Size
        ->  true
        ;   domain_error(box_of_size(Size), Height * Width)
        )
    ;   Givens = Puzzle,
        must_be_square(Givens),
        length(Givens, Size),
        box_shape(Size, Height, Width)
    ).
