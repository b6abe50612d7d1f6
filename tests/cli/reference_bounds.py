"""The rule for regions of docs/region-proofs.md, in fractions and on a grid."""

import copy
import math
from dataclasses import dataclass, field
from fractions import Fraction

from reference_values import FORMATS, UNIT, clamp, dot, down, nearest, need, power_above


@dataclass
class Shape:
    points: list
    radius: Fraction
    euclidean: bool
    scales: list

    def least(self, d):
        scaled = [w * scale for w, scale in zip(d, self.scales, strict=True)]
        length = sum(map(abs, scaled))
        if self.euclidean and length:
            q = math.lcm(*(Fraction(w).denominator for w in scaled)) << 64
            length = Fraction(math.isqrt(int(dot(scaled, scaled) * q * q) - 1) + 1, q)
        return min(dot(d, x) for x in self.points) - self.radius * length


@dataclass
class Form:
    node: int
    weights: dict
    slopes: dict = field(default_factory=dict)
    changes: dict = field(default_factory=dict)


@dataclass
class Turn:
    """Node v's turn while a form is pulled back: its coefficients c, and their unit on a grid."""

    bounds: "Bounds"
    form: Form
    v: int
    c: list
    unit: Fraction

    def slope(self, place, default):
        return self.form.slopes.get((self.v, place), default)

    def passed(self, place, d):
        """After the place's change."""
        sign, amount = self.form.changes.get((self.v, place), ("+", 0))
        if self.bounds.step:
            amount, d = down(Fraction(amount, UNIT), self.unit), down(d, self.unit)
        return amount + d * (sign == "+")


class Bounds:
    """Of one branch. The last of `nodes` is that of the cases."""

    step = None

    def __init__(self, nodes, box, shape, precision):
        self.nodes, self.box, self.shape, self.precision = nodes, box, shape, precision
        self.ends, self.errors, self.dropped = [], [], frozenset()
        self.bound_next()

    def copy(self):
        other = copy.copy(self)
        other.ends, other.errors = [list(ends) for ends in self.ends], list(self.errors)
        return other

    def of(self, v):
        if self.nodes[v].follows is None:
            return self.ends[v]
        return [(lower, upper) for lower, upper, _ in self.nodes[v].first_bounds(self, v)]

    def reaches(self, v):
        return [max(-lower, upper) for lower, upper in self.of(v)]

    def errors_of(self, v):
        return self.errors[v] if v < len(self.errors) else [0] * self.nodes[v].width

    def model(self, k):
        """γ, 8k · tiny, and huge."""
        digits, top = FORMATS[self.precision]
        need(2 * k <= 2**digits)
        return Fraction(k, 2**digits - k), Fraction(16 * k, 2**top), 2**top

    def bound_next(self):
        v = len(self.ends)
        found = self.nodes[v].first_bounds(self, v)
        self.ends.append([(lower - error, upper + error) for lower, upper, error in found])
        self.errors.append([error for _, _, error in found])

    def first_share(self, form):
        return [form.weights.get(i, 0) for i in range(self.nodes[form.node].width)]

    def gathered(self, v, shares, form):
        """A node's coefficients, their unit, and what their rounding costs."""
        width = range(self.nodes[v].width)
        return [sum(values[i] for values, _ in shares) for i in width], Fraction(1), 0

    def pull_back(self, form):
        """The form's lower bound, and the input's turn, which has the remainder."""
        shares, total = [[] for _ in self.nodes], 0
        shares[form.node].append((self.first_share(form), 1))
        for v in range(form.node, -1, -1):
            c, unit, cost = self.gathered(v, shares[v], form)
            turn = Turn(self, form, v, c, unit)
            gain, passed = self.nodes[v].pull_back(turn)
            total += gain - cost
            for source, *share in passed:
                shares[source].append(share)
        return total, turn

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
        least, turn = self.pull_back(form)
        return [(w, w and max(-least, 0) / Fraction(abs(w))) for w in turn.c]

    def down(self, x):
        return x

    def up(self, x):
        return -self.down(-x)

    def rounded_slope(self, slope):
        return slope

    def cut(self, number):
        return number

    def in_fractions(self):
        return self


class GridBounds(Bounds):
    def __init__(self, nodes, box, shape, precision, bits):
        self.step = Fraction(1, 2**bits)
        #: By node, for an operation that rounds its numbers once.
        self.prepared = {}
        super().__init__(nodes, box, shape, precision)

    def down(self, x):
        need(abs(x) < 2**100 * self.step)
        return down(x, self.step)

    def rounded_slope(self, slope):
        return down(slope, Fraction(1, UNIT))

    def cut(self, number):
        need(abs(self.down(number)) < 2**61 * self.step)
        return self.down(number)

    def first_share(self, form):
        need(sum(map(abs, form.weights.values())) <= UNIT)
        return [Fraction(weight, UNIT) for weight in super().first_share(form)]

    def gathered(self, v, shares, form):
        if v + 1 == len(self.nodes):
            return shares[0][0], Fraction(1, UNIT), 0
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

    def end_of(self, form):
        return super().end_of(form) * UNIT

    def default_end(self, v, i, sign):
        return self.end_of(Form(v, {i: sign * UNIT}))

    def widths(self, form):
        least, turn = self.pull_back(form)
        weights, unit = turn.c, turn.unit
        room = any(weights) and self.up(max(-least, 0) / unit) * unit
        return [(w, w and down(room / abs(w), self.step) + self.step) for w in weights]

    def in_fractions(self):
        exact = Bounds(self.nodes, self.box, self.shape, self.precision)
        pairs = zip(self.ends[0], self.box, strict=True)
        exact.ends = [[[clamp(end, *side) for end in ends] for ends, side in pairs], *self.ends[1:]]
        exact.errors, exact.dropped = self.errors, self.dropped
        return exact
