:- module(tutor_finish, [finished_position/4]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(pairs)).
:- use_module(board).
:- use_module(tutor).

/** <module> Finishing a player's position

    ?- finished_position(hashi, [[3,3],[3,3]], [entry([(1,1),(1,2)], 1)], Entries).
    Entries = [entry([(1,1),(1,2)], 1), entry([(1,1),(2,1)], 2), ...].
*/

%!  finished_position(+Kind, +Puzzle, +Entries:list, -Finished:list) is semidet.
%
%   Finished are the entries of a whole solution, in the form that play.pl
%   describes. Each of Entries stays if some solution has it along with the
%   earlier ones that stay. Fails if Puzzle has no solution.
%
%   One bridge that a player has drawn may be half of a double one. So we first
%   keep what the entries mean, and then keep their exact values where we can.

finished_position(Kind, Puzzle, Entries, Finished) :-
    new_tutor(Kind, Puzzle, Tutor),
    tutor_board(Tutor, Board),
    findall(Where-I, open_place(Board, I, Where), Places),
    convlist(entry_changes(Board, Places), Entries, Pairs),
    pairs_keys_values(Pairs, Meanings, Exact),
    append(Meanings, Exact, Wishes),
    (   agreeing_solution(Tutor, Exact, Values)
    ->  true
    ;   agreeing_solution(Tutor, [], First),
        foldl(keep_if_possible(Tutor), Wishes, []-First, _-Values)
    ),
    findall(Entry, solution_entry(Board, Values, Entry), Finished).

open_place(Board, I, Where) :-
    board_steps(Board, Module),
    board_mask(Board, I, _),
    is_open(Board, I),
    Module:cells(Board, I, Where).

entry_changes(Board, Places, entry(Where, Value), Meaning-(I=Value)) :-
    board_steps(Board, Module),
    memberchk(Where-I, Places),
    Module:entry_change(Board, I, Value, Meaning).

% Values0 are those of a solution in which all the changes of Kept0 are true.
keep_if_possible(Tutor, Change, Kept0-Values0, Kept-Values) :-
    compound_name_arguments(Solution, values, Values0),
    (   holds_in(Solution, Change)
    ->  Kept-Values = [Change|Kept0]-Values0
    ;   agreeing_solution(Tutor, [Change|Kept0], Found)
    ->  Kept-Values = [Change|Kept0]-Found
    ;   Kept-Values = Kept0-Values0
    ).

% Two islands with no bridge between them have no entry.
solution_entry(Board, Values, entry(Where, Value)) :-
    board_steps(Board, Module),
    nth1(I, Values, Value),
    is_open(Board, I),
    Module:entry_change(Board, I, Value, _),
    Module:cells(Board, I, Where).
