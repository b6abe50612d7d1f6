"""The installed R package, from outside the checkout and beside detectseparation. .ci/r runs it."""

import os
import re
import subprocess
from pathlib import Path

import pytest

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
DATA = Path(os.environ.get("HULLPROOF_DATA", ROOT.parent / "shared" / "data"))


def output(*command, folder):
    ran = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    assert ran.returncode == 0, ran.stderr
    return ran.stdout


def answers(rscript, package, method, folder):
    lines = output(rscript, HERE / "models.R", package, method, folder=folder).splitlines()
    rows = (line.split("\t") for line in lines)
    return {row[0]: (row[1], dict(pair.split("=") for pair in row[2:])) for row in rows}


def test_models_against_detectseparation(tmp_path):
    ours = answers("Rscript", "hullproof", "separation", tmp_path)
    peer = os.environ["HULLPROOF_RSCRIPT"]
    theirs = answers(peer, "detectseparation", "detect_separation", tmp_path)
    # It reads all estimates off one direction, which can be 0 in one that diverges.
    allowed = {
        "finite": {"0"},
        "aliased": {"NA"},
        "+inf": {"Inf", "0"},
        "-inf": {"-Inf", "0"},
        "infinite": {"Inf", "-Inf", "0"},
    }
    assert len(ours) == 150 and {outcome for outcome, _ in ours.values()} == {"TRUE", "FALSE"}
    for model, (outcome, estimates) in ours.items():
        assert (outcome, list(estimates)) == (theirs[model][0], list(theirs[model][1])), model
        for name, estimate in estimates.items():
            assert theirs[model][1][name] in allowed[estimate], (model, name)


def test_the_endometrial_data(tmp_path):
    if not (table := DATA / "regression" / "endometrial.csv").exists():
        pytest.skip("HULLPROOF_DATA has no endometrial.csv")
    call = "glm(HG ~ ., binomial, read.csv(commandArgs(TRUE)), method = hullproof::separation)"
    said = output("Rscript", "-e", f"cat(coef({call}))", table, folder=tmp_path)
    assert said == "0 Inf 0 0"


def test_the_manual_shows_real_output(tmp_path):
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    blocks = re.findall(r"```r\n(.*?)```", (ROOT / "docs" / "r.md").read_text(), re.DOTALL)
    lines = "".join(blocks).splitlines()
    (tmp_path / "page.R").write_text("".join(f"{one[2:]}\n" for one in lines if one[0] == ">"))
    printed = output("Rscript", "page.R", folder=tmp_path).splitlines()
    assert [one.rstrip() for one in printed if one] == [one for one in lines if one[0] != ">"]


def test_the_version_is_the_program_s(tmp_path):
    said = output("Rscript", "-e", "cat(format(packageVersion('hullproof')))", folder=tmp_path)
    assert said == (ROOT / "checkers" / "VERSION").read_text().strip()
