"""Each folder of cases/ gives the output that its README shows."""

import shutil

import pytest
from conftest import ROOT
from transcripts import STEP, replay

CASES = sorted(path.parent for path in (ROOT / "cases").glob("*/README.md"))


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_case(case, tmp_path):
    page = case / "README.md"
    replay(page, shutil.copytree(case, tmp_path / case.name))
    assert all("VERIFIED" in shown for _, shown in STEP.findall(page.read_text()))
