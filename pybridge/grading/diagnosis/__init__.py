"""Why a test failed: the smallest case, the predicate to blame and the suspect clauses. None of it changes a mark."""
