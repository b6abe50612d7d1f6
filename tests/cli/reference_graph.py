"""Graphs and the claims about their norms, for the reference checker."""

import math
from collections import defaultdict
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import product

from reference_values import (
    count,
    dot,
    identity,
    indices,
    keys,
    mix,
    need,
    number,
    row,
    rows,
    semidefinite,
    times,
    transpose,
)

WIDEST = 2**22


@dataclass
class Node:
    width: int
    operands: list = field(default_factory=list)
    bias: list = None
    roundings: int = None
    rectifies: int = None
    convolutions: dict = field(default_factory=dict)
    rounds_once: bool = False
    doubt: Fraction = 0


class Convolution:
    def __init__(self, fields, texts, columns):
        keys(fields, "channels groups direction vertical horizontal")
        need(fields["direction"] in ("forward", "transposed"))
        self.transposed = fields["direction"] == "transposed"
        self.channels, groups = (count(fields[key], 1, WIDEST) for key in ("channels", "groups"))
        self.axes = [indices(fields[key], WIDEST + 1) for key in ("vertical", "horizontal")]
        need(all(len(axis) == 6 and min(axis[:5]) > 0 for axis in self.axes))
        need(self.channels % groups == 0 == len(texts) % groups)
        need(self.channels * self.axes[0][0] * self.axes[1][0] == columns)
        taps = list(product(range(self.axes[0][2]), range(self.axes[1][2])))
        reads = self.channels // groups
        filters = rows(texts, reads * len(taps))
        self.filters, self.groups = len(filters), groups
        self.denominator = math.lcm(*(int(text.partition(" /")[2] or 1) for text in texts))
        # By output channel, input channel and tap.
        self.weights = {
            (o, o // (len(filters) // groups) * reads + i, tap): w
            for o, weights in enumerate(filters)
            for (i, tap), w in zip(product(range(reads), taps), weights, strict=True)
        }

    def matrix(self):
        (height, tall, *_), (width, wide, *_) = self.axes
        result = [[0] * (self.channels * height * width) for _ in range(self.filters * tall * wide)]
        for (o, i, tap), w in self.weights.items():
            for (y, v), (x, h) in product(*map(self.joined, self.axes, tap)):
                result[(o * tall + y) * wide + x][(i * height + v) * width + h] += w
        return result

    def joined(self, axis, tap):
        inputs, outputs, _, stride, dilation, pad = axis
        for y, x in product(range(outputs), range(inputs)):
            near, far = (x, y) if self.transposed else (y, x)
            if far == near * stride + tap * dilation - pad:
                yield y, x

    def norm_is_below(self, squarings, limit):
        """By Gram iteration, on entries that are multiples of `step`."""
        gram, step = defaultdict(int), Fraction(1, self.denominator**2)
        for ((a, i, p), v), ((b, j, q), w) in product(self.weights.items(), repeat=2):
            if self.transposed:
                a, i, b, j = i, a, j, b
            shift = [
                Fraction((s - t) * x[4], x[3]) for s, t, x in zip(p, q, self.axes, strict=True)
            ]
            if i == j and all(part.denominator == 1 for part in shift):
                gram[(*shift, a, b)] += int(v * w / step)
        channels = self.channels if self.transposed else self.filters
        reach = [(axis[2] - 1) * axis[4] // axis[3] for axis in self.axes]
        for _ in range(squarings):
            cut = max(max(abs(v).bit_length() for v in gram.values()) - 24, 0)
            step *= 2**cut
            limit -= step * (2 * reach[0] + 1) * (2 * reach[1] + 1) * channels * (cut > 0)
            need(limit >= 0)
            squared = defaultdict(int)
            for ((y, x, a, i), v), ((s, t, j, b), w) in product(gram.items(), repeat=2):
                if i == j:
                    squared[y + s, x + t, a, b] += (v >> cut) * (w >> cut)
            gram, step, limit, reach = squared, step**2, limit**2, [2 * r for r in reach]
        sums, squares = defaultdict(int), defaultdict(int)
        for (y, x, a, _), v in gram.items():
            sums[a] += abs(v)
            squares[y, x] += v * v
        frobenius = sum(math.isqrt(square - 1) + 1 for square in squares.values() if square)
        return step * min(max(sums.values()), frobenius) <= limit


def read_doubt(fields):
    need("doubt" not in fields or number(fields["doubt"]) > 0)
    return number(fields.get("doubt", "0"))


def read_node(fields, nodes):
    if "rectifies" in fields:
        keys(fields, "rectifies")
        source = count(fields["rectifies"], 0, len(nodes) - 1)
        return Node(nodes[source].width, rectifies=source)
    keys(fields, "width operands bias", "roundings rounds doubt")
    node = Node(count(fields["width"], 1, WIDEST), bias=row(fields["bias"], fields["width"]))
    if "roundings" in fields:
        node.roundings = count(fields["roundings"], 0, WIDEST)
    node.rounds_once, node.doubt = "rounds" in fields, read_doubt(fields)
    need(not node.rounds_once or (fields["rounds"] == "once" and node.roundings))
    for k, operand in enumerate(fields["operands"]):
        keys(operand, "node weights", "convolution")
        source = count(operand["node"], 0, len(nodes) - 1)
        columns = nodes[source].width
        if "convolution" in operand:
            node.convolutions[k] = Convolution(operand["convolution"], operand["weights"], columns)
            node.operands.append((source, node.convolutions[k].matrix()))
        else:
            node.operands.append((source, rows(operand["weights"], columns)))
        need(len(node.operands[-1][1]) == node.width)
    return node


def read_graph(fields):
    keys(fields, "inputs nodes")
    nodes = [Node(count(fields["inputs"], 1, WIDEST))]
    for node in fields["nodes"]:
        nodes.append(read_node(node, nodes))
    need(len(nodes) > 1)
    return nodes


def read_reading(fields):
    words = {
        "as": "float32 float64",
        "clipped": "points nothing",
        "before": "Softmax LogSoftmax Sigmoid",
        "rounded": "BatchNormalization",
    }
    need(fields)
    for key, value in fields.items():
        if key == "regions":
            count(value, 1, WIDEST)
            continue
        need(number(value) is not None if key == "divided_by" else value in words[key].split())


def run_graph(nodes, x):
    """The values of every node."""
    values = [x]
    for node in nodes[1:]:
        if node.rectifies is not None:
            values.append([max(t, 0) for t in values[node.rectifies]])
        else:
            values.append(
                [
                    b + sum(dot(a[i], values[k]) for k, a in node.operands)
                    for i, b in enumerate(node.bias)
                ]
            )
    return values


def drift_of(nodes, size):
    """How far a true value can be from the listed one, at inputs of at most this magnitude."""
    drift = 0
    for node in nodes[1:]:
        sums = (max(sum(map(abs, line)) for line in a) for _, a in node.operands)
        gain, own = max(sum(map(math.ceil, sums)), 1), node.doubt * (1 + size)
        drift = gain * drift + own
        size = gain * size + math.ceil(max(map(abs, node.bias or [0]))) + math.ceil(own)
    return drift


class GraphClaims:
    def claim_drift(self, claim):
        keys(claim, "size bound")
        need(self.version >= 3 and self.nodes and number(claim["size"]) >= 0)
        need(drift_of(self.nodes, number(claim["size"])) <= number(claim["bound"]))

    def claim_norm(self, claim):
        keys(claim, "node operand bound", "witness" if "witness" in claim else "squarings")
        v = count(claim["node"], 0, len(self.nodes) - 1)
        k = count(claim["operand"], 0, len(self.nodes[v].operands) - 1)
        a, bound = self.nodes[v].operands[k][1], number(claim["bound"])
        need(bound >= 0)
        if "witness" in claim:
            q = times(a, transpose(a)) if len(a) < len(a[0]) else times(transpose(a), a)
            semidefinite(mix(-1, q, bound**2, identity(len(q))), claim["witness"])
        elif "squarings" in claim:
            need(
                self.nodes[v]
                .convolutions[k]
                .norm_is_below(count(claim["squarings"], 0, 6), bound**2)
            )
        else:
            across, down = (max(sum(map(abs, line)) for line in m) for m in (a, transpose(a)))
            need(across * down <= bound**2)
        self.norms[v, k] = min(bound, self.norms.get((v, k), bound))

    def stretch(self, v):
        return self.stretches[v] if v in self.stretches else self.stretch(self.nodes[v].rectifies)

    def block_stretch(self, y, fields):
        keys(fields, "rectifier multipliers factor")
        z = count(fields["rectifier"], 0, y - 1)
        t, factor = self.nodes[z].rectifies, number(fields["factor"])
        need(t is not None and self.nodes[y].rectifies is None and factor >= 0)
        multipliers = row(fields["multipliers"], self.nodes[z].width)
        need(min(multipliers) >= 0)

        def terms(v, i):
            return [((k, j), w) for k, a in self.nodes[v].operands for j, w in enumerate(a[i]) if w]

        is_base = self.nodes[t].bias is None or t in [k for k, _ in self.nodes[y].operands]
        products = [(-1, terms(y, i), terms(y, i)) for i in range(self.nodes[y].width)]
        for i, weight in enumerate(multipliers):
            rest = [*([((t, i), 1)] if is_base else terms(t, i)), ((z, i), -1)]
            products.append((-weight, [((z, i), 1)], rest))
        bases = {k for _, _, b in products for (k, _), _ in b} - {z}
        matrix = defaultdict(lambda: defaultdict(Fraction))
        for k in bases:
            for j in range(self.nodes[k].width):
                matrix[k, j][k, j] += factor
        for weight, a, b in products:
            for (p, v), (q, w) in product(a, b):
                matrix[p][q] += Fraction(weight * v * w) / 2
                matrix[q][p] += Fraction(weight * v * w) / 2
        for p, line in matrix.items():
            need(line[p] >= sum(abs(value) for q, value in line.items() if q != p))
        return factor * sum(self.stretch(k) ** 2 for k in bases)

    def claim_stretch(self, claim):
        keys(claim, "node bound", "through")
        v, bound = count(claim["node"], 1, len(self.nodes) - 1), number(claim["bound"])
        node = self.nodes[v]
        need(bound >= 0)
        if "through" in claim:
            need(self.block_stretch(v, claim["through"]) <= bound**2)
        elif node.rectifies is not None:
            need(self.stretch(node.rectifies) <= bound)
        else:
            need(
                sum(self.norms[v, k] * self.stretch(s) for k, (s, _) in enumerate(node.operands))
                <= bound
            )
        self.stretches[v] = min(bound, self.stretches.get(v, bound))
        if v == len(self.nodes) - 1:
            self.squared_bounds.append(bound**2)
