:- module(pybridge_input, [feed/1, connect_stdin/0]).
:- set_module(base(system)).
:- set_prolog_flag(generate_debug_info, false).
:- use_module(limits, [without_limits/2]).
:- use_module(server, [ask_python/3]).

/** <module> Standard input: text that was fed, and lines from a Python stream
*/

:- dynamic connected/0, unread/1.

%!  feed(+Text:string) is det.
%
%   Standard input becomes what was left of it, followed by Text. That comes
%   before any further line of a Python stream.

feed(Text) :-
    (   connected
    ->  keep_unread(Text)
    ;   sig_atomic(replace_input(Text))
    ).

replace_input(Text) :-
    once(stream_property(Old, alias(user_input))),
    read_string(Old, _, Left),
    string_concat(Left, Text, Whole),
    open_string(Whole, New),
    set_stream(New, eof_action(eof_code)),
    become_input(New),
    (   stream_property(Old, file_no(_))
    ->  true
    ;   close(Old)
    ).

become_input(New) :-
    once(stream_property(Old, alias(user_input))),
    (   current_input(Old)
    ->  set_input(New)
    ;   true
    ),
    set_stream(New, alias(user_input)).

%!  connect_stdin is det.
%
%   From now on, standard input asks Python for each line when it needs one.

connect_stdin :-
    new_input,
    assertz(connected).

new_input :-
    open_prolog_stream(pybridge_input, read, New, []),
    set_stream(New, eof_action(reset)),
    become_input(New).

% A stream that has passed on an exception would throw it again at the next read, so another takes its place.
:- public stream_read/2, stream_close/1.
stream_read(_, Text) :-
    setup_call_catcher_cleanup(true, next_piece(Text), exception(_), new_input).

stream_close(_).

% A line that comes after a time limit has passed stays for the next reader.
next_piece(Text) :-
    (   unread(_)
    ->  true
    ;   sig_atomic(without_limits(_, fetch_line))
    ),
    (   retract(unread(Piece))
    ->  Text = Piece
    ;   Text = ""
    ).

fetch_line :-
    (   ask_python(line, [], Result)
    ->  (   Result = throw(Error)
        ->  throw(Error)
        ;   Result = last(Line),
            keep_unread(Line)
        )
    ;   throw(error(permission_error(input, stream, user_input),
                    context(_, 'the session\'s stdin can be read only from Prolog\'s main thread')))
    ).

% library(prolog_stream) takes a piece that just fills its buffer for the last, so the pieces are smaller.
keep_unread(Text) :-
    string_length(Text, Length),
    Last is (Length - 1) div 500,
    forall(( between(0, Last, Number),
             Start is Number * 500,
             Size is min(500, Length - Start),
             sub_string(Text, Start, Size, _, Piece)
           ),
           assertz(unread(Piece))).
