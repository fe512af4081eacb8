:- module(towers_map, [survey/3, cannon/2, shooter/4, aimed_map/3, replace_symbol/4, put_symbol/4]).
:- use_module(library(apply)).
:- use_module(library(error)).
:- set_prolog_flag(optimise, true).

/** <module> Who can shoot whom on a tower defence map

A map is a list of strings: T tower, n attacker, # wall, . or _ empty. Towers are
numbered from 1 in reading order, and 0 stands for a wall or the edge.

Walls and towers cut each row and column into stretches, ends(First, Last).
One sweep in reading order finds them all. The far end of a stretch stays an
unbound variable until the sweep meets it, and unification then tells everyone.
*/

%!  survey(+Map:list(string), -Towers:list, -Attackers:list) is det.
%
%   Towers are tower(Position, Left, Right, Up, Down), with the tower that a
%   shot each way would hit. Attackers are attacker(Position, Across, Along),
%   with the stretches of its row and its column.

survey(Map, Towers, Attackers) :-
    must_be(list(string), Map),
    (   Map = [First|_],
        string_length(First, Width),
        findall(ends(0, _), between(1, Width, _), Columns),
        rows(Map, 1, Columns, 0, FoundTowers, FoundAttackers)
    ->  Towers = FoundTowers,
        Attackers = FoundAttackers
    ;   domain_error(tower_defence_map, Map)
    ).

rows([], _, Columns, _, [], []) :-
    maplist(arg(2), Columns, Edges),
    maplist(=(0), Edges).
rows([Text|Texts], Row, Above, Count0, Towers, Attackers) :-
    string_codes(Text, Codes),
    cells(Codes, Above, Below, Row, 1, ends(0, _), Count0, Count, Towers, Towers1, Attackers, Attackers1),
    Next is Row + 1,
    rows(Texts, Next, Below, Count, Towers1, Attackers1).

% Above has the stretch of each column as it enters this row, and Below as it leaves.
% Across is the stretch of the row. Ts and As are difference lists of towers and attackers.
cells([], [], [], _, _, ends(_, 0), Count, Count, Ts, Ts, As, As).
cells([Code|Codes], [Along|Above], [Along1|Below], Row, Column, Across, Count0, Count, Ts0, Ts, As0, As) :-
    Next is Column + 1,
    (   ( Code == 0'. ; Code == 0'_ )
    ->  Along1 = Along,
        cells(Codes, Above, Below, Row, Next, Across, Count0, Count, Ts0, Ts, As0, As)
    ;   Code == 0'n
    ->  Along1 = Along,
        As0 = [attacker((Row, Column), Across, Along)|As1],
        cells(Codes, Above, Below, Row, Next, Across, Count0, Count, Ts0, Ts, As1, As)
    ;   Code == 0'#
    ->  Across = ends(_, 0),
        Along = ends(_, 0),
        Along1 = ends(0, _),
        cells(Codes, Above, Below, Row, Next, ends(0, _), Count0, Count, Ts0, Ts, As0, As)
    ;   Code == 0'T,
        Tower is Count0 + 1,
        Across = ends(Left, Tower),
        Along = ends(Up, Tower),
        Along1 = ends(Tower, Down),
        Ts0 = [tower((Row, Column), Left, Right, Up, Down)|Ts1],
        cells(Codes, Above, Below, Row, Next, ends(Tower, Right), Tower, Count, Ts1, Ts, As0, As)
    ).

%!  cannon(?Side:atom, ?Mask:integer) is nondet.
%
%   Mask holds the digits that fire to that Side: 1 is left and down, 2 right
%   and down, 3 right and up, 4 left and up.

cannon(left,  0b10010).
cannon(right, 0b01100).
cannon(up,    0b11000).
cannon(down,  0b00110).

%!  shooter(+Way:atom, +Stretch, -Tower:integer, -Side:atom) is semidet.
%
%   Tower can fire to Side along a Stretch of a `row` or a `column` without
%   hitting another. At most one can.

shooter(Way, ends(First, Last), Tower, Side) :-
    (   Last =:= 0
    ->  First > 0,
        Tower = First,
        ( Way == row -> Side = right ; Side = down )
    ;   First =:= 0,
        Tower = Last,
        ( Way == row -> Side = left ; Side = up )
    ).

%!  aimed_map(+Map:list(string), +Digits:list(integer), -Aimed:list(string)) is det.
%
%   Aimed is Map with each T replaced by the next of Digits.

aimed_map(Map, Digits, Aimed) :-
    foldl(aimed_row, Map, Aimed, Digits, []).

aimed_row(Text, Aimed, Digits0, Digits) :-
    split_string(Text, "T", "", [First|Others]),
    interleave(Others, Digits0, Digits, Parts),
    atomics_to_string([First|Parts], Aimed).

interleave([], Digits, Digits, []).
interleave([Text|Texts], [Digit|Digits0], Digits, [Digit, Text|Parts]) :-
    interleave(Texts, Digits0, Digits, Parts).

%!  replace_symbol(+Old:string, +New:string, +Row:string, -Replaced:string) is det.
%
%   Replaced is Row with New for every Old.

replace_symbol(Old, New, Text, Replaced) :-
    split_string(Text, Old, "", Parts),
    atomic_list_concat(Parts, New, Atom),
    atom_string(Atom, Replaced).

%!  put_symbol(+Positions:list, +Symbol:string, +Map, -Changed) is det.
%
%   Changed is Map with Symbol at each of Positions, which are in order.

put_symbol(Positions, Symbol, Map, Changed) :-
    foldl(put_in_row(Symbol), Map, Changed, 1-Positions, _).

put_in_row(Symbol, Text, Changed, Row-Positions0, Next-Positions) :-
    Next is Row + 1,
    pieces(Positions0, Row, Text, 0, Symbol, Pieces, Positions),
    atomics_to_string(Pieces, Changed).

pieces(Positions0, Row, Text, Done, Symbol, [Piece|Pieces], Positions) :-
    (   Positions0 = [(Row, Column)|Others]
    ->  Length is Column - 1 - Done,
        sub_string(Text, Done, Length, _, Piece),
        Pieces = [Symbol|More],
        pieces(Others, Row, Text, Column, Symbol, More, Positions)
    ;   sub_string(Text, Done, _, 0, Piece),
        Pieces = [],
        Positions = Positions0
    ).
