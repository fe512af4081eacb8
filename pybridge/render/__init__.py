"""Shapes to terminal text, SVG and HTML. Nothing here knows a puzzle."""
