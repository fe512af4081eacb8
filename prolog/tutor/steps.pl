:- module(tutor_steps, [puzzle_steps/5, puzzle_grade/4, first_clashes/3, disproof/3]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(pairs)).
:- use_module(library(solution_sequences)).
:- use_module(board).
:- use_module('../core/masks').
:- use_module('../core/parts').
:- use_module(refute).
:- use_module('../search/search').
:- use_module('../core/words').

/** <module> A solution as steps that a person can follow

The puzzle's techniques (tutor/board.pl) come first, easiest first. When they
run dry, something is supposed and shown to fail. When nothing fails that
simply, a value is guessed, and the steps after it rest on that guess.

A step is step(Rule, Reason, Cells, Facts). Cells are the positions that it
rests on. Each fact(Where, Values) gives the values left for the unknown at
the positions Where.

The puzzle's solver follows along, to say quickly which suppositions fail.
*/

%!  puzzle_steps(+Kind, +Puzzle, +Limit, -Steps:list, -Solution) is semidet.
%
%   Steps lead to Solution, which is `unfinished` if it takes more than Limit
%   steps. Limit may be `inf`. Fails if Puzzle has no solution.

puzzle_steps(Kind, Puzzle, Limit, Steps, Solution) :-
    new_tutor(Kind, Puzzle, Values, Tutor),
    steps(Tutor, guess, Limit, Steps, Ending),
    (   Ending == solved
    ->  puzzle_part(Kind, steps, Module),
        Module:outcome(Puzzle, Steps, Values, Solution)
    ;   Solution = unfinished
    ).

%!  puzzle_grade(+Kind, +Puzzle, +Hardest, -Grade) is semidet.
%
%   Grade is `easy`, `medium` or `hard`: the level of the hardest step that
%   Puzzle needs. Fails if that is beyond Hardest. Hard steps are contradictions.

puzzle_grade(Kind, Puzzle, Hardest, Grade) :-
    new_tutor(Kind, Puzzle, _, Tutor),
    grade([easy, medium, hard], Hardest, Tutor, Grade).

grade([Level|Harder], Hardest, Tutor, Grade) :-
    steps(Tutor, Level, inf, _, Ending),
    (   Ending == solved
    ->  Grade = Level
    ;   Level \== Hardest,
        grade(Harder, Hardest, Tutor, Grade)
    ).

% Truth holds the values of one solution.
new_tutor(Kind, Puzzle, Values, tutor(Module, Board, Solver, State, Truth)) :-
    puzzle_part(Kind, solver, Solver),
    puzzle_part(Kind, steps, Module),
    solver_state(Solver, Puzzle, State),
    findall(Found, once(( search(Solver, State), state_values(Solver, State, Found) )), [Values]),
    compound_name_arguments(Truth, values, Values),
    Module:first_board(Puzzle, Board).

% Hardest is easy, medium, hard or guess. Ending is solved, stuck or limit.
steps(Tutor, Hardest, Limit, Steps, Ending) :-
    (   next_steps(Tutor, Hardest, Next)
    ->  length(Next, Count),
        (   Count > Limit
        ->  length(Steps, Limit),
            append(Steps, _, Next),
            Ending = limit
        ;   ( Limit == inf -> Left = inf ; Left is Limit - Count ),
            append(Next, Later, Steps),
            steps(Tutor, Hardest, Left, Later, Ending)
        )
    ;   Steps = [],
        arg(2, Tutor, Board),
        ( undecided(Board, _, _) -> Ending = stuck ; Ending = solved )
    ).

next_steps(Tutor, Hardest, Steps) :-
    Tutor = tutor(Module, Board, Solver, State, _),
    ( Hardest == easy -> Levels = [easy] ; Levels = [easy, medium] ),
    (   easiest(Module, Levels, Board, Moves)
    ->  convlist(move_step(Module, Board), Moves, Pairs)
    ;   memberchk(Hardest, [hard, guess]),
        contradiction_step(Tutor, Pair)
    ->  Pairs = [Pair]
    ;   Hardest == guess,
        guess_step(Tutor, Pair),
        Pairs = [Pair]
    ),
    pairs_keys_values(Pairs, Steps, ChangesByStep),
    append(ChangesByStep, Changes),
    maplist(follow(Solver, State), Changes).

follow(Solver, State, Change) :-
    change_mask(Change, I, Mask),
    Solver:restrict(State, I, Mask).

move_step(Module, Board, Move, step(Name, Reason, Cells, Facts)-Changes) :-
    Move = move(Name, _),
    make_move(Module, Board, Move, Changes, Because),
    Module:words(Because, Board, Reason, Cells),
    maplist(fact(Module, Board), Changes, Facts).

fact(Module, Board, Change, fact(Where, Values)) :-
    change_mask(Change, I, _),
    Module:cells(Board, I, Where),
    board_mask(Board, I, Mask),
    mask_values(Mask, Values).

undecided(Board, I, Count) :-
    board_mask(Board, I, Mask),
    Count is popcount(Mask),
    Count > 1.

% The unknowns with the fewest marks come first.
supposition(Module, Board, Change) :-
    findall(Count-I, undecided(Board, I, Count), Unknowns),
    keysort(Unknowns, Sorted),
    member(_-I, Sorted),
    Module:option(Board, I, Change).

