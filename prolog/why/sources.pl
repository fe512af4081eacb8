:- module(pybridge_why_sources,
          [ start_reading/2,
            node_source/4,
            is_unwritten/1,
            node_place/2,
            clause_place/2,
            clause_names/3,
            is_shown/1,
            place_text/2,
            node_text/3
          ]).
:- set_module(base(system)).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module('../bridge/loader', [loaded_text/2]).
:- use_module(callees).
:- use_module(instrument, [body_goals/2]).
:- use_module(nodes).
:- use_module(texts).

/** <module> Where a goal is written, and what its variables are called there

What runs is the compiled clause, which has neither lines nor names. So the clause
is read again from the text that was loaded, and its goals are paired with the
compiled ones, in order. A place is File:Line, or none.
*/

:- meta_predicate start_reading(+, 1).
:- dynamic query/2, shown/1, split/1, line/3, clause_source/4.

%!  start_reading(+Query, :IsShown) is det.
%
%   Query is query(Goal, Names), as it was asked. Only the files for which
%   IsShown succeeds are quoted.

start_reading(query(Goal, Names), IsShown) :-
    forall(member(Head, [query(_, _), shown(_), split(_), line(_, _, _), clause_source(_, _, _, _)]),
           retractall(Head)),
    assertz(query(Goal, Names)),
    assertz(shown(IsShown)).

%!  is_shown(+Place) is semidet.
%
%   Place is in a file that may be quoted.

is_shown(File:_) :-
    shown(IsShown),
    call(IsShown, File).

%!  node_place(+Node, -Place) is det.
%
%   A call of the user's is placed at the clause that it used, and any other goal where it is written.

node_place(Node, Place) :-
    (   \+ is_auxiliary(Node, _),
        node_clause(Node, Clause)
    ->  clause_place(Clause, Place)
    ;   node_source(Node, Place, _, _)
    ).

%!  clause_place(+Clause, -Place) is det.
%
%   Clause starts at Place.

clause_place(Clause, Place) :-
    (   Clause \== query,
        clause_property(Clause, file(File)),
        clause_property(Clause, line_count(Line))
    ->  Place = File:Line
    ;   Place = none
    ).

%!  place_text(+Place, -Text:string) is det.
%
%   Text is that line, or empty if it cannot be had.

place_text(Place, Text) :-
    (   source_line(Place, Found)
    ->  Text = Found
    ;   Text = ""
    ).

source_line(File:Number, Text) :-
    is_shown(File:Number),
    (   split(File)
    ->  true
    ;   assertz(split(File)),
        loaded_text(File, Whole),
        split_string(Whole, "\n", "", Lines),
        forall(nth1(Index, Lines, Line), assertz(line(Index, File, Line)))
    ),
    line(Number, File, Text),
    !.

%!  node_text(+Node, +Focus, -Text:string) is det.
%
%   Text is the goal of Node, with its values, and with the names that are written for the others.

node_text(Node, Focus, Text) :-
    node_source(Node, _, Goal, Names),
    goal_text(Goal, Names, Focus, Text).

%!  node_source(+Node, -Place, -Goal, -Names) is det.
%
%   The goal of Node is written at Place, in the form Goal. Names has Name=Variable for its variables.

node_source(Node, Place, Goal, Names) :-
    (   written_as(Node, Place, Goal, Names)
    ->  true
    ;   node_goal(Node, Compiled),
        once(written_form(Compiled, Goal)),
        Names = [],
        (   site_parts(Node, Clause, [part(_, Line, _, _)|_], _)
        ->  on_line(Clause, Line, Place)
        ;   arg(2, Node, Site),
            last(Site, Clause),
            clause_place(Clause, Place)
        )
    ).

%!  is_unwritten(+Node) is semidet.
%
%   The goal of Node is not in its clause, but was put there when forall/2 or a grammar rule was translated.

