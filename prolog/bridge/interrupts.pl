:- module(pybridge_interrupts,
          [ protect_autoloading/0,
            interrupt/0,
            allow_interrupts/1,
            uninterrupted/1,
            running_in/2
          ]).
:- set_module(base(system)).
:- set_prolog_flag(generate_debug_info, false).
:- use_module(library(prolog_wrap)).
:- use_module(cache, [as_library_load/1, loading_library/0]).
:- use_module(channel, []).

/** <module> Stopping a goal, and nothing else

A time limit or Ctrl-C becomes a signal, whose handler throws an exception.
Signals can arrive late or several times, so the handler throws only while the
user's goal is running, and only if Python still wants that request stopped.

Whether the goal is running is kept in a backtrackable variable. So an
exception that leaves the goal turns interrupts off by itself, and backtracking
into the goal for another answer turns them on again.
*/

:- meta_predicate uninterrupted(0), running_in(+, 0).
:- dynamic running_engine/1.

%!  protect_autoloading is det.
%
%   From now on, signals wait for autoloading to end. If one cut it short, a
%   library would stay half loaded for the rest of the session.

protect_autoloading :-
    wrap_predicate('$autoload':'$autoload'(_), pybridge, Load, pybridge_cache:as_library_load(Load)).

%!  interrupt is semidet.
%
%   Called from another thread: stop the running goal. This fails if the goal
%   cannot stop yet because a library is loading, so that Python waits longer.

interrupt :-
    forall(( running_engine(Target) ; Target = main ),
           catch(thread_signal(Target, stop_goal), error(_, _), true)),
    \+ loading_library.

stop_goal :-
    (   nb_current('$pybridge_interruptible', true),
        pybridge_worker:interrupted
    ->  throw(pybridge(interrupt))
    ;   true
    ).

%!  allow_interrupts(+Allowed:boolean) is det.
%
%   Turn interrupts on or off, until backtracking undoes it.

allow_interrupts(Allowed) :-
    b_setval('$pybridge_interruptible', Allowed).

%!  uninterrupted(:Goal) is semidet.
%
%   Call Goal once, and put off any interrupt until it has ended. Unlike with
%   sig_atomic/1, a request that Goal serves can still be interrupted.

uninterrupted(Goal) :-
    (   nb_current('$pybridge_interruptible', true)
    ->  allow_interrupts(false),
        once(Goal),
        allow_interrupts(true),
        resend_interrupt
    ;   once(Goal)
    ).

% A signal, and not a plain throw, because it has to wait while a clean-up handler runs.
resend_interrupt :-
    (   pybridge_worker:interrupted
    ->  thread_self(Me),
        thread_signal(Me, stop_goal)
    ;   true
    ).

%!  running_in(+Engine, :Goal) is semidet.
%
%   Call Goal, which runs Engine, so that interrupts reach that engine too.

running_in(Engine, Goal) :-
    setup_call_cleanup(asserta(running_engine(Engine), Reference), once(Goal), erase(Reference)).
