"""max(0, t) for each value t of an earlier node."""

from dataclasses import dataclass
from fractions import Fraction

from reference_values import clamp, count, keys

from .operation import Operation


def slope_at(turn, i, lower, upper):
    if upper <= 0 or lower >= 0:
        return int(upper > 0)
    chord = turn.bounds.rounded_slope(Fraction(upper) / (upper - lower))
    return chord if turn.c[i] < 0 else turn.slope(i, clamp(16 * chord - Fraction(15, 2), 0, 1))


@dataclass
class Rectifier(Operation):
    width: int
    source: int

    key = "rectifies"
    follows = keeps_stretch_of = property(lambda self: self.source)

    @classmethod
    def read(cls, fields, nodes):
        keys(fields, cls.key)
        source = count(fields[cls.key], 0, len(nodes) - 1)
        return cls(nodes[source].width, source)

    def values(self, earlier):
        return [max(t, 0) for t in earlier[self.source]]

    def run_in_order(self, earlier, rounded):
        return self.values(earlier)

    def is_modelled(self, huge):
        return True

    def run_error(self, run, v, i):
        t, error = run.values[self.source][i], run.errors[self.source][i]
        run.values[v][i] = max(t, 0)
        excess = max(error - abs(t), 0)
        return excess, error if t > 0 else excess

    def hand_on(self, run, v, form):
        return [(self.source, [d * (z > 0) for d, z in zip(form, run.values[v], strict=True)])]

    def drift(self, drift, size):
        return drift, size

    def squared_stretch(self, claims, v):
        return claims.stretch(self.source) ** 2

    def places(self, shape):
        return self.width

    def first_bounds(self, bounds, v):
        return [(max(lower, 0), max(upper, 0), 0) for lower, upper in bounds.of(self.source)]

    def pull_back(self, turn):
        d, total = [], 0
        for i, (c, ends) in enumerate(zip(turn.c, turn.bounds.of(self.source), strict=True)):
            d.append(turn.passed(i, c * slope_at(turn, i, *ends)))
            total += min(c * max(t, 0) - d[i] * t for t in (*ends, clamp(0, *ends)))
        return turn.bounds.down(total), [(self.source, d, turn.unit)]

    def slopes(self, bounds, loose):
        """Each term has its value, its place, the signed values that it reads, and its ends."""
        return [
            (i, i, [(i, 1)], (int(i not in loose and lower >= 0), 1))
            for i, (lower, upper) in enumerate(bounds.of(self.source))
            if i in loose or upper > 0
        ]
