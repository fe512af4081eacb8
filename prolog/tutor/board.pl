:- module(tutor_board,
          [ new_board/4,
            board_steps/2,
            board_masks/2,
            board_written/2,
            board_scene/2,
            board_mask/3,
            written_value/3,
            is_open/2,
            is_news/2,
            change_mask/3,
            holds_in/2,
            learn/2,
            overwrite/2,
            set_candidates/3,
            forget_changes/1,
            changes_since/2,
            focus_on_changes/1,
            focus/2
          ]).
:- use_module(library(lists)).
:- use_module(library(pairs)).
:- use_module(library(record)).
:- use_module('../core/masks', [mask_value/2]).
:- use_module('../core/records').
:- set_prolog_flag(optimise, true).

/** <module> What a person knows about a puzzle

A board is the sheet of paper of a person who solves a puzzle. The puzzle's
unknowns are numbered from 1. Each has candidates, the values that are still
possible, which are kept as a mask (core/masks.pl).

A change to the board is one of two terms:

    I-Mask     unknown I keeps only those candidates that are in Mask
    I=Value    Value is written in for unknown I

The board is changed in place, with setarg/3, so backtracking undoes a change.
That is how the tutor tries something out.
*/

:- record board(steps,                % the module that has the puzzle's techniques
                masks,                % a term with the candidates of each unknown
                written,              % a term whose argument I is bound once unknown I is written in
                scene,                % whatever else the puzzle's techniques need
                trail,                % I-OldMask for each recent change, the latest first
                scope).               % where techniques look: `everywhere`, or near the `trail`

goal_expansion(Goal, Inlined) :-
    inline_accessor(tutor_board, Goal, Inlined).

%!  board_steps(+Board, -Module:atom) is det.
%
%   Module has the puzzle's techniques. core/protocol.pl lists its predicates.

%!  board_masks(+Board, -Masks:compound) is det.
%
%   Argument I of Masks holds the candidates of unknown I.

%!  board_written(+Board, -Values:compound) is det.
%
%   Argument I of Values is bound if a value is written in for unknown I.

%!  board_scene(+Board, -Scene) is det.
%
%   Scene is the term that the puzzle gave to new_board/4.

%!  new_board(+Module:atom, +Masks:list(integer), +Scene, -Board) is det.
%
%   Board has these candidates, and nothing written in.

new_board(Module, List, Scene, Board) :-
    compound_name_arguments(Masks, masks, List),
    compound_name_arity(Masks, _, Count),
    compound_name_arity(Written, written, Count),
    make_board([steps(Module), masks(Masks), written(Written), scene(Scene), trail([]), scope(everywhere)],
               Board).

%!  board_mask(+Board, ?I:integer, -Mask:integer) is nondet.
%
%   Mask holds the candidates of unknown I.

board_mask(Board, I, Mask) :-
    board_masks(Board, Masks),
    arg(I, Masks, Mask).

%!  written_value(+Board, ?I:integer, ?Value:integer) is nondet.
%
%   Value is written in for unknown I.

written_value(Board, I, Value) :-
    board_written(Board, Written),
    arg(I, Written, Known),
    nonvar(Known),
    Value = Known.

%!  is_open(+Board, +I:integer) is semidet.
%
%   No value is written in for unknown I.

is_open(Board, I) :-
    \+ written_value(Board, I, _).

%!  is_news(+Board, +Change) is semidet.
%
%   Board does not know Change yet.

is_news(Board, Change) :-
    (   Change = I-Kept
    ->  board_mask(Board, I, Mask),
        Mask /\ Kept =\= Mask
    ;   Change = (I=_),
        is_open(Board, I)
    ).

%!  change_mask(+Change, -I:integer, -Mask:integer) is det.
%
%   Change leaves unknown I within Mask.

change_mask(I-Mask, I, Mask).
change_mask(I=Value, I, Mask) :-
    Mask is 1 << Value.

%!  holds_in(+Solution:compound, +Change) is semidet.
%
%   Change is true of Solution, whose arguments are the values of the unknowns.

holds_in(Solution, Change) :-
    change_mask(Change, I, Mask),
    arg(I, Solution, Value),
    mask_value(Mask, Value).

%!  learn(+Board, +Change) is det.
%
%   Make Change. If the candidates do not allow it, the unknown is left with
%   none, which the puzzle then reports as a contradiction.

learn(Board, Change) :-
    change_mask(Change, I, Kept),
    board_mask(Board, I, Before),
    Mask is Before /\ Kept,
    set_candidates(Board, I, Mask),
    (   Change = (I=Value),
        Mask =\= 0
    ->  board_written(Board, Written),
        arg(I, Written, Value),
        board_steps(Board, Module),
        Module:written(Board, I, Value)
    ;   true
    ).

%!  overwrite(+Board, +Change) is det.
%
%   Make Change even if the candidates do not allow it, as a player can.

overwrite(Board, Change) :-
    change_mask(Change, I, Kept),
    board_mask(Board, I, Before),
    (   Before /\ Kept =:= 0
    ->  set_candidates(Board, I, Kept)
    ;   true
    ),
    learn(Board, Change).

%!  set_candidates(+Board, +I:integer, +Mask:integer) is det.
%
%   The candidates of unknown I become Mask, and the trail records the old ones.

set_candidates(Board, I, Mask) :-
    board_masks(Board, Masks),
    arg(I, Masks, Before),
    setarg(I, Masks, Mask),
    board_trail(Board, Trail),
    set_trail_of_board([I-Before|Trail], Board).

%!  forget_changes(+Board) is det.
%
%   Empty the trail, so that changes_since/2 counts from now.

forget_changes(Board) :-
    set_trail_of_board([], Board).

%!  changes_since(+Board, -Olds:list(pair)) is det.
%
%   Olds has I-Mask for each unknown that has changed since forget_changes/1,
%   with the candidates that it had then.

changes_since(Board, Olds) :-
    board_trail(Board, Trail),
    reverse(Trail, OldestFirst),
    sort(1, @<, OldestFirst, Olds).

%!  focus_on_changes(+Board) is det.
%
%   From now on, techniques need to look only near the unknowns that change.
%   That is enough once no technique applies anywhere on Board.

focus_on_changes(Board) :-
    forget_changes(Board),
    set_scope_of_board(trail, Board).

%!  focus(+Board, -Unknowns:list(integer)) is semidet.
%
%   Unknowns have changed since focus_on_changes/1. Fails if that was not called.

focus(Board, Unknowns) :-
    board_scope(Board, trail),
    board_trail(Board, Trail),
    pairs_keys(Trail, Changed),
    sort(Changed, Unknowns).
