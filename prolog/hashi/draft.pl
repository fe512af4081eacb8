:- module(hashi_draft, [random_hashi/4, varied_hashi/5]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(random)).
:- use_module(library(solution_sequences)).
:- use_module('../core/grid').
:- use_module('../core/puzzles').
:- set_prolog_flag(optimise, true).

/** <module> A random Hashi puzzle with one solution

Grow a network from one island, each time by a bridge to a new island or, now
and then, to an old one. Then change bridges on which two solutions differ
until only one is left.

The sea is sea(Rows, Columns, Cells), where a cell is unbound, `island` or `bridge`.
Bridges are [[Row1, Column1], [Row2, Column2], Count], as in a solution.
*/

%!  random_hashi(+Rows:integer, +Columns:integer, +Difficulty, -Grid) is semidet.
%
%   Grid is Rows x Columns, has an island on each of its four edges, and has
%   exactly one solution. May fail.

random_hashi(Rows, Columns, Difficulty, Grid) :-
    new_sea(Rows, Columns, Sea),
    random_between(1, Rows, Row),
    random_between(1, Columns, Column),
    cell(Sea, [Row, Column], island),
    complete(Sea, [[Row, Column]], [], Difficulty, Grid).

%!  varied_hashi(+Rows:integer, +Columns:integer, +Difficulty, +Puzzle, -Grid) is semidet.
%
%   Grid is Puzzle after a few bridges of its solution are taken away, with the
%   islands that this cuts off, and the network has grown again. May fail.

varied_hashi(Rows, Columns, Difficulty, Puzzle, Grid) :-
    once(puzzle_solution(hashi, Puzzle, Bridges)),
    random_permutation(Bridges, [_, _|Others]),
    Others = [[Start, _, _]|_],
    joined_to([Start], Others, Islands, Kept),
    new_sea(Rows, Columns, Sea),
    maplist(build(Sea), Kept),
    complete(Sea, Islands, Kept, Difficulty, Grid).

new_sea(Rows, Columns, sea(Rows, Columns, Cells)) :-
    Area is Rows * Columns,
    compound_name_arity(Cells, cells, Area).

% Kept are those of Bridges that can be reached from Islands0, and Islands are their ends.
joined_to(Islands0, Bridges, Islands, Kept) :-
    partition(ends_among(Islands0), Bridges, Touching, Far),
    (   Touching == []
    ->  Islands = Islands0,
        Kept = []
    ;   findall(End, ( member([From, To, _], Touching), member(End, [From, To]) ), Ends),
        append(Ends, Islands0, All),
        sort(All, More),
        append(Touching, Later, Kept),
        joined_to(More, Far, Islands, Later)
    ).

ends_among(Islands, [From, To, _]) :-
    ( memberchk(From, Islands) -> true ; memberchk(To, Islands) ).

build(Sea, [[Row1, Column1], [Row2, Column2], _]) :-
    Down is sign(Row2 - Row1),
    Right is sign(Column2 - Column1),
    Length is Row2 - Row1 + Column2 - Column1 - 1,
    span(Length, Sea, [Row1, Column1], Down-Right, _),
    cell(Sea, [Row1, Column1], island),
    cell(Sea, [Row2, Column2], island).

% Grow the network that has these Islands and Old bridges into a puzzle.
complete(Sea, Islands, Old, Difficulty, Grid) :-
    Sea = sea(Rows, Columns, _),
    grow_to_edges(20, Sea, Islands, Pairs),
    Size is sqrt(Rows * Columns),
    single_share(Difficulty, Size, Share),
    maplist(with_count(Share), Pairs, New),
    append(Old, New, Bridges),
    Changes is Rows + Columns,
    make_unique(Changes, Rows-Columns, Bridges, Grid).

% Double bridges leave an island less choice. A large grid needs many to be easy throughout.
single_share(Difficulty, Size, Share) :-
    (   Difficulty == easy
    ->  Share is min(0.5, 5 / Size)
    ;   Share is min(0.5, 15 / Size)
    ).

with_count(Share, First-Second, [First, Second, Count]) :-
    ( maybe(Share) -> Count = 1 ; Count = 2 ).

