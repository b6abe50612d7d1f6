"""The sum of the products of the pairs in each of some windows on an earlier node."""

from collections import Counter
from dataclasses import dataclass
from itertools import product

from reference_values import WIDEST, count, indices, keys, need, ranges_of

from .enclosed import USUAL_POSITION, Enclosed, slope_rounded, unit_for


@dataclass
class Product(Enclosed):
    source: int
    #: Ranges of positions in `members`.
    windows: list
    members: list

    key = "product"

    def __post_init__(self):
        self.width = len(self.windows)
        listed = (Counter(self.members[m] for m in window) for window in self.windows)
        self.repeats = max(max(times.values()) for times in listed)

    @classmethod
    def read(cls, fields, nodes):
        keys(fields, f"{cls.key} sizes members")
        source = count(fields[cls.key], 0, len(nodes) - 1)
        members = indices(fields["members"], nodes[source].width)
        windows = ranges_of(fields["sizes"], len(members))
        need(len(windows) <= WIDEST and all(len(window) % 2 == 0 for window in windows))
        return cls(source, windows, members)

    def places(self, shape):
        return len(self.members)

    def member_ends(self, bounds):
        ends = bounds.of(self.source)
        return [ends[j] for j in self.members]

    def first_bounds(self, bounds, v):
        ends, found = self.member_ends(bounds), []
        for window in self.windows:
            pairs = [[x * y for x, y in product(ends[m], ends[m + 1])] for m in window[::2]]
            lower = sum(bounds.cut(min(products)) for products in pairs)
            upper = -sum(bounds.cut(-max(products)) for products in pairs)
            found.append((bounds.cut(lower), -bounds.cut(-upper), 0))
        return found

    def pull_back(self, turn):
        bounds, reaches = turn.bounds, turn.bounds.reaches(self.source)
        ends, unit = self.member_ends(bounds), unit_for(max(reaches) * self.repeats)
        share, total = [0] * len(reaches), 0

        def point(m, position):
            lower, upper = ends[m]
            return slope_rounded(bounds, lower + position * (upper - lower), unit)

        for c, window in zip(turn.c, self.windows, strict=True):
            side = 1 if c >= 0 else -1
            for m in window[::2]:
                position = turn.slope(m, USUAL_POSITION)
                at_x, at_y = point(m, position), point(m + 1, position if c >= 0 else 1 - position)
                rests = (x * y - at_y * x - at_x * y for x, y in product(ends[m], ends[m + 1]))
                total += abs(c) * bounds.down(min(side * rest for rest in rests))
                share[self.members[m]] += c * at_y
                share[self.members[m + 1]] += c * at_x
        return self.with_changes(turn, total, share, unit, zip(self.members, ends, strict=True))

    def slopes(self, bounds, loose):
        ends, windows = self.member_ends(bounds), enumerate(self.windows)
        return [(w, m, [(self.members[m], 1)], ends[m ^ 1]) for w, own in windows for m in own]
