"""The questions of the benchmark, as arguments of `hullproof separate`."""

import gzip
import json
import os
from collections.abc import Callable, Iterator
from functools import partial
from itertools import product
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

ROOT = Path(__file__).resolve().parents[1]
REAL_DATA = Path(os.environ.get("HULLPROOF_DATA", ROOT.parent / "shared" / "data"))
FASHION = Path("/usr/share/datasets/fashion-mnist")

#: Writes what it needs into a folder, and returns the arguments.
Instance = Callable[[Path], list[str]]


def fashion(part: str) -> list[str]:
    return [
        str(FASHION / f"{part}-images-idx3-ubyte.gz"),
        "--labels",
        str(FASHION / f"{part}-labels-idx1-ubyte.gz"),
    ]


def fashion_arrays(part: str, count: int) -> tuple[NDArray[np.uint8], list[int]]:
    """The first images, a row each, and their labels."""
    images, labels = (gzip.decompress(Path(path).read_bytes()) for path in fashion(part)[::2])
    pixels = np.frombuffer(images, np.uint8, count * 784, 16).reshape(count, -1)
    return pixels, list(labels[8 : 8 + count])


def fashion_table(count: int, folder: Path) -> Path:
    """A file of the first test images, with their labels."""
    path = folder / f"images-{count}.csv"
    np.savetxt(path, np.column_stack(fashion_arrays("t10k", count)), "%d", ",")
    return path


def gaussian(count: int, dimensions: int, separable: bool, folder: Path) -> list[str]:
    """Four decimals. The labels are the sides of a random hyperplane, or else random."""
    random = np.random.default_rng([count, dimensions])
    points = random.normal(size=(count, dimensions)).round(4)
    sides = points @ random.normal(size=dimensions) if separable else random.normal(size=count)
    path = folder / f"gaussian-{count}.csv"
    np.savetxt(path, np.column_stack([points, sides > 0]), ["%.4f"] * dimensions + ["%d"], ",")
    return [str(path)]


def _given(arguments: list[str], _: Path) -> list[str]:
    return arguments


def instances() -> Iterator[tuple[str, Instance]]:
    for kind in ("points", "tricky") if REAL_DATA.is_dir() else ():
        for name, facts in json.loads((REAL_DATA / kind / "expected.json").read_text()).items():
            if not name.endswith(".onnx"):
                yield (
                    name,
                    partial(_given, [str(REAL_DATA / kind / name), *facts.get("options", [])]),
                )
    for n in 10, 50, 100, 200, 400:
        yield f"Gaussian {10 * n} × {n}, planted", partial(gaussian, 10 * n, n, True)
        yield f"Gaussian {10 * n} × {n}, random", partial(gaussian, 10 * n, n, False)
        yield f"Gaussian {2 * n} × {n}, threshold", partial(gaussian, 2 * n, n, False)
    for part, pair in product(["t10k", "train"], ["1,8", "0,6"]):
        yield f"Fashion {part} {pair}", partial(_given, [*fashion(part), "--classes", pair])
    yield (
        "Fashion t10k 8, rest",
        partial(_given, [*fashion("t10k"), "--classes", "8", "--one-vs-rest"]),
    )
