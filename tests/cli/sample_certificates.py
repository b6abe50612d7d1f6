"""Small valid certificates, worked out by hand, and a way to check many in one run."""

import json

from conftest import LEAN


def certificate(claims, points=None, layers=None, inputs=None):
    document = {"format": "hullproof-certificate", "version": 1, "claims": claims}
    if points:
        labels, rows = points
        names = sorted(set(labels))
        document["points"] = {
            "dimensions": len(rows[0].partition(" /")[0].split()),
            "classes": names,
            "labels": " ".join(str(names.index(label)) for label in labels),
            "rows": rows,
        }
    if layers:
        document["network"] = {
            "inputs": inputs or document["points"]["dimensions"],
            "layers": layers,
        }
    return document


def graph_certificate(claims, inputs, nodes, points=None, **more):
    graph = {"inputs": inputs, "nodes": nodes}
    return certificate(claims, points) | {"version": 2, "graph": graph, **more}


def affine(width, *operands, bias="", **more):
    """Each operand is a node, its weights, and perhaps a convolution."""
    named = [
        dict(zip(("node", "weights", "convolution"), given, strict=False)) for given in operands
    ]
    return {"width": width, "operands": named, "bias": bias, **more}


def largest(source, sizes, members):
    return {"largest": source, "sizes": sizes, "members": members}


def convolution(horizontal, vertical="1 1 1 1 1 0", channels=1, groups=1, direction="forward"):
    return {
        "channels": channels,
        "groups": groups,
        "direction": direction,
        "vertical": vertical,
        "horizontal": horizontal,
    }


def layer(activation, weights, bias="", **more):
    return {"activation": activation, "weights": weights, "bias": bias, **more}


def claim(kind, **fields):
    return {"kind": kind, **{key.rstrip("_"): value for key, value in fields.items()}}


def mean(rows, weights="1"):
    return {"rows": rows, "weights": weights}


def planes(*pairs):
    return [{"weights": weights, "bias": bias} for weights, bias in pairs]


def dominant(n):
    """The witness for a matrix that is diagonally dominant as it stands."""
    return {"columns": 0, "factor": [""] * n}


CLASSES = {"first": {"classes": "0"}, "second": {"classes": "1"}}
TRIANGLE = ("aabb", ["0 0", "2 0", "2 4 /2", "3 3"])
XOR = ("aabb", ["0 0", "2 2", "0 2", "2 0"])
ABA = ("aba", ["-2", "0", "2"])
ABC = ("abc", ["-2", "0", "2"])
ABAB = ("abab", ["0", "2", "4", "6"])
FOLD = layer("relu", ["1", "-1"], "-1 -1")
READ_FOLD = layer("linear", ["2 2", "-2 -2"], "-1 1")
ROTATION = layer("bidirectional", ["3 4 /5", "-4 3 /5"])
ABA_PARTS = claim(
    "decomposition",
    parts=["0", "1", "2"],
    hyperplanes=planes(("1", "1"), ("1", "-1")),
    pairs="0 1",
)
ABAB_PARTS = claim(
    "decomposition",
    parts=["0", "2", "1", "3"],
    hyperplanes=planes(("1", "-1"), ("1", "-3"), ("-1", "5")),
    pairs="0 0 1 2",
)
ABAB_LAYERS = [
    layer("relu", ["1", "-1", "1"], "-1 3 -5"),
    layer("relu", ["0:-1", "1:-1 2:-1"], "1 1"),
    layer("linear", ["2 2", "-2 -2"], "-1 1"),
]
BETWEEN = [
    {"first_point": mean("0 2", "1 1 /2"), "second_point": mean("1")},
    {"first_point": mean("2"), "second_point": mean("1 3", "1 1 /2")},
]
CROSSING = {"first_point": mean("0 1", "1 1 /2"), "second_point": mean("2 3", "2 2 /4")}
CLASSIFIES = claim("classification")

