:- module(pybridge_why_texts, [goal_text/4, term_text/2, term_text/3, answer_text/3, focus_on/3, counted/3]).
:- set_module(base(system)).
:- use_module(library(apply)).
:- use_module(library(lists)).

/** <module> Terms as text that fits on a line

A focus is a path to the part of a term that matters, which is never left out. Its
steps are arg(N), item(N) of a list, and each for all arguments.
*/

%!  goal_text(+Goal, +Names:list, +Focus:list, -Text:string) is det.
%
%   Text is Goal as one would type it. Names has Name=Variable.

goal_text(Goal, Names, Focus, Text) :-
    (   Focus == []
    ->  Room = 150
    ;   Room = 200
    ),
    (   with_goal_left_out(Goal, Shorter),
        \+ '$term_size'(Goal, 30, _)
    ->  Shown = Shorter
    ;   Shown = Goal
    ),
    fitting(Shown, Focus, Room, written_goal(Names), Text).

%!  focus_on(+Part, +Term, -Focus:list) is nondet.
%
%   Focus leads to a place in Term that holds Part. The last argument, which is mostly the output, comes first.

focus_on(Part, Term, Focus) :-
    (   subsumes_term(Part, Term)
    ->  Focus = []
    ;   is_list(Term)
    ->  Focus = [item(Index)|Deeper],
        nth1(Index, Term, Item),
        focus_on(Part, Item, Deeper)
    ;   compound(Term),
        compound_name_arity(Term, _, Arity),
        between(1, Arity, FromLast),
        Index is Arity + 1 - FromLast,
        Focus = [arg(Index)|Deeper],
        arg(Index, Term, Argument),
        focus_on(Part, Argument, Deeper)
    ).

% The goal inside is shown by its own steps, so its room is better spent on the answers.
with_goal_left_out(Goal, Shorter) :-
    compound(Goal),
    compound_name_arguments(Goal, Name, [Template, _, Answers]),
    memberchk(Name, [findall, bagof, setof, aggregate_all]),
    compound_name_arguments(Shorter, Name, [Template, '...', Answers]).

%!  term_text(+Term, -Text:string) is det.
%!  term_text(+Term, +Names:list, -Text:string) is det.
%
%   The same for a term in a sentence.

term_text(Term, Text) :-
    term_text(Term, [], Text).

term_text(Term, Names, Text) :-
    fitting(Term, [], 50, written_term(Names), Text).

%!  answer_text(+Term, +Names:list, -Text:string) is det.
%
%   As term_text/3, but Text may be longer, since Term is the answer that the user asked for.

answer_text(Term, Names, Text) :-
    fitting(Term, [], 200, written_term(Names), Text).

% Text is the fullest form of Term that fits in Room characters. We shorten lists before we cut the depth,
% because a few whole items are easier to read than many that are only dots.
fitting(Term, Focus, Room, Writer, Text) :-
    member(Width-Depth, [20-10, 9-8, 5-8, 3-8, 2-8, 1-8, 1-4, 2-2, 1-1]),
    catch(shortened(Term, Focus, Width, Depth, Short, 400, _), too_many_parts, fail),
    call(Writer, Short, Text),
    string_length(Text, Length),
    ( Length =< Room ; Depth == 1 ),
    !.
fitting(_, _, _, _, "...").

% A list keeps Width items, and a list inside another keeps at least 3. A term keeps Depth levels.
% The last two arguments count down the parts.
shortened(Term, Focus, Width, Depth, Short, Parts0, Parts) :-
    Parts1 is Parts0 - 1,
    (   Parts1 < 0
    ->  throw(too_many_parts)
    ;   \+ compound(Term)
    ->  clipped(Term, Short),
        Parts = Parts1
    ;   Depth =< 0,
        Focus == []
    ->  Short = '...',
        Parts = Parts1
    ;   Term = [_|_]
    ->  (   Focus = [item(Centre)|Deeper]
        ->  true
        ;   Centre = 0, Deeper = []
        ),
        items(Term, 1, kept(Width, Centre, Deeper), Depth, shown, Short, Parts1, Parts)
    ;   compound_name_arguments(Term, Name, Arguments),
        (   memberchk(Name, [',', ;, ->, \+])
        ->  Inner = Depth
        ;   Inner is Depth - 1
        ),
        foldl(argument(Focus, Width, Inner), Arguments, Shorter, 1-Parts1, _-Parts),
        compound_name_arguments(Short, Name, Shorter)
    ).

