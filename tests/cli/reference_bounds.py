"""The rule for regions of docs/region-proofs.md, in fractions and on a grid."""

import copy
import math
from dataclasses import dataclass, field
from fractions import Fraction

from reference_floats import FORMATS
from reference_values import dot, need, transpose

UNIT = 2**30


@dataclass
class Shape:
    points: list
    radius: Fraction
    euclidean: bool

    def least(self, d):
        length = sum(map(abs, d))
        if self.euclidean and length:
            q = math.lcm(*(Fraction(w).denominator for w in d)) << 64
            length = Fraction(math.isqrt(int(dot(d, d) * q * q) - 1) + 1, q)
        return min(dot(d, x) for x in self.points) - self.radius * length


@dataclass
class Form:
    node: int
    weights: dict
    slopes: dict = field(default_factory=dict)
    changes: dict = field(default_factory=dict)


def clamp(x, least, most):
    return min(max(x, least), most)


def least_on(weights, box):
    return sum(min(w * lower, w * upper) for w, (lower, upper) in zip(weights, box, strict=True))


def least_rest(c, d, lower, upper):
    return min(c * max(t, 0) - d * t for t in (lower, upper, clamp(0, lower, upper)))


def slope_at(lower, upper, c, given, chord):
    if upper <= 0 or lower >= 0:
        return int(upper > 0)
    slope = chord(Fraction(upper) / (upper - lower))
    if c < 0:
        return slope
    return clamp(16 * slope - Fraction(15, 2), 0, 1) if given is None else given


class Bounds:
    """Of one branch. The last of `nodes` is that of the cases."""

    def __init__(self, nodes, box, shape, precision):
        self.nodes, self.box, self.shape, self.precision = nodes, box, shape, precision
        self.ends, self.errors = [list(box)], [None]

    def copy(self):
        other = copy.copy(self)
        other.ends, other.errors = [list(ends) for ends in self.ends], list(self.errors)
        return other

    def of(self, v):
        source = self.nodes[v].rectifies
        if source is None:
            return self.ends[v]
        return [(max(lower, 0), max(upper, 0)) for lower, upper in self.of(source)]

    def reaches(self, v):
        return [max(-lower, upper) for lower, upper in self.of(v)]

    def errors_of(self, v):
        return self.errors[v] if v < len(self.errors) else [0] * self.nodes[v].width

    def model(self, k):
        """γ, 8k · tiny, and huge."""
        digits, top = FORMATS[self.precision]
        need(2 * k <= 2**digits)
        return Fraction(k, 2**digits - k), Fraction(16 * k, 2**top), 2**top

    def doubt(self, v):
        doubt = self.nodes[v].doubt
        return doubt and doubt * (1 + max(0, *(x for u in range(v) for x in self.reaches(u))))

    def interval(self, v, i):
        """The least and the greatest value of a unit in real arithmetic, and its error."""
        node, error = self.nodes[v], self.doubt(v)
        weights = [w for _, a in node.operands for w in a[i]]
        box = [ends for source, _ in node.operands for ends in self.of(source)]
        if self.precision and node.roundings:
            terms = [(abs(w), max(-x[0], x[1])) for w, x in zip(weights, box, strict=True) if w]
            gamma, tiny, huge = self.model(node.roundings + len(terms))
            size = abs(node.bias[i]) + sum(w * x for w, x in terms)
            need(size < huge)
            error += gamma * size + tiny * (1 + sum(w + x for w, x in terms))
        opposite = [-w for w in weights]
        return node.bias[i] + least_on(weights, box), node.bias[i] - least_on(opposite, box), error

    def bound_next(self):
        v = len(self.ends)
        found = [self.interval(v, i) for i in range(len(self.nodes[v].bias or []))]
        self.ends.append([(lower - error, upper + error) for lower, upper, error in found])
        self.errors.append([error for _, _, error in found])

    def pull_back(self, form):
        """The form's lower bound, and the coefficients that were bounded on the box."""
        c = [[0] * node.width for node in self.nodes]
        for i, weight in form.weights.items():
            c[form.node][i] = weight

        def changed(v, i, d):
            sign, amount = form.changes.get((v, i), ("+", 0))
            return amount + d * (sign == "+")

        total = 0
        for v in range(form.node, 0, -1):
            node = self.nodes[v]
            if node.rectifies is None:
                total += dot(c[v], node.bias) - dot(map(abs, c[v]), self.errors_of(v))
                for source, a in node.operands:
                    for j, column in enumerate(transpose(a)):
                        c[source][j] += dot(c[v], column)
                continue
            for i, ends in enumerate(self.of(node.rectifies)):
                slope = slope_at(*ends, c[v][i], form.slopes.get((v, i)), lambda chord: chord)
                d = changed(v, i, c[v][i] * slope)
                total += least_rest(c[v][i], d, *ends)
                c[node.rectifies][i] += d
        if self.shape:
            d = [changed(0, j, own * form.slopes.get((0, j), 1)) for j, own in enumerate(c[0])]
            total += self.shape.least(d)
            c[0] = [own - share for own, share in zip(c[0], d, strict=True)]
        return total + least_on(c[0], self.ends[0]), c[0]

    def end_of(self, form):
        """The bound that the form of one value, or of its negative, gives that value."""
        (weight,) = form.weights.values()
        return Fraction(self.pull_back(form)[0]) / weight

    def default_end(self, v, i, sign):
        return self.end_of(Form(v, {i: sign}))

    def move(self, v, i, sign, end):
        lower, upper = self.ends[v][i]
        end = clamp(end, lower, upper)
        self.ends[v][i] = (end, upper) if sign > 0 else (lower, end)

    def widths(self, form):
        """For each input, its coefficient and how far it may lie from its best end."""
        least, weights = self.pull_back(form)
        return [(w, w and max(-least, 0) / Fraction(abs(w))) for w in weights]

    def cut(self, number):
        return number

    def in_fractions(self):
        return self


