:- module(towers_steps, []).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module('../tutor/board').
:- use_module('../core/masks').
:- use_module('../core/words').
:- use_module(map).

/** <module> The techniques of tower defence: blocked sides and only shooters

The scene is map(Towers, Attackers), two terms of the records of map.pl.
tutor/board.pl describes the public predicates.
*/

:- public first_board/2, technique/2, deduction/5, contradiction/3, option/3,
          words/4, claim/3, cells/3, outcome/4.

first_board(Map, Board) :-
    survey(Map, TowerList, AttackerList),
    compound_name_arguments(Towers, towers, TowerList),
    compound_name_arguments(Attackers, attackers, AttackerList),
    range_mask(1, 4, Any),
    findall(Any, member(_, TowerList), Masks),
    new_board(Masks, map(Towers, Attackers), Board).

technique(blocked_side, easy).
technique(only_shooter, easy).
technique(last_shooter, medium).

deduction(blocked_side, Tower-Side, Board, [Tower-Mask], blocked(Tower, Side, Target)) :-
    target(Board, Tower, Side, Target),
    opposite(Side, Other),
    cannon(Other, Mask),
    is_news(Board, Tower-Mask).
deduction(only_shooter, Attacker, Board, [Tower-Mask], only_shooter(At, Tower, Side)) :-
    shooters(Board, Attacker, At, [Tower-Side]),
    cannon(Side, Mask),
    is_news(Board, Tower-Mask).
deduction(last_shooter, Attacker, Board, [Tower-Mask], last_shooter(At, Tower, Side, Turned)) :-
    shooters(Board, Attacker, At, Shooters),
    select(Tower-Side, Shooters, [Turned]),
    \+ may_fire(Board, Turned),
    cannon(Side, Mask),
    is_news(Board, Tower-Mask).

contradiction(tower(Tower), Board, boxed_in(Tower, Target1, Target2)) :-
    arg(3, Board, map(Towers, _)),
    arg(Tower, Towers, tower(_, Left, Right, Up, Down)),
    once(( member(Target1-Target2, [Left-Right, Up-Down]), Target1 > 0, Target2 > 0 )).
contradiction(attacker(Attacker), Board, out_of_reach(At, Shooters)) :-
    shooters(Board, Attacker, At, Shooters),
    \+ ( member(Shooter, Shooters), may_fire(Board, Shooter) ).
contradiction(aim(Tower), Board, torn(Tower)) :-
    board_mask(Board, Tower, 0).

target(board(_, _, map(Towers, _)), Tower, Side, Target) :-
    arg(Tower, Towers, tower(_, Left, Right, Up, Down)),
    member(Side-Target, [left-Left, right-Right, up-Up, down-Down]),
    Target > 0.

shooters(board(_, _, map(_, Attackers)), Attacker, At, Shooters) :-
    arg(Attacker, Attackers, attacker(At, Across, Along)),
    ( shooter(row, Across, Tower1, Side1) -> Found = [Tower1-Side1|More] ; Found = More ),
    ( shooter(column, Along, Tower2, Side2) -> More = [Tower2-Side2] ; More = [] ),
    Shooters = Found.

may_fire(Board, Tower-Side) :-
    board_mask(Board, Tower, Mask),
    cannon(Side, Firing),
    Mask /\ Firing =\= 0.

opposite(left, right).
opposite(right, left).
opposite(up, down).
opposite(down, up).

option(Board, Tower, Tower-Mask) :-
    cannon(Side, Mask),
    may_fire(Board, Tower-Side),
    is_news(Board, Tower-Mask).

words(blocked(Tower, Side, Target), Board, Text, [At, Victim]) :-
    maplist(position(Board), [Tower, Target], [At, Victim]),
    opposite(Side, Other),
    sentence('firing ~w, the tower at ~w would hit the tower at ~w, so it fires ~w', [Side, At, Victim, Other], Text).
words(only_shooter(Attacker, Tower, Side), Board, Text, [At, Attacker]) :-
    position(Board, Tower, At),
    sentence('only the tower at ~w can safely hit the attacker at ~w, so it fires ~w', [At, Attacker, Side], Text).
words(last_shooter(Attacker, Tower, Side, Turned-Away), Board, Text, [At, Attacker, TurnedAt]) :-
    maplist(position(Board), [Tower, Turned], [At, TurnedAt]),
    sentence('the tower at ~w cannot fire ~w, so the tower at ~w fires ~w to hit the attacker at ~w',
             [TurnedAt, Away, At, Side, Attacker], Text).
words(boxed_in(Tower, Target1, Target2), Board, Text, Positions) :-
    maplist(position(Board), [Tower, Target1, Target2], Positions),
    sentence('the tower at ~w has no safe aim: it would hit the tower at ~w or the one at ~w', Positions, Text).
words(out_of_reach(Attacker, Shooters), Board, Text, [Attacker|Positions]) :-
    maplist(turned_words(Board), Shooters, Positions, Excuses),
    (   Shooters == []
    ->  sentence('no tower can safely hit the attacker at ~w', [Attacker], Text)
    ;   sentence('nothing can hit the attacker at ~w, as ~w', [Attacker, and(Excuses)], Text)
    ).
words(torn(Tower), Board, Text, [At]) :-
    position(Board, Tower, At),
    sentence('the tower at ~w would have to fire in opposite directions', [At], Text).

turned_words(Board, Tower-Side, At, Text) :-
    position(Board, Tower, At),
    sentence('the tower at ~w cannot fire ~w', [At, Side], Text).

claim(Tower-Mask, Board, Text) :-
    position(Board, Tower, At),
    once(( cannon(Side, Firing), Mask /\ Firing =:= Firing )),
    sentence('the tower at ~w fires ~w', [At, Side], Text).

position(board(_, _, map(Towers, _)), Tower, At) :-
    arg(Tower, Towers, tower(At, _, _, _, _)).

cells(Board, Tower, [At]) :-
    position(Board, Tower, At).

outcome(Map, _, Digits, Aimed) :-
    aimed_map(Map, Digits, Aimed).