argument(Focus, Width, Depth, Argument, Short, Index-Parts0, Next-Parts) :-
    Next is Index + 1,
    (   ( Focus = [arg(Index)|Deeper] ; Focus = [each|Deeper] )
    ->  true
    ;   Deeper = []
    ),
    shortened(Argument, Deeper, Width, Depth, Short, Parts0, Parts).

% Before is shown or skipped: what became of the item before this one.
items(List, Index, Kept, Depth, Before, Short, Parts0, Parts) :-
    Kept = kept(Width, Centre, Deeper),
    Inner is Depth - 1,
    Next is Index + 1,
    (   ( var(List) ; List \= [_|_] )
    ->  shortened(List, [], Width, Inner, Short, Parts0, Parts)
    ;   List = [Item|Items],
        ( Index =< Width ; Centre > 0, abs(Index - Centre) =< 1 )
    ->  (   Index == Centre
        ->  Focus = Deeper
        ;   Focus = []
        ),
        Short = [First|Rest],
        InnerWidth is max(Width, 3),
        shortened(Item, Focus, InnerWidth, Inner, First, Parts0, Parts1),
        items(Items, Next, Kept, Depth, shown, Rest, Parts1, Parts)
    ;   Index > Centre
    ->  Short = ['...'],
        Parts = Parts0
    ;   List = [_|Items],
        (   Before == shown
        ->  Short = ['...'|Rest]
        ;   Short = Rest
        ),
        items(Items, Next, Kept, Depth, skipped, Rest, Parts0, Parts)
    ).

% A blob is written with its address, which differs from one run to the next.
clipped(Term, Short) :-
    (   blob(Term, Type),
        \+ atom(Term),
        Term \== []
    ->  Short = Type
    ;   atomic(Term),
        Term \== [],
        sub_atom(Term, 0, 60, After, Start),
        After > 3
    ->  atom_concat(Start, '...', Short)
    ;   Short = Term
    ).

written_term(Names0, Term, Text) :-
    all_names(Term, Names0, Names),
    written(Names, 699, Term, Text).

written_goal(Names0, Goal, Text) :-
    all_names(Goal, Names0, Names),
    goal(Goal, Names, 1200, Text).

% There are spaces between the arguments of a goal and round its operator, but none inside the data.
goal(Goal, Names, Priority, Text) :-
    (   ( \+ compound(Goal) ; Goal = [_|_] )
    ->  written(Names, 999, Goal, Text)
    ;   compound_name_arguments(Goal, Name, [Left, Right]),
        current_op(Own, Type, user:Name),
        memberchk(Type-Step, [xfx-1, xfy-0, yfx-1])
    ->  LeftPriority is Own - 1,
        RightPriority is Own - Step,
        (   Own >= 1000
        ->  goal(Left, Names, LeftPriority, LeftText),
            goal(Right, Names, RightPriority, RightText)
        ;   written(Names, LeftPriority, Left, LeftText),
            written(Names, RightPriority, Right, RightText)
        ),
        (   Name == ','
        ->  format(string(Bare), '~w, ~w', [LeftText, RightText])
        ;   format(string(Bare), '~w ~w ~w', [LeftText, Name, RightText])
        ),
        (   Own > Priority
        ->  format(string(Text), '(~w)', [Bare])
        ;   Text = Bare
        )
    ;   Goal = (\+ Negated)
    ->  goal(Negated, Names, 900, Inner),
        string_concat("\\+ ", Inner, Text)
    ;   compound_name_arguments(Goal, Name, Arguments),
        maplist(written(Names, 999), Arguments, Texts),
        atomic_list_concat(Texts, ', ', Joined),
        format(string(Text), '~q(~w)', [Name, Joined])
    ).

written(Names, Priority, Term, Text) :-
    format(string(Text), '~W', [Term, [quoted(true), priority(Priority), variable_names(Names), module(user)]]).

% A variable with no name is `_` if it occurs once, and else _1, _2 and so on.
all_names(Term, Known, Names) :-
    term_variables(Term, Variables),
    term_singletons(Term, Singletons),
    foldl(name_of(Known, Singletons), Variables, Names, 1, _).

name_of(Known, Singletons, Variable, Name=Variable, Number, Next) :-
    (   member(Name=Other, Known),
        Other == Variable
    ->  Next = Number
    ;   member(Other, Singletons),
        Other == Variable
    ->  Name = '_',
        Next = Number
    ;   atom_concat('_', Number, Name),
        Next is Number + 1
    ).

%!  counted(+Count:integer, +Noun, -Text:string) is det.
%
%   Text is such as "1 item" or "1,000 items".

counted(1, Noun, Text) :-
    !,
    format(string(Text), '1 ~w', [Noun]).
counted(Count, Noun, Text) :-
    format(string(Text), '~D ~ws', [Count, Noun]).