def down(x, unit):
    return x // unit * unit


def nearest(x, unit):
    return down(x + unit / 2, unit)


def power_above(x):
    """The least power of two that is larger than x > 0."""
    power = Fraction(2) ** (x.numerator.bit_length() - x.denominator.bit_length())
    return power if power > x else 2 * power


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


class GridBounds(Bounds):
    def __init__(self, nodes, box, shape, precision, bits):
        super().__init__(nodes, box, shape, precision)
        self.step = Fraction(1, 2**bits)
        self.ends = [[(self.cut(lower), -self.cut(-upper)) for lower, upper in box]]
        self.biases = [[self.cut(b) for b in node.bias or []] for node in nodes]
        self.operands = [
            [GridOperand(*given, node.convolutions.get(k)) for k, given in enumerate(node.operands)]
            for node in nodes
        ]

    def down(self, x):
        need(abs(x) < 2**100 * self.step)
        return down(x, self.step)

    def up(self, x):
        return -self.down(-x)

    def cut(self, number):
        need(abs(self.down(number)) < 2**61 * self.step)
        return self.down(number)

    def slack(self, v):
        rounded = [a for a in self.operands[v] if a.rounded]
        return self.step + sum(self.up(sum(self.reaches(a.source)) * a.unit / 2) for a in rounded)

    def interval(self, v, i):
        bias, slack, error = self.biases[v][i], self.slack(v), self.up(self.doubt(v))
        lower, upper, size = bias - slack, bias + slack, abs(bias) + slack
        for a in self.operands[v]:
            lower += self.down(least_on(a.matrix[i], self.of(a.source)))
            upper -= self.down(least_on([-w for w in a.matrix[i]], self.of(a.source)))
        if self.precision and self.nodes[v].roundings:
            k = self.nodes[v].roundings + sum(a.terms for a in self.operands[v])
            gamma, tiny, _ = self.model(k)
            error += self.up(tiny)
            for a in self.operands[v]:
                reaches = self.reaches(a.source)
                size += self.up(dot(map(abs, a.matrix[i]), reaches))
                error += self.up(tiny * a.terms * UNIT * a.unit) + self.up(tiny * sum(reaches))
            error += self.up(-down(-gamma, Fraction(1, 2**62)) * size)
        for number in (size, lower - error, upper + error):
            self.cut(number)
        return lower, upper, error

    def gathered(self, v, shares, form):
        """A node's coefficients, their unit, and what their rounding costs."""
        shares = [(values, unit) for values, unit in shares if any(values)]
        spare = Fraction(2 ** (len(shares) - 1).bit_length(), UNIT)
        units = [power_above(Fraction(sum(map(abs, values)))) * spare for values, _ in shares]
        for (node, _), (_, amount) in form.changes.items():
            units += [Fraction(2 ** max(amount.bit_length(), 1), UNIT**2)] * (node == v)
        unit = max(units, default=Fraction(1))
        width = range(self.nodes[v].width)
        c = [sum(nearest(values[i], unit) for values, _ in shares) for i in width]
        coarsened = sum(own < unit for _, own in shares)
        return c, unit, self.up(coarsened * sum(self.reaches(v)) * unit / 2)

    def pull_back(self, form):
        return self.pull_back_with_unit(form)[:2]

    def pull_back_with_unit(self, form):
        need(sum(map(abs, form.weights.values())) <= UNIT)
        c = [Fraction(form.weights.get(i, 0), UNIT) for i in range(self.nodes[form.node].width)]
        shares, total, unit = [[] for _ in self.nodes], 0, Fraction(1, UNIT)
        shares[form.node].append((c, 1))

        def passed(v, i, slope):
            sign, amount = form.changes.get((v, i), ("+", 0))
            return down(Fraction(amount, UNIT), unit) + down(c[i] * slope, unit) * (sign == "+")

        for v in range(form.node, -1, -1):
            node = self.nodes[v]
            if v + 1 < len(self.nodes):
                c, unit, cost = self.gathered(v, shares[v], form)
                total -= cost
            if node.rectifies is not None:
                d, rest = [], 0
                for i, ends in enumerate(self.of(node.rectifies)):
                    given = form.slopes.get((v, i))
                    slope = slope_at(*ends, c[i], given, lambda x: down(x, Fraction(1, UNIT)))
                    d.append(passed(v, i, slope))
                    rest += least_rest(c[i], d[i], *ends)
                total += self.down(rest)
                shares[node.rectifies].append((d, unit))
            elif v > 0:
                doubts = [self.slack(v) + error for error in self.errors_of(v)]
                total += self.down(dot(c, self.biases[v]) - dot(map(abs, c), doubts))
                for a in self.operands[v]:
                    columns = zip(transpose(a.matrix), self.reaches(a.source), strict=True)
                    share = [dot(c, column) * (reach > 0) for column, reach in columns]
                    shares[a.source].append((share, unit * a.unit))
        if self.shape:
            most = 2**31 - 1
            d = [passed(0, j, form.slopes.get((0, j), 1)) / unit for j in range(len(c))]
            d = [clamp(share, -most, most) for share in d]
            total += self.down(self.shape.least(d) * unit)
            c = [own - share * unit for own, share in zip(c, d, strict=True)]
        return total + self.down(least_on(c, self.ends[0])), c, unit

    def end_of(self, form):
        return super().end_of(form) * UNIT

    def default_end(self, v, i, sign):
        return self.end_of(Form(v, {i: sign * UNIT}))

    def widths(self, form):
        least, weights, unit = self.pull_back_with_unit(form)
        room = any(weights) and self.up(max(-least, 0) / unit) * unit
        return [(w, w and down(room / abs(w), self.step) + self.step) for w in weights]

    def in_fractions(self):
        exact = Bounds(self.nodes, self.box, self.shape, self.precision)
        pairs = zip(self.ends[0], self.box, strict=True)
        exact.ends = [[[clamp(end, *side) for end in ends] for ends, side in pairs], *self.ends[1:]]
        exact.errors = self.errors
        return exact
