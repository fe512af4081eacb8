%!  factors(+N:integer, -Factors:list(integer)) is det.
%
%   Factors are the prime factors of N, in ascending order.

factors(N, Factors) :- factors(N, 2, Factors).

factors(N, _, []) :- N < 2, !.
factors(N, D, [N]) :- D * D > N, !.
factors(N, D, [D|Factors]) :- N mod D =:= 0, !, Rest is N // D, factors(Rest, D, Factors).
factors(N, D, Factors) :- Next is D + 1, factors(N, Next, Factors).
