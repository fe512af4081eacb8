"""The report as one HTML page, with no script and nothing to fetch."""

from __future__ import annotations

import html
from collections.abc import Sequence

from ..results import Group, Report
from .wording import figure, findings, summary, verdict, visible

_HEAD = """<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>pysolve check</title>
<style>
:root { color-scheme: light dark; --good: #17753a; --bad: #b3261e; --part: #946200; --line: #8884 }
@media (prefers-color-scheme: dark) { :root { --good: #6fd691; --bad: #ff938a; --part: #f0c05a } }
body { font: 15px/1.45 system-ui, sans-serif; max-width: 64rem; margin: 2rem auto; padding: 0 1rem }
h2, td, th { overflow-wrap: anywhere }
h3 { font-size: 1rem; margin-bottom: .4rem }
section { border-top: 2px solid var(--line); margin-top: 2rem }
table { border-collapse: collapse; margin: .5rem 0 }
td, th { border-bottom: 1px solid var(--line); padding: .25rem 1.2rem .25rem 0; text-align: left }
.figure { text-align: right; white-space: nowrap; font-variant-numeric: tabular-nums }
.good { color: var(--good) } .bad { color: var(--bad) } .part { color: var(--part) }
pre { background: #8881; border-left: 3px solid var(--line); padding: .6rem .8rem; margin: .5rem 0;
      font-size: 13px; white-space: pre-wrap; overflow-wrap: anywhere }
summary { cursor: pointer }
</style>
"""


def page(reports: Sequence[Report]) -> str:
    passed = sum(report.passed for report in reports)
    rows = [
        f'<tr><td><a href="#file-{index}">{_text(report.file)}</a>'
        f'<td class="figure {_tone(report)}">{figure(report.score)}/{figure(report.max_score)}'
        f'<td class="figure">{-report.penalty or ""}<td class="figure">{len(report.notes) or ""}'
        f"<td>{_text(summary(report))}"
        for index, report in enumerate(reports, 1)
    ]
    figures = "".join(f'<th class="figure">{title}' for title in ("Score", "Penalty", "Notes"))
    return "\n".join(
        [
            _HEAD + f"<h1>pysolve check</h1>\n<p>{passed} of {len(reports)} passed.</p>",
            f'<table id="summary"><thead><tr><th>File{figures}<th>To fix<tbody>',
            *rows,
            "</table>",
            *(_section(index, report) for index, report in enumerate(reports, 1)),
            "</html>\n",
        ]
    )


def _section(index: int, report: Report) -> str:
    parts = [f'<section id="file-{index}"><h2>{_text(report.file)}</h2>']
    total = f'<b class="{_tone(report)}">{figure(report.score)}/{figure(report.max_score)}</b>'
    if report.tests:
        rows = "".join(map(_row, report.groups()))
        opened = "" if report.passed else " open"
        parts.append(f"<details{opened}><summary>Total {total}</summary><table>{rows}</table></details>")
    else:
        parts.append(f"<p>Total {total}: no test ran.</p>")
    for title, items in findings(report).items():
        parts += [f"<h3>{title}</h3>", *(f"<pre>{html.escape(item)}</pre>" for item in items)]
    return "\n".join([*parts, "</section>"])


def _row(group: Group) -> str:
    marks = f"{figure(group.score)}/{figure(group.marks)}"
    tone = "good" if group.failure is None else "part" if group.failure.caused_by else "bad"
    return f'<tr><td>{_text(group.name)}<td class="figure">{marks}<td class="{tone}">{_text(verdict(group))}'


def _tone(report: Report) -> str:
    return "good" if report.passed else "bad"


def _text(text: str) -> str:
    return html.escape(visible(text))
