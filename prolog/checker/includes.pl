:- module(pysolve_includes, [provide/1, search_folder/1]).
:- set_module(base(system)).

/** <module> Which file a project or a suite gets when it loads another by name
*/

:- dynamic provided/1, folder/1.

% Ahead of the bridge's own rule, so that a suite's codigo_comum beats ours.
:- initialization(asserta((user:prolog_load_file(Spec, Options) :-
                               pysolve_includes:redirected(Spec, Options)))).

%!  provide(+Name) is det.
%
%   A file of this name, less its extension, is loaded already. From now on a
%   request to load it does nothing.

provide(Name) :-
    assertz(provided(Name)).

%!  search_folder(+Folder) is det.
%
%   Look in Folder for a file that is not where it was asked for.

search_folder(Folder) :-
    assertz(folder(Folder)).

redirected(Module:Spec, Options) :-
    ( atom(Spec) ; string(Spec) ),
    \+ memberchk(stream(_), Options),
    \+ is_absolute_file_name(Spec),
    file_base_name(Spec, Base),
    file_name_extension(Name, _, Base),
    (   provided(Name)
    ->  true
    ;   Readable = [file_type(prolog), access(read), file_errors(fail)],
        folder(Folder),
        \+ absolute_file_name(Spec, _, Readable),
        absolute_file_name(Spec, Path, [relative_to(Folder)|Readable])
    ->  load_files(Module:Path, Options)
    ).
