:- module(search_shrink, [shrink/3]).
:- use_module(library(lists)).

/** <module> Dropping clues for as long as something stays true
*/

:- meta_predicate shrink(1, +, -).

%!  shrink(:Holds, +Items:list, -Kept:list) is det.
%
%   call(Holds, Kept) is true, as it was of Items, and would not be with one
%   item fewer. The earlier items are dropped first, in halves while that works.

shrink(Holds, Items, Kept) :-
    shrink(Items, [], Holds, Kept).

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
