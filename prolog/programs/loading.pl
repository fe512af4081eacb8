:- module(pysolve_loading,
          [ before_loading/0,
            after_loading/2,
            database_is_unchanged/0,
            default_goal/4,
            goal_outline/3,
            board_terms/3
          ]).
:- set_module(base(system)).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(prolog_code)).
:- use_module(library(prolog_wrap)).
:- use_module(library(terms)).

/** <module> A user's program as a puzzle: loading it, finding its goal, and reading terms in its syntax
*/

:- dynamic known_version/2.

%!  before_loading is det.
%
%   From now on the program prints to standard error, apart from the results.
%   Until after_loading/2, halt/1 ends only the directive that calls it, since
%   many programs solve an example of their own and then halt.

before_loading :-
    set_stream(user_error, alias(user_output)),
    set_output(user_error),
    wrap_predicate(system:halt(_), pysolve, _, throw(error(halt_while_loading, _))).

%!  after_loading(+File, -Loaded:list) is det.
%
%   Loaded is [Module, Files]: the module that holds File's predicates, and the
%   files that it has loaded or included, however indirectly.

after_loading(File, [Module, Files]) :-
    unwrap_predicate(system:halt/1, pysolve),
    maplist(note_version, [modules, predicates]),
    (   source_file_property(File, module(Own))
    ->  Module = Own
    ;   Module = user
    ),
    reachable_files([File], [], Files).

reachable_files([], Files, Files).
reachable_files([File|Waiting], Seen, Files) :-
    (   ( memberchk(File, Seen) ; is_library(File) )
    ->  reachable_files(Waiting, Seen, Files)
    ;   findall(Other, loads(File, Other), Others),
        append(Others, Waiting, Next),
        reachable_files(Next, [File|Seen], Files)
    ).

loads(File, Other) :-
    source_file_property(File, includes(Other, _)).
loads(File, Other) :-
    source_file(Other),
    source_file_property(Other, load_context(_, File:_, _)).

is_library(File) :-
    source_file_property(File, module(Module)),
    \+ module_property(Module, class(user)).

%!  database_is_unchanged is semidet.
%
%   The program has not asserted or retracted a clause since after_loading/2.
%   Its predicates are looked at only if one of its modules has changed, which
%   also happens when a library is autoloaded and adds to a hook.

database_is_unchanged :-
    current_version(modules, Version),
    (   known_version(modules, Version)
    ->  true
    ;   current_version(predicates, Exact),
        known_version(predicates, Exact),
        note_version(modules)
    ).

note_version(What) :-
    current_version(What, Version),
    retractall(known_version(What, _)),
    assertz(known_version(What, Version)).

current_version(What, Version) :-
    findall(Generation, ( users_module(Module), generation(What, Module, Generation) ), Generations),
    sum_list(Generations, Version).

users_module(Module) :-
    module_property(Module, class(user)),
    \+ sub_atom(Module, 0, _, _, pybridge_),
    \+ sub_atom(Module, 0, _, _, pysolve_).

generation(modules, Module, Generation) :-
    module_property(Module, last_modified_generation(Generation)).
generation(predicates, Module, Generation) :-
    current_predicate(_, Module:Head),
    \+ predicate_property(Module:Head, imported_from(_)),
    predicate_property(Module:Head, dynamic),
    \+ predicate_property(Module:Head, multifile),      % a hook
    predicate_property(Module:Head, last_modified_generation(Generation)).

%!  default_goal(+Module, +Files:list, +Name:atom, -Goal:string) is semidet.
%
%   Goal calls Name/1, or else Name/2, if one of Files defines it. Name may be
%   a file's name with capitals.

default_goal(Module, Files, Name, Goal) :-
    downcase_atom(Name, Lower),
    member(Functor, [Name, Lower]),
    member(Arity-Format, [1-"~q(Puzzle)", 2-"~q(Puzzle, Solution)"]),
    functor(Head, Functor, Arity),
    defined_at(Module:Head, File, _),
    memberchk(File, Files),
    !,
    format(string(Goal), Format, [Functor]).

defined_at(Module:Head, File, Line) :-
    current_predicate(_, Module:Head),
    predicate_property(Module:Head, file(File)),
    predicate_property(Module:Head, line_count(Line)).

%!  goal_outline(+Module, +Text:string, -Outline:list) is det.
%
%   Outline is [Names, Places]: the names of the goal's variables, and a
%   [File, Line] for each predicate that it calls directly.

goal_outline(Module, Text, [Names, Places]) :-
    only_term(Module, Text, Goal, Variables),
    must_be(callable, Goal),
    findall(Name, member(Name=_, Variables), Names),
    comma_list(Goal, Calls),
    findall([File, Line], ( member(Call, Calls), callable(Call), defined_at(Module:Call, File, Line) ), Places).

%!  board_terms(+Module, +Texts:list(string), -Results:list) is det.
%
%   Each of Texts gives term(Term, Variables), or error(Message, Offset) if it
%   is not one term. The words of other languages for a missing value, such as
%   null and None, are read as _.

board_terms(Module, Texts, Results) :-
    maplist(board_term(Module), Texts, Results).

board_term(Module, Text, Result) :-
    catch(( only_term(Module, Text, Written, Variables),
            partition(names_a_blank, Variables, Blanks, Named),
            maplist(make_null, Blanks),
            mapsubterms(blank, Written, Term),
            Result = term(Term, Named)
          ),
          error(syntax_error(What), string(_, Offset)),
          ( message_to_text(What, Message),
            Result = error(Message, Offset)
          )).

names_a_blank(Name=_) :-
    memberchk(Name, ['None', 'NaN', 'NA']).

make_null(_=null).

blank(Word, _) :-
    ( Word == null ; Word == nan ),
    !.

message_to_text(What, Message) :-
    phrase(prolog:translate_message(error(syntax_error(What), _)), Lines),
    with_output_to(string(Printed), print_message_lines(current_output, '', Lines)),
    normalize_space(string(Message), Printed).

% term_string/3 reads the first term, and would pass over any text after it.
only_term(Module, Text, Term, Variables) :-
    term_string(Term, Text, [module(Module), variable_names(Variables), subterm_positions(Layout)]),
    arg(2, Layout, End),
    (   sub_string(Text, End, _, 0, Rest),
        split_string(Rest, "", ". \t\n", [""])
    ->  true
    ;   throw(error(syntax_error(end_of_clause_expected), string(Text, End)))
    ).
