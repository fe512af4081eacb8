:- module(pybridge_why_stacks, [seems_endless/1, with_small_stack/1, lend_stack/1, take_stack_back/1]).
:- set_module(base(system)).

/** <module> Ending an endless recursion before it has taken all the memory, and surviving an overflow

A goal keeps the session's stack limit, so that it ends as it would unobserved.
Only a deep recursion in which nothing gets smaller is given a lower one.
*/

:- meta_predicate with_small_stack(0).

%!  seems_endless(+Running:list) is semidet.
%
%   Running has the goals that are running, the latest first. That one has
%   been called in the last few, and is no nearer to an end than it was then.

seems_endless([_:Later|Running]) :-
    functor(Later, Name, Arity, _),
    functor(Earlier, Name, Arity),
    length(Recent, 12),
    '$append'(Recent, _, Running),
    memberchk(_:Earlier, Recent),
    \+ ( compound(Later),
         arg(Index, Earlier, Old),
         arg(Index, Later, New),
         is_nearer(Old, New, Later)
       ).

% A number may count towards 0, or towards another argument.
is_nearer(Old, New, Call) :-
    number(Old),
    number(New),
    ( Bound = 0 ; arg(_, Call, Bound), number(Bound), Bound =\= New ),
    abs(New - Bound) < abs(Old - Bound).
is_nearer(Old, New, _) :-
    compound(Old),
    compound(New),
    '$term_size'(Old, _, Larger),
    '$term_size'(New, _, Smaller),
    Smaller < Larger.

%!  with_small_stack(:Goal) is nondet.
%
%   Until Goal first succeeds, fails or raises, the stacks may grow by only 64 MB.

with_small_stack(Goal) :-
    current_prolog_flag(stack_limit, Limit),
    statistics(stack, Used),
    Lower is min(Limit, 2 * Used + 64 * 2**20),
    catch(set_prolog_flag(stack_limit, Lower), error(_, _), true),
    call_cleanup(( Goal, set_prolog_flag(stack_limit, Limit) ), set_prolog_flag(stack_limit, Limit)).

%!  lend_stack(+Limit:integer) is det.
%!  take_stack_back(+Limit:integer) is det.
%
%   Prolog collects no garbage while it handles an overflow, and aborts if the stack fills again.
%   So the handlers that record it get more than Limit, which is the session's own.

lend_stack(Limit) :-
    with_loan(Limit, Higher),
    set_prolog_flag(stack_limit, Higher).

take_stack_back(Limit) :-
    with_loan(Limit, Higher),
    (   current_prolog_flag(stack_limit, Higher)
    ->  catch(set_prolog_flag(stack_limit, Limit), error(_, _), true)
    ;   true
    ).

with_loan(Limit, Higher) :-
    Higher is Limit + 32 * 2**20.
