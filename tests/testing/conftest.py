import pytest


@pytest.fixture
def run(pytester):
    """Runs pytest in a process of its own. Hypothesis's plugin is slow to start, so it is left out."""
    return lambda *arguments: pytester.runpytest_subprocess("-p", "no:hypothesispytest", *arguments, timeout=120)
