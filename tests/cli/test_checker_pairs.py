"""The kernel's claims about pairs of inputs: what they prove, and what they refuse."""

import pytest
from reference_checker import holds
from sample_certificates import REMOVED, verdicts
from sample_largest import about
from sample_pairs import ABSOLUTE, PAIR_SAMPLES, all_pairs
from test_checker import require_side_by_side

# As in test_checker_regions.py.
RULES = {
    "most in the Euclidean norm": (
        "have |dz|^2/|dx|^2 <= 151/101 in the Euclidean norm, where z is the output",
        ("most", "99/100", "do not make the form positive"),
        ("proof 0", "i3 d;2:0:13/10", "has more than one slope, and is not listed"),
        ("proof 0", "i3 d;2:1:13/10;2:0:13/10", "not in increasing order"),
        ("proof 0", "i3 d;2:0:0;2:1:13/10", "a multiplier is not above 0"),
        ("proof 0", "i1 d;2:0:13/10;2:1:13/10", "has no bounds yet"),
        ("proof 0", "i3 c0", "no use in a proof about pairs"),
        ("proof 0", "i3 g;2:0:1;2:1:1", "the measure is no slope"),
        ("least", "1/2", "both least and most"),
    ),
    "most in the max norm": (
        "|dz|/|dx| <= 131/101 in the max norm",
        ("most", "99/100", "the branch's bound"),
        ("proof 0", "i3 d;2:0;2:1", "the branch's bound"),
        ("proof 0", "i3 h0:0 w1 d;2:1", "ends before all cases are closed"),
        ("proof 0", "i3 s1:0 d;2:1 d;2:1", "splits only inputs"),
    ),
    "least in both norms": (
        "|dz|^2/|dx|^2 >= 51/101",
        ("least", "101/100", "do not make the form positive"),
        ("least", "0", "the bound"),
    ),
    "slopes": (
        "that differ in x0 alone have dz0/dx0 >= 0",
        ("input", 1, "the branch's bound"),
        ("least", "1/1000", "the branch's bound"),
    ),
    "slopes of a curve": ("dz0/dx0 >= 31/101", ("least", "37/101", "the branch's bound")),
    "slopes of a window": (
        "|dz|/|dx| <= 111/101",
        ("proof 0", "i1 d;1:0;1:1", "all members of window 0 are listed"),
        ("proof 0", "i1 d", "is not listed"),
    ),
    "slopes of a product": ("dz0/dx0 <= 311/101", ("most", "299/101", "the branch's bound")),
    "slopes of a staircase": ("<= 111/101", ("box 1", "12 /11", "may jump")),
    "pairs of a hull": (
        "|dz|^2/|dx|^2 >= 11/101",
        ("span", REMOVED, "do not make the form positive"),
        ("least", "13/101", "do not make the form positive"),
        ("around radius", "1/100", "a span needs the radius 0"),
    ),
    "one pair": (
        "are two inputs with |dz|^2/|dx|^2 >= 23/101",
        ("least", "26/101", "the ratio"),
        ("inputs 1 input", "-1", "the change of the input"),
        ("inputs 1 input", "4", "input 1"),
    ),
    "difference of rectifiers": ("no input", ("cases bias", "28 /101", "lower bound of the form")),
    "difference of curves": ("no input", ("cases bias", "5 /101", "lower bound of the form")),
}


@pytest.mark.parametrize("name", PAIR_SAMPLES)
def test_accepted_and_rejected_side_by_side(hullproof, name):
    statement, *faults = RULES[name.removesuffix(" on a grid")]
    faults = [(f"claims 0 {place}", *rest) for place, *rest in faults]
    require_side_by_side(hullproof, PAIR_SAMPLES[name], statement, *faults)


@pytest.mark.parametrize("measure", ["2", "inf"])
def test_a_lower_bound_cannot_be_pieced_together(hullproof, measure):
    """|x| keeps every distance on either side of 0, and yet maps −1 and 1 to one value."""
    nodes = [{"largest": 1, "sizes": "2", "members": "0 1"}]
    halves = [
        about(
            1, graph, all_pairs(len(graph), measure, f"i{len(graph)} {proof}", box=box, least="1/2")
        )
        for graph in (ABSOLUTE, ABSOLUTE[:1] + nodes)
        for box, proof in [
            (["-1", "-1 /64"], "d"),
            (["1 /64", "1"], "d"),
            (["-1", "1"], "s0:0 w1 d w1 d"),
        ]
    ]
    found = verdicts(hullproof, halves)
    assert (
        [one == "VERIFIED" for one in found] == list(map(holds, halves)) == [True, True, False] * 2
    )
    assert all("cannot be pieced together" in one for one in found[2::3])
