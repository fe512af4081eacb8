:- module(tutor_clash, [suspect_clues/3]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(pairs)).
:- use_module(library(solution_sequences)).
:- use_module('../core/parts').
:- use_module('../search/shrink').
:- use_module(moves).

/** <module> The clues that a player would blame for an impossible puzzle

An impossible puzzle has many minimal conflicts, and most take a long proof. So
we first look for a clash: a rule that the clues break as they stand, like two
5s in a row, or else after one round of easy moves, like two 1s on one side of a
Skyscrapers puzzle.
*/

%!  suspect_clues(+Kind, +Puzzle, -Suspects:list) is det.
%
%   Suspects are clues of the impossible Puzzle that cannot hold together. They
%   are those of the smallest of its first few clashes, or all if it has none.

suspect_clues(Kind, Puzzle, Suspects) :-
    puzzle_part(Kind, clues, Module),
    Module:clues(Puzzle, All),
    (   member(Rounds, [0, 1]),
        findall(Place, limit(5, clash(Kind, Puzzle, Rounds, All, Place)), Places),
        Places \== []
    ->  maplist(clues_behind(Kind, Puzzle, Rounds, All), Places, Clashes),
        sort(0, @>, Clashes, LatestFirst),          % Among equals the later clues stay, as in shrink/3.
        map_list_to_pairs(length, LatestFirst, Sized),
        keysort(Sized, [_-Suspects|_])
    ;   Suspects = All
    ).

clues_behind(Kind, Puzzle, Rounds, All, Place, Clues) :-
    shrink(clash_at(Kind, Puzzle, Rounds, Place), All, Clues).

clash_at(Kind, Puzzle, Rounds, Place, Clues) :-
    clash(Kind, Puzzle, Rounds, Clues, Place).

% With only these Clues, and after 0 or 1 Rounds of easy moves, a rule is plainly broken at Place.
clash(Kind, Puzzle, Rounds, Clues, Place) :-
    puzzle_part(Kind, clues, CluesModule),
    puzzle_part(Kind, steps, Module),
    msort(Clues, InOrder),
    CluesModule:with_clues(Puzzle, InOrder, Lesser),
    Module:first_board(Lesser, Board),
    findall(Move, ( Rounds =:= 1, technique_move(Board, easy, Move) ), Moves),
    make_moves(Board, Moves, _),
    Module:contradiction(Place, Board, _),
    Module:is_plain(Place).
