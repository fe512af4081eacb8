% Handed out to the students. A board is a list of rows. A cell is star, dot, or unbound while it is undecided.

%!  cell(+Board, ?Position, ?Cell) is nondet.
%   Cell is at Position, which is (Row, Column) from 1.
cell(Board, (Row, Column), Cell) :-
    nth1(Row, Board, Cells),
    nth1(Column, Cells, Cell).
