"""The claims about the distance between classes, and between weights, for the reference checker."""

from reference_values import count, indices, keys, need, number, row, rows, squared_distance


class DistanceClaims:
    def claim_class_distance(self, claim):
        keys(claim, "pairs upper", "lower")
        x, labels = self.points, self.labels
        pairs = indices(claim["pairs"], len(x))
        need(len(pairs) == 2 * self.classes)
        for k, upper in enumerate(row(claim["upper"], self.classes)):
            own, foreign = pairs[2 * k : 2 * k + 2]
            need(labels[own] == k != labels[foreign])
            need(squared_distance(x[own], x[foreign]) <= upper)
        lower = row(claim.get("lower", ""), self.classes)
        for p, k in zip(x, labels, strict=True):
            for q, other in zip(x, labels, strict=True):
                need(k == other or lower[k] <= squared_distance(p, q))

    def claim_change(self, claim):
        keys(claim, "layer weights bound")
        layer = self.layers[count(claim["layer"], 0, len(self.layers) - 1)]
        earlier, bound = rows(claim["weights"], layer.inputs), number(claim["bound"])
        need(1 <= len(earlier) <= len(layer.given) and bound >= 0)
        need(sum(map(squared_distance, earlier, layer.given)) <= bound**2)
