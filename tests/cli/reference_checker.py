"""A second checker, from docs/certificate.md alone: slow, plain, and in Fractions."""

from fractions import Fraction
from itertools import combinations

from reference_data import DataClaims, unpacked
from reference_distances import DistanceClaims
from reference_floats import FloatClaims
from reference_graph import GraphClaims, enclosure_of, output_bounds, read_graph, read_reading
from reference_operations import Affine, Input, Rectifier
from reference_operations.affine import read_doubt
from reference_pairs import PairClaims
from reference_regions import RegionClaims
from reference_values import (
    Wrong,
    count,
    diagonal,
    dot,
    identity,
    indices,
    keys,
    matches,
    mix,
    need,
    number,
    row,
    rows,
    semidefinite,
    squared_distance,
    times,
    transpose,
)


class Layer:
    def __init__(self, fields, inputs):
        self.activation = fields["activation"]
        need(self.activation in ("linear", "relu", "leaky", "bidirectional"))
        keys(fields, "weights bias activation" + " slope" * (self.activation == "leaky"), "doubt")
        self.doubt = read_doubt(fields)
        self.inputs = inputs
        self.given = rows(fields["weights"], inputs)
        self.weights, self.bias = self.given, row(fields["bias"], len(self.given))
        self.slope = 1 if self.activation == "linear" else number(fields.get("slope", "0"))
        if self.activation == "bidirectional":
            self.weights = self.weights + [[-w for w in unit] for unit in self.weights]
            self.bias = self.bias + [-b for b in self.bias]

    def levels(self, x):
        return [dot(unit, x) + b for unit, b in zip(self.weights, self.bias, strict=True)]

    def __call__(self, x):
        return [t if t >= 0 else self.slope * t for t in self.levels(x)]

    def halves(self):
        """One unit of each opposite pair; None unless the layer is two-sided."""
        units = [[*unit, b] for unit, b in zip(self.weights, self.bias, strict=True)]
        chosen = []
        while units and self.activation in ("relu", "bidirectional"):
            chosen.append(units.pop())
            if [-w for w in chosen[-1]] not in units:
                return None
            units.remove([-w for w in chosen[-1]])
        return [unit[:-1] for unit in chosen] or None

    def gram_factor(self):
        return self.given if self.activation == "bidirectional" else self.halves() or self.given


def run(layers, x):
    for layer in layers:
        x = layer(x)
    return x


def graph_of(layers):
    nodes = [Input(layers[0].inputs)]
    for layer in layers:
        t, n = len(nodes), len(layer.given)
        nodes.append(Affine(n, [(t - 1, layer.given)], layer.bias[:n], 4, doubt=layer.doubt))
        if layer.activation == "bidirectional":
            signs = identity(n) + diagonal([-1] * n)
            nodes.append(Affine(2 * n, [(t, signs)], [0] * (2 * n), 0))
        if layer.activation != "linear":
            nodes.append(Rectifier(nodes[-1].width, len(nodes) - 1))
        if layer.activation == "leaky":
            operands = [(t, diagonal([layer.slope] * n)), (t + 1, diagonal([1 - layer.slope] * n))]
            nodes.append(Affine(n, operands, [0] * n, 4))
    return nodes


