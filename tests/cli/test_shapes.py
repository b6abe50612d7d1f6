"""Very many classes, very many points, and numbers of very many magnitudes."""

import json
import signal
import subprocess

import numpy as np
import pytest
from conftest import BIN
from sample_data import DATA_SAMPLES


def saved(hullproof, points, labels):
    np.save(hullproof.folder / "t.npy", np.c_[points, labels].astype(points.dtype))
    return "t.npy"


def test_many_classes_share_hyperplanes(hullproof):
    random = np.random.default_rng(0)
    labels = np.repeat(np.arange(120), 3)
    points = random.integers(-40, 40, (120, 3))[labels] + random.integers(-9, 9, (360, 3))
    answer = hullproof.certified("separate", saved(hullproof, points, labels))
    claims = json.loads((hullproof.folder / "certificate.json").read_text())["claims"]
    proved = {
        (claim["first"]["classes"], second): claim["kind"] == "separation"
        for claim in claims
        for second in claim["second"]["classes"].split()
    }
    assert len(claims) < len(proved) / 4 and len(proved) == len(answer["results"]) == 7140
    assert not all(proved.values())
    for result in answer["results"]:
        assert proved[result["first"], result["second"]] == (result["verdict"] == "separable")
        if plane := result.get("hyperplane"):
            values = points @ np.array(plane["weights"], int) + int(plane["bias"])
            first, second = (values[labels == int(result[side])] for side in ("first", "second"))
            assert first.min() > 0 > second.max()


@pytest.mark.parametrize("reach", [32, 33, 2**31])
def test_many_points_are_packed(hullproof, reach):
    points = np.random.default_rng(0).integers(-reach, reach, (500_000, 1))
    points[:2, 0] = -reach, reach - 1
    table = saved(hullproof, points, points[:, 0] > 0)
    assert hullproof.certified("separate", table)["results"][0]["verdict"] == "separable"
    packed = json.loads((hullproof.folder / "certificate.json").read_text())["points"]["packed"]
    assert packed["digits"] == {32: 1, 33: 2, 2**31: 6}[reach]
    hullproof.run("check", "certificate.json", "--data", table)


def test_confident_probabilities_are_decomposed(hullproof):
    random = np.random.default_rng(0)
    points = np.exp(random.normal(size=(200, 40)) * 10)
    points = np.maximum(points / points.sum(1)[:, None], 1e-40).astype("f4")
    table = saved(hullproof, points, random.integers(2, size=200))
    assert hullproof.certified("decompose", table)["verdict"] == "decomposed"


def test_the_checker_takes_threads(hullproof):
    hullproof.write("c.json", json.dumps(DATA_SAMPLES["errors"]))
    for arguments in ["--threads", 1, "c.json"], ["c.json", "--threads=3"]:
        assert hullproof.run(*arguments, program="hullproof-check").stdout.endswith("VERIFIED\n")
    for arguments in (
        ["--threads", 0, "c.json"],
        ["c.json", "--threads"],
        ["--threads=2x", "c.json"],
    ):
        assert "Usage" in hullproof.run(*arguments, program="hullproof-check", status=2).stderr


def test_a_long_run_writes_progress_to_a_log():
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen([BIN / "hullproof", "separate", "-"], text=True, **pipes) as waiting:
        line = waiting.stderr.readline()
        waiting.send_signal(signal.SIGKILL)
    assert line.startswith("hullproof: after 1") and line.endswith(" s: working\n")
