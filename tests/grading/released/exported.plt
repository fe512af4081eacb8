% Tests for the assignment sums. With your answers in answers.pl, run:
%
%     swipl -g "consult(answers), consult('exported.plt'), run_tests" -t halt
%
% A test that fails shows its smallest wrong case: the goal, the expected answers, and yours.

:- encoding(utf8).

:- begin_tests(sums).
:- discontiguous test_case/3.

test('double/2: example 1', Wrong == none) :-
    Goal = double(A1, A2),
    (   test_case('double/2: example 1', Goal, Expected),
        findall(Goal, once(double(A1, A2)), Found),
        copy_term(Found, Got, _),
        \+ Got =@= Expected
    ->  Wrong = [goal=Goal, expected=Expected, got=Got]
    ;   Wrong = none
    ).

test_case('double/2: example 1', double([],_), [double([],[])]).

test('double/2: numbers', Wrong == none) :-
    Goal = double(A1, A2),
    (   test_case('double/2: numbers', Goal, Expected),
        findall(Goal, once(double(A1, A2)), Found),
        copy_term(Found, Got, _),
        \+ Got =@= Expected
    ->  Wrong = [goal=Goal, expected=Expected, got=Got]
    ;   Wrong = none
    ).

test_case('double/2: numbers', double([2],_), [double([2],[4])]).
test_case('double/2: numbers', double([3,5],_), [double([3,5],[6,10])]).
test_case('double/2: numbers', double([3,2,8],_), [double([3,2,8],[6,4,16])]).
test_case('double/2: numbers', double([1,6,3],_), [double([1,6,3],[2,12,6])]).

test('total/2: numbers', Wrong == none) :-
    Goal = total(A1, A2),
    (   test_case('total/2: numbers', Goal, Expected),
        findall(Goal, once(total(A1, A2)), Found),
        copy_term(Found, Got, _),
        \+ Got =@= Expected
    ->  Wrong = [goal=Goal, expected=Expected, got=Got]
    ;   Wrong = none
    ).

test_case('total/2: numbers', total([5],_), [total([5],5)]).
test_case('total/2: numbers', total([2,4],_), [total([2,4],6)]).
test_case('total/2: numbers', total([4,4,1],_), [total([4,4,1],9)]).
test_case('total/2: numbers', total([5,3,8],_), [total([5,3,8],16)]).

:- end_tests(sums).
