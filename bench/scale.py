"""Whole jobs at full size, and how the cost grows with the number of points."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from instances import REAL_DATA, fashion, gaussian
from measure import Command, Run, figure
from ours import answered, checked

HEADER = ["Job", "Wall s", "CPU s", "MB", "`hullproof-check` s", "Result"]


def _structure(answer: dict[str, Any]) -> str:
    if "layers" not in answer:
        return f"{answer['parts']} parts, {answer['hidden_units']} units"
    verdicts = ([result["verdict"] for result in layer["results"]] for layer in answer["layers"])
    return ", ".join(str(layer.count("overlapping")) for layer in verdicts) + " overlapping"


def _row(name: str, arguments: Command, folder: Path) -> tuple[list[str], Run]:
    certificate = folder / "certificate.json"
    answer, ours = answered([*arguments, "-o", certificate])
    verdicts = [result["verdict"] for result in answer.get("results", [])]
    result = ", ".join(f"{verdicts.count(verdict)} {verdict}" for verdict in sorted(set(verdicts)))
    figures = map(figure, [ours.wall, ours.cpu, ours.megabytes, checked(certificate).wall])
    return [name, *figures, result or _structure(answer)], ours


def rows(folder: Path, pattern: str) -> Iterator[list[str]]:
    jobs = {
        "Fashion train, all 45 pairs": ["separate", *fashion("train")],
        "Fashion train, `--one-vs-rest`": ["separate", *fashion("train"), "--one-vs-rest"],
        "Fashion train, `prove`": ["prove", *fashion("train")],
        "Fashion t10k, `prove --orthogonal`": ["prove", *fashion("t10k"), "--orthogonal"],
    }
    if REAL_DATA.is_dir():
        jobs["letter.csv, `prove`"] = ["prove", str(REAL_DATA / "points" / "letter.csv")]
        network = str(REAL_DATA / "exports" / "fashion-mlp.onnx")
        jobs["Fashion t10k, `probe`"] = ["probe", network, *fashion("t10k"), "--divide", "255"]
    for name, arguments in jobs.items():
        if pattern in name:
            yield _row(name, arguments, folder)[0]
    count, dimensions = 20_000, 100
    for labels in "planted", "random":
        name = f"Gaussian {count} × {dimensions}, {labels}"
        if pattern not in name:
            continue
        (row, small), (larger, large) = (
            _row(
                name,
                ["separate", *gaussian(size, dimensions, labels == "planted", folder)],
                folder,
            )
            for size in (count, 10 * count)
        )
        time, memory = large.wall / small.wall, large.megabytes / small.megabytes
        growth = f"{time:.1f} × the time, {memory:.1f} × the memory"
        yield from (row, ["Ten times the points", *larger[1:-1], growth])
