"""Tiny networks of two inputs, and their linear regions by enumeration in fractions."""

from fractions import Fraction
from itertools import pairwise


def random_layers(random, widths):
    """Small whole weights, so that ties and degenerate pieces are common."""
    return [
        (
            [[random.randint(-2, 2) for _ in range(inputs)] for _ in range(outputs)],
            [random.randint(-1, 1) for _ in range(outputs)],
        )
        for inputs, outputs in pairwise(widths)
    ]


def as_json(layers):
    kinds = ["relu"] * (len(layers) - 1) + ["linear"]
    return [
        {"weights": weights, "bias": bias, "activation": kind}
        for (weights, bias), kind in zip(layers, kinds, strict=True)
    ]


def outputs_at(layers, x):
    for k, (weights, bias) in enumerate(layers):
        x = [sum(map(Fraction.__mul__, map(Fraction, row), x)) for row in weights]
        x = [t + b for t, b in zip(x, bias, strict=True)]
        if k + 1 < len(layers):
            x = [max(t, Fraction(0)) for t in x]
    return x


def value(form, point):
    """A form (a, b, c) is a x + b y + c."""
    return form[0] * point[0] + form[1] * point[1] + form[2]


def mix(weights, forms, bias=0):
    total = [sum(w * form[k] for w, form in zip(weights, forms, strict=True)) for k in range(3)]
    return total[0], total[1], total[2] + bias


def clip(polygon, form):
    """The part of a convex polygon, which may be a segment or a point, where the form is <= 0."""
    kept = []
    for p, q in zip(polygon, polygon[1:] + polygon[:1], strict=True):
        s, t = value(form, p), value(form, q)
        if s <= 0:
            kept.append(p)
        if s * t < 0:
            kept.append(
                tuple(a + Fraction(s) / (s - t) * (b - a) for a, b in zip(p, q, strict=True))
            )
    return kept


def rectangle(low, high):
    return [(low[0], low[1]), (high[0], low[1]), (high[0], high[1]), (low[0], high[1])]


def pieces(layers, polygon):
    """Each linear region within the polygon, with the outputs there as forms."""
    found = [(polygon, [(1, 0, 0), (0, 1, 0)])]
    for k, (weights, bias) in enumerate(layers):
        found = [
            (own, [mix(row, forms, b) for row, b in zip(weights, bias, strict=True)])
            for own, forms in found
        ]
        for i in range(len(bias) if k + 1 < len(layers) else 0):
            found = [part for own, forms in found for part in _rectify(own, forms, i)]
    return found


def _rectify(polygon, forms, i):
    levels = [value(forms[i], point) for point in polygon]
    if max(levels) > 0:
        yield clip(polygon, mix([-1], [forms[i]])), forms
    if min(levels) < 0 or max(levels) == 0:
        yield clip(polygon, forms[i]), [*forms[:i], (0, 0, 0), *forms[i + 1 :]]


def wrong_parts(layers, polygon, label):
    """The polygons in which another output is at least as large as that of the label."""
    for own, forms in pieces(layers, polygon):
        for k, rival in enumerate(forms):
            if k != label and (part := clip(own, mix([1, -1], [forms[label], rival]))):
                yield part


def squared_distance(point, polygon):
    """From a point outside the polygon."""
    squares = []
    for p, q in zip(polygon, polygon[1:] + polygon[:1], strict=True):
        edge, offset = (q[0] - p[0], q[1] - p[1]), (point[0] - p[0], point[1] - p[1])
        along = Fraction(value((*edge, 0), offset)) / (value((*edge, 0), edge) or 1)
        along = min(max(along, 0), 1)
        squares.append(sum((o - along * e) ** 2 for o, e in zip(offset, edge, strict=True)))
    return min(squares)
