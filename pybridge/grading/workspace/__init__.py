"""Loading a project, and the sandbox that it runs in."""
