% Exercises on lists: the model answer.

%!  runs(+List, -Runs) is det.
%   Runs groups equal neighbours: [a,a,b] gives [run(a,2),run(b,1)].
runs([], []).
runs([X|Xs], [run(X, N)|Runs]) :-
    skip_equal(X, Xs, Rest, 1, N),
    runs(Rest, Runs).

skip_equal(X, [Y|Ys], Rest, Count, N) :-
    X == Y,
    !,
    Next is Count + 1,
    skip_equal(X, Ys, Rest, Next, N).
skip_equal(_, Rest, Rest, N, N).

%!  backwards(+List, -Reversed) is det.
backwards(List, Reversed) :-
    backwards(List, [], Reversed).

backwards([], Reversed, Reversed).
backwards([X|Xs], Before, Reversed) :-
    backwards(Xs, [X|Before], Reversed).

%!  longest_run(+List, -Length) is det.
%   Length is that of the longest run in List, or 0 if it is empty.
longest_run(List, Length) :-
    runs(List, Runs),
    foldl(longer, Runs, 0, Length).

longer(run(_, N), Best, Longest) :-
    Longest is max(N, Best).

%!  insert_sorted(+Number, +Sorted, -Longer) is det.
insert_sorted(X, [], [X]).
insert_sorted(X, [Y|Ys], [X, Y|Ys]) :-
    X =< Y.
insert_sorted(X, [Y|Ys], [Y|Zs]) :-
    X > Y,
    insert_sorted(X, Ys, Zs).

%!  split(+List, -Front, -Back) is multi.
%   Each way to cut List in two, with the shortest Front first.
split(List, [], List).
split([X|Xs], [X|Front], Back) :-
    split(Xs, Front, Back).

%!  subset_sum(+Numbers, +Total, -Chosen) is nondet.
%   Chosen are some of the positive Numbers, in their order, that add up to Total.
subset_sum([], 0, []).
subset_sum([X|Xs], Total, [X|Chosen]) :-
    Left is Total - X,
    Left >= 0,
    subset_sum(Xs, Left, Chosen).
subset_sum([_|Xs], Total, Chosen) :-
    subset_sum(Xs, Total, Chosen).
