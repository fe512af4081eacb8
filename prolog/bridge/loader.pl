:- module(pybridge_loader, [load_source/3, load_module/2]).
:- set_module(base(system)).
:- use_module(cache).
:- reexport(errors, [message_text/2]).
:- use_module(lookup).

/** <module> Loading a user's source, and collecting what Prolog says about it
*/

:- thread_local loading/1, said/1.
:- multifile user:message_hook/3.

%!  load_source(+File:atom, +Text:string, -Messages:list) is det.
%
%   Load Text into module user as the content of File. Each of Messages is
%   message(Severity, File, Line, Text, Term), with line 0 for none.

load_source(File, Text, Messages) :-
    stop_caching,
    retractall(said(_)),
    setup_call_cleanup(
        ( open_string(Text, In),
          set_stream(In, file_name(File)),
          asserta(loading(File), Reference)
        ),
        catch(load_files(user:File, [stream(In)]), Ball, escaped(Ball, File)),
        ( erase(Reference),
          close(In)
        )),
    findall(Message, retract(said(Message)), Messages).

%!  load_module(+File:atom, -Module:atom) is det.
%
%   Load one of pysolve's own modules, and import nothing from it.

load_module(File, Module) :-
    use_module(File, []),
    absolute_file_name(File, Path),
    once(source_file_property(Path, module(Module))).

% A directive threw something that ended the load.
escaped(Ball, _) :-
    Ball = pybridge(_),
    !,
    throw(Ball).
escaped(Ball, File) :-
    message_text(Ball, Text),
    assertz(said(message(error, File, 0, Text, Ball))).

user:message_hook(Term, Severity, _) :-
    loading(Loading),
    memberchk(Severity, [warning, error]),
    !,
    (   place(Term, File, Line, Bare)
    ->  true
    ;   File = Loading, Line = 0, Bare = Term
    ),
    message_text(Bare, Text),
    assertz(said(message(Severity, File, Line, Text, Term))).

place(error(syntax_error(What), Where), File, Line, error(syntax_error(What), _)) :-
    nonvar(Where),
    (   Where = file(File, Line, _, _)
    ;   Where = stream(In, Line, _, _),
        is_stream(In),
        stream_property(In, file_name(File))
    ).
place(initialization_error(_, Error, File:Line), File, Line, Error).
place(initialization_failure(Goal, File:Line), File, Line, goal_failed(directive, Goal)).
place(Term, File, Line, Term) :-
    source_location(File, Line).
