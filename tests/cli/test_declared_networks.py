"""Properties about several inputs and outputs, hidden values, labels and all rows of a batch."""

import json
import subprocess
from fractions import Fraction

import pytest
from conftest import BIN
from networks import model, node, save, vnnlib
from onnx import TensorProto, helper


def two_by_two(hullproof):
    """h = max(0, x − b), y = h₀ + h₁ and z = 2h."""
    nodes = [node("Sub", "x b", "d"), node("Relu", "d", "h")]
    nodes += [node("MatMul", "h w", "y"), node("Mul", "h two", "z")]
    proto = model(nodes, {"w": [[1], [1]], "two": 2}, ["n", 2], outputs="y z")
    proto.graph.input.append(helper.make_tensor_value_info("b", TensorProto.FLOAT, ["n", 1]))
    return save(hullproof, proto)


INPUTS = "(declare-input X float32 [1,2]) (declare-input B float32 [1,1])"
HIDDEN = '(declare-hidden D float32 [1,2] "d")'
OUTPUTS = "(declare-output Y float32 [1,1]) (declare-output Z float32 [1,2])"
BOX = "(assert (and (<= 0 X[0,0] 1) (<= 0 X[0,1] 2) (<= 0.5 B[0,0] 3)))"


def query(hullproof, tensors, condition):
    text = f"(vnnlib-version <2.0>)\n(declare-network f {tensors})\n{BOX}\n(assert {condition})"
    return hullproof.write("property.vnnlib", text)


def verdict(hullproof, network, path, *options):
    """After `check` has tied the certificate to both files."""
    answer = hullproof.certified("verify", network, path, *options)
    files = "--network", network, "--property", path
    words = "holds" if answer["verdict"] == "holds" else "is violated"
    assert f".vnnlib {words}" in hullproof.run("check", "certificate.json", *files).stdout
    return answer["verdict"]


@pytest.mark.parametrize(
    ("tensors", "term", "largest"),
    [
        (INPUTS + OUTPUTS, "(- Z[0,1] Y[0,0])", 1.5),
        (INPUTS + HIDDEN + OUTPUTS, "(- Y[0,0] D[0,0])", 3),
        (INPUTS + OUTPUTS + HIDDEN, "(+ Z[0,0] D[0,1] B[0,0])", 3),
    ],
)
def test_several_tensors(hullproof, tensors, term, largest):
    network = two_by_two(hullproof)
    for gap, wanted in (0.125, "holds"), (-0.125, "violated"):
        path = query(hullproof, tensors, f"(>= {term} {largest + gap})")
        assert verdict(hullproof, network, path) == wanted


def test_a_result_lists_every_tensor(hullproof):
    path = query(hullproof, INPUTS + HIDDEN + OUTPUTS, "(>= Y[0,0] 2)")
    hullproof.run("verify", two_by_two(hullproof), path, "--result", "result.txt")
    assert (hullproof.folder / "result.txt").read_text().splitlines() == [
        *("sat", "X float32 [1,2]", "1", "2", "B float32 [1,1]", "0.5"),
        *("D float32 [1,2]", "0.5", "1.5", "Y float32 [1,1]", "2", "Z float32 [1,2]", "1", "3"),
    ]


def test_a_certificate_about_one_hidden_value_is_not_about_another(hullproof):
    network = two_by_two(hullproof)
    tensors = INPUTS + HIDDEN + OUTPUTS
    hullproof.certified(
        "verify", network, query(hullproof, tensors.replace('"d"', '"h"'), "(<= D[0,0] -1)")
    )
    files = "--network", network, "--property", query(hullproof, tensors, "(<= D[0,0] -1)")
    assert (
        "not about net.onnx" in hullproof.run("check", "certificate.json", *files, status=1).stdout
    )


