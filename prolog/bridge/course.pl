:- module(pybridge_course, [lend_course/2]).
:- set_module(base(system)).
:- use_module(cache, [shipped/1]).
:- use_module(changes, [unwatched/1]).
:- use_module(loader, []).
:- use_module(lookup, [stand_ins/1]).

/** <module> The course's predicates, for a goal that comes with no file

They go again as soon as the user loads a file, so that the model answer never
stands in for a predicate that a student has yet to write.
*/

:- dynamic lent/1.
:- multifile user:message_hook/3.

%!  lend_course(+Step:atom, -Done) is det.
%
%   Unless the user has loaded a file, give the module user library(clpfd), the
%   model answer, the course's helpers and its public puzzles.

lend_course(_, done) :-
    (   pybridge_loader:loaded(_)
    ->  true
    ;   module_property(pybridge_course, file(Here)),
        absolute_file_name('../course/projeto.pl', Model, [relative_to(Here)]),
        unwatched(( use_module(user:Model),
                    use_module(user:library(clpfd)),
                    consult(user:[codigo_comum, puzzles_publicos])
                  )),
        stand_ins(Helpers),
        assertz(lent(Helpers))
    ).

user:message_hook(load_file(start(_, file(_, Path))), _, _) :-
    lent(Helpers),
    \+ shipped(Path),
    \+ memberchk(Path, Helpers),
    retractall(lent(_)),
    unwatched(take_back(Helpers)),
    fail.

% To abolish an imported predicate is to remove the import.
take_back(Helpers) :-
    module_property(projeto, exports(Exports)),
    forall('$member'(Predicate, Exports), abolish(user:Predicate)),
    forall('$member'(File, Helpers), unload_file(File)).
