% Anti-knight Sudoku: two cells that are a knight's move apart differ.
%     pysolve sudoku --with anti_knight.pl PUZZLE
:- use_module(library(clpfd)).

constraints(Rows) :-
    findall(From-To, knights_move(Rows, From, To), Moves),
    maplist(differ(Rows), Moves).

knights_move(Rows, (R, C), (R2, C2)) :-
    cell(Rows, (R, C), _),
    member(Down-Right, [1-2, 2-1, 1-(-2), 2-(-1)]),
    R2 is R + Down, C2 is C + Right, C2 > 0,
    cell(Rows, (R2, C2), _).

differ(Rows, From-To) :- cell(Rows, From, A), cell(Rows, To, B), A #\= B.

cell(Rows, (R, C), Cell) :- nth1(R, Rows, Row), nth1(C, Row, Cell).