SAMPLES = {
    "separation": certificate(
        [claim("separation", **CLASSES, weights="0 -1", bias="3/2")], TRIANGLE
    ),
    "separation at depth": certificate(
        [
            claim(
                "separation",
                first={"rows": "2 0"},
                second={"rows": "1"},
                weights="1 1",
                bias="-2/4",
                depth=1,
            )
        ],
        ABA,
        [FOLD],
    ),
    "overlap": certificate([claim("overlap", **CLASSES, **CROSSING)], XOR),
    "overlap at depth": certificate(
        [
            claim(
                "overlap",
                **CLASSES,
                first_point=mean("0"),
                second_point=mean("1"),
                depth=1,
            )
        ],
        ABA,
        [layer("relu", ["1"])],
    ),
    "margin": certificate(
        [
            claim(
                "margin",
                **CLASSES,
                first_point=mean("0 1", "1 1 /2"),
                second_point=mean("2"),
                weights="1:-3",
                lower="4",
                upper="8/2",
            )
        ],
        TRIANGLE,
    ),
    "decomposition": certificate([ABAB_PARTS], ABAB),
    "lower_bound": certificate(
        [
            claim(
                "lower_bound",
                classes="0",
                parts=2,
                together=[],
                conflicts=BETWEEN[:1],
                split="r0 r2 c0 n",
            ),
            claim(
                "lower_bound",
                classes="0 1",
                parts=4,
                together=[],
                conflicts=BETWEEN,
                split="r1 r3 c1 n",
            ),
        ],
        ABAB,
    ),
    "lower_bound together": certificate(
        [
            claim(
                "lower_bound",
                classes="1",
                parts=2,
                together=["1 0"],
                conflicts=[CROSSING],
                split="r2 r3 c0 n",
            )
        ],
        XOR,
    ),
    "lower_bound of three": certificate(
        [
            claim(
                "lower_bound",
                classes="0",
                parts=3,
                together=[],
                conflicts=[
                    {"first_point": mean(rows, weights), "second_point": mean(inner)}
                    for rows, weights, inner in [
                        ("0 2", "1 1 /2", "1"),
                        ("0 4", "3 1 /4", "1"),
                        ("2 4", "1 1 /2", "3"),
                    ]
                ],
                split="r0 r2 c0 r4 c1 c2 n",
            )
        ],
        ("ababa", ["0", "1", "2", "3", "4"]),
    ),
    "classification": certificate([CLASSIFIES], ABAB, ABAB_LAYERS),
    "values": certificate(
        [
            claim("values", outputs=["-2 0 /3", "", "0:2"]),
            claim("values", inputs=["-1 /2"], outputs=["-1 0 /6"]),
        ],
        ABA,
        [layer("leaky", ["1", "0"], slope="1/3")],
    ),
    "ratio": certificate(
        [
            claim("ratio", first="1", second="-1", from_=0, to=2, ratio="1/4"),
            claim("ratio", first="1 0", second="2 0", from_=1, to=2, ratio="1"),
        ],
        layers=[
            layer("bidirectional", ["1"]),
            layer("bidirectional", ["1 0", "0 1"], "-1 -1 /2"),
        ],
        inputs=1,
    ),
    "distortion": certificate(
        [
            claim(
                "distortion",
                points={"classes": "0 1"},
                depth=1,
                smallest={"rows": "0 1", "ratio": "1/2"},
                largest={"rows": "3 1", "ratio": "1"},
            )
        ],
        ("abab", ["-1", "1", "1", "3"]),
        [layer("bidirectional", ["1"])],
    ),
    "ray": certificate(
        [claim("ray", origin="2", direction="1", winner=0, growth="4")],
        ABA,
        [FOLD, READ_FOLD],
    ),
    "theorem 2": certificate(
        [ABA_PARTS, CLASSIFIES, claim("theorem", number=2)], ABA, [FOLD, READ_FOLD]
    ),
    "theorem 3": certificate(
        [
            ABA_PARTS,
            claim(
                "decomposition",
                parts=["0 2", "1"],
                hyperplanes=planes(("2 2", "-1")),
                pairs="0",
                depth=1,
            ),
            claim("theorem", number=3),
        ],
        ABA,
        [FOLD],
    ),
    "theorems 4 and 6": certificate(
        [
            ABAB_PARTS,
            CLASSIFIES,
            claim("theorem", number=4),
            claim("theorem", number=6),
        ],
        ABAB,
        ABAB_LAYERS,
    ),
    "theorem 5": certificate(
        [{**ABA_PARTS, "pairs": "0 0 1"}, CLASSIFIES, claim("theorem", number=5)],
        ABC,
        [FOLD, layer("linear", ["0 2", "-2 -2", "2 0"], "-1 1 -1")],
    ),
    "theorem 11": certificate(
        [claim("gram", layer=0, penalty="0"), CLASSIFIES, claim("theorem", number=11)],
        ABA,
        [layer("relu", ["1", "-1"]), READ_FOLD],
    ),
    "gram": certificate(
        [
            claim("gram", layer=0, penalty="0", projector_rank=2),
            claim("gram", layer=1, penalty="3", projector_rank=1),
        ],
        layers=[ROTATION, layer("relu", ["0:3 3:4 /5"])],
        inputs=2,
    ),
    "spectrum": certificate(
        [
            # Q = [[5, 2], [2, 1]] has the eigenvalues 3 ± √8.
            claim(
                "spectrum",
                layer=0,
                lower="1/6",
                upper="6",
                lower_witness={
                    "columns": 1,
                    "factor": ["29", "12"],
                    "diagonal": "1 /174",
                },
                upper_witness={"columns": 2, "factor": ["1 0", "-2 1"]},
            ),
            claim(
                "spectrum",
                layer=1,
                lower="0",
                upper="4",
                upper_witness=dominant(1),
                upper_on="units",
            ),
            claim("distance", from_=0, to=1, lower="1/12", upper="6"),
            claim("distance", from_=0, to=2, lower="0", upper="24"),
        ],
        layers=[layer("bidirectional", ["1 0", "2 1"]), layer("linear", ["1 1 1 1"])],
        inputs=2,
    ),
    "distance": certificate(
        [
            *(claim("gram", layer=k, penalty="0") for k in range(3)),
            claim("distance", from_=0, to=1, lower="1/9", upper="1"),
            claim("distance", from_=0, to=2, lower="1/9", upper="4"),
            claim("distance", from_=2, to=3, lower="0", upper="1"),
        ],
        layers=[
            layer("leaky", ["1"], slope="1/3"),
            layer("leaky", ["-1"], slope="2"),
            layer("relu", ["1"]),
        ],
        inputs=1,
    ),
    "lipschitz": certificate(
        [
            claim(
                "lipschitz",
                bound="2",
                steps=[
                    {
                        "metric": ["1 0", "0 1"],
                        "multipliers": "2 2",
                        "witness": dominant(3),
                    },
                    {"witness": dominant(2)},
                ],
            ),
            claim("radius", radii="1 0 1 /2"),
        ],
        ABA,
        [layer("bidirectional", ["1"]), layer("linear", ["1 0", "0 1"])],
    ),
    "lipschitz leaky": certificate(
        [
            claim(
                "lipschitz",
                bound="2",
                steps=[
                    {
                        "multipliers": "4",
                        "witness": {
                            "columns": 1,
                            "factor": ["2", "-1"],
                            "diagonal": "3",
                        },
                    }
                ],
            )
        ],
        layers=[layer("leaky", ["2"], slope="1/2")],
        inputs=1,
    ),
}

