"""A Softmax of scores of which a constant hides some."""

import numpy as np
import pytest
from networks import exact_outputs, model, node, save, vnnlib


def masked(hullproof, mask):
    nodes = [
        node("MatMul", "x w", "s"),
        node("Add", "s mask", "t"),
        node("Softmax", "t", "p"),
        node("Neg", "p", "y"),
    ]
    return save(hullproof, model(nodes, {"mask": mask, "w": np.eye(3, dtype="f4")}, [1, 3]))


@pytest.mark.parametrize("low", [-1e4, -1e9, -1e30, -3e38, -np.inf])
def test_a_mask_does_not_blur_the_other_scores(hullproof, low):
    """The second probability is at most 0.731059."""
    network = masked(hullproof, [0, 0, low])
    for bound, wanted in (0.7312, "holds"), (0.731, "violated"):
        path = vnnlib(hullproof, [(0, 1)] * 3, 3, f"(<= Y_1 {-bound})")
        assert hullproof.certified("verify", network, path)["verdict"] == wanted


@pytest.mark.parametrize(
    ("mask", "scores", "shares"),
    [
        ([0, 0, -(2**30)], [0, 0, 2**30], [1 / 3] * 3),
        ([0, 0, -(2**30)], [0, 0, 2**31], [0, 0, 1]),
        ([-(2**30)] * 3, [1, 1, 1], [1 / 3] * 3),
        ([-np.inf, -(2**30), -(2**31)], [9, 0, 2**30], [0, 0.5, 0.5]),
    ],
)
def test_a_large_score_overcomes_a_finite_mask(hullproof, mask, scores, shares):
    (outputs,) = exact_outputs(hullproof, masked(hullproof, mask), [scores])
    assert [-float(y) for y in outputs] == pytest.approx(shares, abs=1e-12)
