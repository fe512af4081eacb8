:- module(pybridge_cache,
          [use_cache/1, stop_caching/0, shipped/1, lies_in/2, as_library_load/1, loading_library/0]).
:- set_module(base(system)).

/** <module> Compiled copies of the library and of pysolve's own modules

Loading library(clpfd) from source takes ten times as long as loading its
.qlf file. Each cached file has a checksum beside it that covers the source
and the compiled code, so a stale, damaged or half-written entry is compiled
again. Where the cache cannot be written, the source is loaded.

This module is loaded before the cache works, so it uses no library.
*/

:- meta_predicate as_library_load(0).
:- dynamic cache_folder/1, caching/0, compiling/1, library_load/0.
:- multifile user:prolog_load_file/2.

%!  use_cache(+Folder) is det.
%
%   From now on, load compiled files from Folder, and add to them.

use_cache(Folder) :-
    set_prolog_gc_thread(false),        % the cache is not used once there is a second thread
    assertz(cache_folder(Folder)),
    assertz(caching).

%!  stop_caching is det.
%
%   Add nothing more: a user's operators, flags and expansions would leak
%   into the compiled code.

stop_caching :-
    retractall(caching).

user:prolog_load_file(Module:Spec, Options) :-
    memberchk(must_be_module(true), Options),
    cache_folder(Folder),
    statistics(threads, 1),             % only Prolog's own loader makes threads wait for each other
    absolute_file_name(Spec, Source,
                       [extensions([pl]), access(read), file_errors(fail)]),
    \+ source_file_property(Source, modified(_)),
    \+ compiling(Source),
    cached_name(Folder, Source, Cached),
    as_library_load(load_or_compile(Module:Source, Cached, Options)).

%!  as_library_load(:Goal) is semidet.
%
%   Call Goal, which loads a library, with signals put off until it has ended.

as_library_load(Goal) :-
    setup_call_cleanup(asserta(library_load, Reference), sig_atomic(Goal), erase(Reference)).

%!  loading_library is semidet.
%
%   Some thread is loading a library, or one of pysolve's own modules.

loading_library :-
    (   library_load
    ;   system:'$loading_file'(Source, _, _),
        shipped(Source)
    ),
    !.

cached_name(Folder, Source, Cached) :-
    shipped(Source),
    current_prolog_flag(version, Version),
    current_prolog_flag(compiled_at, Build),
    variant_sha1(Source-Version-Build, Hash),
    file_base_name(Source, Base),
    atomic_list_concat([Folder, /, Base, -, Hash, '.qlf'], Cached).

%!  shipped(+Source:atom) is semidet.
%
%   The file is part of SWI-Prolog or of pysolve.

shipped(Source) :-
    (   current_prolog_flag(home, Root)
    ;   module_property(pybridge_cache, file(Here)),
        file_directory_name(Here, Bridge),
        file_directory_name(Bridge, Root)
    ),
    lies_in(Source, Root),
    !.

%!  lies_in(+Path:atom, +Folder:atom) is semidet.
%
%   Path is in Folder, at any depth.

lies_in(Path, Folder) :-
    atom_concat(Folder, /, Start),
    sub_atom(Path, 0, _, _, Start).

load_or_compile(Module:Source, Cached, Options) :-
    exists_file(Cached),
    catch(open(Cached, read, In, [type(binary)]), error(_, _), fail),
    call_cleanup(( intact(Source, Cached, In),
                   seek(In, 0, bof, _),
                   load_files(Module:Source, [stream(In), format(qlf)|Options])
                 ),
                 close(In)),
    !.
load_or_compile(Module:Source, Cached, Options) :-
    caching,
    \+ current_transaction(_),          % inside one, SWI-Prolog 9.2 writes an empty file
    access_file(Cached, write),
    current_prolog_flag(pid, Pid),
    atomic_list_concat([Cached, Pid], '.', Drafts),
    catch(setup_call_cleanup(( make_directory(Drafts), assertz(compiling(Source)) ),
                             compile(Module:Source, Drafts, Cached, Options),
                             ( retractall(compiling(Source)), remove_folder(Drafts) )),
          error(_, _),
          fail).

remove_folder(Folder) :-
    directory_files(Folder, Names),
    forall(( '$member'(Name, Names),
             atomic_list_concat([Folder, Name], /, File),
             exists_file(File)
           ),
           delete_file(File)),
    delete_directory(Folder).

% qcompile/2 writes beside the source; this is the option that it uses to do so.
compile(Module:Source, Drafts, Cached, Options) :-
    atom_concat(Drafts, '/draft.qlf', Draft),
    load_files(Module:Source, ['$qlf'(Draft)|Options]),
    setup_call_cleanup(open(Draft, read, In, [type(binary)]),
                       checksum(Source, In, Sum),
                       close(In)),
    rename_file(Draft, Cached),
    atom_concat(Cached, '.sum', SumFile),
    setup_call_cleanup(open(SumFile, write, Out), write(Out, Sum), close(Out)).

intact(Source, Cached, In) :-
    atom_concat(Cached, '.sum', SumFile),
    catch(file_bytes(SumFile, Stored), error(_, _), fail),
    checksum(Source, In, Sum),
    atom_string(Sum, Stored).

checksum(Source, In, Sum) :-
    stream_bytes(In, Compiled),
    file_bytes(Source, Text),
    neighbours(Source, Neighbours),
    variant_sha1(Text-Neighbours-Compiled, Sum).

% One of pysolve's files may be compiled with code from another in its folder.
neighbours(Source, []) :-
    current_prolog_flag(home, Home),
    lies_in(Source, Home),
    !.
neighbours(Source, Neighbours) :-
    file_directory_name(Source, Folder),
    directory_files(Folder, Names),
    findall(Name-Size-Time,
            ( '$member'(Name, Names),
              file_name_extension(_, pl, Name),
              atomic_list_concat([Folder, Name], /, File),
              exists_file(File),
              size_file(File, Size),
              time_file(File, Time)
            ),
            Unsorted),
    sort(Unsorted, Neighbours).

file_bytes(File, Bytes) :-
    setup_call_cleanup(open(File, read, In, [type(binary)]),
                       stream_bytes(In, Bytes),
                       close(In)).

% Peeking copies the buffer whole, where reading goes byte by byte.
stream_bytes(In, Bytes) :-
    seek(In, 0, eof, Size),
    seek(In, 0, bof, _),
    peek_string(In, Size, Bytes).
