"""Small valid certificates about regions. Between them they use every token of a proof."""

from sample_certificates import (
    affine,
    certificate,
    claim,
    convolution,
    graph_certificate,
    layer,
    mean,
)

UNIT = 2**30


def cases(sizes, outputs, bias, **more):
    return {"sizes": sizes, "outputs": outputs, "bias": bias, **more}


def about(layers, inputs, *claims, points=None):
    return certificate(list(claims), points, layers, inputs) | {"version": 2}


def on_grid(document, bits):
    return document | {"claims": [one | {"grid": bits} for one in document["claims"]]}


def around(rows, radius, *proof):
    return {"rows": rows, "radius": radius, "proof": list(proof)}


# y = |x|. Node 1 is (x, −x), node 2 its rectifier, and node 3 the sum.
ABSOLUTE = [layer("relu", ["1", "-1"]), layer("linear", ["1 1"])]
# y = max(0, x) − max(0, x), which is 0, though no line through the kink shows it.
TWINS = [layer("relu", ["1", "1"]), layer("linear", ["1 -1"])]
# The outputs are 1 and |x0| + |x1|.
DIAMOND = [layer("relu", ["1 0", "-1 0", "0 1", "0 -1"]), layer("linear", ["", "1 1 1 1"], "1 0")]
DIAMOND_POINTS = ("aabb", ["3 0 /4", "0 3 /4", "2 0", "0 2"])
# The outputs are 0 and x0 + x1 − 1.
SLOPE = [layer("linear", ["", "1 1"], "0 -1")]
# y = (x + 2^24) − 2^24, which float32 rounds to an even number.
ABSORBING = [
    affine(1, (0, ["1"]), bias="16777216", roundings=1),
    affine(1, (1, ["1"]), bias="-16777216", roundings=1),
]

# y >= 1/10, or y <= −1/10.
NOT_ZERO = {"box": ["-1", "1"], "cases": cases("1 1", ["-1", "1"], "1 1 /10")}

IN_FRACTIONS = {
    "region by halves": about(
        TWINS, 1, claim("region", **NOT_ZERO, proof=["i3 h0:0 t c0 c1 t1 c1 c0"])
    ),
    # Each half needs only one end of each value.
    "region by chosen ends": about(
        TWINS, 1, claim("region", **NOT_ZERO, proof=["i3 h0:0 x1:A c0 c1 x1:5 c1 c0"])
    )
    | {"version": 3},
    "region by signs": about(
        TWINS,
        1,
        claim(
            "region",
            **NOT_ZERO,
            proof=[
                "i3 f0 s1:0 p1 p2 v0:0:1/64 b1:0 b1:1 c1 a1:0 a1:1 c1",
                "c0;=2:1:0",
                f"v1:1:-1/32 c0;=2:1:{UNIT} c0",
            ],
        ),
    ),
    "region with empty branches": about(
        ABSOLUTE,
        1,
        claim(
            "region",
            box=["-1", "1"],
            cases=cases("1", ["-1"], "3 /2"),
            proof=["i3 l2:0,1 v3:0:-1/2 A3:0;~WW v3:0:5/4 c0 B3:0"],
        ),
    ),
    # y <= 1/4 and x >= 1/2, or y <= −1/4.
    "region with choices": about(
        ABSOLUTE,
        1,
        claim(
            "region",
            box=["-1", "2"],
            cases=cases("2 1", ["1", "", "1"], "-1 2 1 /4", inputs=["", "-1", ""]),
            proof=[
                f"i3 l2:1 l l2:0 l2:1 c0;*{UNIT // 2},{UNIT // 2};~!0 c1;~0;+2:1:{UNIT // 16}",
            ],
        ),
    ),
    # y >= 3/2 and x >= 0 leave x near 0 once the box is narrowed.
    "region narrowed": about(
        ABSOLUTE,
        1,
        claim(
            "region",
            box=["-4", "1"],
            cases=cases("2", ["-1", ""], "3 0 /2", inputs=["", "-1"]),
            proof=[f"i3 n0;*0,{UNIT} u c0;*{UNIT},0"],
        ),
    ),
    "region in floats": graph_certificate(
        [
            claim(
                "region",
                box=["0", "1"],
                cases=cases("1", ["-1"], "8"),
                precision="float32",
                proof=["i2 c0"],
            )
        ],
        1,
        ABSORBING,
    ),
    # A convolution, with weights that no grid holds, and a skip around its rectifier.
    "region of a graph": graph_certificate(
        [
            claim(
                "region",
                box=["-1 -1 -1", "1 1 1"],
                cases=cases("1", ["1"], "1 /2"),
                proof=["i1 t1 i3 u3 c0"],
            )
        ],
        3,
        [
            affine(2, (0, ["1 -2 /3"], convolution("3 2 2 1 1 0"))),
            {"rectifies": 1},
            affine(1, (2, ["2 2"]), (1, ["-1 -1"])),
        ],
    ),
    "robust boxes": about(
        DIAMOND,
        2,
        claim(
            "robust",
            norm="inf",
            range="0 3",
            outputs="0 1",
            regions=[around("0", "1/9", "i3 c0"), around("2", "9/10", "i1 p1", "i3 c0")],
        ),
        points=DIAMOND_POINTS,
    ),
    "robust hulls": about(
        DIAMOND,
        2,
        claim(
            "robust",
            norm="inf",
            outputs="0 1",
            precision="float64",
            regions=[around("0 1", "1/20", "i1 t i3 c0"), around("2 3", "0", "i3 c0")],
        ),
        points=DIAMOND_POINTS,
    ),
    # The first ball is 1/√2 from the boundary. The range cuts off the second's side that is not.
    "robust balls": about(
        SLOPE,
        2,
        claim(
            "robust",
            norm="2",
            range="0 3",
            outputs="0 1",
            regions=[
                around("0", "7/10", "i1 t0 c0"),
                around("1", "19/10", f"i1 l0:1 c0;~0;+0:0:{UNIT // 1024}"),
            ],
        ),
        points=("ab", ["0 0", "3 0"]),
    ),
}

