:- module(tutor_refute, [moves_to_contradiction/4, needed_moves/4, make_move/5]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(board).

/** <module> Short proofs that a board is impossible

Run the techniques until they meet a contradiction, then drop every move that
the contradiction does not need.
*/

%!  moves_to_contradiction(+Steps, +Board, +Rounds:integer, -Proof) is semidet.
%
%   Proof is proof(RoundsLeft, Moves, Place): within that many Rounds of
%   techniques, Moves lead to a contradiction at Place. Board is unchanged.

moves_to_contradiction(Steps, Board, Rounds, Proof) :-
    findall(proof(Left, Moves, Place), once(rounds(Steps, Board, Rounds, Left, Moves, Place)), [Proof]).

rounds(Steps, Board, Rounds, Left, Moves, Place) :-
    (   Steps:contradiction(Place, Board, _)
    ->  Left = Rounds,
        Moves = []
    ;   Rounds > 0,
        easiest(Steps, [easy, medium], Board, Round),
        include(try_move(Steps, Board), Round, Made),
        append(Made, Later, Moves),
        Fewer is Rounds - 1,
        rounds(Steps, Board, Fewer, Left, Later, Place)
    ).

try_move(Steps, Board, Move) :-
    make_move(Steps, Board, Move, _, _).

%!  make_move(+Steps, +Board, +Move, -Changes:list, -Because) is semidet.
%
%   Make Move on Board. Fails if it does not apply there.

make_move(Steps, Board, move(Name, Place), Changes, Because) :-
    once(Steps:deduction(Name, Place, Board, Changes, Because)),
    maplist(learn(Steps, Board), Changes).

%!  needed_moves(+Steps, +Board, +Proof, -Needed:list) is det.
%
%   Needed are moves of Proof that still lead to its contradiction. The last
%   is tested first, each on the board that the earlier ones left.

needed_moves(Steps, Board, proof(_, Moves, Place), Needed) :-
    needed(Moves, Steps, Board, Place, Needed).

needed([], _, _, _, []).
needed([Move|Moves], Steps, Board, Place, Needed) :-
    findall(After, ( try_move(Steps, Board, Move), needed(Moves, Steps, Board, Place, After) ), [Later]),
    findall(Made,
            (   include(try_move(Steps, Board), Later, Made),
                once(Steps:contradiction(Place, Board, _))
            ),
            Without),
    (   Without = [Needed]
    ->  true
    ;   Needed = [Move|Later]
    ).
