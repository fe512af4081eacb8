:- module(core_words, [sentence/3, short_sentence/2, counted/3, with_symbols/3]).
:- use_module(library(apply)).
:- use_module(library(lists)).

/** <module> English for reasons and complaints
*/

:- meta_predicate with_symbols(+, 1, -).

%!  sentence(+Template, +Parts:list, -Text:string) is det.
%
%   Like format/3, with a ~w for each of Parts. A part (Row, Column) is put
%   in brackets, and and(List) and or(List) are spelled out. So are the
%   positions in some(and, List) and some(or, List), but only the first few.
%   What a cell may hold is value(Value), or values(and, List) or values(or, List).

sentence(Template, Parts, Text) :-
    maplist(part_text, Parts, Texts),
    format(string(Text), Template, Texts).

part_text((Row, Column), Text) :-
    !,
    format(string(Text), '(~d,~d)', [Row, Column]).
part_text(value(Value), Text) :-
    !,
    (   nb_current(pysolve_symbols, Symbols),
        Value > 0,
        nth1(Value, Symbols, Symbol)
    ->  Text = Symbol
    ;   Text = Value
    ).
part_text(values(Conjunction, Values), Text) :-
    !,
    findall(value(Value), member(Value, Values), Parts),
    in_words(Parts, Conjunction, Text).
part_text(and(Parts), Text) :-
    !,
    in_words(Parts, and, Text).
part_text(or(Parts), Text) :-
    !,
    in_words(Parts, or, Text).
part_text(some(Conjunction, Positions), Text) :-
    !,
    length(Shown, 8),
    (   append(Shown, [_, _|Others], Positions)
    ->  length([_, _|Others], Count),
        format(string(More), '~d more', [Count]),
        append(Shown, [More], Parts)
    ;   Parts = Positions
    ),
    in_words(Parts, Conjunction, Text).
part_text(Text, Text).

% As in "1, 2 or 5".
in_words(Parts, Conjunction, Text) :-
    maplist(part_text, Parts, Texts),
    (   append([First|Middle], [Last], Texts)
    ->  atomic_list_concat([First|Middle], ', ', Front),
        format(string(Text), '~w ~w ~w', [Front, Conjunction, Last])
    ;   atomics_to_string(Texts, Text)
    ).

%!  with_symbols(+Symbols:list, :Goal, -Result) is semidet.
%
%   Call Goal once on Result. Meanwhile, sentences write the value N as the Nth
%   of Symbols, as a puzzle in letters does. Other values stay numbers.

with_symbols(Symbols, Goal, Result) :-
    b_setval(pysolve_symbols, Symbols),
    once(call(Goal, Result)),
    b_setval(pysolve_symbols, []).

%!  short_sentence(+Wordings:list(pair), -Text:string) is det.
%
%   Text is the first of Wordings, each a Template-Parts for sentence/3, that
%   takes at most 65 words. If none does, it is the last.

short_sentence([Template-Parts|Shorter], Text) :-
    sentence(Template, Parts, Full),
    split_string(Full, " ", "", Words),
    length(Words, Count),
    (   ( Count =< 65 ; Shorter == [] )
    ->  Text = Full
    ;   short_sentence(Shorter, Text)
    ).

%!  counted(+Count:integer, +Noun, -Text:string) is det.
%
%   Text is such as "no bridge", "1 bridge" or "2 bridges".

counted(Count, Noun, Text) :-
    (   Count =:= 0
    ->  format(string(Text), 'no ~w', [Noun])
    ;   Count =:= 1
    ->  format(string(Text), '1 ~w', [Noun])
    ;   format(string(Text), '~d ~ws', [Count, Noun])
    ).
