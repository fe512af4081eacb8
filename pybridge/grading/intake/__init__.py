"""Downloads, archives, students, and which of their files are their work."""
