% Teste 1
% Predicado double
% Cotacao total: 1
:- double([], D), writeln(D).
% output: []

% Teste 2
% Predicado double
% Cotacao total: 1
:- double([1], D), writeln(D).
% output: [2]

% Teste 3
% Predicado double
% Cotacao total: 1
:- double([1,2], D), writeln(D).
% output: [2,4]

% Teste 4
% Predicado total
% Cotacao total: 2
:- total([1,2,3], T), writeln(T).
% output: 6
