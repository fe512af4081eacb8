double([], []).
double([X|Xs], [Y|Ys]) :- Y is 2 * X, double(Xs, Ys).
total(Xs, T) :- sum_list(Xs, T).
