"""The courses that pysolve knows."""

from .hashi import HASHI

BUILT_IN = HASHI  # the course whose tests are run when no others are named
