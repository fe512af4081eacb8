:- module(skyscrapers_rules, [skyscrapers/3]).
:- use_module(library(apply)).
:- use_module(library(clpfd)).
:- use_module(library(lists)).
:- use_module(library(when)).
:- use_module('../core/named_rules').
:- use_module('../core/words').
:- use_module('../latin/square').
:- use_module(lines).

/** <module> The rules of Skyscrapers, in plain CLP(FD)

Each row and column holds the heights 1 to N once. A clue is the number of
buildings seen from that side: a building hides the lower ones behind it.

    ?- skyscrapers([3,2,1, _,_,_, 3,_,_, _,_,_], [[_,_,_], [_,_,_], [_,_,_]], Rows),
       maplist(labeling([ff]), Rows).
    Rows = [[1,2,3], [2,3,1], [3,1,2]].
*/

%!  skyscrapers(+Clues:list, +Givens:list(list), ?Rows:list(list)) is semidet.
%
%   Constrain Rows to solve the puzzle; it does not search. Clues are top,
%   bottom, left and right. A _ or a 0 is no clue, or no given.

skyscrapers(Clues, Givens, Rows) :-
    problem(skyscrapers(Clues, Givens), Shape),
    unknowns(Shape, _, Rows),
    post_rules(rules(Shape, Rows)).

rules(skyscrapers(Lines, Givens), Rows) -->
    latin_square(Givens, Rows),
    { transpose(Rows, Columns) },
    foldl(clues(Rows, Columns), Lines).

clues(Rows, Columns, line(Way, Number, Front, Back)) -->
    (   { Way == row }
    ->  { nth1(Number, Rows, Heights) },
        [clues(row(Number), left, right) - shows(Heights, Front, Back)]
    ;   { nth1(Number, Columns, Heights) },
        [clues(column(Number), top, bottom) - shows(Heights, Front, Back)]
    ).

% A table of all the orders that fit both clues propagates best. There are N!
% orders, so a longer line is constrained by counting what is seen from each end.
shows(Heights, Front, Back) :-
    length(Heights, Size),
    (   Size =< 8,
        \+ ground(Heights)
    ->  findall(Order, ( order(Size, Order, Front0, Back0), fits(Front, Front0), fits(Back, Back0) ), Table),
        tuples_in([Heights], Table),
        % tuples_in/2 misses a line that other constraints fill while it is being posted.
        when(ground(Heights), memberchk(Heights, Table))
    ;   reverse(Heights, Reversed),
        clue_holds(Front, Heights),
        clue_holds(Back, Reversed)
    ).

fits(Clue, Seen) :-
    memberchk(Clue, [0, Seen]).

clue_holds(Clue, Heights) :-
    (   Clue =:= 0
    ->  true
    ;   seen(Heights, Clue)
    ).

seen(Heights, Count) :-
    foldl(visible, Heights, Visible, 0, _),
    sum(Visible, #=, Count).

visible(Height, Visible, TallestBefore, Tallest) :-
    Visible #<==> Height #> TallestBefore,
    Tallest #= max(Height, TallestBefore).

% Order is a permutation of 1 to Size that shows Front buildings from one end and Back from the other.
:- table order/4.
order(Size, Order, Front, Back) :-
    numlist(1, Size, Heights),
    permutation(Heights, Order),
    reverse(Order, Reversed),
    count_seen(Order, 0, Front),
    count_seen(Reversed, 0, Back).

% Count of the heights are taller than Tallest and than all before them.
count_seen([], _, 0).
count_seen([Height|Heights], Tallest, Count) :-
    (   Height > Tallest
    ->  count_seen(Heights, Height, Behind),
        Count is Behind + 1
    ;   count_seen(Heights, Tallest, Count)
    ).

% The rest connects the rules to pysolve. core/protocol.pl describes it.
:- public read_answer/4, complaint/3.

problem(skyscrapers(Clues, Givens), skyscrapers(Lines, Givens)) :-
    must_be_square(Givens),
    length(Givens, Size),
    clued_lines(Size, Clues, Lines).

unknowns(skyscrapers(_, Givens), Cells, Rows) :-
    square_rows(Givens, Cells, Rows).

read_answer(skyscrapers(_, Givens), Rows, Values, Faults) :-
    latin_answer(Givens, Rows, Values, Faults).

complaint(clues(Line, FrontSide, BackSide), shows(Heights, Front, Back), Text) :-
    reverse(Heights, Reversed),
    member(view(Side, View, Clue), [view(FrontSide, Heights, Front), view(BackSide, Reversed, Back)]),
    seen(View, Count),
    \+ fits(Clue, Count),
    unit_name(Line, Name),
    sentence('~w shows ~w from the ~w, but its clue is ~w', [Name, Count, Side, Clue], Text).
complaint(Name, Goal, Text) :-
    latin_complaint(Name, Goal, Text).
