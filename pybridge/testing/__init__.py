"""Python tests for Prolog. `plugin` is the pytest plugin, and `course` has an assignment's tests."""
