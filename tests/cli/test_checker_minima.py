"""The rule of each curve and staircase, and of the product, against the true minimum.

Each claim says that side · y − slope · x stays above a level. A level that some input meets must be
rejected, and one just below the format's bound must be accepted. The slope is that of the rule's
own line, so that the input's box adds nothing that could hide a wrong gain.
"""

import itertools
import math
import random
from fractions import Fraction
from functools import partial

import pytest
from reference_curves import BLUR, CURVES
from reference_operations import Curve, Staircase
from reference_operations.outlined import slope_at, three_slopes
from reference_operations.staircase import STAIRCASES
from reference_regions import DIGITS
from sample_certificates import claim, largest, verdicts
from sample_enclosed import above, curve, product, staircase
from sample_largest import about

TINY = Fraction(1, 2**24)
ANYWHERE = [
    ("-3", "3"),
    ("-1/3", "1/7"),
    ("0", "5/2"),
    ("-12/5", "-239/100"),
    ("1414213/1000000", "1414214/1000000"),
    ("-7", "7"),
    ("-7", "15/2"),
    ("-40", "-9"),
    ("5/7", "5/7"),
    (-(2**40), 1),
    (-(10**30), 2 - 10**30),
]
POSITIVE = [(TINY, 1), ("1/3", 7), (1, 1 + TINY), (3, 3), (1, 2**40), (10**30, 10**30 + 5)]
INTERVALS = dict.fromkeys(CURVES, [*ANYWHERE, (2**30, 2**30 + 4), (-(10**40), 10**40)]) | {
    "exp": [*ANYWHERE, (-1100, -900), (20, 30), (4090, 4096), (-(10**40), 4096)],
    "log": [*POSITIVE, (TINY**4, TINY**3)],
    "sqrt": [*POSITIVE, (0, 0), (0, TINY), (0, 9), (0, 10**40)],
    "reciprocal": [*POSITIVE, (-1, -TINY), (-7, "-1/3"), (-(10**30), -1)],
}
JUMPS = [
    (0, 0),
    (0, 1),
    (-1, 0),
    ("1/2", "5/2"),
    ("-3/2", "-1/2"),
    ("1/3", "3/7"),
    (-TINY, TINY),
    (1 - TINY, 3 + TINY),
    ("-47/7", "65/7"),
    (2**40 - 2, 2**40 + Fraction(7, 2)),
    (-(2**50), 2**49),
    (-(10**30), 10**30 + 1),
]
#: Tokens by which each position in turn tightens both bounds of the node's value.
EACH_POSITION = "l1:0 " + "".join(f"a1:0;~{digit} b1:0;~{digit} " for digit in DIGITS)


def row(*numbers):
    denominator = math.lcm(*(Fraction(one).denominator for one in numbers))
    return f"{' '.join(str(one * denominator) for one in numbers)} /{denominator}"


def least_on_curve(f, side, slope, lower, upper):
    """A value that some input meets: the best of a few dozen, refined by halving."""

    def best_of(inputs):
        inside = (t for t in inputs if lower <= t <= upper)
        return min((side * f.height(t) - slope * t, t) for t in inside)

    step = (upper - lower) / 16
    least, t = best_of([*(lower + k * step for k in range(17)), *range(-3, 4)])
    for _ in range(10):
        step /= 2
        least, t = best_of([t - step, t, t + step])
    return least + (0 if f.is_rational else BLUR * (1 + abs(f.height(t))))


def least_on_staircase(level, side, slope, lower, upper):
    """The same, from the ends, and from the outer jumps and their two sides."""
    halves = [Fraction(int(2 * end) + k, 2) for end in (lower, upper) for k in range(-5, 6)]
    inputs = [lower, upper, *(t + k * BLUR for t in [0, *halves] for k in (-1, 0, 1))]
    return min(side * level(t) - slope * t for t in inputs if lower <= t <= upper)


class Claims:
    """Documents about one node, and what the verdict on each must say."""

    def __init__(self, node):
        self.node, self.documents, self.words = node, [], []
        self.leaves = itertools.cycle("cce")

    def add(self, box, side, slopes, proof, met, bound, scale, later=()):
        """`met` is a value of the form, and `bound` is at most what the format's rule gives."""
        assert bound <= met
        ends, finest = [row(*end) for end in zip(*box, strict=True)], 55 - int(scale).bit_length()
        trials = [({}, "c", met), ({}, "c", bound - scale / 2**40)]
        if finest > 0 and not any(0 < abs(end) * 2**finest < 1 for pair in box for end in pair):
            room = scale / 2**24 + Fraction(4 + sum(map(abs, slopes)), 2**finest)
            trials += itertools.product([{"grid": finest}], next(self.leaves), [met, bound - room])
            trials.append(({"grid": min(finest, 3)}, "e", met))
        for grid, leaf, level in trials:
            form = str(side), row(*(-slope for slope in slopes)), row(-level)
            made = above(ends, *form, proof.format(leaf), **grid)
            self.documents.append(about(len(box), [self.node, *later], made))
            self.words.append(
                ("lower bound of the form", "domain") if level == met else ["VERIFIED"]
            )

    def add_own_bound(self, box, side, tokens, met, bound, scale):
        """A largest node that passes nothing on gives its source's bound, with no slack."""
        proof = f"i2 {tokens}{{}}0;=2:0:0"
        self.add(box, side, [0] * len(box), proof, met, bound, scale, [largest(1, "1", "0")])

    def require(self, hullproof):
        found = verdicts(hullproof, self.documents)
        for document, words, verdict in zip(self.documents, self.words, found, strict=True):
            assert any(word in verdict for word in words), f"{verdict} for {document}"


