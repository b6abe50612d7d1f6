"""Correct float runs pass in any order of summation, and faulty ones fail."""

import json
from itertools import pairwise

import numpy as np
import pytest
from networks import layer, model, node, save, typed_network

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


def compare(hullproof, network, inputs, outputs, status, precision="float32"):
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
