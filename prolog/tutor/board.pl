:- module(tutor_board, [new_board/3, board_mask/3, is_open/2, is_news/2, learn/3, change_mask/3, easiest/4]).
:- set_prolog_flag(optimise, true).

/** <module> What a person knows about a puzzle

A board is board(Masks, Written, Scene). Masks are the pencil marks, Written
has an argument bound for each value written in, and Scene is the puzzle's own.
A change is I-Mask, which keeps only those marks of unknown I, or I=Value.

A puzzle's steps module answers:

    first_board(+Puzzle, -Board)
    technique(?Name, ?Level)        easiest first; Level is `easy` or `medium`
    deduction(+Name, ?Place, +Board, -Changes, -Because)
    contradiction(?Place, +Board, -Because)
    written(+Board, +I, +Value)     rub out the marks that this rules out
    option(+Board, +I, -Change)     something to suppose about an open unknown
    words(+Because, +Board, -Text, -Cells)
    claim(+Change, +Board, -Text)
    cells(+Board, +I, -Cells)       where unknown I lies
    outcome(+Puzzle, +Steps, +Values, -Solution)

deduction/5 and contradiction/3 find their Place on backtracking, or look only
there if it is given.
*/

%!  new_board(+Masks:list(integer), +Scene, -Board) is det.
%
%   Board has these marks, and nothing written in.

new_board(List, Scene, board(Masks, Written, Scene)) :-
    compound_name_arguments(Masks, masks, List),
    compound_name_arity(Masks, _, Count),
    compound_name_arity(Written, written, Count).

%!  board_mask(+Board, ?I:integer, -Mask:integer) is nondet.
%
%   Mask holds the marks of unknown I.

board_mask(board(Masks, _, _), I, Mask) :-
    arg(I, Masks, Mask).

%!  is_open(+Board, +I:integer) is semidet.
%
%   No value is written in for unknown I.

is_open(board(_, Written, _), I) :-
    arg(I, Written, Value),
    var(Value).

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

%!  learn(+Steps:atom, +Board, +Change) is det.
%
%   Make Change, until backtracking. A value that the marks rule out leaves none.

learn(Steps, Board, Change) :-
    Board = board(Masks, Written, _),
    change_mask(Change, I, Kept),
    arg(I, Masks, Before),
    Mask is Before /\ Kept,
    setarg(I, Masks, Mask),
    (   Change = (I=Value),
        Mask =\= 0
    ->  arg(I, Written, Value),
        Steps:written(Board, I, Value)
    ;   true
    ).

%!  easiest(+Steps:atom, +Levels:list(atom), +Board, -Moves:list) is semidet.
%
%   Moves are the move(Technique, Place) terms of the easiest technique of
%   those Levels that has any: all of them if it is easy, and else the first.

easiest(Steps, Levels, Board, Moves) :-
    Steps:technique(Name, Level),
    memberchk(Level, Levels),
    Move = move(Name, Place),
    (   Level == easy
    ->  findall(Move, Steps:deduction(Name, Place, Board, _, _), Moves),
        Moves \== []
    ;   Steps:deduction(Name, Place, Board, _, _),
        Moves = [Move]
    ),
    !.
