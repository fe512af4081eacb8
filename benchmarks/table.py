"""Timing, and the benchmark's table and chart."""

import html
import math
import statistics
import time
from collections.abc import Sequence
from typing import NamedTuple

HEADER = (
    "| Work | n | pysolve: mean | median | worst | Peer | mean | median | worst | Ratio | Others: mean |\n"
    "|---|--:|--:|--:|--:|---|--:|--:|--:|--:|---|"
)


def timed(function, *arguments):
    started = time.perf_counter()
    return function(*arguments), time.perf_counter() - started


def milliseconds(seconds):
    value = 1000 * seconds
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


class Row(NamedTuple):
    name: str
    ours: Sequence[float]
    peer: str
    theirs: Sequence[float]
    others: str = ""

    @property
    def ratio(self):
        return statistics.mean(self.ours) / statistics.mean(self.theirs)

    def __str__(self):
        ours, theirs = (
            [milliseconds(summary(times)) for summary in (statistics.mean, statistics.median, max)]
            for times in (self.ours, self.theirs)
        )
        cells = [self.name, str(len(self.ours)), *ours, self.peer, *theirs, f"{self.ratio:.2f}", self.others]
        return "| " + " | ".join(cells) + " |"


def chart(rows):
    """A bar for each ratio, on a logarithmic scale: wins to the left of 1, losses to the right."""
    middle, per_decade, step = 620, 150, 20
    height = step * len(rows) + 60
    parts = [f'<rect width="860" height="{height}" fill="#fff"/>']
    for tick in (0.01, 0.1, 1, 10):
        x = middle + per_decade * math.log10(tick)
        parts.append(
            f'<path d="M{x} 40V{height - 10}" stroke="#ccc"/><text x="{x}" y="34" text-anchor="middle">{tick}</text>'
        )
    parts.append('<text x="10" y="18" font-weight="bold">Mean time of pysolve over the peer\'s (less is faster)</text>')
    for index, row in enumerate(rows):
        y, length = 46 + step * index, per_decade * math.log10(max(row.ratio, 0.008))
        colour = "#1a5fb4" if row.ratio <= 1 else "#c01c28"
        parts.append(
            f'<text x="10" y="{y + 11}">{html.escape(row.name)} / {row.peer}</text>'
            f'<rect x="{middle + min(0, length):.0f}" y="{y}" width="{abs(length):.0f}" height="14" fill="{colour}"/>'
            f'<text x="{middle + max(0, length) + 6:.0f}" y="{y + 11}">{row.ratio:.2f}</text>'
        )
    font = 'font-family="sans-serif" font-size="12"'
    head = f'<svg xmlns="http://www.w3.org/2000/svg" width="860" height="{height}" {font}>'
    return "\n".join([head, *parts, "</svg>\n"])
