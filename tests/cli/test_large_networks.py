"""What the search does only for large networks, for formulas, and for rectified outputs."""

import json
import random
from itertools import product

import numpy as np
import pytest
from networks import exact_outputs, layer, model, node, save, typed_network, vnnlib

SIDE = 24


def convolutions(hullproof, seed):
    """Four layers on one channel of 24 × 24, with a pool, groups, a skip and a transposed one."""
    draw = np.random.default_rng(seed)
    shapes = {"a": (8, 1, 3, 3), "b": (8, 4, 3, 3), "c": (8, 8, 2, 2), "d": (1, 8, 3, 3)}
    weights = {name: (draw.normal(size=shape) / 4).astype("f4") for name, shape in shapes.items()}
    same = {"pads": [1, 1, 1, 1]}
    nodes = [
        node("Conv", "x a", "s", **same),
        node("Relu", "s", "t"),
        node("Conv", "t b", "u", group=2, **same),
        node("Relu", "u", "v"),
        node(
            "MaxPool" if seed % 2 else "AveragePool", "v", "p", kernel_shape=[2, 2], strides=[2, 2]
        ),
        node("ConvTranspose", "p c", "q", strides=[2, 2]),
        node("Add", "q t", "r"),
        node("Relu", "r", "w"),
        node("Conv", "w d", "z", **same),
        node("Flatten", "z", "y"),
    ]
    return save(hullproof, model(nodes, weights, [1, 1, SIDE, SIDE])), draw.uniform(size=SIDE**2)


@pytest.mark.parametrize("seed", range(4))
def test_one_output_needs_only_its_part_of_the_image(hullproof, seed):
    network, image = convolutions(hullproof, seed)
    image, output = image.round(2), [0, 5 * SIDE + 7, SIDE**2 - 1, 300][seed]
    box = [(f"{x - 0.01:.2f}", f"{x + 0.01:.2f}") for x in image]
    level = float(exact_outputs(hullproof, network, [image])[0][output])

    def verdict(gap):
        path = vnnlib(hullproof, box, SIDE**2, f"(>= Y_{output} {level + gap:.6f})")
        return hullproof.certified("verify", network, path, "--time-limit", 60)["verdict"]

    assert verdict(0.001) == "violated"
    assert verdict(0.5) == "holds"
    (claim,) = json.loads((hullproof.folder / "certificate.json").read_text())["claims"]
    masks = [token.partition(":")[2] for token in claim["proof"][0].split() if token[0] == "x"]
    assert masks
    assert all(len(mask.replace("0", "")) < 8 * SIDE**2 / 9 for mask in masks)


def formula_as_network(hullproof, variables, clauses):
    """Output 0 is 1 less the clauses that fail. Output 1 is 0 where all inputs are 0 or 1."""
    rows = np.zeros((len(clauses), variables), int)
    for row, clause in zip(rows, clauses, strict=True):
        row[[abs(k) - 1 for k in clause]] = -np.sign(clause)
    unit = np.eye(variables, dtype=int)
    bias = (
        [1 - sum(k < 0 for k in clause) for clause in clauses] + [0] * variables + [-1] * variables
    )
    none = [0] * len(clauses)
    last = [[-1] * len(clauses) + [0] * 2 * variables, none + [1] * variables + [-1] * variables]
    layers = layer(np.vstack([rows, unit, 2 * unit]), bias=bias), layer(last, "linear", bias=[1, 0])
    path = vnnlib(hullproof, [(0, 1)] * variables, 2, "(>= Y_0 1)", "(<= Y_1 0)")
    return typed_network(hullproof, *layers), path


def random_clauses(seed, variables, count):
    draw = random.Random(seed)
    return [
        [k * draw.choice([-1, 1]) for k in draw.sample(range(1, variables + 1), 3)]
        for _ in range(count)
    ]


def satisfies(values, clauses):
    return all(any(values[abs(k) - 1] == (k > 0) for k in clause) for clause in clauses)


def test_a_formula_is_violated_if_it_is_satisfiable(hullproof):
    seen = set()
    for seed in range(12):
        clauses = random_clauses(seed, 10, 48)
        is_satisfiable = any(satisfies(values, clauses) for values in product([0, 1], repeat=10))
        answer = hullproof.certified("verify", *formula_as_network(hullproof, 10, clauses))
        assert answer["verdict"] == ("violated" if is_satisfiable else "holds"), seed
        seen.add(is_satisfiable)
    assert len(seen) == 2


def test_forced_inputs_keep_the_proof_of_a_formula_small(hullproof):
    files = formula_as_network(hullproof, 50, random_clauses(0, 50, 300))
    answer = hullproof.answer("verify", *files, "--time-limit", 60)
    assert answer["verdict"] == "holds"
    assert answer["leaves"] < 500


def test_rectified_outputs_of_a_deep_network(hullproof, real_data):
    folder = real_data / "competition" / "deep-dense"
    files = "mnist_relu_9_200.onnx.gz", "mnist_spec_idx_6998_eps_0.01500.vnnlib.gz"
    answer = hullproof.answer("verify", *(folder / name for name in files), "--time-limit", 60)
    assert answer["verdict"] == "holds"


@pytest.mark.parametrize(
    ("weight_bits", "input_bits"), [(63, 127), (64, 64), (127, 256), (127, 257), (60, 512)]
)
def test_sums_of_long_numbers_carry(hullproof, weight_bits, input_bits):
    weight, x = 2**weight_bits - 1, 2**input_bits - 1
    rows = [[weight] * 20, [-weight] * 19 + [1]]
    network = typed_network(hullproof, layer(rows, "linear"))
    first, second = 20 * weight * x, (1 - 19 * weight) * x
    exactly = [f"(>= Y_0 {first})", f"(<= Y_0 {first})", f"(>= Y_1 {second})", f"(<= Y_1 {second})"]
    answer = hullproof.certified("verify", network, vnnlib(hullproof, [(x, x)] * 20, 2, *exactly))
    assert answer["verdict"] == "violated"
