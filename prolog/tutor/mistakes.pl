:- module(tutor_mistakes, [mistakes/5, broken_rules/3]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(solution_sequences)).
:- use_module('../core/words').
:- use_module('../search/shrink').
:- use_module(board).
:- use_module(moves).
:- use_module(tell).
:- use_module(tutor).

/** <module> What is wrong with a player's entries

The entries come as changes to a board that has none of them yet. A broken rule
may be found with only some of them, to learn which are to blame. But it is
always told with all of them, so that its numbers are those that the player sees.
*/

%!  mistakes(+Tutor, +Values:list(integer), +Changes:list, +Misfits:list, -Mistakes:list) is det.
%
%   Mistakes are the Misfits, and a mistake(Where, Reason) for each of Changes
%   that is in no solution. If there are neither, they are for a minimal set of
%   Changes that cannot stand together. Values are those of some solution.

mistakes(Tutor, Values, Changes, Misfits, Mistakes) :-
    tutor_board(Tutor, Board),
    compound_name_arguments(Solution, values, Values),
    % An entry that agrees with this solution needs no search of its own.
    partition(holds_in(Solution), Changes, Right, Doubtful),
    include(is_in_no_solution(Tutor), Doubtful, Wrong),
    (   Wrong == [],
        Misfits == []
    ->  shrink(cannot_stand_together(Tutor), Changes, Clashing),
        consequence(Board, Clashing, Changes, Why),
        maplist(joint_mistake(Board, Clashing, Why), Clashing, Mistakes)
    ;   maplist(lone_mistake(Board, Right, Changes), Wrong, Found),
        append(Misfits, Found, Unsorted),
        msort(Unsorted, Mistakes)
    ).

is_in_no_solution(Tutor, Change) :-
    cannot_stand_together(Tutor, [Change]).

cannot_stand_together(Tutor, Changes) :-
    \+ agreeing_solution(Tutor, Changes, _).

lone_mistake(Board, Right, All, Change, mistake(Where, Reason)) :-
    entry_words(Board, Change, Name, Where),
    append(Right, [Change], Blamed),
    consequence(Board, Blamed, All, Why),
    short_sentence(['~w cannot be right: ~w'-[Name, Why], '~w cannot be right'-[Name]], Reason).

joint_mistake(Board, Clashing, Why, Change, mistake(Where, Reason)) :-
    entry_words(Board, Change, Name, Where),
    findall(Its, ( member(Other, Clashing), Other \== Change, entry_words(Board, Other, Its, _) ), Names),
    length(Names, Count),
    (   Count =< 2
    ->  Others = and(Names)
    ;   sentence('the other ~w entries in this list', [Count], Others)
    ),
    short_sentence([ '~w could be right, but not together with ~w: ~w'-[Name, Others, Why],
                     '~w could be right, but not together with ~w'-[Name, Others]
                   ], Reason).

entry_words(Board, Change, Name, Where) :-
    board_steps(Board, Module),
    Module:entry_name(Change, Board, Name),
    change_mask(Change, I, _),
    Module:cells(Board, I, Where).

% Why names a rule that the changes Blamed break, of All that the player has made, if one is plain to see.
consequence(Board, Blamed, All, Why) :-
    (   (   faulty_places(Board, maplist(overwrite(Board), Blamed), Places)
        ;   faulty_places(Board, enter(Board, Blamed), Places)
        ),
        faults_at(Board, All, Places, [Step|_])
    ->  step_reason(Step, Why)
    ;   Why = "the puzzle would have no solution"
    ).

%!  broken_rules(+Board, +Changes:list, -Steps:list) is det.
%
%   Steps tell the first rules that are broken once Changes are made. Board is left as it was.

broken_rules(Board, Changes, Steps) :-
    faulty_places(Board, maplist(overwrite(Board), Changes), Places),
    faults_at(Board, Changes, Places, Steps).

% Board is impossible at each of Places once Goal has changed it.
faulty_places(Board, Goal, Places) :-
    board_steps(Board, Module),
    findall(Place, ( call(Goal), limit(20, distinct(Place, Module:contradiction(Place, Board, _))) ), Places).

faults_at(Board, Changes, Places, Steps) :-
    findall(Step,
            (   Places \== [],
                enter(Board, Changes),
                member(Place, Places),
                impossible_step(Board, Place, Step)
            ),
            Steps).

% This is make_changes/2 for a player, who can also enter what the candidates do not allow.
enter(Board, Changes) :-
    sequels(Board, Changes, Sequels),
    maplist(overwrite(Board), Changes),
    make_moves(Board, Sequels, _).
