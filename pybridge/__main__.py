"""The `pysolve` program."""

import contextlib
import sys

from .engine import pool
from .engine.errors import PrologNotFound
from .puzzles import kind_names


def main() -> None:
    try:
        if sys.argv[1:2] and sys.argv[1] in kind_names():
            # Prolog boots while Python imports the command. If there is none, the command says so.
            with contextlib.suppress(PrologNotFound):
                pool.warm_up()
        from . import cli
    except KeyboardInterrupt:
        sys.exit(130)
    cli.main()


if __name__ == "__main__":
    main()
