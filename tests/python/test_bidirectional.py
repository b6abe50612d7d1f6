"""The layers and the penalty of hullproof.nn are those that the audit knows."""

import doctest
import subprocess
import sys
from pathlib import Path

import hullproof
import pytest
import torch
from hullproof.nn import Bidirectional, BidirectionalReLU, orthogonality_penalty
from torch import nn


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)


def test_the_package_does_not_load_pytorch():
    program = "import sys, hullproof; sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", program], check=False).returncode == 0


def test_the_rectifier_keeps_both_signs():
    values = torch.tensor([[1.0, -2.0]])
    assert BidirectionalReLU()(values).tolist() == [[1, 0, 0, 2]]
    assert BidirectionalReLU(dim=0)(values).tolist() == [[1, 0], [0, 2]]


@pytest.mark.parametrize("units", [2, 3, 5])
def test_the_penalty_is_that_of_the_audit(units):
    first = Bidirectional(3, units, dtype=torch.float64)
    model = nn.Sequential(first, Bidirectional(first.out_features, 4), nn.Linear(8, 2)).double()
    assert orthogonality_penalty(first).item() == pytest.approx(max(3 - units, 0), abs=1e-12)
    for weights in model.parameters():
        nn.init.normal_(weights)
    activations = [layer.activation for layer in hullproof.Network(model).layers]
    assert activations == ["bidirectional", "bidirectional", "linear"]
    exact = sum(layer.penalty for layer in hullproof.audit(model).layers[:2])
    assert orthogonality_penalty(model).item() == pytest.approx(float(exact), rel=1e-12)


def test_descent_on_the_penalty_makes_a_layer_orthogonal():
    layer = Bidirectional(3, 4, bias=False)
    nn.init.normal_(layer.linear.weight, std=0.3)
    optimiser = torch.optim.SGD(layer.parameters(), lr=0.05)
    for _ in range(200):
        optimiser.zero_grad()
        orthogonality_penalty(layer).backward()
        optimiser.step()
    assert hullproof.assert_orthogonal(hullproof.repair(layer, 1e-10).network)


def test_a_parametrized_layer_needs_no_penalty():
    layer = Bidirectional(3, 4)
    nn.utils.parametrizations.orthogonal(layer.linear)
    assert orthogonality_penalty(layer) < 1e-10
    assert hullproof.audit(layer).layers[0].penalty < 1e-10


def test_after_a_convolution_with_a_box_of_tensors():
    model = nn.Sequential(nn.Conv2d(1, 2, 2), BidirectionalReLU(dim=1), nn.Flatten())
    network = hullproof.Network(model, input_shape=(1, 2, 3))
    image = torch.rand(1, 2, 3)
    outputs = model(image[None])
    x, y = hullproof.variables(6, 8)
    box = (image - 0.001 <= x) & (x <= image + 0.001)
    assert hullproof.verify(network, hullproof.Property(box, abs(outputs - y) <= 0.01))
    assert hullproof.verify(network, hullproof.Property(box, y == outputs)).counterexample


def test_mistakes_are_named():
    with pytest.raises(hullproof.InputError, match="the Linear has no hullproof.nn.Bidirectional"):
        orthogonality_penalty(nn.Linear(2, 2))
    with pytest.raises(hullproof.InputError, match="needs an input and a unit"):
        Bidirectional(2, 0)


def test_the_tutorial_shows_real_output(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    page = Path(__file__).parents[2] / "docs" / "tutorials.md"
    failed, tried = doctest.testfile(str(page), module_relative=False, encoding="utf-8")
    assert tried and not failed