is_unwritten(Node) :-
    is_negation(Node),
    site_parts(Node, _, [part(forall(_, _), _, _, _)|_], _),
    arg(2, Node, [2, 1, _, _]).
is_unwritten(Node) :-
    node_goal(Node, Goal),
    memberchk(Goal, [true, _ = _]),
    site_parts(Node, _, Parts, _),
    \+ ( Parts = [First|_], matching_part([fits, has_name], Goal, [First], _, _) ),
    arg(2, Node, [_, _]).

written_as(Node, Place, Goal, Names) :-
    site_parts(Node, Clause, Parts, Variables),
    node_goal(Node, Compiled),
    matching_part([fits, has_name], Compiled, Parts, Goal, part(Written, Line, _, _)),
    phrase(names(Written, Goal, Variables), Names),
    on_line(Clause, Line, Place).

on_line(Clause, Line, Place) :-
    (   clause_place(Clause, File:_)
    ->  Place = File:Line
    ;   Place = none
    ).

% Parts are those of the clause that may be the goal of Node, or hold it.
site_parts(Node, Clause, Parts, Variables) :-
    arg(2, Node, Site),
    once(append(_, [Index, Clause], Site)),
    (   Clause == query
    ->  query(Goal, Variables),
        phrase(parts(Goal, none, no_text), Parts)
    ;   source_of(Clause, All, Variables, Ranges),
        nth1(Index, Ranges, Range),
        include(starts_in(Range), All, Parts)
    ).

starts_in(Start-End, part(_, _, From, _)) :-
    From >= Start,
    From < End.

% Ranges has the offsets From-To of the text of each compiled goal.
source_of(Clause, Parts, Variables, Ranges) :-
    (   clause_source(Clause, Parts, Variables, Ranges)
    ->  true
    ;   read_clause_again(Clause, Term, Variables, Position, Text),
        written_body(Term, Position, Body, BodyPosition),
        phrase(parts(Body, BodyPosition, Text), Parts),
        compiled_clause(_:_, Compiled, Clause),
        body_goals(Compiled, Goals),
        arg(2, Position, End),
        foldl(range(Parts, End), Goals, Ranges, 0, _),
        assertz(clause_source(Clause, Parts, Variables, Ranges))
    ).

range(Parts, End, Goal, Range, Offset, Next) :-
    include(starts_in(Offset-End), Parts, Later),
    (   matching_part([is_variant, fits, has_name], Goal, Later, _, part(_, _, From, To))
    ->  Range = From-To,
        Next = To
    ;   Range = Offset-End,
        Next = Offset
    ).

written_body(Term, term_position(_, _, _, _, [LeftAt, RightAt]), Body, Position) :-
    Term =.. [_, Left, Right],
    (   subsumes_term(((_, _) => _), Term)
    ->  Left = (_, Guard),
        LeftAt = term_position(_, _, _, _, [_, GuardAt]),
        Body = guarded(Guard, Right),
        arg(1, GuardAt, From),
        Position = term_position(From, From, From, From, [GuardAt, RightAt])
    ;   Body = Right,
        Position = RightAt
    ).

% parts(+Term, +Position, +Text)// gives part(Term, Line, From, To) for each subterm that could be a goal.
parts(Term, Position, Text) -->
    (   { var(Term) ; number(Term) }
    ->  []
    ;   { Position = parentheses_term_position(_, _, Inner) }
    ->  parts(Term, Inner, Text)
    ;   { offsets(Position, Text, Line, From, To) },
        [part(Term, Line, From, To)],
        (   { compound(Term), compound_name_arguments(Term, _, Arguments),
              argument_positions(Position, Term, Positions) }
        ->  foldl(parts_in(Text), Arguments, Positions)
        ;   []
        )
    ).

parts_in(Text, Term, Position) -->
    parts(Term, Position, Text).

argument_positions(term_position(_, _, _, _, Positions), _, Positions).
argument_positions(brace_term_position(_, _, Position), _, [Position]).
argument_positions(none, Term, Positions) :-
    Term \= [_|_],
    findall(none, arg(_, Term, _), Positions).

