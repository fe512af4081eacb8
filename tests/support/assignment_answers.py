"""Sound answers to the example assignments, in three styles each that are unlike the model's."""

LISTS = {
    "recursion": """
runs([], []).
runs([X], [run(X, 1)]) :- !.
runs([X, X|Xs], [run(X, N)|Rs]) :- !, runs([X|Xs], [run(X, M)|Rs]), N is M + 1.
runs([X|Xs], [run(X, 1)|Rs]) :- runs(Xs, Rs).
backwards([], []).
backwards([X|Xs], R) :- backwards(Xs, Ys), at_end(X, Ys, R).
at_end(X, [], [X]).
at_end(X, [Y|Ys], [Y|Zs]) :- at_end(X, Ys, Zs).
longest_run(L, N) :- runs(L, Rs), largest(Rs, N).
largest([], 0).
largest([run(_, N)|Rs], M) :- largest(Rs, K), ( N > K -> M = N ; M = K ).
insert_sorted(X, [Y|Ys], [Y|Zs]) :- Y < X, !, insert_sorted(X, Ys, Zs).
insert_sorted(X, Ys, [X|Ys]).
split(L, F, B) :- F = [], B = L.
split([H|T], F, B) :- split(T, G, B), F = [H|G].
subset_sum(Ns, T, Cs) :- some(Ns, Cs), add(Cs, 0, T).
some([], []).
some([_|Xs], Ys) :- some(Xs, Ys).
some([X|Xs], [X|Ys]) :- some(Xs, Ys).
add([], T, T).
add([X|Xs], A, T) :- B is A + X, add(Xs, B, T).
""",
    "libraries": """
runs(L, Rs) :- clumped(L, Ps), as_runs(Ps, Rs).
as_runs([], []).
as_runs([X-N|Ps], [run(X, N)|Rs]) :- as_runs(Ps, Rs).
backwards(L, R) :- foldl([X, A, [X|A]]>>true, L, [], R).
longest_run(L, N) :- aggregate_all(max(K), ( K = 0 ; runs(L, Rs), member(run(_, K), Rs) ), N).
insert_sorted(X, L, R) :- partition(>(X), L, Low, High), append(Low, [X|High], R).
split(L, F, B) :- length(L, N), between(0, N, K), length(F, K), foldl([X, [X|T], T]>>true, F, L, B).
subset_sum(Ns, T, Cs) :- foldl(keep_or_not, Ns, Cs, []), sum_list(Cs, T).
keep_or_not(X, [X|T], T).
keep_or_not(_, T, T).
""",
    "grammars": """
:- use_module(library(clpfd)).
runs(L, Rs) :- once(phrase(groups(Rs), L)).
groups([run(X, N)|Rs]) --> [X], more(X, 1, N), groups(Rs).
groups([]) --> [].
more(X, K, N) --> [X], !, { M #= K + 1 }, more(X, M, N).
more(_, N, N) --> [].
backwards(L, R) :- phrase(mirror(L), R).
mirror([]) --> [].
mirror([X|Xs]) --> mirror(Xs), [X].
longest_run([], N) => N = 0.
longest_run(L, N) => runs(L, Rs), maplist(arg(2), Rs, Ns), max_list(Ns, N).
insert_sorted(X, [], R) => R = [X].
insert_sorted(X, [Y|Ys], R), X =< Y => R = [X, Y|Ys].
insert_sorted(X, [Y|Ys], R) => R = [Y|Zs], insert_sorted(X, Ys, Zs).
split(L, F, B) :- phrase(any(F), L, B).
any([]) --> [].
any([X|Xs]) --> [X], any(Xs).
subset_sum(Ns, T, Cs) :-
    same_length(Ns, Bs), Bs ins 0..1, scalar_product(Ns, Bs, #=, T), label(Bs),
    pairs_keys_values(Ps, Bs, Ns), findall(N, member(1-N, Ps), Cs).
""",
}

_AROUND = """
around(B, (R, C), Ps) :-
    length(B, N), R0 is max(1, R - 1), R1 is min(N, R + 1), C0 is max(1, C - 1), C1 is min(N, C + 1),
    findall((I, J), ( between(R0, R1, I), between(C0, C1, J), (I, J) \\== (R, C) ), Ps).
"""
STARS = {
    "permutations": _AROUND
    + """
count_stars(Cs, N) :- include(==(star), Cs, Ss), length(Ss, N).
close_line(Cs) :-
    term_variables(Cs, Vs),
    ( count_stars(Cs, 0) -> ignore(Vs = [star]) ; maplist(=(dot), Vs) ).
place_star(B, P) :- around(B, P, Ps), cell(B, P, star), dots(Ps, B).
dots([], _).
dots([P|Ps], B) :- cell(B, P, dot), dots(Ps, B).
solve(B) :-
    length(B, N), numlist(1, N, Up), reverse(Up, Down), permutation(Down, Cs),
    \\+ ( nextto(X, Y, Cs), abs(X - Y) < 2 ), maplist(row(Up), Cs, B).
row(Is, C, Row) :- maplist(mark(C), Is, Row).
mark(C, I, Cell) :- ( I =:= C -> Cell = star ; Cell = dot ).
""",
    "constraints": ":- use_module(library(clpfd)).\n:- [boards].\n"
    + _AROUND
    + """
count_stars(Cs, N) :- aggregate_all(count, ( member(C, Cs), C == star ), N).
close_line(Cs) :- count_stars(Cs, N), N > 0, !, maplist(dotted, Cs).
close_line(Cs) :- exclude(nonvar, Cs, [X]), !, X = star.
close_line(_).
dotted(C) :- ignore(C = dot).
place_star(B, (R, C)) :-
    nth1(R, B, Row), nth1(C, Row, star), around(B, (R, C), Ps), maplist(cell(B), Ps, Cs), maplist(=(dot), Cs).
solve(B) :-
    length(B, N), length(Cs, N), Cs ins 1..N, all_different(Cs), apart(Cs),
    labeling([down], Cs), maplist(put, Cs, B).
apart([_]).
apart([X, Y|Zs]) :- abs(X - Y) #> 1, apart([Y|Zs]).
put(C, Row) :- nth1(C, Row, star, Rest), maplist(=(dot), Rest).
""",
    "database": """
:- dynamic found/1.
around(B, (R, C), Ps) :-
    retractall(found(_)),
    forall(( cell(B, (I, J), _), (I - R)**2 + (J - C)**2 =< 2, (I, J) \\= (R, C) ), assertz(found((I, J)))),
    findall(P, found(P), Ps).
count_stars(Cs, N) :- nb_setval(n, 0), forall(( member(C, Cs), C == star ), bump), nb_getval(n, N).
bump :- nb_getval(n, K), M is K + 1, nb_setval(n, M).
close_line(Cs) :- count_stars(Cs, N), term_variables(Cs, Vs), settle(N, Vs).
settle(0, Vs) :- !, ( Vs = [V] -> V = star ; true ).
settle(_, []) :- !.
settle(N, [dot|Vs]) :- settle(N, Vs).
place_star(B, P) :- cell(B, P, star), around(B, P, Ps), foldl([Q, X, X]>>cell(X, Q, dot), Ps, B, _).
solve(B) :- solve(B, -5, []).
solve([], _, _).
solve([Row|Rows], Above, Used) :-
    nth1(C, Row, star, Rest), abs(C - Above) > 1, \\+ memberchk(C, Used), maplist(=(dot), Rest),
    solve(Rows, C, [C|Used]).
""",
}
