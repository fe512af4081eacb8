"""The manual's examples and links, and what it must mention."""

import os
import re
import shlex
import subprocess
import sys

import click
import pytest

import pybridge
from pybridge.cli import pysolve as commands

from support import ROOT, pysolve
from support.manual import BLOCK, follow

GUIDES = [ROOT / f"docs/{name}.md" for name in ("student", "comecar", "teacher", "python", "puzzles")]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]


def text_of(*pages):
    return "\n".join(page.read_text(encoding="utf-8") for page in pages)


def name_of(page):
    return page.stem


MANUAL = text_of(*PAGES)
REFERENCE = text_of(*ROOT.glob("docs/reference/*.md"))


# Each command on a page starts a Python, so most pages run only with --full.
QUICK_PAGES = ("README", "python", "bridge", "why", "hints")


@pytest.mark.parametrize(
    "page",
    [page if page.stem in QUICK_PAGES else pytest.param(page, marks=pytest.mark.slow) for page in PAGES],
    ids=name_of,
)
def test_a_page(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    if page not in GUIDES:  # a guide must work without a clone
        (tmp_path / "prolog").symlink_to(ROOT / "prolog")
    follow(page)


def anchors(page):
    """As GitHub makes them from the headings."""
    headings = re.findall(r"^#+ (.*)", BLOCK.sub("", text_of(page)), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=name_of)
def test_every_link_resolves(page):
    for path, anchor in re.findall(r"\]\((?!https:)([^#)]*)#?([^)]*)\)", BLOCK.sub("", text_of(page))):
        target = page.parent / path if path else page
        assert target.exists() and (not anchor or anchor in anchors(target)), f"{path}#{anchor}"


def test_the_readme_leads_to_every_page():
    assert [page for page in PAGES[1:] if f"({page.relative_to(ROOT).as_posix()})" not in text_of(PAGES[0])] == []


def test_the_portuguese_guide_has_the_same_examples_and_links():
    english, portuguese = map(text_of, GUIDES[:2])
    assert BLOCK.findall(portuguese) == BLOCK.findall(english)
    assert re.findall(r"\]\(.*?\)", portuguese) == re.findall(r"\]\(.*?\)", english)


def test_the_manual_stays_short():
    assert len(MANUAL.split()) < 18_000
    assert [page.name for page in GUIDES if len(text_of(page).split()) >= 1200] == []


def python_modules(page):
    """Each titled python block, and then the others together. Every line keeps the number that it has in the page."""
    text, together = text_of(page), ""
    for block in BLOCK.finditer(text):
        lines_before = text.count("\n", 0, block.start(3))
        if block[1] == "python" and block[2]:
            yield "\n" * lines_before + block[3]
        elif block[1] == "python":
            together += "\n" * (lines_before - together.count("\n")) + block[3]
    yield together


@pytest.mark.slow
def test_the_examples_pass_mypy(tmp_path):
    for page in PAGES:
        for number, source in enumerate(python_modules(page)):
            (tmp_path / f"{page.stem}_{number}.py").write_text(source, encoding="utf-8")
    options = ["--check-untyped-defs", "--follow-imports=silent", "--cache-dir", ROOT / ".mypy_cache/docs"]
    examples = [ROOT / "examples/service/service.py", ROOT / "examples/futoshiki/kind.py"]
    result = subprocess.run(
        [sys.executable, "-m", "mypy", *options, ".", *examples],
        cwd=tmp_path,
        env={**os.environ, "MYPYPATH": str(ROOT)},
        capture_output=True,
        text=True,
    )
    assert result.returncode == 0, result.stdout + result.stderr


def test_the_table_of_formats():
    examples = re.findall(r"^\| `(\w+)` \|.*\| `(.+)` \|$", text_of(ROOT / "docs/reference/formats.md"), re.MULTILINE)
    assert len(examples) > 10 and all(len(list(pybridge.read_puzzles(*example))) == 1 for example in examples)


def missing_options(shown_help):
    """The options that a `--help` lists, and that the reference does not show as code."""
    listed = " ".join(re.findall(r"^  (-\S+(?: \S+)*)", shown_help, re.MULTILINE))
    options = re.findall(r"(?<![\w-])--?[a-z][\w-]*", listed)
    assert options
    return [option for option in options if not re.search(rf"`{option}[` =]", REFERENCE)]


COMMANDS = commands.list_commands(click.Context(commands))


@pytest.mark.parametrize("command", ["", *COMMANDS, "assignment new", "assignment audit", "assignment export"])
def test_a_command_and_its_options_are_in_the_reference(command):
    assert f"pysolve {command}" in REFERENCE
    assert missing_options(pysolve(*command.split(), "--help").stdout) == []


def test_the_plugins_options_are_in_the_reference(pytester):
    shown = [line for line in pytester.runpytest("--help").outlines if line.startswith("  --prolog")]
    assert missing_options("\n".join(shown)) == []


@pytest.mark.parametrize("name", COMMANDS)
def test_a_commands_help_has_an_example(name):
    example = re.search(rf"Examples?:\n\s+(pysolve {name}.*)", pysolve(name, "--help").stdout)[1]
    if name not in ("check", "mark", "report", "assignment", "play", "web"):  # these need a file, or run until stopped
        assert pysolve(*shlex.split(example)[1:]).returncode == (name == "explain")


CODE = "\n".join([*re.findall(r"`([^`\n]+)`", BLOCK.sub("", MANUAL)), *re.findall(r"from pybridge import .*", MANUAL)])
RELEASED_NAMES = """
    ConversionError LoadError LoadMessage Prolog PrologError PrologExit PrologNotFound PrologResourceError PrologTimeout
    PuzzleError String Term Var count course explain generate read_puzzles solutions solve solve_many verify
"""


def is_documented(name):
    """Whether the docs import the name, or show it as code on its own or as a call."""
    return bool(re.search(rf"^(?:pybridge\.)?{name}(?:\(|$)|^from pybridge import .*\b{name}\b", CODE, re.MULTILINE))


def test_every_public_name_is_documented():
    assert [name for name in pybridge.__all__ if not is_documented(name)] == []
    assert not any(map(is_documented, ("Prolo", "olve", "Puzzle")))


def test_the_released_names_are_still_there():
    assert [
        name for name in RELEASED_NAMES.split() if name not in pybridge.__all__ or not getattr(pybridge, name)
    ] == []