class Reference(DataClaims, DistanceClaims, FloatClaims, GraphClaims, PairClaims, RegionClaims):
    def __init__(self, document):
        self.version = count(document["version"], 1, 3)
        keys(
            document,
            "format version claims",
            "points network"
            + " graph reading" * (self.version > 1)
            + " unfinished" * (self.version > 2),
        )
        need(isinstance(document.get("unfinished", []), list))
        need(document["format"] == "hullproof-certificate")
        if "points" in document:
            self.read_points(document["points"])
        self.layers, self.nodes = [], []
        if "network" in document:
            keys(document["network"], "inputs layers")
            width = count(document["network"]["inputs"], 1, 2**22)
            need("points" not in document or width == len(self.points[0]))
            for fields in document["network"]["layers"]:
                self.layers.append(Layer(fields, width))
                width = len(self.layers[-1].weights)
            need(self.layers)
            self.nodes = graph_of(self.layers)
        if "graph" in document:
            need(not self.layers)
            self.nodes = read_graph(document["graph"], self.version)
            need("points" not in document or self.nodes[0].width == len(self.points[0]))
        if "reading" in document:
            read_reading(document["reading"])
        if self.version < 3:
            sums = [node for node in self.nodes if isinstance(node, Affine)]
            need(not any(node.doubt or node.rounds_once for node in sums))
            need(not {"regions", "networks"} & set(document.get("reading", {})))
        self.covers_runs = self.rounds_an_input = False
        self.deepest = len(self.layers) or max(len(self.nodes) - 1, 0)
        self.norms, self.stretches, self.shares = {}, {0: 1}, {0: 1}
        self.parts, self.fewest, self.eigenvalues = {}, {}, {}
        self.classifies, self.orthogonal, self.squared_bounds = False, set(), []
        need(document["claims"])
        for claim in document["claims"]:
            need(self.version > 1 or f"claim_{claim['kind']}" in vars(Reference))
            getattr(self, f"claim_{claim['kind']}")({k: claim[k] for k in claim if k != "kind"})
        need(not (self.covers_runs and self.rounds_an_input))

    def read_points(self, fields):
        if "packed" in fields and "rows" not in fields and self.version > 1:
            fields = unpacked(fields)
        keys(fields, "dimensions classes labels rows", "omitted" + " names" * (self.version > 1))
        titles = fields.get("names", [""] * count(fields["dimensions"], 1, 2**31))
        need(isinstance(titles, list) and len(titles) == fields["dimensions"])
        need(all(isinstance(title, str) for title in titles))
        names = fields["classes"] + fields.get("omitted", [])
        need(len(set(names)) == len(names) and all(isinstance(name, str) for name in names))
        self.classes = len(fields["classes"])
        self.labels = indices(fields["labels"], self.classes)
        need(set(self.labels) == set(range(self.classes)))
        self.points = rows(fields["rows"], fields["dimensions"], len(self.labels))
        dense = all(text.partition(" /")[0] and ":" not in text for text in fields["rows"])
        need(dense or self.version > 1)

    def image_bounds(self, x, depth):
        if depth and not self.layers:
            return output_bounds(self.nodes[: depth + 1], x)
        return [(z, z) for z in run(self.layers[:depth], x)]

    def image(self, x, depth):
        lower, upper = transpose(self.image_bounds(x, depth))
        need(lower == upper)
        return lower

    def middles(self, claim):
        """Of the bounds on the points' images, and the largest half of a width."""
        depth = count(claim.get("depth", 0), 0, self.deepest)
        boxes = [self.image_bounds(x, depth) for x in self.points]
        radius = max(Fraction(upper - lower, 2) for box in boxes for lower, upper in box)
        return [[Fraction(sum(ends), 2) for ends in box] for box in boxes], radius

    def images(self, claim):
        z, radius = self.middles(claim)
        need(radius == 0)
        return z

    def distinct(self, text, size):
        chosen = indices(text, size)
        need(chosen and len(set(chosen)) == len(chosen))
        return chosen

    def members(self, fields):
        if "rows" in fields:
            keys(fields, "rows")
            return self.distinct(fields["rows"], len(self.points))
        keys(fields, "classes")
        chosen = self.distinct(fields["classes"], self.classes)
        return [i for i, label in enumerate(self.labels) if label in chosen]

    def class_of(self, members):
        need(len({self.labels[i] for i in members}) == 1)
        return self.labels[members[0]]

    def combination(self, fields, images):
        keys(fields, "rows weights")
        used = indices(fields["rows"], len(images))
        weights = row(fields["weights"], len(used))
        need(sum(weights) == 1 and min(weights) >= 0)
        return used, times([weights], [images[i] for i in used])[0]

    def hull_points(self, claim, z):
        need(not set(self.members(claim["first"])) & set(self.members(claim["second"])))
        for side in ("first", "second"):
            used, point = self.combination(claim[f"{side}_point"], z)
            need(set(used) <= set(self.members(claim[side])))
            yield point

    def band(self, claim):
        z, radius = self.middles(claim)
        weights = row(claim["weights"], len(z[0]))
        room = radius * sum(map(abs, weights))
        first, second = (
            [dot(weights, z[i]) for i in self.members(claim[side])] for side in ("first", "second")
        )
        return min(first) - room, max(second) + room, dot(weights, weights)

    def claim_separation(self, claim):
        keys(claim, "first second weights bias", "depth")
        top, bottom, _ = self.band(claim)
        need(top + number(claim["bias"]) > 0 > bottom + number(claim["bias"]))

    def claim_overlap(self, claim):
        keys(claim, "first second first_point second_point", "depth")
        need(squared_distance(*self.hull_points(claim, self.images(claim))) == 0)

    def claim_margin(self, claim):
        keys(claim, "first second first_point second_point weights lower upper", "depth")
        top, bottom, norm = self.band(claim)
        need(top > bottom and number(claim["lower"]) <= (top - bottom) ** 2 / norm)
        z, radius = self.middles(claim)
        sides = zip(*self.hull_points(claim, z), strict=True)
        need(sum((abs(a - b) + 2 * radius) ** 2 for a, b in sides) <= number(claim["upper"]))

    def claim_decomposition(self, claim):
        keys(claim, "parts hyperplanes pairs", "depth")
        z = self.images(claim)
        parts = [indices(text, len(z)) for text in claim["parts"]]
        need(self.classes > 1 and sorted(i for part in parts for i in part) == list(range(len(z))))
        labels = [self.class_of(part) for part in parts]
        levels = []
        for plane in claim["hyperplanes"]:
            keys(plane, "weights bias")
            levels.append(
                [dot(row(plane["weights"], len(x)), x) + number(plane["bias"]) for x in z]
            )
        foreign = [
            (p, q) for p, q in combinations(parts, 2) if self.class_of(p) != self.class_of(q)
        ]
        chosen = indices(claim["pairs"], len(levels))
        need(len(chosen) == len(foreign))
        for (p, q), h in zip(foreign, chosen, strict=True):
            need(all(levels[h][i] * levels[h][j] < 0 for i in p for j in q))
        self.parts[claim.get("depth", 0)] = [labels.count(k) for k in range(self.classes)]

    def claim_lower_bound(self, claim):
        keys(claim, "classes parts together conflicts split")
        classes = self.distinct(claim["classes"], self.classes)
        target = count(claim["parts"], 1, len(self.points))
        together = [indices(text, len(self.points)) for text in claim["together"]]
        need(all(self.class_of(group) not in classes for group in together))
        conflicts = []
        for fields in claim["conflicts"]:
            keys(fields, "first_point second_point")
            (p, x), (q, y) = (self.combination(side, self.points) for side in fields.values())
            need(x == y and self.class_of(p) != self.class_of(q))
            conflicts.append((set(p), set(q)))
        tokens = claim["split"].split(" ")

        def close(parts):
            token = tokens.pop(0)
            matches(r"[rc]\d+|n", token)
            if token == "n":
                opened = [self.class_of(part) for part in parts]
                need(sum(max(opened.count(k), self.fewest.get(k, 1)) for k in classes) >= target)
            elif token[0] == "c":
                for side in conflicts[int(token[1:])]:
                    need(len(side) == 1 or any(side <= set(group) for group in parts + together))
            else:
                i = int(token[1:])
                need(self.labels[i] in classes and all(i not in part for part in parts))
                for part in parts:
                    if self.class_of(part) == self.labels[i]:
                        close([[*other, i] if other is part else other for other in parts])
                close([*parts, [i]])

        close([])
        need(not tokens)
        if len(classes) == 1 and not together:
            self.fewest[classes[0]] = max(target, self.fewest.get(classes[0], 1))

    def claim_classification(self, claim):
        keys(claim, "")
        need(self.layers[-1].activation == "linear")
        need(len(self.layers[-1].weights) == self.classes > 1)
        for x, label in zip(self.points, self.labels, strict=True):
            need(all(y > 0 if k == label else y < 0 for k, y in enumerate(run(self.layers, x))))
        self.classifies = True

    def claim_values(self, claim):
        keys(claim, "outputs", "inputs" + " within" * (self.version >= 3))
        inputs = rows(claim["inputs"], self.nodes[0].width) if "inputs" in claim else self.points
        outputs = rows(claim["outputs"], self.nodes[-1].width)
        if "within" not in claim:
            return need([self.image(x, self.deepest) for x in inputs] == outputs)
        for x, listed in zip(inputs, outputs, strict=True):
            for y, ends in zip(listed, enclosure_of(self.nodes, x), strict=True):
                need(all(abs(end - y) <= number(claim["within"]) for end in ends))
        return None

    def span(self, claim):
        start = count(claim["from"], 0, len(self.layers) - 1)
        return range(start, count(claim["to"], start + 1, len(self.layers)))

    def least_ratio(self, claim):
        keys(claim, "first second from to least")
        need(self.version >= 3 and not self.layers)
        count(claim["from"], 0, 0)
        nodes = self.nodes[: count(claim["to"], 1, self.deepest) + 1]
        x, y = rows([claim["first"], claim["second"]], nodes[0].width)
        sides = zip(enclosure_of(nodes, x), enclosure_of(nodes, y), strict=True)
        gaps = [max(0, a[0] - b[1], b[0] - a[1]) for a, b in sides]
        need(x != y and number(claim["least"]) * squared_distance(x, y) <= dot(gaps, gaps))

    def claim_ratio(self, claim):
        if "least" in claim:
            return self.least_ratio(claim)
        keys(claim, "first second from to ratio")
        if self.layers:
            layers = [self.layers[k] for k in self.span(claim)]
            x, y = rows([claim["first"], claim["second"]], layers[0].inputs)
            after = squared_distance(run(layers, x), run(layers, y))
        else:
            count(claim["from"], 0, 0)
            node = count(claim["to"], 1, self.deepest)
            x, y = rows([claim["first"], claim["second"]], self.nodes[0].width)
            after = squared_distance(self.image(x, node), self.image(y, node))
        return need(x != y and after == number(claim["ratio"]) * squared_distance(x, y))

    def claim_distortion(self, claim):
        keys(claim, "points depth smallest largest")
        need(claim["depth"] != 0)
        x, z = self.points, self.images(claim)
        ratios = {
            frozenset((i, j)): squared_distance(z[i], z[j]) / squared_distance(x[i], x[j])
            for i, j in combinations(self.members(claim["points"]), 2)
            if x[i] != x[j]
        }
        for key, best in (("smallest", min), ("largest", max)):
            keys(claim[key], "rows ratio")
            pair = indices(claim[key]["rows"], len(x))
            need(len(pair) == 2)
            need(ratios[frozenset(pair)] == number(claim[key]["ratio"]) == best(ratios.values()))

    def claim_ray(self, claim):
        keys(claim, "origin direction winner growth")
        start, direction = rows([claim["origin"], claim["direction"]], self.layers[0].inputs)
        later = [a + b for a, b in zip(start, direction, strict=True)]
        for layer in self.layers:
            for a, b in zip(layer.levels(start), layer.levels(later), strict=True):
                need(layer.activation == "linear" or 0 <= a <= b or b <= a <= 0)
            start, later = layer(start), layer(later)
        w = count(claim["winner"], 0, len(start) - 1)
        need(len(start) > 1 and number(claim["growth"]) > 0)
        for k in set(range(len(start))) - {w}:
            need(start[w] > start[k])
            need((later[w] - later[k]) - (start[w] - start[k]) >= number(claim["growth"]))

    def claim_theorem(self, claim):
        keys(claim, "number")
        n, hidden = count(claim["number"], 2, 11), self.layers[:-1]
        need(n == 3 or self.classifies)
        if n == 11:
            need(hidden and set(range(len(hidden))) <= self.orthogonal)
            return
        parts = self.parts[0]
        need(n > 4 or len(parts) == 2)
        if n == 3:
            hidden, after = self.layers[:1], self.parts[1]
            need(any(after[k] == 1 and after[1 - k] <= parts[1 - k] for k in (0, 1)))
        need(len(hidden) == {2: 1, 3: 1, 4: 2, 5: 1, 6: 2}[n])
        need(all(layer.activation == "relu" for layer in hidden))
        units = sum(len(layer.weights) for layer in hidden)
        if n == 2:
            moved = {k for x, k in zip(self.points, self.labels, strict=True) if any(hidden[0](x))}
            need(any(parts[k] == 1 and k not in moved and units <= parts[1 - k] for k in (0, 1)))
        elif n == 5:
            need(set(parts) == {1} and units <= len(parts) * (len(parts) - 1))
        elif n == 6:
            need(units <= sum(own * (sum(parts) - own + 1) for own in parts))
        else:
            need(units <= parts[0] * parts[1] + (n == 4) * max(parts))

    def bound_eigenvalues(self, k, lower, upper):
        known = self.eigenvalues.get(k, (lower, upper))
        self.eigenvalues[k] = (max(known[0], lower), min(known[1], upper))

    def claim_gram(self, claim):
        keys(claim, "layer penalty", "projector_rank")
        k = count(claim["layer"], 0, len(self.layers) - 1)
        a = self.layers[k].gram_factor()
        q = times(transpose(a), a)
        penalty = sum(dot(r, r) for r in mix(1, q, -1, identity(len(q))))
        need(penalty == number(claim["penalty"]))
        if "projector_rank" in claim:
            need(times(q, q) == q)
            need(sum(q[i][i] for i in range(len(q))) == count(claim["projector_rank"], 0, len(q)))
        if penalty == 0:
            self.bound_eigenvalues(k, 1, 1)
            if self.layers[k].halves():
                self.orthogonal.add(k)

    def claim_spectrum(self, claim):
        keys(claim, "layer lower upper upper_witness", "lower_witness upper_on")
        k = count(claim["layer"], 0, len(self.layers) - 1)
        a, lower, upper = (
            self.layers[k].gram_factor(),
            number(claim["lower"]),
            number(claim["upper"]),
        )
        q = times(transpose(a), a)
        need(lower >= 0 and claim.get("upper_on", "units") == "units")
        if lower or "lower_witness" in claim:
            semidefinite(mix(1, q, -lower, identity(len(q))), claim["lower_witness"])
        if "upper_on" in claim:
            q = times(a, transpose(a))
        semidefinite(mix(-1, q, upper, identity(len(q))), claim["upper_witness"])
        self.bound_eigenvalues(k, lower, upper)

    def claim_distance(self, claim):
        if not self.layers:
            self.distance_in_graph(claim)
            return
        keys(claim, "from to lower upper")
        lower = upper = Fraction(1)
        for k in self.span(claim):
            s = self.layers[k].slope
            lower *= self.eigenvalues[k][0]
            lower *= Fraction(1, 2) if self.layers[k].halves() else min(1, max(s, 0)) ** 2
            upper *= self.eigenvalues[k][1] * max(1, s * s)
        need(number(claim["lower"]) <= lower and number(claim["upper"]) >= upper)
        if len(self.span(claim)) == len(self.layers):
            self.squared_bounds.append(number(claim["upper"]))

    def claim_lipschitz(self, claim):
        keys(claim, "bound steps")
        bound = number(claim["bound"])
        need(bound >= 0 and len(claim["steps"]) == len(self.layers))
        before = diagonal([bound**2] * self.layers[0].inputs)
        for layer, step in zip(self.layers, claim["steps"], strict=True):
            last, linear = layer is self.layers[-1], layer.activation == "linear"
            keys(step, "witness" + " metric" * (not last) + " multipliers" * (not linear))
            a, n, s = layer.weights, len(layer.weights), layer.slope
            after = identity(n) if last else rows(step["metric"], n, n)
            need(after == transpose(after))
            if linear:
                matrix = mix(1, before, -1, times(transpose(a), times(after, a)))
            else:
                multipliers = row(step["multipliers"], n)
                need(min(multipliers) >= 0)
                scaled = times(diagonal(multipliers), a)
                side = mix(-(1 + s) / 2, scaled, 0, scaled)
                top = mix(1, before, s, times(transpose(a), scaled))
                bottom = mix(1, diagonal(multipliers), -1, after)
                matrix = [p + q for p, q in zip(top + side, transpose(side) + bottom, strict=True)]
            semidefinite(matrix, step["witness"])
            before = after
        self.squared_bounds.append(bound**2)

    def claim_radius(self, claim):
        keys(claim, "radii")
        need(self.squared_bounds)
        for x, radius in zip(self.points, row(claim["radii"], len(self.points)), strict=True):
            *others, (first, _) = sorted(self.image_bounds(x, self.deepest))
            second = max(upper for _, upper in others)
            need(radius >= 0)
            if radius:
                need(first > second)
                need(2 * min(self.squared_bounds) * radius**2 <= (first - second) ** 2)


def holds(document):
    try:
        Reference(document)
    except (Wrong, LookupError, AttributeError, TypeError, ValueError):
        return False
    return True
