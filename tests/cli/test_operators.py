"""Every operator against onnxruntime and against the ONNX standard's own tests."""

import json
import os
import re
import subprocess
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from itertools import compress
from pathlib import Path

import numpy as np
from conftest import BIN, ROOT
from networks import peer_python

#: The manual's tables, so that an operator which is listed there is tested here.
NODES = (ROOT / "docs" / "networks.md").read_text().partition("### ONNX")[2].partition("\n###")[0]
LISTED = {
    name
    for cell in re.findall(r"^\| ([\w, ]+) \|", NODES, re.MULTILINE)
    for name in cell.split(", ")
    if name.isalpha() and name != "Nodes"
}
CLASSICAL = {
    *("ArrayFeatureExtractor", "Binarizer", "Imputer", "LinearClassifier", "LinearRegressor"),
    *("Normalizer", "OneHotEncoder", "Scaler", "SVMClassifier"),
}


def peer_models(hullproof, *arguments, script="peer_models.py"):
    script = Path(__file__).with_name(script)
    subprocess.run([peer_python(), script, hullproof.folder, *map(str, arguments)], check=True)
    return sorted(path.stem for path in hullproof.folder.glob("*.onnx"))


def share_of_bound(hullproof, name):
    """Requires that the run passes, and gives the worst output's bound over the largest output."""
    files = (f"{name}.onnx", f"{name}.x.npy", f"{name}.y.npy")
    answer = json.loads(hullproof.run("compare", *files, "--precision", "float32", "--json").stdout)
    return float(answer["worst"]["bound"]) / max(
        np.abs(np.load(hullproof.folder / files[2])).max(), 0.1
    )


def test_random_graphs_agree_with_onnxruntime(hullproof):
    count = int(os.environ.get("HULLPROOF_GRAPHS", "114"))
    names = peer_models(hullproof, "random", count)
    assert len(names) == count
    for name in names:
        assert share_of_bound(hullproof, name) < 1e-2, name
        # `compare` runs the file's steps, and `eval` the folded graph.
        assert_near(evaluated(hullproof, name), hullproof, name)


def test_random_graphs_of_curves_agree_with_onnxruntime(hullproof):
    count = int(os.environ.get("HULLPROOF_GRAPHS", "183"))
    names = peer_models(hullproof, "values", count, script="peer_curves.py")
    assert len(names) == count
    for name in names:
        assert_near(evaluated(hullproof, name), hullproof, name)


def evaluated(hullproof, name):
    arguments = [BIN / "hullproof", "eval", f"{name}.onnx", f"{name}.x.npy", "--json"]
    return subprocess.run(
        arguments, cwd=hullproof.folder, capture_output=True, text=True, check=False
    )


def assert_near(result, hullproof, name):
    assert result.returncode == 0, (name, result.stderr)
    found = np.array(
        [[float(Fraction(y)) for y in row] for row in json.loads(result.stdout)["outputs"]]
    )
    wanted = np.load(hullproof.folder / f"{name}.y.npy")
    assert found.shape == wanted.shape, name
    assert np.allclose(found, wanted, rtol=1e-3, atol=1e-4), name


#: Why a backend test may be refused.
REASONS = (
    "training mode",
    "not a constant",
    "does not depend on the input",
    "output that is read",
    "overflows the integer type",
    "does not hold integers",
    "its input is empty",
    "how a computed constant is rounded",
    "batch_dims must be 0",
    "the reduction ",
    "runtimes differ on a scale",
    "its antialias",
    "its crop",
    "its keep_aspect_ratio_policy",
    "log of 0",
    "outside the domain of log",
)
#: Its example lies exactly on a jump of the rounding, which floats miss.
ON_A_JUMP = "-test_dynamicquantizelinear-"


def test_backend_tests_are_read_right_or_refused(hullproof):
    def is_read(name):
        result = evaluated(hullproof, name)
        if batch := re.search(r"of length (\d+), is a batch", result.stderr):
            for path in (hullproof.folder / f"{name}.{side}.npy" for side in "xy"):
                np.save(path, np.load(path).reshape(int(batch[1]), -1))
            result = evaluated(hullproof, name)
        if result.returncode == 2 and any(reason in result.stderr for reason in REASONS):
            return False
        if ON_A_JUMP in name or (name.startswith("ArgMax") and "before the label" in result.stdout):
            return False
        assert_near(result, hullproof, name)
        return True

    names = peer_models(hullproof, "backend", *LISTED - CLASSICAL)
    with ThreadPoolExecutor(2) as pool:
        read = list(compress(names, pool.map(is_read, names)))
    assert len(read) > 0.8 * len(names) > 600
    # The tests of a cast all hold NaN, which no network does. GlobalLpPool has no test there.
    untested = CLASSICAL | {"Cast", "CastLike", "GlobalLpPool"}
    assert LISTED - {name.split("-")[0] for name in read} == untested


def test_real_models_agree_with_onnxruntime(hullproof, real_data):
    paths = sorted([*real_data.glob("exports/*.onnx"), *real_data.glob("properties/*/*.onnx.gz")])
    paths.append(real_data / "networks" / "KJ_TinyTaxiNet.onnx")
    if "HULLPROOF_ALL_MODELS" not in os.environ:
        alike = [path for path in paths if path.parent.name in ("acasxu", "linearize")]
        paths = [path for path in paths if path not in alike] + alike[::11]
    names = peer_models(hullproof, "files", *paths)
    assert len(names) == len(paths) > 30
    for name in names:
        assert share_of_bound(hullproof, name) < 1e-2, name


def test_real_models_with_curves_agree_with_onnxruntime(hullproof, real_data):
    patterns = ["models/*-mlp.onnx", "faults/operators/int8-*.onnx"]
    patterns += [
        f"competition/{name}*.onnx.gz"
        for name in ("shift/", "sigmoid/", "lyapunov/", "power-flow/14_", "systems/mscn")
    ]
    patterns += ["competition/transformer/pgd*.onnx.gz", "competition/binary/3_30*.onnx.gz"]
    paths = [path for pattern in patterns for path in real_data.glob(pattern)]
    names = peer_models(hullproof, "files", *paths)
    assert len(names) == len(paths) > 15
    for name in names:
        assert_near(evaluated(hullproof, name), hullproof, name)
