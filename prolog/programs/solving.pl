:- module(pysolve_solving, [program_solution/2, program_count/3, program_accepts/2]).
:- set_module(base(system)).
:- use_module(library(aggregate)).
:- use_module(library(apply)).
:- use_module(library(clpfd)).
:- use_module(library(lists)).
:- use_module(library(solution_sequences)).
:- use_module('../core/constraints', [label_extras/1]).

/** <module> A user's program as a puzzle: its solutions

A question is question(Module, Text, Inputs, Outputs). Text is the goal. Inputs
are Name=Value for some of its variables, and Outputs names those whose values
make up a solution.
*/

%!  program_solution(+Question, -Values:list) is nondet.
%
%   Values are those of the outputs, with no variable left in them. Each
%   solution comes once. If a cell can take no value from a finite domain, this
%   throws open_cell(Why, Path), where Why is free or unbounded, and Path has
%   the name of the output and then the cell's row and column.

program_solution(Question, Values) :-
    question_goal(Question, Goal, Values),
    distinct(Values, solved(Question, Goal, Values)).

%!  program_count(+Question, +Limit, -Count:integer) is det.
%
%   Count is the number of different solutions, up to Limit, which may be
%   infinite.

program_count(Question, Limit, Count) :-
    aggregate_all(count, limit(Limit, program_solution(Question, _)), Count).

%!  program_accepts(+Question, +Answer:list) is semidet.
%
%   Answer is one of the solutions. It is not filled in beforehand, since many
%   programs find the blanks with var/1, and would check nothing in a full
%   board. Instead each blank refuses any value but the answer's.

program_accepts(Question, Answer) :-
    question_goal(Question, Goal, Values),
    catch(( agrees(Values, Answer), solved(Question, Goal, Values) ),
          error(type_error(free_of_attvar, _), _),      % a tabled predicate takes only plain variables
          ( solved(Question, Goal, Values), agrees(Values, Answer) )),
    !.

% JSON gives an atom for a string, and tuples in a Python list are read as rows, so those agree too.
agrees(Term, Answer) :-
    (   var(Term)
    ->  freeze(Term, agrees(Term, Answer))
    ;   Term = (First, Rest),
        Answer = [Item, Next|Items]
    ->  agrees(First, Item),
        ( Items == [] -> agrees(Rest, Next) ; agrees(Rest, [Next|Items]) )
    ;   compound(Term)
    ->  compound(Answer),
        compound_name_arguments(Term, Name, Arguments),
        compound_name_arguments(Answer, Name, Expected),
        maplist(agrees, Arguments, Expected)
    ;   string(Term),
        atom(Answer)
    ->  atom_string(Answer, Term)
    ;   Term == Answer
    ).

question_goal(question(Module, Text, Inputs, Outputs), Module:Goal, Values) :-
    term_string(Goal, Text, [module(Module), variable_names(Variables)]),
    maplist(bind_input(Variables), Inputs),
    maplist(output_value(Variables), Outputs, Values).

bind_input(Variables, Input) :-
    memberchk(Input, Variables).

output_value(Variables, Name, Value) :-
    memberchk(Name=Value, Variables).

% Propagation alone does not prove that the program's other variables can all have values.
solved(question(_, _, _, Outputs), Goal, Values) :-
    call_residue_vars(Goal, Extras),
    label_cells(Values, Extras),
    maplist(must_be_filled, Outputs, Values),
    \+ \+ label_extras(Extras).

% Labelling some variables may give bounds to others, or values.
label_cells(Values, Extras) :-
    term_variables(Values, Cells),
    (   Cells \== [],
        member(Variables, [Cells, Extras]),
        include(has_finite_domain, Variables, [First|Others])
    ->  labeling([ff], [First|Others]),
        label_cells(Values, Extras)
    ;   true
    ).

has_finite_domain(Variable) :-
    fd_var(Variable),
    fd_size(Variable, Size),
    integer(Size).

must_be_filled(Name, Value) :-
    (   term_variables(Value, [Cell|_])
    ->  ( fd_var(Cell) -> Why = unbounded ; Why = free ),
        path_to(Cell, Value, 2, Path),
        throw(open_cell(Why, [Name|Path]))
    ;   true
    ).

path_to(Cell, Term, Levels, Path) :-
    (   Levels > 0,
        is_list(Term),
        nth1(Index, Term, Item),
        term_variables(Item, Variables),
        member(Variable, Variables),
        Variable == Cell
    ->  Fewer is Levels - 1,
        Path = [Index|Rest],
        path_to(Cell, Item, Fewer, Rest)
    ;   Path = []
    ).
