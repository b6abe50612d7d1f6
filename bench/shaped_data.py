"""Seeded inputs in the shapes of text, regression tables and the outputs of networks.

Each function writes a file into a folder, and returns its path.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from instances import gaussian
from numpy.typing import NDArray


def _save(path: Path, points: NDArray[Any], labels: NDArray[Any]) -> Path:
    np.save(path, np.c_[points, labels.astype(points.dtype)])
    return path


def text(folder: Path, rows: int, words: int, lengths: Sequence[int] = (50,)) -> Path:
    """Like tf-idf: fifty words a row by Zipf's law, and one that hints at the label."""
    random = np.random.default_rng(1)
    path = folder / "text.svm"
    with path.open("w") as file:
        for i in range(rows):
            label = i % 2
            length = lengths[i % len(lengths)]
            drawn = words ** random.random(length), random.integers(1, 20) * 2 + label
            columns = np.unique(np.hstack([*drawn, [words] * (i == 0)]).astype(int))
            values = random.random(len(columns)) + 0.1
            values /= np.linalg.norm(values)
            cells = (f"{j}:{value:.6f}" for j, value in zip(columns, values, strict=True))
            print(2 * label - 1, *cells, file=file)
    return path


def posts(folder: Path, rows: int, words: int) -> Path:
    """Texts of 3 to 41 words. The short ones often have no rare word, and the classes overlap."""
    return text(folder, rows, words, range(3, 42))


def planted(folder: Path, rows: int, dimensions: int) -> Path:
    return Path(*gaussian(rows, dimensions, True, folder))


def noise(folder: Path, rows: int, dimensions: int) -> Path:
    return Path(*gaussian(rows, dimensions, False, folder))


def onehot(folder: Path, rows: int, factors: int, levels: int) -> Path:
    """Indicators of skewed factors, labelled by a noisy linear score."""
    random = np.random.default_rng(1)
    drawn = np.minimum(random.geometric(3 / levels, (rows, factors)) - 1, levels - 1)
    points = np.eye(levels, dtype="i2")[np.unique(drawn, axis=0)].reshape(-1, factors * levels)
    score = points @ random.normal(size=factors * levels)
    score = score + random.normal(size=len(score)) * score.std() * 0.3
    return _save(folder / "onehot.npy", points, score > np.median(score))


def mixed(folder: Path, rows: int, dimensions: int) -> Path:
    """Gaussian points with random labels."""
    random = np.random.default_rng(1)
    points = random.normal(size=(rows, dimensions)).astype("f4")
    return _save(folder / "mixed.npy", points, random.integers(2, size=rows))


def softmax(folder: Path, rows: int, dimensions: int) -> Path:
    """Confident probabilities, down to 1e-40, with a tenth of the labels redrawn."""
    random = np.random.default_rng(1)
    labels = random.integers(2, size=rows)
    logits = random.normal(size=(rows, dimensions)) * 10
    logits[np.arange(rows), labels] += 30
    points = np.exp(logits - logits.max(1)[:, None])
    points = np.maximum(points / points.sum(1)[:, None], 1e-40)
    redrawn = random.random(rows) < 0.1
    labels[redrawn] = random.integers(2, size=redrawn.sum())
    return _save(folder / "softmax.npy", points.astype("f4"), labels)


def classes(folder: Path, count: int, each: int, dimensions: int) -> Path:
    """Many small clusters, as embeddings have."""
    random = np.random.default_rng(1)
    labels = np.repeat(np.arange(count), each)
    centres = random.normal(size=(count, dimensions))[labels]
    points = centres + 0.4 * random.normal(size=centres.shape)
    return _save(folder / "classes.npy", points.astype("f4"), labels)


def rare(folder: Path, rows: int, dimensions: int) -> Path:
    """A regression whose last column, a rare indicator, always comes with the label 1."""
    random = np.random.default_rng(1)
    points = random.normal(size=(rows, dimensions)).round(3)
    indicator = random.random(rows) < 0.01
    labels = (random.random(rows) < 1 / (1 + np.exp(-points[:, 0]))) | indicator
    return _save(folder / "rare.npy", np.c_[points, indicator], labels)


def sites(folder: Path, rows: int, levels: int) -> Path:
    """A regression on one number and one factor, some of whose levels have one outcome only."""
    random = np.random.default_rng(1)
    site = np.r_[np.arange(levels), random.integers(levels, size=rows - levels)]
    dose = random.normal(size=rows).round(3)
    cured = random.logistic(size=rows) < dose + random.normal(size=levels)[site] / 2
    path = folder / "sites.csv"
    lines = (f"{x},s{k},{y:d}\n" for x, k, y in zip(dose, site, cured, strict=True))
    path.write_text("".join(["dose,site,cured\n", *lines]))
    return path


def _table(path: Path, points: NDArray[Any], labels: NDArray[Any]) -> Path:
    np.savetxt(path, np.c_[points, labels], "%g", ",")
    return path


def choices(folder: Path, rows: int, dimensions: int, count: int) -> Path:
    """A multinomial regression with this many outcomes, on columns of three decimals."""
    random = np.random.default_rng(1)
    points = random.normal(size=(rows, dimensions)).round(3)
    scores = points @ random.normal(size=(dimensions, count)) / dimensions**0.5
    labels = (scores + random.gumbel(size=scores.shape)).argmax(1)
    return _table(folder / "choices.csv", points, labels)


def tiny(folder: Path, rows: int, dimensions: int, exponent: int) -> Path:
    """A separable table of four decimals, in which one cell is 10 to the minus `exponent`."""
    random = np.random.default_rng(1)
    points = random.normal(size=(rows, dimensions)).round(4)
    points[rows // 2, 0] = 10.0**-exponent
    return _table(folder / "tiny.csv", points, points @ random.normal(size=dimensions) > 0)
