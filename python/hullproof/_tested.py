"""A Python function in the place of the command that `judge` would run."""

import csv
import io
from collections.abc import Callable
from fractions import Fraction
from typing import Any

from hullproof._exact import number

#: It takes the library's texts, and gives an answer as a command would, and whether it has failed.
Asked = Callable[[list[str]], tuple[str, bool]]


def as_solver(solver: Callable[[Any, Any], Any]) -> Asked:
    import numpy as np  # noqa: PLC0415

    def answer(table: str) -> str:
        rows = list(csv.reader(io.StringIO(table)))
        points = np.array([[Fraction(cell) for cell in row[:-1]] for row in rows], dtype=object)
        labels = np.array([row[-1] for row in rows])
        if set(labels) <= {"-1", "0", "1"}:
            labels = labels.astype(int)
        # Rounding would give the solver another instance than the one that is judged.
        if all(abs(value) < 2**1023 and float(value) == value for value in points.flat):
            points = points.astype(float)
        found = solver(points, labels)
        if found is None or isinstance(found, str):
            return found or "undecided"
        if isinstance(found, bool | np.bool_):
            return "separable" if found else "overlapping"
        weights, bias = found
        return " ".join(["separable", *_numerals(weights), *_numerals(bias)])

    return _guarded(answer)


def as_verifier(verifier: Callable[[str, str, float], Any]) -> Asked:
    def answer(network: str, property: str, seconds: str) -> str:
        found = verifier(network, property, float(seconds))
        if found is None or isinstance(found, str):
            return found or "unknown"
        verdict, inputs = found
        pairs = "".join(f"(X_{j} {value})" for j, value in enumerate(_numerals(inputs)))
        return f"{verdict}\n({pairs})"

    return _guarded(answer)


def _numerals(values: Any) -> list[str]:
    """Of a number, or of nested lists or arrays of them."""
    values = values.tolist() if hasattr(values, "tolist") else values
    if isinstance(values, list | tuple):
        return [numeral for value in values for numeral in _numerals(value)]
    return [str(number(values))]


def _guarded(answer: Callable[..., str]) -> Asked:
    def ask(texts: list[str]) -> tuple[str, bool]:
        try:
            return answer(*texts), False
        except Exception as error:  # As a command's crash, this is a wrong answer.
            return f"failed with {error!r:.200}", True

    return ask
