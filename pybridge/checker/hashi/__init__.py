"""The built-in suite: the sixteen predicates of the Hashi project, against the reference."""
