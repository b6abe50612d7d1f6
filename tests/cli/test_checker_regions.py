"""The kernel's claims about regions: what they prove, and why a proof with a gap proves nothing."""

import random
from fractions import Fraction
from itertools import product

import pytest
from reference_checker import Reference, holds
from reference_graph import run_graph
from reference_regions import DIGITS
from reference_values import ranges_of
from sample_certificates import (
    REMOVED,
    affine,
    certificate,
    changed,
    claim,
    convolution,
    graph_certificate,
    largest,
    layer,
    verdicts,
)
from sample_regions import REGION_SAMPLES, UNIT, around, cases
from test_checker import require_side_by_side

# A sample, words of its statement, and changes to its first claim: the place, the value, and words
# of the rejection.
RULES = {
    "region by halves": (
        "In real arithmetic, no input x with -1 <= x0 <= 1 has outputs y with any of: -y0 <= ",
        ("proof", [], "there is no proof"),
        ("proof 0", "", "ends before all cases are closed"),
        ("proof 0", "i3 h0:0 t c0 c1", "ends before all cases are closed"),
        ("proof 0", "i3 h0:0 t c0 c1 t1 c1", "ends before all cases are closed"),
        ("proof 0", "i3 h0:0 t c0 c1 t1 c1 c0 c0", "goes on after all cases are closed"),
        ("proof 0", "i3 t c0 c1", "lower bound of the form is negative"),
        ("proof 0", "i3 h0:0 t c0 c0 t1 c1 c0", "the case is not open"),
        # The second branch must not inherit what was tightened in the first.
        ("proof 0", "i3 h0:0 t c0 c1 c1 c0", "lower bound of the form is negative"),
        ("proof 0", "i2 h0:0 t c0 c1 t1 c1 c0", "the output has no bounds yet"),
        ("proof 0", "i4", "not an index below 4"),
        ("proof 0", "i3 h0:1", "not an index below 1"),
        ("proof 0", "i3 s2:0", "node 2 has no bounds of its own"),
        ("proof 0", "s1:0", "not an index below 1"),
        ("proof 0", "i3 c2", "not an index below 2"),
        ("proof 0", "i3 n0", "another case is open too"),
        ("proof 0", "i3 y", "it is unknown"),
        ("proof 0", "i3 x1:F", "it is of a later version"),
        ("cases bias", "1 0 /10", "lower bound of the form is"),
        ("cases sizes", "1", "sizes do not fit"),
        ("cases sizes", "1 0 1", "sizes do not fit"),
        ("cases outputs", [], "there are no rows"),
        ("box", ["1", "-1"], "the region is empty"),
    ),
    "region by chosen ends": (
        "no input x with -1 <= x0 <= 1",
        ("proof 0", "i3 h0:0 x1:5 c0 c1 x1:5 c1 c0", "lower bound of the form is negative"),
        ("proof 0", "i3 h0:0 x1:2 c0 c1 x1:5 c1 c0", "lower bound of the form is negative"),
        ("proof 0", "i3 x1:G", "an end lies past the node's values"),
        ("proof 0", "i3 x1:01", "an end lies past the node's values"),
        ("proof 0", "i3 x1:!", "more than six bits"),
        ("proof 0", "i3 x1:?", "a letter is no digit"),
        ("proof 0", "i3 x1", "it names no ends"),
        ("proof 0", "i3 x2:1", "node 2 has no bounds of its own"),
        ("proof 0", "x1:1", "not an index below 1"),
    ),
    "region by signs": (
        "no input x with",
        ("proof 2", REMOVED, "not an index below 2"),
        ("proof 1", "", "piece 1: it ends before all cases are closed"),
        ("proof 1", "p1", "piece 1 is used twice"),
        ("proof 1", "p0", "piece 0 is used twice"),
        ("proof 0", "i3 f0 s1:0 p1 p2", "ends before all cases are closed"),
        ("proof 0", "i3 f0 s1:0 p1 p1 v0:0:1/64 b1:0 b1:1 c1 a1:0 a1:1 c1", "used twice"),
        ("proof 0", "i3 f0 s1:0 p2 p1 v0:0:1/64 b1:0 b1:1 c1 a1:0 a1:1 c1", "is negative"),
        ("proof 0", "i3 h0:0 t c0 c1 t c0 c1", "a piece is not used"),
        ("proof 0", "i3 f0 f1", "the case is not open"),
        ("proof 0", "i3 v0:0:1/0", "the denominator is not positive"),
    ),
    "region with empty branches": (
        "has outputs y with -y0 <= ",
        ("proof 0", "i3 A3:0", "the bounds do not cross"),
        ("proof 0", "i3 l2:0,1 v3:0:0 A3:0;~WW v3:0:5/4 c0 B3:0", "the bounds do not cross"),
        ("proof 0", "i3 l2:0,1 v3:0:-1/2 A3:0;~WW v3:0:1 c0 B3:0", "the bounds do not cross"),
        ("proof 0", "i3 l2:0 v3:0:-1/2 A3:0;~WW", "more slopes than listed values"),
        ("proof 0", "i3 l2:0 a3:0;~?", "a letter is no digit"),
        ("proof 0", "i3 l1:0", "node 1 leaves no choice"),
        ("proof 0", "i3 a1:0;+2:0:1", "the change lies after the form"),
        ("proof 0", "i3 a3:0;+2:0:1;=2:0:1", "a value is changed twice"),
    ),
    "region with choices": (
        "y0 <= 1/4 and -x0 <= -1/2",
        ("proof 0", "i3 c0", "not one weight an inequality"),
        ("proof 0", "i3 c0;*1", "not one weight an inequality"),
        ("proof 0", "i3 c0;*0,0", "lower bound of the form is 0"),
        ("proof 0", "i3 c0;*-1,0", "a weight is negative"),
    ),
    "region narrowed": (
        "no input x with -4 <= x0 <= 1",
        ("proof 0", f"i3 u c0;*{UNIT},0", "is negative"),
        ("proof 0", f"i3 n0;*{UNIT},0 u c0;*{UNIT},0", "is negative"),
        ("box", ["-4", "3 /2"], "lower bound of the form is"),
    ),
    "region in floats": (
        "In real arithmetic and in every float32 run",
        ("cases bias", "2", "is negative"),
        ("precision", "float16", "unknown precision"),
    ),
    "region of a graph": ("y0 <= -1/2", ("cases bias", "0", "lower bound of the form is")),
    "robust boxes": (
        "for 2 of the 4 points, the output of their class is larger than all others",
        ("regions", [], "there are no regions"),
        ("regions 1 rows", "", "rows is empty"),
        ("regions 1 rows", "0", "row 0 is in the regions twice"),
        ("regions 1 rows", "1 2", "class"),
        ("regions 1 radius", "1", "region 1"),
        ("regions 1 radius", "-1", "radius"),
        ("regions 1 proof 1", REMOVED, "not an index below 1"),
        ("outputs", "1 0", "is negative"),
        ("outputs", "0 0", "names 0 twice"),
        ("range", "0 1", "outside the range"),
        ("norm", "1", "unknown norm"),
    ),
    "robust hulls": (
        "the hulls of 2 sets, which hold 4 of the 4 points",
        ("regions 0 radius", "1/8", "region 0"),
        ("regions 1 radius", "1/2", "region 1"),
    ),
    "robust balls": (
        "in the Euclidean norm, with coordinates from 0 to 3",
        ("regions 0 radius", "71/100", "region 0"),
        ("regions 1 proof 0", "i1 c0", "region 1"),
        ("range", REMOVED, "region 1"),
        ("norm", "inf", "is negative"),
        # The box around this ball meets the range, but the ball does not.
        ("range", "3 4 /5", "outside the range"),
    ),
    "region met exactly": (
        "has outputs y with y0 < 0.",
        ("cases strict", REMOVED, "lower bound of the form is 0"),
        ("proof 0", "i3 e0;*0", "lower bound of the form is 0"),
        ("cases bias", f"-1 /{10**40}", "is negative"),
    ),
    "counterexample": (
        "the input x = (-1/2)",
        ("input", "1 /2", "inequality 2"),
        ("input", "-1 /3", "inequality 1"),
        ("input", "-3 /2", "input 0"),
        ("case", 0, "inequality 0"),
        ("case", 2, "case is not an integer from 0 to 1"),
        ("cases strict", "1", "inequality 1"),
    ),
    "counterexample in floats": (
        "In a float32 run that rounds its input and adds in order",
        ("precision", REMOVED, "inequality 0"),
        ("precision", "float64", "inequality 0"),
        # A tie, which goes to the even neighbour.
        ("input", "1", "inequality 0"),
    ),
    "region around points": (
        "in the Euclidean norm, in units of 3/5, 4/5 by coordinate",
        ("around radius", "11/10", "lower bound of the form"),
        ("around scales", REMOVED, "lower bound of the form"),
        ("around norm", "inf", "lower bound of the form"),
        ("around scales", "3 -4 /5", "scale 1"),
        ("around ranges 0", "0 -2", "a point lies outside the range"),
    ),
    "robust by column": (
        "in units of 0, 1/2 by coordinate",
        ("regions 0 radius", "21/10", "lower bound of the form"),
        ("scales", "1 1 /2", "lower bound of the form"),
        ("range", "-9 9", "there is both range and ranges"),
    ),
    "counterexample around points": (
        "in units of 3/5, 4/5 by coordinate",
        ("input", "11 88 /100", "inequality 0"),
        ("around radius", "9/10", "the squared distance"),
    ),
    "broken": (
        "another output is at least as large as that of their class",
        ("inputs", [], "there are no inputs"),
        ("inputs 0 input", "7 0 /8", "the best other output"),
        ("inputs 0 input", "7 -1 /8", "coordinate 1"),
        ("inputs 0 radius", "1/9", "the distance in coordinate 0"),
        ("inputs 1 near weights", "1 1 /4", "the sum of the weights"),
        ("inputs 1 near rows", "1 2", "class"),
        ("inputs 1 near rows", "2 2", "row 2 is named twice"),
        ("norm", "2", "the squared distance"),
    ),
}


