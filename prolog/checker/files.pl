:- module(pysolve_files,
          [ know/1,
            load_text/2,
            load_suite/4,
            loading_suite/0,
            suite_module/1,
            project/1,
            is_students/1,
            is_staged/1,
            used_files/1
          ]).
:- set_module(base(system)).
:- use_module(library(lists)).
:- use_module('../bridge/lookup', [set_search_path/1, plain_meaning/2]).

/** <module> Which file a project or a suite gets when it loads another by name

Python has sorted the files near the suite and the project, and tells us what
it found through know/1. A file is known by its stem, which is its name
without folder or extension.

    project(Path)         the file that is being checked
    scratch(Folder)       where the teacher's files are staged
    helper(Stem, Path)    the teacher's copy of a handed-out file
    spare(Stem, Path)     pysolve's copy of one
    copy(Stem, Path)      the student's copy of one that the suite names
    module_file(Path)     this helper is a module
    solution(Stem)        a name under which a suite loads the work to test
    suite(Name)           the suite's own stem, and its path
    home(Folder)          the student's own folder
    barred(Path, Why)     a file or folder that a project may not load from
*/

:- dynamic project/1, scratch/1, helper/2, spare/2, copy/2, module_file/1,
           solution/1, suite/1, home/1, barred/2.
:- dynamic loading_helper/1, used/2, loading_suite/0, suite_module/1.
:- multifile pybridge_lookup:meaning/3.

suite_module(user).

%!  know(+Facts:list) is det.
%
%   Add Facts, which are of the kinds above. With no scratch folder among them,
%   nothing is being marked: the only rule is then not to load a project twice.

know(Facts) :-
    forall(member(Fact, Facts), assertz(Fact)),
    forall(scratch(_), set_search_path([])).

%!  used_files(-Uses:list) is det.
%
%   Uses has [Kind, Stem] for each helper or spare that was loaded, and for
%   each absent file that the project stood in for.

used_files(Uses) :-
    findall([Kind, Stem], ( used(Kind, Path), stem(Path, Stem) ), Uses).

pybridge_lookup:meaning(Spec, How, Meaning) :-
    \+ \+ project(_),
    \+ loading_helper(Spec),
    stem(Spec, Stem),
    asker(Asker),
    meaning(Asker, Spec, Stem, Choice),
    !,
    carry_out(Choice, How, Meaning).

stem(Spec, Stem) :-
    (   atomic(Spec)
    ->  atom_string(Name, Spec),
        file_base_name(Name, Base),
        file_name_extension(Stem, _, Base)
    ;   functor(Spec, _, Last),         % as in src/projeto or alias(projeto)
        arg(Last, Spec, Inner),
        stem(Inner, Stem)
    ).

% A goal that runs after loading may be the suite's or the project's.
asker(Asker) :-
    (   prolog_load_context(file, File)
    ->  (   is_students(File)
        ->  Asker = student
        ;   Asker = teacher
        )
    ;   Asker = unknown
    ).

%!  is_students(+File) is semidet.
%
%   File is the project, or a file of the student's that it loads.

is_students(File) :-
    project(File),
    !,
    scratch(_).
is_students(File) :-
    scratch(_),
    is_absolute_file_name(File),
    \+ is_staged(File),
    \+ ( current_prolog_flag(home, Home), lies_in(File, Home) ),
    \+ is_ours(File).

is_ours(File) :-
    member(Module, [pysolve_files, pybridge_lookup]),
    module_property(Module, file(Own)),
    file_directory_name(Own, Folder),
    lies_in(File, Folder).

%!  is_staged(+File) is semidet.
%
%   File lies in the scratch folder, as the teacher's helpers do.

is_staged(File) :-
    scratch(Folder),
    lies_in(File, Folder).

lies_in(Path, Path) :-
    !.
lies_in(Path, Folder) :-
    atom_concat(Folder, /, Start),
    sub_atom(Path, 0, _, _, Start).

% meaning(+Asker, +Spec, +Stem, -Choice): the first clause that applies decides.
% If none does, Prolog goes on as it always does.
meaning(_, Spec, _, nothing) :-
    plain_meaning(Spec, Path),
    ( project(Path) ; suite(Path) ).
meaning(_, Spec, Stem, helper(Path)) :-
    (   plain_meaning(Spec, Path),
        helper(_, Path)
    ;   helper(Stem, Path)
    ).
meaning(student, Spec, Stem, Choice) :-
    (   plain_meaning(Spec, Path)
    ->  is_barred(Path, Why),
        Choice = refuse(Spec, Why)
    ;   barred_namesake(Stem, Why)
    ->  Choice = refuse(Spec, Why)
    ;   suite(Stem)
    ->  Choice = nothing
    ;   spare(Stem, Path),
        Choice = spare(Path)
    ).
