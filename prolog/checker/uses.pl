:- module(pysolve_uses, [uses/3, keeps_state/0]).
:- set_module(base(system)).
:- use_module(library(lists)).
:- use_module(files, [is_students/1, is_staged/1]).
:- use_module(program, [students_clause/4]).
:- autoload(outline, [clause_parts/3, body_goal/2]).

/** <module> What a student's predicates use
*/

%!  uses(+Name, +Arity, -Uses) is det.
%
%   Uses lists all that this predicate calls, by itself or through other
%   predicates of the student's. Each is [Caller, Callee, IsOwn, File, Line],
%   where the first two are [Name, Arity], and IsOwn is true if the student
%   defines the callee.

uses(Name, Arity, Uses) :-
    findall(rule(Caller, Body, Head, File, Line), rule(Caller, Head, Body, File, Line), Rules),
    reach([[Name, Arity]], [], Rules, certain, Certain),
    (   memberchk([_, unknown|_], Certain)
    ->  reach([[Name, Arity]], [], Rules, possible, Found)
    ;   Found = Certain
    ),
    findall([Caller, Callee, IsOwn, File, Line],
            ( member([Caller, Callee, IsOwn, File, Line], Found), Callee \== unknown ),
            Uses).

rule([Name, Arity], Head, Body, File, Line) :-
    students_clause(File, Line, _, Clause),
    clause_parts(Clause, Head, Body),
    functor(Head, Name, Arity).

% reach(+Pending, +Done, +Rules, +Certainty, -Uses) is a search of the call graph.
reach([], _, _, _, []).
reach([Caller|Pending], Done, Rules, Certainty, Uses) :-
    (   memberchk(Caller, Done)
    ->  reach(Pending, Done, Rules, Certainty, Uses)
    ;   findall([Caller, Callee, IsOwn, File, Line],
                (   member(rule(Caller, Body, Head, File, Line), Rules),
                    callee(Certainty, Head, Body, Rules, Callee, IsOwn)
                ),
                Direct),
        findall(Own, member([_, Own, true|_], Direct), Callees),
        append(Pending, Callees, Next),
        append(Direct, Later, Uses),
        reach(Next, [Caller|Done], Rules, Certainty, Later)
    ).

callee(_, _, Body, Rules, Callee, IsOwn) :-
    body_goal(Body, Goal),
    (   var(Goal)
    ->  Callee = unknown,
        IsOwn = false
    ;   Goal = Module:Inner
    ->  module_property(Module, class(library)),
        functor(Inner, Name, Arity),
        Callee = [Name, Arity],
        IsOwn = false
    ;   functor(Goal, Name, Arity),
        Callee = [Name, Arity],
        is_own(Callee, Rules, IsOwn)
    ).
% Where a variable is called, any term that the clauses pass around may be that
% goal, perhaps with more arguments to come.
callee(possible, Head, Body, Rules, [Name, Arity], IsOwn) :-
    ( Holder = Head ; body_goal(Body, Holder) ),
    compound(Holder),
    \+ predicate_property(system:Holder, meta_predicate(_)),
    arg(_, Holder, Argument),
    part(Argument, Name, Given),
    Most is Given + 7,
    between(Given, Most, Arity),
    is_own([Name, Arity], Rules, IsOwn).

is_own(Predicate, Rules, IsOwn) :-
    (   memberchk(rule(Predicate, _, _, _, _), Rules)
    ->  IsOwn = true
    ;   IsOwn = false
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
    atom(Name),
    has_lasting_effect(Name),
    !.

has_lasting_effect(Name) :-
    memberchk(Name, [op, see, tell, open, close, flag, shell, fork, debug, prompt, dynamic, alarm, consult]).
has_lasting_effect(Name) :-
    member(Start, [assert, retract, abolish, erase, record, nb_, set_prolog, set_flag, set_stream, set_output,
                   set_input, setenv, create_prolog, load_files, use_module, ensure_loaded, gensym, reset_gensym,
                   thread_, concurrent, first_solution, call_with_time, process_, mutex_, message_queue,
                   engine_, trie_, wrap_predicate, compile_, char_conversion, style_check, tmp_file,
                   delete_file, rename_file, copy_file, make_directory, delete_directory, working_directory,
                   chdir, csv_write, db_, save_]),
    sub_atom(Name, 0, _, _, Start).