cell(sea(Rows, Columns, Cells), [Row, Column], Content) :-
    Row >= 1, Row =< Rows, Column >= 1, Column =< Columns,
    Index is (Row - 1) * Columns + Column,
    arg(Index, Cells, Content).

% The network grows in spurts until it reaches all four edges. It fails if so many Spurts are not enough.
grow_to_edges(Spurts, Sea, Islands0, Bridges) :-
    Spurts > 0,
    Sea = sea(Rows, Columns, _),
    Tries is 3 * Rows * Columns,
    grow(Tries, Sea, Islands0, Islands, Grown),
    (   forall(member(Edge, [[1, _], [Rows, _], [_, 1], [_, Columns]]), memberchk(Edge, Islands))
    ->  Bridges = Grown
    ;   Left is Spurts - 1,
        grow_to_edges(Left, Sea, Islands, Later),
        append(Grown, Later, Bridges)
    ).

grow(Tries, Sea, Islands0, Islands, Bridges) :-
    (   Tries =:= 0
    ->  Islands = Islands0,
        Bridges = []
    ;   Left is Tries - 1,
        (   new_bridge(Sea, Islands0, More, Bridge)
        ->  Bridges = [Bridge|Others],
            grow(Left, Sea, More, Islands, Others)
        ;   grow(Left, Sea, Islands0, Islands, Bridges)
        )
    ).

new_bridge(Sea, Islands, More, First-Second) :-
    random_member(From, Islands),
    directions(Directions),
    random_member(Direction, Directions),
    random_between(1, 4, Length),
    span(Length, Sea, From, Direction, To),
    cell(Sea, To, Content),
    (   Content == island
    ->  maybe(1, 8),
        More = Islands
    ;   \+ touches_island(Sea, To),
        Content = island,
        More = [To|Islands]
    ),
    msort([From, To], [First, Second]).

directions([0-1, 1-0, 0-(-1), -1-0]).

touches_island(Sea, Position) :-
    directions(Directions),
    member(Direction, Directions),
    step(Position, Direction, Next),
    cell(Sea, Next, Content),
    Content == island.

% Cover Length cells of open water. To is the cell after them.
span(Length, Sea, From, Direction, To) :-
    step(From, Direction, Next),
    (   Length =:= 0
    ->  To = Next
    ;   cell(Sea, Next, Content),
        var(Content),
        Content = bridge,
        Rest is Length - 1,
        span(Rest, Sea, Next, Direction, To)
    ).

step([Row, Column], Down-Right, [NextRow, NextColumn]) :-
    NextRow is Row + Down,
    NextColumn is Column + Right.

% While there is a second solution, a bridge that it does not share changes between single and double.
make_unique(Tries, Size, Bridges, Grid) :-
    Tries > 0,
    numbers(Size, Bridges, Candidate),
    msort(Bridges, Ours),
    (   limit(2, puzzle_solution(hashi, Candidate, Other)),
        Other \== Ours
    ->  subtract(Ours, Other, Disputed),
        random_member([From, To, Count], Disputed),
        Changed is 3 - Count,
        selectchk([From, To, Count], Ours, [From, To, Changed], Next),
        Left is Tries - 1,
        make_unique(Left, Size, Next, Grid)
    ;   Grid = Candidate
    ).

% Each island of Grid has the number of Bridges that end at it.
numbers(Rows-Columns, Bridges, Grid) :-
    Area is Rows * Columns,
    findall(0, between(1, Area, _), Zeros),
    compound_name_arguments(Cells, cells, Zeros),
    maplist(count_ends(Columns, Cells), Bridges),
    compound_name_arguments(Cells, _, Numbers),
    rows_of(Columns, Numbers, Grid).

count_ends(Columns, Cells, [From, To, Count]) :-
    maplist(add(Columns, Cells, Count), [From, To]).

add(Columns, Cells, Count, [Row, Column]) :-
    index_position(Columns, Index, (Row, Column)),
    arg(Index, Cells, Before),
    After is Before + Count,
    setarg(Index, Cells, After).
