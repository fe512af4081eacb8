:- module(tutor_tell,
          [ move_step/3,
            move_step/4,
            impossible_step/3,
            search_step/1,
            step_reason/2,
            step_facts/2,
            short_step/2,
            open_facts/2
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(record)).
:- use_module('../core/masks').
:- use_module('../core/words').
:- use_module(board).
:- use_module(moves).

/** <module> Moves as steps: a sentence for a person, and what to draw

A fact(Where, Values) is about the unknown that lies at the positions Where:
one cell, or the two islands at the ends of a bridge.

A puzzle's words/4 gives a sentence and its figure, which is a list of these:

    (Row, Column)                         a cell that the reason rests on
    candidate(Position, Value, Colour)    a candidate of the pattern; Colour is 1 or 2
    link(Kind, Position1-Value1, Position2-Value2)

A link is `strong` if at least one of its ends is true, and `weak` if at most
one is. A link of the kind `way` is a place for a bridge or a shot, and its
values are 0.
*/

:- record step(rule,             % the name of the technique
               reason,           % a sentence
               cells=[],         % the positions that it rests on
               facts=[],         % the candidates that are left where it changed something
               places=false,     % whether it enters something that a player would write down
               removed=[],       % facts of the candidates that went, also as a side effect
               pattern=[],       % the candidates and links of its figure
               chain=[]).        % the steps that follow from its supposition

%!  step_reason(+Step, -Reason:string) is det.
%
%   Reason is the sentence of Step.

%!  step_facts(+Step, -Facts:list) is det.
%
%   Facts give the candidates that Step leaves for each unknown that it changes.

%!  short_step(+Step, -Short) is det.
%
%   Short is step(Rule, Reason, Cells, Facts).

short_step(Step, step(Rule, Reason, Cells, Facts)) :-
    step_rule(Step, Rule),
    step_reason(Step, Reason),
    step_cells(Step, Cells),
    step_facts(Step, Facts).

%!  move_step(+Board, +Move, -Step) is semidet.
%
%   Make Move on Board, with its sequels, and tell it as Step. Fails if it does not apply.

move_step(Board, Move, Step) :-
    move_fields(Board, Move, Changes, Fields),
    changes_step(Board, Changes, make_changes, Fields, Step).

%!  move_step(+Board, +Move, -Step, -Sequels:list) is semidet.
%
%   The same, but the Sequels are left to be told as steps of their own.

move_step(Board, Move, Step, Sequels) :-
    move_fields(Board, Move, Changes, Fields),
    sequels(Board, Changes, Sequels),
    changes_step(Board, Changes, learn_each, Fields, Step).

learn_each(Board, Changes) :-
    maplist(learn(Board), Changes).

move_fields(Board, Move, Changes, [rule(Name)|Fields]) :-
    move_changes(Board, Move, Changes, Because),
    Move = move(Name, _),
    reason_fields(Because, Board, Fields).

% Step has these Fields, and tells what call(Make, Board, Changes) does to the board.
changes_step(Board, Changes, Make, Fields, Step) :-
    board_steps(Board, Module),
    (   member(Change, Changes),
        Module:is_placement(Board, Change)
    ->  Places = true
    ;   Places = false
    ),
    forget_changes(Board),
    call(Make, Board, Changes),
    maplist(change_fact(Board), Changes, Facts),
    changes_since(Board, Olds),
    convlist(removed_fact(Board), Olds, Removed),
    make_step([facts(Facts), places(Places), removed(Removed)|Fields], Step).

reason_fields(guess(Change, Why), Board, [reason(Reason), cells(Where)]) :-
    !,
    change_claim(Board, Change, Claim, Where),
    (   Why == several
    ->  sentence('the puzzle has several solutions, and they differ here, so guess that ~w', [Claim], Reason)
    ;   sentence('no short argument settles the rest, so guess that ~w', [Claim], Reason)
    ).
reason_fields(refutation(Supposed, Moves, Place), Board, [reason(Reason), cells(Cells), chain(Chain)]) :-
    !,
    findall(Steps, chain(Board, Supposed, Moves, Place, Steps), [Chain]),
    change_claim(Board, Supposed, Claim, _),
    opposite(Supposed, Opposite),
    change_claim(Board, Opposite, Conclusion, _),
    last(Chain, Last),
    step_reason(Last, Ending),
    length(Chain, Length),
    Between is Length - 2,
    (   Between =:= 0
    ->  Distance = that
    ;   counted(Between, step, Distance)
    ),
    short_sentence([ 'suppose ~w. After ~w, ~w. So ~w'-[Claim, Distance, Ending, Conclusion],
                     'suppose ~w. After ~w, a rule is broken. So ~w'-[Claim, Distance, Conclusion]
                   ], Reason),
    findall(Cell, chain_cell(Chain, Cell), Met),
    list_to_set(Met, Cells).
reason_fields(Because, Board, [reason(Reason), cells(Cells), pattern(Pattern)]) :-
    board_steps(Board, Module),
    once(Module:words(Because, Board, Reason, Figure)),
    partition(is_position, Figure, Positions, Pattern),
    findall(Position, member(candidate(Position, _, _), Pattern), Marked),
    append(Positions, Marked, All),
    list_to_set(All, Cells).

is_position((_, _)).

% The chain is the supposition, the moves that follow from it, and the contradiction.
chain(Board, Supposed, Moves, Place, [First|Steps]) :-
    change_claim(Board, Supposed, Claim, Where),
    sentence('suppose ~w', [Claim], Reason),
    changes_step(Board, [Supposed], make_changes, [rule(supposition), reason(Reason), cells(Where)], First),
    convlist(move_step(Board), Moves, Links),
    once(impossible_step(Board, Place, Last)),
    append(Links, [Last], Steps).

chain_cell(Chain, Cell) :-
    member(Step, Chain),
    step_facts(Step, Facts),
    member(fact(Where, _), Facts),
    member(Cell, Where).
chain_cell(Chain, Cell) :-
    last(Chain, Last),
    step_cells(Last, Cells),
    member(Cell, Cells).

% Text states Change, which is about the unknown at Where.
change_claim(Board, Change, Text, Where) :-
    board_steps(Board, Module),
    Module:claim(Change, Board, Text),
    change_mask(Change, I, _),
    Module:cells(Board, I, Where).

%!  impossible_step(+Board, ?Place, -Step) is nondet.
%
%   Step tells a contradiction that Board has at Place.

impossible_step(Board, Place, Step) :-
    board_steps(Board, Module),
    Module:contradiction(Place, Board, Because),
    reason_fields(Because, Board, Fields),
    make_step([rule(impossible)|Fields], Step).

%!  search_step(-Step) is det.
%
%   Step stands in for a proof that only search can give.

search_step(Step) :-
    Reason = "no short argument shows it, but a search of all the cases finds no solution",
    make_step([rule(search), reason(Reason)], Step).

%!  open_facts(+Board, -Facts:list) is det.
%
%   Facts give the candidates of each unknown that has no value written in.

open_facts(Board, Facts) :-
    findall(Fact, ( board_mask(Board, I, Mask), is_open(Board, I), mask_fact(Board, I, Mask, Fact) ), Facts).

change_fact(Board, Change, Fact) :-
    change_mask(Change, I, _),
    board_mask(Board, I, Mask),
    mask_fact(Board, I, Mask, Fact).

removed_fact(Board, I-Before, Fact) :-
    board_mask(Board, I, After),
    Gone is Before xor After,
    Gone =\= 0,
    mask_fact(Board, I, Gone, Fact).

mask_fact(Board, I, Mask, fact(Where, Values)) :-
    board_steps(Board, Module),
    Module:cells(Board, I, Where),
    mask_values(Mask, Values).
