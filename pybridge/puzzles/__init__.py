"""The puzzles. Each is a package here that fills one `Kind`, and a folder of the same name in `prolog/`."""
