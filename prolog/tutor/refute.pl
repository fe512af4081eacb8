:- module(tutor_refute, [supposition/2, undecided/2, shortest_refutation/3, direct_proof/3]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(pairs)).
:- use_module(library(solution_sequences)).
:- use_module(board).
:- use_module(moves).

/** <module> Proof by contradiction

To refute a supposition, we make it and follow the techniques until the board
is impossible. The search is breadth first: each round makes all the easy moves
that the round before it allows. Afterwards we drop every move that the
contradiction does not need.
*/

%!  undecided(+Board, -I:integer) is nondet.
%
%   Unknown I has several candidates. Those with the fewest come first.

undecided(Board, I) :-
    findall(Count-Unknown,
            (   board_mask(Board, Unknown, Mask),
                Count is popcount(Mask),
                Count > 1
            ),
            Counted),
    keysort(Counted, Sorted),
    member(_-I, Sorted).

%!  supposition(+Board, -Change) is nondet.
%
%   Change is something that could be supposed on Board.

supposition(Board, Change) :-
    board_steps(Board, Module),
    undecided(Board, I),
    Module:option(Board, I, Change).

%!  shortest_refutation(+Board, +Suppositions:list, -Move) is semidet.
%
%   Move refutes one of Suppositions, on a Board where no technique applies.
%   Of those that fail in the fewest rounds, it takes one with few moves.

shortest_refutation(Board, Suppositions, move(contradiction, Shortest)) :-
    foldl(keep_quickest(Board), Suppositions, 200-[], _-Quickest),
    reverse(Quickest, InOrder),
    shortest_first(InOrder, Promising),
    findall(Trimmed, limit(4, ( member(Refutation, Promising), trim(Board, Refutation, Trimmed) )), Short),
    shortest_first(Short, [Shortest|_]).

% This is branch and bound: a supposition gets no more rounds than the quickest so far took.
keep_quickest(Board, Supposed, Bound0-Quickest0, Bound-Quickest) :-
    (   findall(Rounds-refutation(Supposed, Moves, Place),
                (   focus_on_changes(Board),
                    make_changes(Board, [Supposed]),
                    rounds(Board, Bound0, Rounds, Moves, Place)
                ),
                [Bound-Refutation])
    ->  (   Bound < Bound0
        ->  Quickest = [Refutation]
        ;   Quickest = [Refutation|Quickest0]
        )
    ;   Bound = Bound0,
        Quickest = Quickest0
    ).

% After so many Rounds, and at most Bound, Moves have led to a contradiction at Place.
rounds(Board, Bound, Rounds, Moves, Place) :-
    (   contradiction_at(Board, Place, _)
    ->  Rounds = 0,
        Moves = []
    ;   Bound > 0,
        round(Board, Round),
        make_moves(Board, Round, Made),
        append(Made, Later, Moves),
        Fewer is Bound - 1,
        rounds(Board, Fewer, LaterRounds, Later, Place),
        Rounds is LaterRounds + 1
    ).

round(Board, Moves) :-
    findall(Move, technique_move(Board, easy, Move), Easy),
    (   Easy == []
    ->  easiest_moves(Board, [medium], Moves)
    ;   Moves = Easy
    ).

shortest_first(Refutations, Sorted) :-
    map_list_to_pairs(move_count, Refutations, Counted),
    keysort(Counted, ByCount),
    pairs_values(ByCount, Sorted).

move_count(refutation(_, Moves, _), Count) :-
    length(Moves, Count).

trim(Board, refutation(Supposed, Moves, Place), refutation(Supposed, Needed, Place)) :-
    make_changes(Board, [Supposed]),
    needed_moves(Board, Moves, contradiction_at(Board, Place, _), Needed).

%!  direct_proof(+Board, -Moves:list, -Place) is semidet.
%
%   Moves lead to a contradiction at Place, with nothing supposed. Board is left as it was.

direct_proof(Board, Needed, Place) :-
    findall(Moves-At, rounds(Board, 1000, _, Moves, At), [All-Place]),
    needed_moves(Board, All, contradiction_at(Board, Place, _), Needed).
