"""audit on networks that are built to keep distances. PyTorch spells them, as users' are."""

import warnings
from fractions import Fraction

import numpy as np
import pytest
from networks import bounds, exact_outputs, model, node, onnxruntime_outputs, save

torch = pytest.importorskip("torch")
F = torch.nn.functional
NEARLY_ONE = Fraction(100_001, 100_000)


def exported(hullproof, function, *shape):
    class Network(torch.nn.Module):
        def forward(self, x):
            return function(x)

    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        path = str(hullproof.folder / "net.onnx")
        torch.onnx.export(Network(), torch.zeros(1, *shape), path, opset_version=13)
    return "net.onnx"


def orthogonal(rows, *shape, seed=0):
    """Its rows are orthonormal, or its columns if it has fewer of those."""
    size = max(rows, np.prod(shape))
    q = np.linalg.qr(np.random.default_rng([seed, rows]).normal(size=(size, size)))[0]
    return torch.tensor(q[:rows, : np.prod(shape)].reshape(rows, *shape), dtype=torch.float32)


def audited(hullproof, *options, status=0):
    answer = hullproof.certified("audit", "net.onnx", *options, status=status)
    hullproof.run("check", "certificate.json", "--network", "net.onnx")
    return answer


def in_groups(x, size):
    return x.reshape(1, -1, size, *x.shape[2:])


def on_halves(pair):
    return lambda x: torch.cat(pair(*x.chunk(2, 1)), 1)


def on_neighbours(pair):
    return lambda x: torch.stack(pair(x[:, ::2], x[:, 1::2]), 2).flatten(1, 2)


def by_extremes(a, b):
    return torch.max(a, b), torch.min(a, b)


def by_relu(a, b):
    excess = F.relu(a - b)
    return b + excess, a - excess


def by_two_relus(a, b):
    return a + F.relu(b - a), a - F.relu(a - b)


def by_abs(a, b):
    return (a + b) / 2 + (a - b).abs() / 2, (a + b) / 2 - (a - b).abs() / 2


def by_sum(a, b):
    return torch.max(a, b), a + b - torch.max(a, b)


def by_pools(x):
    line = x.reshape(1, 1, -1)
    return torch.cat([F.max_pool1d(line, 2), -F.max_pool1d(-line, 2)], 1).reshape(x.shape)


def by_one_pool(x):
    line = x.reshape(1, 1, -1)
    pooled = F.max_pool1d(torch.cat([line, -line], 1), 2)
    return (pooled * torch.tensor([[1.0], [-1.0]])).reshape(x.shape)


def three_by_reductions(x):
    groups = in_groups(x, 3)
    most, least = groups.amax(2), groups.amin(2)
    return torch.cat([least, groups.sum(2) - most - least, most], 1)


def four_by_pairs(x):
    values = list(x.chunk(4, 1))
    for i, j in (0, 1), (2, 3), (0, 2), (1, 3), (1, 2):
        values[i], values[j] = by_extremes(values[i], values[j])
    return torch.cat(values, 1)


def by_sort(size, **how):
    return lambda x: in_groups(x, size).sort(2, **how)[0].flatten(1, 2)


SORTS = {
    **{
        f"{pair.__name__} {places.__name__}": places(pair)
        for pair in (by_extremes, by_relu, by_two_relus, by_abs, by_sum)
        for places in (on_halves, on_neighbours)
    },
    **{own.__name__: own for own in (by_pools, by_one_pool, three_by_reductions, four_by_pairs)},
    "sort 2": by_sort(2),
    "sort 3": by_sort(3, descending=True),
    "sort 12": by_sort(12),
}


@pytest.mark.parametrize("name", SORTS)
@pytest.mark.parametrize("inputs", [2, 12])
def test_group_sort_stretches_nothing_between_dense_layers(hullproof, name, inputs):
    def network(x):
        for seed, width in enumerate((inputs, 12)):
            x = SORTS[name](F.linear(x, orthogonal(12, width, seed=seed), torch.arange(12) / 9))
        return F.linear(x, orthogonal(2, 12))

    exported(hullproof, network, inputs)
    lower, upper = bounds(audited(hullproof)["lipschitz"])
    assert upper <= NEARLY_ONE and lower > (0.999 if inputs == 12 else 0)


