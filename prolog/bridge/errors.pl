:- module(pybridge_errors, [message_text/2, bare_text/2, error_place/2, blame_goal/2, syntax_advice/3]).
:- set_module(base(system)).
:- set_prolog_flag(generate_debug_info, false).

/** <module> What an error says, and where in the user's code it arose

By the time that an error is caught, the calls that led to it are gone. So a
hook looks at them at the moment of the throw, and notes the nearest clause
that the user wrote.
*/

%!  message_text(+Term, -Text:string) is det.
%
%   Text is what Prolog would print for an error or a message, on one line.
%   It ends with the error's place, if error_place/2 knows it.

message_text(Term, Text) :-
    bare_text(Term, Bare),
    (   error_place(Term, place(Predicate, File, Line))
    ->  (   File == ''
        ->  format(string(Text), '~w (in ~w)', [Bare, Predicate])
        ;   file_base_name(File, Name),
            format(string(Text), '~w (in ~w at ~w:~d)', [Bare, Predicate, Name, Line])
        )
    ;   Text = Bare
    ).

%!  bare_text(+Term, -Text:string) is det.
%
%   The same without the place.

bare_text(error(resource_error(_), Context), Text) :-
    is_dict(Context, stack_overflow),
    !,
    get_dict(stack_limit, Context, Kilobytes),
    Megabytes is Kilobytes // 1024,
    get_dict(localused, Context, InCalls),
    (   InCalls * 10 > Kilobytes
    ->  Cause = ', perhaps by endless recursion'
    ;   Cause = ' by the size of the data: a term is too large, or grows without end'
    ),
    format(string(Text), 'Stack limit (~d MB) exceeded~w', [Megabytes, Cause]).
bare_text(Error, Text) :-
    own_message(Known, Format, Arguments),
    subsumes_term(Known, Error),
    !,
    Known = Error,
    format(string(Text), Format, Arguments).
bare_text(Term0, Text) :-
    without_bridge_context(Term0, Term),
    catch(phrase(prolog:translate_message(Term), Lines), error(_, _), fail),
    Lines \= ['Unknown message: ~p'-_|_],
    catch(with_output_to(string(Printed), print_message_lines(current_output, '', Lines)),
          error(_, _), fail),
    !,
    normalize_space(string(Words), Printed),
    (   advice(Term, Advice)
    ->  atomics_to_string([Words, Advice], Text)
    ;   Text = Words
    ).
bare_text(Term, Text) :-
    format(string(Text), 'Uncaught exception: ~W', [Term, [quoted(true), max_depth(20)]]).

own_message(pybridge(abort), 'the goal was aborted', []).
own_message(error(python_error(Type, Message), context(Predicate, _)),
            '~w raised ~w: ~w', [Predicate, Type, Message]).
own_message(error(resource_error(answer_size(Megabytes)), _),
            'the answer is too large to send: written out, its size is over ~d MB', [Megabytes]).

advice(Error, '. If it is in a pack, call attach_packs first: packs are not visible until then') :-
    subsumes_term(error(existence_error(source_sink, library(_)), _), Error).
advice(Error, Advice) :-
    subsumes_term(error(syntax_error(_), string(_, _)), Error),
    Error = error(_, string(Text, Offset)),
    syntax_advice(Text, Offset, Advice).

%!  syntax_advice(+Text, +Offset:integer, -Advice:atom) is semidet.
%
%   The syntax error at Offset in Text is beside an operator of library(clpfd),
%   which has not been loaded.

