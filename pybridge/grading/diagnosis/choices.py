"""Recording a generator's random choices, and simplifying them, as Hypothesis does.

A failing case is never edited. Its choices are, and the generator is run on them again, so every smaller case
is one that the generator can make.
"""

from __future__ import annotations

import random
from collections.abc import Callable, Sequence

Choices = tuple[int, ...]  # the size less one, and then each random choice, where 0 is the simplest

_FLOAT_STEPS = 2**53


class TooManyChoices(BaseException):
    """A generator draws without end, as one that redraws until two values differ does when all are 0."""


class Recorder(random.Random):
    """Every draw is a number below some bound, and is kept in `made`.

    The numbers come from `source`, or else from `replayed`. That goes on with 0 once it has run out.
    """

    def __init__(self, *, source: random.Random | None = None, replayed: Sequence[int] = ()) -> None:
        super().__init__(0)
        self.made: list[int] = []
        self._source, self._replayed = source, replayed

    def _randbelow(self, bound: int) -> int:  # `random.Random` builds choice, shuffle, sample and the rest on this
        index = len(self.made)
        if self._source is not None:
            value = self._source.randrange(bound)
        elif index < len(self._replayed):
            value = min(self._replayed[index], bound - 1)
        elif index < len(self._replayed) + 200:
            value = 0
        else:
            raise TooManyChoices
        self.made.append(value)
        return value

    def random(self) -> float:
        return self._randbelow(_FLOAT_STEPS) / _FLOAT_STEPS

    def getrandbits(self, k: int) -> int:
        return self._randbelow(1 << k)

    def randint(self, a: int, b: int) -> int:
        return self.randrange(a, b + 1)

    def randrange(self, start: int, stop: int | None = None, step: int = 1) -> int:
        """In a range that spans 0, the simplest value is 0 and not the lowest: they come as 0, 1, -1, 2, -2."""
        if stop is None or step != 1 or not start < 0 < stop:
            return super().randrange(start, stop, step)
        rank, paired = self._randbelow(stop - start), min(-start, stop - 1)
        if rank <= 2 * paired:
            return (rank + 1) // 2 if rank % 2 else -(rank // 2)
        return rank - paired if stop - 1 > paired else paired - rank


class OutOfBudget(Exception):
    """Raised by the function that `shrink` calls, to end the search."""


def shrink(start: Choices, still_fails: Callable[[Choices], Choices | None]) -> None:
    """Offer ever simpler choices to `still_fails`, which keeps the best case that it sees.

    It gives the choices that the generator really used if the case fails and is no larger, and else None.
    """
    best = start
    tried: set[Choices] = set()

    def improve(candidate: Choices) -> bool:
        nonlocal best
        if candidate in tried:
            return False
        tried.add(candidate)
        used = still_fails(candidate)
        if used is None or (len(used), used) >= (len(best), best):
            return False
        best = used
        return True

    def replaced(choices: Choices, index: int, value: int) -> Choices:
        return (*choices[:index], value, *choices[index + 1 :])

    def delete_runs(length: int) -> None:
        """Fewer items need fewer choices, and mostly also a lower size, or a lower count drawn before them."""
        index = len(best) - length
        while index >= 1:
            shorter = best[:index] + best[index + length :]
            counts = [place for place in dict.fromkeys((0, index - 1, 1, 2)) if place < index and shorter[place]]
            options = [*(replaced(shorter, place, shorter[place] - 1) for place in counts), shorter]
            deleted = any(map(improve, options))
            index = min(index - (length if deleted else 1), len(best) - length)

    def lower(index: int) -> None:
        """A binary search for the lowest value that still fails. For a float, a rough one is enough."""
        if best[index] == 0 or improve(replaced(best, index, 0)):
            return
        passes = 0
        while index < len(best) and best[index] - passes > max(1, best[index] >> 4 if best[index] >> 32 else 0):
            middle = (passes + best[index]) // 2
            if not improve(replaced(best, index, middle)):
                passes = middle
        # Every other value may pass, as when only even numbers or only negative ones fail.
        while index < len(best) and 2 <= best[index] < 2**32 and improve(replaced(best, index, best[index] - 2)):
            pass

    def lower_equal_values() -> None:
        """Some failures need two items to be equal, so neither can be lowered alone."""
        for value in sorted({value for value in best[1:] if value and best[1:].count(value) > 1}):
            for lowered in dict.fromkeys((0, 1, value // 2, value - 1)):
                if lowered < value and improve((best[0], *(lowered if one == value else one for one in best[1:]))):
                    break

    try:
        before = None
        while best != before:
            before = best
            any(improve(replaced(best, 0, size)) for size in range(best[0]))
            for length in (16, 8, 4, 3, 2, 1):
                delete_runs(length)
            index = 0
            while index < len(best):
                lower(index)
                index += 1
            lower_equal_values()
    except OutOfBudget:
        pass
