"""Node 0, whose values are given."""

from dataclasses import dataclass

from reference_values import clamp, least_on

from .operation import Operation


@dataclass
class Input(Operation):
    width: int

    def values(self, earlier):
        return earlier[0]

    def run_in_order(self, earlier, rounded):
        return list(map(rounded, earlier[0]))

    def is_modelled(self, huge):
        return True

    def run_error(self, run, v, i):
        return (run.once(abs(run.values[v][i])),) * 2

    def hand_on(self, run, v, form):
        return []

    def drift(self, drift, size):
        return drift, size

    def squared_stretch(self, claims, v):
        return 1

    def places(self, shape):
        return self.width if shape else 0

    def first_bounds(self, bounds, v):
        return [(bounds.cut(lower), -bounds.cut(-upper), 0) for lower, upper in bounds.box]

    def pull_back(self, turn):
        """Leaves the remainder in `turn.c`."""
        bounds, total = turn.bounds, 0
        if bounds.shape:
            d = [turn.passed(j, c * turn.slope(j, 1)) / turn.unit for j, c in enumerate(turn.c)]
            if bounds.step:
                d = [clamp(share, 1 - 2**31, 2**31 - 1) for share in d]
            total = bounds.down(bounds.shape.least(d) * turn.unit)
            turn.c = [c - share * turn.unit for c, share in zip(turn.c, d, strict=True)]
        return total + bounds.down(least_on(turn.c, bounds.of(0))), []
