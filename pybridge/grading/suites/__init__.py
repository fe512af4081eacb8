"""The kinds of tests: the three formats that courses have used, pytest files, and assignments."""