def rule_of(name):
    """The node, the reference's operation, and the true minimum of a form."""
    if name in CURVES:
        return curve(0, name), Curve(1, 0, name), partial(least_on_curve, CURVES[name])
    level, _ = STAIRCASES[name]
    return staircase(0, name), Staircase(1, 0, name), partial(least_on_staircase, level)


@pytest.mark.parametrize("name", [*CURVES, *STAIRCASES])
def test_the_first_bounds_and_the_lines(hullproof, name):
    node, operation, least_of = rule_of(name)
    claims, pick = Claims(node), random.Random(name)
    for given, side in itertools.product(INTERVALS.get(name, JUMPS), (1, -1)):
        ends = tuple(map(Fraction, given))
        corners = operation.corners(ends, (-(2**200), 2**200))[side]
        three = three_slopes(corners, side, operation.fineness)
        scale = (1 + sum(map(abs, ends))) * (1 + max(map(abs, three)))
        scale += max(abs(y) for _, y in corners)
        for position in (None, 0, 32, 64, pick.randrange(64)):
            slope = 0 if position is None else side * slope_at(Fraction(position, 64), *three)
            met = least_of(side, slope, *ends)
            bound = min(side * y - slope * t for t, y in corners) - BLUR * scale
            # A staircase's rule loses nothing.
            assert name in CURVES or met - bound < scale / 2**100
            if position is None:
                claims.add_own_bound([ends], side, "", met, bound, scale)
            else:
                proof = f"i1 l1:0 {{}}0;~{DIGITS[position]}"
                claims.add([ends], side, [slope], proof, met, bound, scale)
    claims.require(hullproof)


def test_the_bounds_and_planes_of_a_product(hullproof):
    pick, claims = random.Random(0), Claims(product(0, "2", "0 1"))
    for position, side in itertools.product(range(65), (1, -1)):
        sizes = pick.choices([TINY, Fraction(1, 7), 1, 1, 2**20, 10**30], k=2)
        box = [sorted(size * pick.randint(-9, 9) for _ in range(2)) for size in sizes]
        shares = Fraction(position, 64), Fraction(position if side > 0 else 64 - position, 64)
        at_x, at_y = (a + share * (b - a) for (a, b), share in zip(box, shares, strict=True))
        scale = Fraction(1 + max(abs(end) for ends in box for end in ends)) ** 2
        vertices = list(itertools.product(*box))
        least = min(side * x * y for x, y in vertices)
        claims.add_own_bound(box, side, "", least, least, scale)
        least = min(side * (x * y - at_y * x - at_x * y) for x, y in vertices)
        proof = f"i1 l1:0 {{}}0;~{DIGITS[position]}"
        claims.add(box, side, [side * at_y, side * at_x], proof, least, least, scale)
    claims.require(hullproof)


def middling_box(name):
    return [(Fraction(1, 2) if name in ("log", "sqrt", "reciprocal") else Fraction(-3), 3)]


@pytest.mark.parametrize("name", [*CURVES, *STAIRCASES])
def test_no_position_proves_a_level_that_is_met(hullproof, name):
    (node, _, least_of), box = rule_of(name), middling_box(name)
    claims = Claims(node)
    for side in (1, -1):
        met = least_of(side, 0, *box[0])
        claims.add_own_bound(box, side, EACH_POSITION, met, met - Fraction(1, 8), Fraction(128))
    claims.require(hullproof)


def test_no_position_proves_a_level_that_a_product_meets(hullproof):
    claims = Claims(product(0, "2", "0 1"))
    for *box, side in itertools.product([(0, 9), (-3, 2)], [(0, 5), (2, 9), (-3, -1)], (1, -1)):
        least = min(side * x * y for x, y in itertools.product(*box))
        claims.add_own_bound(box, side, EACH_POSITION, least, least, Fraction(128))
    claims.require(hullproof)


def halved(depth):
    return f"h0:0 {halved(depth - 1)} {halved(depth - 1)}" if depth else "{0}0"


@pytest.mark.parametrize("name", CURVES)
def test_halving_comes_near_the_true_minimum(hullproof, name):
    (node, _, least_of), box = rule_of(name), middling_box(name)
    claims = Claims(node)
    for side, slope in (1, Fraction(1, 7)), (-1, Fraction(-1, 7)):
        met = least_of(side, slope, *box[0])
        claims.add(box, side, [slope], f"i1 {halved(5)}", met, met - Fraction(1, 8), Fraction(128))
    claims.require(hullproof)


@pytest.mark.parametrize("name", CURVES)
def test_an_enclosure_holds_the_true_value_and_is_as_narrow_as_the_format_says(hullproof, name):
    f, documents = CURVES[name], []
    for t in sorted({Fraction(end) for ends in INTERVALS[name] for end in ends}):
        y = f.height(t)
        scale = 1 + 2 * abs(t) + abs(y)
        # Each listed output is so far off that one end of the enclosure decides.
        for listed, room in itertools.product((y - scale, y + scale), (2**-100, -BLUR)):
            within = str(scale * (1 + Fraction(room)))
            made = claim("values", inputs=[row(t)], outputs=[row(listed)], within=within)
            documents.append(about(1, [curve(0, name)], made))
    found = verdicts(hullproof, documents)
    assert set(found[0::2]) == {"VERIFIED"}
    assert all("how far output 0" in verdict for verdict in found[1::2])


@pytest.mark.parametrize("name", [name for name, f in CURVES.items() if f.steepest])
def test_the_steepest_slope_is_nearly_met_and_never_passed(name):
    f = CURVES[name]
    inputs = [-50, 50, *(Fraction(k, 8) for k in range(-40, 41)), *f.inflections(-5, 5)]
    assert 0.998 * f.steepest < max(abs(f.slope(t)) for t in inputs) <= f.steepest
