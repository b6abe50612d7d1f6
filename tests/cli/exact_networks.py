"""Reads the network and points of a certificate as Fractions, with the reference's parser."""

import json
import random

from reference_checker import Reference

XOR = "0,0,even\n1,1,even\n0,1,odd\n1,0,odd\n"
ALTERNATING = "0,a\n1,b\n2,a\n3,b\n"


def document_of(hullproof, name="certificate.json"):
    return json.loads((hullproof.folder / name).read_text())


def decoded(hullproof):
    """The reference once it has accepted certificate.json: its layers, points and labels."""
    return Reference(document_of(hullproof))


def random_table(seed, classes=3):
    """A few distinct points of a small grid, so that many are collinear; every class occurs."""
    seeded = random.Random(seed)
    n = seeded.randint(1, 3)
    points = {tuple(seeded.randint(-3, 3) for _ in range(n)) for _ in range(12)}
    rows = seeded.sample(sorted(points), len(points))
    return "".join(
        f"{' '.join(f'{v}/3' for v in row)} c{k % classes}\n" for k, row in enumerate(rows)
    )
