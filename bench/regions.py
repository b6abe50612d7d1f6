"""`verify` on the competition's benchmarks, beside nnenum, and `robust` on Fashion-MNIST."""

import argparse
import csv
import gzip
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from instances import REAL_DATA, fashion, fashion_table
from measure import BIN, Command, Run, figure, run, table
from ours import answered, checked

HEADER = ["Benchmark", "Limit s", "Instances", "Settled", "Wall s", "CPU s", "MB", "Certificate MB"]
HEADER += ["Check's share"]
PEER_HEADER = ["nnenum settled", "nnenum CPU s", "nnenum ÷ ours"]
#: Seconds for an instance.
LIMITS = {
    "acasxu": 116,
    "control": 30,
    "collins": 30,
    "linearize": 30,
    "safenlp": 30,
    "mnist": 30,
    "oval": 30,
    "resnet": 30,
    "pools": 30,
    "deep-resnet": 30,
    "bias-field": 30,
    "deep-dense": 30,
    "lattices": 30,
    "yolo": 30,
    "clauses": 30,
    "shift": 30,
    "sigmoid": 30,
    "systems": 30,
    "binary": 30,
    "cgan": 30,
    "power-flow": 30,
    "lyapunov": 100,
    "transformer": 100,
}
SETTLED = {"sat", "unsat"}


@dataclass
class Attempt:
    verdict: str
    cost: Run
    certificate_megabytes: float = 0
    #: Of `hullproof-check`, where the run is settled and took over a second.
    check_cpu: float | None = None


@dataclass
class Nnenum:
    """A checkout of it, and a Python that has its dependencies."""

    source: Path
    python: Path


def _verdict(result: Path) -> str:
    words = result.read_text().split() if result.exists() else []
    result.unlink(missing_ok=True)
    return {"holds": "unsat", "violated": "sat"}.get(words[0], words[0]) if words else "none"


def _ours(files: list[Path], limit: float, folder: Path) -> Attempt:
    result, certificate = folder / "result.txt", folder / "certificate.json"
    certificate.unlink(missing_ok=True)
    options = ["--time-limit", str(limit), "--result", str(result), "-o", str(certificate)]
    cost = run([BIN / "hullproof", "verify", *files, *options], limit + 1, repeat=False)
    verdict = _verdict(result)
    if verdict not in SETTLED or cost.wall > limit:
        return Attempt("timeout", cost)
    check = checked(certificate).cpu if cost.wall > 1 else None
    return Attempt(verdict, cost, certificate.stat().st_size / 1e6, check)


def _peer(peer: Nnenum, files: list[Path], limit: float, folder: Path) -> Attempt:
    """In one process, so that its CPU time is all counted and none goes to sharing work."""
    plain = [folder / file.name.removesuffix(".gz") for file in files]
    for packed, unpacked in zip(files, plain, strict=True):
        unpacked.write_bytes(gzip.decompress(packed.read_bytes()))
    result = folder / "result.txt"
    settings = [f"PYTHONPATH={peer.source / 'src'}", "OPENBLAS_NUM_THREADS=1", "OMP_NUM_THREADS=1"]
    command = ["env", *settings, str(peer.python), "-m", "nnenum.nnenum", *map(str, plain)]
    cost = run([*command, str(limit), str(result), "1"], limit + 10, repeat=False)
    return Attempt(_verdict(result), cost)


