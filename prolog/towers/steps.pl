:- module(towers_steps, []).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module('../core/masks').
:- use_module('../core/words').
:- use_module('../tutor/board').
:- use_module(map).
:- set_prolog_flag(optimise, true).

/** <module> The techniques of tower defence: blocked sides and only shooters

An unknown is the digit of a tower. The board's scene is map(Towers, Attackers),
two terms whose arguments are the records of map.pl. core/protocol.pl describes
the public predicates.
*/

:- public first_board/2, technique/2, deduction/5, contradiction/3, option/3, entry_change/4,
          is_placement/2, words/4, claim/3, entry_name/3, misfit/4, cells/3, outcome/4.

first_board(Map, Board) :-
    survey(Map, TowerList, AttackerList),
    compound_name_arguments(Towers, towers, TowerList),
    compound_name_arguments(Attackers, attackers, AttackerList),
    range_mask(1, 4, Any),
    findall(Any, member(_, TowerList), Masks),
    new_board(towers_steps, Masks, map(Towers, Attackers), Board).

technique(blocked_side, easy).
technique(only_shooter, easy).
technique(last_shooter, medium).

% A tower that would hit another on one side fires to the opposite side.
deduction(blocked_side, Tower-Side, Board, [Tower-Mask], blocked(Tower, Side, Target)) :-
    target(Board, Tower, Side, Target),
    opposite(Side, Other),
    cannon(Other, Mask),
    is_news(Board, Tower-Mask).
% Only one tower can hit an attacker without hitting a tower.
deduction(only_shooter, Attacker, Board, [Tower-Mask], only_shooter(At, Tower, Side)) :-
    shooters(Board, Attacker, At, [Tower-Side]),
    cannon(Side, Mask),
    is_news(Board, Tower-Mask).
% Two towers could hit an attacker, but one of them is known to fire the other way.
deduction(last_shooter, Attacker, Board, [Tower-Mask], last_shooter(At, Tower, Side, Turned)) :-
    shooters(Board, Attacker, At, Shooters),
    select(Tower-Side, Shooters, [Turned]),
    \+ may_fire(Board, Turned),
    cannon(Side, Mask),
    is_news(Board, Tower-Mask).

contradiction(tower(Tower), Board, Because) :-
    tower(Board, Tower, tower(_, Left, Right, Up, Down)),
    (   member(Target1-Target2, [Left-Right, Up-Down]),
        Target1 > 0,
        Target2 > 0
    ->  Because = boxed_in(Tower, Target1, Target2)
    ;   target(Board, Tower, Side, Target),
        opposite(Side, Other),
        may_fire(Board, Tower-Side),
        \+ may_fire(Board, Tower-Other),
        Because = friendly_fire(Tower, Target)
    ).
contradiction(attacker(At), Board, out_of_reach(At, Shooters)) :-
    shooters(Board, _, At, Shooters),
    \+ ( member(Shooter, Shooters), may_fire(Board, Shooter) ).
contradiction(aim(Tower), Board, torn(Tower)) :-
    board_mask(Board, Tower, 0).

tower(Board, Tower, Record) :-
    board_scene(Board, map(Towers, _)),
    arg(Tower, Towers, Record).

position(Board, Tower, At) :-
    tower(Board, Tower, tower(At, _, _, _, _)).

% A shot from Tower to that Side would hit the tower Target.
target(Board, Tower, Side, Target) :-
    tower(Board, Tower, tower(_, Left, Right, Up, Down)),
    member(Side-Target, [left-Left, right-Right, up-Up, down-Down]),
    Target > 0.

% Shooters has Tower-Side for each safe shot at Attacker, which stands at At.
shooters(Board, Attacker, At, Shooters) :-
    board_scene(Board, map(_, Attackers)),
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

% We can suppose that a tower fires to one side.
option(Board, Tower, Tower-Mask) :-
    cannon(Side, Mask),
    may_fire(Board, Tower-Side),
    is_news(Board, Tower-Mask).

entry_change(_, Tower, Digit, Tower-Mask) :-
    between(1, 4, Digit),
    Mask is 1 << Digit.

% The change settles the tower's digit.
is_placement(Board, Tower-Kept) :-
    board_mask(Board, Tower, Before),
    popcount(Before) > 1,
    popcount(Before /\ Kept) =:= 1.

