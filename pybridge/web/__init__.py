"""The server of `pysolve web`. The page that it serves is in `page/`.

The server keeps no game. Each request brings a puzzle and a position, and the reply says what to draw.
"""