is_true(tutor(_, _, _, _, Truth), Change) :-
    change_mask(Change, I, Mask),
    arg(I, Truth, Value),
    mask_value(Mask, Value).

guess_step(Tutor, step(guess, Reason, Cells, [Fact])-[Change]) :-
    Tutor = tutor(Module, Board, _, _, _),
    once(( supposition(Module, Board, Change), is_true(Tutor, Change) )),
    Module:claim(Change, Board, Claim),
    sentence('no short argument settles the rest, so guess that ~w', [Claim], Reason),
    learn(Module, Board, Change),
    fact(Module, Board, Change, Fact),
    Fact = fact(Cells, _).

contradiction_step(Tutor, Pair) :-
    Tutor = tutor(Module, Board, Solver, State, _),
    findall(Change,
            limit(4, ( supposition(Module, Board, Change),
                       \+ is_true(Tutor, Change),
                       \+ follow(Solver, State, Change)
                     )),
            Doomed),
    shortest_refutation(Module, Board, Doomed, Pair).

shortest_refutation(Module, Board, Changes, step(contradiction, Reason, Cells, [Fact])-[Opposite]) :-
    foldl(shorter_proof(Module, Board), Changes, 200-none, _-(Change-Proof)),
    Module:claim(Change, Board, Supposed),
    findall(Told, ( learn(Module, Board, Change), proof_steps(Module, Board, Proof, Told) ), [Chain]),
    findall(Text, member(step(_, Text, _, _), Chain), Texts),
    atomic_list_concat(Texts, '; then ', Argument),
    change_mask(Change, I, Mask),
    Others is \ Mask,
    Opposite = I-Others,
    Module:claim(Opposite, Board, Conclusion),
    sentence('suppose ~w. Then ~w. That cannot be, so ~w', [Supposed, Argument, Conclusion], Reason),
    learn(Module, Board, Opposite),
    fact(Module, Board, Opposite, Fact),
    Fact = fact(Where, _),
    findall(Cell, ( member(step(_, _, _, Facts), Chain), member(fact(At, _), Facts), member(Cell, At) ), Met),
    last(Chain, step(_, _, AtFault, _)),
    append([Where, Met, AtFault], All),
    list_to_set(All, Cells).

shorter_proof(Module, Board, Change, Rounds0-Best0, Best) :-
    (   Rounds0 >= 0,
        findall(Proof,
                ( learn(Module, Board, Change), moves_to_contradiction(Module, Board, Rounds0, Proof) ),
                [Proof])
    ->  arg(1, Proof, Left),
        Rounds is Rounds0 - Left - 1,
        Best = Rounds-(Change-Proof)
    ;   Best = Rounds0-Best0
    ).

% The needed moves as steps, and then the contradiction as one more.
proof_steps(Module, Board, Proof, Steps) :-
    needed_moves(Module, Board, Proof, Moves),
    convlist(move_step(Module, Board), Moves, Pairs),
    pairs_keys(Pairs, Made),
    arg(3, Proof, Place),
    once(Module:contradiction(Place, Board, Because)),
    Module:words(Because, Board, Reason, Cells),
    append(Made, [step(impossible, Reason, Cells, [])], Steps).

%!  first_clashes(+Kind, +Puzzle, -Reasons:list(string)) is det.
%
%   Reasons are the first few rules that the clues break as they stand.

first_clashes(Kind, Puzzle, Reasons) :-
    puzzle_part(Kind, steps, Module),
    Module:first_board(Puzzle, Board),
    findall(Reason,
            limit(3, ( Module:contradiction(_, Board, Because),
                       Module:words(Because, Board, Reason, _)
                     )),
            Reasons).

%!  disproof(+Kind, +Puzzle, -Steps:list) is det.
%
%   Steps show that the impossible Puzzle has no solution. Where no short
%   argument does, the last one says that search has.

disproof(Kind, Puzzle, Steps) :-
    puzzle_part(Kind, steps, Module),
    Module:first_board(Puzzle, Board),
    (   disproof(Module, Board, 8, Found)
    ->  Steps = Found
    ;   Steps = [step(search, "no short argument shows it, but a search of all the cases finds no solution", [], [])]
    ).

disproof(Module, Board, Cases, Steps) :-
    (   moves_to_contradiction(Module, Board, 1000, Proof)
    ->  proof_steps(Module, Board, Proof, Steps)
    ;   Cases > 0,
        all_deductions(Module, Board, Deduced),
        findall(Change, limit(24, supposition(Module, Board, Change)), Changes),
        shortest_refutation(Module, Board, Changes, Step-_),
        Fewer is Cases - 1,
        disproof(Module, Board, Fewer, Later),
        append(Deduced, [Step|Later], Steps)
    ).

all_deductions(Module, Board, Steps) :-
    (   easiest(Module, [easy, medium], Board, Moves)
    ->  convlist(move_step(Module, Board), Moves, Pairs),
        pairs_keys(Pairs, Made),
        append(Made, Later, Steps),
        all_deductions(Module, Board, Later)
    ;   Steps = []
    ).
