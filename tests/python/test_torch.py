"""Modules and tensors of PyTorch, as they stand."""

import copy
import pickle
import sys
import warnings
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


class WithDefaults(nn.Linear):
    def forward(self, x, scale=0.5, rectify=True):
        z = scale * super().forward(x)
        return z.relu() if rectify is True else z


def one_half_in_place(_, z):
    left, right = z[:, :2], z[:, 2:]
    return torch.cat([left.relu_(), right], 1)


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
    "in place on a view": (
        lambda: Computed(lambda x, z: z.view(-1, 2, 2).relu_().flatten(1)),
        (4,),
    ),
    "in place on one half": (lambda: Computed(one_half_in_place), (4,)),
    "sizes": (lambda: Computed(lambda x, z: z if x.data.size(1) == len(z[0]) else -z), (4,)),
    "a shape of a changed tensor": (
        lambda: Computed(lambda x, z: z.view(-1).relu_().view_as(z)),
        (4,),
    ),
    "constants": (lambda: Computed(lambda x, z: z[:, [3, 0]] * z.new_tensor([2, 3])), (4,)),
    "scripted": (lambda: torch.jit.script(nn.Sequential(nn.Linear(4, 2), nn.ReLU(True))), (4,)),
    "orthogonal": (lambda: parametrizations.orthogonal(nn.Linear(4, 4)), (4,)),
    "spectral norm": (lambda: parametrizations.spectral_norm(nn.Linear(4, 3)), (4,)),
    "weight norm": (lambda: weight_norm(nn.Linear(4, 3)), (4,)),
    "defaults": (lambda: WithDefaults(4, 3), (4,)),
    "pruned": (pruned, (4,)),
    "parallel": (lambda: nn.DataParallel(nn.Linear(4, 2)), (4,)),
    "product": (lambda: Computed(lambda x, z: x * z / (1 + z * z)), (4,)),
    "where": (lambda: Computed(lambda x, z: torch.where(z > 0, x, z.floor())), (4,)),
    "einsum": (lambda: Computed(lambda x, z: torch.einsum("bi,bj->bij", x, z)), (4,)),
    "volume": (lambda: nn.Conv3d(1, 2, 2), (1, 3, 3, 3)),
    "circular": (lambda: nn.Conv2d(2, 2, 3, padding=(1, 2), padding_mode="circular"), (2, 4, 5)),
    "same": (lambda: nn.Conv2d(2, 2, (4, 3), padding="same", dilation=(1, 2)), (2, 5, 5)),
    "valid": (lambda: nn.Conv1d(2, 2, 3, padding="valid"), (2, 5)),
    "transformer": (lambda: nn.TransformerEncoderLayer(4, 2, 6, batch_first=True), (3, 4)),
}
MODULES |= {
    repr(layer): (lambda layer=layer: nn.Sequential(nn.Conv2d(2, 4, 2), layer), (2, 5, 6))
    for layer in (
        *(nn.Tanh(), nn.GELU(), nn.GELU("tanh"), nn.SiLU(), nn.ELU(0.5), nn.SELU(), nn.Mish()),
        *(nn.Softplus(), nn.Hardswish(), nn.Hardsigmoid(), nn.GLU(1), nn.Softmax(1)),
        *(nn.LayerNorm(5), nn.GroupNorm(2, 4), nn.InstanceNorm2d(4), nn.Unflatten(1, (2, 2))),
        *(nn.AdaptiveAvgPool2d(3), nn.AdaptiveMaxPool2d((3, None)), nn.PixelShuffle(2)),
        *(nn.Upsample(scale_factor=2), nn.Upsample(scale_factor=2, mode="bilinear")),
    )
}

#: Users still have such modules.
pytestmark = pytest.mark.filterwarnings(
    "ignore:`torch.(jit.script|nn.utils.weight_norm)` is deprec"
)


@pytest.fixture(autouse=True)
def seed():
    torch.manual_seed(0)


