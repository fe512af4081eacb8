:- module(hashi_draft, [random_hashi/3]).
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

The sea is sea(Size, Cells), where a cell is unbound, `island` or `bridge`.
Bridges are [[Row1, Column1], [Row2, Column2], Count], as in a solution.
*/

%!  random_hashi(+Size:integer, +Difficulty, -Grid) is semidet.
%
%   Grid is Size x Size and has exactly one solution. May fail.

random_hashi(Size, Difficulty, Grid) :-
    Area is Size * Size,
    compound_name_arity(Cells, cells, Area),
    Sea = sea(Size, Cells),
    random_between(1, Size, Row),
    random_between(1, Size, Column),
    cell(Sea, [Row, Column], island),
    Tries is 3 * Area,
    grow(Tries, Sea, [[Row, Column]], Pairs),
    Pairs \== [],
    single_share(Difficulty, Size, Share),
    maplist(with_count(Share), Pairs, Bridges),
    Changes is 2 * Size,
    make_unique(Changes, Size, Bridges, Grid).

% Double bridges leave an island less choice. A large grid needs many to be easy throughout.
single_share(Difficulty, Size, Share) :-
    (   Difficulty == easy
    ->  Share is min(0.5, 5 / Size)
    ;   Share is min(0.5, 15 / Size)
    ).

with_count(Share, First-Second, [First, Second, Count]) :-
    ( maybe(Share) -> Count = 1 ; Count = 2 ).

cell(sea(Size, Cells), [Row, Column], Content) :-
    Row >= 1, Row =< Size, Column >= 1, Column =< Size,
    Index is (Row - 1) * Size + Column,
    arg(Index, Cells, Content).

grow(Tries, Sea, Islands, Bridges) :-
    (   Tries =:= 0
    ->  Bridges = []
    ;   Left is Tries - 1,
        (   new_bridge(Sea, Islands, More, Bridge)
        ->  Bridges = [Bridge|Others],
            grow(Left, Sea, More, Others)
        ;   grow(Left, Sea, Islands, Bridges)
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

numbers(Size, Bridges, Grid) :-
    Area is Size * Size,
    findall(0, between(1, Area, _), Zeros),
    compound_name_arguments(Cells, cells, Zeros),
    maplist(count_ends(Size, Cells), Bridges),
    compound_name_arguments(Cells, _, Numbers),
    rows_of(Size, Numbers, Grid).

count_ends(Size, Cells, [From, To, Count]) :-
    maplist(add(Size, Cells, Count), [From, To]).

add(Size, Cells, Count, [Row, Column]) :-
    index_position(Size, Index, (Row, Column)),
    arg(Index, Cells, Before),
    After is Before + Count,
    setarg(Index, Cells, After).
