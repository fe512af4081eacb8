"""Bytes to text to rows of cells. Nothing here knows a puzzle."""