@pytest.mark.parametrize("name", REGION_SAMPLES)
def test_accepted_and_rejected_side_by_side(hullproof, name):
    statement, *faults = RULES[name.removesuffix(" on a grid")]
    faults = [(f"claims 0 {place}", *rest) for place, *rest in faults]
    require_side_by_side(hullproof, REGION_SAMPLES[name], statement, *faults)


@pytest.mark.parametrize(("power", "verdict"), [(126, "VERIFIED"), (127, "REJECTED")])
def test_a_float_run_must_hold_the_inputs_and_the_weights(hullproof, power, verdict):
    """y = w·x is 1 or −1, but a run that rounds w or x first would get infinity."""
    large, small = f"{2**power}", f"1 /{2**power}"
    unsafe, documents = cases("1", ["-1"], f"{2**20}"), []
    for w, x in [(small, large), (small, "-" + large), (large, small), ("-" + large, small)]:
        claims = [claim("region", box=[x, x], cases=unsafe, precision="float32", proof=["i1 c0"])]
        documents += [
            graph_certificate(claims, 1, [affine(1, (0, [w]), roundings=2)]),
            certificate(claims, layers=[layer("linear", [w])], inputs=1) | {"version": 2},
        ]
    assert all(line.startswith(verdict) for line in verdicts(hullproof, documents))
    assert all(holds(one) == (verdict == "VERIFIED") for one in documents)


