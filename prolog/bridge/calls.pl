:- module(pybridge_calls, [add_facts/2, change/2, parse/2, change_folder/1]).
:- set_module(base(system)).
:- set_prolog_flag(generate_debug_info, false).
:- use_module(answers, [set_up/1]).
:- use_module(changes, [note_change/0]).
:- use_module(channel, [request_term/2]).
:- use_module(codec).
:- use_module(goals).

/** <module> The Prolog halves of a session's smaller methods
*/

:- dynamic first_row/3.

%!  add_facts(+Predicate, +Batches:list(string)) is det.
%
%   Assert all the facts, or none. A batch is the text of batch(Cells, Setup),
%   with the cells of many rows end to end. It stays text until its turn comes,
%   so that a large table does not have to fit the stacks.

add_facts(Module:Name/Arity, Batches) :-
    functor(Head, Name, Arity),
    (   current_predicate(Module:Name/Arity)    % this form does not autoload a library's predicate of that name
    ->  true
    ;   dynamic(Module:Name/Arity)
    ),
    % For edge/2 this is first_row([A, B|Rest], user:edge(A, B), Rest), which splits off a row in one step.
    Head =.. [Name|Row],
    '$append'(Row, Rest, Cells),
    (   predicate_property(Module:Head, dynamic)
    ->  predicate_property(Module:Head, number_of_clauses(Before))
    ;   throw(error(permission_error(modify, static_procedure, Name/Arity), _))
    ),
    (   Batches == []
    ->  true
    ;   note_change
    ),
    setup_call_catcher_cleanup(asserta(first_row(Cells, Module:Head, Rest), Reference),
                               forall('$member'(Batch, Batches), add_batch(Batch)),
                               Outcome,
                               ( erase(Reference), undo_unless(Outcome, Module:Head, Before) )).

% Erase the clauses after the first Kept. A transaction would do this, but makes every assert slower.
undo_unless(exit, _, _) :-
    !.
undo_unless(_, Head, Kept) :-
    Seen = seen(0),
    forall(( clause(Head, _, Clause),
             arg(1, Seen, Count),
             Next is Count + 1,
             nb_setarg(1, Seen, Next),
             Count >= Kept
           ),
           erase(Clause)).

add_batch(Text) :-
    request_term(Text, batch(Cells, Setup)),
    set_up(Setup),
    add_rows(Cells).

add_rows(Cells) :-
    (   first_row(Cells, Fact, Rest)
    ->  assertz(Fact),
        add_rows(Rest)
    ;   true
    ).

%!  change(+Action:atom, +Written) is semidet.
%
%   Call assertz/1, retract/1 or retractall/1 on what Written means in a file.

change(Action, Written) :-
    strip_module(user:Written, Module, Term),
    (   subsumes_term((_ --> _), Term)
    ->  dcg_translate_rule(Term, Clause)
    ;   subsumes_term((:- _), Term)
    ->  throw(error(type_error(clause, Term), context(_, 'this is a directive; run its goal with once')))
    ;   Clause = Term
    ),
    call(Action, Module:Clause),
    (   Action == retractall            % it succeeds even if it removes nothing
    ->  true
    ;   note_change                     % also in a library's module, where a goal's change does not count
    ).

%!  parse(+Text:string, -Parsed:list) is det.
%
%   Parsed is [Names, Reply]: the term that Text spells, encoded with its named
%   variables first, and their names.

parse(Text, [Names, Reply]) :-
    read_text(Text, Term, Bindings),
    findall(Name, '$member'(Name=_, Bindings), Names),
    term_variables(Bindings, Variables),
    encode(Term, Variables, Reply).

%!  change_folder(+Folder:atom) is det.
%
%   Follow Python's working directory, unless Prolog cannot spell its name.

change_folder(Folder) :-
    catch(working_directory(_, Folder), error(_, _), true).
