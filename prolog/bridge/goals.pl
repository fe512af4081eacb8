:- module(pybridge_goals, [question_goal/3, read_goal/3, read_text/3]).
:- set_module(base(system)).
:- set_prolog_flag(generate_debug_info, false).

/** <module> From what Python asks to a goal that can be called

A question is one of:

    term(Goal, Outputs)           Python built the goal itself
    text(Text, Inputs, Wanted)    Inputs are Name=Value. Wanted names those
                                  whose values Python wants back.
    clause(Action, Text, Inputs)  the goal asserts or retracts Clause; see change/2
*/

%!  question_goal(+Question, -Goal, -Outputs:list) is det.
%
%   Outputs is what an answer is to hold. For text, it alternates the names of
%   variables and their values.

question_goal(term(Goal, Outputs), Goal, Outputs).
question_goal(text(Text, Inputs, Wanted), Goal, Outputs) :-
    read_goal(Text, Goal, Variables),
    bind_inputs(Inputs, Variables),
    outputs(Variables, Inputs, Wanted, Outputs).
question_goal(clause(Action, Text, Inputs), Goal, []) :-
    read_text(Text, Written, Variables),
    (   subsumes_term((_ :- _), Written)
    ->  Written = (Head :- Body0),
        expand_dict_calls(Text, Body0, Body),
        Clause = (Head :- Body)
    ;   Clause = Written
    ),
    bind_inputs(Inputs, Variables),
    Goal = pybridge_calls:change(Action, Clause).

%!  read_goal(+Text:string, -Goal, -Variables:list) is det.
%
%   As read_text/3, with calls on dicts, such as `Point.x`, made into goals.

read_goal(Text, Goal, Variables) :-
    read_text(Text, Written, Variables),
    expand_dict_calls(Text, Written, Goal).

%!  read_text(+Text:string, -Term, -Variables:list) is det.
%
%   Text holds one term, in the user's syntax, with or without a full stop.

read_text(Text, Term, Variables) :-
    read_term_from_atom(Text, Term,
                        [module(user), variable_names(Variables), subterm_positions(Layout)]),
    (   Term == end_of_file,
        \+ sub_string(Text, _, _, _, end_of_file)
    ->  throw(error(syntax_error('the text is empty'), _))
    ;   arg(2, Layout, End),
        sub_string(Text, End, _, 0, Rest),
        nothing_follows(Rest)
    ->  true
    ;   throw(error(syntax_error('text follows the goal; join goals with a comma'), _))
    ).

nothing_follows("") :-
    !.
nothing_follows(Rest) :-
    string_concat("x ", Rest, Text),
    setup_call_cleanup(open_string(Text, In),
                       ( catch(read(In, _), error(syntax_error(end_of_file), _), true),
                         catch(read(In, end_of_file), error(syntax_error(_), _), fail)
                       ),
                       close(In)).

expand_dict_calls(Text, Written, Goal) :-
    (   sub_string(Text, _, _, _, "."),
        has_dict_call(Written)
    ->  expand_goal(Written, Goal)
    ;   Goal = Written
    ).

has_dict_call(Term) :-
    compound(Term),
    (   compound_name_arity(Term, '.', 2)
    ->  true
    ;   arg(_, Term, Argument),
        has_dict_call(Argument)
    ).

bind_inputs([], _).
bind_inputs([Name=Value|Inputs], Variables) :-
    (   memberchk(Name=Variable, Variables)
    ->  Variable = Value
    ;   throw(error(existence_error(variable, Name), context(_, 'the goal does not use this input')))
    ),
    bind_inputs(Inputs, Variables).

outputs([], _, _, []).
outputs([Name=Value|Variables], Inputs, Wanted, Outputs) :-
    (   is_output(Name, Inputs, Wanted)
    ->  Outputs = [Name, Value|Rest]
    ;   Outputs = Rest
    ),
    outputs(Variables, Inputs, Wanted, Rest).

is_output(Name, Inputs, Wanted) :-
    (   memberchk(Name=_, Inputs)
    ->  memberchk(Name, Wanted)
    ;   \+ sub_atom(Name, 0, 1, _, '_')
    ).