@pytest.mark.parametrize(("power", "verdict"), [(126, "VERIFIED"), (127, "REJECTED")])
def test_a_float_run_must_hold_a_weight_that_meets_only_padding(hullproof, power, verdict):
    """A run that multiplies infinity by the padding's 0 gets no number."""
    unsafe = cases("1", ["-1"], f"{2**20}")
    claims = [claim("region", box=["0", "1"], cases=unsafe, precision="float32", proof=["i1 c0"])]
    node = affine(1, (0, [f"{2**power} 1"], convolution("1 1 2 1 1 1")), roundings=2)
    assert verdicts(hullproof, [graph_certificate(claims, 1, [node])])[0].startswith(verdict)


def test_every_cut_of_a_proof_is_rejected(hullproof):
    """Any run of tokens that holds a leaf, unless it takes a split with it."""
    documents = []
    for sample in REGION_SAMPLES.values():
        for k, piece in enumerate(sample["claims"][0].get("proof", [])):
            tokens = piece.split()
            for start, end in product(range(len(tokens) + 1), repeat=2):
                letters = {token[0] for token in tokens[start:end]}
                if letters & set("ceABp") and (end == len(tokens) or not letters & set("shvmf")):
                    rest = " ".join(tokens[:start] + tokens[end:])
                    documents.append(changed(sample, ["claims", 0, "proof", k], rest))
    assert len(documents) > 100
    assert all(verdict.startswith("REJECTED") for verdict in verdicts(hullproof, documents))


