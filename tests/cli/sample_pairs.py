"""Small valid certificates about pairs of inputs, and about difference nodes.

As in sample_enclosed.py, no small change of a number makes a tie.
"""

from sample_certificates import affine, claim, largest
from sample_enclosed import curve, product, staircase
from sample_largest import about, never
from sample_regions import UNIT, on_grid


def all_pairs(node, measure, proof, **more):
    return claim("all_pairs", node=node, measure=measure, grid=24, proof=[proof], **more)


def one_pair(node, measure, first, second, box, **more):
    inputs = [{"input": x, "box": box} for x in (first, second)]
    return claim("one_pair", node=node, measure=measure, inputs=inputs, **more)


def difference(source, name):
    return {"difference": source, "function": name}


ABSOLUTE = [affine(2, (0, ["1", "-1"])), {"rectifies": 1}, affine(1, (2, ["1 1"]))]
# y = max(0, x − 1) − max(0, −x − 1), whose two units are never on together.
DEAD_ZONE = [affine(2, (0, ["1", "-1"]), bias="-1 -1"), {"rectifies": 1}, affine(1, (2, ["1 -1"]))]
# y = max(0, x) + x.
LEAKY = [{"rectifies": 0}, affine(1, (1, ["1"]), (0, ["1"]))]
# y = max(0, max(0, x0 + x1) − x1).
NESTED = [
    affine(1, (0, ["1 1"])),
    {"rectifies": 1},
    affine(1, (2, ["1"]), (0, ["0 -1"])),
    {"rectifies": 3},
]
LINE, SQUARE = ["-2", "3"], ["-1 -1", "2 3"]
SEGMENT = {"norm": "inf", "radius": "0", "rows": "0 1"}
STEP = ["-1 -1 /7", "3 2 /7"]

DIFFERENCES = {
    "difference of rectifiers": about(
        2,
        [difference(0, "relu")],
        never(STEP, "-1", "31 /101", "i1 c0"),
        never(STEP, "1", "37 /101", f"i1 e0;+1:1:{UNIT // 7}"),
    ),
    "difference of curves": about(
        2, [difference(0, "tanh")], never(["13 1 /10", "23 3 /10"], "-1", "11 /101", "i1 c0")
    ),
}

PAIR_SAMPLES = {
    "most in the Euclidean norm": about(
        1, ABSOLUTE, all_pairs(3, "2", "i3 d;2:0:13/10;2:1:13/10", box=LINE, most="151/101")
    ),
    "most in the max norm": about(
        1, DEAD_ZONE, all_pairs(3, "inf", "i3 h0:0 w1 d;2:1 w1 d;2:0", box=LINE, most="131/101")
    ),
    "least in both norms": about(
        1,
        LEAKY,
        all_pairs(2, "2", "i2 d;1:0:2", box=LINE, least="51/101"),
        all_pairs(2, "inf", "i2 d;1:0:2", box=LINE, least="71/101"),
    ),
    "slopes": about(
        2,
        NESTED,
        all_pairs(4, "slope", "i4 g;2:0;4:0", box=SQUARE, input=0, value=0, least="0"),
        all_pairs(4, "slope", "i4 d;2:0;4:0", box=SQUARE, input=1, value=0, most="73/101"),
    ),
    "slopes of a curve": about(
        1,
        [curve(0, "tanh")],
        all_pairs(
            1, "slope", "i1 d;1:0", box=["3 /10", "11 /10"], input=0, value=0, least="31/101"
        ),
        all_pairs(1, "slope", "i1 g;1:0", box=["-97", "89"], input=0, value=0, least="0"),
    ),
    "slopes of a window": about(
        2, [largest(0, "2", "0 1")], all_pairs(1, "inf", "i1 d;1:1", box=SQUARE, most="111/101")
    ),
    "slopes of a product": about(
        2,
        [product(0, "2", "0 1")],
        all_pairs(1, "slope", "i1 d;1:0;1:1", box=SQUARE, input=0, value=0, most="311/101"),
    ),
    "slopes of a staircase": about(
        1,
        [staircase(0, "floor"), affine(1, (1, ["1"]), (0, ["1"]))],
        all_pairs(2, "2", "i2 d", box=["3 /11", "7 /11"], most="111/101"),
    ),
    "pairs of a hull": about(
        2,
        [affine(1, (0, ["2 -1 /2"]))],
        all_pairs(1, "2", "i1 d", around=SEGMENT, span="rows", least="11/101"),
        points=("aa", ["0 0", "3 3"]),
    ),
    "one pair": about(
        1,
        ABSOLUTE,
        one_pair(3, "2", "-1", "3", LINE, least="23/101"),
        one_pair(3, "inf", "-1", "1", LINE, most="0"),
        one_pair(3, "slope", "-2", "1", LINE, input=0, value=0, most="-31/101"),
    ),
    **DIFFERENCES,
    **{f"{name} on a grid": on_grid(document, 24) for name, document in DIFFERENCES.items()},
}
