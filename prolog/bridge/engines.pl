:- module(pybridge_engines, [open_engine/2, resume_engine/2, engine_is_busy/1, close_engines/0]).
:- set_module(base(system)).
:- set_prolog_flag(generate_debug_info, false).
:- use_module(library(prolog_wrap)).
:- use_module(answers).
:- use_module(channel).
:- use_module(interrupts).
:- use_module(state).

/** <module> Iterators that cannot run in the main engine

An iterator that is opened while another is open, or inside a callback, gets an
engine: a coroutine with its own stacks. An engine also has its own global
variables, flags and tables, which the user should not notice. So:

  - Whenever control passes between an engine and its host, which is the engine
    that called it, the state goes along (see state.pl). The engine keeps
    control for as long as Python asks only for its next answer, so a
    plain loop over its answers copies nothing.
  - The engine hands every tabled goal to its host, and gets back the answers.
    A table is complete before its first answer is used, so this computes
    nothing that was not needed. The engine keeps the answers for as long as
    the host's tables cannot have changed.
*/

:- dynamic iterator/2, spare/1, busy/1, tabling_is_forwarded/0.
:- thread_local changed_facts/1.

%!  open_engine(+Id, +Query) is det.
%
%   Start an iterator in an engine, and reply with its first answer.

open_engine(Id, Query) :-
    forward_tabling,
    (   retract(spare(Engine))
    ->  true
    ;   current_prolog_flag(stack_limit, Limit),
        engine_create(Message, ( repeat, run(Message) ), Engine, [stack_limit(Limit)])
    ),
    assertz(iterator(Id, Engine)),
    resume_engine(Id, open(Query)).

%!  resume_engine(+Id, +Command) is semidet.
%
%   Carry out the request next or close. This fails if there is no such iterator.

resume_engine(Id, Command) :-
    iterator(Id, Engine),
    !,
    setup_call_cleanup(assertz(busy(Id)), host(Engine, Command, Message), retractall(busy(Id))),
    (   Message == paused
    ->  true
    ;   Message = done(Reply),
        retractall(iterator(Id, _)),
        retire(Engine),
        reply(Reply)
    ).

% Two engines are kept for later iterators, since a new one takes a millisecond to seed its random generator.
retire(Engine) :-
    (   findall(Spare, spare(Spare), [_, _])
    ->  engine_destroy(Engine)
    ;   assertz(spare(Engine))
    ).

%!  engine_is_busy(+Id) is semidet.
%
%   The iterator is looking for an answer, and waiting for a callback.

engine_is_busy(Id) :-
    busy(Id).

%!  close_engines is det.
%
%   Cut the goals of all iterators, so that their clean-up handlers run.

close_engines :-
    forall(iterator(Id, _), resume_engine(Id, close)).

% ---- The host's side

% Run the engine, and the goals that it hands over, until it has something else to say.
host(Engine, Command, Final) :-
    current_state(Before),
    running_in(Engine, engine_post(Engine, Command-Before, said(Message, After, Changes))),
    change_state(Before, After),
    forall('$member'(Fact, Changes), '$tabling':dyn_changed_pattern(Fact)),
    (   Message = call(Goal)
    ->  catch(tabled_answers(Goal, Outcome), Ball, Outcome = thrown(Ball)),
        host(Engine, Outcome, Final)
    ;   Final = Message
    ).

tabled_answers(Goal, answers(Answers)) :-
    allow_interrupts(true),
    answers(Goal, Goal, Answers),
    allow_interrupts(false).

answers(Template, Goal, Answers) :-
    findall(Template-Delays, '$wfs_call'(Goal, user:Delays), Answers).

% ---- The engine's side

run(said(done(Reply), State, Changes)) :-
    current_state(Initial),
    take_turn(Initial, open(Query)),
    nb_setval('$pybridge_forwarding', true),
    forget_answers,
    iterate(Query, pause, Reply),
    leaving(State, Changes).

pause(Command) :-
    forget_answers,
    tell_host(paused, Command).

