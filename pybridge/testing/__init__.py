"""Python tests for Prolog. `plugin` is the pytest plugin, and `course` has the Hashi project's tests."""
