double([], []).
double([X], [Y]) :- Y is 2 * X.
total(Xs, T) :- sum_list(Xs, T), Unused = 1.
