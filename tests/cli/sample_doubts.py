"""Small valid certificates with the keys that version 3 adds."""

from sample_certificates import affine, certificate, claim, graph_certificate, layer, mean
from sample_regions import around, cases, on_grid


def of_version_3(document):
    return document | {"version": 3}


# y = 2 · max(0, w · x) − 1, where w is 1/2 within 1/64. At |x| <= 1 the drift is 2 · 2/64.
DOUBTFUL = [
    affine(1, (0, ["1 /2"]), doubt="1/64", roundings=1),
    {"rectifies": 1},
    affine(1, (2, ["2"]), bias="-1", roundings=1),
]
# The outputs are x and 1, each within a doubt. At x = 2 the drift is 3/32.
RIVALS = [layer("linear", ["1", ""], "0 1", doubt="1/32")]
# y = x / 41, rounded once. With a rounded 1/41 in its place, 41 would give less than 1.
QUOTIENT = [affine(1, (0, ["1 /41"]), roundings=4, rounds="once")]
AT_41 = {"box": ["41", "82"], "cases": cases("1", ["-1"], "1"), "precision": "float32"}


def doubtful(*claims, **more):
    return of_version_3(graph_certificate(list(claims), 1, DOUBTFUL, **more))


def below(bias, **more):
    """y >= bias never happens on [0, 1], where the listed weights give at most 0."""
    return claim("region", box=["0", "1"], cases=cases("1", ["-1"], bias), proof=["i3 c0"], **more)


IN_FRACTIONS = {
    "region with a doubt": doubtful(below("5 /64"), reading={"regions": 2}),
    "float runs with a doubt": doubtful(below("5 /64", precision="float32")),
    "robust with a doubt": of_version_3(
        certificate(
            [claim("robust", norm="inf", outputs="0 1", regions=[around("0", "1/2", "i1 c0")])],
            ("ab", ["2", "0"]),
            RIVALS,
            1,
        )
    ),
}

DOUBT_SAMPLES = (
    IN_FRACTIONS
    | {f"{name} on a grid": on_grid(document, 12) for name, document in IN_FRACTIONS.items()}
    | {
        "drift": doubtful(claim("drift", size="1", bound="1/16")),
        "counterexample with a doubt": doubtful(
            claim(
                "counterexample",
                box=["0", "1"],
                cases=cases("1", ["-2"], "-1 /8"),
                case=0,
                input="1",
            )
        ),
        "broken with a doubt": of_version_3(
            certificate(
                [
                    claim(
                        "broken",
                        norm="inf",
                        outputs="1 0",
                        inputs=[{"near": mean("0"), "radius": "1", "input": "17 /15"}],
                    )
                ],
                ("ab", ["1 /2", "3"]),
                RIVALS,
                1,
            )
        ),
        "a run that divides": of_version_3(
            graph_certificate([claim("counterexample", **AT_41, case=0, input="41")], 1, QUOTIENT)
        ),
        "a run beside a proof for all runs": of_version_3(
            graph_certificate(
                [
                    claim("counterexample", **AT_41, case=0, input="165 /4"),
                    claim("region", **AT_41 | {"box": ["0", "40"]}, proof=["i1 c0"]),
                ],
                1,
                QUOTIENT,
            )
        ),
    }
)
