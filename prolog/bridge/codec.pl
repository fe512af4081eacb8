:- module(pybridge_codec, [encode/3, encode_flat/3, build/2]).
:- set_module(base(system)).
:- set_prolog_flag(optimise, true).
:- set_prolog_flag(generate_debug_info, false).

/** <module> Terms to and from Python

A reply is a JSON array of tokens in postfix order, followed by the text of
all its atoms, strings and long numbers, end to end. Nothing needs escaping,
and neither side recurses on the C stack. A token is Size<<4 + Tag:

    0 the integer Size          5 string        } Size is the length
    1 atom, of length Size      7 float         } of the text; a ratio
    2 compound of arity Size,   8 ratio         } is two numbers in
      after its name and args   9 blob          } hexadecimal
    3 list of Size items       10 reserved name }
    4 tuple of Size items      11 the name of a dict/2 that is no dict
    6 variable number Size

A list or a grid of small integers is a nested JSON array, which both sides
handle in C. The commonest replies are simpler still: an equals sign, and then
the term as JSON, with a string for each atom.

pybridge/engine/decoder.py reads both formats.
*/

:- dynamic named_blob/2.

%!  encode(+Term, +Known:list, -Reply:string) is det.
%
%   Reply holds Term and its constraints, as (Goal, Variables) pairs. The
%   Nth of Known, if it is unbound, is variable number N, counted from 0. A
%   cycle is a variable with the constraint Variable = Subterm.

encode(Term0, Known0, Reply) :-
    plain(Term0-Known0, Term-Known, Constraints),
    term_variables(Term-Constraints, Variables),
    number_variables(Known, 0, Next),
    number_variables(Variables, Next, _),
    term(Term, Tokens, Tokens1, Texts, Texts1),
    term(Constraints, Tokens1, [], Texts1, []),
    format(string(Json), '~w', [Tokens]),
    atomics_to_string([Json|Texts], Reply).

%!  encode_flat(+List, +Depth:integer, -Reply:string) is semidet.
%
%   As encode/3, but much quicker to read, if List holds only small integers,
%   atoms that need no escaping, and such lists down to Depth more levels.

encode_flat(List, Depth, Reply) :-
    flat_list(List, Depth, Parts, [], Atoms, []),
    atomics_to_string(Atoms, Letters),
    \+ sub_string(Letters, _, _, _, "\""),
    \+ sub_string(Letters, _, _, _, "\\"),
    atomics_to_string([=|Parts], Reply).

flat_list([], _, ['[]'|Ps], Ps, As, As).
flat_list([Term|Terms], Depth, ['['|Ps0], Ps, As0, As) :-
    flat_items(Terms, Term, Depth, Ps0, Ps, As0, As).

flat_items(Terms, Term, Depth, Ps0, Ps, As0, As) :-
    (   atom(Term)
    ->  Ps0 = ['"', Term, '"'|Ps1], As0 = [Term|As1]
    ;   integer(Term)
    ->  Term < 0x4000000000000, Term > -0x4000000000000,
        Ps0 = [Term|Ps1], As0 = As1
    ;   Depth > 0,
        is_list(Term),
        Inner is Depth - 1,
        flat_list(Term, Inner, Ps0, Ps1, As0, As1)
    ),
    (   Terms = [Next|Others]
    ->  Ps1 = [','|Ps2],
        flat_items(Others, Next, Depth, Ps2, Ps, As1, As)
    ;   Ps1 = [']'|Ps], As1 = As
    ).

plain(Term, Term, []) :-
    term_attvars(Term, []),
    acyclic_term(Term),
    !.
plain(Term0, Term, Constraints) :-
    copy_term(Term0, Term1, Goals1),
    (   acyclic_term(Term1-Goals1)
    ->  Term = Term1,
        Goals = Goals1
    ;   without_cycles(Term1-Goals1, Term-Goals2, Cycles),
        append(Cycles, Goals2, Goals)
    ),
    maplist(constraint, Goals, Constraints).

% Factoring names every repeated subterm; those outside a cycle are put back.
without_cycles(Term, Skeleton, Cycles) :-
    term_factorized(Term, Skeleton, Equations),
    exclude(solved, Equations, Cycles).

solved(Variable = Value) :-
    unify_with_occurs_check(Variable, Value).

constraint(Goal, (Goal, Variables)) :-
    term_variables(Goal, Variables).

number_variables([], N, N).
number_variables([Term|Terms], N0, N) :-
    (   var(Term),
        \+ attvar(Term)
    ->  put_attr(Term, pybridge_codec, N0)
    ;   true
    ),
    N1 is N0 + 1,
    number_variables(Terms, N1, N).

% term(+Term, -Tokens, ?TokensTail, -Texts, ?TextsTail)
term(Term, Ks0, Ks, Ts0, Ts) :-
    (   integer(Term), Term < 0x4000000000000, Term > -0x4000000000000
    ->  Token is Term * 16,
        Ks0 = [Token|Ks], Ts0 = Ts
    ;   compound(Term)
    ->  compound(Term, Ks0, Ks, Ts0, Ts)
    ;   atom(Term)
    ->  text(Term, 1, Ks0, Ks, Ts0, Ts)
    ;   Term == []
    ->  Ks0 = [[]|Ks], Ts0 = Ts
    ;   var(Term)
    ->  get_attr(Term, pybridge_codec, N),
        Token is N<<4 + 6,
        Ks0 = [Token|Ks], Ts0 = Ts
    ;   atomic_text(Term, Tag, Text),
        text(Text, Tag, Ks0, Ks, Ts0, Ts)
    ).

