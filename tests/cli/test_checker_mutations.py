"""The kernel against the plain reference, on changed certificates and on numbers of every width."""

import random
import re
from fractions import Fraction

import pytest
from reference_checker import Layer, holds, run
from reference_curves import CURVES
from reference_operations.staircase import STAIRCASES
from sample_certificates import (
    REMOVED,
    SAMPLES,
    certificate,
    changed,
    claim,
    layer,
    verdicts,
)
from sample_data import DATA_SAMPLES
from sample_doubts import DOUBT_SAMPLES
from sample_enclosed import ENCLOSED_SAMPLES
from sample_largest import LARGEST_SAMPLES
from sample_pairs import PAIR_SAMPLES
from sample_regions import REGION_SAMPLES
from sample_spans import SPAN_SAMPLES

EVERY_SAMPLE = (
    SAMPLES
    | REGION_SAMPLES
    | DATA_SAMPLES
    | DOUBT_SAMPLES
    | LARGEST_SAMPLES
    | ENCLOSED_SAMPLES
    | PAIR_SAMPLES
    | SPAN_SAMPLES
)

ACTIVATIONS = ["relu", "linear", "leaky", "bidirectional"]
WORDS = [
    ["float32", "float64"],
    ACTIVATIONS,
    ["separation", "overlap", "margin"],
    ["inf", "2"],
    [*CURVES, *STAIRCASES],
]
# Tokens of a proof about a region that take the same arguments.
KIN = ["tuw", "abAB", "shm", "cen", "fpi"]


def changed_texts(text):
    for found in re.finditer(r"-?\d+", text):
        value = int(found[0])
        for other in {value + 1, value - 1, -value, 0, 3 * value} - {value}:
            yield f"{text[: found.start()]}{other}{text[found.end() :]}"
    tokens = text.split(" ")
    for k, token in enumerate(tokens):
        yield " ".join(tokens[:k] + tokens[k + 1 :])
        yield " ".join([*tokens[:k], token, *tokens[k:]])
        if re.fullmatch(r"[rc]\d+|n", token):
            yield from (" ".join([*tokens[:k], leaf, *tokens[k + 1 :]]) for leaf in ("n", "c0"))
        if re.fullmatch(r"[a-zAB](\d\S*)?", token):
            others = (other for letters in KIN if token[0] in letters for other in letters)
            for other in (*(letter + token[1:] for letter in others), token.partition(";")[0]):
                yield " ".join([*tokens[:k], other, *tokens[k + 1 :]])
    for found in re.finditer(r"(?<= x\d:)\S+", text):
        for other in ("1", "2", "5", "A", "F", "G", "!", found[0] + "0", found[0] + "1"):
            yield text[: found.start()] + other + text[found.end() :]
    yield from (word for words in WORDS if text in words for word in words)
    if "f/g" in text:
        yield from (text[:k] + other + text[k + 1 :] for k in range(len(text)) for other in "A9=")
    yield from (text + " ", text + "x", "0:1", 1)


def changes(value, path=()):
    """Each place in a document, with values to put there."""
    if isinstance(value, dict):
        yield (*path, "comment"), "1"
        if not path:
            yield from ((("unfinished",), searches) for searches in ([], [{"state": "1"}], "1"))
        for key, item in value.items():
            yield (*path, key), REMOVED
            yield from changes(item, (*path, key))
    elif isinstance(value, list):
        yield path, value[::-1]
        for k, item in enumerate(value):
            yield (*path, k), REMOVED
            yield path, [*value, item]
            yield from changes(item, (*path, k))
    elif isinstance(value, int):
        yield from ((path, other) for other in (value - 1, value + 1, value + 2, 99, str(value)))
    else:
        yield from ((path, other) for other in changed_texts(value))


@pytest.mark.parametrize("name", EVERY_SAMPLE)
def test_each_field_changed_in_turn(hullproof, name):
    edits = list(changes(EVERY_SAMPLE[name]))
    documents = [changed(EVERY_SAMPLE[name], path, value) for path, value in edits]
    truths = [holds(document) for document in documents]
    for edit, truth, verdict in zip(edits, truths, verdicts(hullproof, documents), strict=True):
        assert (verdict == "VERIFIED") == truth, (edit, verdict)
    assert 0 < sum(truths) < len(truths) / 2


