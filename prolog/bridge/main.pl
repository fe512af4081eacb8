:- module(pybridge_main, []).
:- set_module(base(system)).
:- use_module(server, []).
:- use_module(loader, []).
:- use_module(calls, []).
:- use_module(callbacks, []).
:- use_module(input, []).

/** <module> Everything that a worker loads when it starts

Read server.pl first. Nothing is left to be loaded later, when the user's
operators and term expansions could change how it reads.
*/