def _row(
    name: str, limit: float, pattern: str, peer: Nnenum | None, folder: Path
) -> list[str] | None:
    (source,) = REAL_DATA.glob(f"*/{name}")
    ours, theirs = [], []
    for entry in csv.DictReader((source / "expected.csv").read_text().splitlines()):
        label = f"{name} {entry['network']} {entry['property']}"
        if pattern not in label:
            continue
        files = [source / entry["network"], source / entry["property"]]
        ours.append(own := _ours(files, limit, folder))
        line = f"{label} {entry['verdict']}: {own.verdict} {own.cost.wall:.2f} s"
        if {own.verdict, entry["verdict"]} == SETTLED:
            line += ", WHICH CONTRADICTS THE PUBLISHED VERDICT"
        if peer:
            theirs.append(other := _peer(peer, files, limit, folder))
            line += f"; nnenum {other.verdict} {other.cost.cpu:.2f} s"
        print(line, file=sys.stderr)
    if not ours:
        return None
    settled = [each for each in ours if each.verdict in SETTLED]
    cpu = sum(each.cost.cpu for each in ours)
    row = [name, f"{limit:g}", str(len(ours)), str(len(settled))]
    row += map(figure, [sum(each.cost.wall for each in ours), cpu])
    row.append(figure(max(each.cost.megabytes for each in ours)))
    row.append(figure(max(each.certificate_megabytes for each in ours)))
    timed = [(each.check_cpu, each.cost.cpu) for each in ours if each.check_cpu is not None]
    checks, wholes = np.sum(timed, 0) if timed else (0, 0)
    row.append(f"{checks / wholes:.0%}" if timed else "–")
    if peer:
        their_cpu = sum(each.cost.cpu for each in theirs)
        count = sum(each.verdict in SETTLED for each in theirs)
        row += [str(count), figure(their_cpu), figure(their_cpu / cpu)]
    return row


def _robust(name: str, arguments: Command, limit: float, folder: Path) -> list[str]:
    certificate = folder / "certificate.json"
    options: Command = ["--divide", "255", "--range", "0,1", "--time-limit", str(limit)]
    answer, cost = answered(["robust", *arguments, *options, "-o", certificate], repeat=False)
    counts = {key: answer[key] for key in ("robust", "broken", "misclassified", "undecided")}
    print(name, counts, file=sys.stderr)
    figures = [cost.wall, cost.cpu, cost.megabytes, certificate.stat().st_size / 1e6]
    settled = answer["points"] - answer["undecided"]
    share = f"{checked(certificate).cpu / cost.cpu:.0%}"
    counted = [f"{limit} for all", str(answer["points"]), str(settled)]
    return [name, *counted, *map(figure, figures), share]


def _robust_jobs(folder: Path) -> Iterator[tuple[str, Command, float]]:
    dense = REAL_DATA / "exports" / "fashion-mlp.onnx"
    yield "fashion-mlp, `robust` at 2/255", [dense, *fashion("t10k"), "--eps", "2/255"], 300
    lenet, images = REAL_DATA / "models" / "lenet.onnx", fashion_table(100, folder)
    yield "lenet, `robust` at 2/255", [lenet, images, "--eps", "2/255"], 60


def _rows(pattern: str, longest: float, peer: Nnenum | None, folder: Path) -> Iterator[list[str]]:
    for name, limit in LIMITS.items():
        if row := _row(name, min(limit, longest), pattern, peer, folder):
            print(*row, sep=" | ", file=sys.stderr)
            yield row
    for name, arguments, seconds in _robust_jobs(folder):
        if pattern in name:
            row = _robust(name, arguments, seconds, folder)
            yield row + (["–"] * len(PEER_HEADER) if peer else [])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pattern", nargs="?", default="", help="only names that contain this")
    parser.add_argument("--nnenum", type=Path, help="a checkout of nnenum, to run as the peer")
    parser.add_argument("--python", type=Path, default=sys.executable, help="nnenum's Python")
    parser.add_argument(
        "--time-limit", type=float, default=116, help="seconds for an instance at most"
    )
    options = parser.parse_args()
    peer = Nnenum(options.nnenum, options.python) if options.nnenum else None
    with tempfile.TemporaryDirectory() as folder:
        rows = list(_rows(options.pattern, options.time_limit, peer, Path(folder)))
    print(table(HEADER + (PEER_HEADER if peer else []), rows))


if __name__ == "__main__":
    main()
