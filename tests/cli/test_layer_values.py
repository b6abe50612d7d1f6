"""A layer of `probe` holds the values of the file's own node, whatever nodes spell it."""

from fractions import Fraction
from itertools import combinations

import numpy as np
import pytest
from enclosed_models import table
from networks import exact_outputs, model, node, save

POINTS = np.random.default_rng(4).uniform(-4, 4, (5, 4))
PLAIN = """Sigmoid Tanh Exp Softplus Erf Sin Cos Tan Sinh Cosh Elu Selu Celu Gelu HardSwish
HardSigmoid Mish Softsign Sign Floor Ceil Round Reciprocal ThresholdedRelu Shrink Softmax LogSoftmax
LpNormalization""".split()  # noqa: SIM905
STEPS = {kind: [node(kind, "x", "h", name="layer")] for kind in PLAIN} | {
    "Celu of 2": [node("Celu", "x", "h", name="layer", alpha=2.0)],
    "Gelu by tanh": [node("Gelu", "x", "h", name="layer", approximate="tanh")],
    "Div": [node("Div", "scales x", "h", name="layer")],
    "Pow": [node("Pow", "x five", "h", name="layer")],
    "Mod": [node("Mod", "x scales", "h", name="layer", fmod=1)],
    "LayerNormalization": [node("LayerNormalization", "x scales scales", "h", name="layer")],
    "silu": [node("Sigmoid", "x", "gate"), node("Mul", "x gate", "h", name="layer")],
    "attention": [node("Softmax", "x", "p"), node("MatMul", "p x", "h", name="layer")],
}
CONSTANTS = {"scales": [2, 3], "five": 5}


@pytest.mark.parametrize("kind", STEPS)
def test_a_layer_moves_distances_as_its_node_does(hullproof, kind):
    nodes = [*STEPS[kind], node("Neg", "h", "y")]
    network = save(hullproof, model(nodes, CONSTANTS, [1, 2, 2], opset=20))
    values = np.array(exact_outputs(hullproof, network, POINTS), float)
    ratios = [
        np.sum((values[i] - values[j]) ** 2) / np.sum((POINTS[i] - POINTS[j]) ** 2)
        for i, j in combinations(range(len(POINTS)), 2)
    ]
    points = table(hullproof, "points.csv", POINTS, POINTS[:, 0] == POINTS[:, 0].max())
    layer = hullproof.certified("probe", network, points)["layers"][-1]
    found = [float(Fraction(layer["distortion"][key]["ratio"])) for key in ("smallest", "largest")]
    assert (layer["name"], layer["dimensions"]) == ("layer", 4)
    assert found == pytest.approx([min(ratios), max(ratios)])
    hullproof.run("check", "certificate.json", "--network", network)
