% Diagonal Sudoku: both long diagonals also hold each value once.
%     pysolve sudoku --with diagonal.pl PUZZLE
:- use_module(library(clpfd)).

constraints(Rows) :-
    reverse(Rows, Upwards),
    distinct_diagonal(Rows),
    distinct_diagonal(Upwards).

distinct_diagonal(Rows) :-
    length(Rows, Size),
    numlist(1, Size, Columns),
    maplist(nth1, Columns, Rows, Diagonal),
    all_distinct(Diagonal).
