:- module(core_named_rules, [post_rules/1, failed_rule/3]).
:- use_module(library(apply)).
:- use_module(library(lists)).

/** <module> The two uses of a puzzle's rules

A puzzle's rules are a grammar that lists Name-Goal pairs, such as
row(3)-all_distinct(Cells). Calling the goals on variables posts a CLP(FD)
model. Calling them on an answer tells which rules it breaks.
*/

:- meta_predicate post_rules(//), failed_rule(//, -, -).

%!  post_rules(:Rules) is semidet.
%
%   Call the goal of every rule.

post_rules(Module:Rules) :-
    phrase(Module:Rules, Pairs),
    maplist(post(Module), Pairs).

post(Module, _Name-Goal) :-
    call(Module:Goal).

%!  failed_rule(:Rules, -Name, -Goal) is nondet.
%
%   Name-Goal is a rule whose goal fails.

failed_rule(Module:Rules, Name, Goal) :-
    phrase(Module:Rules, Pairs),
    member(Name-Goal, Pairs),
    \+ Module:Goal.
