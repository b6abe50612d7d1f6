"""Replays the terminal sessions that a page shows, and compares their output with the page's.

In a `console` block, a line that starts with "$ " is a command, and the lines after it are its
output, in which ... is any text within a line. `$ cat FILE` first writes a file that is missing.
After the line `<!-- numbers vary -->`, a block's numbers come from a search and may be any.
"""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

from conftest import BIN, LEAN

BLOCK = re.compile(r"(<!-- numbers vary -->\n)?```(console|sh)\n(.*?)```", re.DOTALL)
STEP = re.compile(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)
NUMBER = r"(?:about |~)?-?\d[\d./]*(?:e[-+]\d+)?(?: \([\d.e+-]+\))?"
#: What a search may find otherwise: a hyperplane, a common point, or numbers with their noun.
FOUND = re.compile(
    r"(?<=separable by ).*|(?<=overlapping; ).*|"
    rf"(?<!exit )(?:lines? )?{NUMBER}(?:, {NUMBER})*(?: leaf| leaves)?"
)


def matches(shown, printed, numbers_vary=False):
    if numbers_vary:
        shown, printed = (re.sub(" +", " ", FOUND.sub("#", text)) for text in (shown, printed))
    return re.fullmatch(".*".join(map(re.escape, shown.split("..."))), printed) is not None


def replay(page, folder, with_scripts=False):
    """Runs a page's commands in one shell; `with_scripts`, its `sh` blocks too."""
    steps = []
    for varies, language, block in BLOCK.findall(page.read_text()):
        if language == "console":
            steps += [(command, shown, bool(varies)) for command, shown in STEP.findall(block)]
        elif with_scripts:
            steps.append((block, "", False))
    assert steps
    script = ""
    for command, shown, _ in steps:
        if name := re.fullmatch(r"cat (\S+)", command):
            script += f"[ -e {name[1]} ] || printf %s {shlex.quote(shown)} > {name[1]}\n"
        script += f"{command}\nprintf '\\0'\n"
    beside = [Path(program).parent for program in (sys.executable, LEAN) if program]
    path = ":".join(map(str, [BIN, *beside, os.environ["PATH"]]))
    result = subprocess.run(
        ["bash", "-c", script],
        cwd=folder,
        env=os.environ | {"PATH": path},
        capture_output=True,
        text=True,
        check=False,
    )
    outputs = result.stdout.split("\0")[:-1]
    for (command, shown, varies), printed in zip(steps, outputs, strict=True):
        assert matches(shown, printed, varies), f"$ {command}\n{printed}{result.stderr}"
