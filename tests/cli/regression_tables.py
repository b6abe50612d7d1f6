"""Seeded small regression tables, and what an exact simplex method says of them."""

import random
from fractions import Fraction

from reference_data import comparisons_of, rank


def seeded_table(seed, classes=2):
    """Columns by name, the label last: with ties, factors and dependent columns."""
    draw = random.Random(seed)
    size = draw.randint(5, 14 if classes == 2 else 8)
    columns = {}
    for k in range(draw.randint(1, 3 if classes == 2 else 2)):
        numbers = [own for own in columns.values() if isinstance(own[0], int)]
        kind = draw.random()
        if kind < 0.35:
            levels = draw.choice(["uv", "uvw"])
            columns[f"f{k}"] = [*levels, *draw.choices(levels, k=size - len(levels))]
        elif kind < 0.55 and numbers:
            columns[f"d{k}"] = [2 * a - b + 1 for a, b in zip(numbers[0], numbers[-1], strict=True)]
        else:
            columns[f"x{k}"] = [draw.randint(-2, 2) for _ in range(size)]
    lead = [x if isinstance(x, int) else "uvw".index(x) - 1 for x in next(iter(columns.values()))]
    noise = draw.choice([0.2, 1, 5])
    order = sorted(range(size), key=lambda i: lead[i] + draw.gauss(0, noise))
    columns["y"] = [order.index(i) * classes // size for i in range(size)]
    return columns


def csv_of(columns):
    return "".join(
        ",".join(map(str, row)) + "\n" for row in [columns, *zip(*columns.values(), strict=True)]
    )


def in_cone(vectors, target):
    """Whether weights of 0 or more on the vectors give the target: phase one, by Bland's rule."""
    tableau = [
        [Fraction(v[j] if goal >= 0 else -v[j]) for v in [*vectors, target]]
        for j, goal in enumerate(target)
    ]
    basis = [len(vectors) + j for j in range(len(target))]
    while True:
        artificial = [row for row, own in zip(tableau, basis, strict=True) if own >= len(vectors)]
        *gains, rest = (sum(row[k] for row in artificial) for k in range(len(vectors) + 1))
        k = next((k for k, gain in enumerate(gains) if gain > 0), None)
        if k is None:
            return rest == 0
        *_, i = min((r[-1] / r[k], basis[i], i) for i, r in enumerate(tableau) if r[k] > 0)
        pivot = [x / tableau[i][k] for x in tableau[i]]
        tableau = [[x - row[k] * y for x, y in zip(row, pivot, strict=True)] for row in tableau]
        tableau[i], basis[i] = pivot, k


def exact_answer(columns, intercept=True):
    """The verdict, the lines that are predicted perfectly and the estimates, by Farkas's lemma."""
    *predictors, (_, labels) = columns.items()
    terms = {"(Intercept)": [1] * len(labels)} if intercept else {}
    has_reference = intercept
    for name, values in predictors:
        if isinstance(values[0], int):
            terms[name] = values
            continue
        for level in sorted(set(values))[has_reference:]:
            terms[name + level] = [int(value == level) for value in values]
        has_reference = True
    kept = {}
    for name, values in terms.items():
        if rank([*kept.values(), values]) > len(kept):
            kept[name] = values
    others = max(labels)
    a = comparisons_of(list(zip(*kept.values(), strict=True)), labels, others + 1, 0)
    won = [not in_cone(a, [-x for x in row]) for row in a]
    estimates = {}
    for k in range(others):
        for name in terms:
            estimate = "aliased"
            if name in kept:
                j = k * len(kept) + list(kept).index(name)
                up, down = (in_cone(a, [s * (i == j) for i in range(len(a[0]))]) for s in (1, -1))
                estimate = ["infinite", "+inf", "-inf", "finite"][up + 2 * down]
            estimates[f"{k + 1}:{name}" if others > 1 else name] = estimate
    perfect = [i + 2 for i in range(len(labels)) if all(won[i * others : (i + 1) * others])]
    return (
        "complete" if all(won) else "quasi-complete" if any(won) else "overlap",
        perfect,
        estimates,
    )