# x0 + x1 >= 1. The ellipse with the half axes 3/5 and 4/5 just touches that.
PAST_THE_SLOPE = cases("1", ["0 -1"], "0")
ELLIPSE = {"norm": "2", "scales": "3 4 /5", "ranges": ["-1 -2", "3 2"]}
IN_FRACTIONS |= {
    name: about(SLOPE, 2, *claims, points=("aab", ["0 0", "-1 1 /2", "3 0"])) | {"version": 3}
    for name, claims in {
        "region around points": [
            claim(
                "region",
                around=ELLIPSE | {"rows": "0 1", "radius": "9/10"},
                cases=PAST_THE_SLOPE,
                proof=["i1 c0"],
            )
        ],
        "robust by column": [
            claim(
                "robust",
                norm="inf",
                scales="0 1 /2",
                ranges=["-1 -2", "3 2"],
                outputs="0 1",
                regions=[around("0 1", "19/10", "i1 c0"), around("2", "3", "i1 c0")],
            )
        ],
    }.items()
}

REGION_SAMPLES = IN_FRACTIONS | {
    f"{name} on a grid": on_grid(document, 12) for name, document in IN_FRACTIONS.items()
}

# y < 0, which is false only just.
TIGHT = claim("region", box=["-1", "1"], cases=cases("1", ["1"], "0", strict="0"), proof=["i3 e0"])

REGION_SAMPLES |= {
    "region met exactly": about(ABSOLUTE, 1, TIGHT, TIGHT | {"grid": 12}),
    "counterexample": about(
        ABSOLUTE,
        1,
        claim(
            "counterexample",
            box=["-1", "1"],
            cases=cases("1 2", ["1", "-1", ""], "2 1 0 /2", inputs=["", "", "1"], strict="2"),
            case=1,
            input="-1 /2",
        ),
    ),
    "counterexample around points": about(
        SLOPE,
        2,
        claim(
            "counterexample",
            around=ELLIPSE | {"near": mean("0 1", "1 1 /2"), "radius": "1"},
            cases=PAST_THE_SLOPE,
            case=0,
            input="11 89 /100",
        ),
        claim(
            "broken",
            norm="inf",
            scales="0 1 /2",
            outputs="0 1",
            inputs=[{"near": mean("0"), "radius": "2", "input": "0 1"}],
        ),
        points=("aab", ["0 0", "-1 1 /2", "3 0"]),
    )
    | {"version": 3, "reading": {"networks": 2}},
    # The real network gives 5/4 here.
    "counterexample in floats": graph_certificate(
        [
            claim(
                "counterexample",
                box=["0", "5 /4"],
                cases=cases("1", ["-1"], "2"),
                case=0,
                input="5 /4",
                precision="float32",
            )
        ],
        1,
        ABSORBING,
    ),
    "broken": about(
        DIAMOND,
        2,
        claim(
            "broken",
            norm="inf",
            range="0 2",
            outputs="0 1",
            inputs=[
                {"near": mean("0"), "radius": "1/8", "input": "7 1 /8"},
                {"near": mean("2 3", "1 1 /2"), "radius": "1/2", "input": "1 1 /2"},
            ],
        ),
        claim(
            "broken",
            norm="2",
            outputs="0 1",
            precision="float32",
            inputs=[{"near": mean("1"), "radius": "1/5", "input": "1 7 /8"}],
        ),
        points=DIAMOND_POINTS,
    ),
}
