"""f(t) for each value t of an earlier node, where f gives whole numbers."""

import math
from fractions import Fraction

from reference_values import clamp, need

from .outlined import Outlined

HALF = Fraction(1, 2)
#: The level at t, and the tread of level k.
STAIRCASES = {
    "floor": (math.floor, lambda k: (k, k + 1)),
    "round": (round, lambda k: (k - HALF, k + HALF)),
    "step": (lambda t: int(t > 0), lambda k: (0, math.inf if k > 0 else -math.inf)),
    "sign": (lambda t: (t > 0) - (t < 0), lambda k: (0, k and k * math.inf)),
}


class Staircase(Outlined):
    key = "staircase"
    functions = STAIRCASES
    fineness = Fraction(1, 2**12)

    def corners(self, read, own):
        level, tread = STAIRCASES[self.name]
        a = max(level(read[0]), math.ceil(own[0]))
        b = max(a, min(level(read[1]), math.floor(own[1])))
        levels = [k for k in {a, a + 1, b - 1, b} if a <= k <= b]
        ends = tuple((Fraction(clamp(end, *read)), k) for k in levels for end in tread(k))
        return dict.fromkeys((1, -1), ends)

    def first_bounds(self, bounds, v):
        level, _ = STAIRCASES[self.name]
        return [(*(bounds.cut(level(end)) for end in read), 0) for read in bounds.of(self.source)]

    def slopes(self, bounds, loose):
        level, _ = STAIRCASES[self.name]
        need(all(level(lower) == level(upper) for lower, upper in bounds.of(self.source)))
        return [(i, i, [(i, 1)], (0, 0)) for i in range(self.width)]
