:- module(pybridge_why_frames,
          [ new_frame/4,
            enter_clause/2,
            cut/2,
            otherwise/1,
            succeeded/4,
            failed/4,
            raised/6,
            unseen_failure/2,
            unseen_error/3
          ]).
:- set_module(base(system)).
:- set_prolog_flag(optimise, true).
:- use_module(library(lists)).
:- use_module(runs).

/** <module> Recording what each call does

A call that has ended is a node:

    node(Outcome, Site, Kind, Snapshot, Attempts)

Outcome is true, false or raised(Ball, Started, Retried). Snapshot has the goal's answer, or else
the goal as it was called. Kind is one of callees.pl, group for a control
structure, or closed(Why, Call) where the observer did not look inside.

Attempts has attempt(Progress, Clause, Tries, Steps) for each clause that was
entered, the latest first. Steps are the nodes of the clause's goals, the last
first. For a success that is the proof. For a failure, it is the furthest that
the clause got, and Tries counts how often it failed at that goal.

While a call runs it has a frame. The proof is set in it with b_set_dict/3, which
backtracking undoes, and failures with nb_link_dict/3, which it does not.
The frame of the call that is running is in the variable '$pybridge_frame'.
*/

%!  new_frame(+Run, +Kind, +Depths, -Frame:dict) is det.
%
%   Frame is for a call that starts now.

new_frame(Run, Kind, Depths, Frame) :-
    Frame = frame{run: Run, kind: Kind, depths: Depths, clause: none, steps: [], count: 0, answers: 0,
                  entered: none, attempts: [], reached: 0, last: none, log: [], logged: 0, raised: none, retried: none}.

%!  enter_clause(+Frame, +Clause) is det.
%
%   The head of Clause has matched.

enter_clause(Frame, Clause) :-
    b_set_dict(clause, Frame, Clause),
    nb_set_dict(entered, Frame, Clause),
    nb_set_dict(reached, Frame, 0).

%!  cut(+At, +Choice) is det.
%
%   Cut back to Choice, which removes the predicate's other clauses, and record that as a step.

cut(at(_, Site, _, _), Choice) :-
    (   Choice == local
    ->  true
    ;   prolog_cut_to(Choice)
    ),
    b_getval('$pybridge_frame', Frame),
    nb_set_dict(retried, Frame, none),
    duplicate_term(node(true, Site, leaf, copy(user:!, [], whole), []), Node),
    add_step(Frame, Node).

%!  otherwise(+At) is det.
%
%   The condition of an if-then-else has failed, and that is part of the proof.

otherwise(at(Busy, Site, _, _)) :-
    b_getval('$pybridge_frame', Frame),
    (   \+ trie_lookup(Busy, Site, _),
        get_dict(last, Frame, Node),
        Node = node(false, Site, _, _, _)
    ->  add_step(Frame, Node)
    ;   true
    ).

add_step(Frame, Node) :-
    get_dict(steps, Frame, Steps),
    b_set_dict(steps, Frame, [Node|Steps]),
    get_dict(count, Frame, Count0),
    Count is Count0 + 1,
    b_set_dict(count, Frame, Count).

%!  succeeded(+Frame, +Parent, +At, +Goal) is det.
%
%   Goal has an answer, which becomes a step of its Parent.

succeeded(Frame, Parent, at(Busy, Site, Rank, _), Goal) :-
    get_dict(answers, Frame, Earlier),
    Answers is Earlier + 1,
    nb_set_dict(answers, Frame, Answers),
    (   Earlier > 0,
        trie_lookup(Busy, Site, _)
    ->  Node = none
    ;   frame{run: Run, clause: Clause, steps: Steps0, log: Log} :< Frame,
        (   Earlier > 0
        ->  count_step(Run, Site, Goal)
        ;   true
        ),
        with_log(Steps0, Log, Frame, Steps),
        ended(true, Frame, Site, Goal, [attempt(0, Clause, 1, Steps)], Parent, Node),
        add_step(Parent, Node)
    ),
    (   Answers > 1
    ->  note_retry(Parent, Rank, Answers, Node)
    ;   true
    ).

% Backtracking undoes the proofs under findall/3, so they are read from its log. Others log only errors.
with_log(Steps0, Log, Frame, Steps) :-
    (   Log == []
    ->  Steps = Steps0
    ;   get_dict(kind, Frame, collecting)
    ->  Steps = Log
    ;   append(Steps0, Log, Both),
        duplicate_term(Both, Steps)
    ).

% The frame keeps its first goal that has further answers: retried(Rank, Answers, Samples).
% The samples are the nodes of answers 2, 3 and 5, which show whether they keep growing.
note_retry(Frame, Rank, Answers, Node) :-
    get_dict(retried, Frame, Retried),
    (   Retried = retried(Rank, Earlier, Samples0),
        Answers > Earlier
    ->  true
    ;   Retried = retried(Other, Earlier, _),
        Other =\= Rank,
        Answers =< Earlier
    ->  Samples0 = keep
    ;   Samples0 = []
    ),
    (   Samples0 == keep
    ->  true
    ;   Node \== none,
        ( Samples0 == [] ; memberchk(Answers, [3, 5]) )
    ->  nb_link_dict(retried, Frame, retried(Rank, Answers, [Node|Samples0]))
    ;   nb_link_dict(retried, Frame, retried(Rank, Answers, Samples0))
    ).

