"""Following a page of the manual to the letter, in the current folder and with this Python's pysolve.

A block with title="NAME" is saved as that file, and any other python block is executed. In a console block, each
`$ command` must print what follows it, with `...` for anything. `scripts/check-install` runs this file on the guides.
"""

import os
import re
import subprocess
import sys
from pathlib import Path

BLOCK = re.compile(r'^```(\w+)(?: title="(.+?)")?\n(.*?)^```', re.MULTILINE | re.DOTALL)


def follow(page):
    names = {}
    for language, title, body in BLOCK.findall(page.read_text(encoding="utf-8")):
        if title:
            Path(title).parent.mkdir(exist_ok=True)
            Path(title).write_text(body, encoding="utf-8")
        elif language == "python":
            exec(compile(body, str(page), "exec"), names)
        elif language == "console":
            run_console(body)
        else:
            assert language == "text" or body == "scripts/test\n", f"nothing runs this example:\n{body}"


def run_console(text):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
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
        assert result.returncode == 0 or expected.strip(".\n"), f"$ {command}\n{result.stdout}"


if __name__ == "__main__":
    follow(Path(sys.argv[1]))
