:- module(pybridge_callbacks, [define/6]).
:- set_module(base(system)).
:- set_prolog_flag(generate_debug_info, false).
:- use_module(changes, [unwatched/1]).
:- use_module(limits, [no_depth_limit/1]).
:- use_module(server).

/** <module> Predicates that are Python functions

Prolog sends call(Id, Key, Arguments, Variables). Id numbers this call, Key
names the function, and Variables are those in Arguments. The result is one of:

    last(Value)    the only answer
    more(Value)    an item of an iterator; Prolog sends next(Id) for another,
                   or close(Id) if it wants no more
    fail
    throw(Error)
*/

:- dynamic defined/1.

%!  define(+Key:atom, +Module, +Name, +Arity, +HasOutput:boolean, -Done) is det.
%
%   Module:Name/Arity calls the Python function that is registered as Key. If
%   HasOutput, its last argument is the function's result.

define(Key, Module, Name, Arity, HasOutput, done) :-
    functor(Head, Name, Arity),
    (   \+ defined(Key),
        '$c_current_predicate'(_, Module:Head),
        '$get_predicate_attribute'(Module:Head, number_of_clauses, Count),
        Count > 0
    ->  throw(error(permission_error(register, procedure, Name/Arity),
                    context(_, 'it is defined in Prolog already')))
    ;   true
    ),
    Head =.. [_|Arguments],
    (   HasOutput == true
    ->  once('$append'(Inputs, [Output], Arguments))
    ;   Inputs = Arguments
    ),
    no_depth_limit(Depth),
    Body = pybridge_callbacks:call_with_depth_limit(call_python(Key, Inputs, Output), Depth, _),
    sig_atomic(unwatched(( dynamic(Module:Name/Arity),
                           retractall(Module:Head),
                           assertz(Module:(Head :- Body)),
                           assertz(defined(Key))
                         ))).

:- public call_python/3.
call_python(Key, Inputs, Output) :-
    flag('$pybridge_calls', Id, Id + 1),
    term_variables(Inputs, Known),
    Iterator = iterator(open),
    call_cleanup(results(call(Id, Key, Inputs, Known), Id, Known, Iterator, Output),
                 close_iterator(Iterator, Id)).

results(Message, Id, Known, Iterator, Output) :-
    result(Message, Known, Iterator, Result),
    (   Result = more(Value)
    ->  (   Output = Value
        ;   results(next(Id), Id, Known, Iterator, Output)
        )
    ;   Result = throw(Error)
    ->  throw(Error)
    ;   Result = last(Output)
    ).

result(Message, Known, Iterator, Result) :-
    (   ask_python(Message, Known, Result)
    ->  true
    ;   throw(error(permission_error(call, python, thread),
                    context(_, 'a registered function can be called only from Prolog\'s main thread')))
    ),
    (   Result = more(_)
    ->  true
    ;   nb_setarg(1, Iterator, closed)
    ).

close_iterator(iterator(closed), _).
close_iterator(iterator(open), Id) :-
    (   ask_python(close(Id), [], throw(Error))
    ->  throw(Error)
    ;   true
    ).