tell_host(Message, Response) :-
    leaving(State, Changes),
    catch(engine_yield(said(Message, State, Changes)),
          error(permission_error(_, _, _), _),
          ( forall('$member'(Fact, Changes), assertz(changed_facts(Fact))), fail )),
    take_turn(State, Response).

leaving(State, Changes) :-
    current_state(State),
    findall(Fact, retract(changed_facts(Fact)), Changes).

take_turn(Before, Response) :-
    engine_fetch(Response-After),
    change_state(Before, After).

% The wrappers cost a little on every tabled call, so they wait for the first engine.
forward_tabling :-
    tabling_is_forwarded,
    !.
forward_tabling :-
    assertz(tabling_is_forwarded),
    forall(forwarded(Head, Goal), forward(Head, Goal)),
    wrap_predicate('$tabling':dyn_changed_pattern(Fact), pybridge, Invalidate,
                   ( pybridge_engines:note_change(Fact), Invalidate )).

% The wrapper is compiled in the module of Head, or it would lose the caller's module.
forward(Head, Goal) :-
    Wrapper = (   nb_current('$pybridge_forwarding', true)
              ->  context_module(Module),
                  pybridge_engines:in_host(Module:Goal, @(Here, Module))
              ;   Here
              ),
    wrap_predicate('$tabling':Head, pybridge, Here, '$tabling':Wrapper).

% forwarded(?Head, ?Goal): where an engine would call Head, its host calls Goal.
forwarded(start_tabling(_, Goal, _), Goal).
forwarded(start_subsumptive_tabling(_, Goal, _), Goal).
forwarded(start_abstract_tabling(_, Goal, _), Goal).
forwarded(start_moded_tabling(_, Goal, _, _, _), Goal).
forwarded(tnot(Goal), tnot(Goal)).
forwarded(Goal, Goal) :-
    manages_tables(Goal).

manages_tables(current_table(_, _)).
manages_tables(abolish_all_tables).
manages_tables(abolish_private_tables).
manages_tables(abolish_table_subgoals(_)).
manages_tables(abolish_module_tables(_)).

% An engine cannot yield inside a call from C, as in with_output_to/2. There it
% makes tables of its own, and drops them afterwards so that they cannot go stale.
in_host(Goal, Here) :-
    nb_getval('$pybridge_answers', Kept),
    (   trie_lookup(Kept, Goal, Outcome)
    ->  true
    ;   uninterrupted(tell_host(call(Goal), Outcome))
    ->  keep_answers(Goal, Outcome)
    ;   Outcome = answers(Answers),
        without_forwarding(call_cleanup(answers(Goal, Here, Answers), abolish_private_tables))
    ),
    take_answer(Outcome, Goal).

keep_answers(Module:Goal, Outcome) :-
    (   Outcome = answers(_),
        strip_module(Goal, _, Head),
        \+ manages_tables(Head)
    ->  nb_getval('$pybridge_answers', Kept),
        trie_update(Kept, Module:Goal, Outcome)
    ;   forget_answers
    ).

forget_answers :-
    trie_new(Kept),
    (   nb_current('$pybridge_answers', Old)
    ->  nb_setval('$pybridge_answers', Kept),
        trie_destroy(Old)
    ;   nb_setval('$pybridge_answers', Kept)
    ).

take_answer(thrown(Ball), _) :-
    throw(Ball).
take_answer(answers(Answers), Goal) :-
    '$member'(Goal-Delays, Answers),
    (   Delays == true
    ->  true
    ;   without_forwarding(undefined)
    ).

without_forwarding(Goal) :-
    setup_call_cleanup(nb_setval('$pybridge_forwarding', false),
                       once(Goal),
                       nb_setval('$pybridge_forwarding', true)).

% The incremental tables that depend on a changed fact are the host's.
note_change(Fact) :-
    (   nb_current('$pybridge_forwarding', _)
    ->  assertz(changed_facts(Fact)),
        forget_answers
    ;   true
    ).
