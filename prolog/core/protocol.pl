:- module(core_protocol, [complete_part/2]).

/** <module> The predicates that a puzzle defines

A puzzle is a folder of prolog/ with up to four parts, one file each. Only
rules.pl is needed to solve, count and verify it.

    rules.pl    the rules, as named CLP(FD) constraints
    solver.pl   a faster search, used by default if it is there
    steps.pl    the techniques of a person, for explanations and hints
    clues.pl    the clues that can be left out, for conflicts and new puzzles

This file lists the predicates of each part. required(Part, Head) says that
the part must define Head. optional(Part, Head, Body) says that it may, and
that the clause Head :- Body is used if it does not.
*/

:- discontiguous required/2, optional/3.

% ---------------------------------------------------------------- rules.pl

% Check Puzzle, and throw an error if it is malformed. Shape is the puzzle in
% the form that suits the other predicates, such as a graph.
optional(rules, problem(Puzzle, Shape), Shape = Puzzle).

% Cells is the flat list of the variables to solve for. Unknowns holds the same
% variables as a person would arrange them, such as in rows. The rules and a
% user's constraints are both written over Unknowns.
required(rules, unknowns(_Shape, _Cells, _Unknowns)).

% A grammar rule, rules//2, that lists a Name-Goal pair for each rule. Solving
% calls every Goal. Verifying calls each on an answer, and reports those that fail.
required(rules, rules(_Shape, _Unknowns, _Rules, _Tail)).

% Solution is what the user gets when the cells have these Values.
optional(rules, answer(Shape, Values, Solution), unknowns(Shape, Values, Solution)).

% The reverse of answer/3, for a Solution that may be wrong. Faults are texts
% about its form. Values is `unreadable` if no rule can be tested on it.
optional(rules, read_answer(Shape, Solution, Values, Faults),
         (   unknowns(Shape, Values, Solution)
         ->  Faults = []
         ;   Values = unreadable,
             Faults = ["the answer does not have the size of the puzzle"]
         )).

% Text says how an answer breaks the rule Name-Goal. There may be several.
optional(rules, complaint(Name, _Goal, Text),
         format(string(Text), 'the answer breaks the rule ~w', [Name])).

% --------------------------------------------------------------- solver.pl
%
% The cells are numbered from 1, and a mask (masks.pl) holds the values that a
% cell may still take. State is changed in place, and backtracking restores it.

% State is the puzzle after propagation. Fails on a contradiction.
required(solver, start(_Shape, _State)).

% Keep only the values of Mask for cell I, and propagate. Fails on a contradiction.
required(solver, restrict(_State, _I, _Mask)).

% The search should try Mask for cell I next. Fails when every cell has one value.
required(solver, branch(_State, _I, _Mask)).

% Masks has the mask of each cell.
required(solver, masks(_State, _Masks)).

% Strategy is restarts(Failures), restarts(Failures, Decisions) or commit; see search/search.pl.
optional(solver, strategy(Strategy), Strategy = restarts(1024)).

% True if the solver should run without CLP(FD) variables whenever the user has no
% constraints to put on them. That suits a puzzle with very many cells.
optional(solver, runs_alone, fail).

% Called before the search starts its Run number 2, 3 and so on. It may propagate more.
optional(solver, restart(_State, _Run), true).

% ---------------------------------------------------------------- steps.pl
%
% tutor/board.pl describes a board and its changes. I is the number of an unknown.

% Board is what a person knows before the first step.
required(steps, first_board(_Puzzle, _Board)).

% The techniques, from the easiest to the hardest. Level is easy, medium or tricky.
required(steps, technique(_Name, _Level)).

% The technique Name applies at Place, and makes Changes for the reason Because.
% It finds each Place on backtracking, or looks only at the one that is given.
required(steps, deduction(_Name, _Place, _Board, _Changes, _Because)).

% Board is impossible at Place, for the reason Because. Place is as above,
% and means the same when clues are lifted.
required(steps, contradiction(_Place, _Board, _Because)).

% A player sees the contradiction at Place at a glance, with no argument about the whole puzzle.
optional(steps, is_plain(_Place), true).

% Called when Value has been written in, to remove the candidates that it plainly rules out.
optional(steps, written(_Board, _I, _Value), true).

% Once Change is made, the technique Name may apply at Place, and a player sees that at a glance. Such a
% sequel is made along with Change, and is a step of its own only in the explanation of a whole solution.
optional(steps, sequel(_Board, _Change, _Name, _Place), fail).

% Change is something that could be supposed about an unknown with several candidates.
required(steps, option(_Board, _I, _Change)).

% Change is what a player means by entering Value. Fails if that cannot be entered.
required(steps, entry_change(_Board, _I, _Value, _Change)).

% Change is something that a player would write down, and that Board does not have yet.
required(steps, is_placement(_Board, _Change)).

% The clue at Position needs nothing more, like an island that has all its bridges.
optional(steps, finished(_Board, _Position), fail).

% Text is the sentence for Because, and Figure shows it; see tutor/tell.pl.
required(steps, words(_Because, _Board, _Text, _Figure)).

% Text states Change, such as "(1,2) is 5".
required(steps, claim(_Change, _Board, _Text)).

% Text names a player's entry, such as "your 5 at (1,2)".
optional(steps, entry_name(Change, Board, Text),
         (   claim(Change, Board, Claim),
             string_concat("your entry that ", Claim, Text)
         )).

% Text says why Value cannot be entered at the positions Where.
required(steps, misfit(_Board, _Where, _Value, _Text)).

% Where is the list of the positions at which the unknown lies.
required(steps, cells(_Board, _I, _Where)).

% Solution is what the user gets at the end. The unknowns have these Values, and
% FactsByStep has the facts of each step that led there.
required(steps, outcome(_Puzzle, _FactsByStep, _Values, _Solution)).

% ---------------------------------------------------------------- clues.pl

% Clues are all the clues of Puzzle, in standard order.
required(clues, clues(_Puzzle, _Clues)).

% Lesser is Puzzle with only these Clues, which are in standard order.
required(clues, with_clues(_Puzzle, _Clues, _Lesser)).

% Text names Clue, and Where is position(Position) or clue(Index).
required(clues, label(_Puzzle, _Clue, _Where, _Text)).

% A random Puzzle with one solution, and the Groups of its clues that may go; see generate.pl. It may fail.
required(clues, draft(_Request, _Puzzle, _Groups)).

% The same, but Full differs only a little from the finished Puzzle. If this fails, a new draft is made.
optional(clues, variation(_Request, _Puzzle, _Full, _Groups), fail).

% An easy puzzle that is made from the draft Puzzle keeps at least so many clues.
optional(clues, easy_clues(_Puzzle, Count), Count = 0).

%!  complete_part(+Part:atom, +Module:atom) is det.
%
%   Give Module the default of each optional predicate that it lacks. Throws
%   an error that names the first required predicate that it lacks.

complete_part(Part, Module) :-
    forall(( required(Part, Head), \+ defines(Module, Head) ),
           missing(Part, Module, Head)),
    forall(( optional(Part, Head, Body), \+ defines(Module, Head) ),
           assertz(Module:(Head :- Body))).

% Every module also sees the predicates of `user`, but those belong to someone else.
defines(Module, Head) :-
    functor(Head, Name, Arity),
    current_predicate(Module:Name/Arity),
    \+ predicate_property(Module:Head, imported_from(user)).

missing(Part, Module, Head) :-
    functor(Head, Name, Arity),
    format(string(Advice), 'core/protocol.pl requires it of ~w.pl', [Part]),
    throw(error(existence_error(predicate, Module:Name/Arity), context(_, Advice))).
