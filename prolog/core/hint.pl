:- module(hint, [puzzle_hint/4]).
:- use_module('../tutor/play').
:- use_module(explain).

/** <module> The next move from a player's position, or the mistake in it

    ?- puzzle_hint(hashi, [[2,0,3],[0,0,1]], [entry([(1,1),(1,3)], 2)], Hint).
    Hint = hint([...], [step(capacity, "the 3 at (1,3) needs 1 more bridge, ...", ...)]).
*/

%!  puzzle_hint(+Kind, +Puzzle, +Entries:list, -Hint) is det.
%
%   Hint is hint(Facts, Steps), mistake(Mistakes) or solved, which tutor/play.pl
%   describes along with Entries. If Puzzle has no solution, Hint is
%   unsolvable(Conflict, Steps), as in explain.pl.

puzzle_hint(Kind, Puzzle, Entries, Hint) :-
    (   position_hint(Kind, Puzzle, Entries, Found)
    ->  Hint = Found
    ;   unsolvable_explanation(Kind, Puzzle, Hint)
    ).
