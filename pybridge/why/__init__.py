"""An explanation of one run of a goal, as data, as text and as a page. `prolog/why/` makes it."""
