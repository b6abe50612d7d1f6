"""Both checkers round alike on convolutions, of which Lean takes eight channels at a time."""

import json
from fractions import Fraction
from math import prod

from conftest import needs_lean
from sample_certificates import affine, convolution, verdicts
from test_checker_regions import RandomProblem


class RandomImages(RandomProblem):
    GRIDS = ({"grid": 24}, {"grid": 40})

    def input_width(self):
        self.image = [self.random.choice([1, 3, 10]), *self.random.choices([2, 3, 4], k=2)]
        return prod(self.image)

    def numbers(self, length):
        cells = (self.random.randint(-(2**40), 2**40) for _ in range(length))
        return f"{' '.join(map(str, cells))} /{self.random.choice([2**41, 3**26])}"

    def axis(self, inputs, transposed):
        taps, stride, dilation = (self.random.randint(1, most) for most in (3, 2, 2))
        span, pad = dilation * (taps - 1), self.random.randint(0, 1)
        if transposed:
            outputs = min((inputs - 1) * stride + span + 1, 4)
        else:
            outputs = max((inputs + 2 * pad - span - 1) // stride + 1, 1)
        return outputs, taps, f"{inputs} {outputs} {taps} {stride} {dilation} {pad}"

    def add_node(self):
        pick, source, channels = self.random, len(self.nodes), self.image[0]
        groups = pick.choice([1, 1, 1, *(k for k in (2, 3, channels) if channels % k == 0)])
        direction = pick.choice(["forward", "forward", "transposed"])
        sizes, taps, texts = zip(
            *(self.axis(n, direction == "transposed") for n in self.image[1:]), strict=True
        )
        self.image = [groups * pick.choice([1, 2, 3] if groups > 1 else [1, 3, 9, 18]), *sizes]
        filters = [self.numbers(channels // groups * prod(taps)) for _ in range(self.image[0])]
        operands = [(source, filters, convolution(*texts[::-1], channels, groups, direction))]
        width = prod(self.image)
        if pick.random() < 0.3:
            skip = pick.randint(0, source)
            operands.append((skip, [f"{i % self.widths[skip]}:1 /3" for i in range(width)]))
        self.nodes += [affine(width, *operands, bias=self.numbers(width), roundings=4)]
        self.nodes += [{"rectifies": source + 1}]
        self.widths += [width, width]


def accepted(hullproof, documents):
    names = [hullproof.write(f"{k}.json", json.dumps(d)).name for k, d in enumerate(documents)]
    output = hullproof.run(
        *names, hullproof.write("none", "").name, program="hullproof-check", status=1
    )
    return [part.endswith("VERIFIED") for part in output.stdout.split("\n== ")[: len(names)]]


@needs_lean
def test_a_proof_ends_at_the_same_step_in_both_checkers(hullproof):
    problems = [RandomImages(seed) for seed in range(30)]
    ends = [[Fraction(-(2**14)), Fraction(2**14)] for _ in problems]
    for _ in range(55):
        middles = [sum(own) / 2 for own in ends]
        found = accepted(hullproof, map(RandomImages.document, problems, middles))
        for own, middle, holds in zip(ends, middles, found, strict=True):
            own[holds] = middle
    documents = [
        one.document(lift) for one, own in zip(problems, ends, strict=True) for lift in own
    ]
    found = verdicts(hullproof, documents)
    edges = [
        a != "VERIFIED" and b == "VERIFIED" for a, b in zip(found[::2], found[1::2], strict=True)
    ]
    assert sum(edges) > 20
