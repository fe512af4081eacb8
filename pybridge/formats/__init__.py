"""Bytes to grids of cells. Nothing here knows a puzzle: each kind describes itself in a `Layout`.

A file goes through these steps, each in the module of that name:

1. `text` (or `sheets`, for .xlsx) makes plain text.
2. `scanner` walks through it. Lists, game IDs and saved games go to `literals`, `codes` and `saves`.
3. `lines` says what each other line seems to be, and `neighbours` corrects that from the rows next to it.
4. `labels` takes off any labels, and `blocks` cuts the rows into grids.
"""
