:- module(pysolve_outline, [outline/2, terms_of/2, clause_parts/3, body_goal/2]).
:- set_module(base(system)).
:- use_module(library(lists)).
:- use_module(library(modules)).
:- use_module(library(occurs)).

/** <module> What Prolog source defines, calls and loads, found without running any of it
*/

%!  outline(+Text, -Outline) is det.
%
%   Outline is [Rows, Library, Loads, IsModule]. Each row is [Kind, Name, Arity,
%   Called], where Called lists [Name, Arity] and leaves out ISO's built-ins. Kind is
%
%       fact, rule    a clause
%       stub          a clause that only fails, raises or accepts anything
%       test          a plunit test, under a name that is made from its line
%       local         a clause inside a plunit unit, or a dynamic predicate
%
%   Library has the called predicates that a library defines, and Loads the
%   names of the files that Text loads.

outline(Text, [Rows, Library, Loads, IsModule]) :-
    terms_of(Text, Terms),
    places(Terms, outside, Placed),
    findall(Row, ( member(Place-Term, Placed), row(Place, Term, Row) ), AllRows),
    list_to_set(AllRows, Rows),
    findall(Spec, ( member(_-Term, Placed), term_goal(Term, Goal), loaded_by(Goal, Spec) ), Specs),
    findall(Name, ( member(Spec, Specs), Spec \= library(_), format(atom(Name), '~w', [Spec]) ), Loads),
    findall(Export, ( member(Spec, [library(clpfd)|Specs]), library_export(Spec, Export) ), Exports),
    findall(Called, ( member([_, _, _, Calls], Rows), member(Called, Calls), in_library(Called, Exports) ), Found),
    sort(Found, Library),
    (   member(_-First, Placed),
        subsumes_term((:- module(_, _)), First)
    ->  IsModule = true
    ;   IsModule = false
    ).

% Each term is paired with outside, or with inside(Line) if it is in a plunit unit.
places([], _, []).
places([term(Term, Line, _, _)|Terms], Where, [Place-Term|Placed]) :-
    (   Where == inside
    ->  Place = inside(Line)
    ;   Place = outside
    ),
    (   ( subsumes_term((:- begin_tests(_)), Term) ; subsumes_term((:- begin_tests(_, _)), Term) )
    ->  Next = inside
    ;   subsumes_term((:- end_tests(_)), Term)
    ->  Next = outside
    ;   Next = Where
    ),
    places(Terms, Next, Placed).

row(Place, Term, [Kind, Name, Arity, Called]) :-
    clause_parts(Term, Head, Body),
    (   Place = inside(Line),
        ( Head = test(_), Options = [] ; Head = test(_, Options) )
    ->  Kind = test,
        format(atom(Name), 'the test on line ~d', [Line]),
        Arity = 0,
        findall(Goal, option_goal(Options, Goal), Goals),
        predicates_called([Body|Goals], Called)
    ;   clause_kind(Place, Head, Body, Kind),
        functor(Head, Name, Arity),
        predicates_called([Body], Called)
    ).
row(_, Term, [local, Name, Arity, []]) :-
    term_goal(Term, Goal),
    made_dynamic(Goal, Name, Arity).

clause_kind(inside(_), _, _, local).
clause_kind(outside, Head, Body, Kind) :-
    (   is_stub(Head, Body)
    ->  Kind = stub
    ;   Body == true
    ->  Kind = fact
    ;   Kind = rule
    ).

% The head is as general as can be, and the body has nothing to do with it.
is_stub(Head, Body) :-
    compound(Head),
    functor(Head, Name, Arity),
    functor(General, Name, Arity),
    Head =@= General,
    ( ground(Body) ; subsumes_term(throw(_), Body) ),
    last_goal(Body, Last),
    memberchk(Last, [true, fail, false, throw(_)]),
    !.

last_goal(Body, Last) :-
    (   Body = (_, Rest)
    ->  last_goal(Rest, Last)
    ;   Last = Body
    ).

option_goal(Options, Goal) :-
    (   is_list(Options)
    ->  member(Option, Options)
    ;   Option = Options
    ),
    nonvar(Option),
    memberchk(Option, [setup(Goal), cleanup(Goal), condition(Goal), forall(Goal), true(Goal)]).

predicates_called(Bodies, Called) :-
    findall([Name, Arity],
            (   member(Body, Bodies),
                body_goal(Body, Goal),
                Goal \= _:_,
                functor(Goal, Name, Arity),
                \+ is_reserved(Name, Arity)
            ),
            All),
    sort(All, Called).

% No program may define an ISO built-in. The others are as good as a library's.
is_reserved(Name, Arity) :-
    current_predicate(system:Name/Arity),
    functor(Head, Name, Arity),
    predicate_property(system:Head, iso).

term_goal(Term, Goal) :-
    (   ( Term = (:- Body) ; Term = (?- Body) )
    ->  true
    ;   clause_parts(Term, _, Body)
    ),
    body_goal(Body, Goal),
    nonvar(Goal).

made_dynamic(dynamic(Indicators), Name, Arity) :-
    sub_term(Indicator, Indicators),
    ground(Indicator),
    Indicator = Name/Arity,
    atom(Name),
    integer(Arity).
made_dynamic(Goal, Name, Arity) :-
    memberchk(Goal, [assert(Clause), asserta(Clause), assertz(Clause), retractall(Clause)]),
    clause_parts(Clause, Head, _),
    functor(Head, Name, Arity).

loaded_by(Goal, Spec) :-
    (   is_list(Goal)
    ->  Specs = Goal
    ;   memberchk(Goal, [ consult(Specs), ensure_loaded(Specs), include(Specs), load_files(Specs),
                          load_files(Specs, _), use_module(Specs), use_module(Specs, _), reexport(Specs),
                          reexport(Specs, _)
                        ])
    ),
    flatten(Specs, Each),
    member(Qualified, Each),
    strip_module(Qualified, _, Spec),
    ground(Spec).

% Only the library's module declaration is read. Nothing is loaded.
library_export(library(Library), [Name, Arity]) :-
    catch(absolute_file_name(library(Library), File, [file_type(prolog), access(read)]), error(_, _), fail),
    setup_call_cleanup(open(File, read, In), declared_exports(In, Exports), close(In)),
    member(Export, Exports),
    (   Export = Name/Arity
    ;   Export = Name//Shown,
        Arity is Shown + 2
    ).

declared_exports(In, Exports) :-
    read_term(In, Term, [syntax_errors(quiet)]),
    (   Term = (:- encoding(_))
    ->  declared_exports(In, Exports)
    ;   Term = (:- module(_, Exports))
    ).

in_library([Name, Arity], Exports) :-
    (   ( memberchk([Name, Arity], Exports) ; current_predicate(system:Name/Arity) )
    ->  true
    ;   functor(Head, Name, Arity),
        predicate_property(pysolve_nowhere:Head, autoload(_))
    ).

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
