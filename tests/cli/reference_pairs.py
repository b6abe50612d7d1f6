"""The claims of docs/pair-proofs.md, for the reference checker. Its model rounds nothing."""

from fractions import Fraction
from itertools import pairwise

from reference_graph import output_bounds
from reference_operations import Affine
from reference_regions import Replay
from reference_values import (
    clamp,
    count,
    dot,
    keys,
    least_on,
    need,
    number,
    row,
    transpose,
)

RATIO_KEYS = "input value least most"


class Ratio:
    def __init__(self, claim, nodes):
        self.node, self.measure = count(claim["node"], 1, len(nodes) - 1), claim["measure"]
        need(self.measure in ("2", "inf", "slope") and ("most" in claim) != ("least" in claim))
        self.sign = 1 if "most" in claim else -1
        self.bound = number(claim["most" if self.sign > 0 else "least"])
        self.is_slope = self.measure == "slope"
        self.is_quadratic = self.measure == "2" or (self.measure == "inf" and self.sign < 0)
        if self.is_slope:
            self.input = count(claim["input"], 0, nodes[0].width - 1)
            self.value = count(claim["value"], 0, nodes[self.node].width - 1)
        else:
            need(not {"input", "value"} & set(claim))
            need(self.bound > 0 or (self.bound == 0 and self.sign > 0))

    def require_within(self, lower, upper):
        need(upper <= self.bound if self.sign > 0 else lower >= self.bound)

    def size_of_change(self, before, after, only):
        """The greatest that the two enclosures allow for a `most`, and else the least."""
        changes = [(c - b, d - a) for (a, b), (c, d) in zip(before, after, strict=True)]
        if self.is_slope:
            return changes[only][self.sign > 0]
        sizes = [max(-a, b) if self.sign > 0 else max(a, -b, 0) for a, b in changes]
        return max(sizes) if self.measure == "inf" else dot(sizes, sizes)


def combined(pairs, length):
    """The sum of factor · form."""
    total = [0] * length
    for factor, form in pairs:
        total = [a + factor * b for a, b in zip(total, form, strict=True)] if factor else total
    return total


def is_definite(matrix):
    matrix = [list(map(Fraction, line)) for line in matrix]
    while matrix:
        (pivot, *top), *rest = matrix
        if pivot <= 0:
            return False
        matrix = [
            [a - first * b / pivot for a, b in zip(own, top, strict=True)] for first, *own in rest
        ]
    return True


class Model:
    """Forms in the changes of the inputs, and in one variable for each loose place."""

    def __init__(self, bounds, slopes, loose, moving):
        self.inputs, self.length = len(moving), len(moving) + len(loose)
        self.moved = [
            self.variable(j) if moves else [0] * self.length for j, moves in enumerate(moving)
        ]
        forms, self.limits = [self.moved], []
        for v, (node, terms) in enumerate(zip(bounds.nodes[1:], slopes, strict=False), 1):
            parts = [[] for _ in range(node.width)]
            for k, matrix in node.operands if terms is None else ():
                for own, weights in zip(parts, matrix, strict=True):
                    own += zip(weights, forms[k], strict=True)
            for value, place, reads, (least, most) in terms or ():
                read = combined(((sign, forms[node.source][j]) for j, sign in reads), self.length)
                parts[value].append((Fraction(least + most, 2), read))
                if (v, place) in loose:
                    parts[value].append((1, self.variable(self.inputs + len(self.limits))))
                    self.limits.append([Fraction(most - least, 2) * w for w in read])
            forms.append([combined(own, self.length) for own in parts])
        self.changes = forms[-1]

    def variable(self, j):
        return [int(k == j) for k in range(self.length)]

    def gains(self, change):
        """Pairs of a gain, and its limit's part on the inputs."""
        gains = list(map(abs, change[self.inputs :]))
        for q in reversed(range(len(gains))):
            for p in range(q):
                gains[p] += gains[q] * abs(self.limits[q][self.inputs + p])
        return [
            (gain, limit[: self.inputs]) for gain, limit in zip(gains, self.limits, strict=True)
        ]

    def most_on_cube(self, change):
        gains, total, point = self.gains(change), 0, []
        for j, weight in enumerate(change[: self.inputs]):
            radius = sum(gain * abs(limit[j]) for gain, limit in gains)
            point.append(at := radius and clamp(weight / radius, -1, 1))
            total += max(weight + radius * (1 - at), radius * (1 + at) - weight)
        return total + sum(gain * abs(dot(limit, point)) for gain, limit in gains)

    def is_positive(self, sign, square, multipliers, span):
        directions = [[*step, *[0] * len(multipliers)] for step in span] or list(
            filter(any, self.moved)
        )
        rests = [self.variable(j) for j in range(self.inputs, self.length)]
        terms = [(sign, form) for form in self.moved] + [
            (-sign / square, form) for form in self.changes
        ]
        for d, rest, limit in zip(multipliers, rests, self.limits, strict=True):
            terms += [(d * d, rest), (-d * d, limit)]
        factors = [factor for factor, _ in terms]
        values = [[dot(form, along) for _, form in terms] for along in directions + rests]
        weighted = [[f * a for f, a in zip(factors, own, strict=True)] for own in values]
        return is_definite([[dot(a, b) for b in values] for a in weighted])


