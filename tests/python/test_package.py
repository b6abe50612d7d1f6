"""The Python package, as it is imported from the build folder or from an installation."""

import json
import math
import os
import pickle
import signal
import threading
import time
from decimal import Decimal
from fractions import Fraction
from pathlib import Path

import hullproof
import numpy as np
import pytest
from hullproof import testing
from scipy import sparse
from sklearn.datasets import load_digits

FAULTS = Path(__file__).parents[1] / "inputs" / "faults"
VERDICTS = FAULTS.with_name("verdicts")
XOR = [[0, 0], [1, 1], [0, 1], [1, 0]], ["even", "even", "odd", "odd"]
ABSOLUTE = [[[3], [-3]], [[1, 1]]]


def test_digits_are_proved_and_checked(tmp_path):
    points, labels = load_digits(return_X_y=True)
    proof = hullproof.prove(points, labels)
    proof.save(tmp_path / "digits.json.gz")
    assert (proof.verdict, proof.theorem, proof.classes) == ("separated", 5, tuple(range(10)))
    assert (
        hullproof.check(tmp_path / "digits.json.gz") == hullproof.check(proof) == proof.statements
    )
    assert [row.index(max(row)) for row in proof.network(points[:50])] == list(labels[:50])


def test_a_changed_certificate_is_rejected(tmp_path):
    path = tmp_path / "xor.json"
    hullproof.prove(*XOR).save(path)
    path.write_text(path.read_text().replace('"1 1"', '"0 1"', 1))
    with pytest.raises(hullproof.Rejected):
        hullproof.check(path)


@pytest.mark.parametrize(
    ("points", "gap"),
    [
        (np.array([[2**62], [2**62 + 1]]), 1),
        (np.array([[2**64 - 2], [2**64 - 1]], dtype=np.uint64), 1),
        (np.array([[0], [0.1]], dtype=np.float32), Fraction(13421773, 2**27)),
        (np.array([[0], [0.1]], dtype=">f2"), Fraction(819, 2**13)),
        (
            np.array([[1], [1 + np.finfo(np.longdouble).eps]]),
            Fraction(2) ** -np.finfo(np.longdouble).nmant,
        ),
        (np.array([[[False]], [[True]]]), 1),
        ([np.array([0.0]), np.array([0.1])], Fraction(0.1)),
        ([[np.int8(0)], [np.float32(0.5)]], Fraction(1, 2)),
        ([["0.1"], [Decimal("0.3")]], Fraction(1, 5)),
        ([(Fraction(1, 3),), (10**5000,)], 10**5000 - Fraction(1, 3)),
    ],
    ids=lambda value: type(value).__name__,
)
def test_numbers_arrive_exactly(points, gap):
    (finding,) = hullproof.separate(points, [0, 1], margin=True).results
    assert finding.margin_squared == (gap**2, gap**2)


def test_findings_carry_their_evidence():
    found = hullproof.separate([[0], [1], [4]], np.array([10, 2, 7]), one_vs_rest=True)
    middle, right, _ = found.results
    assert found.separable is False
    assert (middle.first, middle.second) == (2, None)
    assert middle.common_point == ({1: 1}, {0: Fraction(3, 4), 2: Fraction(1, 4)})
    (weight,), bias = right.hyperplane
    assert weight + bias < 0 < 4 * weight + bias
    assert hullproof.separate([[0], [1], [4]], "abc", classes="ca").results[0].first == "c"


def test_bounds_on_errors():
    line = [[9], [1], [2], [3], [4], [5], [7], [8]], "cbbabbaa"
    (finding,) = hullproof.separate(*line, classes="ab", errors=True).results
    lower, upper, ((weight,), bias), wrong = finding.errors
    assert (lower, upper, wrong) == (1, 1, [3]) and 5 * weight + bias < 0 < 7 * weight + bias
    assert hullproof.separate(*line, classes="ab").results[0].errors is None
    flattening = [([[1]], [-2]), [[1]]]
    layers = hullproof.probe(flattening, [[-2], [-1], [0], [1], [5]], "aabbb", errors=True).layers
    assert layers[0].results[0].errors is None and layers[1].results[0].errors[:2] == (2, 2)


def test_logistic():
    table = [[1, 0, 2], [2, 0, 4], [3, 0, 6], [4, 0, 8], [2, 1, 4], [5, 1, 10]]
    found = hullproof.logistic(table, [0, 1, 0, 1, 1, 1], names=["dose", "marker", "twice"])
    assert not found and (found.verdict, found.perfectly_predicted) == ("quasi-complete", [4, 5])
    assert found.coefficients == [
        ("(Intercept)", 1, "finite", []),
        ("dose", 1, "finite", []),
        ("marker", 1, "+inf", []),
        ("twice", 1, "aliased", ["dose"]),
    ]
    turned = hullproof.logistic([[-1], [2]], [0, 1], intercept=False, baseline=1)
    assert (turned.baseline, turned.coefficients) == (1, [("x1", 0, "-inf", [])])
    assert hullproof.logistic(*XOR)
    with pytest.raises(hullproof.InputError):
        hullproof.logistic(*XOR, names=["one"])


