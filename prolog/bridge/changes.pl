:- module(pybridge_changes,
          [ watch_changes/0,
            note_change/0,
            unwatched/1,
            watch_variables/1,
            is_watched/0,
            users_module/1
          ]).
:- set_module(base(system)).
:- set_prolog_flag(generate_debug_info, false).
:- use_module(library(prolog_wrap)).
:- use_module(cache, [shipped/1, loading_library/0]).
:- use_module(channel, []).

/** <module> Telling Python of the first change that a new worker would not have

A new worker loads the session's files again. Anything else that the user has
changed would be lost, and Python must know of it even if this process is
killed in the middle of the goal that made the change.

So each built-in predicate that changes something has a wrapper. The first
change of the user's is reported at once, and all the wrappers are then
removed. What a library changes for itself does not count.
*/

:- meta_predicate unwatched(0).
:- dynamic wrapped/2, watching/0, paused/0, loaded_variable/1.
:- multifile user:message_hook/3.

%!  watch_changes is det.
%
%   From now on, look out for the first change.

watch_changes :-
    forall(clause(would_change(Head, _), _), watch(Head)),
    assertz(watching).

% The report comes first, or a limit could strike between the change and the report.
% The wrapper is compiled in the module of Head, or it would lose the caller's module.
% Original is kept, since it is still called when the wrapper has just been removed.
watch(Head) :-
    wrap_predicate(system:Head, pybridge, Original,
                   system:( context_module(Module),
                            (   pybridge_changes:would_change(Head, Module)
                            ->  pybridge_changes:note_change
                            ;   true
                            ),
                            @(Original, Module)
                          )),
    assertz(wrapped(Head, Original)).

%!  note_change is det.
%
%   The user has changed something, unless that is part of a load.

note_change :-
    (   watching,
        is_watched
    ->  sig_atomic(with_mutex(pybridge_changes, report_change))
    ;   true
    ).

% The wrappers may be gone already: a transaction that is rolled back restores watching/0, but not them.
report_change :-
    pybridge_worker:changed,
    retractall(watching),
    forall(( wrapped(Head, _), functor(Head, Name, Arity) ),
           ignore(unwrap_predicate(system:Name/Arity, pybridge))).

%!  is_watched is semidet.
%
%   What happens now would not happen again in a new worker.

is_watched :-
    \+ paused,
    \+ loading_library.

%!  unwatched(:Goal) is semidet.
%
%   Call Goal once. Nothing that it changes counts.

unwatched(Goal) :-
    setup_call_cleanup(asserta(paused, Reference), once(Goal), erase(Reference)).

%!  watch_variables(+Source:atom) is det.
%
%   Source is the text of a file that has been loaded. From now on, it is a
%   change to set one of the global variables that it names and that have a value.

watch_variables(Source) :-
    forall(( nb_current(Name, _),
             is_users_name(Name),
             \+ loaded_variable(Name),
             once(sub_atom(Source, _, _, _, Name))
           ),
           assertz(loaded_variable(Name))).

% A file that a goal loads is not loaded again.
user:message_hook(load_file(start(_, file(_, Path))), _, _) :-
    \+ shipped(Path),
    note_change,
    fail.

% would_change(+Goal, +Module): to call Goal in Module would change something of the user's.
:- public would_change/2.
would_change(assert(Clause), Module) :- is_users_clause(Module:Clause).
would_change(assert(Clause, _), Module) :- is_users_clause(Module:Clause).
would_change(asserta(Clause), Module) :- is_users_clause(Module:Clause).
would_change(asserta(Clause, _), Module) :- is_users_clause(Module:Clause).
would_change(assertz(Clause), Module) :- is_users_clause(Module:Clause).
would_change(assertz(Clause, _), Module) :- is_users_clause(Module:Clause).
would_change(retract(Clause), Module) :-
    is_users_clause(Module:Clause),
    strip_module(Module:Clause, Home, Plain),
    (   Plain = (Head :- _)
    ->  has_clause(Home:Head)
    ;   Plain = (_ => _)
    ->  true
    ;   has_clause(Home:Plain)
    ).
would_change(retractall(Head), Module) :-
    is_users_clause(Module:Head),
    has_clause(Module:Head).
would_change(abolish(Indicator), Module) :- is_users_clause(Module:Indicator).
would_change(abolish(Name, _), Module) :- is_users_clause(Module:Name).
would_change(copy_predicate_clauses(_, Target), Module) :- is_users_clause(Module:Target).
would_change(erase(Reference), _) :-
    (   blob(Reference, clause)
    ->  clause_property(Reference, predicate(Module:Name/_)),
        is_users_clause(Module:Name)
    ;   blob(Reference, record),
        recorded(Key, _, Reference),
        is_users_name(Key)
    ).
would_change(recorda(Key, _), _) :- is_users_name(Key).
would_change(recorda(Key, _, _), _) :- is_users_name(Key).
would_change(recordz(Key, _), _) :- is_users_name(Key).
would_change(recordz(Key, _, _), _) :- is_users_name(Key).
would_change(set_flag(Key, _), _) :- is_users_name(Key).
% A new worker would give such a variable its first value again. To read any other is an error there.
would_change(nb_linkval(Name, _), _) :- loaded_variable(Name).
:- if(predicate_property(system:nb_setval(_, _), foreign)).      % before version 10 it calls nb_linkval/2
would_change(nb_setval(Name, _), _) :- loaded_variable(Name).
:- endif.
would_change(nb_delete(Name), _) :- loaded_variable(Name).
would_change(set_prolog_flag(Flag, Value), _) :-
    atom(Flag),
    (   memberchk(Flag, [back_quotes, double_quotes, iso, occurs_check, prefer_rationals, unknown])
    ;   memberchk(Flag, [float_overflow, float_rounding, float_undefined, float_zero_div])
    ),
    \+ current_prolog_flag(Flag, Value).

has_clause(Head) :-
    \+ \+ catch(( current_predicate(_, Head), clause(Head, _) ), error(_, _), fail).

is_users_clause(Qualified) :-
    strip_module(Qualified, Module, Clause),
    nonvar(Clause),
    (   Clause = (Head :- _)
    ->  is_users_clause(Module:Head)
    ;   users_module(Module),
        is_users_name(Clause)
    ).

% By custom, the names that Prolog and its libraries keep to themselves start with `$`.
is_users_name(Key) :-
    (   callable(Key)
    ->  functor(Key, Name, _, _),
        \+ sub_atom(Name, 0, _, _, '$')
    ;   true
    ).

%!  users_module(+Module) is semidet.
%
%   Module is no part of SWI-Prolog, of a library, or of pysolve.

users_module(Module) :-
    \+ sub_atom(Module, 0, _, _, pybridge_),
    module_property(Module, class(user)),
    \+ ( module_property(Module, file(File)), shipped(File) ).
