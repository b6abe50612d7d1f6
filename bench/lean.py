"""The time of hullproof-check-lean, beside that of hullproof-check on the same certificates."""

import argparse
import csv
import json
import math
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from instances import REAL_DATA, ROOT, fashion
from measure import BIN, Command, Run, figure, run, table

HEADER = [
    "Certificates",
    "Count",
    "Wall s, in all",
    "Longest wall s",
    "MB",
    "CPU ÷ C++, median",
    "CPU ÷ C++, worst",
]
CERTIFICATE = "certificate.json"
#: The least CPU time that is measured.
TICK = 0.01


def _write(arguments: Command, folder: Path) -> bool:
    command = [BIN / "hullproof", *arguments, "-o", folder / CERTIFICATE]
    return subprocess.run(command, capture_output=True, check=False).returncode == 0


def _cases(folder: Path) -> Iterator[str]:
    for readme in sorted((ROOT / "cases").glob("*/README.md")):
        shutil.copytree(readme.parent, folder, dirs_exist_ok=True)
        for command in re.findall(r"^\$ (.*hullproof (?!report).*)", readme.read_text(), re.M):
            subprocess.run(
                f"{command.removesuffix(f' -o {CERTIFICATE}')} -o {CERTIFICATE}",
                shell=True,
                cwd=folder,
                env=os.environ | {"PATH": f"{BIN}:{os.environ['PATH']}"},
                capture_output=True,
                check=False,
            )
            if (folder / CERTIFICATE).exists():
                yield f"{readme.parent.name}: {command}"


def _orthogonal(folder: Path) -> Iterator[str]:
    source = REAL_DATA / "points"
    for name, facts in json.loads((source / "expected.json").read_text()).items():
        if facts["points"] < 2000:
            _write(["prove", source / name, *facts["options"], "--orthogonal"], folder)
            yield name


def _proofs(source: Path, folder: Path, most: int | None) -> Iterator[str]:
    """Of the instances that hold, evenly spaced. One that takes over 20 s to prove is left out."""
    entries = csv.DictReader((source / "expected.csv").read_text().splitlines())
    held = [entry for entry in entries if entry["verdict"] == "unsat"]
    count = min(most or len(held), len(held))
    for entry in (held[(2 * k + 1) * len(held) // (2 * count)] for k in range(count)):
        files = source / entry["network"], source / entry["property"]
        if _write(["verify", *files, "--time-limit", "20"], folder):
            yield f"{entry['network']} {entry['property']}"


def _fashion(folder: Path) -> Iterator[str]:
    _write(["separate", *fashion("train")], folder)
    yield "Fashion train"


def _check(program: str, certificate: Path, limit: float) -> Run:
    cost = run([BIN / program, certificate], limit, repeat=False)
    if not cost.timed_out and not cost.output.endswith("VERIFIED\n"):
        raise RuntimeError(cost.output)
    return cost


def _row(name: str, certificates: Iterator[str], folder: Path, limit: float) -> list[str]:
    certificate, proved, fast = folder / CERTIFICATE, [], []
    for label in certificates:
        fast.append(_check("hullproof-check", certificate, limit))
        proved.append(cost := _check("hullproof-check-lean", certificate, limit))
        certificate.unlink()
        print(f"{name} {label}: {cost.cpu:.2f} s, C++ {fast[-1].cpu:.2f} s", file=sys.stderr)
    if not proved:
        return []
    walls = [each.wall for each in proved]
    ratios = [
        max(own.cpu, TICK) / max(other.cpu, TICK)
        for own, other in zip(proved, fast, strict=True)
        if not own.timed_out
    ] or [math.inf]
    stopped = sum(each.timed_out for each in proved)
    return [
        name,
        f"{len(proved)} ({stopped} stopped)" if stopped else str(len(proved)),
        *map(figure, [sum(walls), max(walls), max(each.megabytes for each in proved)]),
        *map(figure, [statistics.median(ratios), max(ratios)]),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pattern", nargs="?", default="", help="only the names that match this")
    parser.add_argument("--proofs", type=int, default=3, help="of each benchmark but ACAS Xu")
    parser.add_argument("--time-limit", type=float, default=600, help="seconds for a check at most")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        groups = {"`cases/`": _cases(folder), "Fashion train, all 45 pairs": _fashion(folder)}
        if REAL_DATA.is_dir():
            groups["`prove --orthogonal`, under 2,000 rows"] = _orthogonal(folder)
            for kind in "properties", "competition":
                for listed in sorted((REAL_DATA / kind).glob("*/expected.csv")):
                    most = None if listed.parent.name == "acasxu" else options.proofs
                    groups[f"`{listed.parent.name}`"] = _proofs(listed.parent, folder, most)
        rows = [
            _row(title, certificates, folder, options.time_limit)
            for title, certificates in groups.items()
            if re.search(options.pattern, title)
        ]
    print(table(HEADER, [row for row in rows if row]))


if __name__ == "__main__":
    main()