SEEDS = 40


class RandomProblem:
    """A graph with skips, a claim that output 0 stays above output 1, and an aimless proof."""

    GRIDS = ({}, {"grid": 3}, {"grid": 24}, {"grid": 40})

    def __init__(self, seed):
        self.random = pick = random.Random(seed)
        self.widths, self.nodes, self.windows = [self.input_width()], [], {}
        for _ in range(pick.randint(2, 5)):
            self.add_node()
        self.add_affine(2)
        self.points = [[pick.randint(-8, 8) for _ in range(self.widths[0])] for _ in range(2)]
        self.shape = pick.choice([None, None, "inf", "2"])
        nodes = dict(enumerate(self.nodes, 1))
        self.with_bounds = [0, *(v for v, node in nodes.items() if "rectifies" not in node)]
        self.with_choice = [0] * bool(self.shape) + [v for v in nodes if "width" not in nodes[v]]
        self.listed = [self.choice_place(self.with_choice) for _ in range(3) if self.with_choice]
        self.options = pick.choice([{}, {}, {"precision": "float32"}])
        self.options |= pick.choice(self.GRIDS)
        start = [f"i{len(self.nodes)}", *(f"l{place}" for place in self.listed)]
        self.proof = " ".join(start + self.tree(2, set()))

    def input_width(self):
        return self.random.randint(1, 3)

    def numbers(self, length):
        scale = self.random.choice([1, 4, 7])
        cells = (self.random.randint(-2 * scale, 2 * scale) for _ in range(length))
        return f"{' '.join(map(str, cells))} /{scale}"

    def add_node(self):
        pick = self.random
        if (kind := pick.random()) < 0.25:
            self.add_largest()
        elif kind < 0.65:
            self.add_affine(pick.choice([1, 2, 3, 6]))
        else:
            source = pick.choice([len(self.nodes), pick.randint(0, len(self.nodes))])
            self.nodes.append({"rectifies": source})
            self.widths.append(self.widths[source])

    def add_affine(self, width):
        sources = [len(self.nodes), *self.random.choices(range(len(self.widths)), k=2)]
        operands = [
            (v, [self.numbers(self.widths[v]) for _ in range(width)])
            for v in sources[: self.random.choice([1, 1, 2, 3])]
        ]
        roundings = self.random.choice([0, 4, 4000])
        self.nodes.append(affine(width, *operands, bias=self.numbers(width), roundings=roundings))
        if doubt := self.random.choice([None, None, "1/1000", f"1/{2**70}"]):
            self.nodes[-1]["doubt"] = doubt
        self.widths.append(width)

    def add_largest(self):
        pick, source = self.random, len(self.nodes)
        sizes = pick.choices([1, 2, 2, 3, 4, 5], k=pick.randint(1, 3))
        members = pick.choices(range(self.widths[source]), k=sum(sizes))
        self.nodes.append(largest(source, *(" ".join(map(str, n)) for n in (sizes, members))))
        self.windows[source + 1] = ranges_of(self.nodes[-1]["sizes"], sum(sizes))
        self.widths.append(len(sizes))

    def choice_place(self, nodes):
        v = self.random.choice(nodes)
        members = self.nodes[v - 1].get("members", "").split() if v else []
        places = len(members) or self.widths[v]
        return f"{v}:{self.random.randrange(places)}"

    def place(self, nodes):
        v = self.random.choice(nodes)
        return f"{v}:{self.random.randrange(self.widths[v])}"

    def choices(self, node):
        pick, earlier = self.random, [v for v in self.with_choice if v <= node]
        text = ";~" + "".join(pick.choices(DIGITS, k=pick.randint(0, len(self.listed))))
        if earlier and pick.random() < 0.4:
            amount = pick.randint(-UNIT, UNIT) >> pick.choice([0, 4, 25])
            text += f";{pick.choice('+=')}{self.choice_place(earlier)}:{amount}"
        return text

    def tree(self, depth, dropped):
        pick, last, tokens = self.random, len(self.nodes), []
        for letter in pick.choices("tuwxabn", k=pick.randint(0, 3)):
            place = self.place(self.with_bounds)
            node = place.partition(":")[0]
            if letter in "tuw":
                tokens.append(letter + pick.choice([node, node if letter == "w" else ""]))
            elif letter == "x":
                bits = pick.getrandbits(count := 2 * self.widths[int(node)])
                tokens.append(
                    f"x{node}:" + "".join(DIGITS[bits >> k & 63] for k in range(0, count, 6))
                )
            else:
                start = "n0" if letter == "n" else letter + place
                tokens.append(start + self.choices(last if letter == "n" else int(node)))
        if depth == 0 or pick.random() < 0.4:
            weight = pick.choice(["", f";*{UNIT // 3}"])
            return [*tokens, f"{pick.choice('cce')}0{weight}{self.choices(last)}"]
        kept = [
            [(v, j) for j in w if (v, j) not in dropped]
            for v, windows in self.windows.items()
            for w in windows
        ]
        if (contested := [one for one in kept if len(one) > 1]) and pick.random() < 0.6:
            window = pick.choice(contested)
            v, j = window.pop(pick.randrange(len(window)))
            wins, loses = (self.tree(depth - 1, dropped | set(more)) for more in (window, [(v, j)]))
            return [*tokens, f"m{v}:{j}", *wins, *loses]
        place = self.place(self.with_bounds)
        split = pick.choice([f"s{place}", f"h{place}", f"v{place}:{pick.randint(-5, 5)}/3"])
        return [*tokens, split, *self.tree(depth - 1, dropped), *self.tree(depth - 1, dropped)]

    def document(self, lift):
        """With `lift` added to output 0."""
        bias = f"{lift.numerator} 0 /{lift.denominator}"
        nodes = [*self.nodes[:-1], self.nodes[-1] | {"bias": bias}]
        rows = [f"{' '.join(map(str, x))} /7" for x in self.points]
        if self.shape:
            regions = [around("0 1", "1/3", self.proof)]
            made = claim("robust", norm=self.shape, outputs="0", range="-8 8 /7", regions=regions)
        else:
            sides = list(zip(*self.points, strict=True))
            box = [f"{' '.join(str(end(side)) for side in sides)} /7" for end in (min, max)]
            made = claim("region", box=box, cases=cases("1", ["1 -1"], "0"), proof=[self.proof])
        return graph_certificate(
            [made | self.options], self.widths[0], nodes, ("aa", rows), version=3
        )

    def threshold(self, bits=30):
        """Two lifts, 2^−bits apart: the reference rejects the first and accepts the second."""
        low, high = Fraction(-(2**12)), Fraction(2**12)
        if holds(self.document(low)) or not holds(self.document(high)):
            return None
        while high - low > Fraction(1, 2 ** min(self.options.get("grid", bits), bits)):
            middle = (low + high) / 2
            low, high = (low, middle) if holds(self.document(middle)) else (middle, high)
        return low, high

    def inputs(self):
        """Some inputs of the region."""
        for share in (0, 1, *(Fraction(self.random.randint(0, 16), 16) for _ in range(8))):
            x = [Fraction(a + (b - a) * share, 7) for a, b in zip(*self.points, strict=True)]
            j = self.random.randrange(len(x))
            moved = x[j] + Fraction(self.random.choice([-1, 1]), 3)
            if not self.shape:
                x[j] = Fraction(self.random.choice(self.points)[j], 7)
            elif abs(moved) <= Fraction(8, 7):
                x[j] = moved
            yield x


def test_random_proofs_end_at_the_same_bound_as_the_reference(hullproof):
    documents, seeds = [], []
    for seed in range(SEEDS):
        problem = RandomProblem(seed)
        if lifts := problem.threshold():
            seeds.append(seed)
            documents += map(problem.document, lifts)
            nodes = Reference(documents[-1]).nodes
            for x in problem.inputs():
                own, rival = run_graph(nodes, x)[-1]
                assert own > rival, (seed, x)
    found = verdicts(hullproof, documents)
    assert len(seeds) > SEEDS / 2
    for seed, below, above in zip(seeds, found[0::2], found[1::2], strict=True):
        assert "lower bound of the form" in below and above == "VERIFIED", seed
