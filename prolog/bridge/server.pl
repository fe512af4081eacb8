:- module(pybridge_server, [start/0, serve/0, ask_python/3]).
:- set_module(base(system)).
:- set_prolog_flag(generate_debug_info, false).
:- use_module(answers).
:- use_module(channel).
:- use_module(codec).
:- use_module(engines).
:- use_module(errors).
:- use_module(interrupts).
:- use_module(limits).
:- use_module(tables).

/** <module> The worker's loop, which carries out Python's requests

    once(Query), proof(Query), all(Query, Limit)     see answers.pl
    open(Id, Query), next(Id), close(Id)             an iterator
    result(Result, Setup, Known)                     the end of a callback
    quit

All goals run in the main engine, and so share its tables and variables. An
open iterator keeps its choice points there: the loop is called again on top of
them, and next(Id) fails back into them. Only one iterator can be kept like
this, since Python may ask for their answers in any order. engines.pl runs the
others.

The loop's context is idle, holding(Id) on top of an iterator, or callback.
*/

:- dynamic held/1.

%!  start is det.
%
%   Prepare the flags and the streams.

start :-
    set_prolog_gc_thread(false),        % a thread would not survive a fork
    set_prolog_flag(encoding, utf8),
    set_prolog_flag(debug_on_error, false),
    set_prolog_flag(color_term, false),
    '$leash'(_, 0),                     % the tracer has nobody to ask, so it only prints
    prompt(_, ''),
    forall('$member'(Stream, [user_output, user_error]),
           ( set_stream(Stream, encoding(utf8)),
             set_stream(Stream, newline(posix))
           )),
    set_stream(user_output, buffer(line)),
    catch_halt,
    protect_autoloading.

%!  serve is det.
%
%   Carry out requests until the process ends. The worker calls this again if
%   an exception that cannot be caught has got past it.

serve :-
    retractall(held(_)),
    serve_until(idle, _).

% serve_until(+Context, -Request): carry out requests, up to one that ends Context.
serve_until(Context, Request) :-
    repeat,
    next_request(Context, Request),
    (   ends(Context, Request)
    ->  !
    ;   drop_outdated_tables,
        once(carry_out(Request, Context)),
        fail
    ).

% A text that does not fit the stacks is lost. In a callback it may have been
% the result, so there it is the goal that gets the error.
next_request(Context, Request) :-
    (   Context == callback
    ->  receive(Text)
    ;   Overflow = error(resource_error(_), _),
        catch(receive(Text), Overflow, Request = unreadable("", Overflow))
    ),
    (   nonvar(Request)
    ->  true
    ;   catch(request_term(Text, Request), Error, Request = unreadable(Text, Error))
    ).

ends(holding(Id), next(Id)).
ends(holding(Id), close(Id)).
ends(holding(_), quit).
ends(callback, result(_, _, _)).
ends(callback, unreadable(Text, _)) :-
    sub_string(Text, 0, _, _, "result(").

carry_out(open(Id, Query), idle) :-
    !,
    assertz(held(Id)),
    iterate(Query, hold(Id), LastReply),
    retractall(held(Id)),
    reply(LastReply).
carry_out(open(Id, Query), _) :-
    !,
    open_engine(Id, Query).
carry_out(next(Id), _) :-
    !,
    command(Id, next).
carry_out(close(Id), _) :-
    !,
    command(Id, close).
carry_out(quit, _) :-
    !,
    close_engines,
    really_halt.
carry_out(unreadable(_, Error), _) :-
    !,
    (   Error = error(resource_error(Stack), _)         % its context holds the whole request
    ->  current_prolog_flag(stack_limit, Limit),
        Megabytes is Limit >> 20,
        format(string(Text), 'the inputs are too large for the stack limit of ~d MB', [Megabytes]),
        send([error, error(resource_error(Stack), _), Text, unknown])
    ;   message_text(Error, Text),
        send([error, Error, Text, unknown])
    ).
carry_out(Request, _) :-
    only_reply(Request, Reply),
    reply(Reply).

hold(Id, Command) :-
    serve_until(holding(Id), Request),
    (   Request = next(_)
    ->  drop_outdated_tables,
        Command = next
    ;   Command = close
    ).

% An iterator is busy when it lies under the goal that is waiting for a callback.
command(Id, Command) :-
    (   ( held(Id) ; engine_is_busy(Id) )
    ->  send([busy])
    ;   resume_engine(Id, Command)
    ->  true
    ;   send([lost])
    ).

send(Term) :-
    encode(Term, [], Reply),
    reply(Reply).

%!  ask_python(+Message, +Known:list, -Result) is semidet.
%
%   Send a callback, and serve any calls that Python makes meanwhile. Result
%   may hold the variables in Known. This fails in any thread but the main one.
%   With Message go the seconds that are left of the goal's own time limit.

ask_python(Message, Known, Result) :-
    uninterrupted(without_limits(Seconds, exchange([Message, Seconds], Known, Request))),
    (   Request = unreadable(_, Error)
    ->  throw(Error)
    ;   Request = result(interrupt, _, _)
    ->  throw(pybridge(interrupt))
    ;   Request = result(Result, Setup, Known),
        once(set_up(Setup))
    ).

exchange(Callback, Known, Request) :-
    findall(Text, encode(Callback, Known, Text), [Encoded]),
    send_callback(Encoded),
    serve_until(callback, Request).
