"""Lipschitz constants on regions, and questions about two runs."""

import argparse
import statistics
import tempfile
from collections.abc import Iterator
from fractions import Fraction
from pathlib import Path
from typing import Any

import lirpa
import numpy as np
from instances import REAL_DATA, fashion_arrays, fashion_table
from measure import Command, figure, run, table
from ours import answered
from peers import CONDA

HEADER = ["Question", "Wall s", "CPU s", "MB", "Result"]
ACASXU = REAL_DATA / "properties" / "acasxu"
FAULTS = REAL_DATA / "faults" / "distances"
MLP = REAL_DATA / "exports" / "fashion-mlp.onnx"
PIXELS = ["--divide", "255", "--range", "0,1"]
HALVE = """
import gzip, sys, onnx
path = sys.argv[1]
model = onnx.load_from_string((gzip.open if path.endswith(".gz") else open)(path, "rb").read())
for one in model.graph.initializer:
    if one.data_type == onnx.TensorProto.FLOAT:
        rounded = onnx.numpy_helper.to_array(one).astype("f2").astype("f4")
        one.CopyFrom(onnx.numpy_helper.from_array(rounded, one.name))
onnx.save(model, sys.argv[2])
"""
Question = tuple[str, Command]


def _in_float16(network: Path, folder: Path) -> Path:
    cost = run(
        [CONDA / "python", "-c", HALVE, network, copy := folder / f"{network.stem}.16.onnx"], 60
    )
    if not copy.exists():
        raise RuntimeError(cost.output)
    return copy


def _gap(entry: dict[str, Any]) -> float:
    lower, upper = entry["lipschitz"]["lower"], entry["lipschitz"]["upper"]
    return float(Fraction(upper) / Fraction(lower) - 1) if upper and Fraction(lower) else np.inf


def _spread(gaps: list[float]) -> str:
    def words(gap: float) -> str:
        return f"{gap:.1%}" if gap < 1 else f"a factor of {figure(1 + gap)}"

    finite = [gap for gap in gaps if gap < np.inf]
    flat = f"; {len(gaps) - len(finite)} with a lower bound of 0" if finite != gaps else ""
    return f"median gap {words(statistics.median(finite))}, worst {words(max(finite))}{flat}"


def _result(answer: dict[str, Any]) -> str:
    if "verdict" in answer:
        return str(answer["verdict"])
    if "robust" in answer:
        return f"{answer['robust']} robust, {answer['undecided']} undecided"
    if "results" not in answer:
        lower, upper = (float(answer["lipschitz"][side] or np.inf) for side in ("lower", "upper"))
        return f"from {lower:.6} to {upper:.6}"
    results = answer["results"]
    upper = statistics.median(float(own["lipschitz"]["upper"] or np.inf) for own in results)
    return f"{_spread(list(map(_gap, results)))}; median bound {upper:.4}"


def _questions(folder: Path) -> Iterator[Question]:
    first = next(ACASXU.glob("*1_1*"))
    boxes = {k: next(ACASXU.glob(f"prop_{k}.*")) for k in (1, 3)}
    for k, box in boxes.items():
        yield (
            f"`audit` of acasxu_1_1, box {k}",
            ["audit", first, "--box", box, "--time-limit", "60"],
        )
    near = [*PIXELS, "--eps", "2/255"]
    yield "`audit` of fashion-mlp, 1,000 images", ["audit", MLP, fashion_table(1000, folder), *near]
    yield (
        "`audit` of fashion-mlp, 100 images, max norm",
        ["audit", MLP, fashion_table(100, folder), *near, "--measure", "inf"],
    )
    ball: Command = [
        fashion_table(100, folder),
        *PIXELS,
        "--norm",
        "2",
        "--eps",
        "36/255",
        "--time-limit",
        "5",
    ]
    name = "`robust` of orthoconv-maxmin, 100 images, Euclidean 36/255"
    yield name, ["robust", FAULTS / "orthoconv-maxmin.onnx", *ball]
    for name in "maxmin2", "orthoconv-maxmin":
        yield f"`audit` of {name}", ["audit", FAULTS / f"{name}.onnx"]
    yield (
        "`equivalent`, fashion-mlp and itself",
        ["equivalent", MLP, MLP, "--range", "0,1", "--tolerance", "0"],
    )
    half = _in_float16(MLP, folder)
    yield (
        "`equivalent`, fashion-mlp and its float16 copy, within 0.25",
        ["equivalent", MLP, half, "--range", "0,1", "--tolerance", "0.25", "--time-limit", "30"],
    )
    half = _in_float16(first, folder)
    yield (
        "`equivalent`, acasxu_1_1 and its float16 copy, box 3, within 0.005",
        [
            "equivalent",
            first,
            half,
            "--box",
            boxes[3],
            "--tolerance",
            "0.005",
            "--time-limit",
            "30",
        ],
    )
    for name in "same-twice", "monotone-twin":
        yield (
            f"`verify` of {name}",
            ["verify", FAULTS / f"{name}.onnx", FAULTS / f"{name}.vnnlib", "--time-limit", "30"],
        )


def _all_of_acasxu(k: int) -> list[str]:
    box = next(ACASXU.glob(f"prop_{k}.*"))
    runs = [
        answered(["audit", network, "--box", box, "--time-limit", "5"], repeat=False)
        for network in sorted(ACASXU.glob("*.onnx*"))
    ]
    gaps = [_gap(answer) for answer, _ in runs]
    costs = (
        sum(cost.wall for _, cost in runs),
        sum(cost.cpu for _, cost in runs),
        max(cost.megabytes for _, cost in runs),
    )
    result = f"{sum(gap <= 0.05 for gap in gaps)} within 5%; {_spread(gaps)}"
    return [f"`audit` of all {len(runs)} networks, box {k}, 5 s each", *map(figure, costs), result]


def _jacobian(options: argparse.Namespace, folder: Path) -> list[str]:
    pixels, labels = fashion_arrays("t10k", 100)
    theirs = lirpa.bounded(
        options, MLP, lirpa.robustness(pixels / 255, labels, 2 / 255), "Jacobian", folder
    )
    name = "auto_LiRPA's Jacobian bound on those 100 images"
    if not theirs:
        return [name, "–", "–", "–", "fails"]
    return [
        name,
        "–",
        figure(theirs["cpu"]),
        figure(theirs["megabytes"]),
        f"median bound {theirs['median']:.4}",
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pattern", nargs="?", default="", help="run the rows whose names have this")
    lirpa.declare(parser)
    options = parser.parse_args()
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        for name, command in _questions(Path(folder)):
            if options.pattern in name:
                answer, cost = answered(command)
                rows.append([name, *cost.cells(), _result(answer)])
                if options.lirpa and "max norm" in name:
                    rows.append(_jacobian(options, Path(folder)))
    rows += [_all_of_acasxu(k) for k in (1, 3) if options.pattern in f"all networks, box {k}"]
    print(table(HEADER, rows))


if __name__ == "__main__":
    main()
