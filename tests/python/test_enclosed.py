"""Each job on networks, for modules and models with curves, norms and attention."""

import pickle

import hullproof
import numpy as np
import pytest
import torch
from sklearn.datasets import load_iris
from sklearn.neural_network import MLPClassifier
from torch import nn

POINTS = np.random.default_rng(22).uniform(-1, 1, (8, 4)).astype("f4")


class Attention(nn.Module):
    def __init__(self):
        super().__init__()
        self.keys, self.out = nn.Linear(2, 2), nn.Linear(4, 3)

    def forward(self, x):
        tokens = x.reshape(-1, 2, 2)
        weights = (self.keys(tokens) @ tokens.transpose(1, 2)).softmax(2)
        return self.out((weights @ tokens).flatten(1))


def module_of(name):
    torch.manual_seed(0)
    steps = {"tanh": nn.Tanh(), "gelu": nn.GELU(), "layer-norm": nn.LayerNorm(6)}
    if name in steps:
        return nn.Sequential(nn.Linear(4, 6), steps[name], nn.Linear(6, 3))
    return Attention()


def run(module):
    return module(torch.tensor(POINTS)).detach().numpy()


@pytest.fixture(params=["tanh", "gelu", "layer-norm", "attention"])
def module(request):
    return module_of(request.param)


def test_outputs_are_enclosed(module):
    found = hullproof.evaluate(module, POINTS)
    assert np.array(found.outputs, float) == pytest.approx(run(module), abs=1e-5)
    assert 0 < found.within < 1e-20
    assert "known to within" in hullproof.report(found).html


def test_a_run_is_compared_under_a_tolerance(module):
    network = pickle.loads(pickle.dumps(hullproof.Network(module, input_shape=(4,))))
    outputs = run(module)
    with pytest.raises(hullproof.InputError, match="ulps="):
        hullproof.compare(network, POINTS, outputs, "float32")
    hullproof.assert_outputs(network, POINTS, outputs, "float32", ulps=8)
    outputs[3, 2] += 0.001
    with pytest.raises(AssertionError, match="output 2 of row 3"):
        hullproof.assert_outputs(network, POINTS, outputs, "float32", ulps=8)


def test_the_module_keeps_its_own_classes(module, tmp_path):
    labels = run(module).argmax(1)
    found = hullproof.assert_robust(module, POINTS, labels, "1e-4", norm=2)
    found.save(path := tmp_path / "robust.json")
    network = hullproof.Network(module, input_shape=(4,))
    assert "network" in hullproof.check(path, network=network)[-1]


def test_a_curve_has_a_lipschitz_bound_and_a_norm_has_none():
    smooth = module_of("tanh")
    product = np.prod([np.linalg.norm(smooth[k].weight.detach(), 2) for k in (0, 2)])
    found = hullproof.assert_lipschitz(smooth, 1.001 * product)
    assert float(found.lipschitz.upper) == pytest.approx(product, rel=1e-5)
    found = hullproof.audit(module_of("layer-norm"))
    assert not found and found.steepest.ratio > 1 and found.maps[-1].stretch is None
    assert "no upper bound" in repr(found) and len(found.to_frame()) == len(found.maps)
    with pytest.raises(AssertionError, match=r"undecided: .* no factor bounds the stretch"):
        hullproof.assert_lipschitz(module_of("layer-norm"), 10**9)


def test_layers_are_probed_and_measured():
    module = module_of("gelu")
    labels = POINTS[:, 0] > 0
    found = hullproof.probe(module, POINTS, labels, margin=True)
    assert found and found.layers[1].results[0].margin_squared.lower > 0
    hidden = run(module[:2])
    distortion = hullproof.distances(module, POINTS).distortion
    for i, j, ratio in distortion.smallest, distortion.largest:
        moved = np.sum((hidden[i] - hidden[j]) ** 2) / np.sum((POINTS[i] - POINTS[j]) ** 2)
        assert float(ratio) == pytest.approx(moved, rel=1e-4)
    ends = [float(distortion.smallest.ratio), float(distortion.largest.ratio)]
    assert list(map(float, found.layers[1].distortion)) == pytest.approx(ends)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("activation", ["tanh", "logistic"])
@pytest.mark.parametrize("classes", [2, 3])
def test_the_probabilities_of_a_smooth_mlp(activation, classes):
    points, labels = (part[: 50 * classes : 10] for part in load_iris(return_X_y=True))
    model = MLPClassifier(5, activation, max_iter=20, random_state=0).fit(points, labels)
    outputs = model.predict_proba(points)
    assert hullproof.compare(model, points, outputs, "float64", ulps=8)
    assert not hullproof.compare(model, points, outputs.astype("f4"), "float64", ulps=8)


def test_a_job_on_chains_names_the_layer():
    with pytest.raises(hullproof.InputError, match=r'layer ".*Tanh.*" has a curve'):
        hullproof.repair(module_of("tanh"), "0.1")
