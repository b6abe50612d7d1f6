"""The claims about regression tables, for the reference checker."""

from fractions import Fraction

from reference_values import count, dot, indices, keys, need, row


def rank(vectors):
    rest, found = [list(map(Fraction, v)) for v in vectors if any(v)], 0
    while rest:
        pivot, found = rest.pop(), found + 1
        j = next(j for j, value in enumerate(pivot) if value)
        rest = [[x * pivot[j] - y * v[j] for x, y in zip(v, pivot, strict=True)] for v in rest]
        rest = [[x / pivot[j] for x in v] for v in rest if any(v)]
    return found


def comparisons_of(table, labels, classes, baseline):
    """For each row of the model matrix and each other class: the lead of the row's own score."""
    blocks = [k for k in range(classes) if k != baseline]
    return [
        [value * ((k == own) - (k == other)) for k in blocks for value in x]
        for x, own in zip(table, labels, strict=True)
        for other in range(classes)
        if other != own
    ]


def any_rows(texts, length):
    need(isinstance(texts, list))
    return [row(text, length) for text in texts]


def positive_sum(fields, a):
    keys(fields, "comparisons weights")
    used = [a[c] for c in indices(fields["comparisons"], len(a))]
    weights = row(fields["weights"], len(used))
    need(all(weight > 0 for weight in weights))
    return used, [dot(weights, [each[j] for each in used]) for j in range(len(a[0]))]


class DataClaims:
    def claim_logistic(self, claim):
        keys(claim, "terms aliases baseline directions balance free spanning signs")
        table = [[1, *x] for x in self.points]
        terms = sorted(self.distinct(claim["terms"], len(table[0])))
        for alias in any_rows(claim["aliases"], len(table[0])):
            *earlier, last = (term for term, value in enumerate(alias) if value)
            need(last not in terms and set(earlier) <= set(terms))
            need(not any(dot(alias, x) for x in table))
        need(self.classes > 1)
        baseline = count(claim["baseline"], 0, self.classes - 1)
        table = [[x[term] for term in terms] for x in table]
        a = comparisons_of(table, self.labels, self.classes, baseline)
        width = len(a[0])

        leads = [[dot(v, c) for c in a] for v in any_rows(claim["directions"], width)]
        separated = [lead > 0 for lead in leads[0]] if leads else [False] * len(a)
        need(all(min(own) >= 0 and [lead > 0 for lead in own] == separated for own in leads))
        free = any_rows(claim["free"], width)
        tied, total = positive_sum(claim["balance"], a)
        need(not any(total) and rank(tied) + len(free) >= width)
        need(all(won or not dot(v, c) for v in free for c, won in zip(a, separated, strict=True)))
        spanning = indices(claim["spanning"], len(a))
        need(rank([[dot(a[c], v) for v in free] for c in spanning]) == len(free))

        need(isinstance(claim["signs"], list))
        for proof in claim["signs"]:
            keys(proof, "coefficient sum")
            j = count(proof["coefficient"], 0, width - 1)
            total = positive_sum(proof["sum"], a)[1]
            own, along = [v[j] for v in free], [dot(total, v) for v in free]
            need(any(own) and any(along) and rank([own, along]) == 1)
