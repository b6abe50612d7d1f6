"""The tutorials run as they are written, and the manual's links lead somewhere."""

import os
import re
import subprocess
import sys
from pathlib import Path

from conftest import BIN, ROOT


def test_the_tutorials_run(tmp_path):
    for name in "cases", "examples":
        (tmp_path / name).symlink_to(ROOT / name)
    (tmp_path / "build").mkdir()
    (tmp_path / "build" / "bin").symlink_to(BIN)
    script = "".join(
        re.findall(r"```sh\n(.*?)```", (ROOT / "docs" / "tutorials.md").read_text(), re.DOTALL)
    )
    path = f"{Path(sys.executable).parent}:{os.environ['PATH']}"
    result = subprocess.run(
        ["bash", "-e", "-c", script],
        cwd=tmp_path,
        env=os.environ | {"PATH": path},
        capture_output=True,
        text=True,
        check=False,
    )
    assert result.returncode == 0, result.stdout + result.stderr
    assert result.stdout.count("counterexample to") == 2
    assert re.findall(r"^exit \d+", result.stdout, re.MULTILINE) == ["exit 1"] * 3


def test_links():
    for page in [ROOT / "README.md", *ROOT.glob("docs/*.md"), *ROOT.glob("cases/*/README.md")]:
        for target in re.findall(r"\]\(([^)#:]+)[#)]", page.read_text()):
            assert (page.parent / target).exists(), f"{page.name}: {target}"


def test_the_man_page_has_every_command(hullproof):
    listing = hullproof.run("--help").stdout.partition("Subcommands:")[2]
    documented = re.findall(
        r"^\.BI (\w+) ", (ROOT / "docs" / "hullproof.1").read_text(), re.MULTILINE
    )
    assert sorted(documented) == sorted(re.findall(r"^  (\w+)", listing, re.MULTILINE))