words(blocked(Tower, Side, Target), Board, Text, [At, Victim, link(way, At-0, Victim-0)]) :-
    maplist(position(Board), [Tower, Target], [At, Victim]),
    opposite(Side, Other),
    aim_words(Board, Tower, Other, Aim),
    sentence('firing ~w, the tower at ~w would hit the tower at ~w, so it fires ~w~w',
             [Side, At, Victim, Other, Aim], Text).
words(only_shooter(Attacker, Tower, Side), Board, Text, [At, Attacker]) :-
    position(Board, Tower, At),
    aim_words(Board, Tower, Side, Aim),
    sentence('only the tower at ~w can safely hit the attacker at ~w, so it fires ~w~w',
             [At, Attacker, Side, Aim], Text).
words(last_shooter(Attacker, Tower, Side, Turned-Away), Board, Text, Figure) :-
    maplist(position(Board), [Tower, Turned], [At, TurnedAt]),
    aim_words(Board, Tower, Side, Aim),
    sentence('the tower at ~w cannot fire ~w, so the tower at ~w fires ~w to hit the attacker at ~w~w',
             [TurnedAt, Away, At, Side, Attacker, Aim], Text),
    Figure = [At, Attacker, TurnedAt, link(way, TurnedAt-0, Attacker-0)].
words(boxed_in(Tower, Target1, Target2), Board, Text, Positions) :-
    maplist(position(Board), [Tower, Target1, Target2], Positions),
    sentence('the tower at ~w has no safe aim: it would hit the tower at ~w or the one at ~w', Positions, Text).
words(friendly_fire(Tower, Target), Board, Text, Positions) :-
    maplist(position(Board), [Tower, Target], Positions),
    sentence('the tower at ~w hits the tower at ~w', Positions, Text).
words(out_of_reach(Attacker, Shooters), Board, Text, [Attacker|Positions]) :-
    maplist(turned_words(Board), Shooters, Positions, Excuses),
    (   Shooters == []
    ->  sentence('no tower can safely hit the attacker at ~w', [Attacker], Text)
    ;   sentence('nothing can hit the attacker at ~w, as ~w', [Attacker, and(Excuses)], Text)
    ).
words(torn(Tower), Board, Text, [At]) :-
    position(Board, Tower, At),
    sentence('the tower at ~w would have to fire in opposite directions', [At], Text).

% If firing to Side settles the tower's digit, Text is the end of a sentence that says so.
aim_words(Board, Tower, Side, Text) :-
    cannon(Side, Firing),
    (   is_placement(Board, Tower-Firing)
    ->  board_mask(Board, Tower, Mask),
        Digit is lsb(Mask /\ Firing),
        sentence(', which makes it a ~w', [Digit], Text)
    ;   Text = ""
    ).

turned_words(Board, Tower-Side, At, Text) :-
    position(Board, Tower, At),
    sentence('the tower at ~w does not fire ~w', [At, Side], Text).

claim(Tower-Kept, Board, Text) :-
    position(Board, Tower, At),
    Mask is Kept /\ 0b11110,
    findall(Side, ( cannon(Side, Firing), Mask /\ Firing =:= Mask ), Sides),
    (   Sides = [Side]
    ->  aim_words(Board, Tower, Side, Aim),
        sentence('the tower at ~w fires ~w~w', [At, Side, Aim], Text)
    ;   Digit is lsb(Mask),
        sentence('the tower at ~w is a ~w, and fires ~w', [At, Digit, and(Sides)], Text)
    ).

entry_name(Tower-Mask, Board, Text) :-
    position(Board, Tower, At),
    findall(Side, ( cannon(Side, Firing), Mask /\ Firing =\= 0 ), Sides),
    sentence('your aim for the tower at ~w (~w)', [At, and(Sides)], Text).

misfit(Board, Where, Digit, Text) :-
    (   cells(Board, _, Where)
    ->  sentence('the tower at ~w has ~w, which is not a digit from 1 to 4', [and(Where), Digit], Text)
    ;   sentence('there is no tower at ~w', [and(Where)], Text)
    ).

cells(Board, Tower, [At]) :-
    position(Board, Tower, At).

outcome(Map, _, Digits, Aimed) :-
    aimed_map(Map, Digits, Aimed).
