"""Prolog text as tokens and clauses, whatever is wrong with it."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pybridge.source.tokens import clauses, tokens


@given(st.text("a0 .%'\"\\/*\n("))
def test_no_character_is_lost(text):
    assert "".join(token.text for token in tokens(text)) == text


@pytest.mark.parametrize("inside", ["'a. b'", '"50%. "', "0'. ", "1.5", "X =.. L", "a /* b. */", "'it\\'s. '"])
def test_only_a_full_stop_ends_a_clause(inside):
    assert list(clauses(f"% one.\np({inside}).\nq.")) == [(2, f"p({inside})."), (3, "q.")]
