"""Small valid certificates about graphs with a largest node."""

from sample_certificates import affine, claim, graph_certificate, largest
from sample_regions import UNIT, around, cases, on_grid


def about(inputs, nodes, *claims, points=None):
    return graph_certificate(list(claims), inputs, nodes, points, version=3)


def never(box, outputs, bias, *proof, **more):
    return claim("region", box=box, cases=cases("1", [outputs], bias), proof=list(proof), **more)


# Two windows that share a value: max(x0, x1) and max(x1, x2, x2).
POOL = [largest(0, "2 3", "0 1 1 2 2")]
# y = max(x0, x1, x2) − max(x2, x1, x0), which is 0, though no plane shows it.
TWINS = [largest(0, "3 3", "0 1 2 2 1 0"), affine(1, (1, ["1 -1"]))]
CUBE = ["0 0 0", "1 1 1"]
# y = max(x, −x), with a rounding before it.
ABSOLUTE = [affine(2, (0, ["1", "-1"]), roundings=1), largest(1, "2", "0 1")]
# The outputs are |x| and 1. No output reads the second window.
RIVALS = [
    affine(3, (0, ["1", "3", "-1"]), roundings=1),
    largest(1, "2 2", "0 2 1 1"),
    affine(2, (2, ["0:1", ""]), bias="0 1", roundings=0),
]

IN_FRACTIONS = {
    # Wherever a member wins the second window, the first is at least as large as that value.
    "largest by winners": about(
        3,
        TWINS,
        never(CUBE, "1", "1 /10", "i2 l1:0,1,2 m1:3 c0;~00! m1:4 p1 c0;~!00", "c0;~0!0"),
    ),
    # |x| >= (x − x)/2, and |x| <= 2.
    "largest with choices": about(
        1,
        ABSOLUTE,
        never(["-1", "2"], "1", "1 /10", f"i2 c0;=2:0:{UNIT // 2};+2:1:{UNIT // 2}"),
        never(["-1", "2"], "-1", "21 /10", "i2 c0", precision="float32"),
    ),
    # max(x, −x) is not negative, so it equals its rectifier.
    "largest with bounds of its own": about(
        1,
        [
            affine(2, (0, ["1", "-1"])),
            largest(1, "2", "0 1"),
            {"rectifies": 2},
            affine(1, (2, ["1"]), (3, ["-1"])),
        ],
        never(["-1", "1"], "1", "1 /10", "i4 w2 c0"),
        never(["-1", "1"], "1", "1 /10", "i4 v2:0:-1/32 A2:0 c0"),
    ),
    "robust through a largest node": about(
        1,
        RIVALS,
        claim("robust", norm="2", outputs="0 1", regions=[around("0", "1/2", "i3 c0")]),
        points=("ab", ["2", "0"]),
    ),
}

LARGEST_SAMPLES = (
    IN_FRACTIONS
    | {f"{name} on a grid": on_grid(document, 12) for name, document in IN_FRACTIONS.items()}
    | {
        "largest values": about(
            3,
            POOL,
            claim("values", inputs=["1 2 3", "-1 -3 -2", "0:-1"], outputs=["2 3", "-1 -2", ""]),
        ),
        # Node 1 lists x1 twice, and node 2 lists each value once.
        "largest stretch": about(
            3,
            [*POOL, largest(1, "2", "1 0"), {"rectifies": 2}],
            claim("stretch", node=1, bound="3/2"),
            claim("stretch", node=3, bound="3/2"),
        ),
        # max(x0, x1) is rectified, so it is a base.
        "largest as a base": about(
            2,
            [largest(0, "2", "0 1"), {"rectifies": 1}, affine(1, (2, ["1"]))],
            claim(
                "stretch",
                node=3,
                bound="1",
                through={"rectifier": 2, "multipliers": "2", "factor": "1"},
            ),
        ),
        "largest drift": about(
            1,
            [ABSOLUTE[0] | {"doubt": "1/64"}, ABSOLUTE[1]],
            claim("drift", size="1", bound="1/32"),
        ),
        # With u = 2^-24, the members err by 3u and 9u, and printing adds u. Following the output
        # back stops at the window.
        "largest rounding": about(
            1,
            [affine(2, (0, ["1", "-3"]), roundings=1), ABSOLUTE[1]],
            claim(
                "rounding",
                precision="float32",
                rows="0",
                runs=[
                    {"errors": "21 /33554432", "tightened": [{"node": 2, "from": 0, "units": "0"}]}
                ],
            ),
            points=("a", ["1"]),
        ),
        # Only the last point's own bound settles it.
        "largest float classification": about(
            1,
            RIVALS,
            claim("float_classification", precision="float32"),
            points=("baa", ["0", "1073741824", "-2"]),
        ),
        # The input is rounded to −1.
        "largest in one run": about(
            1,
            ABSOLUTE,
            claim(
                "counterexample",
                box=["-1", "0"],
                cases=cases("1", ["-1"], "1"),
                case=0,
                input=f"{1 - 2**30} /{2**30}",
                precision="float32",
            ),
        ),
    }
)
