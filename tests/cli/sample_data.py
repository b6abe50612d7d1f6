"""Small valid certificates about regression tables, worked out by hand."""

from sample_certificates import certificate, claim


def weighted(comparisons, weights):
    return {"comparisons": comparisons, "weights": weights}


def regression(points, names=None, signs=None, **fields):
    nothing = {"aliases": [], "baseline": 0, "directions": [], "free": [], "spanning": ""}
    proofs = [{"coefficient": j, "sum": weighted(*own)} for j, own in (signs or {}).items()]
    fields = nothing | {"balance": weighted("", ""), "signs": proofs} | fields
    document = certificate([claim("logistic", **fields)], points) | {"version": 2}
    if names:
        document["points"]["names"] = names
    return document


DATA_SAMPLES = {
    "logistic overlap": regression(
        ("aba", ["-1", "0", "2"]), terms="0 1", balance=weighted("0 1 2", "2 3 1")
    ),
    "logistic quasi-complete": regression(
        ("aabb", ["-3 -5", "2 5", "2 5", "4 9"]),
        names=["x", "2x + 1"],
        terms="0 1",
        aliases=["1 2 -1"],
        directions=["-2 1"],
        balance=weighted("1 2", "1 1"),
        free=["-2 1"],
        spanning="3",
        signs={0: ("0", "1"), 1: ("3", "1 /2")},
    ),
    "logistic complete": regression(
        ("ab", ["-1", "2"]),
        terms="0 1",
        directions=["1 2", "-1 1"],
        free=["1 0", "0 1"],
        spanning="0 1",
        signs={1: ("0 1", "1 1")},
    ),
    "logistic of three classes": regression(
        ("abc", ["1", "1", "-2"]),
        terms="1",
        baseline=1,
        directions=["0 -1"],
        balance=weighted("0 2", "1 1"),
        free=["0 3"],
        spanning="5",
        signs={1: ("1", "1")},
    ),
}
