"""These tests are a package, so that they can share one browser."""
