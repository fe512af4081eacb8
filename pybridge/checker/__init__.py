"""Checking Prolog projects: against an assignment's model answer, or against a course's own suite."""