@pytest.mark.parametrize("name", SORTS)
def test_group_sort_stretches_nothing_between_convolutions(hullproof, name):
    def network(x):
        x = SORTS[name](F.conv2d(x, orthogonal(12, 3, 2, 2), stride=2))
        return SORTS[name](F.conv2d(x, orthogonal(12, 12, 1, 1)))

    exported(hullproof, network, 3, 4, 4)
    lower, upper = bounds(audited(hullproof)["lipschitz"])
    assert 0.999 < lower <= upper <= NEARLY_ONE


def test_what_only_looks_like_max_min_keeps_its_constant(hullproof):
    exported(hullproof, on_halves(lambda a, b: (torch.max(a, b), torch.max(b, a))), 6)
    assert list(map(float, bounds(audited(hullproof)["lipschitz"]))) == pytest.approx([2**0.5] * 2)


@pytest.mark.parametrize("length", [2, 3, 5, 6, 7, 8, 11])
def test_a_sort_is_read_right(hullproof, length):
    """A network of comparisons that sorts all rows of zeros and ones sorts every row."""
    rows = (np.arange(2**length)[:, None] >> np.arange(length)) & 1
    for largest, k in (0, length), (1, max(length - 2, 1)):
        nodes = [node("TopK", "x k", "y places", largest=largest)]
        network = save(hullproof, model(nodes, {"k": np.array([k])}, ["n", length]))
        wanted = np.sort(rows)[:, :: 1 - 2 * largest][:, :k]
        assert exact_outputs(hullproof, network, rows) == wanted.tolist()


def test_the_places_of_a_sort_are_refused(hullproof):
    nodes = [node("TopK", "x k", "t places"), node("Cast", "places", "y", to=1)]
    save(hullproof, model(nodes, {"k": np.array([2])}, [1, 3]))
    assert "its indices" in hullproof.run("audit", "net.onnx", status=2).stderr


L2_POOLS = {
    "module": (lambda x: F.lp_pool2d(x, 2, 2), 1),
    "overlapping module": (lambda x: F.lp_pool2d(x, 2, 2, stride=1), 2),
    "root of a mean": (lambda x: F.avg_pool2d(x * x, 3).sqrt() * 3, 1),
    "with an epsilon": (lambda x: (F.avg_pool2d(x**2, 2) + 1e-6) ** 0.5, 0.5),
    "norm of a plane": (lambda x: x.flatten(2).norm(dim=2), 1),
}


@pytest.mark.parametrize("name", L2_POOLS)
def test_l2_pools_get_their_constants(hullproof, name):
    pool, constant = L2_POOLS[name]
    exported(hullproof, lambda x: pool(F.conv2d(x, orthogonal(2, 2, 1, 1))), 2, 6, 6)
    lower, upper = bounds(audited(hullproof)["lipschitz"])
    assert 0.99 * constant < lower <= upper <= constant * NEARLY_ONE


@pytest.mark.parametrize("p", [1, 2, 3])
@pytest.mark.parametrize("kind", ["LpPool", "GlobalLpPool"])
def test_lp_pools_agree_with_onnxruntime(hullproof, kind, p):
    window = {"kernel_shape": [2, 2], "strides": [2, 2], "pads": [1, 0, 0, 1]}
    nodes = [node(kind, "x", "y", p=p, **(window if kind == "LpPool" else {}))]
    network = save(hullproof, model(nodes, {}, [1, 2, 3, 5]))
    rows = np.random.default_rng(p).normal(size=(3, 30)) * [[0], [1], [1]]
    found = np.array(exact_outputs(hullproof, network, rows), float)
    assert found == pytest.approx(onnxruntime_outputs(hullproof, network, rows), abs=1e-4)
    if p == 2:
        assert bounds(audited(hullproof)["lipschitz"])[1] == 1


