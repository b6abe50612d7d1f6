"""Correct float runs pass in any order of summation, and faulty ones fail."""

import json
import shutil
from itertools import pairwise

import numpy as np
import pytest
from networks import FAULTS, layer, model, node, onnxruntime_outputs, save, typed_network

STEPS = {
    "MatMul": np.matmul,
    "Sub": np.subtract,
    "Mul": np.multiply,
    "Div": np.divide,
    "Relu": lambda values, _: np.maximum(values, 0),
    "LeakyRelu": lambda values, _: np.where(values > 0, values, values * np.float32(0.01)),
}


class Run:
    """A deep random network in float32, and inputs for it."""

    def __init__(self, hullproof, widths=(20, 40, 40, 40, 40, 40, 40, 5)):
        rng = np.random.default_rng(5)
        self.hullproof = hullproof
        self.weights = [
            (rng.normal(size=s) * (2 / s[0]) ** 0.5).astype("f4") for s in pairwise(widths)
        ]
        self.biases = [rng.normal(0, 0.1, width).astype("f4") for width in widths[1:]]
        self.inputs = rng.normal(size=(30, widths[0]))
        nodes, constants, value = [], {}, "x"
        for k, (weights, bias) in enumerate(zip(self.weights, self.biases, strict=True)):
            nodes += [
                node("Gemm", f"{value} w{k} b{k}", f"t{k}"),
                node("Relu", f"t{k}", f"r{k}"),
            ]
            constants |= {f"w{k}": weights, f"b{k}": bias}
            value = f"r{k}"
        nodes[-1] = node("Identity", nodes[-1].input[0], "y")
        save(hullproof, model(nodes, constants, ["n", widths[0]]))

    def outputs(self, dtype="f4", add=lambda terms: terms.sum(axis=1)):
        values = self.inputs.astype(dtype)
        for k, (weights, bias) in enumerate(zip(self.weights, self.biases, strict=True)):
            values = np.maximum(values, 0) if k > 0 else values
            values = add(values[:, :, None] * weights.astype(dtype)) + bias.astype(dtype)
        return values

    def compare(self, outputs, status, precision="float32"):
        return compare(self.hullproof, "net.onnx", self.inputs, outputs, status, precision)


def compare(hullproof, network, inputs, outputs, status, precision="float32", options=()):
    np.save(hullproof.folder / "x.npy", np.array(inputs, dtype=float))
    np.save(hullproof.folder / "y.npy", outputs)
    arguments = [
        "compare",
        network,
        "x.npy",
        "y.npy",
        "--precision",
        precision,
        "--json",
        *options,
    ]
    return json.loads(hullproof.run(*arguments, status=status).stdout)


@pytest.mark.parametrize("dtype", ["float32", "float64"])
@pytest.mark.parametrize("order", [np.asarray, np.sort, lambda terms, **_: terms[:, ::-1]])
def test_any_order_passes(hullproof, dtype, order):
    run = Run(hullproof)
    arrange = order if order is np.asarray else lambda terms: order(terms, axis=1)
    outputs = run.outputs(dtype, lambda terms: np.cumsum(arrange(terms), axis=1)[:, -1])
    assert run.compare(outputs, 0, dtype)["verdict"] == "passed"


def test_lower_precision_fails(hullproof):
    run = Run(hullproof)
    assert run.compare(run.outputs("f2"), 1)["rows_outside"] > 15
    assert run.compare(run.outputs("f4"), 1, "float64")["rows_outside"] == 30


def test_a_transposed_weight_and_a_dropped_bias_fail(hullproof):
    run = Run(hullproof)
    run.weights[2] = run.weights[2].T
    assert run.compare(run.outputs(), 1)["rows_outside"] == 30
    run = Run(hullproof)
    run.biases[0][:] = 0
    assert run.compare(run.outputs(), 1)["rows_outside"] == 30


def test_the_worst_row_and_changed_classes_are_named(hullproof):
    run = Run(hullproof)
    outputs = run.outputs()
    exact, least = outputs[7].argmax(), outputs[7].argmin()
    outputs[7, least] = 100
    answer = run.compare(outputs, 1)
    assert (
        answer["worst"]["row"],
        answer["worst"]["output"],
        answer["rows_outside"],
    ) == (8, least, 1)
    assert answer["changed_classes"] == [
        {"row": 8, "line": 8, "exact": str(exact), "given": str(least)}
    ]


