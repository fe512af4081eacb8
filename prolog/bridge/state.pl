:- module(pybridge_state, [current_state/1, change_state/2]).
:- set_module(base(system)).
:- set_prolog_flag(generate_debug_info, false).
:- use_module(changes, [unwatched/1, users_module/1]).

/** <module> What belongs to one engine, so that it can be carried to another

That is the global variables, the flags, the thread-local facts, the random
generator and the current streams. Prolog's own variables, whose names start
with `$`, and its own thread-local facts stay where they are.
*/

:- dynamic known_local_predicates/2.

%!  current_state(-State) is det.
%
%   State is a copy of this engine's state.

current_state(state(Variables, Flags, Facts, Random, Streams)) :-
    findall(Name-Value, global_variable(Name, Value), Variables),
    findall(Flag-Value, current_prolog_flag(Flag, Value), Unsorted),
    keysort(Unsorted, Flags),
    local_predicates(Heads),
    findall(Head-Clauses, ( '$member'(Head, Heads), clauses(Head, Clauses) ), Facts),
    findall(state(Seed), catch(random_property(state(Seed)), error(_, _), fail), Random),
    streams(Streams).

global_variable(Name, Value) :-
    nb_current(Name, Value),
    \+ sub_atom(Name, 0, _, _, '$').

clauses(Module:Head, Clauses) :-
    findall(Module:(Head :- Body), clause(Module:Head, Body), Clauses).

streams(streams(Stdin, In, Out)) :-
    (   stream_property(Stream, alias(user_input))
    ->  Stdin = Stream
    ;   Stdin = user_input
    ),
    current_input(In),
    current_output(Out).

% Finding them means looking at every predicate, so the list is kept until the program changes.
local_predicates(Heads) :-
    statistics(predicates, Count),
    get_flag('$pybridge_loads', Loads),
    (   known_local_predicates(Count-Loads, Known)
    ->  Heads = Known
    ;   findall(Head, local_predicate(Head), Heads),
        retractall(known_local_predicates(_, _)),
        assertz(known_local_predicates(Count-Loads, Heads))
    ).

local_predicate(Module:Head) :-
    current_module(Module),
    users_module(Module),
    '$c_current_predicate'(_, Module:Head),
    '$get_predicate_attribute'(Module:Head, (thread_local), 1),
    \+ '$get_predicate_attribute'(Module:Head, imported, _).

%!  change_state(+Old, +New) is det.
%
%   This engine's state, which is Old, becomes New. What is the same in both is
%   left alone.

change_state(Old, New) :-
    unwatched(copy_state(Old, New)).

copy_state(state(Variables0, Flags0, Facts0, Random0, Streams0),
           state(Variables, Flags, Facts, Random, Streams)) :-
    forall(( '$member'(Name-_, Variables0), \+ memberchk(Name-_, Variables) ), nb_delete(Name)),
    forall(changed(Variables0, Variables, Name-Value), nb_setval(Name, Value)),
    change_flags(Flags0, Flags),
    forall(changed(Facts0, Facts, Head-Clauses), replace_clauses(Head, Clauses)),
    forall(( Random \== Random0, '$member'(Seed, Random) ), set_random(Seed)),
    (   Streams == Streams0
    ->  true
    ;   catch(set_streams(Streams), error(_, _), true)      % one may have been closed
    ).

changed(Old, New, Key-Value) :-
    '$member'(Key-Value, New),
    \+ ( memberchk(Key-Before, Old), Before =@= Value ).

% Both lists are sorted by name, so they are walked together.
change_flags(_, []) :-
    !.
change_flags([Flag-Before|Old], [Flag-Value|New]) :-
    !,
    (   Before == Value
    ->  true
    ;   change_flag(Flag, Value)
    ),
    change_flags(Old, New).
change_flags([Gone-_|Old], [Flag-Value|New]) :-
    Gone @< Flag,
    !,
    change_flags(Old, [Flag-Value|New]).
change_flags(Old, [Flag-Value|New]) :-
    change_flag(Flag, Value),
    change_flags(Old, New).

change_flag(system_thread_id, _) :-
    !.
change_flag(Flag, Value) :-
    catch(set_prolog_flag(Flag, Value), error(_, _), true).     % some are read-only

replace_clauses(Head, Clauses) :-
    retractall(Head),
    forall('$member'(Clause, Clauses), assertz(Clause)).

set_streams(streams(Stdin, In, Out)) :-
    set_stream(Stdin, alias(user_input)),
    set_input(In),
    set_output(Out).
