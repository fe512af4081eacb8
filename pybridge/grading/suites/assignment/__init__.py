"""Tests that are generated from a model answer: an `Assignment`, its cases, and what a failure can be traced to."""
