"""A model's last Softmax, Sigmoid or ArgMax, and which of its outputs a verdict is about."""

import math
import re
from fractions import Fraction

import numpy as np
import pytest
from conftest import RELEASED, VERDICTS
from networks import bounds, model, node, onnxruntime_outputs, pair_of_files, save, vnnlib

WEIGHTS = {"w": [[3, -1, 0.5], [1, 2, -2]]}
ENDINGS = {
    "Softmax": ([node("MatMul", "x w", "t"), node("Softmax", "t", "y")], WEIGHTS),
    "LogSoftmax": ([node("MatMul", "x w", "t"), node("LogSoftmax", "t", "y")], WEIGHTS),
    "Sigmoid": ([node("MatMul", "x w", "t"), node("Sigmoid", "t", "y")], WEIGHTS),
    "one Sigmoid": ([node("MatMul", "x w", "t"), node("Sigmoid", "t", "y")], {"w": [[3], [4]]}),
}


def floats(texts):
    return [float(Fraction(text)) for text in texts]


def test_a_property_is_about_the_first_output(hullproof):
    answer = hullproof.certified("verify", *pair_of_files("two-outputs"))
    assert answer["verdict"] == "violated" and floats(answer["counterexample"]["output"])[0] >= 5
    nodes = [node("MatMul", "x w", "t"), node("Softmax", "t", "p")]
    reverse = save(hullproof, model(nodes, {"w": [[10, 0]]}, [1, 1], outputs="p t"))
    assert (
        hullproof.certified("verify", reverse, pair_of_files("two-outputs")[1])["verdict"]
        == "holds"
    )


def test_a_label_is_no_score_unless_the_scores_are_asked_for(hullproof):
    nodes = [node("MatMul", "x w", "t"), node("ArgMax", "t", "y", axis=1)]
    network = save(hullproof, model(nodes, {"w": [[10, 0]]}, [1, 1]))
    files = (network, vnnlib(hullproof, [(0, 1)], 2, "(>= Y_0 11)"))
    assert "--scores" in hullproof.run("verify", *files, status=2).stderr
    assert "for the scores before the label" in hullproof.run("verify", *files, "--scores").stdout
    assert "--scores" in hullproof.run("audit", network, "--max-lipschitz", 11, status=2).stderr


@pytest.mark.parametrize("name", ENDINGS)
def test_eval_gives_the_files_outputs_and_the_scores_on_request(hullproof, name):
    network = save(hullproof, model(*ENDINGS[name], [1, 2]))
    inputs = np.array([[0.5, -1], [2, 0.25], [-30, 40]])
    np.save(hullproof.folder / "x.npy", inputs)
    answer = hullproof.certified("eval", network, "x.npy")
    expected = onnxruntime_outputs(hullproof, network, inputs)
    assert np.allclose([floats(row) for row in answer["outputs"]], expected, atol=1e-6)
    scores = hullproof.certified("eval", network, "x.npy", "--scores")
    assert (scores["outputs"], scores["outputs_are"]) == (answer["scores"], "scores")
    assert floats(scores["outputs"][0])[-1] == (inputs[0] @ ENDINGS[name][1]["w"])[-1]


@pytest.mark.parametrize("name", ENDINGS)
def test_audit_bounds_the_whole_file(hullproof, name):
    network = save(hullproof, model(*ENDINGS[name], [1, 2]))
    lipschitz = hullproof.certified("audit", network)["lipschitz"]
    lower, upper = bounds(lipschitz)
    pair = np.array([floats(lipschitz["pair"][side]) for side in ("first", "second")])
    inputs = np.random.default_rng(0).normal(size=(200, 2))
    outputs = onnxruntime_outputs(hullproof, network, [*inputs, *(inputs + [0.01, 0.02])])
    assert (
        np.linalg.norm(outputs[200:] - outputs[:200], axis=1).max() / math.hypot(0.01, 0.02) < upper
    )
    assert upper / 4 < lower <= upper and not np.array_equal(*pair)
    scores = hullproof.run("audit", network, "--scores").stdout
    assert "Lipschitz constant of the scores before the last" in scores


def test_a_log_softmax_stretches(hullproof):
    network = VERDICTS / "logsoftmax.onnx"
    assert "FAILED" in hullproof.run("audit", network, "--max-lipschitz", 1, status=1).stdout
    hullproof.run("audit", network, "--max-lipschitz", 2)
    hullproof.run("audit", network, "--max-lipschitz", 1, "--scores")


def test_a_counterexample_has_the_files_outputs(hullproof):
    network = save(hullproof, model(*ENDINGS["one Sigmoid"], [1, 2]))
    files = (network, vnnlib(hullproof, [(0.25, 0.25), (0, 0)], 1, "(>= Y_0 0.5)"))
    found = hullproof.certified("verify", *files, "--result", "result.txt")["counterexample"]
    probability = pytest.approx(1 / (1 + math.exp(-0.75)), rel=1e-15)
    assert floats(found["output"]) == [probability] and found["scores"] == ["0", "0.75"]
    written = re.findall(r"\(Y_(\d) (\S+?)\)", (hullproof.folder / "result.txt").read_text())
    assert [(k, float(value)) for k, value in written] == [("0", probability)]


def test_a_threshold_on_the_one_score(hullproof):
    network = save(hullproof, model(*ENDINGS["one Sigmoid"], [1, 2]))
    for threshold, verdict in (("7", "violated"), ("7.001", "holds")):
        files = (network, vnnlib(hullproof, [(0, 1), (0, 1)], 1, f"(>= Y_0 {threshold})"))
        assert hullproof.certified("verify", *files, "--scores")["verdict"] == verdict
        tie = ("check", "certificate.json", "--network", files[0], "--property", files[1])
        assert "for the scores before the last Sigmoid" in hullproof.run(*tie, "--scores").stdout


@pytest.mark.parametrize("name", ["sigmoid", "softmax"])
def test_float_runs_of_a_curve_are_not_covered(hullproof, name):
    files = pair_of_files(name)
    assert hullproof.certified("verify", *files)["verdict"] == "holds"
    result = hullproof.run("verify", *files, "--precision", "float32", "--result", "r", status=3)
    assert "can saturate" in result.stdout and "every float32 run" not in result.stdout
    assert (hullproof.folder / "r").read_text() == "unknown\n"


def test_robust_in_floats_needs_the_scores(hullproof):
    arguments = (VERDICTS / "sigmoid.onnx", VERDICTS / "sigmoid.csv", "--eps", 0.1)
    assert hullproof.certified("robust", *arguments)["robust"] == 1
    answer = hullproof.certified("robust", *arguments, "--precision", "float32", status=3)
    assert (answer["robust"], answer["undecided"]) == (0, 1)
    text = hullproof.run("robust", *arguments, "--precision", "float32", "--scores").stdout
    assert "for the scores before the last Sigmoid" in text and "1 robust" in text


def test_an_older_proof_for_float_runs_of_the_scores_settles_real_arithmetic_alone(hullproof):
    network, conditions = pair_of_files("sigmoid")
    certificate = RELEASED / "version-2" / "verify-sigmoid.json"
    text = hullproof.run(
        "check", certificate, "--network", network, "--property", conditions
    ).stdout
    assert "holds in real arithmetic." in text
