"""Seeded questions about regions that are degenerate in every way, with their exact answers.

The networks have two inputs, so linear_pieces.py decides each question by enumeration.
"""

import json
import random
import sys
from fractions import Fraction
from itertools import combinations, pairwise
from math import isqrt

from linear_pieces import (
    as_json,
    clip,
    mix,
    outputs_at,
    pieces,
    rectangle,
    squared_distance,
    value,
    wrong_parts,
)

if hasattr(sys, "set_int_max_str_digits"):
    sys.set_int_max_str_digits(0)

ORDINARY = [0, 0, 1, 1, -1, -1, 2, -2, 3, "1/10", "-1/10", "3/10", "1/3", "-7/10"]
POWERS = [3, 6, 9, 12, 15, 17, 30, 38, 45, 150, 300, 308, 330, 4000]


def is_readable(x):
    return len(str(x)) < 5000


class Dice(random.Random):
    """Half of the seeds mix a few huge and tiny numbers among the ordinary ones."""

    def __init__(self, seed):
        super().__init__(seed)
        self.wildness = self.choice([0, 0, 0.03, 0.15])
        self.power = self.choice(POWERS)

    def scale(self, factor=1):
        is_wild = self.random() < factor * self.wildness
        return Fraction(10) ** (self.choice([-1, 1]) * self.power if is_wild else 0)

    def number(self):
        return Fraction(self.choice(ORDINARY)) * self.scale()

    def hair(self):
        return self.choice([0, 0, 0, 1, -1]) * Fraction(1, 10 ** self.choice([2, 7, 12, 17, 40]))

    def unit(self, inputs, earlier):
        kind = self.randrange(10)
        if kind < 3 and earlier:
            (row, bias), sign = self.choice(earlier), self.choice([1, 1, -1])
            return [sign * w for w in row], sign * bias
        row = [Fraction(0) if kind == 3 else self.number() for _ in range(inputs)]
        return row, Fraction(self.choice([-30, 30])) if kind == 4 else self.number()

    def layers(self, outputs):
        hidden = [self.randint(1, 4) for _ in range(self.choice([0, 1, 1, 2, 2, 3]))]
        # Past 20 units the search keeps to floats for longer.
        if hidden and self.random() < 0.1 and not self.wildness:
            hidden = [12, 10]
        layers = []
        for inputs, width in pairwise([2, *hidden, outputs]):
            units = []
            for _ in range(width):
                units.append(self.unit(inputs, units))
            factor = self.scale()
            rows = [[w * factor if is_readable(w * factor) else w for w in row] for row, _ in units]
            layers.append((rows, [bias for _, bias in units]))
        return layers

    def precision(self):
        return self.choice([[], [], [], ["--precision", "float32"], ["--precision", "float64"]])


def network_text(layers):
    return json.dumps({"layers": as_json(layers)}, default=str)


def term(x):
    return f"(/ {x.numerator} {x.denominator})"


class Verification:
    """A case is a list of (weights of y0, y1, x0 and x1; bias; whether it is strict)."""

    def __init__(self, seed):
        dice = Dice(seed)
        self.layers = dice.layers(2)
        self.low = [dice.number() * dice.scale(2) for _ in range(2)]
        self.high = [end + abs(dice.number() * dice.scale(2)) for end in self.low]
        if not all(map(is_readable, self.low + self.high)):
            self.low, self.high = [Fraction(0)] * 2, [Fraction(1)] * 2
        self.pieces = [
            (polygon, [*forms, (1, 0, 0), (0, 1, 0)])
            for polygon, forms in pieces(self.layers, rectangle(self.low, self.high))
        ]
        self.cases = [self.case(dice) for _ in range(dice.choice([1, 1, 2, 3]))]
        # Past 24 inputs the search splits only on units.
        self.copies = dice.choice([1, 1, 1, 13])
        self.options = dice.precision()

    def parts(self, case):
        for polygon, forms in self.pieces:
            for weights, bias, _ in case:
                polygon = polygon and clip(polygon, mix(weights, forms, bias))
            if polygon:
                yield polygon, forms

    def case(self, dice):
        """Most inequalities just touch what the earlier ones leave."""
        case = []
        for _ in range(dice.choice([1, 1, 2, 3])):
            weights = [dice.number(), dice.number(), 0, 0]
            if dice.random() < 0.2:
                weights[2:] = dice.number(), dice.number()
            if case and dice.random() < 0.2:
                weights = [-w for w in case[-1][0]]
            # Without an output, a condition that nothing meets makes the file an error.
            weights[0] = weights[0] or int(not weights[1])
            levels = [
                value(mix(weights, forms), point)
                for polygon, forms in self.parts(case)
                for point in polygon
            ] or [0]
            level = min(levels) if dice.random() < 0.7 else dice.choice(levels)
            bias = Fraction(-level + dice.hair() * dice.choice([1, abs(level)]))
            if dice.random() < 0.1 or not is_readable(bias):
                bias = dice.number() * dice.scale(3)
            case.append((weights, bias if is_readable(bias) else Fraction(0), dice.random() < 0.4))
        return case

    def meets(self, case, point):
        values = [*outputs_at(self.layers, point), *point]
        sides = [
            (sum(w * v for w, v in zip(weights, values, strict=True)) + bias, strict)
            for weights, bias, strict in case
        ]
        return all(side < 0 if strict else side <= 0 for side, strict in sides)

    def holds(self):
        """If any point of a part meets the strict inequalities, the mean of its corners does."""
        return not any(
            self.meets(case, [Fraction(sum(xs)) / len(xs) for xs in zip(*polygon, strict=True)])
            for case in self.cases
            for polygon, _ in self.parts(case)
        )

    def files(self):
        """Each of the two inputs is the sum of its copies."""
        n = 2 * self.copies
        lines = [f"(declare-const X_{j} Real)" for j in range(n)]
        lines += ["(declare-const Y_0 Real)", "(declare-const Y_1 Real)"]
        for j in range(n):
            low, high = (term(ends[j % 2] / self.copies) for ends in (self.low, self.high))
            lines.append(f"(assert (<= {low} X_{j} {high}))")

        def inequality(weights, bias, strict):
            named = [(weights[0], "Y_0"), (weights[1], "Y_1")]
            named += [(weights[2 + j % 2], f"X_{j}") for j in range(n)]
            terms = " ".join(f"(* {term(Fraction(w))} {name})" for w, name in named if w)
            return f"({'<' if strict else '<='} (+ {terms} {term(bias)}) 0)"

        cases = ["(and " + " ".join(inequality(*one) for one in case) + ")" for case in self.cases]
        lines.append(f"(assert (or {' '.join(cases)}))")
        (rows, bias), *later = self.layers
        layers = [([row * self.copies for row in rows], bias), *later]
        return {"net.json": network_text(layers), "p.vnnlib": "\n".join(lines)}

    def arguments(self):
        return ["verify", "net.json", "p.vnnlib", *self.options]

    def judge(self, answer):
        found = answer.get("counterexample")
        if found and not found["float_run"]:
            x = list(map(Fraction, found["input"]))
            assert any(self.meets(case, [sum(x[::2]), sum(x[1::2])]) for case in self.cases)
        if not self.holds():
            assert answer["verdict"] == "violated"
        elif not self.options:
            assert answer["verdict"] == "holds"