def test_sparse_matrices_stay_sparse():
    def xor(width):
        places = [1, 1, 1, 2, 3], [width - 1, 0, 0, width - 1, 0]
        return sparse.coo_matrix(([0.5, 1, 2, 0.5, 3], places), (4, width))

    half = Fraction(1, 2)
    for width in 2, 2**31:
        (finding,) = hullproof.separate(xor(width), XOR[1]).results
        assert finding.common_point == ({0: half, 1: half}, {2: half, 3: half})
    errors = hullproof.separate(xor(10**5), XOR[1], errors=True).results[0].errors
    assert errors[:2] == (1, 1) and len(errors.hyperplane.weights) == 10**5
    assert hullproof.separate(sparse.csr_matrix((2, 10**6)), "ab").separable is False


def test_a_cascade_on_its_hulls():
    proof = hullproof.prove(*XOR, hulls=True)
    assert proof and proof.on_hulls and "the hulls of 3 sets" in proof.statements[-1]
    assert hullproof.prove(*XOR).on_hulls is None


def test_decompositions_and_orthogonal_cascades(tmp_path):
    smallest = hullproof.decompose(*XOR, minimal=True)
    assert (len(smallest.parts), smallest.lower_bound, smallest.category) == (
        3,
        3,
        "convexly-separable",
    )
    assert hullproof.prove([[1], [1]], "ab").shared_points == [(0, 1)]
    proof = hullproof.prove([[0], [1], [2], [3]], "abab", orthogonal=True)
    assert (proof.theorem, proof.distance_squared) == (11, (Fraction(1, 4), 1))
    proof.network.export(tmp_path / "net.onnx", "float32")
    for network in tmp_path / "net.onnx", proof.network.layers:
        assert hullproof.assert_orthogonal(network).distance_squared == (Fraction(1, 4), 1)


@pytest.mark.parametrize(
    ("points", "labels", "message"),
    [
        (np.array([[0], [np.nan]]), "ab", "(?i)nan"),
        ([[0], [float("inf")]], "ab", "not a finite number"),
        ([[0], [1, 2]], "ab", "row 1 has 2 numbers"),
        ([0, 1], "ab", "one row for each point"),
        ([], [], "one row for each point"),
        ([[0], [1]], "abc", "2 points but 3 labels"),
        ([[0], [1]], "aa", "two classes are needed"),
        ([[0], [1]], [1, "1"], "the same text"),
        ([[0], [1]], [[0], [1]], "cannot be a label"),
    ],
)
def test_bad_points(points, labels, message):
    with pytest.raises(hullproof.InputError, match=message):
        hullproof.prove(points, labels)


def test_assertions_show_their_counterexamples():
    hullproof.assert_overlapping(*XOR)
    with pytest.raises(AssertionError, match=r"1/2 \* row 0 \+ 1/2 \* row 1 == 1/2 \* row 2"):
        hullproof.assert_separable(*XOR)
    hullproof.assert_lipschitz(ABSOLUTE, "3.001")
    with pytest.raises(AssertionError, match="the inputs .* grows by the factor 9"):
        hullproof.assert_lipschitz(ABSOLUTE, 2.999)
    hullproof.assert_injective(ABSOLUTE)
    with pytest.raises(AssertionError, match="to one image"):
        hullproof.assert_injective([[[1]], [[1]]])
    with pytest.raises(AssertionError, match="= 64"):
        hullproof.assert_orthogonal(ABSOLUTE)


def test_a_float32_run_passes_and_a_dropped_bias_fails():
    random = np.random.default_rng(0)
    first, bias, second, inputs = (
        random.normal(size=shape).astype(np.float32) for shape in [(8, 4), 8, (3, 8), (20, 4)]
    )
    network = [(first, bias), second]
    hullproof.assert_outputs(
        network, inputs, np.maximum(inputs @ first.T + bias, 0) @ second.T, "float32"
    )
    with pytest.raises(AssertionError, match="float32 explains"):
        hullproof.assert_outputs(
            network, inputs, np.maximum(inputs @ first.T, 0) @ second.T, "float32"
        )


