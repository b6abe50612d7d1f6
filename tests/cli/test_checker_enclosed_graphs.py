"""Random proofs about random graphs with enclosed nodes end near one bound in each checker."""

from fractions import Fraction

from reference_checker import Reference
from reference_curves import CURVES
from reference_graph import enclosure_of
from reference_operations.staircase import STAIRCASES
from sample_certificates import verdicts
from sample_enclosed import curve, product, staircase
from test_checker_regions import RandomProblem

SEEDS = 30
BITS = 12


class EnclosedProblem(RandomProblem):
    GRIDS = ({}, {"grid": 32}, {"grid": 40})

    def add_node(self):
        pick, source = self.random, len(self.nodes)
        if (kind := pick.random()) < 0.4:
            return super().add_node()
        if kind < 0.55:
            sizes = pick.choices([2, 2, 4, 6], k=pick.randint(1, 3))
            members = pick.choices(range(self.widths[source]), k=sum(sizes))
            self.nodes.append(product(source, *(" ".join(map(str, n)) for n in (sizes, members))))
            return self.widths.append(len(sizes))
        make, names = (staircase, STAIRCASES) if kind < 0.65 else (curve, CURVES)
        self.nodes.append(make(source, pick.choice(list(names))))
        return self.widths.append(self.widths[source])


def test_random_proofs_end_near_the_bound_of_the_reference(hullproof):
    documents, seeds = [], []
    for seed in range(SEEDS):
        problem = EnclosedProblem(seed)
        if lifts := problem.threshold(BITS):
            seeds.append(seed)
            room = Fraction(1, 2**BITS)
            documents += map(problem.document, (lifts[0] - room, lifts[1] + room))
            nodes = Reference(documents[-1]).nodes
            for node in nodes:
                node.doubt = 0
            for x in problem.inputs():
                (_, own), (rival, _) = enclosure_of(nodes, x)
                assert own > rival, (seed, x)
    assert len(seeds) > SEEDS / 2
    found = verdicts(hullproof, documents)
    for seed, below, above in zip(seeds, found[0::2], found[1::2], strict=True):
        assert "lower bound of the form" in below and above == "VERIFIED", seed
