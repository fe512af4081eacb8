:- module(pybridge_lookup, [set_search_path/1, plain_meaning/2, stand_ins/1]).
:- set_module(base(system)).
:- use_module(cache, [lies_in/2]).

/** <module> Which file a load means

Every way to load a file by name comes here: consult/1, use_module/1 and their
kin, and the include directive. SWI-Prolog's own files are never redirected.
For any other file, the first of these that applies decides:

  1. meaning/3, a hook through which the checker chooses between a teacher's
     files and a student's;
  2. the file that Prolog finds by itself;
  3. a file of that name in a folder of the search path.

The search path starts with the folders of the course's two helper files, so
a project loads even when its author has no copy of them.
*/

:- dynamic search_path/1, meaning/3, stand_in/1.
:- multifile meaning/3, user:prolog_load_file/2, system:term_expansion/2.

%!  set_search_path(+Folders:list) is det.
%
%   From now on, look in Folders for a file that is not where it was asked for.

set_search_path(Folders) :-
    retractall(search_path(_)),
    assertz(search_path(Folders)).

:- prolog_load_context(directory, Here),
   absolute_file_name('../course/handouts', Course, [relative_to(Here)]),
   absolute_file_name('../../puzzles_publicos', Samples, [relative_to(Here)]),
   set_search_path([Course, Samples]).

%!  stand_ins(-Paths:list) is det.
%
%   Paths are the files that were taken from the search path.

stand_ins(Paths) :-
    findall(Path, stand_in(Path), Found),
    sort(Found, Paths).

%!  plain_meaning(+Spec, -Path) is semidet.
%
%   Path is the file that Prolog would load for Spec without our help.

plain_meaning(Spec, Path) :-
    absolute_file_name(Spec, First, [file_type(prolog), access(read), file_errors(fail)]),
    Path = First.       % if Path were passed in, SWI-Prolog 10 would accept any file that matches

% redirected(+Spec, +How, -Meaning): How is load or include. Meaning is file(Path),
% or nothing for a load that is to be skipped. This fails where Prolog should go
% on as it always does.
redirected(Spec, How, Meaning) :-
    ground(Spec),
    \+ is_system_file(Spec),
    (   meaning(Spec, How, Chosen)
    ->  Meaning = Chosen,
        \+ ( Chosen = file(Path), plain_meaning(Spec, Path) )
    ;   \+ plain_meaning(Spec, _),
        on_search_path(Spec, Path),
        assertz(stand_in(Path)),
        Meaning = file(Path)
    ).

is_system_file(Spec) :-
    plain_meaning(Spec, Path),
    (   current_prolog_flag(home, Folder)
    ;   module_property(pybridge_lookup, file(Here)),
        file_directory_name(Here, Folder)
    ),
    lies_in(Path, Folder),
    !.

on_search_path(Spec, Path) :-
    atomic(Spec),
    search_path(Folders),
    '$member'(Folder, Folders),         % member/2 would load a library in the middle of a load
    atomic_list_concat([Folder, Spec], /, Candidate),
    plain_meaning(Candidate, Path),
    !.

user:prolog_load_file(Module:Spec, Options) :-
    redirected(Spec, load, Meaning),
    (   Meaning = file(Path)
    ->  load_files(Module:Path, Options)
    ;   true
    ).

system:term_expansion((:- include(Spec)), Directives) :-
    redirected(Spec, include, Meaning),
    (   Meaning = file(Path)
    ->  Directives = [(:- include(Path))]
    ;   Directives = []
    ).
