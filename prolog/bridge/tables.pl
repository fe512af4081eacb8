:- module(pybridge_tables, [drop_outdated_tables/0]).
:- set_module(base(system)).
:- set_prolog_flag(generate_debug_info, false).
:- use_module(changes, [users_module/1]).

/** <module> Tables that follow the database from one call to the next

Prolog keeps a table even when the clauses that it was computed from change.
So before each request we look at the generation, a number that grows with
every change, of the user's modules. If it has grown, and a tabled predicate
may call a predicate that has changed, all tables are dropped.

What a predicate may call is judged by the names in its rules, so it errs on
the side of dropping.
*/

:- dynamic known_modules/2.

%!  drop_outdated_tables is det.
%
%   Drop the tables if any may rest on clauses that have changed since the last
%   time that this was called.

drop_outdated_tables :-
    tabling_modules(Modules),
    (   Modules == []
    ->  true
    ;   check_generation(Modules)
    ).

check_generation(Modules) :-
    latest_generation(Modules, 0, Latest),
    get_flag('$pybridge_generation', Seen),
    (   Latest =< Seen
    ->  true
    ;   nb_current('$pybridge_forwarding', _)   % an engine cannot always reach its host, which will look again
    ->  drop_if_outdated(Modules, Seen)
    ;   set_flag('$pybridge_generation', Latest),
        (   '$tbl_variant_table'(Tables),
            trie_gen(Tables, _, _)
        ->  drop_if_outdated(Modules, Seen)
        ;   true
        )
    ).

% The user's modules, or none if nothing in them is tabled. The list is kept until there is a new predicate.
tabling_modules(Modules) :-
    statistics(predicates, Count),
    (   known_modules(Count, Known)
    ->  Modules = Known
    ;   findall(Module, ( current_module(Module), users_module(Module) ), All),
        (   '$member'(Module, All),
            '$c_current_predicate'(_, Module:'$tabled'(_, _)),      % its own, and not that of the module system
            \+ predicate_property(Module:'$tabled'(_, _), imported_from(_))
        ->  Modules = All
        ;   Modules = []
        ),
        retractall(known_modules(_, _)),
        assertz(known_modules(Count, Modules))
    ).

latest_generation([], Latest, Latest).
latest_generation([Module|Modules], Latest0, Latest) :-
    module_property(Module, last_modified_generation(Generation)),
    Latest1 is max(Latest0, Generation),
    latest_generation(Modules, Latest1, Latest).

drop_if_outdated(Modules, Seen) :-
    (   '$member'(Incremental, [false, true]),
        trie_new(Visited),
        defined(Modules, _, Tabled),
        predicate_property(Tabled, tabled),
        is_incremental(Tabled, Incremental),
        may_call(Tabled, Modules, Visited, Called),
        predicate_property(Called, last_modified_generation(Generation)),
        Generation > Seen,
        \+ ( Incremental == true, is_incremental(Called, true) )    % Prolog sees to those by itself
    ->  abolish_all_tables
    ;   true
    ).

is_incremental(Head, Truth) :-
    (   predicate_property(Head, incremental)
    ->  Truth = true
    ;   Truth = false
    ).

% defined(+Modules, ?Name, -Head): a predicate of the user's.
defined(Modules, Name, Module:Head) :-
    '$member'(Module, Modules),
    current_predicate(Name, Module:Head),
    \+ sub_atom(Name, 0, _, _, '$'),
    \+ predicate_property(Module:Head, imported_from(_)).

% may_call(+Head, +Modules, +Visited, -Called): a depth-first search, which gives each predicate once.
may_call(Module:Head, Modules, Visited, Called) :-
    trie_insert(Visited, Module:Head),
    (   Called = Module:Head
    ;   \+ predicate_property(Module:Head, number_of_rules(0)),
        clause(Module:Head, Body),
        part(Body, Part),
        (   calls_unknown_goal(Module:Part)
        ->  trie_insert(Visited, any_name)
        ;   functor(Part, Name, _, _),
            trie_insert(Visited, name(Name))
        ),
        defined(Modules, Name, Next),
        may_call(Next, Modules, Visited, Called)
    ).

% part(+Body, -Part): each subterm that could be a goal. To add or remove a clause is not to call it.
part(Term, Part) :-
    callable(Term),
    functor(Term, Name, _, _),
    \+ memberchk(Name, [assert, asserta, assertz, retract, retractall]),
    (   Part = Term
    ;   compound(Term),
        arg(_, Term, Argument),
        part(Argument, Part)
    ).

% The goal may call something whose name is not written in it. So may a Python function.
calls_unknown_goal(Qualified) :-
    strip_module(Qualified, Module, Goal),
    (   ( var(Goal) ; Goal = _:_ ; Goal = call_python(_, _, _) )
    ->  true
    ;   Goal = _^Inner
    ->  calls_unknown_goal(Module:Inner)
    ;   compound(Goal),
        compound_name_arity(Goal, Name, Arity),
        current_predicate(Module:Name/Arity),       % this form does not autoload
        predicate_property(Module:Goal, meta_predicate(Modes)),
        arg(Place, Modes, Mode),
        arg(Place, Goal, Closure),
        with_arguments(Mode, Module:Closure, Inner),
        calls_unknown_goal(Inner)
    ).

with_arguments(Mode, Qualified, Module:Goal) :-
    (   integer(Mode)
    ->  Count = Mode
    ;   memberchk(Mode-Count, [(^)-0, (:)-0, (//)-2])
    ),
    strip_module(Qualified, Module, Closure),
    (   callable(Closure)
    ->  length(More, Count),
        (   compound(Closure)
        ->  compound_name_arguments(Closure, Name, First)
        ;   Name = Closure, First = []
        ),
        '$append'(First, More, Arguments),
        Goal =.. [Name|Arguments]
    ;   Goal = Closure
    ).
