"""Jobs on the verification competition's networks, beside onnxruntime where it does the same."""

import json
from collections.abc import Iterator
from fractions import Fraction
from pathlib import Path
from typing import Any

import numpy as np
from instances import REAL_DATA
from measure import BIN, Command, Run, figure, run
from ours import answered
from peers import CONDA

HEADER = ["Job", "Wall s", "CPU s", "MB", "onnxruntime s", "Result"]
RESNET = REAL_DATA / "properties" / "resnet" / "resnet_4b.onnx.gz"
ONNXRUNTIME = """
import gzip, sys, numpy, onnxruntime
session = onnxruntime.InferenceSession(gzip.open(sys.argv[1]).read())
(entry,) = session.get_inputs()
rows = numpy.load(sys.argv[2]).reshape(-1, *entry.shape)
numpy.save(sys.argv[3], [session.run(None, {entry.name: row})[0].ravel() for row in rows])
"""


def _ours(arguments: Command) -> tuple[list[str], dict[str, Any]]:
    """The costs of a command, which checks its certificate, and its answer."""
    answer, cost = answered(arguments)
    return cost.cells(), answer


def _float_run(network: Path, inputs: Path, outputs: Path) -> Run:
    cost = run([CONDA / "python", "-c", ONNXRUNTIME, network, inputs, outputs], 120)
    if not outputs.exists():
        raise RuntimeError(cost.output)
    return cost


def _evaluation(folder: Path, pattern: str) -> Iterator[list[str]]:
    names = [f"resnet_4b, `{job}` of 100 images" for job in ("eval", "compare")]
    if not any(pattern in name for name in names):
        return
    images, floats = folder / "images.npy", folder / "floats.npy"
    # Pixels as the network receives them: scaled to a mean of 0 and a deviation of about 1.
    pixels = np.random.default_rng(0).integers(0, 256, (100, 3 * 32 * 32))
    np.save(images, ((pixels / 255 - 0.5) / 0.25).astype("f4"))
    peer = _float_run(RESNET, images, floats)
    if pattern in names[0]:
        costs, _ = _ours(["eval", RESNET, images])
        yield [names[0], *costs, figure(peer.wall), "exact"]
    if pattern in names[1]:
        costs, answer = _ours(["compare", RESNET, images, floats, "--precision", "float32"])
        yield [names[1], *costs, "–", str(answer["verdict"])]


def _largest_singular_value(operand: dict[str, Any]) -> float:
    """Of a certificate's square convolution in one group, by power iteration."""
    side, out, taps, stride, _, pad = map(int, operand["convolution"]["vertical"].split())
    filters = [row.partition(" /") for row in operand["weights"]]
    kernel = np.array([[int(w) / int(d) for w in row.split()] for row, _, d in filters])
    kernel = kernel.reshape(len(filters), -1, taps, taps)
    places = [
        (kernel[:, :, p, q], np.s_[:, p : p + stride * out : stride, q : q + stride * out : stride])
        for p in range(taps)
        for q in range(taps)
    ]
    x = np.random.default_rng(0).normal(size=(kernel.shape[1], side, side))
    for _ in range(500):
        x = np.pad(x / np.linalg.norm(x), [(0, 0), (pad, pad), (pad, pad)])
        y = sum(np.tensordot(weights, x[at], 1) for weights, at in places)
        x = np.zeros_like(x)
        for weights, at in places:
            x[at] += np.tensordot(weights.T, y, 1)
        x = x[:, pad : pad + side, pad : pad + side]
    return float(np.linalg.norm(y))


def _audit(network: Path, name: str, folder: Path) -> list[str]:
    certificate = folder / "audit.json"
    costs, answer = _ours(["audit", network, "-o", certificate])
    nodes = json.loads(certificate.read_text())["graph"]["nodes"]
    excess = max(
        Fraction(entry["singular_values"]["upper"])
        / _largest_singular_value(nodes[entry["node"] - 1]["operands"][entry["operand"]])
        for entry in answer["layers"]
        if entry["kind"] == "convolution"
    )
    lower, upper = (figure(float(answer["lipschitz"][side])) for side in ("lower", "upper"))
    return [name, *costs, "–", f"norms within {excess - 1:.1%}; Lipschitz {lower} to {upper}"]


def _report(folder: Path, pattern: str) -> Iterator[list[str]]:
    if pattern not in (name := "acasxu_1_1, `report` of its audit"):
        return
    certificate = folder / "audit.json"
    _, audit = answered(["audit", REAL_DATA / "networks" / "acasxu_1_1.onnx", "-o", certificate])
    cost = run([BIN / "hullproof", "report", certificate, "-o", folder / "audit.html"], 120)
    costs = cost.cells()
    yield [name, *costs, "–", f"{cost.cpu / audit.cpu:.1f} × the CPU time of the audit"]


def _suites(folder: Path, pattern: str) -> Iterator[list[str]]:
    # Five is a whole round of the numbers of inputs, so these have the same mix of instances.
    for count in 5, 50:
        if pattern in (name := f"`suite --for verifier --count {count}`"):
            options = "--for", "verifier", "--count", str(count)
            answer, cost = answered(["suite", folder / f"suite-{count}", *options], repeat=False)
            costs = cost.cells()
            yield [name, *costs, "–", f"{len(answer.get('instances', []))} instances"]


def rows(folder: Path, pattern: str) -> Iterator[list[str]]:
    if REAL_DATA.is_dir():
        yield from _evaluation(folder, pattern)
        yield from _report(folder, pattern)
    yield from _suites(folder, pattern)
    for family in "oval", "resnet":
        for network in sorted((REAL_DATA / "properties" / family).glob("*.onnx.gz")):
            if pattern in (name := f"{network.name.partition('.')[0]}, `audit`"):
                yield _audit(network, name, folder)