%!  failed(+Frame, +Parent, +At, +Goal) is det.
%
%   Goal has failed. If it had an answer before, a later goal has failed first, and only that is recorded.

failed(Frame, Parent, at(_, Site, Rank, _), Goal) :-
    (   get_dict(answers, Frame, 0)
    ->  frame{kind: Kind, attempts: Attempts0, log: Log, last: Last} :< Frame,
        (   Kind == collecting
        ->  with_last(Log, Last, Steps),
            Attempts = [attempt(1, none, 1, Steps)]
        ;   Attempts = Attempts0
        ),
        ended(false, Frame, Site, Goal, Attempts, Parent, Node),
        note_failure(Parent, Rank, Node)
    ;   get_dict(retried, Parent, retried(Rank, _, _))
    ->  nb_set_dict(retried, Parent, none)
    ;   true
    ).

with_last(Log, Last, Steps) :-
    (   ( Last == none ; Log = [Latest|_], same_term(Latest, Last) )
    ->  Steps = Log
    ;   Steps = [Last|Log]
    ).

% Keep the failure if it is the furthest so far in the clause that is running.
note_failure(Frame, Rank, Node) :-
    frame{clause: Clause, steps: Steps, count: Count, reached: Reached, attempts: Attempts0} :< Frame,
    Node = node(_, _, _, _, Inner),
    furthest(Inner, 0, Below),
    Progress is Count + Below + 1,
    New = attempt(Progress, Clause, 1, [Node|Steps]),
    (   Reached =:= 0
    ->  nb_link_dict(attempts, Frame, [New|Attempts0])
    ;   Attempts0 = [attempt(Best, _, Tries0, BestSteps)|Earlier],
        Tries is Tries0 + 1,
        (   Rank > Reached
        ->  nb_link_dict(attempts, Frame, [New|Earlier])
        ;   Rank < Reached
        ->  true
        ;   Progress > Best
        ->  nb_link_dict(attempts, Frame, [attempt(Progress, Clause, Tries, [Node|Steps])|Earlier])
        ;   nb_link_dict(attempts, Frame, [attempt(Best, Clause, Tries, BestSteps)|Earlier])
        )
    ),
    Furthest is max(Rank, Reached),
    nb_set_dict(reached, Frame, Furthest).

furthest([], Progress, Progress).
furthest([attempt(Progress, _, _, _)|Attempts], Most0, Most) :-
    Most1 is max(Most0, Progress),
    furthest(Attempts, Most1, Most).

%!  raised(+Frame, +Parent, +At, +Goal, +Ball, +Started:integer) is det.
%
%   Ball is passing through Goal, which is again as it was when the count of inferences was
%   Started. This is a clean-up handler, so a repeated interrupt cannot strike in it.

raised(Frame, Parent, at(_, Site, _, _), Goal, Ball, Started) :-
    frame{run: Run, entered: Entered, raised: Raised, retried: Retried} :< Frame,
    note_ball(Run, Ball, Copy),
    (   Raised = attempt(_, _, _, [node(raised(Inner, _, _), _, _, _, _)|_]),
        Inner =@= Copy
    ->  Attempts = [Raised],
        Kept = Inner
    ;   Attempts = [attempt(0, Entered, 1, [])],
        Kept = Copy
    ),
    ended(raised(Kept, Started, Retried), Frame, Site, Goal, Attempts, Parent, Node),
    frame{clause: Clause, steps: Steps} :< Parent,
    nb_link_dict(raised, Parent, attempt(0, Clause, 1, [Node|Steps])).

ended(Outcome, Frame, Site0, Goal, Attempts, Parent, Node) :-
    frame{run: Run, kind: Kind} :< Frame,
    take_snapshot(Run, Outcome, Goal, Snapshot),
    duplicate_term(Site0, Site),
    Ended = node(Outcome, Site, Kind, Snapshot, Attempts),
    nb_link_dict(last, Parent, Ended),
    frame{kind: Above, log: Log, logged: Logged} :< Parent,
    (   Above == root
    ->  nb_link_dict(last, Run, Ended)
    ;   Logged < 200,
        ( Above == collecting ; Above == conjunctive, Outcome = raised(_, _, _) )
    ->  nb_link_dict(log, Parent, [Ended|Log]),
        More is Logged + 1,
        nb_set_dict(logged, Parent, More)
    ;   true
    ),
    Node = Ended.

%!  unseen_failure(+At, +Goal) is failure.
%!  unseen_error(+At, +Goal, +Ball) is det.
%
%   A goal that was not observed has failed or raised.

unseen_failure(At, Goal) :-
    b_getval('$pybridge_frame', Parent),
    get_dict(reached, Parent, Reached),
    At = at(_, _, Rank, _),
    nb_setarg(4, At, direct),
    Rank > Reached,
    unseen_frame(Parent, Goal, Frame),
    failed(Frame, Parent, At, Goal),
    fail.

unseen_error(At, Goal, Ball) :-
    b_getval('$pybridge_frame', Parent),
    unseen_frame(Parent, Goal, Frame),
    statistics(inferences, Now),
    raised(Frame, Parent, At, Goal, Ball, Now).

unseen_frame(Parent, Goal, Frame) :-
    get_dict(run, Parent, Run),
    take_snapshot(Run, call, Goal, Call),
    new_frame(Run, closed(long, Call), depths(0, 0, []), Frame).