def test_a_long_call_lets_threads_run_and_answers_ctrl_c():
    points = np.random.default_rng(0).integers(10**4, size=(200, 2))
    # A shell's background job starts with the signal ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Timer(0.3, os.kill, [os.getpid(), signal.SIGINT]).start()
    deadline = time.monotonic() + 60
    with pytest.raises(KeyboardInterrupt):
        hullproof.decompose(points, [0, 1] * 100, minimal=True, time_limit=60)
    assert time.monotonic() < deadline
    assert hullproof.prove(*XOR, time_limit=0).verdict == "undecided"


def test_a_result_is_true_only_if_its_verdict_is():
    assert hullproof.separate([[0], [1]], "ab") and hullproof.prove(*XOR)
    assert hullproof.decompose(*XOR) and hullproof.audit(ABSOLUTE)
    overlapping = hullproof.separate(*XOR)
    assert not overlapping and not overlapping.results[0]
    assert not hullproof.separate([[0], [1]], "ab", time_limit=0)
    assert not hullproof.prove([[1], [1]], "ab") and not hullproof.decompose([[1], [1]], "ab")
    assert hullproof.compare(ABSOLUTE, [[1]], [[3]], "float32")
    assert not hullproof.compare(ABSOLUTE, [[1]], [[4]], "float32")


def test_classes_narrow_the_certificate_and_keep_the_rows():
    found = hullproof.separate([[9], [0], [2], [1]], "caab", classes="ab")
    assert found.results[0].common_point == ({1: Fraction(1, 2), 2: Fraction(1, 2)}, {3: 1})
    assert "3 points" in found.statements[0] and found.notices == ['the class "c" is left out']


def test_division_is_exact():
    pixels = np.array([[0], [1]], dtype=np.uint8)
    (finding,) = hullproof.separate(pixels, "ab", margin=True, divide=255).results
    assert finding.margin_squared.lower == Fraction(1, 255**2)
    assert hullproof.Network(ABSOLUTE)(pixels, divide=255) == [[0], [Fraction(1, 85)]]
    with pytest.raises(hullproof.InputError, match="positive"):
        hullproof.prove(pixels, "ab", divide=0)


def test_an_audit_with_points():
    network = [[[1], [-1]], ([[1, 1], [0, 0]], [0, 1])]
    found = hullproof.audit(network, [[-2], [0], [2]], [0, 1, 0])
    assert [bool(depth[0]) for depth in found.separability] == [False, True]
    assert found.correct == 3 and all(0 < radius <= 1 for radius in found.radii)


def test_clipping_is_said_and_a_certificate_is_tied_to_its_files():
    with pytest.warns(UserWarning, match="clipped"):
        found = hullproof.evaluate(FAULTS / "clip.nnet", [[2], [8]], "ab")
    assert any("clipped" in notice for notice in found.notices)
    said = hullproof.check(FAULTS / "omit.json", data=FAULTS / "omit.csv")[-1]
    assert 'the class "c" is left out' in said
    with pytest.raises(hullproof.Rejected, match="another order"):
        hullproof.check(FAULTS / "swap.json", network=FAULTS / "swap-net.json")


def test_a_probe_goes_on_past_the_first_separable_layer():
    network = [[[1], [-1]], ([[1, 1]], [-3]), [[1]]]
    found = hullproof.probe(network, [[-4], [0], [4]], "aba", divide=2, margin=True)
    assert [bool(layer) for layer in found.layers] == [False, True, False] and not found
    assert found.layers[1].distortion == (Fraction(1, 2), 1)
    assert found.layers[1].results[0].margin_squared == (2, 2)


def test_a_graph_is_audited_and_asserted(tmp_path):
    """x + 3 max(0, x), as a certificate that holds the graph."""
    residual = [{"node": 0, "weights": ["1"]}, {"node": 1, "weights": ["3"]}]
    nodes = [{"rectifies": 0}, {"width": 1, "bias": "0", "operands": residual}]
    claim = {"kind": "values", "inputs": ["1"], "outputs": ["4"]}
    path = tmp_path / "net.json"
    header = {"format": "hullproof-certificate", "version": 2}
    path.write_text(
        json.dumps(header | {"graph": {"inputs": 1, "nodes": nodes}, "claims": [claim]})
    )
    found = hullproof.assert_lipschitz(path, 4, points=[[-1], [2]], labels="ab")
    assert found.lipschitz == (4, 4) and found.layers == [] and all(found.separability[0])
    assert [(entry.node, entry.norm, entry.stretch) for entry in found.maps] == [(2, 3, 4)]
    with pytest.raises(AssertionError, match="grows by the factor 16"):
        hullproof.assert_lipschitz(path, 3.9)
    for assertion in hullproof.assert_injective, hullproof.assert_orthogonal:
        with pytest.raises(AssertionError, match="undecided"):
            assertion(path)


