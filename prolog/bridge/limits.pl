:- module(pybridge_limits, [without_limits/2, no_depth_limit/1]).
:- set_module(base(system)).
:- set_prolog_flag(generate_debug_info, false).

/** <module> Putting off a goal's own limits while it waits for Python

call_with_time_limit/2, call_with_inference_limit/3 and call_with_depth_limit/3
can strike at any call. Between a callback and its result, that would leave the
two processes out of step. So they are lifted for that time, and a limit that
has passed meanwhile strikes straight afterwards.
*/

:- meta_predicate without_limits(-, 0).

%!  without_limits(-Seconds, :Goal) is semidet.
%
%   Call Goal once, under none of the caller's limits. Seconds is what is left
%   of its nearest time limit, or none.

without_limits(Seconds, Goal) :-
    no_depth_limit(Depth),
    call_with_depth_limit(setup_call_cleanup(lift(Inferences, Alarms),
                                             ( seconds_left(Alarms, Seconds), once(Goal) ),
                                             restore(Inferences, Alarms)),
                          Depth, _),
    ring_overdue(Alarms).

%!  no_depth_limit(-Depth:integer) is det.
%
%   A limit that no goal reaches. In call_with_depth_limit/3 it replaces the caller's.

no_depth_limit(1_000_000_000).

% A nested call_with_inference_limit/3 could only lower the limit, so these are the predicates under it.
lift(Limit-Start, Alarms) :-
    Never is 1 << 60,
    '$inference_limit'(Never, Limit),
    \+ '$inference_limit_false'(Never),
    statistics(inferences, Start),
    (   current_predicate(time:uninstall_alarm/1)
    ->  findall(alarm(Time, Goal, Id), waiting_alarm(Time, Goal, Id), Alarms),
        forall('$member'(alarm(_, _, Id), Alarms), time:uninstall_alarm(Id))
    ;   Alarms = []
    ).

% The inferences that were made meanwhile do not count.
restore(Limit-Start, Alarms) :-
    forall('$member'(alarm(_, _, Id), Alarms), time:install_alarm(Id)),
    (   integer(Limit),
        Limit < 1 << 60
    ->  statistics(inferences, End),
        Later is Limit + End - Start
    ;   Later = Limit
    ),
    \+ '$inference_limit_false'(Later).

waiting_alarm(Time, Goal, Id) :-
    time:current_alarm(Time, Goal, Id, Status),
    Status \== done.

seconds_left(Alarms, Seconds) :-
    (   '$member'(alarm(Time, Goal, _), Alarms),       % the earliest comes first
        functor(Goal, time_limit_exceeded, _)
    ->  get_time(Now),
        Seconds is max(0.0, Time - Now)
    ;   Seconds = none
    ).

% An overdue alarm would ring by itself, but only after the caller had gone on for a while.
ring_overdue([]).
ring_overdue([alarm(Time, Goal, Id)|Alarms]) :-
    (   get_time(Now),
        Time =< Now,
        sig_atomic(( waiting_alarm(_, _, Id), time:uninstall_alarm(Id) ))
    ->  ignore(time:Goal)
    ;   true
    ),
    ring_overdue(Alarms).
