:- module(pysolve_scripts, [run_script/3, script_goal/2]).
:- set_module(base(system)).
:- use_module(library(lists)).
:- use_module('../bridge/errors', [message_text/2]).
:- use_module(files, [suite_module/1]).
:- use_module(program, [reset_random_seed/0]).

/** <module> Running the goals of a test that is judged by what it prints
*/

%!  run_script(+Text, +StartsTest:boolean, -Ending) is det.
%
%   Call each goal of Text once, with or without its `:-`, up to the end or
%   to a lone halt. Ending is ended(Problems), where Problems has failed or
%   raised(Ball, Message) for each goal that did not succeed.

run_script(Text, StartsTest, ended(Problems)) :-
    forall(StartsTest == true, reset_random_seed),
    suite_module(Module),
    setup_call_cleanup(open_string(Text, In), run_goals(In, Module, Problems), close(In)).

run_goals(In, Module, Problems) :-
    catch(read_term(In, Term, [module(Module)]), error(Formal, _), Term = throw(error(Formal, _))),
    script_goal(Term, Goal),
    (   ends_script(Goal)
    ->  Problems = []
    ;   goal_problems(Module:Goal, Problems, Later),
        run_goals(In, Module, Later)
    ).

%!  script_goal(+Term, -Goal) is det.
%
%   Goal is Term without its `:-`, if it has one.

script_goal(Term, Goal) :-
    (   nonvar(Term),
        ( Term = (:- Bare) ; Term = (?- Bare) )
    ->  Goal = Bare
    ;   Goal = Term
    ).

ends_script(Goal) :-
    member(End, [end_of_file, halt, halt(0)]),
    Goal == End,
    !.

goal_problems(Goal, Problems, Later) :-
    (   catch(Goal, Ball, true)
    ->  (   var(Ball)
        ->  Problems = Later
        ;   Ball = pybridge(_)          % the bridge throws this for a halt or a time limit
        ->  throw(Ball)
        ;   message_text(Ball, Message),
            Problems = [raised(Ball, Message)|Later]
        )
    ;   Problems = [failed|Later]
    ).