syntax_advice(Text, Offset, Advice) :-
    (   prolog_load_context(module, Module)
    ->  true
    ;   Module = user
    ),
    string_length(Text, Length),
    Start is min(Length, max(0, Offset - 8)),
    Size is min(24, Length - Start),
    sub_string(Text, Start, Size, _, Near),
    '$member'(Written-Operator, ["#="-(#=), "#\\="-(#\=), "#<"-(#<), "#>"-(#>), " ins "-ins, " in "-in]),
    sub_string(Near, _, _, _, Written),
    \+ current_op(_, _, Module:Operator),
    !,
    format(atom(Advice), ' (the operator ~w needs ":- use_module(library(clpfd)).")', [Operator]).

% The caller of an unknown procedure is often the bridge, which is no help to a reader.
without_bridge_context(error(Formal, _), error(Formal, _)) :-
    subsumes_term(existence_error(procedure, _), Formal),
    !.
without_bridge_context(Term, Term).

%!  error_place(+Error, -Place) is semidet.
%
%   Place is place(Predicate, File, Line): the user's clause that was running
%   when Error, the latest error of this thread, was thrown. Predicate is an
%   atom such as 'b/1'. An asserted clause has the file '' and the line 0.

error_place(Error, place(Predicate, File, Line)) :-
    subsumes_term(error(_, _), Error),
    (   overflow_clause(Error, Clause)
    ->  true
    ;   nb_current('$pybridge_error', thrown(Latest, Clause)),
        Latest =@= Error,
        Clause \== none
    ),
    clause_property(Clause, predicate(Qualified)),
    (   Qualified = user:Indicator
    ->  true
    ;   Indicator = Qualified
    ),
    format(atom(Predicate), '~q', [Indicator]),
    (   clause_property(Clause, file(File)),
        clause_property(Clause, line_count(Line))
    ->  true
    ;   File = '', Line = 0
    ).

%!  blame_goal(+Error, +Goal) is det.
%
%   Prolog drops a clause from the stack when it reaches its last goal. If that
%   left Error without a place, it arose somewhere under Goal, so name that.

blame_goal(Error, Goal) :-
    (   nb_current('$pybridge_error', thrown(Latest, none)),
        Latest =@= Error,
        catch(first_matching_clause(Goal, Clause), error(_, _), fail)
    ->  nb_setval('$pybridge_error', thrown(Error, Clause))
    ;   true
    ).

first_matching_clause(Goal, Clause) :-
    strip_module(Goal, Module, Head),
    callable(Head),
    current_predicate(_, Module:Head),
    copy_term(Head, Plain, _),
    clause(Module:Plain, Body, Clause),
    Body \== true,
    \+ subsumes_term(pybridge_callbacks:_, Body),
    is_users_clause(Clause).

% The hook cannot run when the stacks are full, but that error lists the latest calls itself.
overflow_clause(error(resource_error(_), Context), Clause) :-
    is_dict(Context, stack_overflow),
    '$member'(Key, [cycle, non_terminating, stack]),
    get_dict(Key, Context, Frames),
    '$member'(frame(_, Module:Goal, _), Frames),
    functor(Goal, Name, Arity),
    is_users(Module:Name/Arity),
    functor(Head, Name, Arity),
    nth_clause(Module:Head, 1, Clause),
    !.

% The hook gained an argument, and moved, in SWI-Prolog 9.1. It fails, which leaves the error as it is.
:- dynamic user:prolog_exception_hook/4, prolog:prolog_exception_hook/5.
:- multifile user:prolog_exception_hook/4, prolog:prolog_exception_hook/5.

user:prolog_exception_hook(Error, _, Frame, _) :-
    note_place(Error, Frame),
    fail.
prolog:prolog_exception_hook(Error, _, Frame, _, _) :-
    note_place(Error, Frame),
    fail.

note_place(Error, Frame) :-
    Error = error(_, _),
    \+ is_thrown_again(Error, Frame),
    (   users_clause(Frame, 100, Clause)
    ->  true
    ;   Clause = none
    ),
    nb_setval('$pybridge_error', thrown(Error, Clause)).

% Code that catches an error and passes it on is not where the error arose.
is_thrown_again(Error, Frame) :-
    nb_current('$pybridge_error', thrown(Latest, _)),
    Latest =@= Error,
    prolog_frame_attribute(Frame, predicate_indicator, system:throw/1),
    arg(2, Error, Context),
    nonvar(Context).

% users_clause(+Frame, +Levels, -Clause): the nearest of the user's clauses, at most Levels calls up.
users_clause(Frame, Levels, Clause) :-
    (   prolog_frame_attribute(Frame, clause, Clause),
        is_users_clause(Clause)
    ->  true
    ;   Levels > 0,
        prolog_frame_attribute(Frame, parent, Parent),
        Fewer is Levels - 1,
        users_clause(Parent, Fewer, Clause)
    ).

% Our own hooks are predicates of the module user, but their bodies run in our modules.
is_users_clause(Clause) :-
    clause_property(Clause, predicate(Module:Indicator)),
    is_users(Module:Indicator),
    clause_property(Clause, module(BodyModule)),
    is_users(BodyModule:Indicator).

is_users(Module:Name/_) :-
    module_property(Module, class(user)),
    \+ ( '$member'(Prefix, [pybridge_, pysolve_, plunit_]), sub_atom(Module, 0, _, _, Prefix) ),
    \+ ( '$member'(Prefix, ['$', '<meta-call>', '__aux']), sub_atom(Name, 0, _, _, Prefix) ).
