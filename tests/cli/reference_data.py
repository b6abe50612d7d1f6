"""The claims about regression tables and errors, and packed points, for the reference checker."""

from fractions import Fraction
from string import ascii_lowercase, ascii_uppercase, digits

from reference_values import count, dot, indices, keys, matches, need, number, row

DIGITS = ascii_uppercase + ascii_lowercase + digits + "+/"


def unpacked(points):
    """The same points with `rows` in place of `packed`."""
    packed, n = points["packed"], count(points["dimensions"], 1, 2**31)
    keys(packed, "digits cells denominator")
    width = count(packed["digits"], 1, 10)
    matches(f"([A-Za-z0-9+/]{{{width * n}}})+", packed["cells"])
    matches(r"\d+", packed["denominator"])
    values = [DIGITS.index(digit) for digit in packed["cells"]]
    cells = [
        str(sum(v * 64**p for p, v in enumerate(values[k : k + width][::-1])) - 64**width // 2)
        for k in range(0, len(values), width)
    ]
    texts = [
        f"{' '.join(cells[k : k + n])} /{packed['denominator']}" for k in range(0, len(cells), n)
    ]
    return {key: value for key, value in points.items() if key != "packed"} | {"rows": texts}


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
    def claim_errors(self, claim):
        keys(claim, "first second weights bias wrong conflicts shares lower", "depth")
        z = self.images(claim)
        first, second = self.members(claim["first"]), self.members(claim["second"])
        need(not set(first) & set(second))
        weights, bias = row(claim["weights"], len(z[0])), number(claim["bias"])
        wrong = self.distinct(claim["wrong"], len(z))
        for members, side in (first, 1), (second, -1):
            need(all(i in wrong or side * (dot(weights, z[i]) + bias) > 0 for i in members))
        need(isinstance(claim["conflicts"], list))
        shares, loads = row(claim["shares"], len(claim["conflicts"])), [0] * len(z)
        for conflict, share in zip(claim["conflicts"], shares, strict=True):
            keys(conflict, "first_point second_point")
            one, other = self.hull_points(claim | conflict, z)
            need(one == other and share >= 0)
            for side in conflict.values():
                for i in indices(side["rows"], len(z)):
                    loads[i] += share
        need(max(loads) <= 1 and sum(shares) > count(claim["lower"], 1, len(z)) - 1)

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