@pytest.mark.parametrize("name", MODULES)
@pytest.mark.filterwarnings("ignore:Using padding='same'")
def test_a_module_keeps_its_function_and_is_not_changed(name):
    make, shape = MODULES[name]
    module = make().eval()
    inputs = torch.randn(5, *shape, dtype=next(module.parameters()).dtype)
    before = {key: value.clone() for key, value in module.state_dict().items()}
    exact = np.array(hullproof.evaluate(module, inputs).outputs, dtype=float)
    assert all(torch.equal(module.state_dict()[key], value) for key, value in before.items())
    assert np.allclose(exact, module(inputs).detach().flatten(1), atol=1e-5)


@pytest.mark.parametrize(
    "layer",
    [nn.LeakyReLU(), nn.LeakyReLU(0.3, True), nn.BatchNorm1d(4), nn.LayerNorm(4), nn.GELU()],
    ids=repr,
)
def test_a_module_of_doubles_keeps_its_constants(layer):
    module, inputs = (
        nn.Sequential(nn.Linear(4, 4), layer).double().eval(),
        torch.randn(5, 4).double(),
    )
    exact = np.array(hullproof.Network(module)(inputs), dtype=float)
    assert np.allclose(exact, module(inputs).detach(), rtol=0, atol=1e-14)


@pytest.mark.parametrize(
    "reshaped", [lambda z: z.view(len(z), -1), lambda z: z[..., None].squeeze()]
)
def test_a_module_whose_trace_fits_one_size_of_batch(reshaped):
    module, inputs = (
        nn.Sequential(Computed(lambda _, z: reshaped(z)), nn.Linear(4, 2)),
        torch.randn(3, 4),
    )
    with pytest.warns(UserWarning, match="on one input at a time"):
        exact = np.array(hullproof.Network(module)(inputs), dtype=float)
    assert np.allclose(exact, module(inputs).detach(), atol=1e-5)


def test_a_property_about_two_rows_of_a_pickled_module(tmp_path):
    tensors = "(declare-input X real [2,1]) (declare-output Y real [2,1])"
    conditions = "(and (<= 0 X[0,0] 1) (<= 2 X[1,0] 3) (>= Y[0,0] Y[1,0]))"
    (path := tmp_path / "p.vnnlib").write_text(
        f"(declare-network f {tensors})(assert {conditions})"
    )
    network = hullproof.Network(nn.Tanh(), input_shape=(1,))
    assert hullproof.verify(network, path)
    assert hullproof.verify(pickle.loads(pickle.dumps(network)), path)


def test_a_module_that_gives_a_label():
    module, inputs = Computed(lambda _, z: z.argmax(1)), torch.randn(4, 4)
    assert hullproof.robust(module, inputs, module(inputs), 0)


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
        (
            nn.Sequential(nn.Linear(4, 4), Computed(lambda x, z: z.atan())),
            r"layer 1 \(Computed.*Atan",
        ),
        (
            nn.Sequential(Computed(lambda x, z: z.lgamma()), nn.ReLU()),
            r"layer 0 \(Computed.*lgamma",
        ),
        (Computed(lambda x, z: z.gather(1, x.argmax(1, True))), "Gather.* depends on the model's"),
        (Computed(lambda x, z: z if x.sum() > 100 else -z), "depends on its input"),
        (Computed(lambda x, z: z * x.max().item()), "depends on its input"),
        (Computed(lambda x, z: (x, z)), "returns a tuple"),
        (Computed(lambda x, z: nn.functional.dropout(z, 1e-9, True)), "Dropout.* training mode"),
        (nn.Conv2d(1, 1, 3), "input_shape"),
    ],
)
def test_what_cannot_be_read_is_refused_by_name(module, cause):
    with pytest.raises(hullproof.InputError, match=cause):
        hullproof.Network(module)


FAR = 1e12


def through_a_view(z):
    z[:, 0].clamp_(max=1e12)
    return z


def under_a_view(z):
    view = z.view(-1, 2, 2)
    z.clamp_(max=FAR)
    return view


def by_new_data(z):
    z.data = z.data.clamp(max=FAR)
    return z


def by_a_changed_constant(z):
    limit = torch.full((4,), 2 * FAR)
    limit[:2].fill_(FAR)
    return torch.minimum(z, limit)


