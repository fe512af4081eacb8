:- module(tutor_play, [position_hint/4, position_verdict/4]).
:- use_module(library(apply)).
:- use_module(library(assoc)).
:- use_module(library(lists)).
:- use_module('../core/masks').
:- use_module('../core/parts').
:- use_module('../core/words').
:- use_module(board).
:- use_module(mistakes).
:- use_module(moves).
:- use_module(tell).
:- use_module(tutor).

/** <module> Helping a player, from the player's own position

A position is a list of the player's entries:

    entry(Where, Value)    a digit in a cell, a tower's aim, or bridges between two islands
    marks(Where, Values)   the pencil marks of a cell

Where is a list of positions, as in a fact (tutor/tell.pl).
*/

%!  position_hint(+Kind, +Puzzle, +Entries:list, -Hint) is semidet.
%
%   Hint is one of these. Fails if Puzzle has no solution.
%
%     - hint(Facts, Steps): Facts give the candidates in the player's position.
%       The last of Steps places something new, and needs the others.
%     - mistake(Mistakes): each is mistake(Where, Reason).
%     - solved

position_hint(Kind, Puzzle, Entries, Hint) :-
    new_tutor(Kind, Puzzle, Tutor),
    tutor_board(Tutor, Board),
    read_entries(Board, Entries, Changes, Misfits),
    (   Misfits == [],
        agreeing_solution(Tutor, Changes, Values)
    ->  aim_at(Tutor, Values),
        make_changes(Board, Changes),
        next_steps(Tutor, Values, Hint)
    ;   agreeing_solution(Tutor, [], Values),
        mistakes(Tutor, Values, Changes, Misfits, Mistakes),
        Hint = mistake(Mistakes)
    ).

% Changes say what Entries mean on Board. Misfits are mistakes for the entries that can mean nothing there.
read_entries(Board, Entries, Changes, Misfits) :-
    board_steps(Board, Module),
    findall(Where-I, ( board_mask(Board, I, _), Module:cells(Board, I, Where) ), Pairs),
    list_to_assoc(Pairs, Unknowns),
    maplist(read_entry(Board, Unknowns), Entries, Readings),
    findall(Change, ( member(change(Change), Readings), is_news(Board, Change) ), Changes),
    findall(mistake(Where, Reason), member(mistake(Where, Reason), Readings), Misfits).

read_entry(Board, Unknowns, entry(Where, Value), Reading) :-
    board_steps(Board, Module),
    (   get_assoc(Where, Unknowns, I),
        Module:entry_change(Board, I, Value, Change)
    ->  (   written_value(Board, I, Given),
            Given =\= Value
        ->  sentence('~w holds ~w, but the puzzle gives ~w', [and(Where), value(Value), value(Given)], Reason),
            Reading = mistake(Where, Reason)
        ;   Reading = change(Change)
        )
    ;   once(Module:misfit(Board, Where, Value, Reason)),
        Reading = mistake(Where, Reason)
    ).
read_entry(_, Unknowns, marks(Where, Values), change(I-Mask)) :-
    get_assoc(Where, Unknowns, I),
    values_mask(Values, Mask).

next_steps(Tutor, Values, Hint) :-
    tutor_board(Tutor, Board),
    (   is_complete(Board, Values)
    ->  Hint = solved
    ;   findall(Moves-Move, moves_to_placement(Tutor, Moves, Move), [Earlier-Last]),
        needed_moves(Board, Earlier, is_placing(Board, Last), Needed),
        append(Needed, [Last], All),
        open_facts(Board, Facts),
        convlist(move_step(Board), All, Steps),
        Hint = hint(Facts, Steps)
    ).

% The player has written down all of the solution that has these Values.
is_complete(Board, Values) :-
    board_steps(Board, Module),
    \+ ( nth1(I, Values, Value),
         Module:entry_change(Board, I, Value, Change),
         Module:is_placement(Board, Change)
       ).

% After the moves Earlier, which only rule things out, the move Last places something.
moves_to_placement(Tutor, Earlier, Last) :-
    tutor_board(Tutor, Board),
    (   technique_move(Board, easy, Last),
        is_placing(Board, Last)
    ->  Earlier = []
    ;   next_moves(Tutor, guess, Moves),
        % The shortest refutations often lead nowhere, and a hint should not need dozens of them.
        ( Moves = [move(contradiction, _)] -> hurry(Tutor) ; true ),
        until_placement(Moves, Tutor, Earlier, Last)
    ).

until_placement([], Tutor, Earlier, Last) :-
    moves_to_placement(Tutor, Earlier, Last).
until_placement([Move|Moves], Tutor, Earlier, Last) :-
    tutor_board(Tutor, Board),
    (   is_placing(Board, Move)
    ->  Earlier = [],
        Last = Move
    ;   make_moves(Board, [Move], Made),
        append(Made, Later, Earlier),
        until_placement(Moves, Tutor, Later, Last)
    ).

is_placing(Board, Move) :-
    board_steps(Board, Module),
    move_changes(Board, Move, Changes, _),
    member(Change, Changes),
    Module:is_placement(Board, Change),
    !.

%!  position_verdict(+Kind, +Puzzle, +Entries:list, -Verdict) is det.
%
%   Verdict is what can be seen in a position without any search. It is
%   misfits(Mistakes) if some entry has no place in the puzzle. Otherwise it is
%   seen(Steps, Finished), with a step for each of the first rules that are
%   broken, and the position of each clue that is met.

position_verdict(Kind, Puzzle, Entries, Verdict) :-
    puzzle_part(Kind, steps, Module),
    Module:first_board(Puzzle, Board),
    read_entries(Board, Entries, Changes, Misfits),
    (   Misfits == []
    ->  broken_rules(Board, Changes, Steps),
        maplist(overwrite(Board), Changes),
        findall(Position, Module:finished(Board, Position), Finished),
        Verdict = seen(Steps, Finished)
    ;   Verdict = misfits(Misfits)
    ).
