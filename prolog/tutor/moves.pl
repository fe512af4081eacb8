:- module(tutor_moves,
          [ technique_move/3,
            easiest_moves/3,
            move_changes/4,
            sequels/3,
            make_changes/2,
            make_move/2,
            make_moves/3,
            contradiction_at/3,
            opposite/2,
            needed_moves/4
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(pairs)).
:- use_module('../search/shrink').
:- use_module(board).

/** <module> Moves: one use of one technique

A move is move(Technique, Place). The Place says where the technique applies,
in a form that is the technique's own. A move holds no conclusions: they are
worked out again each time it is made. So a move can be tried on a board that
knows less, and it fails there if it needed what is missing.

Some moves are so plain that a player takes them for part of the board: a new
bridge closes the ways that it crosses. These are the sequels of a change, and
are made along with it. So no later step counts what the player can see is gone.

Two moves belong to no puzzle:

    move(contradiction, refutation(Supposed, Moves, Place))
        After the change Supposed, Moves lead to a contradiction at Place.
    move(guess, guess(Change, Why))
        Change is made without a proof. Why is `several` if the board has
        solutions both with it and without, and otherwise `stuck`.
*/

:- meta_predicate needed_moves(+, +, 0, -).

%!  technique_move(+Board, +Level:atom, -Move) is nondet.
%
%   Move applies on Board, and its technique is of that Level. The easiest comes first.

technique_move(Board, Level, move(Name, Place)) :-
    board_steps(Board, Module),
    Module:technique(Name, Level),
    Module:deduction(Name, Place, Board, _, _).

%!  easiest_moves(+Board, +Levels:list(atom), -Moves:list) is semidet.
%
%   Moves use the easiest technique of those Levels that applies. An easy
%   technique gives all its moves at once. A harder one gives only its first,
%   because after that an easy one may do.

easiest_moves(Board, Levels, Moves) :-
    board_steps(Board, Module),
    Module:technique(Name, Level),
    memberchk(Level, Levels),
    Move = move(Name, Place),
    (   Level == easy
    ->  findall(Move, Module:deduction(Name, Place, Board, _, _), Moves),
        Moves \== []
    ;   Module:deduction(Name, Place, Board, _, _),
        Moves = [Move]
    ),
    !.

%!  move_changes(+Board, +Move, -Changes:list, -Because) is semidet.
%
%   Move would make Changes, for the reason Because. Fails if it does not apply.

move_changes(Board, move(Name, Place), Changes, Because) :-
    (   Name == guess
    ->  Place = guess(Change, _),
        Changes = [Change],
        Because = Place
    ;   Name == contradiction
    ->  Place = refutation(Supposed, Moves, Ending),
        \+ \+ ( make_changes(Board, [Supposed]),
                make_moves(Board, Moves, _),
                contradiction_at(Board, Ending, _)
              ),
        opposite(Supposed, Change),
        is_news(Board, Change),
        Changes = [Change],
        Because = Place
    ;   board_steps(Board, Module),
        once(Module:deduction(Name, Place, Board, Changes, Because))
    ).

%!  opposite(+Change, -Opposite) is det.
%
%   Opposite rules out just what Change keeps.

opposite(Change, I-Others) :-
    change_mask(Change, I, Mask),
    Others is \ Mask.

%!  sequels(+Board, +Changes:list, -Moves:list) is det.
%
%   Moves may apply as soon as Changes are made. Board is the one before them.

sequels(Board, Changes, Moves) :-
    board_steps(Board, Module),
    findall(move(Name, Place), ( member(Change, Changes), Module:sequel(Board, Change, Name, Place) ), Moves).

%!  make_changes(+Board, +Changes:list) is det.
%
%   Make Changes on Board, and then their sequels.

make_changes(Board, Changes) :-
    sequels(Board, Changes, Sequels),
    maplist(learn(Board), Changes),
    make_moves(Board, Sequels, _).

%!  make_move(+Board, +Move) is semidet.
%
%   Make Move on Board. Fails if it does not apply there.

make_move(Board, Move) :-
    move_changes(Board, Move, Changes, _),
    make_changes(Board, Changes).

%!  make_moves(+Board, +Moves:list, -Made:list) is det.
%
%   Make Moves in order. Made leaves out those that did not apply at their turn.

make_moves(Board, Moves, Made) :-
    include(make_move(Board), Moves, Made).

%!  contradiction_at(+Board, ?Place, -Because) is semidet.
%
%   Board is impossible at Place, for the reason Because.

contradiction_at(Board, Place, Because) :-
    board_steps(Board, Module),
    once(Module:contradiction(Place, Board, Because)).

%!  needed_moves(+Board, +Moves:list, :Goal, -Needed:list) is det.
%
%   Goal is true once Moves are made on Board. Needed is a part of Moves that
%   still makes it true. Board is left as it was.

needed_moves(Board, Moves, Goal, Needed) :-
    findall(Number-Move, nth1(Number, Moves, Move), Numbered),
    reverse(Numbered, LatestFirst),
    shrink(suffices(Board, Goal), LatestFirst, Kept),
    in_order(Kept, Needed).

suffices(Board, Goal, Numbered) :-
    in_order(Numbered, Moves),
    make_moves(Board, Moves, _),
    call(Goal).

in_order(Numbered, Moves) :-
    keysort(Numbered, Sorted),
    pairs_values(Sorted, Moves).
