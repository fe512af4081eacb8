"""A one-line project, tests of it, and what to read from a report."""

DOUBLE = "double(X, Y) :- Y is 2 * X.\n"
TWO_TESTS = "test(two, Y == 4) :- double(2, Y).\ntest(ten, Y == 20) :- double(10, Y).\n"


def unit(tests, before="", inside=""):
    return f"{before}\n:- begin_tests(u).\n{inside}\n{tests}\n:- end_tests(u).\n"


def kinds(report):
    return [note.kind for note in report.notes]


def statuses(report):
    return [test.status for test in report.tests]
