"""What `pysolve assignment` does for a teacher: start an assignment, audit it, and export it."""
