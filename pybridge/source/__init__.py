"""A Prolog file as tokens and clauses, read without running it."""