# max(a, b) = a + max(0, b - a).
MAXIMUM = [affine(1, (0, ["-1 1"])), {"rectifies": 1}, affine(1, (0, ["0:1"]), (2, ["1"]))]

SAMPLES |= {
    "graph values": graph_certificate(
        [claim("values", inputs=["1 2 3 4 5 6"], outputs=["1 12 -28 -33"])],
        6,
        [
            affine(4, (0, ["1 2", "3 -4"], convolution("3 2 2 2 1 1", channels=2, groups=2))),
            {"rectifies": 1},
            affine(
                4, (1, ["", "", "2:1", "3:1"]), (2, ["0:1", "1:3 /2", "", ""]), bias="-1 0 -12 -24"
            ),
        ],
        reading={"before": "Softmax", "divided_by": "255", "as": "float32", "clipped": "points"},
    ),
    "transposed convolution": graph_certificate(
        [claim("values", inputs=["1 2"], outputs=["5 13 10"])],
        2,
        [
            affine(
                3, (0, ["3 5 7"], convolution("1 1 1 1 1 0", "2 3 3 2 1 1", direction="transposed"))
            )
        ],
    ),
    "hulls at a node": graph_certificate(
        [
            claim(
                "overlap",
                **CLASSES,
                first_point=mean("0"),
                second_point=mean("2 3", "1 1 /2"),
                depth=1,
            ),
            claim(
                "separation",
                first={"rows": "1 2"},
                second={"rows": "0"},
                weights="1",
                bias="-1",
                depth=3,
            ),
            claim("ratio", first="0 0", second="2 2", from_=0, to=3, ratio="1/2"),
            claim(
                "distortion",
                points={"rows": "0 1 2"},
                depth=3,
                smallest={"rows": "1 2", "ratio": "0"},
                largest={"rows": "0 2", "ratio": "1"},
            ),
        ],
        2,
        MAXIMUM,
        ("aabb", ["0 0", "2 2", "1:2", "0:2"]),
    ),
    "norm": graph_certificate(
        [
            claim("norm", node=1, operand=0, bound="3", squarings=1),
            claim("norm", node=1, operand=1, bound="2"),
            claim("norm", node=2, operand=0, bound="5", witness=dominant(1)),
            claim("stretch", node=1, bound="5"),
            claim("stretch", node=2, bound="25"),
        ],
        3,
        [
            affine(
                3, (0, ["1 1 1"], convolution("3 3 3 1 1 1")), (0, ["0:1 1:1", "0:1 1:-1", "2:2"])
            ),
            affine(1, (1, ["3 4 0"])),
        ],
    ),
    "rounded kernel": graph_certificate(
        [claim("norm", node=1, operand=0, bound="125", squarings=2)],
        4,
        [
            affine(
                3,
                (
                    0,
                    ["70001 -50002 30003 4 /1000"],
                    convolution("2 3 2 1 1 0", channels=2, direction="transposed"),
                ),
            )
        ],
    ),
    "stretch through a maximum": graph_certificate(
        [
            claim(
                "stretch",
                node=3,
                bound="1",
                through={"rectifier": 2, "multipliers": "2", "factor": "1"},
            )
        ],
        2,
        MAXIMUM,
    ),
}

