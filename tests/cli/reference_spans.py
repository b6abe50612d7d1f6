"""Proofs that compare the squared distances at two nodes, for the reference checker.

Each gives the earlier node and the factor.
"""

from fractions import Fraction
from functools import partial
from itertools import product

from reference_operations import Affine, Curve, Largest, Rectifier
from reference_values import (
    count,
    dot,
    identity,
    indices,
    keys,
    mix,
    need,
    number,
    row,
    rows,
    times,
    transpose,
)


def span_of(fields, v):
    need(number(fields["factor"]) >= 0)
    return count(fields["from"], max(v - 256, 0), v - 1), number(fields["factor"])


def combined(*terms):
    """Of pairs of a weight and an affine form, whose last entry is the constant."""
    weights, forms = zip(*terms, strict=True)
    return tuple(dot(weights, column) for column in transpose(forms))


def has_point(forms, n):
    """Whether all can be positive at once."""
    for j in range(n):
        pairs = product((f for f in forms if f[j] > 0), (f for f in forms if f[j] < 0))
        sums = {combined((1 / a[j], a), (-1 / b[j], b)) for a, b in pairs}
        forms = {f for f in forms if f[j] == 0} | sums
    return all(f[n] > 0 for f in forms)


class OpenChoiceError(Exception):
    """The cell does not say which of two forms is the larger. It holds their difference."""


def slopes_of_pieces(nodes, u, inputs, v, outputs, cell=frozenset()):
    n = len(inputs)
    *variables, one = (tuple(map(Fraction, line)) for line in identity(n + 1))

    def larger(a, b):
        lead = combined((1, a), (-1, b))
        if not has_point(cell | {lead}, n):
            return b
        if has_point(cell | {combined((-1, lead))}, n):
            raise OpenChoiceError(lead)
        return a

    def form(k, i):
        node = nodes[k]
        need(k >= u)
        if k == u:
            return variables[inputs.index(i)]
        if isinstance(node, Affine):
            terms = ((w, form(s, j)) for s, a in node.operands for j, w in enumerate(a[i]) if w)
            return combined((node.bias[i], one), *terms)
        if isinstance(node, Rectifier):
            return larger(form(node.source, i), combined((0, one)))
        need(isinstance(node, Largest))
        best, *others = (form(node.source, node.members[m]) for m in node.windows[i])
        for other in others:
            best = larger(best, other)
        return best

    try:
        return [[form(v, i)[:n] for i in outputs]]
    except OpenChoiceError as choice:
        halves = (cell | {combined((side, choice.args[0]))} for side in (1, -1))
        return [j for half in halves for j in slopes_of_pieces(nodes, u, inputs, v, outputs, half)]


def groups_of(text, values, groups):
    labels = indices(text, groups)
    need(len(labels) == values)
    return [[j for j, label in enumerate(labels) if label == q] for q in range(groups)]


def most_by_pieces(nodes, v, fields):
    keys(fields, "from factor inputs outputs")
    u, factor = span_of(fields, v)
    n = nodes[u].width
    groups = groups_of(fields["inputs"], n, n), groups_of(fields["outputs"], nodes[v].width, n)
    for inputs, outputs in zip(*groups, strict=True):
        for slopes in slopes_of_pieces(nodes, u, inputs, v, outputs):
            need(all(sum(map(abs, line)) <= factor for line in times(transpose(slopes), slopes)))
    return u, factor


def least_by_pieces(nodes, v, fields):
    keys(fields, "from factor outputs weights")
    u, factor = span_of(fields, v)
    weights = row(fields["weights"], nodes[v].width)
    for j, outputs in enumerate(groups_of(fields["outputs"], nodes[v].width, nodes[u].width)):
        own = [weights[i] for i in outputs]
        need(factor * dot(own, own) <= 1)
        for slopes in slopes_of_pieces(nodes, u, [j], v, outputs):
            need(dot(own, [slope for (slope,) in slopes]) >= 1)
    return u, factor


def only_operand(node):
    need(isinstance(node, Affine) and len(node.operands) == 1)
    return node.operands[0]


def map_between(nodes, u, v):
    source, a = only_operand(nodes[v])
    return a if source == u else times(a, map_between(nodes, u, source))


def by_linear(sign, nodes, v, fields):
    keys(fields, "from factor", "rows")
    u, factor = span_of(fields, v)
    a = map_between(nodes, u, v)
    if sign < 0 and len(a) < len(a[0]):
        a = transpose(a)
    taken = rows(fields.get("rows", [""]), len(a[0]))
    rest = mix(sign, times(transpose(a), a), -1, times(transpose(taken), taken))
    for i, line in enumerate(mix(1, rest, -sign * factor, identity(len(rest)))):
        need(2 * line[i] >= sum(map(abs, line)))
    return u, factor


def is_curve(node, name):
    return isinstance(node, Curve) and node.name == name


def most_by_lengths(nodes, v):
    """For the roots of the values of node v."""
    node = nodes[v]
    if is_curve(node, "square"):
        return node.source, 1
    if isinstance(node, Rectifier):
        return most_by_lengths(nodes, node.source)
    source, a = only_operand(node)
    need(min(*node.bias, *map(min, a)) >= 0)
    u, factor = most_by_lengths(nodes, source)
    return u, factor * max(map(sum, transpose(a)))


MOST = {"pieces": most_by_pieces, "linear": partial(by_linear, -1)}
LEAST = {"pieces": least_by_pieces, "linear": partial(by_linear, 1)}
