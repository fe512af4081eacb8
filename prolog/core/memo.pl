:- module(core_memo, [remembered/3]).

/** <module> Large tables that are built only once
*/

:- meta_predicate remembered(+, 1, -).

%!  remembered(+Key:list(atomic), :Build, -Table) is det.
%
%   Table is what call(Build, Table) gives, built only once for each Key. It is
%   kept in a global variable, because a clause would be copied at every use.

remembered(Key, Build, Table) :-
    atomic_list_concat(['$pysolve'|Key], ' ', Name),
    (   nb_current(Name, Known)
    ->  Table = Known
    ;   call(Build, Built),
        nb_setval(Name, Built),
        nb_getval(Name, Table)
    ).