@pytest.mark.parametrize(
    ("function", "cause"),
    [
        (through_a_view, "through a view"),
        (under_a_view, "through a view"),
        (by_a_changed_constant, "through a view"),
        (lambda z: (nn.functional.hardtanh(z.chunk(2, 1)[0], -FAR, FAR, True), z)[1], "a view"),
        (lambda z: (z.detach().clamp_(max=FAR), z)[1], "detach"),
        (lambda z: (torch.clamp(z, max=FAR, out=z.view(-1, 4)), z)[1], "through a view"),
        (lambda z: (z.data.clamp_(max=FAR), z)[1], r"\.data"),
        (by_new_data, r"\.data"),
        (lambda z: z + (z.data - FAR).relu(), r"\.data"),
        (lambda z: z + torch.tensor((z - FAR).relu()), "through tensor"),
        (lambda z: -z if len(torch.nonzero(z > FAR)) else z, "shape depends"),
        (lambda z: -z if z[z > FAR].numel() else z, "shape depends"),
        (lambda z: -z if len(torch.where(z > FAR)[0]) else z, "shape depends"),
        (lambda z: z * (1 + z.masked_select(z > FAR).shape[0]), "shape depends"),
    ],
)
@pytest.mark.filterwarnings("ignore:To copy construct")
def test_what_a_trace_misses_is_found_where_no_sample_shows_it(function, cause):
    with pytest.raises(hullproof.InputError, match=cause):
        hullproof.Network(Computed(lambda _, z: function(z)))


def test_a_script_is_watched_too():
    script = torch.jit.script(through_a_view)
    with pytest.raises(hullproof.InputError, match="through a view"):
        hullproof.Network(Computed(lambda _, z: script(z)))


def test_the_tracers_warning_is_heeded():
    def warned(_, z):
        if torch.jit.is_tracing():
            warnings.warn("this trace is wrong", torch.jit.TracerWarning, stacklevel=1)
        return z

    with pytest.raises(hullproof.InputError, match="exporter warns: this trace is wrong"):
        hullproof.Network(Computed(warned))


class Spiked(nn.Module):
    """The identity in a trace, and else but for a spike."""

    def __init__(self, centre, width):
        super().__init__()
        self.centre, self.width = centre, width

    def forward(self, x):
        return x if torch.jit.is_tracing() else x + (self.width - (x - self.centre).abs()).relu()


def test_a_reading_is_tested_at_several_scales_and_where_it_is_used(tmp_path):
    with pytest.raises(hullproof.InputError, match="the steps that were read give"):
        hullproof.Network(Spiked(2000, 1500), input_shape=(2,))
    network = hullproof.Network(Spiked(200, 1), input_shape=(2,))
    assert hullproof.robust(network, [[198, 0]], [0], 0.5)
    names = "".join(f"(declare-const {name} Real)" for name in ("X_0", "X_1", "Y_0", "Y_1"))
    box = "(assert (and (<= 199.5 X_0 200.5) (<= 0 X_1 1)))"
    (path := tmp_path / "p.vnnlib").write_text(names + box + "(assert (>= Y_0 200.75))")
    for job in (
        lambda: hullproof.evaluate(network, [[400, 0]], divide=2),
        lambda: hullproof.robust(network, [[198, 0]], [0], 2),
        lambda: hullproof.verify(network, path),
    ):
        with pytest.raises(hullproof.InputError, match="the steps that were read give"):
            job()
    assert pickle.loads(pickle.dumps(network))([[1, 2]]) == [[1, 2]]


def test_a_reading_with_curves_is_tested_too():
    with pytest.raises(hullproof.InputError, match="the steps that were read give"):
        hullproof.Network(nn.Sequential(nn.Tanh(), Spiked(0.5, 0.5)), input_shape=(2,))


class Roundabout(nn.Module):
    """It reaches its layers by other ways than its attributes."""

    def __init__(self, way):
        super().__init__()
        self.layers = layers = nn.Sequential(nn.Linear(4, 3), trained_norm(nn.BatchNorm1d(3)))
        self.steps = {
            "list": list(layers),
            "method": [layers.forward],
            "closure": [lambda x: layers(x)],
            "compiled": [getattr(torch, "compile", lambda own, **_: own)(layers, backend="eager")],
        }[way]

    def forward(self, x):
        for step in self.steps:
            x = step(x)
        return x


