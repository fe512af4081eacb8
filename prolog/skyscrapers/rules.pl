:- module(skyscrapers_rules, [skyscrapers/3]).
:- use_module(library(apply)).
:- use_module(library(clpfd)).
:- use_module(library(lists)).
:- use_module(library(pairs)).
:- use_module('../latin/square').
:- use_module('../core/words').
:- use_module(lines).

/** <module> The rules of Skyscrapers, in plain CLP(FD)

Each row and column holds the heights 1 to N once. A clue is the number of
buildings seen from that side: a building hides the lower ones behind it.

    ?- skyscrapers([3,2,1, 1,2,2, 3,2,1, 1,2,2], [[0,0,0],[0,0,0],[0,0,0]], Rows),
       maplist(labeling([ff]), Rows).
    Rows = [[1,2,3], [2,3,1], [3,1,2]].

core/puzzles.pl describes the public predicates.
*/

:- public rules/3, read_answer/4, complaint/3.

%!  skyscrapers(+Clues:list(integer), +Givens:list(list(integer)), ?Rows:list(list)) is semidet.
%
%   Constrain Rows to solve the puzzle; it does not search. Clues are top,
%   bottom, left and right. A 0 is no clue, or no given.

skyscrapers(Clues, Givens, Rows) :-
    maplist(same_length, Givens, Rows),
    append(Rows, Cells),
    rules(skyscrapers(Clues, Givens), Cells, Rules),
    pairs_values(Rules, Goals),
    maplist(call, Goals).

rules(skyscrapers(Clues, Givens), Cells, Rules) :-
    latin_rules(Givens, Cells, FromLeft, LatinRules),
    transpose(FromLeft, FromTop),
    maplist(reverse, FromTop, FromBottom),
    maplist(reverse, FromLeft, FromRight),
    append([FromTop, FromBottom, FromLeft, FromRight], Views),
    length(Givens, Size),
    foldl(clue_rule(Size), Clues, Views, AllRules, 1, _),
    exclude(no_clue, AllRules, ClueRules),
    append(LatinRules, ClueRules, Rules).

clue_rule(Size, Clue, View, clue(Side, Line)-seen(View, Clue), Index, Next) :-
    clue_place(Size, Index, Side, Line),
    Next is Index + 1.

no_clue(_-seen(_, 0)).

seen(Heights, Count) :-
    foldl(visible, Heights, Visible, 0, _),
    sum(Visible, #=, Count).

visible(Height, Visible, TallestBefore, Tallest) :-
    Visible #<==> Height #> TallestBefore,
    Tallest #= max(Height, TallestBefore).

read_answer(skyscrapers(_, Givens), Rows, Values, Faults) :-
    latin_answer(Givens, Rows, Values, Faults).

complaint(clue(Side, Line), seen(Heights, Clue), Text) :-
    !,
    seen(Heights, Count),
    unit_name(Line, Name),
    sentence('~w shows ~w from the ~w, but its clue is ~w', [Name, Count, Side, Clue], Text).
complaint(Name, Goal, Text) :-
    latin_complaint(Name, Goal, Text).
