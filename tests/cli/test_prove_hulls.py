"""prove --hulls: the cascade is certified on the whole hull of every part."""

import random
from fractions import Fraction

import pytest
from conftest import ROOT
from exact_networks import ALTERNATING, XOR, decoded, document_of, random_table
from reference_checker import run
from reference_values import times

TRICKY = ROOT / "tests" / "inputs" / "tricky"
AROUND_THE_ORIGIN = "-3,1,a\n1,-3,a\n-2,-2,a\n3,-1,b\n-1,3,b\n2,2,b\n"
IN_A_ROW = "0,0,a\n1,1,a\n3,0,b\n4,1,b\n6,0,c\n7,1,c\n"


def proved_hulls(hullproof, *arguments):
    """The rows of each hull, which hold every point once."""
    answer = hullproof.certified("prove", *arguments, "--hulls")
    claims = [claim for claim in document_of(hullproof)["claims"] if claim["kind"] == "robust"]
    hulls = [[int(i) for i in one["rows"].split()] for claim in claims for one in claim["regions"]]
    assert sorted(i for hull in hulls for i in hull) == list(range(answer["points"]))
    assert answer["hulls"] == {"parts": len(hulls), "proved": len(hulls)}
    return hulls


def require_right_within(hullproof, hulls):
    reference, seeded = decoded(hullproof), random.Random(0)
    for hull in hulls:
        shares = [seeded.randint(1, 9) for _ in hull]
        weights = [Fraction(share, sum(shares)) for share in shares]
        outputs = run(reference.layers, times([weights], [reference.points[i] for i in hull])[0])
        assert outputs.index(max(outputs)) == reference.labels[hull[0]]


@pytest.mark.parametrize("orthogonal", [[], ["--orthogonal"]])
@pytest.mark.parametrize(
    ("table", "options"),
    [
        (XOR, []),
        (XOR, ["--theorem", 4]),
        (ALTERNATING, []),
        (AROUND_THE_ORIGIN, []),
        (IN_A_ROW, []),
        (IN_A_ROW, ["--theorem", 6]),
        ("0,a\n1,a\n2,b\n3,b\n4,a\n5,a\n6,b\n7,b\n", ["--layers", 1]),
    ],
)
def test_each_construction(hullproof, table, options, orthogonal):
    hulls = proved_hulls(hullproof, hullproof.write("p.csv", table), *options, *orthogonal)
    require_right_within(hullproof, hulls)


@pytest.mark.parametrize("seed", range(6))
def test_the_hulls_are_those_of_the_parts(hullproof, seed):
    hulls = proved_hulls(hullproof, hullproof.write("p.txt", random_table(seed)))
    *_, last = (c for c in document_of(hullproof)["claims"] if c["kind"] == "decomposition")
    assert sorted(hulls) == sorted([int(i) for i in part.split()] for part in last["parts"])
    require_right_within(hullproof, hulls)


@pytest.mark.parametrize("options", [[], ["--theorem", 6], ["--orthogonal"]])
@pytest.mark.parametrize("name", ["far-offset", "sliver", "thin-gap", "tiny-units"])
def test_gaps_that_are_too_thin_for_the_grid(hullproof, name, options):
    proved_hulls(hullproof, TRICKY / f"{name}.csv", *options)


def test_the_statement_and_its_absence(hullproof):
    points = hullproof.write("p.csv", IN_A_ROW)
    printed = hullproof.run("prove", points, "--hulls", "-o", "certificate.json").stdout
    assert "on the whole hull of each of 3 parts" in printed
    assert "the hulls of 3 sets, which hold 6 of the 6 points" in hullproof.verify()
    assert "hulls" not in hullproof.certified("prove", points)
    assert "robust" not in [claim["kind"] for claim in document_of(hullproof)["claims"]]


def test_without_a_read_out_or_a_network(hullproof):
    refused = hullproof.run(
        "prove", hullproof.write("p.csv", XOR), "--hulls", "--theorem", 3, status=2
    )
    assert "needs a read-out" in refused.stderr
    answer = hullproof.certified("prove", hullproof.write("p.csv", "1,a\n1,b\n"), "--hulls")
    assert answer["verdict"] == "not-disjoint" and "hulls" not in answer


@pytest.mark.parametrize("name", ["iris.data", "banknote.csv", "glass.data"])
def test_real_data(hullproof, real_data, name):
    proved_hulls(hullproof, real_data / "points" / name)