@pytest.mark.parametrize("way", ["list", "method", "closure", "compiled"])
def test_reading_changes_nothing(way):
    module, inputs = Roundabout(way), torch.randn(3, 4)
    before = {key: value.clone() for key, value in module.state_dict().items()}
    random_state = torch.get_rng_state()
    with pytest.warns(UserWarning, match="training mode"):
        exact = np.array(hullproof.evaluate(module, inputs).outputs, dtype=float)
    assert all(torch.equal(module.state_dict()[key], value) for key, value in before.items())
    assert all(one.training for one in module.modules())
    assert torch.equal(torch.get_rng_state(), random_state)
    assert np.allclose(exact, module.layers.eval()(inputs).detach(), atol=1e-5)


def test_a_module_that_cannot_be_copied_is_not_trained():
    class Holder:
        norm = nn.BatchNorm1d(4)

    with pytest.raises(hullproof.InputError, match="calls a BatchNorm1d that is in training mode"):
        hullproof.Network(Computed(lambda _, z: Holder.norm(z)))
    assert Holder.norm.num_batches_tracked == 0


@pytest.mark.parametrize(("dtype", "code"), [(torch.float16, 10), (torch.bfloat16, 16)])
def test_a_module_of_16_bits_keeps_its_type(dtype, code, monkeypatch):
    models, read = [], hullproof._core.Network.from_bytes
    monkeypatch.setattr(
        hullproof._core.Network,
        "from_bytes",
        lambda *given: models.append(given[0]) or read(*given),
    )
    module, inputs = convolutional().eval().to(dtype), torch.randn(2, 2, 4, 4)
    exact = np.array(hullproof.evaluate(module, inputs).outputs, dtype=float)
    # In ONNX's encoding, a tensor's element type comes just before its name.
    assert b"\x10%cB\x0fmodule.0.weight" % code in models[-1]
    assert np.allclose(exact, module.float()(inputs).detach(), atol=1e-2)


def test_a_trained_gelu_model_and_its_float16_copy_agree_near_the_data(monkeypatch):
    monkeypatch.setitem(sys.modules, "onnx", None)  # PyTorch alone is enough.
    points = torch.randn(200, 6)
    labels = (points[:, 0] * points[:, 1] > 0).long()
    model = nn.Sequential(
        nn.Linear(6, 16), nn.GELU(), nn.Linear(16, 16), nn.GELU(), nn.Linear(16, 2)
    )
    optimiser = torch.optim.Adam(model.parameters(), 0.02)
    for _ in range(60):
        optimiser.zero_grad()
        nn.functional.cross_entropy(model(points), labels).backward()
        optimiser.step()
    half, near = copy.deepcopy(model).half(), points[:10]

    found = hullproof.assert_equivalent(model, half, near, eps=0.01, tolerance=0.05)
    assert [own.verdict for own in found.results] == ["holds"] * 10
    assert "real arithmetic on the weights of 16 bits" in found.notices[-1]
    assert "the same network" in hullproof.check(found, network=model, others=[half])[-1]
    with pytest.raises(hullproof.Rejected, match="it is not about"):
        hullproof.check(found, network=half, others=[model])
    assert "In each of them, no output of the two differs" in hullproof.report(found).html

    runs = hullproof.equivalent(model, half, near, eps=0.01, tolerance=1e-5).counterexample
    there = torch.tensor([float(x) for x in runs.input], dtype=torch.float64)
    assert (model.double()(there) - half.double()(there)).abs().max() > 1e-5


def test_a_warning_names_the_line_of_the_call():
    with pytest.warns(UserWarning, match="training mode") as caught:
        hullproof.evaluate(convolutional(), torch.zeros(1, 2, 4, 4))
    assert [own.filename for own in caught] == [__file__]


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


def test_a_failed_comparison_shows_its_notices():
    module, inputs = convolutional(), torch.zeros(1, 2, 4, 4)
    with pytest.warns(UserWarning, match="training mode"):
        network = hullproof.Network(module, input_shape=(2, 4, 4))
    note = "note: the Sequential is in training mode"
    assert note in str(hullproof.compare(network, inputs, [[9, 9]], "float32"))
    with pytest.raises(AssertionError, match=note):
        hullproof.assert_outputs(network, inputs, [[9, 9]], "float32")
