"""Small valid certificates about regression, errors and packed points, worked out by hand."""

from sample_certificates import CLASSES, XOR, certificate, claim, layer, mean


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


def errors(points, conflicts, layers=None, **fields):
    named = [{"first_point": mean(*one), "second_point": mean(*other)} for one, other in conflicts]
    own = claim("errors", **CLASSES, conflicts=named, **fields)
    return certificate([own], points, layers) | {"version": 2}


def stored_as(claims, points, **fields):
    """A certificate whose points have these keys in place of their rows."""
    document = certificate(claims, points) | {"version": 2}
    del document["points"]["rows"]
    document["points"] |= fields
    return document


MIDDLE = claim(
    "overlap", **CLASSES, first_point=mean("0 1", "1 1 /2"), second_point=mean("2 3", "1 1 /2")
)
DATA_SAMPLES = {
    "errors": errors(
        ("ababa", ["0", "2", "4", "6", "8"]),
        [
            (("0 2", "1 1 /2"), ("1",)),
            (("2 4", "1 1 /2"), ("3",)),
            (("0 4", "1 3 /4"), ("3",)),
            (("0 4", "3 1 /4"), ("1",)),
        ],
        weights="-1",
        bias="1",
        wrong="2 4",
        shares="1 1 1 0 /2",
        lower=2,
    ),
    "errors after a layer": errors(
        ("abb", ["-1", "-2", "3"]),
        [(("0",), ("1",))],
        [layer("relu", ["1"])],
        depth=1,
        weights="-1",
        bias="1",
        wrong="1",
        shares="1",
        lower=1,
    ),
    "sparse points": stored_as(
        [MIDDLE], XOR, dimensions=9, rows=["", "1:2 8:2", "8:4 /2", "1:2 3:0"]
    ),
    "packed points": stored_as(
        [MIDDLE], XOR, packed={"digits": 2, "cells": "f/f/gBgBf/gBgBf/", "denominator": "3"}
    ),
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
