"""The largest value in each of some windows on an earlier node."""

from collections import Counter
from dataclasses import dataclass
from fractions import Fraction

from reference_values import WIDEST, count, indices, keys, need, ranges_of

from .operation import Operation


def slopes_of(turn, c, ends, kept):
    """By kept member. `ends` has the bounds of all members of the window."""
    if len(kept) == 1:
        return {kept[0]: 1}
    usual = usual_slopes(c, ends, kept)
    return {j: turn.slope(j, usual.get(j, 0)) for j in kept}


def usual_slopes(c, ends, kept):
    floor = max(lower for lower, _ in ends.values())
    uppers = sorted((ends[j][1] for j in kept), reverse=True)
    if c < 0:
        threshold = max(floor, uppers[1])
        above = [(j, *ends[j]) for j in kept if ends[j][1] > threshold]
        return {j: Fraction(upper - threshold) / (upper - lower) for j, lower, upper in above}
    middle, gap = max(sum(ends[j]) for j in kept), uppers[0] - floor
    weights = {j: Fraction(max(0, 8 * (sum(ends[j]) - middle) + gap)) for j in kept}
    return {j: weights[j] / sum(weights.values()) for j in kept if gap > 0}


def least_rest(c, d, ends, kept):
    """A lower bound of c · max(t) − d · t, where a kept member is the largest."""
    floor = max(lower for lower, _ in ends.values())
    return min(
        (c - sum(max(own, 0) for own in d.values()) - min(d[i], 0)) * s
        - sum(min(d[j], 0) * ends[j][0] for j in d if j != i)
        for i in kept
        for s in (floor, max(ends[i][1], floor))
    )


@dataclass
class Largest(Operation):
    source: int
    #: Ranges of positions in `members`.
    windows: list
    members: list

    key = "largest"
    since_version = 3

    def __post_init__(self):
        self.width, self.repeats = len(self.windows), max(Counter(self.members).values())
        self.keeps_stretch_of = self.source if self.repeats == 1 else None

    @classmethod
    def read(cls, fields, nodes):
        keys(fields, f"{cls.key} sizes members")
        source = count(fields[cls.key], 0, len(nodes) - 1)
        members = indices(fields["members"], nodes[source].width)
        windows = ranges_of(fields["sizes"], len(members))
        need(len(windows) <= WIDEST)
        return cls(source, windows, members)

    def largest(self, w, t):
        return max(t[self.members[j]] for j in self.windows[w])

    def values(self, earlier):
        return [self.largest(w, earlier[self.source]) for w in range(self.width)]

    def run_in_order(self, earlier, rounded):
        return self.values(earlier)

    def is_modelled(self, huge):
        return True

    def run_error(self, run, v, i):
        run.values[v][i] = self.largest(i, run.values[self.source])
        return (self.largest(i, run.errors[self.source]),) * 2

    def hand_on(self, run, v, form):
        return []

    def drift(self, drift, size):
        return drift, size

    def squared_stretch(self, claims, v):
        return self.repeats * claims.stretch(self.source) ** 2

    def places(self, shape):
        return len(self.members)

    def sides(self, v, member, dropped):
        """The places that are dropped in each branch of the token `m`."""
        (window,) = (window for window in self.windows if member in window)
        rivals = {(v, j) for j in window if j != member}
        need((v, member) not in dropped and rivals - dropped)
        return dropped | rivals, dropped | {(v, member)}

    def first_bounds(self, bounds, v):
        lowers, uppers = zip(*bounds.of(self.source), strict=True)
        return [(self.largest(w, lowers), self.largest(w, uppers), 0) for w in range(self.width)]

    def pull_back(self, turn):
        bounds, t = turn.bounds, turn.bounds.of(self.source)
        share, total = [0] * len(t), 0
        for c, window in zip(turn.c, self.windows, strict=True):
            ends = {j: t[self.members[j]] for j in window}
            kept = [j for j in window if (turn.v, j) not in bounds.dropped]
            slopes = slopes_of(turn, c, ends, kept)
            d = {j: turn.passed(j, c * bounds.rounded_slope(slopes.get(j, 0))) for j in window}
            total += least_rest(c, d, ends, kept)
            for j in window:
                share[self.members[j]] += d[j]
        return bounds.down(total), [(self.source, share, turn.unit)]

    def slopes(self, bounds, loose):
        t, terms = [bounds.of(self.source)[j] for j in self.members], []
        for w, window in enumerate(self.windows):
            need(set(window) - loose)
            base = max((m for m in window if m not in loose), key=lambda m: t[m][0])
            for m in window:
                if m == base:
                    terms.append((w, m, [(self.members[m], 1)], (1, 1)))
                elif m in loose or t[m][1] > t[base][0]:
                    terms.append((w, m, [(self.members[m], 1), (self.members[base], -1)], (0, 1)))
        return terms
