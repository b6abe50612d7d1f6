"""The claims about float runs, for the reference checker."""

from fractions import Fraction

from reference_graph import run_graph
from reference_values import FORMATS, Wrong, count, dot, indices, keys, need, row, transpose


class RunErrors:
    """The bounds at one input, or with `box` at all inputs of at most its magnitudes."""

    def __init__(self, nodes, precision, x, tightened=(), box=False):
        digits, top = FORMATS[precision]
        self.u, self.tiny, self.huge = Fraction(1, 2**digits), Fraction(2, 2**top), 2**top
        self.nodes, self.box = nodes, box
        self.values = (
            [x] + [[None] * node.width for node in nodes[1:]] if box else run_graph(nodes, x)
        )
        self.local, self.errors, self.reach = [], [], []
        for v, node in enumerate(nodes):
            found = [node.run_error(self, v, i) for i in range(node.width)]
            local, errors = map(list, zip(*found, strict=True))
            self.local.append(local)
            for _, start, units in (entry for entry in tightened if entry[0] == v):
                for i in units:
                    errors[i] = min(errors[i], self.followed(v, i, start))
            self.errors.append(errors)
            self.reach.append([abs(t) + e for t, e in zip(self.values[v], errors, strict=True)])
            need(max(self.reach[v]) < self.huge)
        self.outputs = [e + self.once(r) for e, r in zip(errors, self.reach[-1], strict=True)]

    def once(self, size):
        return size and self.u * size + self.tiny

    def followed(self, last, unit, start):
        forms = [[0] * node.width for node in self.nodes]
        forms[last][unit], total = 1, 0
        for v in range(last, -1, -1):
            node, form = self.nodes[v], forms[v]
            total += dot(map(abs, form), self.local[v] if v > start else self.errors[v])
            for k, share in node.hand_on(self, v, form) if v > start else []:
                forms[k] = [d + s for d, s in zip(forms[k], share, strict=True)]
        return total


class FloatClaims:
    def precision(self, claim):
        need(claim["precision"] in FORMATS and self.nodes)
        need(all(node.is_modelled(2 ** FORMATS[claim["precision"]][1]) for node in self.nodes))
        return claim["precision"]

    def claim_rounding(self, claim):
        keys(claim, "precision rows runs", "outside")
        last, outside = len(self.nodes) - 1, []
        chosen = sorted(self.distinct(claim["rows"], len(self.points)))
        for k, run in zip(chosen, claim["runs"], strict=True):
            keys(run, "errors tightened" + " given" * ("outside" in claim))
            tightened = []
            for fields in run["tightened"]:
                keys(fields, "node from units")
                v = count(fields["node"], tightened[-1][0] + 1 if tightened else 1, last)
                units = self.distinct(fields["units"], self.nodes[v].width)
                tightened.append((v, count(fields["from"], 0, v - 1), units))
            found = RunErrors(self.nodes, self.precision(claim), self.points[k], tightened)
            exact = found.values[-1]
            listed = row(run["errors"], len(exact))
            need(all(e <= bound for e, bound in zip(found.outputs, listed, strict=True)))
            given = row(run["given"], len(exact)) if "given" in run else exact
            if any(abs(g - y) > e for g, y, e in zip(given, exact, listed, strict=True)):
                outside.append(k)
        need(indices(claim.get("outside", ""), len(self.points)) == outside)

    def claim_float_classification(self, claim):
        keys(claim, "precision", "except")
        precision, last = self.precision(claim), len(self.nodes) - 1
        need(2 <= self.classes == self.nodes[last].width)
        left_out = self.distinct(claim["except"], len(self.points)) if "except" in claim else []
        need(len(left_out) < len(self.points))
        largest = [max(map(abs, column)) for column in transpose(self.points)]

        def leads(x, label, *arguments, **options):
            try:
                errors = RunErrors(self.nodes, precision, *arguments, **options).outputs
            except Wrong:
                return False
            y = run_graph(self.nodes, x)[-1]
            others = (y[k] + errors[k] for k in range(self.classes) if k != label)
            return y[label] - errors[label] > max(others)

        for k, (x, label) in enumerate(zip(self.points, self.labels, strict=True)):
            need(
                k in left_out
                or leads(x, label, largest, box=True)
                or leads(x, label, x, [(last, 0, range(self.classes))])
            )
