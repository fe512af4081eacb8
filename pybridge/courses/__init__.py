"""The courses that pysolve knows."""
