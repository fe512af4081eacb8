:- module(pysolve_outline, [outline/2, terms_of/2, clause_parts/3, body_goal/2]).
:- set_module(base(system)).
:- use_module(library(lists)).
:- use_module(library(modules)).

/** <module> What Prolog source defines and calls, found without running any of it
*/

%!  outline(+Text, -Outline) is det.
%
%   Outline is [Defined, Called, Asked, HasRules, IsModule]. The first three list
%   [Name, Arity]. Defined leaves out what plunit units define for themselves.
%   Asked are the predicates that are called for a result: with a new variable.

outline(Text, [Defined, Called, Asked, HasRules, IsModule]) :-
    terms_of(Text, Read),
    findall(Term, member(term(Term, _, _, _), Read), Terms),
    outside_units(Terms, Outside),
    findall([Name, Arity],
            (   member(Clause, Outside),
                clause_parts(Clause, Head, _),
                functor(Head, Name, Arity)
            ),
            Heads),
    list_to_set(Heads, Defined),
    findall([Name, Arity],
            (   member(Term, Terms),
                term_goal(Term, Goal),
                functor(Goal, Name, Arity)
            ),
            Goals),
    sort(Goals, Called),
    findall(Predicate, ( member(Term, Terms), asked_for_result(Term, Predicate) ), Predicates),
    sort(Predicates, Asked),
    truth(( member(Rule, Terms), clause_parts(Rule, _, Body), Body \== true ), HasRules),
    truth(( member(First, Terms), subsumes_term((:- module(_, _)), First) ), IsModule).

truth(Goal, Truth) :-
    (   \+ Goal
    ->  Truth = false
    ;   Truth = true
    ).

outside_units([], []).
outside_units([Term|Terms], Outside) :-
    (   ( subsumes_term((:- begin_tests(_)), Term) ; subsumes_term((:- begin_tests(_, _)), Term) )
    ->  (   append(_, [End|Later], Terms),
            subsumes_term((:- end_tests(_)), End)
        ->  outside_units(Later, Outside)
        ;   Outside = []
        )
    ;   Outside = [Term|Rest],
        outside_units(Terms, Rest)
    ).

% A term that is neither a rule nor a directive is a fact in a program, and a goal in a test's input.
term_goal(Term, Goal) :-
    (   ( Term = (:- Body) ; Term = (?- Body) )
    ->  true
    ;   clause_parts(Term, _, Body),
        Body \== true
    ->  true
    ;   Body = Term
    ),
    body_goal(Body, Goal),
    nonvar(Goal).

asked_for_result(Term, [Name, Arity]) :-
    \+ ground(Term),
    term_variables(Term, Variables),
    findall(Variables-Goal, ( term_goal(Term, Goal), \+ library_meta_predicate(Goal, _) ), Copies),
    share_variables(Copies, Variables, Goals),
    append(Earlier, [Goal|_], Goals),
    term_variables(Earlier, Old),
    term_variables(Earlier-Goal, All),
    Old \== All,
    functor(Goal, Name, Arity).

% findall/3 has copied each goal apart. This gives them their common variables back.
share_variables([], _, []).
share_variables([Variables-Goal|Copies], Variables, [Goal|Goals]) :-
    share_variables(Copies, Variables, Goals).

%!  terms_of(+Text, -Terms) is det.
%
%   Terms has term(Term, Line, VariableNames, Positions) for each term of Text
%   that can be read, with the operators that Text declares and library(clpfd)'s.

terms_of(Text, Terms) :-
    in_temporary_module(Module, true, pysolve_outline:terms_in(Module, Text, Terms)).

terms_in(Module, Text, Terms) :-
    forall(constraint_operator(Priority, Type, Names), op(Priority, Type, Module:Names)),
    setup_call_cleanup(open_string(Text, In), read_terms(In, Module, Terms), close(In)).