def orthogonal_kernel(outputs, inputs):
    """Of 3 × 3 taps, as in BCOP: each factor shifts the channels of a random subspace."""
    n = max(outputs, inputs)
    kernel = orthogonal(n, n, 1, 1).double()
    for seed, (before, after) in enumerate([((1, 0), (0, 1)), ((0, 0, 1, 0), (0, 0, 0, 1))] * 2):
        basis = orthogonal(n // 2, n, seed=seed + 1).double()
        moved = torch.einsum("ab,b...->a...", basis.T @ basis, kernel)
        kernel = F.pad(moved, before) + F.pad(kernel - moved, after)
    return kernel[:outputs, :inputs].float()


def circular(x, kernel):
    """In slices, since PyTorch 1.13 exports its own circular padding with the wrong ones."""
    x = torch.cat([x[:, :, -1:], x, x[:, :, :1]], 2)
    return F.conv2d(torch.cat([x[..., -1:], x, x[..., :1]], 3), kernel)


@pytest.mark.parametrize(("outputs", "inputs"), [(4, 4), (6, 2), (2, 6)])
def test_circular_padding_costs_an_orthogonal_convolution_nothing(hullproof, outputs, inputs):
    exported(hullproof, lambda x: circular(x, orthogonal_kernel(outputs, inputs)), inputs, 12, 12)
    answer = audited(hullproof)
    assert 0.999 < bounds(answer["lipschitz"])[0] <= bounds(answer["lipschitz"])[1] <= NEARLY_ONE
    assert bounds(answer["distance_squared"])[0] == pytest.approx(int(outputs >= inputs), rel=1e-4)


def test_zero_padding_does_not_raise_an_orthogonal_convolutions_bound(hullproof):
    exported(hullproof, lambda x: F.conv2d(x, orthogonal_kernel(6, 2), padding=1), 2, 20, 20)
    assert bounds(audited(hullproof)["lipschitz"])[1] <= NEARLY_ONE


def both_signs(t):
    return torch.cat([F.relu(t), F.relu(-t)], 1)


BIDIRECTIONAL = {
    "two rectifiers": lambda x, w, b: both_signs(F.conv2d(x, w, b, stride=2)),
    "one rectifier": lambda x, w, b: F.relu(torch.cat([t := F.conv2d(x, w, b, stride=2), -t], 1)),
    "opposite filters": lambda x, w, b: F.relu(
        F.conv2d(x, torch.cat([w, -w]), torch.cat([b, -b]), stride=2)
    ),
    "a difference": lambda x, w, b: torch.cat(
        [z := F.relu(t := F.conv2d(x, w, b, stride=2)), z - t], 1
    ),
}


@pytest.mark.parametrize("name", BIDIRECTIONAL)
def test_two_bidirectional_convolutions_keep_a_quarter(hullproof, name):
    def network(x):
        for channels in 1, 8:
            kernel = orthogonal(4 * channels, channels, 2, 2)
            x = BIDIRECTIONAL[name](x, kernel, torch.arange(4 * channels) / 7)
        return F.linear(x.flatten(1), orthogonal(3, 256))

    exported(hullproof, network, 1, 8, 8)
    answer = audited(hullproof, "--expect", "injective")
    assert answer["injective"] is True
    assert list(map(float, bounds(answer["distance_squared"]))) == pytest.approx([0.25, 1], 1e-4)


RANDOM_KERNEL = torch.tensor(np.random.default_rng(5).normal(size=(5, 2, 3, 3)).astype("f4"))


@pytest.mark.parametrize("kernel", [orthogonal_kernel(6, 2), RANDOM_KERNEL], ids=["tight", "any"])
def test_zero_padding_keeps_what_the_least_singular_value_says(hullproof, kernel):
    exported(hullproof, lambda x: F.leaky_relu(F.conv2d(x, kernel, padding=1), 0.5), 2, 9, 9)
    matrix = F.conv2d(torch.eye(162).reshape(-1, 2, 9, 9), kernel, padding=1).flatten(1).double()
    least = float(torch.linalg.svdvals(matrix)[-1]) ** 2 / 4
    lower, _ = bounds(audited(hullproof, "--expect", "injective")["distance_squared"])
    assert 0.999 * least <= lower <= least


NOT_INJECTIVE = {
    "a border that is lost": lambda x: both_signs(circular(x, orthogonal_kernel(4, 2))[..., :3]),
    "a singular kernel": lambda x: both_signs(F.conv2d(x, torch.ones(3, 2, 1, 1))),
    "a gap between the signs": lambda x: torch.cat([F.relu(x - 1), F.relu(-x)], 1),
    "max and min": on_halves(by_extremes),
}


@pytest.mark.parametrize("name", NOT_INJECTIVE)
def test_a_layer_that_loses_distances_gets_no_lower_bound(hullproof, name):
    exported(hullproof, NOT_INJECTIVE[name], 2, 8, 8)
    answer = audited(hullproof)
    assert bounds(answer["distance_squared"])[0] == 0 and not answer["injective"]
