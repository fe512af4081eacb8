"""From the teacher's files and the options to a plan."""
