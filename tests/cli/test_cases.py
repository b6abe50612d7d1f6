"""Each folder of cases/ gives the output that its README shows, where ... is any text."""

import os
import re
import shutil
import subprocess

import pytest
from conftest import BIN, ROOT

CASES = sorted(path.parent for path in (ROOT / "cases").glob("*/README.md"))


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_case(case, tmp_path):
    folder = shutil.copytree(case, tmp_path / case.name)
    (block,) = re.findall(r"```console\n(.*?)```", (case / "README.md").read_text(), re.DOTALL)
    steps = re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", block, re.MULTILINE)
    assert steps
    for command, expected in steps:
        result = subprocess.run(
            command,
            shell=True,
            cwd=folder,
            env=os.environ | {"PATH": f"{BIN}:{os.environ['PATH']}"},
            capture_output=True,
            text=True,
            check=False,
        )
        assert re.fullmatch(".*".join(map(re.escape, expected.split("..."))), result.stdout), result
        assert "VERIFIED" in expected
