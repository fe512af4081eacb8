from pybridge import Assignment, Var

assignment = Assignment(model="model.pl", size=3, cases=4)


@assignment.predicate("double/2", examples=[[[], Var()]])
@assignment.predicate("total/2", marks=2)
def numbers(random, size):
    return [[random.randint(1, 9) for _ in range(size)], Var()]