def text_of(values, sparse=False):
    return " ".join(
        f"{k}:{v}" if sparse else str(v) for k, v in enumerate(values) if v or not sparse
    )


def values_certificate(layers, inputs, error):
    """The true outputs, but for `error` in the last of them."""
    network, width = [], len(inputs[0])
    for fields in layers:
        network.append(Layer(fields, width))
        width = len(network[-1].weights)
    outputs = [run(network, x) for x in inputs]
    outputs[-1][-1] += error
    texts = []
    for output in outputs:
        denominator = 1
        for value in output:
            denominator *= Fraction(value * denominator).denominator
        texts.append(f"{text_of([v * denominator for v in output])} /{denominator}")
    values = claim("values", inputs=[text_of(x) for x in inputs], outputs=texts)
    return certificate([values], layers=layers, inputs=len(inputs[0]))


def require_exact_outputs(hullproof, problems):
    documents = [values_certificate(*problem, error) for problem in problems for error in (0, 1)]
    found = verdicts(hullproof, documents)
    assert set(found[0::2]) == {"VERIFIED"}
    assert all("coordinate" in verdict for verdict in found[1::2])


def test_sums_at_the_edge_of_every_machine_width(hullproof):
    problems = []
    for total in (31, 32, 33, 63, 64, 65, 127, 128, 129):
        for length, length_bits in ((1, 1), (31, 5), (32, 5)):
            for left in (1, 14, 15, 16, 31, 32, 63, 64, 126, 127):
                right = total - length_bits - left
                if right > 0:
                    weights = [text_of([sign * (2**left - 1)] * length) for sign in (1, -1)]
                    problems.append(([layer("linear", weights)], [[2**right - 1] * length]))
    for bits in (15, 31, 63, 64, 127, 128):
        for value in (2**bits - 1, 2**bits, -(2**bits), -(2**bits) - 1):
            problems.append(([layer("linear", ["1"])], [[1], [value]]))
    require_exact_outputs(hullproof, problems)


def test_many_inputs_at_the_edge_of_128_bits(hullproof):
    problems = []
    for input_bits in 1, 30, 61, 62, 63, 64, 100:
        for total in 62, 63, 64, 124, 125, 126, 127, 128:
            first = min(max(total - input_bits - 1, 1), 62)
            second = max(total - input_bits - first - 1, 1)
            a, b = 2**first - 1, 2**second - 1
            layers = [
                layer("relu", [f"{a} {a}", f"{-a} {-a}"], "1 -1"),
                layer("linear", [f"{b} {-b}"]),
            ]
            problems.append((layers, [[sign * (2**input_bits - 1)] * 2 for sign in (1, -1)] * 16))
    require_exact_outputs(hullproof, problems)


def test_random_sparse_networks(hullproof):
    seeded = random.Random(1)

    def numbers(length):
        bits, density = (
            seeded.choice([2, 14, 30, 62, 130]),
            seeded.choice([0.05, 0.3, 1]),
        )
        return [
            seeded.randint(-(2**bits), 2**bits) * (seeded.random() < density) for _ in range(length)
        ]

    def random_row(length):
        return f"{text_of(numbers(length), seeded.random() < 0.7)} /{seeded.randint(1, 6)}"

    problems = []
    for _ in range(40):
        width = seeded.randint(1, 40)
        inputs, layers = (
            [numbers(width) for _ in range(seeded.choice([1, 2, 3, 33]))],
            [],
        )
        for _ in range(seeded.randint(1, 3)):
            units, activation = seeded.randint(1, 12), seeded.choice(ACTIVATIONS)
            slope = {"slope": "-2/7"} if activation == "leaky" else {}
            weights = [random_row(width) for _ in range(units)]
            layers.append(layer(activation, weights, random_row(units), **slope))
            width = units * (2 if activation == "bidirectional" else 1)
        problems.append((layers, inputs))
    require_exact_outputs(hullproof, problems)
