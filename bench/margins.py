"""`prove --wide`: margins against their limit, and accuracy on new points against two peers."""

import json
from collections.abc import Iterator
from fractions import Fraction
from pathlib import Path
from typing import Any

import numpy as np
from instances import FASHION, REAL_DATA, ROOT, fashion
from measure import Command, Run, figure
from numpy.typing import NDArray
from ours import answered
from programs import rows_of
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedShuffleSplit
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

MARGINS = [
    "Data",
    "δ",
    "Margin",
    "Of δ",
    "CPU s",
    "Radius",
    "Parts",
    "CPU s",
    "Float32",
]
ACCURACY = ["Data", "`--orthogonal --wide`", "Nearest neighbour", "Logistic regression", "CPU s"]
WIDE = ["--orthogonal", "--wide"]
SPLITS = 5

Table = NDArray[Any]


def _files() -> Iterator[tuple[str, list[str]]]:
    expected = REAL_DATA / "points" / "expected.json"
    for name, facts in json.loads(expected.read_text()).items() if expected.exists() else ():
        if facts["disjoint"] and name != "iris.arff":
            yield name, [str(REAL_DATA / "points" / name), *facts["options"]]


def _proved(arguments: Command) -> tuple[dict[str, Any], Run]:
    answer, cost = answered(["prove", *arguments], repeat=False)
    if answer["verdict"] != "separated":
        raise RuntimeError(cost.output)
    return answer, cost


def _margin(answer: dict[str, Any]) -> float:
    return float(min(Fraction(one["margin_squared"]["lower"]) for one in answer["margins"]) ** 0.5)


def _is_safe(answer: dict[str, Any]) -> bool:
    export = answer["export"] or {}
    return bool(export.get("precision") == "float32" and export["unsafe_points"] == 0)


def margin_rows(folder: Path, pattern: str) -> Iterator[list[str]]:
    spirals = [("Two spirals", [str(ROOT / "cases" / "two-spirals" / "points.csv")])]
    export = ["--export", str(folder / "net.onnx")]
    for name, data in [*spirals, *_files()]:
        if pattern not in name:
            continue
        wide, tuning = _proved([*data, *WIDE, *export])
        hulls, splitting = _proved([*data, "--wide", *export])
        limit = Fraction(wide["class_distance_squared"]) ** 0.5
        yield [
            name,
            *(f"{value:.3g}" for value in (limit, _margin(wide))),
            f"{_margin(wide) / limit:.0%}",
            figure(tuning.cpu),
            f"{float(Fraction(hulls['radius'])):.3g}",
            str(hulls["parts"]),
            figure(splitting.cpu),
            ", ".join("yes" if _is_safe(answer) else "no" for answer in (wide, hulls)),
        ]


def _table_of(data: list[str], folder: Path) -> tuple[Table, Table]:
    """The points as hullproof reads them, as integers over their one denominator."""
    certificate = folder / "points.json"
    answered(["separate", *data, "-o", certificate], repeat=False)
    points = json.loads(certificate.read_text())["points"]
    rows = [row.split() for row in rows_of(points)]
    return np.array(rows, dtype=np.int64), np.array(points["labels"].split(), dtype=np.int64)


def _scores(train: tuple[Table, Table], test: tuple[Table, Table], folder: Path) -> list[float]:
    """The three accuracies in percent, and the CPU time of the first."""
    for name, values in zip(("x", "y", "new-x", "new-y"), (*train, *test), strict=True):
        np.save(folder / f"{name}.npy", values)
    data: Command = [
        *(folder / "x.npy", "--labels", folder / "y.npy"),
        *("--test", folder / "new-x.npy", "--test-labels", folder / "new-y.npy"),
    ]
    answer, cost = _proved([*data, *WIDE])
    peers = (
        KNeighborsClassifier(1),
        make_pipeline(StandardScaler(), LogisticRegression(max_iter=200)),
    )
    return [
        100 * answer["test"]["correct"] / answer["test"]["points"],
        *(100 * peer.fit(*train).score(*test) for peer in peers),
        cost.cpu,
    ]


def _accuracy_row(name: str, scores: list[list[float]]) -> list[str]:
    *accuracies, seconds = np.mean(scores, axis=0)
    return [name, *(f"{accuracy:.1f}" for accuracy in accuracies), figure(seconds)]


def accuracy_rows(folder: Path, pattern: str) -> Iterator[list[str]]:
    for name, data in _files():
        if pattern not in name:
            continue
        x, y = _table_of(data, folder)
        splits = StratifiedShuffleSplit(SPLITS, test_size=0.4, random_state=0).split(x, y)
        yield _accuracy_row(name, [_scores((x[i], y[i]), (x[j], y[j]), folder) for i, j in splits])
    if pattern in (name := "Fashion, 10,000 training images") and FASHION.exists():
        x, y = _table_of(fashion("train"), folder)
        test = _table_of(fashion("t10k"), folder)
        yield _accuracy_row(name, [_scores((x[:10_000], y[:10_000]), test, folder)])
