"""Graphs and the claims about their norms, for the reference checker."""

from collections import defaultdict
from fractions import Fraction
from itertools import product

from reference_bounds import Bounds
from reference_operations import OPERATIONS, Affine, Input, Rectifier
from reference_spans import LEAST, MOST, is_curve, most_by_lengths
from reference_values import (
    WIDEST,
    count,
    identity,
    keys,
    mix,
    need,
    number,
    row,
    semidefinite,
    times,
    transpose,
)


def read_node(fields, nodes, version):
    (operation,) = (one for one in OPERATIONS if one.key in fields)
    need(operation.since_version <= version)
    return operation.read(fields, nodes)


def read_graph(fields, version):
    keys(fields, "inputs nodes")
    nodes = [Input(count(fields["inputs"], 1, WIDEST))]
    for node in fields["nodes"]:
        nodes.append(read_node(node, nodes, version))
    need(len(nodes) > 1)
    return nodes


def read_reading(fields):
    words = {
        "as": "float32 float64",
        "clipped": "points nothing",
        "before": "Softmax LogSoftmax Sigmoid",
        "rounded": "BatchNormalization",
    }
    need(fields)
    for key, value in fields.items():
        if key in ("regions", "networks"):
            count(value, 1 if key == "regions" else 2, WIDEST)
            continue
        need(number(value) is not None if key == "divided_by" else value in words[key].split())


def run_graph(nodes, x):
    """The values of every node."""
    values = [x]
    for node in nodes[1:]:
        values.append(node.values(values))
    return values


def is_enclosed(nodes):
    return any(node.is_enclosed for node in nodes)


def enclosure_of(nodes, x):
    """Bounds on the last node's values, in every true network."""
    bounds = Bounds(nodes, [(own, own) for own in x], None, None)
    for _ in nodes[1:]:
        bounds.bound_next()
    return bounds.of(len(nodes) - 1)


def output_bounds(nodes, x):
    """The enclosure if a node is enclosed. Else each value of the listed weights, twice."""
    if is_enclosed(nodes):
        return enclosure_of(nodes, x)
    return [(y, y) for y in run_graph(nodes, x)[-1]]


def drift_of(nodes, size):
    """How far a true value can be from the listed one, at inputs of at most this magnitude."""
    drift = 0
    for node in nodes:
        drift, size = node.drift(drift, size)
    return drift


class GraphClaims:
    def claim_drift(self, claim):
        keys(claim, "size bound")
        need(self.version >= 3 and self.nodes and number(claim["size"]) >= 0)
        need(drift_of(self.nodes, number(claim["size"])) <= number(claim["bound"]))

    def claim_norm(self, claim):
        keys(claim, "node operand bound", "witness" if "witness" in claim else "squarings")
        v = count(claim["node"], 0, len(self.nodes) - 1)
        need(isinstance(self.nodes[v], Affine))
        k = count(claim["operand"], 0, len(self.nodes[v].operands) - 1)
        a, bound = self.nodes[v].operands[k][1], number(claim["bound"])
        need(bound >= 0)
        if "witness" in claim:
            q = times(a, transpose(a)) if len(a) < len(a[0]) else times(transpose(a), a)
            semidefinite(mix(-1, q, bound**2, identity(len(q))), claim["witness"])
        elif "squarings" in claim:
            need(
                self.nodes[v]
                .convolutions[k]
                .norm_is_below(count(claim["squarings"], 0, 6), bound**2)
            )
        else:
            across, down = (max(sum(map(abs, line)) for line in m) for m in (a, transpose(a)))
            need(across * down <= bound**2)
        self.norms[v, k] = min(bound, self.norms.get((v, k), bound))

    def stretch(self, v):
        if v in self.stretches:
            return self.stretches[v]
        need(self.nodes[v].keeps_stretch_of is not None)
        return self.stretch(self.nodes[v].keeps_stretch_of)

    def block_stretch(self, y, fields):
        keys(fields, "rectifier multipliers factor")
        z = count(fields["rectifier"], 0, y - 1)
        need(isinstance(self.nodes[z], Rectifier) and isinstance(self.nodes[y], Affine))
        t, factor = self.nodes[z].source, number(fields["factor"])
        need(factor >= 0)
        multipliers = row(fields["multipliers"], self.nodes[z].width)
        need(min(multipliers) >= 0)

        def terms(v, i):
            return [((k, j), w) for k, a in self.nodes[v].operands for j, w in enumerate(a[i]) if w]

        is_base = not isinstance(self.nodes[t], Affine) or t in dict(self.nodes[y].operands)
        products = [(-1, terms(y, i), terms(y, i)) for i in range(self.nodes[y].width)]
        for i, weight in enumerate(multipliers):
            rest = [*([((t, i), 1)] if is_base else terms(t, i)), ((z, i), -1)]
            products.append((-weight, [((z, i), 1)], rest))
        bases = {k for _, _, b in products for (k, _), _ in b} - {z}
        matrix = defaultdict(lambda: defaultdict(Fraction))
        for k in bases:
            for j in range(self.nodes[k].width):
                matrix[k, j][k, j] += factor
        for weight, a, b in products:
            for (p, v), (q, w) in product(a, b):
                matrix[p][q] += Fraction(weight * v * w) / 2
                matrix[q][p] += Fraction(weight * v * w) / 2
        for p, line in matrix.items():
            need(line[p] >= sum(abs(value) for q, value in line.items() if q != p))
        return factor * sum(self.stretch(k) ** 2 for k in bases)

    def claim_stretch(self, claim):
        way = next((key for key in MOST if key in claim and self.version >= 3), "through")
        keys(claim, "node bound", way)
        v, bound = count(claim["node"], 1, len(self.nodes) - 1), number(claim["bound"])
        need(bound >= 0)
        if "through" in claim:
            need(self.block_stretch(v, claim["through"]) <= bound**2)
        elif way in claim:
            u, factor = MOST[way](self.nodes, v, claim[way])
            need(factor * self.stretch(u) ** 2 <= bound**2)
        elif is_curve(self.nodes[v], "sqrt"):
            u, factor = most_by_lengths(self.nodes, self.nodes[v].source)
            need(factor * self.stretch(u) ** 2 <= bound**2)
        else:
            need(self.nodes[v].squared_stretch(self, v) <= bound**2)
        self.stretches[v] = min(bound, self.stretches.get(v, bound))
        if v == len(self.nodes) - 1:
            self.squared_bounds.append(bound**2)

    def distance_in_graph(self, claim):
        way = "pieces" if "pieces" in claim else "linear"
        keys(claim, f"from to lower upper {way}")
        need(self.version >= 3)
        count(claim["from"], 0, 0)
        v = count(claim["to"], 1, len(self.nodes) - 1)
        lower, upper = number(claim["lower"]), number(claim["upper"])
        u, factor = LEAST[way](self.nodes, v, claim[way])
        need(lower <= factor * self.shares[u] and upper >= self.stretch(v) ** 2)
        self.shares[v] = max(lower, self.shares.get(v, lower))
        if v == len(self.nodes) - 1:
            self.squared_bounds.append(upper)
