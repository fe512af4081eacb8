:- module(search_shrink, [shrink/3]).
:- use_module(library(lists)).

/** <module> QuickXplain: dropping items for as long as something stays true

Junker's algorithm tries to drop half of the items at a time. To keep K of N
items it makes about 2K log(N/K) + 2K tests, where one at a time would make N.
*/

:- meta_predicate shrink(1, +, -).

%!  shrink(:Holds, +Items:list, -Kept:list) is det.
%
%   call(Holds, Kept) is true, as it was of Items, and would not be with one
%   item fewer. The earlier items are dropped first.

shrink(Holds, Items, Kept) :-
    shrink(Items, [], Holds, Kept).

% Kept are those of Items that are needed, given that Others are kept anyway.
shrink(Items, Others, Holds, Kept) :-
    (   ( Items == [] ; \+ \+ call(Holds, Others) )
    ->  Kept = []
    ;   Items = [_]
    ->  Kept = Items
    ;   length(Items, Count),
        Half is Count // 2,
        length(Front, Half),
        append(Front, Back, Items),
        append(Back, Others, BackAndOthers),
        shrink(Front, BackAndOthers, Holds, KeptFront),
        append(KeptFront, Others, FrontAndOthers),
        shrink(Back, FrontAndOthers, Holds, KeptBack),
        append(KeptFront, KeptBack, Kept)
    ).
