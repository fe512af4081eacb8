:- module(hashi, [hashi_pontes/2, hashi_estado/2, state_after/3]).
:- use_module(library(apply)).
:- use_module(library(assoc)).
:- use_module(library(lists)).
:- use_module('../core/puzzles').
:- use_module('../course/projeto').
:- use_module(graph).

/** <module> Hashi, Part II: solutions in the course's own terms

    ?- hashi_pontes([[2,0,3],[0,0,1]], Pontes).
    Pontes = [ponte((1,1),(1,3)), ponte((1,1),(1,3)), ponte((1,3),(2,3))].
*/

%!  hashi_pontes(+Puz, -Pontes:list) is nondet.
%
%   Pontes are the bridges of a solution; a double bridge is there twice.
%   Each solution comes once on backtracking.

hashi_pontes(Puz, Pontes) :-
    puzzle_solution(hashi, Puz, Solution),
    findall(Ponte,
            (   member([[Row1, Column1], [Row2, Column2], Count], Solution),
                between(1, Count, _),
                cria_ponte((Row1, Column1), (Row2, Column2), Ponte)
            ),
            Pontes).

%!  hashi_estado(+Puz, -Estado) is nondet.
%
%   Estado is the course's final state for a solution.

hashi_estado(Puz, Estado) :-
    puzzle_solution(hashi, Puz, Solution),
    state_after(Puz, Solution, Estado).

%!  state_after(+Puz, +Moves:list, -Estado) is semidet.
%
%   Estado is the first state after junta_pontes/5 has made each of Moves,
%   which are [[Row1, Column1], [Row2, Column2], Bridges].
%
%   junta_pontes/5 gets only the entries that a move can change: the two
%   islands, their neighbours, and the pairs that it parts. The whole state
%   at every move would take quadratic time.

state_after(Puz, Moves, Estado) :-
    ilhas(Puz, Ilhas),
    estado(Ilhas, First),
    hashi_graph(Puz, Graph),
    findall(Pos1-Pos2-Link, link_ends(Graph, Link, Pos1, Pos2), Pairs),
    list_to_assoc(Pairs, LinkAt),
    compound_name_arguments(Entries, entries, First),
    maplist(make_move(Graph, LinkAt, Entries), Moves),
    compound_name_arguments(Entries, _, Estado).

make_move(Graph, LinkAt, Entries, [[Row1, Column1], [Row2, Column2], Count]) :-
    get_assoc((Row1, Column1)-(Row2, Column2), LinkAt, Link),
    Graph = graph(_, Links),
    arg(Link, Links, link(One, Other, _)),
    setof(Island, affected(Graph, Link, Island), Affected),
    maplist(entry(Entries), Affected, Before),
    entry(Entries, One, [Ilha1|_]),
    entry(Entries, Other, [Ilha2|_]),
    junta_pontes(Before, Count, Ilha1, Ilha2, After),
    maplist(replace_entry(Entries), Affected, After).

affected(graph(Islands, Links), Link, Island) :-
    arg(Link, Links, link(One, Other, Crossed)),
    arg(One, Islands, island(_, _, Links1)),
    arg(Other, Islands, island(_, _, Links2)),
    member(Near, [Links1, Links2, Crossed]),
    member(NearLink, Near),
    arg(NearLink, Links, link(End1, End2, _)),
    member(Island, [End1, End2]).

entry(Entries, Island, Entry) :-
    arg(Island, Entries, Entry).

replace_entry(Entries, Island, Entry) :-
    setarg(Island, Entries, Entry).
