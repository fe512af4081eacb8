:- module(pybridge_answers, [catch_halt/0, really_halt/0, only_reply/2, iterate/3, set_up/1]).
:- set_module(base(system)).
:- set_prolog_flag(generate_debug_info, false).
:- use_module(library(prolog_wrap)).
:- use_module(channel).
:- use_module(codec).
:- use_module(errors).
:- use_module(goals).
:- use_module(interrupts).

/** <module> Running a user's goal, and making a reply of whatever happens

A query is query(Question, Setup, Known). goals.pl describes Question. Setup is
a list of goals that complete its data, and Known lists the variables that
Python has names for. A reply is one of these lists:

    [true, More|Outputs]        an answer. More is 0 if no other can follow.
    [undefined, More|Outputs]   the same, but neither true nor false
    [rows, More, Names, Rows]   several answers; see row/4
    [false]
    [error, Ball, Text, Place]
    [halt, Status, File, Line]
*/

:- meta_predicate iterate(+, 1, -).
:- dynamic halted/3.

%!  catch_halt is det.
%
%   From now on, halt/1, abort/0 and thread_exit/1 end only the goal that calls
%   them. In a thread of the user's, thread_exit/1 still ends that thread.

catch_halt :-
    wrap_predicate(system:halt(Status), pybridge, Halt, pybridge_answers:halting(Status, Halt)),
    wrap_predicate(system:abort, pybridge, _, throw(pybridge(abort))),
    wrap_predicate(system:thread_exit(_), pybridge, Exit, pybridge_answers:exiting(Exit)).

exiting(Exit) :-
    thread_self(Me),
    (   ( Me == main ; engine_self(_) )
    ->  throw(error(permission_error(exit, thread, main), context(system:thread_exit/1, _)))
    ;   call(Exit)
    ).

% We record the halt in the database, so it is reported even if the goal catches
% the exception. A second halt really ends the process.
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

%!  really_halt is det.
%
%   End the process in the usual way, which closes streams and runs at_halt/1.

really_halt :-
    assertz(halted(0, '', 0)),
    halt(0).

%!  only_reply(+Request, -Reply:string) is det.
%
%   Carry out a request that has one reply: once(Query) for the first answer,
%   proof(Query) for the first that is not undefined, or all(Query, Limit).

only_reply(Request, Reply) :-
    arg(1, Request, Query),
    guarded(Query, first_reply(Request), last(Reply)),
    !.

first_reply(once(Query), last(Reply)) :-
    prepare(Query, Goal, Outputs, Known),
    once(solve(Goal, Truth)),
    answer_reply([Truth, 0|Outputs], Known, Reply).
first_reply(proof(Query), last(Reply)) :-
    prepare(Query, Goal, Outputs, Known),
    once(solve(Goal, true)),
    answer_reply([true, 0|Outputs], Known, Reply).
first_reply(all(Query, Limit), last(Reply)) :-
    prepare(Query, Goal, Outputs, Known),
    names_and_values(Outputs, Names, Values),
    Limit \== 0,
    Found = found(0),
    findall(Row,
            ( solve(Goal, Truth),
              row(Truth, Values, Known, Row),
              ( reached(Limit, Found) -> ! ; true )
            ),
            Rows),
    rows_reply([rows, 0, Names, Rows], Reply).

rows_reply(Term, Reply) :-
    (   catch(encode_flat(Term, 2, Reply), error(resource_error(_), _), fail)
    ->  true
    ;   answer_reply(Term, [], Reply)
    ).

names_and_values([], [], []).
names_and_values([Name, Value|Outputs], [Name|Names], [Value|Values]) :-
    names_and_values(Outputs, Names, Values).

% Most answers are plain lists of values. Any other is a string: a reply of its own.
row(Truth, Values, Known, Row) :-
    (   Truth == true,
        ground(Values)
    ->  Row = Values
    ;   encode([Truth|Values], Known, Row)
    ).

reached(Limit, Found) :-
    Limit \== none,
    arg(1, Found, Before),
    Count is Before + 1,
    nb_setarg(1, Found, Count),
    Count >= Limit.

%!  iterate(+Query, :Pause, -LastReply:string) is det.
%
%   Send the answers to Query as they are asked for, but for the last. When
%   Python asks for anything but more, call(Pause, Command) takes over until
%   Command is next or close. The goal is cut before LastReply is made.

iterate(Query, Pause, LastReply) :-
    catch(each_reply(Query, Pause, Reply), Ball, true),
    final_step(Query, Ball, last(Reply), last(LastReply)).

each_reply(Query, Pause, LastReply) :-
    guarded(Query, next_reply(Query), Step),
    (   Step = more(Reply)
    ->  \+ reply_and_go_on(Reply),      % to fail here is to look for the next answer
        call(Pause, Command),
        Command == close,
        encode([true, 0], [], LastReply)
    ;   Step = last(LastReply)
    ),
    !.

