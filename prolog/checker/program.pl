:- module(pysolve_program,
          [ start_checking/2,
            checker_version/1,
            reset_random_seed/0,
            students_clause/4,
            visible/2,
            written/1,
            output_is_diverted/0
          ]).
:- set_module(base(system)).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(prolog_wrap)).
:- use_module(files, [check_project/2, is_students/1, loading_suite/0]).

/** <module> The student's program, as it is read

A project's own plunit tests are dropped as they are read. They are no part of
the work to mark, and they could clash with the suite's.
*/

:- dynamic students_clause/4, in_students_unit/1, seeded_state/1.
:- multifile system:term_expansion/2.

%!  start_checking(+Project, +Scratch) is det.
%
%   Call this before the project loads; the arguments are those of check_project/2.
%   From now on a leftover trace/0 does nothing, and neither does a suite's halt
%   while the suite loads.

start_checking(Project, Scratch) :-
    check_project(Project, Scratch),
    wrap_predicate(system:trace, pysolve, _, true),
    wrap_predicate(system:halt(_), pysolve, Halt, ( pysolve_files:loading_suite -> true ; Halt )),
    search_working_directory,
    reset_random_seed.

% A course runs Prolog in the project's folder, and we run it in a scratch folder. So a
% file there must load on every version, and without the warning that newer ones give.
search_working_directory :-
    create_prolog_flag(source_search_working_directory, true, []),
    asserta(user:thread_message_hook(deprecated(source_search_working_directory(_, _)), warning, _)).

%!  checker_version(-Hash) is det.
%
%   Hash changes when one of the checker's own static predicates does.

checker_version(Hash) :-
    findall(Module:Head-Generation-Wrappers,
            (   current_module(Module),
                sub_atom(Module, 0, _, _, pysolve_),
                current_predicate(_, Module:Head),
                \+ predicate_property(Module:Head, imported_from(_)),
                \+ predicate_property(Module:Head, dynamic),
                predicate_property(Module:Head, last_modified_generation(Generation)),
                findall(Names, predicate_property(Module:Head, wrapped(Names)), Wrappers)
            ),
            Found),
    maplist(variant_sha1, Found, Hashes),
    msort(Hashes, Sorted),
    variant_sha1(Sorted, Hash).

%!  reset_random_seed is det.
%
%   Seed the random generator, so that a mark never depends on luck.

reset_random_seed :-
    seeded_state(State),
    !,
    set_random(state(State)).           % a hundred times as fast as seeding again
reset_random_seed :-
    set_random(seed(1)),
    forall(random_property(state(State)), assertz(seeded_state(State))).

%!  students_clause(?File, ?Line, ?Module, ?Clause) is nondet.
%
%   Clause starts on that Line of a file of the student's. It is as written,
%   before any library has expanded it.

system:term_expansion(Term, Expanded) :-
    prolog_load_context(file, File),
    is_students(File),
    nonvar(Term),
    \+ memberchk(Term, [begin_of_file, end_of_file]),
    (   \+ loading_suite,
        is_own_testing(Term, File)
    ->  Expanded = []
    ;   Term = (:- module(Name, Exports))
    ->  renamed_module(Name, File, Other),
        Expanded = (:- module(Other, Exports))
    ;   Term \= (:- _),
        Term \= (?- _),
        source_location(_, Line),
        prolog_load_context(module, Module),
        assertz(students_clause(File, Line, Module, Term)),
        fail
    ).

% A student may call a module lists, since plain swipl has not loaded that library, as we have.
% Theirs gets another name, and a call such as lists:total(X, Y) still finds it.
renamed_module(Name, File, Other) :-
    atom(Name),
    module_property(Name, file(Library)),
    Library \== File,
    module_property(Name, class(library)),
    format(atom(Other), 'your ~w', [Name]),
    add_import_module(Name, Other, end).

is_own_testing((:- Directive), File) :-
    nonvar(Directive),
    (   ( Directive = begin_tests(_) ; Directive = begin_tests(_, _) )
    ->  assertz(in_students_unit(File))
    ;   Directive = end_tests(_)
    ->  retract(in_students_unit(File))
    ;   memberchk(Directive, [run_tests, run_tests(_), initialization(run_tests)])
    ),
    !.
is_own_testing(_, File) :-
    in_students_unit(File).

%!  visible(+Name, +Arity) is semidet.
%
%   A goal typed at the top level would find this predicate, and not in a library.

visible(Name, Arity) :-
    current_predicate(user:Name/Arity),
    functor(Head, Name, Arity),
    predicate_property(user:Head, defined),
    predicate_property(user:Head, implementation_module(Module)),
    module_property(Module, class(user)).

%!  written(-Predicates) is det.
%
%   Predicates has [Module, Name, Arity] for all that the student's files define.

written(Predicates) :-
    findall([Module, Name, Arity],
            (   source_file(File),
                is_students(File),
                source_file(Module:Head, File),
                module_property(Module, class(user)),
                \+ predicate_property(Module:Head, multifile),
                functor(Head, Name, Arity)
            ),
            Predicates).

%!  output_is_diverted is semidet.
%
%   What write/1 prints no longer goes to the screen.

output_is_diverted :-
    current_output(Stream),
    \+ stream_property(Stream, alias(user_output)).
