"""Modules and tensors of PyTorch, as they stand."""

from fractions import Fraction

import hullproof
import numpy as np
import pytest
import torch
from torch import nn
from torch.nn.utils import parametrizations, prune, weight_norm


class Computed(nn.Module):
    def __init__(self, function):
        super().__init__()
        self.layer, self.function = nn.Linear(4, 4), function

    def forward(self, x):
        return self.function(x, self.layer(x))


def pruned():
    return prune.l1_unstructured(nn.Linear(4, 3), "weight", 0.5)


def trained_norm(norm):
    nn.init.normal_(norm.running_mean)
    nn.init.uniform_(norm.running_var, 0.5, 2)
    nn.init.normal_(norm.weight)
    return norm


def convolutional():
    return nn.Sequential(
        nn.Conv2d(2, 3, 3, padding=1),
        trained_norm(nn.BatchNorm2d(3)),
        nn.ReLU(),
        nn.MaxPool2d(2),
        nn.Dropout(),
        nn.Flatten(),
        nn.Linear(12, 2),
    )


MODULES = {
    "dense": (lambda: nn.Sequential(nn.Linear(4, 5), nn.LeakyReLU(), nn.Linear(5, 2)), (4,)),
    "double": (lambda: nn.Linear(4, 2).double(), (4,)),
    "convolutional": (convolutional, (2, 4, 4)),
    "residual": (lambda: Computed(lambda x, z: x + z.relu().view(x.size(0), -1)), (4,)),
    "in place": (lambda: nn.Sequential(nn.ReLU(inplace=True), nn.Linear(4, 2)), (4,)),
    "orthogonal": (lambda: parametrizations.orthogonal(nn.Linear(4, 4)), (4,)),
    "spectral norm": (lambda: parametrizations.spectral_norm(nn.Linear(4, 3)), (4,)),
    "weight norm": (lambda: weight_norm(nn.Linear(4, 3)), (4,)),
    "pruned": (pruned, (4,)),
}


@pytest.fixture(autouse=True)
def seed():
    torch.manual_seed(0)


@pytest.mark.parametrize("name", MODULES)
def test_a_module_keeps_its_function_and_is_not_changed(name):
    make, shape = MODULES[name]
    module = make().eval()
    inputs = torch.randn(5, *shape, dtype=next(module.parameters()).dtype)
    before = {key: value.clone() for key, value in module.state_dict().items()}
    exact = np.array(hullproof.evaluate(module, inputs).outputs, dtype=float)
    assert all(torch.equal(module.state_dict()[key], value) for key, value in before.items())
    assert np.allclose(exact, module(inputs).detach(), atol=1e-5)


def test_a_batch_norm_counts():
    module = nn.Sequential(nn.Linear(1, 1, bias=False), nn.BatchNorm1d(1)).eval()
    nn.init.ones_(module[0].weight)
    module[1].running_var.fill_(0.01)
    assert hullproof.assert_lipschitz(module, 10)
    with pytest.raises(AssertionError, match="not 9.99-Lipschitz"):
        hullproof.assert_lipschitz(module, "9.99")


def test_training_mode_is_said_and_kept():
    module = convolutional()
    with pytest.warns(UserWarning, match="in training mode, and is taken as after eval"):
        found = hullproof.evaluate(module, torch.zeros(1, 2, 4, 4))
    assert module.training and any("training mode" in notice for notice in found.notices)


def test_a_hook_is_part_of_the_function():
    module = nn.Linear(1, 1, bias=False)
    module.register_forward_hook(lambda _module, _inputs, output: 2 * output)
    assert hullproof.Network(module)([[1]]) == [[2 * Fraction(module.weight.item())]]


@pytest.mark.parametrize(
    ("module", "cause"),
    [
        (nn.Sequential(nn.Linear(4, 4), nn.Tanh(), nn.Linear(4, 1)), "Tanh"),
        (nn.Sequential(nn.Linear(4, 4), nn.GELU(), nn.Linear(4, 1)), "Erf"),
        (Computed(lambda x, z: x * z), "Mul"),
        (Computed(lambda x, z: z if x.sum() > 100 else -z), "depends on its input"),
        (Computed(lambda x, z: z * x.max().item()), "depends on its input"),
        (Computed(lambda x, z: (x, z)), "returns a tuple"),
        (nn.Conv2d(1, 1, 3), "input_shape"),
    ],
)
def test_what_cannot_be_read_is_refused_by_name(module, cause):
    with pytest.raises(hullproof.InputError, match=cause):
        hullproof.Network(module)


def test_points_of_the_wrong_shape():
    with pytest.raises(hullproof.InputError, match=r"does not run on inputs of shape \(32,\)"):
        hullproof.evaluate(convolutional().eval(), torch.zeros(1, 32))


@pytest.mark.parametrize(
    "convert", [torch.Tensor.requires_grad_, torch.Tensor.bfloat16, torch.Tensor.to_sparse]
)
def test_tensors_are_points_and_labels(convert):
    points = convert(torch.tensor([[0, 0.0], [0.75, 0]]))
    found = hullproof.separate(points, torch.tensor([7, 8]), margin=True).results[0]
    assert (found.first, found.second, found.margin_squared.lower) == (7, 8, Fraction(9, 16))