offsets(none, _, 0, 0, 0) :-
    !.
offsets(Position, text(FirstLine, Text), Line, From, To) :-
    arg(1, Position, From),
    arg(2, Position, To),
    sub_string(Text, 0, From, _, Before),
    split_string(Before, "\n", "", Lines),
    length(Lines, Count),
    Line is FirstLine + Count - 1.

% The clause is among those that start on its line. A library's auxiliary clause has the line of its owner.
read_clause_again(Clause, Term, Variables, Position, text(First, Text)) :-
    clause_place(Clause, File:First),
    Last is First + 200,
    findall(Line, ( between(First, Last, Number), source_line(File:Number, Line) ), Lines),
    atomic_list_concat(Lines, '\n', Text),
    clause_property(Clause, module(Module)),
    compiled_clause(_:Compiled, _, Clause),
    functor(Compiled, Name, _, _),
    setup_call_cleanup(
        open_string(Text, In),
        (   term_on_first_line(In, Module, Term, Variables, Position),
            written_head(Term, Head),
            ( fits(Head, Compiled) ; sub_atom(Name, 0, _, _, '__aux') )
        ->  true
        ),
        close(In)).

term_on_first_line(In, Module, Term, Variables, Position) :-
    between(1, 50, _),
    (   line_count(In, 1)
    ->  read_term(In, Term, [ module(Module), syntax_errors(quiet), quasi_quotations(_),
                              variable_names(Variables), subterm_positions(Position) ])
    ;   !,
        fail
    ).

% The source's own form of the goal. One whose arguments fit is preferred to one that only has its name.
matching_part(Tests, Compiled, Parts, Goal, Part) :-
    member(Test, Tests),
    member(Part, Parts),
    arg(1, Part, Written),
    written_form(Compiled, Goal),
    call(Test, Written, Goal),
    !.

% A closure, or a goal in a grammar rule, is called with more arguments than are written.
has_name(Written, Goal) :-
    callable(Written),
    callable(Goal),
    functor(Written, Name, Fewer, _),
    functor(Goal, Name, Arity, _),
    Fewer =< Arity.

is_variant(Written, Goal) :-
    Written =@= Goal.

fits(Written, Goal) :-
    has_name(Written, Goal),
    \+ \+ forall(( compound(Written), arg(Index, Written, Argument) ), arg(Index, Goal, Argument)).
fits(Terminals, _ = List) :-
    ( string(Terminals) ; is_list(Terminals) ),
    nonvar(List).

names(Written, Term, Variables) -->
    (   { var(Written), var(Term), member(Name=Variable, Variables), Variable == Written }
    ->  [Name=Term]
    ;   { compound(Written), compound(Term), has_name(Written, Term),
          compound_name_arguments(Written, _, Arguments), compound_name_arguments(Term, _, Values) }
    ->  argument_names(Arguments, Values, Variables)
    ;   []
    ).

argument_names([], _, _) --> [].
argument_names([Written|Arguments], [Value|Values], Variables) -->
    names(Written, Value, Variables),
    argument_names(Arguments, Values, Variables).

%!  clause_names(+Clause, +Head, -Names) is det.
%
%   Names has Name=Variable for the variables of Head, a copy of the clause's.

clause_names(Clause, Head, Names) :-
    (   read_clause_again(Clause, Term, Variables, _, _),
        written_head(Term, Written)
    ->  phrase(names(Written, Head, Variables), Names)
    ;   Names = []
    ).

written_head(Term, Head) :-
    (   member(Term, [(Left :- _), (Left --> _), (Left => _)])
    ->  (   subsumes_term((_, _), Left)
        ->  Left = (Qualified, _)
        ;   Qualified = Left
        )
    ;   Qualified = Term
    ),
    strip_module(Qualified, _, Head),
    callable(Head).
