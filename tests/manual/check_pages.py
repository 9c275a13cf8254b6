#!/usr/bin/env python3
"""Does what the manual's pages show, and checks their links: check_pages.py PROGRAM PAGE...

A page runs in a fresh folder with copies of data/ and slurm/. In a `console` block, a line after
"$ " is a command, and the lines below it are its standard output. A `python` block prints the
`text` block that follows it. "..." in an output stands for any text.
"""

import contextlib
import doctest
import io
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BLOCK = re.compile(r"^```(console|python)\n(.*?)^```\n(?:\n```text\n(.*?)^```\n)?", re.M | re.S)
COMMAND = re.compile(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", re.M)


def examples(text):
    """Runs each example, and yields its code, the output that is shown, and the real one."""
    variables = {}
    for language, block, printed in BLOCK.findall(text):
        if language == "python":
            with contextlib.redirect_stdout(io.StringIO()) as output:
                exec(block, variables)
            yield block, printed, output.getvalue()
            continue
        for command, shown in COMMAND.findall(block):
            yield command, shown, subprocess.check_output(
                ["bash", "-ec", command], stdin=subprocess.DEVNULL, encoding="utf-8")


def wrong_examples(page):
    with tempfile.TemporaryDirectory() as folder:
        for name in ("data", "slurm"):
            shutil.copytree(ROOT / name, Path(folder, name))
        os.chdir(folder)
        results = list(examples(page.read_text("utf-8")))
    if not results:
        yield f"{page} has no example"
    for code, shown, real in results:
        if not doctest.OutputChecker().check_output(shown, real, doctest.ELLIPSIS):
            yield f"{page}: {code}\nshows:\n{shown}but prints:\n{real}"


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.M)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def broken_links():
    for page in [*ROOT.glob("*.md"), *ROOT.glob("d*/**/*.md")]:
        prose = re.sub(r"^```.*?^```", "", page.read_text("utf-8"), flags=re.M | re.S)
        for path, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", prose):
            target = page.parent / (path or page.name)
            if not target.exists() or anchor and anchor not in anchors(target):
                yield f"{page}: nothing is at {path}#{anchor}"


def main():
    program, *pages = (Path(argument).resolve() for argument in sys.argv[1:])
    os.environ["PATH"] = f"{program.parent}:{os.environ['PATH']}"
    faults = [*broken_links(), *(fault for page in pages for fault in wrong_examples(page))]
    return "\n".join(faults) or 0


if __name__ == "__main__":
    sys.exit(main())