next_reply(Query, Step) :-
    prepare(Query, Goal, Outputs, Known),
    (   is_lookup(user:Goal)
    ->  names_and_values(Outputs, Names, Values),
        step(some_rows(Goal, Values, Known, Rows), More, Reply, Step),
        rows_reply([rows, More, Names, Rows], Reply)
    ;   step(solve(Goal, Truth), More, Reply, Step),
        answer_reply([Truth, More|Outputs], Known, Reply)
    ).

step(Goal, More, Reply, Step) :-
    prolog_current_choice(Before),
    call(Goal),
    prolog_current_choice(After),
    (   Before == After
    ->  Step = last(Reply), More = 0
    ;   Step = more(Reply), More = 1
    ).

% Facts and tables have all their answers fixed at the moment of the call, and
% run no code to give the next. So nobody can tell if we fetch some ahead.
is_lookup(Qualified) :-
    strip_module(Qualified, Module, Head),
    callable(Head),
    Goal = Module:Head,
    (   '$get_predicate_attribute'(Goal, tabled, 1)
    ->  true
    ;   '$get_predicate_attribute'(Goal, number_of_rules, 0),
        '$get_predicate_attribute'(Goal, foreign, 0)
    ),
    term_attvars(Goal, []).

% Each batch is twice as long as the one before, so a reader who stops early has wasted little.
some_rows(Goal, Values, Known, Rows) :-
    Size = count(4),
    findnsols(Size, Row, ( solve(Goal, Truth), row(Truth, Values, Known, Row) ), Rows),
    arg(1, Size, Count),
    Next is min(2 * Count, 256),
    nb_setarg(1, Size, Next).

% guarded(+Query, :Action, -Step) is multi: each Step of Action, and then the
% step for its failure or its exception. Only here can a goal be interrupted.
guarded(Query, Action, Step) :-
    (   catch(interruptible(Action, Step0), Ball, true)
    ;   encode([false], [], Reply),
        Step0 = last(Reply)
    ),
    stop_debugging,
    final_step(Query, Ball, Step0, Step).

interruptible(Action, Step) :-
    allow_interrupts(true),
    call(Action, Step),
    allow_interrupts(false).

final_step(Query, Ball, Step0, Step) :-
    (   halted(Status, File, Line)
    ->  retractall(halted(_, _, _)),
        encode([halt, Status, File, Line], [], Reply),
        Step = last(Reply)
    ;   var(Ball)
    ->  Step = Step0
    ;   error_reply(Query, Ball, Reply),
        Step = last(Reply)
    ).

error_reply(query(Question, _, _), Ball, Reply) :-
    (   catch(question_goal(Question, Goal, _), error(_, _), fail)
    ->  blame_goal(Ball, user:Goal)
    ;   true
    ),
    message_text(Ball, Text),
    (   error_place(Ball, Place)
    ->  true
    ;   Place = unknown
    ),
    answer_reply([error, Ball, Text, Place], [], Reply).

% Tracing ends with the reply, and starts again if the goal is asked for more.
stop_debugging :-
    (   current_prolog_flag(debug, true)
    ->  (   tracing
        ->  notrace,
            nodebug,
            ( true ; trace, fail )
        ;   nodebug
        )
    ;   true
    ).

prepare(query(Question, Setup, Known), Goal, Outputs, Known) :-
    set_up(Setup),
    question_goal(Question, Goal, Outputs).

%!  set_up(+Goals:list) is nondet.
%
%   Call the goals that complete the data of a message from Python.

set_up([]).
set_up([Goal|Goals]) :-
    call(user:Goal),
    set_up(Goals).

% This is call_delays/2, without the time that its library takes to load.
solve(Goal, Truth) :-
    '$wfs_call'(user:Goal, user:Delays),
    (   Delays == true
    ->  Truth = true
    ;   Truth = undefined
    ).

% The stack limit is for the user's goal. An answer that fits it needs several
% times as much room while it is encoded.
answer_reply(Term, _, Reply) :-
    encode_flat(Term, 0, Reply),
    !.
answer_reply(Term, Known, Reply) :-
    current_prolog_flag(stack_limit, Limit),
    Cells is Limit // 128,
    (   '$term_size'(Term, Cells, _),
        catch(encoded(Term, Known, Reply), error(resource_error(_), _), fail)
    ->  true
    ;   Larger is 8 * Limit,
        catch(setup_call_cleanup(set_prolog_flag(stack_limit, Larger),
                                 encoded(Term, Known, Reply),
                                 restore_stack_limit(Limit)),
              error(resource_error(_), _),
              too_large(Larger))
    ).

% findall/3 frees the tokens, and undoes the marks that encode/3 puts on variables.
encoded(Term, Known, Reply) :-
    findall(Text, encode(Term, Known, Text), [Reply]).

restore_stack_limit(Limit) :-
    garbage_collect,
    trim_stacks,
    set_prolog_flag(stack_limit, Limit).

too_large(Limit) :-
    Megabytes is Limit // (1024 * 1024),
    throw(error(resource_error(answer_size(Megabytes)), _)).
