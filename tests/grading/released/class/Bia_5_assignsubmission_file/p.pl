double(Xs, Xs).
