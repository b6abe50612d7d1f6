"""Small valid certificates whose proofs about distances span several nodes."""

from sample_certificates import affine, claim, convolution, graph_certificate, largest


def spanning(claims, inputs, nodes, points=None):
    return graph_certificate(claims, inputs, nodes, points, version=3)


def proof(start, factor, **more):
    return {"from": start, "factor": factor, **more}


def kept(node, lower, upper, **way):
    return claim("distance", from_=0, to=node, lower=lower, upper=upper, **way)


# The largest, the middle and the least of three values, and a fourth that passes. The middle one is
# right only if the first and the last agree on the order.
SORT_OF_THREE = [
    affine(6, (0, ["0:1", "1:1", "2:1", "0:-1", "1:-1", "2:-1"])),
    largest(1, "3 3", "0 1 2 3 4 5"),
    affine(4, (0, ["", "1 1 1 0", "", "3:1"]), (2, ["1 0", "-1 1", "0 -1", ""])),
]
# max(a, b + 1) and min(a, b + 1), by one rectifier.
MAX_MIN = [
    affine(1, (0, ["1 -1"]), bias="-1"),
    {"rectifies": 1},
    affine(2, (0, ["0 1", "1 0"]), (2, ["1", "-1"]), bias="1 0"),
]
# The Haar transform of four values that are padded round to five, and then both signs of it.
HAAR = [
    affine(5, (0, ["3:1", "0:1", "1:1", "2:1", "3:1"])),
    affine(8, (1, ["1 1 /2", "1 -1 /2"], convolution("5 4 2 1 1 0"))),
]
BOTH_SIGNS = [
    affine(2, (0, ["3 4", "-4 3"]), bias="1 0"),
    affine(4, (1, ["1 0", "0 1", "-1 0", "0 -1"])),
    {"rectifies": 2},
]
# The Gram matrix has the rows 2 1 0, 1 2 1 and 0 1 2. Its least eigenvalue is 2 − √2.
SUMS_OF_NEIGHBOURS = [affine(4, (0, ["1 1"], convolution("3 4 2 1 1 1")))]
L2_POOL = [
    {"curve": 0, "function": "square"},
    affine(2, (1, ["1 1 /2"], convolution("3 2 2 1 1 0")), bias="0 1"),
    {"rectifies": 2},
    affine(2, (3, ["4 0", "0 1"])),
    {"curve": 4, "function": "sqrt"},
]

SPAN_SAMPLES = {
    "pieces of a sort": spanning(
        [
            claim(
                "stretch",
                node=3,
                bound="1",
                pieces=proof(0, "1", inputs="0 0 0 2", outputs="0 0 0 2"),
            )
        ],
        4,
        SORT_OF_THREE,
    ),
    "pieces of a rectifier": spanning(
        [claim("stretch", node=3, bound="1", pieces=proof(0, "1", inputs="1 1", outputs="1 1"))],
        2,
        MAX_MIN,
    ),
    "circular convolution": spanning(
        [
            claim("stretch", node=2, bound="1", linear=proof(0, "1")),
            kept(2, "1", "1", linear=proof(0, "1")),
        ],
        4,
        HAAR,
    ),
    "linear with fewer rows": spanning(
        [claim("stretch", node=2, bound="5", linear=proof(0, "25"))],
        2,
        [affine(2, (0, ["0 1", "1 0"])), affine(1, (1, ["3 4"]))],
    ),
    "both signs": spanning(
        [
            claim("stretch", node=1, bound="5", linear=proof(0, "25")),
            claim(
                "stretch", node=3, bound="5", pieces=proof(1, "1", inputs="0 1", outputs="0 1 0 1")
            ),
            kept(1, "25", "25", linear=proof(0, "25")),
            kept(3, "25/2", "25", pieces=proof(1, "1/2", outputs="0 1 0 1", weights="1 1 -1 -1")),
        ],
        2,
        BOTH_SIGNS,
    ),
    "border of a convolution": spanning(
        [
            claim(
                "stretch",
                node=1,
                bound="2",
                linear=proof(0, "7/2", rows=["11 -7 0 /10", "0 7 -11 /10"]),
            ),
            kept(1, "14/25", "4", linear=proof(0, "14/25", rows=["11 7 0 /10", "0 7 11 /10"])),
        ],
        3,
        SUMS_OF_NEIGHBOURS,
    ),
    "pooled lengths": spanning([claim("stretch", node=5, bound="2")], 3, L2_POOL),
}
