"""The docs' examples, run as written, and what the docs must mention.

A page runs from top to bottom in a scratch folder. A block with title="NAME" is saved as that file, a python
block is executed, and in a console block each `$ command` must print what follows it, with `...` for anything.
The python blocks also pass mypy.
"""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import click
import pytest

import pybridge
from pybridge.cli import pysolve as commands

from support import PYSOLVE, ROOT, pysolve

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
MANUAL = "\n".join(page.read_text(encoding="utf-8") for page in PAGES)
BLOCK = re.compile(r'^```(\w+)(?: title="(.+?)")?\n(.*?)^```', re.MULTILINE | re.DOTALL)


def run_console(text):
    path = f"{Path(PYSOLVE).parent}{os.pathsep}{os.environ['PATH']}"
    for command, expected in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", text, re.MULTILINE):
        # The script's own work, setting up, is how this test came to run.
        result = subprocess.run(
            command.replace("scripts/run", "pysolve"),
            shell=True,
            env={**os.environ, "PATH": path},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            timeout=120,
        )
        pattern = ".*".join(re.escape(part.strip("\n")) for part in expected.split("..."))
        assert re.fullmatch(pattern, result.stdout.strip("\n"), re.DOTALL), f"$ {command}\n{result.stdout}"


@pytest.mark.parametrize("file", PAGES, ids=lambda file: file.name)
def test_a_page(file, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for folder in ("prolog", "examples"):
        (tmp_path / folder).symlink_to(ROOT / folder)
    text, names = file.read_text(encoding="utf-8"), {}
    for language, title, body in BLOCK.findall(text):
        if title:
            Path(title).write_text(body, encoding="utf-8")
        elif language == "python":
            exec(compile(body, str(file), "exec"), names)
        elif language == "console":
            run_console(body)
    links = re.findall(r'(?:\]\(|src=")(?!https:|#)([\w./-]+)', BLOCK.sub("", text))
    assert [link for link in links if not (file.parent / link).exists()] == []


def python_modules(page):
    """Each titled python block, and then the others together. Every line keeps the number that it has in the page."""
    text, together = page.read_text(encoding="utf-8"), ""
    for block in BLOCK.finditer(text):
        lines_before = text.count("\n", 0, block.start(3))
        if block[1] == "python" and block[2]:
            # The example of a new kind of puzzle belongs in a folder of pybridge/puzzles.
            yield "\n" * lines_before + block[3].replace("from ...", "from pybridge.").replace(
                "from ..", "from pybridge.puzzles."
            )
        elif block[1] == "python":
            together += "\n" * (lines_before - together.count("\n")) + block[3]
    yield together


@pytest.fixture(scope="module")
def type_errors(tmp_path_factory):
    """What mypy says of all the pages' examples, in one run."""
    folder = tmp_path_factory.mktemp("examples")
    for page in PAGES:
        for number, source in enumerate(python_modules(page)):
            (folder / f"{page.stem}-{number}.py".replace("-", "_")).write_text(source, encoding="utf-8")
    (folder / "mypy.ini").write_text(
        "[mypy]\ncheck_untyped_defs = True\n[mypy-pandas.*]\nignore_missing_imports = True\n"
    )
    command = [sys.executable, "-m", "mypy", "--follow-imports=silent", "--cache-dir", ROOT / ".mypy_cache/docs", "."]
    result = subprocess.run(
        command, cwd=folder, env={**os.environ, "MYPYPATH": str(ROOT)}, capture_output=True, text=True
    )
    assert re.search(r"checked \d+ source files|no issues found", result.stdout), result.stdout + result.stderr
    return [line for line in result.stdout.splitlines() if ": error: " in line]


@pytest.mark.parametrize("file", PAGES, ids=lambda file: file.name)
def test_a_pages_examples_pass_mypy(file, type_errors):
    assert [line for line in type_errors if re.match(rf"{file.stem.replace('-', '_')}_\d+\.py", line)] == []


def test_the_table_of_formats():
    examples = re.findall(r"^\| `(\w+)` \|.*\| `(.+)` \|$", (ROOT / "docs/formats.md").read_text(), re.MULTILINE)
    assert len(examples) > 10 and all(len(list(pybridge.read_puzzles(*example))) == 1 for example in examples)


@pytest.mark.parametrize("name", commands.list_commands(click.Context(commands)))
def test_a_command_is_documented_and_has_an_example(name):
    command = commands.get_command(click.Context(commands), name)
    assert f"pysolve {name}" in MANUAL
    options = [option.opts for option in command.params if isinstance(option, click.Option)]
    assert [names for names in options if not any(re.search(rf"[` ]{one}\b", MANUAL) for one in names)] == []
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
