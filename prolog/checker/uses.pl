:- module(pysolve_uses, [uses/3, keeps_state/0, acts_outside/0]).
:- set_module(base(system)).
:- use_module(library(lists)).
:- autoload(library(ugraphs), [vertices_edges_to_ugraph/3, reachable/3]).
:- use_module(files, [is_students/1, is_staged/1]).
:- use_module(program, [students_clause/4]).
:- autoload(outline, [clause_parts/3, body_goal/2]).

/** <module> What a student's predicates use
*/

%!  uses(+Name, +Arity, -Uses) is det.
%
%   Uses lists all that this predicate calls, by itself or through other
%   predicates of the student's. Each is [Caller, Callee, Kind, File, Line],
%   with [Name, Arity] for a predicate. Kind
%   is library, own if the student defines the callee, or recursive if that call
%   also leads back to its caller.
%
%   A goal may be passed as an argument and called further down, so each call is
%   followed with its arguments. A call is known by a hash of it, its key.

uses(Name, Arity, Uses) :-
    findall(rule(Head, Body, File, Line),
            ( students_clause(File, Line, _, Clause), clause_parts(Clause, Head, Body) ),
            Rules),
    functor(Goal, Name, Arity),
    variant_sha1(Goal, Key),
    reach([Key-Goal], [], Rules, Calls),
    findall(Caller-Callee, member([Caller, Callee, _, true|_], Calls), Edges),
    vertices_edges_to_ugraph([], Edges, Graph),
    findall([From, To, Kind, File, Line],
            ( member([Caller, Callee, From-To, IsOwn, File, Line], Calls), kind(IsOwn, Caller, Callee, Graph, Kind) ),
            Uses).

kind(false, _, _, _, library).
kind(true, Caller, Callee, Graph, Kind) :-
    reachable(Callee, Graph, Reached),
    (   memberchk(Caller, Reached)
    ->  Kind = recursive
    ;   Kind = own
    ).

% reach(+Pending, +Done, +Rules, -Uses) is a breadth-first search of the call graph.
reach([], _, _, []).
reach([Key-Goal|Pending], Done, Rules, Uses) :-
    (   memberchk(Key, Done)
    ->  reach(Pending, Done, Rules, Uses)
    ;   length(Done, Count),
        functor(Goal, CallerName, CallerArity),
        findall([Key, CalleeKey, [CallerName, CallerArity]-[Name, Arity], IsOwn, File, Line]-Callee,
                (   body_of(Goal, Rules, Body, File, Line),
                    body_goal(Body, Called),
                    callee(Called, Rules, Whole, IsOwn),
                    functor(Whole, Name, Arity),
                    followed_as(Whole, Count, Callee),
                    variant_sha1(Callee, CalleeKey)
                ),
                Calls),
        findall(Use, member(Use-_, Calls), Direct),
        findall(Own-Callee, member([_, Own, _, true|_]-Callee, Calls), Callees),
        append(Pending, Callees, Next),
        append(Direct, Later, Uses),
        reach(Next, [Key|Done], Rules, Later)
    ).

% Every clause of Goal's predicate counts. Where its head fits, Body knows Goal's arguments.
body_of(Goal, Rules, Body, File, Line) :-
    functor(Goal, Name, Arity),
    member(rule(Head, Body, File, Line), Rules),
    functor(Head, Name, Arity),
    ignore(unify_with_occurs_check(Head, Goal)),
    bind_goals(Body).

% Carry out the unifications that build a goal for a later call, as in `G = foo(X), call(G)`.
bind_goals(Body) :-
    (   var(Body)
    ->  true
    ;   member(Body, [(First, Second), (First ; Second), (First -> Second)])
    ->  bind_goals(First),
        bind_goals(Second)
    ;   ( Body = (Goal = Built) ; Body = (Goal =.. Parts), is_list(Parts), Parts = [Name|_], atom(Name), Built =.. Parts ),
        var(Goal),
        callable(Built)
    ->  ignore(unify_with_occurs_check(Goal, Built))
    ;   true
    ).

callee(Called, Rules, Goal, IsOwn) :-
    nonvar(Called),
    (   Called = Module:Goal
    ->  module_property(Module, class(library)),
        IsOwn = false
    ;   Goal = Called,
        functor(Goal, Name, Arity),
        (   member(rule(Head, _, _, _), Rules),
            functor(Head, Name, Arity)
        ->  IsOwn = true
        ;   IsOwn = false
        )
    ).

% Arguments may grow from call to call. Forgetting them once they or the search are large makes it end.
followed_as(Goal, Searched, Callee) :-
    (   Searched < 300,
        '$term_size'(Goal, 80, _)
    ->  Callee = Goal
    ;   functor(Goal, Name, Arity),
        functor(Callee, Name, Arity)
    ).

% part(+Term, -Name, -Arity): Term holds an atom or a compound of this name and arity.
part(Term, Term, 0) :-
    atom(Term).
part(Term, Name, Arity) :-
    compound(Term),
    (   compound_name_arity(Term, Name, Arity)
    ;   arg(_, Term, Argument),
        part(Argument, Name, Arity)
    ).

%!  keeps_state is semidet.
%
%   A rule of the project or of a helper names a built-in with a lasting effect.
%   Without one, a goal leaves nothing behind, and the next needs no clean copy.

keeps_state :-
    named_in_a_rule(Name),
    ( changes_prolog(Name) ; reaches_outside(Name) ),
    !.

%!  acts_outside is semidet.
%
%   One names a built-in that acts on files, processes or threads.

acts_outside :-
    named_in_a_rule(Name),
    reaches_outside(Name),
    !.

named_in_a_rule(Name) :-
    findall(Name,
            (   source_file(File),
                ( is_students(File) ; is_staged(File) ),
                source_file(Module:Head, File),
                \+ predicate_property(Module:Head, number_of_rules(0)),
                clause(Module:Head, Body),
                part(Body, Name, _)
            ),
            Found),
    sort(Found, Names),
    member(Name, Names),
    atom(Name).

changes_prolog(Name) :-
    memberchk(Name, [op, flag, debug, prompt, dynamic, alarm]).
changes_prolog(Name) :-
    starts_with_any(Name, [assert, retract, abolish, erase, record, nb_, set_prolog, set_flag, set_stream, set_output,
                           set_input, setenv, create_prolog, gensym, reset_gensym, call_with_time, mutex_,
                           message_queue, engine_, trie_, wrap_predicate, compile_, char_conversion, style_check]).

reaches_outside(Name) :-
    memberchk(Name, [see, tell, open, close, shell, fork, consult]).
reaches_outside(Name) :-
    starts_with_any(Name, [load_files, use_module, ensure_loaded, thread_, concurrent, first_solution, process_,
                           tmp_file, delete_file, rename_file, copy_file, make_directory, delete_directory,
                           working_directory, chdir, csv_write, db_, save_]).

starts_with_any(Name, Starts) :-
    member(Start, Starts),
    sub_atom(Name, 0, _, _, Start).
