"""Chains with long weights at many points, which the Lean checker takes side by side."""

import random
from fractions import Fraction
from itertools import combinations

import pytest
from sample_certificates import certificate, claim, layer, verdicts

BITS = 60
ACTIVATIONS = {
    "linear": lambda sums: sums,
    "relu": lambda sums: [max(t, 0) for t in sums],
    "leaky": lambda sums: [t if t > 0 else t * Fraction(-2, 3) for t in sums],
    "bidirectional": lambda sums: [max(sign * t, 0) for sign in (1, -1) for t in sums],
}


def row(integers, bits=0):
    return " ".join(map(str, integers)) + f" /{2**bits}"


def dot(a, b):
    return sum(s * t for s, t in zip(a, b, strict=True))


def distance(a, b):
    return sum((s - t) ** 2 for s, t in zip(a, b, strict=True))


def chain(activation, count, twins=False):
    """Points, two layers, and the points' images."""
    rng = random.Random(1)
    points = [[rng.randint(-(2**80), 2**80) for _ in range(3)] for _ in range(count)]
    if twins:
        points += [[t + rng.randint(1, 1000) for t in x] for x in points]
    layers, images = [], points
    for _ in range(2):
        *weights, bias = (
            [rng.randint(-(2**BITS), 2**BITS) for _ in range(length)]
            for length in [len(images[0])] * 4 + [4]
        )
        slope = {"slope": "-2/3"} if activation == "leaky" else {}
        rows = [row(unit, BITS) for unit in weights]
        layers.append(layer(activation, rows) | {"bias": row(bias)} | slope)
        images = [
            ACTIVATIONS[activation](
                [Fraction(dot(unit, x), 2**BITS) + b for unit, b in zip(weights, bias, strict=True)]
            )
            for x in images
        ]
    return points, layers, images


def accepted(hullproof, claims, labels, points, layers):
    given = labels, list(map(row, points))
    documents = [certificate([one], given, layers) for one in claims]
    return [line == "VERIFIED" for line in verdicts(hullproof, documents)]


@pytest.mark.parametrize("activation", ACTIVATIONS)
@pytest.mark.parametrize("bits", [8, 300])
def test_a_hyperplane_must_clear_the_nearest_image_on_each_side(hullproof, activation, bits):
    points, layers, images = chain(activation, 901)
    weights = [(-1) ** j * (2**bits + j) for j in range(len(images[0]))]
    levels = [dot(weights, z) for z in images]
    below, above = sorted(set(levels))[100:102]
    labels = ["a" if level >= above else "b" for level in levels]
    sets = {"first": {"classes": "0"}, "second": {"classes": "1"}}
    hair = (above - below) / 2**200
    claims = [
        claim("separation", depth=2, weights=row(weights), bias=str(-level), **sets)
        for level in [below, below + hair, above - hair, above]
    ]
    assert accepted(hullproof, claims, labels, points, layers) == [False, True, True, False]


@pytest.mark.parametrize("activation", ["linear", "leaky", "bidirectional"])
def test_a_ratio_that_is_extreme_by_a_hair_is_found(hullproof, activation):
    """Each point has a twin so near that their leading bits cannot tell their ratios apart."""
    points, layers, images = chain(activation, 30, twins=True)
    ratios = {
        (i, j): Fraction(distance(images[i], images[j]), distance(points[i], points[j]))
        for i, j in combinations(range(len(points)), 2)
    }
    order = [
        {"rows": f"{i} {j}", "ratio": str(ratios[i, j])} for i, j in sorted(ratios, key=ratios.get)
    ]
    claims = [
        claim("distortion", points={"classes": "0"}, depth=2, smallest=low, largest=high)
        for low, high in [(order[0], order[-1]), (order[1], order[-1]), (order[0], order[-2])]
    ]
    assert accepted(hullproof, claims, "a" * 60, points, layers) == [True, False, False]


def test_many_claims_on_one_depth_do_not_wait_for_each_other(hullproof):
    """Each claim is a task, and so is each block of the images that they all read."""
    points, layers, images = chain("relu", 3000)
    weights = [1] * len(images[0])
    middle = sorted(dot(weights, z) for z in images)[-100] - Fraction(1, 2**300)
    labels = ["a" if dot(weights, z) > middle else "b" for z in images]
    sets = {"first": {"classes": "0"}, "second": {"classes": "1"}}
    one = claim("separation", depth=2, weights=row(weights), bias=str(-middle), **sets)
    document = certificate([one] * 64, (labels, list(map(row, points))), layers)
    assert verdicts(hullproof, [document]) == ["VERIFIED"]
