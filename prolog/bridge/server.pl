:- module(pybridge_server, [start/0, serve/3, interrupt/1]).
:- set_module(base(system)).
:- use_module(library(prolog_wrap)).
:- use_module(codec).
:- use_module(errors).
:- use_module(loader, []).

/** <module> The worker's entry point

A request is the text of request(Action, Setup, Known, Finished). Setup is a
list of goals that complete its data, Known lists the variables that Python
has names for, and Finished lists the iterators that it no longer needs. The
reply is a list that starts with true, false, error or halt.
*/

:- dynamic iterator/2, running_engine/1, halted/3.

%!  start is det.
%
%   Prepare the streams, and turn halt/1 into an exception.

start :-
    set_prolog_gc_thread(false),        % a thread would not survive a fork
    set_prolog_flag(encoding, utf8),
    set_prolog_flag(debug_on_error, false),
    set_prolog_flag(color_term, false),
    prompt(_, ''),
    leash(-all),
    set_stream(user_output, encoding(utf8)),
    set_stream(user_error, encoding(utf8)),
    set_stream(user_output, buffer(line)),
    wrap_predicate(system:halt(Status), pybridge, Halt, pybridge_server:halting(Status, Halt)).

% The fact outlives a catch-all. A goal that halts again after one gets its way.
halting(_, Halt) :-
    halted(_, _, _),
    !,
    call(Halt).
halting(Status, _) :-
    (   source_location(File, Line)
    ->  true
    ;   File = '', Line = 0
    ),
    assertz(halted(Status, File, Line)),
    throw(pybridge(halt)).

%!  serve(+Serial:integer, +Request:string, -Reply:string) is det.
%
%   Carry out one request.

serve(Serial, Request, Reply) :-
    catch(interruptible(Serial, Request, Reply0), Ball, true),
    notrace,
    nodebug,
    set_flag(pybridge_serial, 0),
    catch(flush_output(user_output), _, true),
    (   retract(halted(Status, File, Line))
    ->  encode([halt, Status, File, Line], [], Reply)
    ;   var(Ball)
    ->  Reply = Reply0
    ;   message_text(Ball, Text),
        (   error_place(Ball, Place)
        ->  true
        ;   Place = unknown
        ),
        encode([error, Ball, Text, Place], [], Reply)
    ).

interruptible(Serial, Request, Reply) :-
    set_flag(pybridge_serial, Serial),
    term_string(request(Action, Setup, Known, Finished), Request,
                [module(pybridge_server), double_quotes(string)]),
    finish(Finished),
    (   act(Action, Setup, Known, Reply)
    ->  true
    ;   encode([false], [], Reply)
    ),
    set_flag(pybridge_serial, 0).

%!  interrupt(+Serial:integer) is det.
%
%   Called from another thread: abandon that request, if it is still running.

interrupt(Serial) :-
    forall(( running_engine(Target) ; Target = main ),
           catch(thread_signal(Target, abandon(Serial)), error(_, _), true)).

abandon(Serial) :-
    (   get_flag(pybridge_serial, Serial)
    ->  throw(pybridge(interrupt))
    ;   true
    ).

act(once(Question), Setup, Known, Reply) :-
    answer(Question, Setup, Known, Reply).
act(open(Id, Question), Setup, Known, Reply) :-
    findall(Name-Value, user_global(Name, Value), Globals),
    current_prolog_flag(stack_limit, Limit),
    engine_create(Answer,
                  ( set_globals(Globals),
                    answer(Question, Setup, Known, Answer)
                  ),
                  Engine, [stack_limit(Limit)]),
    assertz(iterator(Id, Engine)),
    act(next(Id), [], [], Reply).
act(next(Id), _, _, Reply) :-
    iterator(Id, Engine),
    setup_call_cleanup(asserta(running_engine(Engine), Reference),
                       engine_next(Engine, Reply),
                       erase(Reference)).

% An engine has global variables of its own; it starts with a copy of the user's.
user_global(Name, Value) :-
    nb_current(Name, Value),
    \+ sub_atom(Name, 0, _, _, '$').

set_globals([]).
set_globals([Name-Value|Globals]) :-
    nb_setval(Name, Value),
    set_globals(Globals).

finish([]).
finish([Id|Ids]) :-
    forall(retract(iterator(Id, Engine)),
           catch(engine_destroy(Engine), error(_, _), true)),
    finish(Ids).

answer(Question, Setup, Known, Reply) :-
    set_up(Setup),
    goal(Question, Goal, Outputs),
    call(user:Goal),
    encode([true|Outputs], Known, Reply).

set_up([]).
set_up([Goal|Goals]) :-
    call(user:Goal),
    set_up(Goals).

% goal(+Question, -Goal, -Outputs): Outputs alternates names and values.
goal(term(Goal, Outputs), Goal, Outputs).
goal(text(Text, Inputs), Goal, Outputs) :-
    read_goal(Text, Goal, Variables),
    bind_inputs(Inputs, Variables),
    outputs(Variables, Inputs, Outputs).

:- public read_goal/3.
read_goal(Text, Goal, Variables) :-
    term_string(Goal, Text,
                [module(user), variable_names(Variables), subterm_positions(Layout)]),
    (   Goal == end_of_file
    ->  throw(error(syntax_error('the goal is empty'), _))
    ;   arg(2, Layout, End),
        sub_string(Text, End, _, 0, Rest),
        nothing_follows(Rest)
    ->  true
    ;   throw(error(syntax_error('text follows the goal; join goals with a comma'), _))
    ).

nothing_follows("") :-
    !.
nothing_follows(Rest) :-
    string_concat("x ", Rest, Text),
    setup_call_cleanup(open_string(Text, In),
                       ( catch(read(In, _), error(syntax_error(end_of_file), _), true),
                         catch(read(In, end_of_file), error(syntax_error(_), _), fail)
                       ),
                       close(In)).

bind_inputs([], _).
bind_inputs([Name=Value|Inputs], Variables) :-
    (   memberchk(Name=Variable, Variables)
    ->  Variable = Value
    ;   throw(error(existence_error(variable, Name), context(_, 'the goal does not use this input')))
    ),
    bind_inputs(Inputs, Variables).

outputs([], _, []).
outputs([Name=Value|Variables], Inputs, Outputs) :-
    (   ( sub_atom(Name, 0, 1, _, '_') ; memberchk(Name=_, Inputs) )
    ->  Outputs = Rest
    ;   Outputs = [Name, Value|Rest]
    ),
    outputs(Variables, Inputs, Rest).