def test_wide_proofs_and_new_points():
    points, labels = [[0], [4], [8]], "aba"
    proof = hullproof.prove(points, labels, wide=True, radius="1.5", test=([[1], [5]], "aa"))
    assert proof and proof.radius == Fraction(3, 2) and proof.test == (2, 1)
    assert proof.class_distance_squared == {"a": 16, "b": 16}
    assert not hullproof.prove(points, labels, wide=True, radius=2)
    cascade = hullproof.prove(points, labels, wide=True, orthogonal=True, effort=0)
    assert 8 < cascade.margins[0].margin_squared.lower <= 16


@pytest.mark.filterwarnings("ignore:the conditions on the file's outputs are restated")
def test_a_model_that_ends_in_a_sigmoid_gives_its_outputs_or_its_scores(tmp_path):
    files = VERDICTS / "sigmoid.onnx", VERDICTS / "sigmoid.vnnlib"
    network = pickle.loads(pickle.dumps(hullproof.Network(files[0])))
    (outputs,), (scores,) = network([[1]]), network([[1]], scores=True)
    assert [float(y) for y in outputs] == pytest.approx([1 / (1 + math.exp(-t)) for t in scores])
    in_floats = hullproof.verify(*files, precision="float32")
    assert in_floats.verdict == "undecided" and "Sigmoid" in in_floats.cause
    assert hullproof.verify(*files, precision="real")
    assert hullproof.audit(network, scores=True).of_scores
    with pytest.raises(hullproof.InputError, match="layers_alone"):
        network.export(tmp_path / "net.onnx")


def test_labels_are_matched_by_one_rule():
    identity, points = [[[1, 0], [0, 1]]], [[0, 1], [1, 0]]
    found = hullproof.robust(identity, points, [1, -1], "0.1")
    assert found and found.outputs_of_classes == {-1: 0, 1: 1}
    swapped = hullproof.evaluate(identity, points, [1, -1], output_classes=[1, -1])
    assert (swapped.correct, swapped.outputs_of_classes) == (0, {1: 0, -1: 1})


def test_a_pickle_keeps_irrational_weights():
    network = pickle.loads(pickle.dumps(hullproof.Network(VERDICTS / "bn.onnx")))
    assert 0 < hullproof.evaluate(network, [[1]]).within < 1e-20
    assert hullproof.verify(network, VERDICTS / "bn.vnnlib").verdict == "violated"


def test_a_message_names_the_argument_and_no_flag():
    identity = [[[1, 0], [0, 1]]]
    for call, advice in [
        (lambda: hullproof.robust(identity, [[1, 0]], ["a"], 0), "output_classes=[A,B,...]"),
        (lambda: hullproof.robust(identity, [[9, 0]], [0], 0, range=(0, 1)), "divide=N"),
        (lambda: hullproof.prove(*XOR, radius=1), "radius needs wide=True"),
        (lambda: hullproof.verify(VERDICTS / "cast16.onnx", "--scores"), "--scores"),
    ]:
        with pytest.raises(hullproof.InputError) as error:
            call()
        assert advice in str(error.value) and "--" not in str(error.value).replace(advice, "")


def nnet(folder, widths, least, most, *rows):
    """Without a normalisation. The rows are those of the weights and the biases."""
    n = widths[0]
    head = [len(widths) - 1, n, widths[-1], max(widths)], widths, [0], [least] * n, [most] * n
    lines = [*head, [0] * (n + 1), [1] * (n + 1), *rows]
    (folder / "net.nnet").write_text("".join(",".join(map(str, line)) + ",\n" for line in lines))
    return folder / "net.nnet"


def test_orthogonal_layers_behind_a_clipping_pass_no_assertion(tmp_path):
    path = nnet(tmp_path, [1, 2, 1], 0, 1, [1], [-1], [0], [0], [1, -1], [0])
    for assertion in testing.assert_orthogonal, testing.assert_injective:
        with pytest.raises(AssertionError, match="clips its inputs"):
            assertion(path)


@pytest.mark.filterwarnings("ignore:the points are clipped")
def test_a_collision_is_one_of_the_file_with_its_clipping(tmp_path):
    # Both signs of x + y: only a step along (1, -1) collides, and clipping may cut one side of it.
    rows = [1, 1], [-1, -1], [0], [0], [1, -1], [0]
    kept = []
    for least, most in (0, 100), (-100, 0), (-100, 100):
        path = nnet(tmp_path, [2, 2, 1], least, most, *rows)
        pair = hullproof.audit(path).collision
        kept.append(pair is not None)
        if pair:
            first, second = hullproof.Network(path)([pair.first, pair.second])
            assert first == second
    assert kept[-1] and not all(kept)
