"""Runs auto_LiRPA as a peer, from a checkout and a Python that the user names."""

import argparse
import json
import sys
from pathlib import Path

import numpy as np
from measure import Command, run
from numpy.typing import NDArray
from ours import LIMIT

Question = dict[str, NDArray[np.float64]]


def declare(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--lirpa", type=Path, help="a checkout of auto_LiRPA, to run as the peer")
    parser.add_argument("--python", type=Path, default=sys.executable, help="auto_LiRPA's Python")


def robustness(images: NDArray[np.float64], labels: list[int], eps: float) -> Question:
    """Of ten classes, within [0, 1]."""
    classes = np.eye(10)
    forms = np.stack([classes[k] - np.delete(classes, k, 0) for k in labels])
    box = {"lower": (images - eps).clip(0, 1), "upper": (images + eps).clip(0, 1)}
    return box | {"forms": forms, "offsets": np.zeros(forms.shape[:2])}


def bounded(
    options: argparse.Namespace, model: Path, question: Question, method: str, folder: Path
) -> dict[str, float]:
    """What lirpa_peer.py prints, and its `megabytes`. Empty if it fails."""
    np.savez(folder / "question.npz", **question)
    script = Path(__file__).with_name("lirpa_peer.py")
    settings = [f"PYTHONPATH={options.lirpa}", "OMP_NUM_THREADS=1", "PYTHONWARNINGS=ignore"]
    arguments: Command = [script, model, folder / "question.npz", method]
    cost = run(["env", *settings, options.python, *arguments], LIMIT, repeat=False)
    print(model.name, method, cost.output.strip().rpartition("\n")[2], file=sys.stderr)
    lines = (line for line in cost.output.splitlines() if line.startswith("{"))
    return next((json.loads(line) | {"megabytes": cost.megabytes} for line in lines), {})