meaning(Asker, Spec, Stem, Choice) :-
    Asker \== student,
    (   solution(Stem)
    ->  Choice = nothing
    ;   plain_meaning(Spec, Path),
        is_staged(Path)
    ->  fail
    ;   copy(Stem, Path)
    ->  Choice = copy(Path)
    ;   spare(Stem, Path)
    ->  Choice = spare(Path)
    ;   Asker == teacher
    ->  scratch(_),
        Spec \= library(_),
        Choice = stand_in(Stem)
    ;   plain_meaning(Spec, Path),
        is_barred(Path, Why),
        Choice = refuse(Spec, Why)
    ).

% The student's own folder may lie inside a barred one, and the other way round: the nearer one counts.
is_barred(Path, Why) :-
    \+ is_staged(Path),
    barred(Place, Why),
    lies_in(Path, Place),
    \+ ( home(Home), lies_in(Path, Home), lies_in(Home, Place) ),
    !.

% Confined code cannot see a barred file, but it should get the same message.
barred_namesake(Stem, Why) :-
    barred(Path, Why),
    file_name_extension(_, Extension, Path),
    Extension \== '',
    stem(Path, Stem),
    !.

carry_out(nothing, _, nothing).
carry_out(stand_in(Stem), _, nothing) :-
    assertz(used(stand_in, Stem)).
carry_out(refuse(Spec, Why), _, nothing) :-
    print_message(error, format('~q is not loaded: ~w', [Spec, Why])).
carry_out(helper(Path), How, Meaning) :-
    provide(helper, Path, How, Meaning).
carry_out(spare(Path), How, Meaning) :-
    provide(spare, Path, How, Meaning).
carry_out(copy(Path), How, Meaning) :-
    provide(copy, Path, How, Meaning).

% Prolog refuses to load a plain file into two modules, as when a project and a
% plunit unit both ask for it. So it is loaded once, into user, where all see it.
provide(Kind, Path, How, Meaning) :-
    (   module_file(Path)
    ->  Meaning = file(Path)
    ;   ( used(_, Path) ; source_file(Path) )
    ->  Meaning = nothing
    ;   How == include
    ->  Meaning = file(Path)
    ;   Meaning = nothing,
        setup_call_cleanup(asserta(loading_helper(Path), Reference),
                           load_files(user:Path, []),
                           erase(Reference))
    ),
    assertz(used(Kind, Path)).

%!  load_text(+File, +Text) is det.
%
%   Load Text as the content of File, which need not exist.

load_text(File, Text) :-
    load_text(user, File, Text).

load_text(Module, File, Text) :-
    setup_call_cleanup(open_string(Text, In),
                       ( set_stream(In, file_name(File)),
                         load_files(Module:File, [stream(In)])
                       ),
                       close(In)).

%!  load_suite(+File, +Text, +Defined:list, +Arguments:list) is det.
%
%   Load a suite's code, which defines the predicates [Name, Arity] in Defined,
%   with Arguments as its argv.
%
%   It shares the module user with the project, as it would in swipl. But where
%   that would replace one of the student's predicates, the suite gets a module
%   of its own, and the project sees only those of its predicates that it lacks.

load_suite(File, Text, Defined, Arguments) :-
    (   Arguments == []
    ->  true
    ;   set_prolog_flag(argv, Arguments)
    ),
    (   member([Name, Arity], Defined),
        students_static(Name, Arity)
    ->  Module = pysolve_suite
    ;   Module = user
    ),
    retractall(suite_module(_)),
    assertz(suite_module(Module)),
    setup_call_cleanup(asserta(loading_suite),
                       load_text(Module, File, Text),
                       retractall(loading_suite)),
    forall(( Module \== user,
             member([Name1, Arity1], Defined),
             current_predicate(Module:Name1/Arity1),
             \+ current_predicate(user:Name1/Arity1)
           ),
           ( export(Module:Name1/Arity1),
             user:import(Module:Name1/Arity1)
           )).

students_static(Name, Arity) :-
    current_predicate(user:Name/Arity),
    functor(Head, Name, Arity),
    \+ predicate_property(user:Head, imported_from(_)),
    \+ predicate_property(user:Head, dynamic),
    \+ predicate_property(user:Head, multifile),
    predicate_property(user:Head, file(File)),
    is_students(File).

%!  project(?Path) is nondet.
%
%   Path is the file that is being checked.

%!  loading_suite is semidet.
%
%   The suite's code is being loaded.

%!  suite_module(-Module) is det.
%
%   Module holds the suite's code, and is where its goals run.
