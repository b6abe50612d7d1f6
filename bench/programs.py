"""The questions of a certificate as files for the peers. Every coefficient is an integer."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from string import ascii_lowercase, ascii_uppercase, digits
from typing import Any, TextIO

import numpy as np


@dataclass
class Question:
    #: The sign of each point's side, and the text of its coordinates.
    points: list[tuple[int, str]]
    separable: bool


def rows_of(points: dict[str, Any]) -> list[str]:
    """The numerators of a certificate's points, which have one denominator."""
    if "rows" in points:
        return [row.partition(" /")[0] for row in points["rows"]]
    width = points["packed"]["digits"]
    alphabet = (ascii_uppercase + ascii_lowercase + digits + "+/").encode()
    text = points["packed"]["cells"].encode().translate(bytes.maketrans(alphabet, bytes(range(64))))
    places = np.frombuffer(text, np.uint8).reshape(-1, points["dimensions"], width)
    cells = places @ 64 ** np.arange(width)[::-1] - 64**width // 2
    return [" ".join(map(str, row.tolist())) for row in cells]


def questions(certificate: Path) -> Iterator[Question]:
    document = json.loads(certificate.read_text())
    # Separability does not depend on the denominator.
    rows = rows_of(document["points"])
    labels = document["points"]["labels"].split()
    for claim in document["claims"]:
        signs = dict.fromkeys(claim["first"]["classes"].split(), 1) | dict.fromkeys(
            claim["second"]["classes"].split(), -1
        )
        points = [
            (signs[label], row) for label, row in zip(labels, rows, strict=True) if label in signs
        ]
        yield Question(points, claim["kind"] == "separation")


def _terms(sign: int, row: str, names: Iterable[str]) -> str:
    """The non-zero coordinates times the sign, as terms of the LP format."""
    plus, minus = ("+", "-") if sign > 0 else ("-", "+")
    return "".join(
        f" {minus} {cell[1:]} {name}\n" if cell[0] == "-" else f" {plus} {cell} {name}\n"
        for cell, name in zip(row.split(), names, strict=False)
        if cell != "0"
    )


def write_hyperplane(question: Question, file: TextIO) -> None:
    """CPLEX LP, a row a point: sign · (w · x + b) ≥ 1. Feasible if the sides are separable."""
    names = [f"w{j}" for j in range(len(question.points[0][1].split()) + 1)]
    file.write("Minimize\n obj: 0 w0\nSubject To\n")
    for k, (sign, row) in enumerate(question.points):
        file.write(f" p{k}:{_terms(sign, '1 ' + row, names)} >= 1\n")
    used = {0} | {
        j + 1 for _, row in question.points for j, cell in enumerate(row.split()) if cell != "0"
    }
    file.write("Bounds\n" + "".join(f" {names[j]} free\n" for j in sorted(used)) + "End\n")


def write_common_point(question: Question, file: TextIO) -> None:
    """Free MPS, a column a point: convex weights that give one point. Feasible if they overlap."""
    dimensions = len(question.points[0][1].split())
    file.write("NAME hulls\nROWS\n N obj\n E first\n E second\n")
    file.write("".join(f" E x{j}\n" for j in range(dimensions)) + "COLUMNS\n")
    for k, (sign, row) in enumerate(question.points):
        file.write(f" p{k} {'first' if sign > 0 else 'second'} 1\n")
        file.write(
            "".join(
                f" p{k} x{j} {sign * int(cell)}\n"
                for j, cell in enumerate(row.split())
                if cell != "0"
            )
        )
    file.write("RHS\n rhs first 1\n rhs second 1\nENDATA\n")


def write_points(question: Question, file: TextIO) -> None:
    file.write(f"{len(question.points)} {len(question.points[0][1].split())}\n")
    file.writelines(f"{sign} {row}\n" for sign, row in question.points)


WRITERS = {"lp": write_hyperplane, "mps": write_common_point, "txt": write_points}
