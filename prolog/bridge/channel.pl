:- module(pybridge_channel, [receive/1, request_term/2, reply/1, reply_and_go_on/1, send_callback/1]).
:- set_module(base(system)).
:- set_prolog_flag(generate_debug_info, false).

/** <module> The messages between Prolog and the session's Python process

The two sides take turns. Python sends a request, which is the text of a term,
and Prolog sends one reply, in the format of codec.pl. Before it replies,
Prolog may send a callback, and Python then sends further requests, the last
of which is the callback's result.

The predicates of the module pybridge_worker are written in Python, in
pybridge/engine/worker.py.
*/

% Outside a worker they do not exist, and this file still has to load.
:- if(\+ current_predicate(pybridge_worker:receive/1)).
:- dynamic pybridge_worker:(receive/1, reply/1, reply_and_go_on/1, callback/1, interrupted/0, changed/0).
:- endif.

%!  receive(-Text:string) is det.
%
%   Wait for the next request.

receive(Text) :-
    pybridge_worker:receive(Text).

%!  request_term(+Text:string, -Term) is det.
%
%   Term is what Python wrote, whatever operators and flags the user has set.

request_term(Text, Term) :-
    read_term_from_atom(Text, Term, [module(pybridge_channel), double_quotes(string)]).

%!  reply(+Reply:string) is det.
%
%   Answer the latest request, after all that it printed.

reply(Reply) :-
    flush_printed,
    pybridge_worker:reply(Reply).

%!  reply_and_go_on(+Reply:string) is semidet.
%
%   Reply with an iterator's answer, and succeed if Python's very next request
%   is for another. Any other request is left for receive/1.

reply_and_go_on(Reply) :-
    flush_printed,
    pybridge_worker:reply_and_go_on(Reply).

%!  send_callback(+Message:string) is semidet.
%
%   Ask Python for something. This fails in any thread but the main one.

send_callback(Message) :-
    flush_printed,
    pybridge_worker:callback(Message).

flush_printed :-
    catch(flush_output(user_output), error(_, _), true).
