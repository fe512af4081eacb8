:- module(core_parts, [puzzle_part/3, remembered/3]).
:- use_module(library(error)).

/** <module> Finding a puzzle's code

A puzzle is a folder beside core/ with four parts, each loaded when it is
first needed. The part of a puzzle Kind is the module Kind_Part, and answers
the predicates that this table's file describes:

    rules.pl     core/puzzles.pl   the rules, as named constraints
    solver.pl    search/search.pl    propagation and branching
    steps.pl     tutor/steps.pl     a person's techniques, and their words
    clues.pl     search/conflict.pl  what can be lifted; core/generate.pl
*/

:- meta_predicate remembered(+, 1, -).
:- dynamic loaded/3.

%!  puzzle_part(+Kind:atom, +Part:atom, -Module:atom) is det.
%
%   Module is that part of the puzzle Kind, now loaded.

puzzle_part(Kind, Part, Module) :-
    atom(Kind),
    loaded(Kind, Part, Known),
    !,
    Module = Known.
puzzle_part(Kind, Part, Module) :-
    must_be(atom, Kind),
    module_property(core_parts, file(Here)),
    (   absolute_file_name('..'/Kind/Part, File,
                           [relative_to(Here), extensions([pl]), access(read), file_errors(fail)])
    ->  use_module(File, []),
        atomic_list_concat([Kind, Part], '_', Module),
        assertz(loaded(Kind, Part, Module))
    ;   domain_error(puzzle_kind, Kind)
    ).

%!  remembered(+Key:list(atomic), :Build, -Table) is det.
%
%   Table is what call(Build, Table) gives, built once for each Key. It lives
%   in a global variable, because a clause would be copied at every use.

remembered(Key, Build, Table) :-
    atomic_list_concat(['$pysolve'|Key], ' ', Name),
    (   nb_current(Name, Known)
    ->  Table = Known
    ;   call(Build, Built),
        nb_setval(Name, Built),
        nb_getval(Name, Table)
    ).