def test_the_bound_is_nearly_reached(hullproof):
    # Each of the 200 small terms is lost in full when it is added to 1.
    inputs = [[1] + [2.0**-24] * 200]
    answer = compare(
        hullproof,
        typed_network(hullproof, layer([[1] * 201], "linear")),
        inputs,
        [[1.0]],
        0,
    )
    assert 200 <= float(answer["worst"]["bound"]) * 2**24 < 210


def test_cancelling_terms_cannot_all_lose_against_the_whole_sum(hullproof):
    inputs = [[1] + [2.0**-24] * 200 + [-1]]
    network = typed_network(hullproof, layer([[1] * 202], "linear"))
    answer = compare(hullproof, network, inputs, [[0.0]], 0)
    assert 200 <= float(answer["worst"]["bound"]) * 2**24 < 220


@pytest.mark.parametrize("seed", range(8))
def test_random_steps_pass_as_written(hullproof, seed):
    """Short sums and units near zero, where errors come closest to their bound."""
    rng = np.random.default_rng(seed)
    inputs = rng.normal(size=(300, 2))
    values, nodes, constants, name = inputs.astype("f4"), [], {}, "x"
    for k in range(12):
        kind = rng.choice(["MatMul", *STEPS])
        shape = (2, 2) if kind == "MatMul" else 2
        c = constants[f"c{k}"] = (rng.normal(size=shape) * 10 ** rng.uniform(-2, 2)).astype("f4")
        if kind == "Sub":
            c[:] = values[0]
        values = STEPS[kind](values, c)
        nodes.append(node(kind, name if "Relu" in kind else f"{name} c{k}", name := f"v{k}"))
    network = save(hullproof, model([*nodes, node("Identity", name, "y")], constants, [1, 2]))
    assert compare(hullproof, network, inputs, values, 0)["verdict"] == "passed"


def test_steps_that_cancel_keep_their_errors(hullproof):
    # Folded, this is the identity; as written, it loses 13 bits.
    nodes = [node("Add", "x big", "t"), node("Sub", "t big", "y")]
    network = save(hullproof, model(nodes, {"big": 1e4}, [1, 1]))
    inputs = np.array([[0.1], [0.7]], "f4")
    assert compare(hullproof, network, inputs, inputs + np.float32(1e4) - np.float32(1e4), 0)
    assert compare(hullproof, network, inputs, inputs + 0.1, 1)


def test_a_unit_that_rounding_wakes(hullproof):
    # Exactly, the unit is at 0; in floats 0.3 − 0.1 − 0.2 is above it, and that is magnified.
    network = typed_network(hullproof, layer([[1, -1, -1]]), layer([[1e6]], "linear"))
    level = np.float32(0.3) - np.float32(0.1) - np.float32(0.2)
    assert level > 0
    hullproof.write("x.csv", "0.3,0.1,0.2\n")
    hullproof.write("y.csv", f"{level * np.float32(1e6)}\n")
    hullproof.run("compare", network, "x.csv", "y.csv", "--precision", "float32")


def test_underflow_passes_and_overflow_is_undecided(hullproof):
    network = typed_network(hullproof, layer([[1e-30]]), layer([[1e30]], "linear"))
    assert compare(hullproof, network, [[1e-20]], [[0.0]], 0)
    assert compare(hullproof, network, [[1e-20]], [[0.0]], 1, "float64")
    assert compare(hullproof, network, [[1e39]], [[1e39]], 3)["verdict"] == "undecided"


def test_outputs_must_fit(hullproof):
    network = typed_network(hullproof, layer([[1]]))
    hullproof.write("x.csv", "1\n2\n")
    for text in ("1\n", "1,1\n2,2\n"):
        hullproof.write("y.csv", text)
        result = hullproof.run(
            "compare", network, "x.csv", "y.csv", "--precision", "float32", status=2
        )
        assert "where 2 rows of 1 are needed" in result.stderr
    assert "--precision" in hullproof.run("compare", network, "x.csv", "x.csv", status=2).stderr


def test_the_verdict_is_in_the_certificate(hullproof):
    run = Run(hullproof)
    outputs = run.outputs()
    keep = ["-o", "certificate.json"]
    compare(hullproof, "net.onnx", run.inputs, outputs, 0, options=keep)
    assert "The given outputs are within those bounds" in hullproof.verify()
    outputs[[3, 8]] += 0.01
    compare(hullproof, "net.onnx", run.inputs, outputs, 1, options=keep)
    assert "No such run gives the given outputs at rows 3, 8." in hullproof.verify()
    hullproof.run("check", "certificate.json", "--network", "net.onnx", "--data", "x.npy")


