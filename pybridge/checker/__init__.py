"""Checking Prolog projects: against the Hashi course's reference, or against any course's suite."""
