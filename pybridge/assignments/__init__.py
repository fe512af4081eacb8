"""The assignments that come with pysolve. Each is written as a teacher would write one."""
