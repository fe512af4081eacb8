"""The goals at the end of a failed test's report, and the fixture under Hypothesis."""

import re

import pytest


def goals_in(result):
    """The lines of each section of goals."""
    sections = re.findall(r"- Last Prolog goals -+\n((?:(?:\?- |   ).*\n)+)(?=[-_=]{3})", result.stdout.str())
    return [section.splitlines() for section in sections]


@pytest.mark.sweep(every=2)
@pytest.mark.parametrize("workers", ["0", "1"])
def test_a_report_ends_with_the_last_goals(pytester, run, workers):
    pytester.makepyfile("""
        import pytest
        from pybridge import Term, Var

        def test_passes(prolog):
            prolog.once("true")

        def test_outcomes(prolog):
            prolog.once("writeln(too_early)")
            items = [2, "A b"]
            prolog.call("msort", items).clear()
            items.clear()
            prolog.assertz("p(X)", X=1, timeout=5)
            prolog.once("p(2)")
            list(prolog.query("between(1, 5, X)"))
            prolog.holds("atom_length", Var("A"), 1)

        def test_big(prolog):
            circle = []
            circle.append(circle)
            with pytest.raises(TypeError):
                prolog.holds("is_list", circle)
            prolog.all("numlist(1, N, L)", N=10**5)
            next(prolog.query(Term("atom", "a" * 10**5)))
            assert False

        def test_no_goals(prolog):
            assert False
    """)
    result = run("-n", workers)
    outcomes, big = goals_in(result)
    assert outcomes == [
        "?- msort([2,'A b'], Result).",
        "   Result = [2,'A b']",
        "?- assertz(p(X)).",
        "   with X = 1",
        "   true",
        "?- p(2).",
        "   false",
        "?- between(1, 5, X).",
        *["   X = 1", "   X = 2", "   X = 3", "   and 2 more", "   no more answers"],
        "?- atom_length(A, 1).",
        "   PrologError: atom_length/2: Arguments are not sufficiently instantiated",
    ]
    assert big[4].endswith(",99,100,...]") and big[-1] == "   true" and max(map(len, big)) < 600
    result.stdout.no_fnmatch_line("*/testing/goals.py:*")


@pytest.mark.slow
def test_closing_a_watched_query_cuts_its_goal_at_once(pytester, run):
    pytester.makepyfile("""
        def test_close(prolog, capsys):
            answers = prolog.query("setup_call_cleanup(true, between(1, 9, _), writeln(cut))")
            next(answers)
            answers.close()
            assert (capsys.readouterr().out, list(answers)) == ("cut\\n", [])
    """)
    run().assert_outcomes(passed=1)


def test_hypothesis_needs_no_settings(pytester, monkeypatch):
    monkeypatch.delenv("CI", raising=False)  # there Hypothesis has no deadline
    pytester.makeconftest("""
        from hypothesis import settings
        settings.register_profile("short", max_examples=10, derandomize=True)
        settings.load_profile("short")
    """)
    pytester.makepyfile("""
        import pytest
        from hypothesis import example, given, settings, strategies as st

        @pytest.fixture
        def filled(prolog):
            prolog.assertz("seen(fixture)")
            return prolog

        class TestInAClass:
            @pytest.mark.parametrize("k", [1, 2])
            @given(n=st.integers())
            def test_clean(self, filled, k, n):
                assert filled.all("seen(X), \\\\+ exists_file(left)") == [{"X": "fixture"}]
                filled.once("assertz(seen(N)), tell(left), told", N=n)

        @given(st.just(0.5))
        def test_slow(prolog, seconds):
            prolog.holds("sleep", seconds)

        @given(st.integers(0, 1000))
        def test_shrunk(prolog, n):
            assert prolog.once("N < 10", N=n)

        @example(1)
        @example(-1)
        @example(-20)
        @example(2)
        @given(st.integers(0, 9))
        def test_two_faults(prolog, n):
            assert prolog.once("N > -10", N=n)
            prolog.holds("succ", n, 5)

        @settings(deadline=50)
        @given(st.just(0.2))
        def test_own_deadline(prolog, seconds):
            prolog.holds("sleep", seconds)

        @given(st.integers())
        def test_other_fixture(prolog, tmp_path, n): ...
    """)
    monkeypatch.setenv("COLUMNS", "200")
    result = pytester.runpytest_subprocess(timeout=120)
    result.assert_outcomes(passed=3, failed=4)
    result.stdout.fnmatch_lines(["FAILED *test_own_deadline*DeadlineExceeded*", "FAILED *other_fixture*HealthCheck*"])
    shrunk, *faults, _deadline = goals_in(result)
    assert shrunk == ["?- N < 10.", "   with N = 10", "   false"]
    assert sorted(goals[1] for goals in faults) == ["   with N = -1", "   with N = -20"]


@pytest.mark.slow
def test_hypothesis_is_optional(pytester, run):
    pytester.makeconftest("import sys; sys.modules['hypothesis'] = None")
    pytester.makepyfile("def test_plain(prolog): assert prolog.once('true')")
    run().assert_outcomes(passed=1)


def test_a_report_explains_the_last_goal(pytester, run):
    pytester.makefile(".pl", rules="small(X) :- X < 3.\n:- dynamic used/0.\nonly_once :- \\+ used, assertz(used).\n")
    pytester.makepyfile("""
        import pytest
        pytestmark = pytest.mark.prolog("rules.pl")

        def test_explained(prolog):
            assert prolog.once("small(X)", X=7)

        def test_a_second_run_would_differ(prolog):
            assert not prolog.once("only_once")

        def test_a_second_run_would_call_python(prolog):
            prolog.register("noted/0", lambda: print("called") or False, output=False)
            assert prolog.once("noted")
    """)
    shown = run().stdout.str()
    assert shown.count("Why the last goal did that") == 1
    assert "The goal fails at 7 < 3.\n\nrules.pl:1: small(X) :- X < 3.\n" in shown
