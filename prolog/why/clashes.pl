:- module(pybridge_why_clashes, [clash/4, head_misses/2, clash_place/2, described/4]).
:- set_module(base(system)).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(callees, [compiled_clause/3]).
:- use_module(texts).

/** <module> Where two terms do not match, and which head comes nearest to a goal
*/

%!  clash(+Test, +Left, +Right, -Clash) is semidet.
%
%   Clash is clash(Path, LeftPart, RightPart): the first place, from left to right, where
%   Test fails, which is = or ==. Path is a focus, as in texts.pl. Where two lists have
%   different lengths, the parts are those lists. It may bind variables.

clash(Test, Left, Right, Clash) :-
    compare_terms(Test, Left, Right, [], Clash),
    Clash \== none.

compare_terms(Test, Left, Right, Above, Clash) :-
    (   ( Left == '...' ; Right == '...' ; call(Test, Left, Right) )
    ->  Clash = none
    ;   is_list_shaped(Left),
        is_list_shaped(Right)
    ->  compare_items(Test, Left, Right, 1, Above, Found),
        (   Found == length
        ->  reverse(Above, Path),
            Clash = clash(Path, Left, Right)
        ;   Clash = Found
        )
    ;   compound(Left),
        compound(Right),
        compound_name_arguments(Left, Name, Lefts),
        compound_name_arguments(Right, Name, Rights),
        same_length(Lefts, Rights)
    ->  foldl(compare_argument(Test, Above), Lefts, Rights, 1-none, _-Clash)
    ;   reverse(Above, Path),
        Clash = clash(Path, Left, Right)
    ).

compare_argument(Test, Above, Left, Right, Index-Clash0, Next-Clash) :-
    Next is Index + 1,
    (   Clash0 == none
    ->  compare_terms(Test, Left, Right, [arg(Index)|Above], Clash)
    ;   Clash = Clash0
    ).

compare_items(Test, Left, Right, Index, Above, Clash) :-
    (   nonvar(Left), Left = [LeftItem|Lefts],
        nonvar(Right), Right = [RightItem|Rights]
    ->  compare_terms(Test, LeftItem, RightItem, [item(Index)|Above], First),
        (   ( First \== none ; LeftItem == '...' ; RightItem == '...' )
        ->  Clash = First
        ;   Next is Index + 1,
            compare_items(Test, Lefts, Rights, Next, Above, Clash)
        )
    ;   call(Test, Left, Right)
    ->  Clash = none
    ;   Clash = length
    ).

is_list_shaped(Term) :-
    nonvar(Term),
    ( Term == [] ; Term = [_|_] ),
    !.

%!  head_misses(+Goal, -Misses:list) is det.
%
%   Misses has miss(Clause, Clash) for the first 2,000 clauses of the predicate of Goal, the nearest first.
%   Clash is none if the head matches. Otherwise its left part is the head's.

head_misses(Module:Goal, Misses) :-
    functor(Goal, Name, Arity),
    functor(Any, Name, Arity),
    once(findnsols(2000, Distance-Clause, ( compiled_clause(Module:Any, _, Clause), distance(Any, Goal, Distance) ),
                   Pairs)),
    keysort(Pairs, Sorted),
    findall(miss(Clause, Clash),
            (   limit(8, member(_-Clause, Sorted)),
                compiled_clause(_:Head, _, Clause),
                (   clash(=, Head, Goal, Found)
                ->  Clash = Found
                ;   Clash = none
                )
            ),
            Misses).

% A head is nearer if fewer of its arguments clash, and then if the clash comes later.
distance(Head, Goal, Count-Lateness) :-
    findall(Index, ( compound(Head), arg(Index, Head, Left), arg(Index, Goal, Right), Left \= Right ), Clashing),
    length(Clashing, Count),
    (   Clashing = [First|_]
    ->  Lateness is -First
    ;   Lateness = 0
    ).

%!  clash_place(+Path, -Text:string) is det.
%
%   Text is such as "item 2 of argument 1".

clash_place(Path, Text) :-
    reverse(Path, Inward),
    maplist(step_text, Inward, Texts),
    (   Texts = [First, _, _, _|_]
    ->  last(Texts, Last),
        format(string(Text), '~w of a part of ~w', [First, Last])
    ;   atomic_list_concat(Texts, ' of ', Joined),
        atom_string(Joined, Text)
    ).

step_text(arg(Index), Text) :-
    format(string(Text), 'argument ~d', [Index]).
step_text(item(Index), Text) :-
    format(string(Text), 'item ~D', [Index]).

%!  described(+Left, +Right, -LeftText:string, -RightText:string) is det.
%
%   The two parts of a clash, in words that show how they differ.

described(Left, Right, LeftText, RightText) :-
    (   list_words(Left, LeftText),
        list_words(Right, RightText)
    ->  true
    ;   part_words(Left, LeftText),
        part_words(Right, RightText)
    ).

part_words(Term, Text) :-
    (   var(Term)
    ->  Text = "a variable with no value"
    ;   subsumes_term([_|_], Term),
        \+ ground(Term)
    ->  Text = "a list"
    ;   term_text(Term, Text)
    ).

list_words(List, Text) :-
    is_list_shaped(List),
    list_length(List, 0, Length, Tail),
    counted(Length, item, Items),
    (   List == []
    ->  Text = "the empty list"
    ;   Tail == []
    ->  format(string(Text), 'a list of ~w', [Items])
    ;   ( var(Tail) ; Tail == ['...'] )
    ->  format(string(Text), 'a list of at least ~w', [Items])
    ).

list_length(List, Length0, Length, Tail) :-
    (   nonvar(List),
        List = [Item|Items],
        Item \== '...'
    ->  Length1 is Length0 + 1,
        list_length(Items, Length1, Length, Tail)
    ;   Length = Length0,
        Tail = List
    ).
