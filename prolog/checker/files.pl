:- module(pysolve_files,
          [ set_up/1,
            check_project/2,
            load_text/2,
            load_suite/4,
            loading_suite/0,
            suite_module/1,
            project/1,
            is_students/1,
            may_be_quoted/1,
            is_staged/1
          ]).
:- set_module(base(system)).
:- use_module(library(lists)).
:- use_module('../bridge/cache', [lies_in/2]).
:- use_module('../bridge/loader', [keep_text/2]).
:- use_module('../bridge/lookup', [set_search_path/1, plain_meaning/2]).

/** <module> Loading files for a project or a suite

Python has the plan's verdict on each of the teacher's files, so it is asked
what every load means. It defines two predicates here:

    decision(+Name, +AskingFile, +FoundFile, -Decision)
    set_up_goal(+Number, -Goal)

The first fails for a load that goes on as it always does. Otherwise Decision is
skip, refuse(Message), file(Path), or give(Path, Bytes, IsModule) for a file of the teacher's.
*/

:- dynamic decision/4, set_up_goal/2.
:- dynamic project/1, scratch/1, loading_handout/1, given/1, loading_suite/0, suite_module/1.
:- multifile pybridge_lookup:meaning/3.

suite_module(user).

%!  set_up(+Number) is semidet.
%
%   Call the goal that Python keeps under this Number.

set_up(Number) :-
    set_up_goal(Number, Goal),
    call(Goal).

%!  check_project(+File, +Scratch) is det.
%
%   File is the project, and the teacher's files are put in the folder Scratch.
%   With none for Scratch, nothing is being marked, and no file is a student's.

check_project(File, Scratch) :-
    assertz(project(File)),
    (   Scratch == none
    ->  true
    ;   assertz(scratch(Scratch)),
        set_search_path([])
    ).

pybridge_lookup:meaning(Spec, How, Meaning) :-
    \+ \+ project(_),
    \+ loading_handout(Spec),
    Spec \= library(_),
    (   plain_meaning(Spec, Found)
    ->  \+ is_ours(Found)
    ;   Found = ''
    ),
    % An initialization goal runs after its file has loaded. Prolog then names pysolve's set-up text, which is no file.
    (   prolog_load_context(file, Asking),
        is_absolute_file_name(Asking)
    ->  true
    ;   Asking = ''
    ),
    spec_name(Spec, Name),
    catch(decision(Name, Asking, Found, Decision), error(_, _), fail),
    carry_out(Decision, How, Meaning),
    forall(( Meaning == nothing, prolog_load_context(module, Module) ), share_facts(Module)).

% In swipl, a file that a plunit unit loads becomes part of that unit's module. Here
% it is in user, so the unit imports its dynamic predicates, to assert to the same ones.
share_facts(Module) :-
    forall(( Module \== user,
             current_predicate(user:Name/Arity),
             functor(Head, Name, Arity),
             predicate_property(user:Head, dynamic),
             \+ predicate_property(user:Head, multifile),
             \+ predicate_property(user:Head, imported_from(_)),
             predicate_property(Module:Head, implementation_module(user))
           ),
           ( export(user:Name/Arity), Module:import(user:Name/Arity) )).

% The name in alias(src/main) is 'src/main'.
spec_name(Spec, Name) :-
    (   compound(Spec),
        compound_name_arguments(Spec, _, [Inner])
    ->  spec_name(Inner, Name)
    ;   format(atom(Name), '~w', [Spec])
    ).

carry_out(skip, _, nothing).
carry_out(file(Path), _, file(Path)).
carry_out(refuse(Message), _, nothing) :-
    print_message(error, format('~w', [Message])).
% Prolog refuses to load a plain file into two modules, as when a project and a
% plunit unit both ask for it. So it is loaded once, into user, where all see it.
carry_out(give(Path, Bytes, IsModule), How, Meaning) :-
    (   given(Path)
    ->  (   IsModule == true
        ->  Meaning = file(Path)
        ;   Meaning = nothing
        )
    ;   setup_call_cleanup(open(Path, write, Out, [type(binary)]), write(Out, Bytes), close(Out)),
        assertz(given(Path)),
        (   ( IsModule == true ; How == include )
        ->  Meaning = file(Path)
        ;   Meaning = nothing,
            setup_call_cleanup(asserta(loading_handout(Path), Reference),
                               load_files(user:Path, []),
                               erase(Reference))
        )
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
    module_property(pysolve_files, file(Own)),
    file_directory_name(Own, Checker),
    file_directory_name(Checker, Root),
    member(Name, [bridge, checker, why]),
    atomic_list_concat([Root, Name], /, Folder),
    lies_in(File, Folder).

%!  may_be_quoted(+File) is semidet.
%
%   Feedback may show the source of File. A teacher's file may be a secret.

may_be_quoted(File) :-
    (   scratch(_)
    ->  is_students(File)
    ;   true
    ).

%!  is_staged(+File) is semidet.
%
%   File lies in the scratch folder, as the teacher's hand-outs do.

is_staged(File) :-
    scratch(Folder),
    lies_in(File, Folder).

%!  load_text(+File, +Text) is det.
%
%   Load Text as the content of File, which need not exist.

load_text(File, Text) :-
    load_text(user, File, Text).

load_text(Module, File, Text) :-
    keep_text(File, Text),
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
