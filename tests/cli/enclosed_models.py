"""Small classifiers with curves, jumps and products, each beside the same function in NumPy."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from networks import model, node, save

RANDOM = np.random.default_rng(22)
FIRST, LAST, KEYS = (RANDOM.normal(size=shape).astype("f4") for shape in [(4, 6), (6, 3), (2, 2)])
POINTS = RANDOM.uniform(-1, 1, (9, 4)).astype("f4").astype(float)
STEP = np.float32(0.05)


class Hidden(NamedTuple):
    """From t to h, of six values each."""

    nodes: list
    constants: dict
    function: Callable


def attended(t):
    tokens = t.reshape(-1, 3, 2)
    levels = tokens @ KEYS.astype(t.dtype) @ tokens.transpose(0, 2, 1)
    weights = np.exp(levels - levels.max(2, keepdims=True))
    return (weights / weights.sum(2, keepdims=True) @ tokens).reshape(-1, 6)


HIDDEN = {
    "tanh": Hidden([node("Tanh", "t", "h", name="bend")], {}, np.tanh),
    "layer-norm": Hidden(
        [node("LayerNormalization", "t ones", "h", name="bend", epsilon=0.25)],
        {"ones": np.ones(6, "f4")},
        lambda t: (t - t.mean(1, keepdims=True)) / np.sqrt(t.var(1, keepdims=True) + 0.25),
    ),
    "attention": Hidden(
        [
            node("Reshape", "t split", "tokens"),
            node("MatMul", "tokens keys", "queries"),
            node("Transpose", "tokens", "turned", perm=[0, 2, 1]),
            node("MatMul", "queries turned", "scores", name="bend"),
            node("Softmax", "scores", "weights", axis=2),
            node("MatMul", "weights tokens", "mixed"),
            node("Flatten", "mixed", "h"),
        ],
        {"split": np.array([1, 3, 2]), "keys": KEYS},
        attended,
    ),
    "int8": Hidden(
        [
            node("QuantizeLinear", "t step zero", "q", name="bend"),
            node("DequantizeLinear", "q step zero", "h"),
        ],
        {"step": np.array(STEP), "zero": np.array(0, "i1")},
        lambda t: np.clip(np.round(t / STEP), -128, 127) * STEP,
    ),
}


def classifier(hullproof, kind, softmax=False):
    nodes, constants, _ = HIDDEN[kind]
    ending = node("Softmax" if softmax else "Identity", "z", "y")
    nodes = [node("MatMul", "x first", "t"), *nodes, node("MatMul", "h last", "z"), ending]
    constants = constants | {"first": FIRST, "last": LAST}
    return save(hullproof, model(nodes, constants, [1, 4], opset=17))


def hidden_values(kind, points):
    """In the type of the points."""
    return HIDDEN[kind].function(points @ FIRST.astype(points.dtype))


def scores(kind, points):
    return hidden_values(kind, points) @ LAST.astype(points.dtype)


def table(hullproof, name, rows, labels=None):
    """Each float is written with all of its digits."""
    rows = rows if labels is None else np.c_[rows, labels]
    np.savetxt(hullproof.folder / name, rows, delimiter=",", fmt="%.60g")
    return name


def labelled(hullproof, kind):
    """The points, each with the class that the classifier gives it."""
    return table(hullproof, "points.csv", POINTS, scores(kind, POINTS).argmax(1))
