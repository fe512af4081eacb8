:- module(pybridge_why_replay, [opened/3]).
:- set_module(base(system)).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(callees).
:- use_module(observe).
:- use_module(runs).

/** <module> Looking inside a call after the run is over

The observer does not follow a tabled call, or one at a busy site. If the
explanation leads to one, its clauses are run again without any effect, and with
the tables that the real run has made. That is used only if it ends the same way.
*/

%!  opened(+Run:dict, +Node, -Opened) is det.
%
%   Opened is Node with its steps, or Node itself if they cannot be had. All the
%   replays of one explanation share the budget of Run.

opened(Run, Node, Opened) :-
    (   catch(replayed(Run, [], Node, Replayed), pybridge(replay_ended(_)), fail)
    ->  Opened = Replayed
    ;   Opened = Node
    ).

replayed(Run, Above, Node, Opened) :-
    Node = node(Outcome, Site, closed(_, copy(Call, [], whole)), copy(Answer, _, whole), _),
    copy_term(Call, Goal),
    get_dict(kinds, Run, Kinds),
    extended(Goal, [], Plain),
    nb_set_dict(stop, Run, none),
    (   Plain = _:Body,
        \+ is_control(Body),
        callee_kind(Kinds, Plain, tabled)
    ->  Action = observed_clauses(Run, Site, Plain)
    ;   Action = observed(Run, Site, Plain)
    ),
    ends_as(Outcome, Action, Run, Goal-Answer, Above, Opened).

ends_as(true, Action, Run, Goal-Answer, Above, Opened) :-
    call(Action),
    Goal =@= Answer,
    get_dict(last, Run, Proof),
    well_founded(Run, [Answer|Above], Proof, Opened).
ends_as(false, Action, Run, _, _, Opened) :-
    \+ catch(Action, error(_, _), true),
    get_dict(last, Run, Opened).
ends_as(raised(Ball, _, _), Action, Run, _, _, Opened) :-
    catch(( Action, fail ), Again, true),
    (   is_limit(Ball)
    ->  Again == pybridge(replay_ended(long))
    ;   ( Ball = error(Formal, _) -> subsumes_term(error(Formal, _), Again) ; Ball =@= Again )
    ),
    get_dict(last, Run, Opened).

% A table may offer an answer as a step of its own proof. Then another proof is looked for.
% The answers that have been proved are kept, or fib(60, F) would have billions of steps.
well_founded(Run, Above, Node, Opened) :-
    (   Node = node(true, _, closed(tabled, _), copy(Answer, _, _), _)
    ->  \+ ( member(Earlier, Above), Earlier =@= Answer ),
        proof_of(Run, Above, Node, Answer, Opened)
    ;   Node = node(true, Site, Kind, Snapshot, [attempt(Progress, Clause, Tries, Steps0)])
    ->  maplist(well_founded(Run, Above), Steps0, Steps),
        Opened = node(true, Site, Kind, Snapshot, [attempt(Progress, Clause, Tries, Steps)])
    ;   Opened = Node
    ).

proof_of(Run, Above, Node, Answer, Proof) :-
    get_dict(proved, Run, Proved),
    (   member(Earlier-node(true, _, Kind, Snapshot, Attempts), Proved),
        Earlier =@= Answer
    ->  arg(2, Node, Site),
        Proof = node(true, Site, Kind, Snapshot, Attempts)
    ;   once(replayed(Run, Above, Node, Proof)),
        get_dict(proved, Run, Before),
        b_set_dict(proved, Run, [Answer-Proof|Before])
    ).