def change_by_intervals(bounds, slopes, ratio):
    ends = [[(j == ratio.input,) * 2 for j in range(bounds.nodes[0].width)]]
    for node, terms in zip(bounds.nodes[1:], slopes, strict=False):
        own = [(0, 0)] * node.width
        if terms is None:
            box = [side for k, _ in node.operands for side in ends[k]]
            lines = ([w for _, a in node.operands for w in a[i]] for i in range(node.width))
            own = [(least_on(line, box), -least_on([-w for w in line], box)) for line in lines]
        for value, _, reads, slope in terms or ():
            box = [ends[node.source][j] for j, _ in reads]
            sides = (side * least_on([side * sign for _, sign in reads], box) for side in (1, -1))
            products = [s * moved for moved in sides for s in slope]
            own[value] = own[value][0] + min(products), own[value][1] + max(products)
        ends.append(own)
    return ends[-1][ratio.value]


class PairReplay(Replay):
    leaves, refused = "dg", "mfnce"

    def __init__(self, bounds, ratio, span, pieces, version):
        self.ratio, self.span = ratio, span
        self.moving = [
            j == ratio.input if ratio.is_slope else a < b for j, (a, b) in enumerate(bounds.box)
        ]
        super().__init__(bounds, [[0]], [], pieces, version)

    def sides(self, letter, text, bounds):
        need(self.ratio.sign > 0 or self.ratio.is_slope)
        need(int(text.partition(":")[0]) == 0)
        return super().sides(letter, text, bounds)

    def loose_places(self, text):
        first, *parts = text.split(";")
        multipliers = []
        if self.ratio.is_quadratic:
            multipliers = [number(part.rpartition(":")[2]) for part in parts]
            parts = [part.rpartition(":")[0] for part in parts]
        loose = [self.place_of_choice(part, self.ratio.node + 1) for part in parts]
        need(not first and all(d > 0 for d in multipliers) and all(v > 0 for v, _ in loose))
        need(all(a < b for a, b in pairwise(loose)))
        return set(loose), multipliers

    def slopes_at(self, bounds, v, loose):
        if isinstance(self.nodes[v], Affine):
            return None
        terms = self.nodes[v].slopes(bounds, {place for node, place in loose if node == v})
        need(all(least == most or (v, place) in loose for _, place, _, (least, most) in terms))
        return terms

    def close_leaf(self, letter, text, bounds):
        ratio = self.ratio
        need(len(bounds.ends) > ratio.node)
        loose, multipliers = self.loose_places(text)
        slopes = [self.slopes_at(bounds, v, loose) for v in range(1, ratio.node + 1)]
        if letter == "g":
            need(ratio.is_slope)
            return ratio.require_within(*change_by_intervals(bounds, slopes, ratio))
        model = Model(bounds, slopes, loose, self.moving)
        if ratio.is_slope:
            change, j = model.changes[ratio.value], ratio.input
            radius = sum(gain * abs(limit[j]) for gain, limit in model.gains(change))
            return ratio.require_within(change[j] - radius, change[j] + radius)
        if not ratio.is_quadratic:
            return ratio.require_within(0, max(map(model.most_on_cube, model.changes)))
        square = ratio.bound if ratio.measure == "2" else ratio.bound**2 * len(model.changes)
        return need(square > 0 and model.is_positive(ratio.sign, square, multipliers, self.span))


class PairClaims:
    def claim_all_pairs(self, claim):
        keys(claim, "node measure grid proof", f"box around span {RATIO_KEYS}")
        need(self.version >= 3)
        count(claim["grid"], 0, 60)
        box, shape = self.region_of(claim)
        span = []
        if "span" in claim:
            need(claim["span"] == "rows" and shape and shape.radius == 0 and len(shape.points) > 1)
            span = transpose([[a - own[0] for a in own[1:]] for own in transpose(shape.points)])
        bounds = self.first_bounds(claim, Affine(1, [], [0], 0), box, shape)
        PairReplay(bounds, Ratio(claim, self.nodes), span, claim["proof"], self.version)

    def claim_one_pair(self, claim):
        keys(claim, "inputs node measure", RATIO_KEYS)
        need(self.version >= 3 and isinstance(claim["inputs"], list) and len(claim["inputs"]) == 2)
        ratio, inputs = Ratio(claim, self.nodes), []
        for fields in claim["inputs"]:
            keys(fields, "input", "box around")
            inputs.append(row(fields["input"], self.nodes[0].width))
            self.require_in_region(fields, inputs[-1])
        moved = {j for j, (a, b) in enumerate(zip(*inputs, strict=True)) if a != b}
        need(not ratio.is_slope or moved <= {ratio.input})
        ends = ([(own, own) for own in x] for x in inputs)
        before = ratio.size_of_change(*ends, ratio.is_slope and ratio.input)
        need(before > 0)
        images = (output_bounds(self.nodes[: ratio.node + 1], x) for x in inputs)
        after = ratio.size_of_change(*images, ratio.is_slope and ratio.value)
        ratio.require_within(Fraction(after) / before, Fraction(after) / before)
