:- module(skyscrapers_sight, [sight_supports/5]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module('../core/masks').
:- set_prolog_flag(optimise, true).

/** <module> A line too long for a table

This is dynamic programming along the line, as in the `regular` constraint. A
forward pass keeps, for each number of buildings seen so far, the mask of the
heights that the tallest of them may have. A backward pass starts from the state
that the clue asks for, and keeps the heights that lie on some path to it. A
state does not record which lower heights are used up, so this prunes less
than a table does.
*/

%!  sight_supports(+Size, +Front, +Back, +Key, -Supported) is semidet.
%
%   Supported are the candidates of Key (see table.pl) that both clues leave.

sight_supports(Size, Front, Back, Key, Supported) :-
    numlist(1, Size, Places),
    maplist(place_mask(Size, Key), Places, Masks0),
    seen_from_front(Front, Size, Masks0, Masks1),
    reverse(Masks1, Reversed0),
    seen_from_front(Back, Size, Reversed0, Reversed),
    reverse(Reversed, Masks),
    foldl(add_place(Size), Places, Masks, 0, Narrowed),
    (   Narrowed =:= Key
    ->  Supported = Key
    ;   sight_supports(Size, Front, Back, Narrowed, Supported)
    ).

% Mask holds the heights that Key allows at Place.
place_mask(Size, Key, Place, Mask) :-
    place_mask(Size, Size, Key, Place, 0, Mask).

place_mask(Height, Size, Key, Place, Mask0, Mask) :-
    (   Height =:= 0
    ->  Mask = Mask0
    ;   Lower is Height - 1,
        Mask1 is Mask0 \/ (getbit(Key, Lower * (Size + 1) + Place - 1) << Height),
        place_mask(Lower, Size, Key, Place, Mask1, Mask)
    ).

add_place(Size, Place, Mask, Key0, Key) :-
    mask_values(Mask, Heights),
    foldl(add_height(Size, Place), Heights, Key0, Key).

add_height(Size, Place, Height, Key0, Key) :-
    Key is Key0 \/ (1 << ((Height - 1) * (Size + 1) + Place - 1)).

% A state is a list of masks, for 0, 1 ... Clue buildings seen. At the start none is
% seen and the tallest is 0. At the end Clue are seen and the tallest is Size.
seen_from_front(0, _, Masks, Masks) :-
    !.
seen_from_front(Clue, Size, Masks, Kept) :-
    findall(0, between(1, Clue, _), Zeros),
    Tallest is 1 << Size,
    append(Zeros, [Tallest], Goal),
    walk(Masks, 0, [1|Zeros], Goal, Kept, _).

% Useful is the part of State from which the Goal can be reached.
walk([], _, State, Goal, [], Useful) :-
    maplist(common, State, Goal, Useful).
walk([Mask|Masks], Passed, State, Goal, [Kept|Rest], Useful) :-
    Mask =\= 0,
    Place is Passed + 1,
    % Hiding are the heights that can hide this building. Each is above its lowest
    % candidate, and leaves room for the buildings already passed. Showing are its
    % own heights that are tall enough to be seen over so many others.
    Hiding is -(2 << max(lsb(Mask), Passed)),
    Showing is Mask /\ -(1 << Place),
    forward(State, 0, Hiding, Showing, Next),
    walk(Masks, Place, Next, Goal, Rest, UsefulNext),
    backward(State, UsefulNext, Hiding, Showing, Useful, Heights),
    Kept is Mask /\ Heights,
    Kept =\= 0.

common(Mask1, Mask2, Mask) :-
    Mask is Mask1 /\ Mask2.

% The next building is either hidden, which keeps the count, or is the new tallest.
forward([], _, _, _, []).
forward([Tallest|State], OneFewer, Hiding, Showing, [Next|Nexts]) :-
    above_lowest(OneFewer, Above),
    Next is (Tallest /\ Hiding) \/ (Showing /\ Above),
    forward(State, Tallest, Hiding, Showing, Nexts).

% Heights are those that the building can have on a step from State into a useful state.
backward([], [], _, _, [], 0).
backward([Tallest|State], [Same|More], Hiding, Showing, [Useful|Usefuls], Heights) :-
    Hides is Tallest /\ Hiding /\ Same,
    (   More = [OneMore|_]
    ->  above_lowest(Tallest, Above),
        Shown is OneMore /\ Showing /\ Above
    ;   Shown = 0
    ),
    below_highest(Shown, Topped),
    below_highest(Hides, Hidden),
    Useful is Hides \/ (Tallest /\ Topped),
    backward(State, More, Hiding, Showing, Usefuls, Others),
    Heights is Others \/ Shown \/ Hidden.

% Above has every bit that is higher than the lowest bit of Mask.
above_lowest(Mask, Above) :-
    Above is Mask xor -Mask.

below_highest(Mask, Below) :-
    Below is (1 << msb(Mask \/ 1)) - 1.
