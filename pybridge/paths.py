"""Where the bundled Prolog and the samples lie: inside an installed package, or beside it in a checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
_ROOT = _PACKAGE if (_PACKAGE / "prolog").is_dir() else _PACKAGE.parent

PROLOG = _ROOT / "prolog"
SAMPLES = _ROOT / "puzzles_publicos"