def test_a_deep_network_keeps_a_tight_bound(hullproof):
    run = Run(hullproof, widths=(20, *[40] * 30, 5))
    run.inputs = run.inputs[:6]
    assert run.compare(run.outputs(), 0)["verdict"] == "passed"
    assert run.compare(run.outputs("f2"), 1)["rows_outside"] > 2


def test_a_fused_normalisation_passes(hullproof):
    # The mean nearly cancels the product, and a fused run adds every term to it.
    rng = np.random.default_rng(2)
    w, x = rng.uniform(0, 1e-3, (300, 1)).astype("f4"), rng.uniform(0, 1, (20, 300)).astype("f4")
    constants = {"w": w, "s": [3], "b": [3e3 / 0.7**0.5], "m": [1e3], "v": [0.7]}
    nodes = [node("MatMul", "x w", "t"), node("BatchNormalization", "t s b m v", "y", epsilon=0.0)]
    network = save(hullproof, model(nodes, constants, [1, 300]))
    factor = np.float32(3) / np.sqrt(np.float32(0.7))
    terms = np.hstack([np.full((20, 1), -1e3, "f4") * factor, x * (w.T * factor)])
    outputs = np.cumsum(terms, axis=1)[:, -1:] + np.float32(constants["b"][0])
    assert compare(hullproof, network, x, outputs, 0)["verdict"] == "passed"
    hullproof.run("compare", network, "x.npy", "y.npy", "--precision", "float64", status=1)


ENDINGS = {
    "Softmax": (4, [node("Softmax", "t", "y")]),
    "LogSoftmax": (4, [node("LogSoftmax", "t", "y")]),
    "Sigmoid": (4, [node("Sigmoid", "t", "y")]),
    "one Sigmoid": (1, [node("Sigmoid", "t", "y")]),
    "two classes": (
        1,
        [node("Sigmoid", "t", "p"), node("Sub", "one p", "q"), node("Concat", "q p", "y", axis=1)],
    ),
    "one against the rest": (
        4,
        [node("Sigmoid", "t", "p"), node("Normalizer", "p", "y", domain="ai.onnx.ml", norm="L1")],
    ),
}


@pytest.mark.parametrize("name", ENDINGS)
def test_probabilities_pass_as_a_runtime_gives_them(hullproof, name):
    width, ending = ENDINGS[name]
    rng = np.random.default_rng(4)
    weights = rng.normal(size=(3, width)).astype("f4")
    inputs = (rng.normal(size=(300, 3)) * 10 ** rng.uniform(-2, 1.5, (300, 1))).astype("f4")
    if "rest" in name:  # Where every Sigmoid is 0 in floats, their shares are not defined.
        inputs = inputs[(inputs @ weights).max(axis=1) > -10]
    proto = model([node("MatMul", "x w", "t"), *ending], {"w": weights, "one": 1}, ["n", 3])
    proto.opset_import.add(domain="ai.onnx.ml", version=1)
    network = save(hullproof, proto)
    outputs = onnxruntime_outputs(hullproof, network, inputs)
    answer = compare(hullproof, network, inputs, outputs, 0)
    assert answer["outputs_are"] == "probabilities" and 0 < float(answer["tolerance"]) < 2e-6
    assert compare(hullproof, network, inputs, outputs.astype("f2"), 1)["rows_outside"] > 200
    assert compare(hullproof, network, inputs, inputs @ weights, 0)["outputs_are"] == "scores"
    compare(hullproof, network, inputs, outputs, 1, options=["--outputs", "scores"])


@pytest.mark.parametrize(
    ("network", "data", "status"),
    [
        ("mid_overflow", "mid_overflow", 3),
        ("sizes_gather", "sizes_gather", 0),
        ("sizes_sub", "sizes_sub", 0),
        ("inf_output", "inf_output", 3),
        ("inf_output", "nan_output", 1),
    ],
)
def test_runs_at_the_edges(hullproof, network, data, status):
    for name in (f"{network}.onnx", f"{data}.npy", f"{data}.out.npy"):
        shutil.copy(FAULTS / name, hullproof.folder)
    outputs = np.load(FAULTS / f"{data}.out.npy")
    np.savetxt(hullproof.folder / "out.csv", outputs, delimiter=",")
    for given in (f"{data}.out.npy", "out.csv"):
        arguments = [f"{network}.onnx", f"{data}.npy", given, "--precision", "float32"]
        result = hullproof.run("compare", *arguments, "--junit", "junit.xml", status=status)
        assert ("infinite or NaN" in result.stdout) == (status == 1)
        assert "<failure" in (hullproof.folder / "junit.xml").read_text() or status != 1