text(Text, Tag, [Token|Ks], Ks, [Text|Ts], Ts) :-
    string_length(Text, Length),
    Token is Length<<4 + Tag.

compound([Head|Tail], Ks0, Ks, Ts0, Ts) :-
    !,
    (   small_integers([Head|Tail], 2)
    ->  Ks0 = [[Head|Tail]|Ks], Ts0 = Ts
    ;   is_list(Tail)
    ->  terms([Head|Tail], 3, Ks0, Ks, Ts0, Ts)
    ;   partial_list([Head|Tail], Ks0, Ks, Ts0, Ts)
    ).
compound((First, Rest), Ks0, Ks, Ts0, Ts) :-
    !,
    tuple_items(Rest, Items),
    terms([First|Items], 4, Ks0, Ks, Ts0, Ts).
compound(Term, Ks0, Ks, Ts0, Ts) :-
    compound_name_arguments(Term, Name, Arguments0),
    (   Name == dict
    ->  Arguments = Arguments0,
        text(Name, 11, Ks0, Ks1, Ts0, Ts1)
    ;   atom(Name)
    ->  Arguments = Arguments0,
        text(Name, 1, Ks0, Ks1, Ts0, Ts1)
    ;   is_dict(Term)
    ->  dict_pairs(Term, Tag, Pairs),
        Arguments = [Tag, Pairs],
        text(dict, 10, Ks0, Ks1, Ts0, Ts1)
    ;   must_be(oneof([[]]), Name),
        Arguments = Arguments0,
        text('[]', 10, Ks0, Ks1, Ts0, Ts1)
    ),
    terms(Arguments, 2, Ks1, Ks, Ts1, Ts).

% The terms, and then the token that gathers them: its tag plus 16 for each.
% The last term is a last call, so that s(s(...)) needs no stack.
terms([], Token, [Token|Ks], Ks, Ts, Ts).
terms([Term|Terms], Token0, Ks0, Ks, Ts0, Ts) :-
    Token is Token0 + 16,
    (   Terms == []
    ->  term(Term, Ks0, [Token|Ks], Ts0, Ts)
    ;   term(Term, Ks0, Ks1, Ts0, Ts1),
        terms(Terms, Token, Ks1, Ks, Ts1, Ts)
    ).

partial_list(List, Ks0, Ks, Ts0, Ts) :-
    (   nonvar(List),
        List = [Head|Tail]
    ->  text('[|]', 1, Ks0, Ks1, Ts0, Ts1),
        term(Head, Ks1, Ks2, Ts1, Ts2),
        Pair is 2<<4 + 2,
        partial_list(Tail, Ks2, [Pair|Ks], Ts2, Ts)
    ;   term(List, Ks0, Ks, Ts0, Ts)
    ).

tuple_items(Term, Items) :-
    (   nonvar(Term),
        Term = (First, Rest)
    ->  Items = [First|Others],
        tuple_items(Rest, Others)
    ;   Items = [Term]
    ).

% A list of small integers, or of such lists down to Depth more levels.
small_integers(List, Depth) :-
    (   List == []
    ->  true
    ;   nonvar(List),
        List = [Head|Tail],
        (   integer(Head)
        ->  Head < 0x4000000000000, Head > -0x4000000000000
        ;   Depth > 0,
            Inner is Depth - 1,
            small_integers(Head, Inner)
        ),
        small_integers(Tail, Depth)
    ).

atomic_text(String, 5, String) :-
    string(String),
    !.
atomic_text(Float, 7, Text) :-
    float(Float),
    !,
    (   float_class(Float, nan)
    ->  Text = nan
    ;   float_class(Float, infinite)
    ->  ( Float > 0 -> Text = inf ; Text = '-inf' )
    ;   format(string(Text), '~17e', [Float])
    ).
atomic_text(Number, 8, Text) :-
    rational(Number, Numerator, Denominator),
    !,
    format(string(Text), '~16r ~16r', [Numerator, Denominator]).
atomic_text(Blob, 9, Name) :-
    current_prolog_flag(pid, Pid),
    format(atom(Name), '~w@~d', [Blob, Pid]),
    (   named_blob(Name, _)
    ->  true
    ;   assertz(named_blob(Name, Blob))
    ).

%!  build(+Recipe, -Term) is det.
%
%   Term is one of the terms that a request does not spell out.

build(tuple([First|Items]), Term) :-
    tuple_term(Items, First, Term).
build(ratio(Numerator, Denominator), Term) :-
    Term is Numerator rdiv Denominator.
build(dict(Tag, Pairs), Term) :-
    dict_pairs(Term, Tag, Pairs).
build(range(First, Step, Count), Term) :-
    length(Term, Count),                % makes room once, where a growing list would set off garbage collections
    count_up(Term, First, Step).
build(blob(Name), Term) :-
    (   named_blob(Name, Blob)
    ->  Term = Blob
    ;   throw(error(existence_error(handle, Name), _))
    ).

tuple_term([], Last, Last).
tuple_term([Next|Items], First, (First, Rest)) :-
    tuple_term(Items, Next, Rest).

count_up([], _, _).
count_up([Number|Numbers], Number, Step) :-
    Next is Number + Step,
    count_up(Numbers, Next, Step).