@pytest.mark.parametrize(
    ("tensors", "message"),
    [
        (INPUTS + HIDDEN.replace('"d"', '"e"') + OUTPUTS, 'has no value "e"'),
        (INPUTS + HIDDEN.replace(' "d"', "") + OUTPUTS, "its ONNX name"),
        (INPUTS + HIDDEN.replace("[1,2]", "[1,3]") + OUTPUTS, "does not match the network"),
        (INPUTS + HIDDEN.replace("32", "64") + OUTPUTS, "the types differ"),
        (INPUTS + "(declare-output Y float32 [1,1])", "one output, and the network has 2"),
        (
            INPUTS + "(declare-output Z float32 [1,2]) (declare-output Y float32 [1,1])",
            "shapes differ",
        ),
        (INPUTS + OUTPUTS.replace("Z", "B"), '"B" is declared twice'),
    ],
)
def test_declarations_that_are_not_the_models(hullproof, tensors, message):
    path = query(hullproof, tensors, "(>= Y[0,0] 9)")
    assert message in hullproof.run("verify", two_by_two(hullproof), path, status=2).stderr


@pytest.mark.parametrize(("outputs", "largest"), [(1, 2), (3, 3)])
def test_version_1_counts_the_first_output_or_all(hullproof, outputs, largest):
    network = two_by_two(hullproof)
    for relation, wanted in (">", "holds"), (">=", "violated"):
        condition = f"({relation} Y_{outputs - 1} {largest})"
        path = vnnlib(hullproof, [(0, 1), (0, 2), (0.5, 3)], outputs, condition)
        assert verdict(hullproof, network, path) == wanted


def test_all_rows_of_a_batch(hullproof):
    """Each row has its own Softmax."""
    network = save(hullproof, model([node("Softmax", "x", "y")], {}, [2, 2]))
    box = [(0, 0), (0, 0), (5, 5), (5, 7)]
    for bound, wanted in (0.39, "holds"), (0.37, "violated"):
        path = vnnlib(hullproof, box, 4, f"(>= (- Y_3 Y_0) {bound})")
        assert verdict(hullproof, network, path) == wanted
    assert "hidden value" in hullproof.run("verify", network, path, "--scores", status=2).stderr


@pytest.mark.parametrize(
    "condition", ["(>= Y_0 2)", "(> Y_0 1)", "(< (* -3 Y_0) -3.5)", "(= Y_0 2)"]
)
def test_a_label_is_a_number(hullproof, condition):
    network = save(hullproof, model([node("ArgMax", "x", "y", axis=1)], {}, [1, 3]))
    for most, wanted in (0.75, "holds"), (1.25, "violated"):
        path = vnnlib(hullproof, [(0, 2), (1, 2), (0, most)], 1, condition)
        assert verdict(hullproof, network, path) == wanted


@pytest.mark.parametrize(
    ("ending", "width", "largest"),
    [
        ("Sigmoid", 1, 0.880797),
        ("Sigmoid", 2, 0.880797),
        ("Softmax", 3, 0.786986),
        ("LogSoftmax", 3, -0.239545),
    ],
)
def test_a_threshold_on_a_probability(hullproof, ending, width, largest):
    network = save(hullproof, model([node(ending, "x", "y")], {}, [1, width]))
    box = [*[(0, 1)] * (width - 1), (0, 2)]
    for gap, wanted in (1e-3, "holds"), (-1e-3, "violated"):
        path = vnnlib(hullproof, box, width, f"(>= Y_{width - 1} {largest + gap})")
        assert verdict(hullproof, network, path) == wanted
    found = hullproof.answer("verify", network, path)["counterexample"]
    assert len(found["output"]) == width
    assert largest - 1e-3 <= Fraction(found["output"][-1]) <= largest + 1e-6


def test_the_reports_of_other_verifiers_users(real_data):
    folder = real_data / "faults" / "operators"
    for name, case in json.loads((folder / "expected.json").read_text()).items():
        command = [BIN / "hullproof", *case["args"], "--json"]
        result = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
        assert result.returncode == case["exit"], (name, result.stderr)
        if "verdict" in case:
            assert json.loads(result.stdout)["verdict"] == case["verdict"], name
        else:
            assert case["stderr_excludes"] not in result.stderr