class Robustness:
    def __init__(self, seed):
        dice = Dice(seed)
        self.layers = dice.layers(dice.choice([2, 3]))
        self.norm = dice.choice(["inf", "2", "2"])
        self.hulls, self.radius = dice.random() < 0.3, dice.random() < 0.2
        size = dice.scale(3)
        self.limit = dice.choice([None, 2 * size])
        self.points = [
            tuple(Fraction(dice.randint(-4, 4), 2) * size for _ in range(2)) for _ in range(3)
        ]
        outputs = [outputs_at(self.layers, point) for point in self.points]
        self.labels = [own.index(max(own)) for own in outputs]
        self.eps = self.touching_radius(dice, size) * (1 + dice.hair())
        if dice.random() < 0.3 or not is_readable(self.eps):
            self.eps = Fraction(dice.randint(0, 8), 4) * dice.choice([size, dice.scale(5)])
        self.options = dice.precision()

    def groups(self):
        """The points and the label of each result."""
        pairs = list(zip(self.points, self.labels, strict=True))
        if not self.hulls:
            return [([point], label) for point, label in pairs]
        return [([p for p, own in pairs if own == k], k) for k in sorted(set(self.labels))]

    def region(self, hull, radius):
        """The hull plus a square, within the range."""
        low = [min(xs) - radius for xs in zip(*hull, strict=True)]
        high = [max(xs) + radius for xs in zip(*hull, strict=True)]
        if self.limit:
            low, high = [max(x, -self.limit) for x in low], [min(x, self.limit) for x in high]
        polygon = rectangle(low, high)
        for p, q in combinations(hull, 2):
            for sign in 1, -1:
                a, b = sign * (p[1] - q[1]), sign * (q[0] - p[0])
                reach = max(value((a, b, 0), x) for x in hull) + radius * (abs(a) + abs(b))
                polygon = clip(polygon, (a, b, -reach))
        return polygon

    def squares(self, hull, label, radius):
        """The squared distances of the wrong parts of that region from the hull."""
        if any(wrong_parts(self.layers, hull, label)):
            return [0]
        return [
            min(squared_distance(x, other) for own, other in pairs for x in own)
            for part in wrong_parts(self.layers, self.region(hull, radius), label)
            for pairs in [[(hull, part), (part, hull)]]
        ]

    def is_wrong_within(self, hull, label, radius):
        squares = self.squares(hull, label, radius)
        return any(self.norm == "inf" or square <= radius**2 for square in squares)

    def touching_radius(self, dice, size):
        """The Euclidean distance of another class: exactly if it is rational, else to 30 digits."""
        square = Fraction(min(self.squares(*dice.choice(self.groups()), 4 * size), default=1))
        product = square.numerator * square.denominator
        return Fraction(isqrt(product * 10**60), square.denominator * 10**30)

    def files(self):
        rows = [f"{x},{y},c{k}\n" for (x, y), k in zip(self.points, self.labels, strict=True)]
        network = json.loads(network_text(self.layers))
        network["classes"] = [f"c{k}" for k in range(len(self.layers[-1][1]))]
        return {"net.json": json.dumps(network), "points.csv": "x,y,class\n" + "".join(rows)}

    def arguments(self):
        flags = ["--hulls"] * self.hulls + ["--radius"] * self.radius
        flags += [f"--range=-{self.limit},{self.limit}"] if self.limit else []
        flags += ["--eps", str(self.eps), "--norm", self.norm]
        return ["robust", "net.json", "points.csv", *flags, *self.options]

    def judge(self, answer):
        for (hull, label), result in zip(self.groups(), answer["results"], strict=True):
            if any(any(wrong_parts(self.layers, [point], label)) for point in hull):
                assert result["verdict"] == "misclassified"
            elif self.is_wrong_within(hull, label, self.eps):
                assert result["verdict"] == "broken"
            elif not self.options:
                assert result["verdict"] == "robust"
            if not self.radius or self.options:
                continue
            lower, upper = (Fraction(result["radius"][end] or 0) for end in ("lower", "upper"))
            assert lower == 0 or not self.is_wrong_within(hull, label, lower)
            assert result["radius"]["upper"] is None or self.is_wrong_within(hull, label, upper)