constraint_operator(760, yfx, [#<==>]).
constraint_operator(750, xfy, [#==>, #<==]).
constraint_operator(730, yfx, [#\/, #/\, #\]).
constraint_operator(710, fy,  [#\]).
constraint_operator(700, xfx, [#=, #\=, #<, #>, #=<, #>=, in, ins]).
constraint_operator(450, xfx, [..]).

read_terms(In, Module, Terms) :-
    Options = [ module(Module), syntax_errors(quiet), quasi_quotations(_), term_position(Start),
                variable_names(Names), subterm_positions(Positions) ],
    (   read_term(In, Term, Options)
    ->  (   Term == end_of_file
        ->  Terms = []
        ;   forall(declared_operator(Term, op(Priority, Type, Name)),
                   catch(op(Priority, Type, Module:Name), error(_, _), true)),
            stream_position_data(line_count, Start, Line),
            Terms = [term(Term, Line, Names, Positions)|Later],
            read_terms(In, Module, Later)
        )
    ;   read_terms(In, Module, Terms)
    ).

declared_operator(Term, op(Priority, Type, Name)) :-
    subsumes_term((:- _), Term),
    Term = (:- Directive),
    (   subsumes_term(module(_, _), Directive)
    ->  arg(2, Directive, Exports),
        is_list(Exports),
        member(Operator, Exports)
    ;   body_goal(Directive, Operator)
    ),
    subsumes_term(op(_, _, _), Operator),
    Operator = op(Priority, Type, Name),
    \+ subsumes_term(_:_, Name).

%!  clause_parts(+Term, -Head, -Body) is semidet.
%
%   Term is a clause, a grammar rule or a `=>` rule with this Head and Body.

clause_parts(Term, Head, Body) :-
    callable(Term),
    (   Term = (_ --> _)
    ->  catch(dcg_translate_rule(Term, Clause), error(_, _), fail),
        clause_parts(Clause, Head, Body)
    ;   Term = (Left => Right)
    ->  (   subsumes_term((_, _), Left)
        ->  Left = (Qualified, Guard),
            Body = (Guard, Right)
        ;   Qualified = Left,
            Body = (true, Right)
        ),
        strip_module(Qualified, _, Head)
    ;   Term = (Qualified :- Body)
    ->  strip_module(Qualified, _, Head)
    ;   Term \= (:- _),
        Term \= (?- _),
        strip_module(Term, _, Head),
        Body = true
    ),
    callable(Head),
    \+ ( compound(Head), compound_name_arity(Head, _, 0) ).

%!  body_goal(+Body, -Goal) is nondet.
%
%   Goal is called by Body, directly or through a predicate that calls its
%   arguments, such as findall/3 or maplist/2. It is unbound for a goal that
%   is known only when the program runs.

body_goal(Body, Goal) :-
    called(Body, 0, Goal).

% called(+Closure, +Extra, -Goal): Closure is called with Extra more arguments.
called(Closure, _, Goal) :-
    var(Closure),
    !,
    Goal = _.
called(Module:Closure, Extra, Goal) :-
    !,
    called(Closure, Extra, Inner),
    (   Goal = Inner
    ;   atom(Module),
        callable(Inner),
        Goal = Module:Inner
    ).
called(_^Closure, 0, Goal) :-
    !,
    called(Closure, 0, Goal).
called(Free/Lambda, Extra, Goal) :-
    subsumes_term({_}, Free),
    !,
    called(Lambda, Extra, Goal).
called(Parameters>>Body, Extra, Goal) :-
    !,
    (   ( List = Parameters ; subsumes_term(_/_, Parameters), arg(2, Parameters, List) ),
        is_list(List)
    ->  length(List, Count),
        Left is max(0, Extra - Count)
    ;   Left = 0
    ),
    called(Body, Left, Goal).
called(Closure, Extra, Goal) :-
    callable(Closure),
    \+ ( compound(Closure), compound_name_arity(Closure, _, 0) ),
    Closure =.. [Name|Given],
    length(More, Extra),
    append(Given, More, Arguments),
    Whole =.. [Name|Arguments],
    (   Goal = Whole
    ;   Name == call,
        Arguments = [Inner|Rest]
    ->  called_with(Inner, Rest, Goal)
    ;   library_meta_predicate(Whole, Modes),
        arg(Index, Modes, Mode),
        arg(Index, Whole, Argument),
        called_argument(Mode, Argument, Goal)
    ).

called_with(Closure, Arguments, Goal) :-
    (   callable(Closure),
        Closure \= _>>_,
        Closure \= _:_
    ->  Closure =.. Parts,
        append(Parts, Arguments, AllParts),
        Whole =.. AllParts,
        called(Whole, 0, Goal)
    ;   length(Arguments, Extra),
        called(Closure, Extra, Goal)
    ).

% Asking in a module of our own keeps the libraries that this loads out of the student's.
library_meta_predicate(Goal, Modes) :-
    functor(Goal, Name, Arity),
    functor(Head, Name, Arity),
    predicate_property(pysolve_outline:Head, meta_predicate(Modes)).

called_argument(Extra, Argument, Goal) :-
    integer(Extra),
    called(Argument, Extra, Goal).
called_argument(^, Argument, Goal) :-
    called(Argument, 0, Goal).
called_argument(//, Argument, Goal) :-
    (   callable(Argument),
        catch(dcg_translate_rule((start --> Argument), (_ :- Body)), error(_, _), fail)
    ->  called(Body, 0, Goal)
    ;   var(Argument)
    ).
