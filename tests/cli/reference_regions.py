"""The claims and proofs of docs/region-proofs.md, for the reference checker."""

import string
from fractions import Fraction
from functools import partial

from reference_bounds import Bounds, Form, GridBounds, Shape
from reference_graph import drift_of, is_enclosed, output_bounds
from reference_operations import Affine, Largest, Rectifier
from reference_values import (
    FORMATS,
    UNIT,
    count,
    indices,
    keys,
    least_on,
    matches,
    need,
    number,
    power_above,
    ranges_of,
    row,
    rows,
    transpose,
)

DIGITS = string.digits + string.ascii_uppercase + string.ascii_lowercase + "()!"


def index(text, size):
    matches(r"\d+", text)
    return count(int(text), 0, size - 1)


class Replay:
    """`cases` has the range of each case's values in the last node."""

    #: The letters of the tokens that `close_leaf` takes, and of those that have no use.
    leaves = refused = ""

    def __init__(self, bounds, cases, strict, pieces, version):
        need(isinstance(pieces, list))
        self.nodes, self.shape, self.version = bounds.nodes, bounds.shape, version
        self.cases, self.strict, self.unused = cases, strict, dict(enumerate(pieces))
        self.piece(0, bounds, set(range(len(cases))), [])
        need(not self.unused)

    def piece(self, k, *branch):
        tokens = self.unused.pop(k).split(" ")
        self.close(tokens, *branch)
        need(not tokens)

    def bounded_place(self, text, bounds):
        node, unit = text.split(":")
        v = index(node, len(bounds.ends))
        need(self.nodes[v].follows is None)
        return v, index(unit, self.nodes[v].width)

    def place_of_choice(self, text, nodes):
        node, place = text.split(":")
        v = index(node, nodes)
        return v, index(place, self.nodes[v].places(self.shape))

    def form(self, node, weights, parts, listed):
        form = Form(node, weights)
        if parts and parts[0].startswith("~"):
            slopes = [Fraction(DIGITS.index(digit), 64) for digit in parts.pop(0)[1:]]
            form.slopes = dict(zip(listed[: len(slopes)], slopes, strict=True))
        for part in parts:
            matches(r"[+=]\d+:\d+:-?\d+", part)
            where, _, amount = part[1:].rpartition(":")
            place = self.place_of_choice(where, node + 1)
            need(place not in form.changes)
            form.changes[place] = part[0], int(amount)
        return form

    def case_form(self, text, bounds, open_cases, listed):
        first, *parts = text.split(";")
        k, weights = index(first, len(self.cases)), [UNIT]
        need(k in open_cases and len(bounds.ends) == len(self.nodes) - 1)
        if parts and parts[0].startswith("*"):
            matches(r"\*(\d+|-0+)(,(\d+|-0+))*", parts[0])
            weights = map(int, parts.pop(0)[1:].split(","))
        weights = dict(zip(self.cases[k], weights, strict=True))
        return k, self.form(len(self.nodes) - 1, weights, parts, listed)

    def tighten(self, bounds, letter, text):
        need(letter != "w" or (text and self.version >= 3))
        if text:
            chosen = [self.bounded_place(f"{text}:0", bounds)[0]]
        else:
            bounded = self.nodes[: len(bounds.ends)]
            sources = [node.source for node in bounded if isinstance(node, Rectifier)]
            chosen = [v for v in sources if isinstance(self.nodes[v], Affine)]
        for v in chosen:
            for i, (lower, upper) in enumerate(list(bounds.ends[v])):
                is_chosen = {"t": lower < 0 < upper, "u": upper > 0, "w": True}[letter]
                for sign in (1, -1) if is_chosen else ():
                    bounds.move(v, i, sign, bounds.default_end(v, i, sign))

    def tighten_ends(self, bounds, text):
        node, digits = text.split(":")
        need(self.version >= 3 and digits and "!" not in digits)
        v = self.bounded_place(f"{node}:0", bounds)[0]
        bits = sum(DIGITS.index(digit) << 6 * k for k, digit in enumerate(digits))
        need(bits.bit_length() <= 2 * len(bounds.ends[v]))
        ends = [(k // 2, -1 if k % 2 else 1) for k in range(bits.bit_length()) if bits >> k & 1]
        for (i, sign), end in [(one, bounds.default_end(v, *one)) for one in ends]:
            bounds.move(v, i, sign, end)

    def sides(self, letter, text, bounds):
        where, _, given = text.rpartition(":") if letter == "v" else (text, "", "0")
        v, i = self.bounded_place(where, bounds)
        cut = bounds.cut(Fraction(sum(bounds.ends[v][i]), 2) if letter == "h" else number(given))
        for side in (min, max):
            branch = bounds.copy()
            branch.ends[v][i] = tuple(side(end, cut) for end in bounds.ends[v][i])
            yield branch

    def winners(self, text, bounds):
        v, member = self.place_of_choice(text, len(bounds.ends))
        need(isinstance(self.nodes[v], Largest))
        for dropped in self.nodes[v].sides(v, member, bounds.dropped):
            branch = bounds.copy()
            branch.dropped = dropped
            yield branch

    def close(self, tokens, bounds, open_cases, listed):
        while open_cases:
            token = tokens.pop(0)
            letter, text = token[0], token[1:]
            need(letter not in self.refused)
            if letter in self.leaves:
                return self.close_leaf(letter, text, bounds)
            if letter == "i":
                while len(bounds.ends) <= index(text, len(self.nodes) - 1):
                    bounds.bound_next()
            elif letter in "tuw":
                self.tighten(bounds, letter, text)
            elif letter == "x":
                self.tighten_ends(bounds, text)
            elif letter in "abAB":
                where, *parts = text.split(";")
                (v, i), sign = self.bounded_place(where, bounds), 1 if letter in "aA" else -1
                end = bounds.end_of(self.form(v, {i: sign * UNIT}, parts, listed))
                if letter in "AB":
                    return need(all(sign * end > sign * own for own in bounds.ends[v][i]))
                bounds.move(v, i, sign, end)
            elif letter == "l":
                node, _, units = text.partition(":")
                more = [f"{node}:{unit}" for unit in units.split(",")] if text else None
                size = len(self.nodes)
                listed = listed + [self.place_of_choice(p, size) for p in more] if more else []
            elif letter in "shvm":
                split = self.winners if letter == "m" else partial(self.sides, letter)
                for branch in split(text, bounds):
                    self.close(tokens, branch, open_cases, listed)
                return None
            elif letter == "f":
                k = index(text, len(self.cases))
                need(k in open_cases)
                self.close(tokens, bounds.copy(), {k}, listed)
                open_cases = open_cases - {k}
            elif letter == "p":
                return self.piece(index(text, 2**32), bounds, open_cases, listed)
            elif letter == "n":
                need(len(open_cases) == 1)
                _, form = self.case_form(text, bounds, open_cases, listed)
                for j, (w, width) in enumerate(bounds.widths(form)):
                    lower, upper = bounds.ends[0][j]
                    if w:
                        bounds.move(0, j, -w, lower + width if w > 0 else upper - width)
            else:
                need(letter in "ce")
                k, form = self.case_form(text, bounds, open_cases, listed)
                least, _ = (bounds if letter == "c" else bounds.in_fractions()).pull_back(form)
                is_strict = any(w > 0 and i in self.strict for i, w in form.weights.items())
                need(least > 0 or (least == 0 and is_strict))
                open_cases = open_cases - {k}
        return None


def nearest_float(value, precision):
    digits, top = FORMATS[precision]
    power = power_above(abs(Fraction(value))) if value else 0
    unit = max(power, Fraction(4, 2**top)) / 2**digits
    need(abs(round(value / unit) * unit) < 2 ** (top + 1))
    return round(value / unit) * unit


def run_in_order(nodes, x, precision):
    need(not any(node.doubt for node in nodes))
    rounded = partial(nearest_float, precision=precision)
    values = [nodes[0].run_in_order([x], rounded)]
    for node in nodes[1:]:
        values.append(node.run_in_order(values, rounded))
    return values[-1]


def is_finite(values, precision):
    return all(abs(value) < 2 ** FORMATS[precision][1] for value in values)


class Surroundings:
    """How the regions around points of n coordinates are measured."""

    KEYS = "range ranges scales"

    def __init__(self, fields, n, version):
        need(fields["norm"] in ("inf", "2") and not {"range", "ranges"} <= set(fields))
        need(version >= 3 or not {"ranges", "scales"} & set(fields))
        self.euclidean = fields["norm"] == "2"
        self.limits = [row(fields["range"], 2)] * n if "range" in fields else None
        if "ranges" in fields:
            self.limits = transpose(rows(fields["ranges"], n, 2))
        self.scales = row(fields["scales"], n) if "scales" in fields else [1] * n
        need(min(self.scales) >= 0)

    def allows(self, x):
        return not self.limits or is_within(x, self.limits)

    def region(self, points, radius):
        """The box, and the shape if there is one."""
        need(radius >= 0 and all(map(self.allows, points)))
        box = [
            (min(column) - radius * scale, max(column) + radius * scale)
            for column, scale in zip(transpose(points), self.scales, strict=True)
        ]
        if self.limits:
            box = [(max(a, c), min(b, d)) for (a, b), (c, d) in zip(box, self.limits, strict=True)]
        has_shape = self.euclidean or len(points) > 1
        return box, Shape(points, radius, self.euclidean, self.scales) if has_shape else None

    def require_near(self, x, centre, radius):
        offsets = [(abs(a - b), s) for a, b, s in zip(x, centre, self.scales, strict=True)]
        need(radius >= 0 and self.allows(x) and all(d <= radius * s for d, s in offsets))
        need(not self.euclidean or sum((d / s) ** 2 for d, s in offsets if d) <= radius**2)


def is_within(x, box):
    return all(lower <= own <= upper for own, (lower, upper) in zip(x, box, strict=True))


class RegionClaims:
    def precision_of(self, claim):
        return self.precision(claim) if "precision" in claim else None

    def outputs_at(self, x, claim):
        """Bounds on each output, in the claim's run or in every true network."""
        if precision := self.precision_of(claim):
            return [(y, y) for y in run_in_order(self.nodes, x, precision)]
        drift = 0 if is_enclosed(self.nodes) else drift_of(self.nodes, max(map(abs, x)))
        return [(lower - drift, upper + drift) for lower, upper in output_bounds(self.nodes, x)]

    def query(self, claim):
        """The node of the cases, their ranges in it, and the strict inequalities."""
        fields = claim["cases"]
        keys(fields, "sizes outputs bias", "inputs strict")
        of_outputs = rows(fields["outputs"], self.nodes[-1].width)
        n = len(of_outputs)
        node = Affine(n, [(len(self.nodes) - 1, of_outputs)], row(fields["bias"], n), 0)
        if "inputs" in fields:
            node.operands.append((0, rows(fields["inputs"], self.nodes[0].width, n)))
        cases = ranges_of(fields["sizes"], n)
        return node, cases, self.distinct(fields["strict"], n) if "strict" in fields else []

    def first_bounds(self, claim, last, box, shape=None):
        need(all(lower <= upper for lower, upper in box))
        precision = self.precision_of(claim)
        need(not precision or all(is_finite(side, precision) for side in box))
        problem = [*self.nodes, last], box, shape, precision
        if "grid" in claim:
            return GridBounds(*problem, count(claim["grid"], 0, 1000))
        return Bounds(*problem)

    def surroundings(self, fields):
        return Surroundings(fields, len(self.points[0]), self.version)

    def around(self, claim, key):
        need(self.version >= 3 and "box" not in claim)
        keys(fields := claim["around"], f"norm radius {key}", Surroundings.KEYS)
        return self.surroundings(fields), fields[key], number(fields["radius"])

    def region_of(self, claim):
        """The box, and the shape if there is one."""
        if "around" not in claim:
            return transpose(rows(claim["box"], self.nodes[0].width, 2)), None
        how, members, radius = self.around(claim, "rows")
        return how.region(
            [self.points[i] for i in self.distinct(members, len(self.points))], radius
        )

    def require_in_region(self, claim, x):
        if "around" not in claim:
            return need(is_within(x, self.region_of(claim)[0]))
        how, near, radius = self.around(claim, "near")
        return how.require_near(x, self.combination(near, self.points)[1], radius)

    def claim_region(self, claim):
        keys(claim, "cases proof", "box around precision grid")
        node, cases, strict = self.query(claim)
        bounds = self.first_bounds(claim, node, *self.region_of(claim))
        Replay(bounds, cases, strict, claim["proof"], self.version)
        self.covers_runs |= "precision" in claim

    def claim_counterexample(self, claim):
        keys(claim, "cases case input", "box around precision")
        node, cases, strict = self.query(claim)
        x = row(claim["input"], self.nodes[0].width)
        self.require_in_region(claim, x)
        ends = {0: [(own, own) for own in x], len(self.nodes) - 1: self.outputs_at(x, claim)}
        if "precision" in claim:
            self.rounds_an_input |= x != [nearest_float(own, claim["precision"]) for own in x]
        for i in cases[count(claim["case"], 0, len(cases) - 1)]:
            g = node.bias[i] - sum(least_on([-w for w in a[i]], ends[k]) for k, a in node.operands)
            need(g < 0 if i in strict else g <= 0)

    def neighbourhoods(self, claim):
        """The surroundings, and the output of each class."""
        outputs = self.distinct(claim["outputs"], self.nodes[-1].width)
        need(len(outputs) == self.classes and self.nodes[-1].width > 1)
        return self.surroundings(claim), outputs

    def claim_robust(self, claim):
        keys(claim, "norm outputs regions", f"{Surroundings.KEYS} precision grid")
        how, outputs = self.neighbourhoods(claim)
        width, seen = self.nodes[-1].width, []
        for fields in claim["regions"]:
            keys(fields, "rows radius proof")
            members, radius = indices(fields["rows"], len(self.points)), number(fields["radius"])
            seen += members
            own, points = outputs[self.class_of(members)], [self.points[i] for i in members]
            box, shape = how.region(points, radius)
            leads = [
                [(j == own) - (j == k) for j in range(width)] for k in range(width) if k != own
            ]
            node = Affine(width - 1, [(len(self.nodes) - 1, leads)], [0] * (width - 1), 0)
            cases = [[k] for k in range(width - 1)]
            Replay(
                self.first_bounds(claim, node, box, shape), cases, [], fields["proof"], self.version
            )
        need(seen and len(set(seen)) == len(seen))

    def claim_broken(self, claim):
        keys(claim, "norm outputs inputs", f"{Surroundings.KEYS} precision")
        how, outputs = self.neighbourhoods(claim)
        seen = []
        for fields in claim["inputs"]:
            keys(fields, "near radius input")
            members, centre = self.combination(fields["near"], self.points)
            x, radius = row(fields["input"], len(centre)), number(fields["radius"])
            seen += members
            how.require_near(x, centre, radius)
            y = self.outputs_at(x, claim)
            _, own = y.pop(outputs[self.class_of(members)])
            need(max(lower for lower, _ in y) >= own)
        need(seen and len(set(seen)) == len(seen))
