"""Small valid certificates about graphs with a curve, a staircase or a product.

Checkers may differ on a claim that holds by very little. So the numbers here are far from round,
and no small change of one makes a tie.
"""

from sample_certificates import CLASSES, affine, claim, layer, mean, planes
from sample_largest import about, never
from sample_regions import UNIT, around, cases, on_grid
from sample_regions import about as about_layers


def curve(source, name):
    return {"curve": source, "function": name}


def staircase(source, name):
    return {"staircase": source, "function": name}


def product(source, sizes, members):
    return {"product": source, "sizes": sizes, "members": members}


def above(box, outputs, inputs, bias, proof, **more):
    """That outputs · y + inputs · x + bias is positive."""
    unsafe = cases("1", [outputs], bias, inputs=[inputs])
    return claim("region", box=box, cases=unsafe, proof=[proof], **more)


TANH = [curve(0, "tanh")]
# The outputs are tanh(x) and tanh(1 − x).
CONTEST = [affine(2, (0, ["1", "-1"]), bias="0 1"), curve(1, "tanh")]
SIDES = ("ab", ["13 /10", "-7 /10"])
NEAREST = {"first_point": mean("0"), "second_point": mean("1")}

IN_FRACTIONS = {
    # The box holds both inflections.
    "curve by splits": about(
        1,
        [curve(0, "gelu")],
        never(["-3", "2"], "1", "29 /101", "i1 s0:0 h0:0 c0 e0 v0:0:2/3 c0 c0;~"),
    ),
    # exp(x) − x/e is at least 2/e, by the tangent at −1. The second proof changes the chord.
    "curve with choices": about(
        1,
        [curve(0, "exp")],
        above(["-1", "3"], "1", "-37 /100", "-71 /101", "i1 l1:0 c0;~0"),
        above(["-1", "3"], "-1", "5", "601 /101", f"i1 e0;=1:0:{UNIT // 7}"),
    ),
    # y = log(1/√x) is at most 0.602. The first branch is empty, and its bounds leave each domain.
    "curves within their domains": about(
        1,
        [curve(0, "sqrt"), curve(1, "reciprocal"), curve(2, "log")],
        never(["3 /10", "7 /10"], "-1", "67 /101", "i3 v0:0:-1 c0 c0"),
    ),
    # The first box is too wide for arcs, and the second holds three inflections.
    "waves": about(
        1,
        [curve(0, "sin")],
        never(["1", "16"], "1", "103 /101", "i1 c0"),
        above(["-4", "4"], "1", "1 /13", "149 /101", "i1 c0"),
    ),
    # y = max(0, z) − z for z = tanh(x − x + 2/3). Tighter bounds on the sum leave those of z.
    "curve with bounds of its own": about(
        1,
        [
            affine(1, (0, ["1"]), (0, ["-1"]), bias="2 /3"),
            curve(1, "tanh"),
            {"rectifies": 2},
            affine(1, (2, ["-1"]), (3, ["1"])),
        ],
        never(["-2", "3"], "-1", "1 /101", "i4 w1 w2 c0"),
        never(["-2", "3"], "-1", "1 /101", "i4 a1:0 s2:0 A2:0 c0"),
    ),
    # ⌊x⌋ − x > −1. A split of the level cuts the source's interval too.
    "staircase by levels": about(
        1,
        [staircase(0, "floor")],
        above(["3 /7", "47 /7"], "1", "-1", "103 /101", "i1 v1:0:5/2 c0 e0"),
    ),
    # On [−1, 3], sign(x) is at least −1, and at least 2x/3 − 1.
    "staircase with choices": about(
        1,
        [staircase(0, "sign")],
        never(["-1", "3"], "1", "103 /101", "i1 l1:0 c0;~0"),
        above(["-1", "3"], "1", "-1", "223 /101", f"i1 c0;+1:0:{UNIT // 30}"),
    ),
    # y = x0 · x1 + x1 · x1, which lists one value three times.
    "product by splits": about(
        2,
        [product(0, "4", "0 1 1 1")],
        never(["-1 -1", "1 2"], "1", "223 /101", "i1 h0:1 s0:1 c0 e0 h0:0 c0 c0"),
    ),
    # x0 · x1 is from 2 to 15, by the planes at two corners.
    "product with choices": about(
        2,
        [product(0, "2", "0 1")],
        never(["1 2", "3 5"], "1", "-199 /101", "i1 l1:0 c0;~0"),
        never(["1 2", "3 5"], "-1", "1601 /101", f"i1 l1:0,1 c0;~!0;+1:1:{UNIT // 9}"),
    ),
    # The outputs are silu(x0) · silu(x1) and 1/2, in every true network and every run.
    "robust through a gate": about(
        2,
        [
            curve(0, "silu"),
            product(1, "2", "0 1"),
            affine(2, (2, ["1", "0"]), bias="0 1 /2", roundings=1, doubt="1/997"),
        ],
        claim(
            "robust",
            norm="2",
            outputs="0",
            regions=[around("0", "3/7", "i3 c0")],
            precision="float32",
        ),
        points=("a", ["17 19 /10"]),
    ),
}

