:- module(core_parts, [puzzle_part/3, has_part/2]).
:- use_module(library(error)).
:- use_module(protocol).

/** <module> Loading a puzzle's code

The part Part of the puzzle Kind is the file Kind/Part.pl beside core/, and its
module is called Kind_Part. It is loaded when it is first needed. protocol.pl
says what each part defines.
*/

:- dynamic loaded/3.

%!  puzzle_part(+Kind:atom, +Part:atom, -Module:atom) is det.
%
%   Module is that part of the puzzle Kind, now loaded and checked.

puzzle_part(Kind, Part, Module) :-
    atom(Kind),
    loaded(Kind, Part, Known),
    !,
    Module = Known.
puzzle_part(Kind, Part, Module) :-
    must_be(atom, Kind),
    (   part_file(Kind, Part, File)
    ->  use_module(File, []),
        atomic_list_concat([Kind, Part], '_', Module),
        complete_part(Part, Module),
        assertz(loaded(Kind, Part, Module))
    ;   has_part(Kind, rules)
    ->  existence_error(puzzle_part, Kind/Part)
    ;   domain_error(puzzle_kind, Kind)
    ).

%!  has_part(+Kind:atom, +Part:atom) is semidet.
%
%   The puzzle Kind has that part.

has_part(Kind, Part) :-
    (   loaded(Kind, Part, _)
    ->  true
    ;   part_file(Kind, Part, _)
    ).

part_file(Kind, Part, File) :-
    module_property(core_parts, file(Here)),
    absolute_file_name('..'/Kind/Part, File,
                       [relative_to(Here), extensions([pl]), access(read), file_errors(fail)]).
