:- module(pybridge_loader, [load_source/3, load_compiled/3, load_module/2, unload/1, keep_text/2, loaded_text/2]).
:- set_module(base(system)).
:- use_module(library(prolog_wrap)).
:- use_module(cache).
:- use_module(changes).
:- use_module(errors, [syntax_advice/3]).
:- reexport(errors, [message_text/2]).
:- use_module(lookup).
:- use_module(server, [ask_python/3]).

/** <module> Loading a user's source, and collecting what Prolog says about it
*/

:- dynamic loaded/1, loaded_text/2.
:- thread_local loading/2, said/2, opened/2.
:- multifile user:message_hook/3, user:prolog_load_file/2, prolog:open_source_hook/3.

%!  load_source(+File:atom, +Text:string, -Messages:list) is det.
%
%   Load Text into module user as the content of File. Each of Messages is
%   message(Severity, File, Line, Text, Term), with line 0 for none.

load_source(File, Text, Messages) :-
    setup_call_cleanup(open_text(File, Text, In), load_stream(File, [stream(In)], Messages), close(In)).

% An included file is read in the encoding of the stream that includes it. A
% first character from outside Latin-1 makes that UTF-8 for all of ours.
open_text(File, Text, In) :-
    atom_string(Kept, Text),            % unlike a string, an atom is not copied each time that it is looked up
    retractall(opened(File, _)),
    assertz(opened(File, Kept)),
    keep_text(File, Kept),
    string_concat("\uFEFF", Text, Marked),
    open_string(Marked, In),
    get_char(In, _),
    set_stream(In, file_name(File)).

%!  keep_text(+File:atom, +Text) is det.
%
%   Text is being loaded as File. An explanation quotes it, unless it is so large that it must be data.

keep_text(File, Text) :-
    retractall(loaded_text(File, _)),
    (   string_length(Text, Length),
        Length =< 2_000_000
    ->  assertz(loaded_text(File, Text))
    ;   true
    ).

%!  loaded_text(?File:atom, ?Text) is nondet.
%
%   File had this Text when it was last loaded.

%!  load_compiled(+File:atom, +Bytes:string, -Messages:list) is det.
%
%   The same for the content of a .qlf file. Prolog needs to seek in it, so it
%   is loaded from a temporary file.

load_compiled(File, Bytes, Messages) :-
    setup_call_cleanup(
        ( tmp_file_stream(octet, Copy, Out),
          call_cleanup(write(Out, Bytes), close(Out)),
          open(Copy, read, In, [type(binary)]),
          set_stream(In, file_name(File))
        ),
        load_stream(File, [stream(In), format(qlf)], Messages),
        ( close(In),
          delete_file(Copy)
        )).

% Each load has a number, since a callback may start one in the middle of another.
load_stream(File, Options, Messages) :-
    stop_caching,
    unwatched(forget_tables(File)),
    flag('$pybridge_loads', Number, Number + 1),
    setup_call_cleanup(
        asserta(loading(Number, File), Reference),
        ( unwatched(catch(load_files(user:File, Options), Ball, escaped(Ball, Number, File))),
          forall(opened(_, Source), watch_variables(Source)),
          findall(Message, said(Number, Message), Messages)
        ),
        ( erase(Reference),
          retractall(said(Number, _)),
          ( loading(_, _) -> true ; retractall(opened(_, _)) ),
          flag('$pybridge_loads', Count, Count + 1)
        )).

% Any table may rest on the clauses that a second load replaces. And when SWI-Prolog
% 9.0 reloads a tabled predicate, it stops tabling it, unless the file is unloaded first.
forget_tables(File) :-
    (   loaded(File)
    ->  abolish_all_tables,
        (   source_file(Module:Head, File),
            predicate_property(Module:Head, tabled)
        ->  '$unload_file'(File)      % unload_file/1 would look for it on disk
        ;   true
        )
    ;   assertz(loaded(File))
    ).

%!  unload(+File:atom) is det.
%
%   In a new worker, unload a file that a goal had unloaded in the old one.

unload(File) :-
    unwatched(( unload_file(File), '$unload_file'(File) )).

:- initialization(wrap_predicate(system:'$unload_file'(File), pybridge, Unload,
                                 ( Unload, pybridge_loader:unloaded(File) ))).

:- public unloaded/1.
unloaded(File) :-
    (   is_watched
    ->  abolish_all_tables,
        (   ask_python(unloaded(File), [], last(_))
        ->  true
        ;   note_change
        )
    ;   true
    ).

% Python decodes the files that a file or a goal loads, as it does those that it
% consults itself. It remembers their text too, in case the worker is replaced.
prolog:open_source_hook(File, In, Options) :-
    \+ shipped(File),
    \+ ( memberchk(encoding(Encoding), Options), Encoding \== utf8 ),
    exists_file(File),
    size_file(File, Size),
    current_prolog_flag(stack_limit, Limit),
    Size < Limit // 16,
    setup_call_cleanup(open(File, read, Raw, [type(binary)]), read_string(Raw, _, Bytes), close(Raw)),
    ask_python(source(File, Bytes), [], text(Text)),
    open_text(File, Text, In).

% Janus would start a second Python inside the worker, which aborts it.
user:prolog_load_file(_:Spec, _) :-
    (   Spec == library(janus)
    ;   atom(Spec),                     % the autoloader gives the whole path
        file_base_name(Spec, Name),
        memberchk(Name, [janus, 'janus.pl']),
        shipped(Spec)
    ),
    throw(error(permission_error(load, library, janus),
                context(_, 'to call Python from Prolog, use the session\'s register method'))).

%!  load_module(+File:atom, -Module:atom) is det.
%
%   Load one of pysolve's own modules, and import nothing from it.

load_module(File, Module) :-
    use_module(File, []),
    absolute_file_name(File, Path),
    once(source_file_property(Path, module(Module))).

% A directive threw something that ended the load.
escaped(Ball, _, _) :-
    Ball = pybridge(_),
    !,
    throw(Ball).
escaped(Ball, Number, File) :-
    message_text(Ball, Text),
    assertz(said(Number, message(error, File, 0, Text, Ball))).

user:message_hook(Term, Severity, _) :-
    loading(Number, Loading),
    memberchk(Severity, [warning, error]),
    !,
    (   place(Term, File, Line, Bare)
    ->  true
    ;   File = Loading, Line = 0, Bare = Term
    ),
    message_text(Bare, Words),
    (   syntax_error_offset(Term, Offset),
        opened(File, Source),
        syntax_advice(Source, Offset, Advice)
    ->  string_concat(Words, Advice, Text)
    ;   Text = Words
    ),
    assertz(said(Number, message(Severity, File, Line, Text, Term))).

syntax_error_offset(error(syntax_error(_), Where), Offset) :-
    compound(Where),
    arg(4, Where, Offset).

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