AT_POINTS = {
    # The outputs are 0.29131 and 0.60437.
    "values within": about(
        1,
        CONTEST,
        claim("values", inputs=["3 /10"], outputs=["29 60 /100"], within="1/211"),
    ),
    # The true output is within 3/50 of 4.
    "values within a doubt": about_layers(
        [layer("relu", ["2"], doubt="1/50")],
        1,
        claim("values", inputs=["2"], outputs=["4"], within="7/100"),
    )
    | {"version": 3},
    # A tie goes to the even level.
    "exact values": about(
        2,
        [curve(0, "cube"), product(1, "2 2", "0 1 0 0"), staircase(2, "round")],
        claim("values", inputs=["2 -3 /2", "2 1 /2"], outputs=["-3 1", "0 1"]),
        claim("ratio", first="2 0", second="0 1", from_=0, to=2, ratio="4096/5"),
    ),
    "counterexample within enclosures": about(
        1,
        TANH,
        claim(
            "counterexample",
            box=["-1", "2"],
            cases=cases("2", ["1", "-1"], "-87 86 /101"),
            case=0,
            input="127 /100",
        ),
    ),
    "broken within enclosures": about(
        1,
        CONTEST,
        claim(
            "broken",
            norm="inf",
            outputs="0 1",
            inputs=[{"near": mean("0"), "radius": "9/10", "input": "47 /100"}],
        ),
        points=SIDES,
    ),
    # tanh(1.3) − tanh(−0.7) = 1.46609, and its square is 2.14942.
    "least ratio": about(
        1, TANH, claim("ratio", first="13 /10", second="-7 /10", from_=0, to=1, least="53/101")
    ),
    "separation of enclosures": about(
        1, TANH, claim("separation", **CLASSES, weights="1", bias="-83/101", depth=1), points=SIDES
    ),
    # The doubt makes r = 0.023.
    "margin of enclosures": about(
        1,
        [*TANH, affine(1, (1, ["1"]), doubt="1/100")],
        claim("margin", **CLASSES, **NEAREST, weights="1", lower="201/100", upper="23/10", depth=2),
        points=SIDES,
    ),
    # The leads are 1.153 and 1.540.
    "radius after a curve": about(
        1,
        CONTEST,
        claim("norm", node=1, operand=0, bound="3/2"),
        claim("stretch", node=1, bound="3/2"),
        claim("stretch", node=2, bound="3/2"),
        claim("radius", radii="54 72 /100"),
        points=SIDES,
    ),
    # Nodes 1 and 2 have single numbers, and node 3 has not.
    "hulls of single numbers": about(
        1,
        [staircase(0, "floor"), curve(1, "square"), curve(2, "cos")],
        claim("overlap", **CLASSES, **NEAREST, depth=2),
        claim(
            "decomposition", parts=["0", "1"], hyperplanes=planes(("1", "1")), pairs="0", depth=1
        ),
        points=("ab", ["23 /10", "-13 /10"]),
    ),
}

ENCLOSED_SAMPLES = (
    IN_FRACTIONS
    | {f"{name} on a grid": on_grid(document, 24) for name, document in IN_FRACTIONS.items()}
    | AT_POINTS
)
