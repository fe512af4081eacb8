:- module(pysolve_entered, [start_counting/0, counted/2]).
:- set_module(base(system)).
:- use_module(library(lists), [member/2, nth1/3]).
:- use_module('../bridge/cache', [lies_in/2]).

/** <module> Which clauses have been entered, for pytest's --prolog-cov

SWI-Prolog's virtual machine does the counting, so the program stays as it was
written. Its library for this watches one goal and prints a report, so we call
the primitives under that library. They leave out dynamic predicates.
*/

:- dynamic entered/1.
:- public count_here/0, keep_counts/0.

%!  start_counting is det.
%
%   Count from now on, in every thread and engine. A query that is opened
%   while another is open runs in an engine.

start_counting :-
    thread_initialization(count_here).

% Starting turns off two optimisations. Without them a long loop would run out of stack.
count_here :-
    findall(Flag-Value,
            ( member(Flag, [last_call_optimisation, vmi_builtin]), current_prolog_flag(Flag, Value) ),
            Flags),
    once(( member(Start, ['$cov_start'(_), '$cov_start']), current_predicate(_, system:Start) )),
    call(Start),
    forall(member(Flag-Value, Flags), set_prolog_flag(Flag, Value)),
    prolog_listen(this_thread_exit, keep_counts).

% In SWI-Prolog 9.0 each thread and engine has counts of its own, which end with it.
keep_counts :-
    forall(( '$cov_data'(clause(Clause), Entries, _), Entries > 0, \+ entered(Clause) ),
           assertz(entered(Clause))).

%!  counted(+Folders, -Files) is det.
%
%   Files has [File, Clauses] for each loaded file that is neither Prolog's own,
%   nor a plunit suite, nor in one of Folders. Each of Clauses is [Line, Name,
%   Entered], with 1 or 0 for Entered. This ends all engines, so call it last.

counted(Folders, Files) :-
    forall(current_engine(Engine), engine_destroy(Engine)),
    keep_counts,
    findall([File, Clauses],
            (   source_file(Source),
                is_users(Source, Folders),
                part_of(Source, File),
                findall(Clause, clause_of(Source, File, Clause), Clauses)
            ),
            Files).

is_users(File, Folders) :-
    current_prolog_flag(home, Home),
    \+ ( member(Folder, [Home|Folders]), lies_in(File, Folder) ),
    \+ file_name_extension(_, plt, File),
    exists_file(File).

part_of(File, File).
part_of(Source, File) :-
    source_file_property(Source, includes(Included, _)),
    part_of(Included, File).

clause_of(Source, File, [Line, Name, Entered]) :-
    source_file(Module:Head, Source),
    \+ predicate_property(Module:Head, dynamic),
    functor(Head, Functor, Arity),
    \+ is_generated(Module, Functor),
    findall(Clause, ( nth_clause(Module:Head, _, Clause), clause_property(Clause, file(File)) ), Clauses),
    nth1(Number, Clauses, Clause),
    clause_property(Clause, line_count(Line)),
    format(atom(Name), '~w/~d ~d', [Functor, Arity, Number]),
    (   entered(Clause)
    ->  Entered = 1
    ;   Entered = 0
    ).

% Tabling, plunit and the expansion of goals add clauses that the user did not write as such.
is_generated(Module, Functor) :-
    member(Atom-Start, [Functor-'$', Functor-'__aux_', Module-plunit]),
    sub_atom(Atom, 0, _, _, Start).
