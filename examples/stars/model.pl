% Stars: put one star in each row and each column, so that no two touch. The model answer.
:- ensure_loaded(boards).

%!  around(+Board, +Position, -Positions) is det.
%   Positions are those of the cells that touch Position, in reading order.
around(Board, (Row, Column), Positions) :-
    findall((R, C), ( cell(Board, (R, C), _), touches((Row, Column), (R, C)) ), Positions).

touches((Row1, Column1), (Row2, Column2)) :-
    Down is abs(Row1 - Row2),
    Across is abs(Column1 - Column2),
    max(Down, Across) =:= 1.

%!  count_stars(+Cells, -Count) is det.
%   Count of the Cells are stars. An undecided cell stays so.
count_stars([], 0).
count_stars([Cell|Cells], Count) :-
    count_stars(Cells, Others),
    (   Cell == star
    ->  Count is Others + 1
    ;   Count = Others
    ).

%!  close_line(?Cells) is det.
%   If Cells has its star, the undecided ones become dots. If it has none and only one is undecided, that is the star.
close_line(Cells) :-
    count_stars(Cells, Stars),
    include(var, Cells, Open),
    close_line(Stars, Open).

close_line(0, [Cell]) :-
    !,
    Cell = star.
close_line(Stars, Open) :-
    Stars > 0,
    !,
    maplist(=(dot), Open).
close_line(_, _).

%!  place_star(?Board, +Position) is semidet.
%   Put a star at Position, and dots around it. Fails if a cell there is already the other thing.
place_star(Board, Position) :-
    cell(Board, Position, star),
    around(Board, Position, Positions),
    maplist(put_dot(Board), Positions).

put_dot(Board, Position) :-
    cell(Board, Position, dot).

%!  solve(?Board) is semidet.
%   Decide every cell. Any solution will do.
solve(Board) :-
    length(Board, Size),
    numlist(1, Size, Columns),
    fill_rows(Board, 1, Columns, Board).

fill_rows([], _, _, _).
fill_rows([Cells|Rows], Row, Columns, Board) :-
    select(Column, Columns, Free),
    place_star(Board, (Row, Column)),
    close_line(Cells),
    count_stars(Cells, 1),
    Next is Row + 1,
    fill_rows(Rows, Next, Free, Board).
