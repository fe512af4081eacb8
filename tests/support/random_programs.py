"""Seeded Prolog programs that mix cuts, negation, exceptions, meta-calls and side effects. They all end."""

import random

PREDICATES = 5
_VARIABLES = "XYZ"


def program(seed):
    """Each predicate calls only those of a higher number. The last has rules that are asserted and retracted."""
    source = random.Random(seed)
    clauses = [f":- dynamic seen/1, p{PREDICATES - 1}/2.", ":- style_check(-singleton)."]
    for number in range(PREDICATES):
        for _ in range(source.randint(1, 3)):
            body = ", ".join(_goal(source, number, 2) for _ in range(source.randint(1, 3)))
            clauses.append(f"p{number}({_term(source)}, {_term(source)}) :- {body}.")
        clauses += [f"p{number}({_term(source)}, {_term(source)})."] * source.randint(0, 1)
    return "\n".join(clauses)


def _term(source):
    variable = source.choice(_VARIABLES)
    return source.choice([variable] * 6 + ["1", "2", "a", f"f({source.choice('12_')})"])


def _goal(source, caller, depth):
    def term():
        return _term(source)

    def goal():
        return _goal(source, caller, depth - 1)

    def call():
        return f"p{source.randint(caller + 1, PREDICATES - 1)}({term()}, {term()})" if caller + 1 < PREDICATES else "!"

    plain = [
        *[call] * 5,
        lambda: "!",
        lambda: source.choice(["true", "true", "fail", f"throw(ball({source.randint(1, 2)}))"]),
        lambda: f"{term()} {source.choice(['=', '=', '==', chr(92) + '='])} {term()}",
        lambda: f"member({term()}, [1, 2, a])",
        lambda: f"{source.choice(_VARIABLES)} = 1, {source.choice(_VARIABLES)} is {source.choice('X1')} + 1",
        lambda: f"write({source.choice('abcdef')})",
        lambda: f"assertz(seen({source.randint(1, 3)}))",
        lambda: f"retract(seen({term()}))",
        lambda: f"dif({term()}, {term()})",
        lambda: f"freeze({source.choice(_VARIABLES)}, write(woken))",
        lambda: f"ignore(retract((p{PREDICATES - 1}(_, _) :- _)))",
    ]
    nested = [
        lambda: f"({goal()} ; {goal()})",
        lambda: f"({goal()}, {goal()} -> {goal()} ; {goal()})",
        lambda: f"({goal()} *-> {goal()} ; {goal()})",
        lambda: f"({goal()} -> {goal()})",
        lambda: f"\\+ ({goal()})",
        lambda: f"{source.choice(['call', 'once', 'ignore'])}(({goal()}, {goal()}))",
        lambda: f"catch(({goal()}), {source.choice(['_', 'ball(1)'])}, ({goal()}))",
        lambda: f"findall(X, ({goal()}), L), length(L, N), write(N)",
        lambda: f"{source.choice(['bagof', 'setof'])}(X, {source.choice(['', 'Y^'])}({goal()}), _)",
        lambda: f"forall(({goal()}), ({goal()}))",
        lambda: f"maplist({source.choice(['', 'Y/'])}[X]>>({goal()}), [1, 2])",
        lambda: f"setup_call_cleanup(true, ({goal()}), write(cleaned))",
        lambda: f"G{depth} = ({goal()}), G{depth}",
    ]
    return source.choice(plain + (nested if depth else []))()
