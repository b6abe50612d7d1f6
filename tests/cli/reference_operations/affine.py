"""A bias plus a linear map of each of some earlier nodes."""

import math
from collections import defaultdict
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import product

from reference_values import (
    UNIT,
    WIDEST,
    count,
    dot,
    down,
    indices,
    keys,
    least_on,
    nearest,
    need,
    number,
    power_above,
    row,
    rows,
    transpose,
)

from .operation import Operation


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


class GridOperand:
    def __init__(self, source, matrix, convolution):
        stored = matrix
        if convolution:
            filters = range(convolution.filters)
            stored = [[w for at, w in convolution.weights.items() if at[0] == o] for o in filters]
        cells = [Fraction(w) for line in stored for w in line if w]
        self.source, self.terms = source, max(sum(w != 0 for w in line) for line in stored)
        self.unit = power_above(max(map(abs, cells), default=Fraction(1))) / UNIT
        self.rounded = any(w % self.unit for w in cells)
        self.matrix = [[nearest(w, self.unit) for w in line] for line in matrix]


def read_doubt(fields):
    need("doubt" not in fields or number(fields["doubt"]) > 0)
    return number(fields.get("doubt", "0"))


@dataclass
class Affine(Operation):
    width: int
    #: Pairs of a node and a matrix.
    operands: list
    bias: list
    roundings: int = None
    doubt: Fraction = 0
    rounds_once: bool = False
    convolutions: dict = field(default_factory=dict)

    key = "operands"

    @classmethod
    def read(cls, fields, nodes):
        keys(fields, "width operands bias", "roundings rounds doubt")
        node = cls(count(fields["width"], 1, WIDEST), [], row(fields["bias"], fields["width"]))
        if "roundings" in fields:
            node.roundings = count(fields["roundings"], 0, WIDEST)
        node.rounds_once, node.doubt = "rounds" in fields, read_doubt(fields)
        need(not node.rounds_once or (fields["rounds"] == "once" and node.roundings))
        for k, operand in enumerate(fields["operands"]):
            keys(operand, "node weights", "convolution")
            source = count(operand["node"], 0, len(nodes) - 1)
            texts, columns = operand["weights"], nodes[source].width
            if "convolution" in operand:
                node.convolutions[k] = Convolution(operand["convolution"], texts, columns)
                node.operands.append((source, node.convolutions[k].matrix()))
            else:
                node.operands.append((source, rows(texts, columns)))
            need(len(node.operands[-1][1]) == node.width)
        return node

    def values(self, earlier):
        return [
            b + sum(dot(a[i], earlier[k]) for k, a in self.operands)
            for i, b in enumerate(self.bias)
        ]

    def run_in_order(self, earlier, rounded):
        last = rounded if self.roundings else Fraction
        each = Fraction if self.rounds_once else last
        values = []
        for i, bias in enumerate(self.bias):
            total = 0
            for source, a in self.operands:
                for w, value in zip(a[i], earlier[source], strict=True):
                    total = each(total + each(each(w) * value))
            values.append(last(total + each(bias)))
        return values

    def is_modelled(self, huge):
        if not self.roundings:
            return self.roundings == 0
        return all(abs(w) < huge for _, a in self.operands for line in a for w in line)

    def run_error(self, run, v, i):
        need(all(abs(w) < run.huge for _, a in self.operands for w in a[i]))
        terms = [
            (abs(w), run.reach[k][j], run.errors[k][j])
            for k, a in self.operands
            for j, w in enumerate(a[i])
            if w and run.reach[k][j]
        ]
        size = abs(self.bias[i]) + sum(w * x for w, x, _ in terms)
        carried = sum(w * e for w, _, e in terms)
        if run.box:
            run.values[v][i] = size
        if not self.roundings or not size:
            return 0, carried
        k = self.roundings + len(terms)
        need(2 * k * run.u <= 1)
        partial = min(size, (size + abs(run.values[v][i]) + carried) / 2)
        own = (self.roundings * size + len(terms) * partial) * run.u / (1 - k * run.u)
        own += 8 * k * run.tiny * (1 + sum(w + x for w, x, _ in terms))
        need(size + own < run.huge)
        return own, carried + own

    def hand_on(self, run, v, form):
        return [(k, [dot(form, line) for line in transpose(a)]) for k, a in self.operands]

    def drift(self, drift, size):
        sums = (max(sum(map(abs, line)) for line in a) for _, a in self.operands)
        gain, own = max(sum(map(math.ceil, sums)), 1), self.doubt * (1 + size)
        offset = math.ceil(max(map(abs, self.bias)))
        return gain * drift + own, gain * size + offset + math.ceil(own)

    def squared_stretch(self, claims, v):
        terms = (claims.norms[v, k] * claims.stretch(s) for k, (s, _) in enumerate(self.operands))
        return sum(terms) ** 2

    def places(self, shape):
        return 0

    def first_bounds(self, bounds, v):
        doubt = self.doubt and self.doubt * (1 + max(max(bounds.reaches(u)) for u in range(v)))
        interval = self.grid_interval if bounds.step else self.interval
        found = (interval(bounds, v, i) for i in range(self.width))
        found = [(lower, upper, error + bounds.up(doubt)) for lower, upper, error in found]
        for lower, upper, error in found:
            bounds.cut(max(error - lower, upper + error))
        return found

    def interval(self, bounds, v, i):
        weights = [w for _, a in self.operands for w in a[i]]
        box, error = [ends for source, _ in self.operands for ends in bounds.of(source)], 0
        if bounds.precision and self.roundings:
            terms = [(abs(w), max(-x[0], x[1])) for w, x in zip(weights, box, strict=True) if w]
            gamma, tiny, huge = bounds.model(self.roundings + len(terms))
            size = abs(self.bias[i]) + sum(w * x for w, x in terms)
            need(size < huge)
            error = gamma * size + tiny * (1 + sum(w + x for w, x in terms))
        opposite = [-w for w in weights]
        return self.bias[i] + least_on(weights, box), self.bias[i] - least_on(opposite, box), error

    def on_grid(self, bounds, v):
        """The rounded operands and bias, and the slack."""
        if v not in bounds.prepared:
            pairs = enumerate(self.operands)
            operands = [GridOperand(*given, self.convolutions.get(k)) for k, given in pairs]
            bounds.prepared[v] = operands, list(map(bounds.cut, self.bias))
        operands, bias = bounds.prepared[v]
        moved = (sum(bounds.reaches(a.source)) * a.unit / 2 for a in operands if a.rounded)
        return operands, bias, bounds.step + sum(map(bounds.up, moved))

    def grid_interval(self, bounds, v, i):
        operands, bias, slack = self.on_grid(bounds, v)
        lower, upper, size, error = bias[i] - slack, bias[i] + slack, abs(bias[i]) + slack, 0
        for a in operands:
            lower += bounds.down(least_on(a.matrix[i], bounds.of(a.source)))
            upper -= bounds.down(least_on([-w for w in a.matrix[i]], bounds.of(a.source)))
        if bounds.precision and self.roundings:
            gamma, tiny, _ = bounds.model(self.roundings + sum(a.terms for a in operands))
            error += bounds.up(tiny)
            for a in operands:
                reaches = bounds.reaches(a.source)
                size += bounds.up(dot(map(abs, a.matrix[i]), reaches))
                error += bounds.up(tiny * a.terms * UNIT * a.unit) + bounds.up(tiny * sum(reaches))
            error += bounds.up(-down(-gamma, Fraction(1, 2**62)) * size)
        bounds.cut(size)
        return lower, upper, error

    def pull_back(self, turn):
        bounds, c, errors = turn.bounds, turn.c, turn.bounds.errors_of(turn.v)
        if not bounds.step:
            shares = [(k, [dot(c, line) for line in transpose(a)], 1) for k, a in self.operands]
            return dot(c, self.bias) - dot(map(abs, c), errors), shares
        (operands, bias, slack), shares = self.on_grid(bounds, turn.v), []
        for a in operands:
            columns = zip(transpose(a.matrix), bounds.reaches(a.source), strict=True)
            share = [dot(c, column) * (reach > 0) for column, reach in columns]
            shares.append((a.source, share, turn.unit * a.unit))
        return bounds.down(dot(c, bias) - dot(map(abs, c), [slack + e for e in errors])), shares