# At x = 1, with u = 2^-24: node 1 errs by 9u, and node 4 adds 7u + 2 * 4u of its own. Following
# node 4 back cancels the two copies of 9u. Printing adds u. At x = -1 only the bias is left.
COPIES = [
    affine(1, (0, ["3"]), roundings=1),
    affine(2, (1, ["1", "1"]), roundings=0),
    {"rectifies": 2},
    affine(1, (3, ["1 -1"]), bias="1", roundings=1),
]

SAMPLES |= {
    "rounding": graph_certificate(
        [
            claim(
                "rounding",
                precision="float32",
                rows="0 1",
                runs=[
                    {
                        "errors": "33 /33554432",
                        "tightened": [{"node": 4, "from": 0, "units": "0"}],
                        "given": "16777232 /16777216",
                    },
                    {"errors": "5 /33554432", "tightened": [], "given": "16777219 /16777216"},
                ],
                outside="1",
            )
        ],
        1,
        COPIES,
        ("ab", ["1", "-1"]),
    ),
    # Each output errs by about 5/8 near the boundary, and by 17/16 on the whole range.
    "float classification": certificate(
        [claim("float_classification", precision="float32", except_="3")],
        ("aabb", ["1048575", "0", "2097152", "2097153 /2"]),
        [layer("linear", ["-1", "1"], "1048576 -1048576")],
    )
    | {"version": 2},
    # No output reads the second unit, and only the last point's own bound settles it.
    "float classification with an unread unit": certificate(
        [claim("float_classification", precision="float32")],
        ("abb", ["0", "1073741824", "2"]),
        [layer("bidirectional", ["1", "3"], "-1 5"), layer("linear", ["2:1", "0:1"])],
    )
    | {"version": 2},
    # Only the first unit of the second layer is ever above 0. The last comes within 64 of that.
    "float classification with units that are off": certificate(
        [claim("float_classification", precision="float32")],
        ("ab", ["1048576", "0"]),
        [
            layer("relu", ["1"] * 4),
            layer("relu", ["0:1", "1:-1", "2:-1", "3:1"], "1 -1 -1 -1048640"),
            layer("linear", ["0:1", "3:1073741824"], "-10 0"),
        ],
    )
    | {"version": 2},
}

SAMPLES |= {
    "class_distance": certificate(
        [
            claim("class_distance", pairs="0 2 2 0 4 3", lower="25 25 36 /4", upper="25 25 40 /4"),
            claim("class_distance", pairs="1 3 3 1 4 0", upper="50 50 81"),
        ],
        ("aabbc", ["0 0", "-3 0", "3 4 /2", "2 5", "1 8"]),
    )
    | {"version": 2},
    "change": certificate(
        [claim("change", layer=1, weights=["3 0 /10", "0 14 /10"], bound="1/2")],
        layers=[layer("bidirectional", ["1"]), layer("relu", ["0 0", "0 1", "1 0"])],
        inputs=1,
    )
    | {"version": 2},
}

REMOVED = object()


def changed(document, path, value):
    """A copy with one place set or removed. The path is a sequence of keys and indices."""
    result = place = json.loads(json.dumps(document))
    for step in path[:-1]:
        place = place[step]
    if value is REMOVED:
        del place[path[-1]]
    else:
        place[path[-1]] = value
    return result


def verdicts(hullproof, documents):
    """The checker's last line for each document. The Lean checker, if there is one, must agree."""
    everything = [*documents, SAMPLES["separation"], {}]
    names = [hullproof.write(f"{k}.json", json.dumps(d)).name for k, d in enumerate(everything)]

    def last_lines(program):
        sections = hullproof.run(*names, program=program, status=1).stdout.split("\n== ")
        *found, accepted, _, summary = (section.splitlines()[-1] for section in sections)
        assert accepted == "VERIFIED" and summary.startswith("REJECTED")
        assert len(found) == len(documents)
        return found

    found = last_lines("hullproof-check")
    if LEAN:
        for name, own, proved in zip(names, found, last_lines(LEAN), strict=False):
            assert (own == "VERIFIED") == (proved == "VERIFIED"), (name, own, proved)
    return found
