"""Writes the tests' small inputs into a folder, as a first corpus: seeds.py HARNESS FOLDER."""

import io
import json
import sys
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path

import numpy as np

ROOT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(ROOT / "tests" / "cli"))


def files(pattern: str) -> Iterator[bytes]:
    return (path.read_bytes() for path in sorted(ROOT.glob(pattern)))


def certificate() -> Iterator[bytes]:
    for sample in import_module("test_checker_mutations").EVERY_SAMPLE.values():
        yield json.dumps(sample).encode()


def points() -> Iterator[bytes]:
    yield from files("tests/inputs/*points/*")
    yield b"\0\0\x0b\x02\0\0\0\x02\0\0\0\x02" + bytes(range(8))
    for dtype in ("<f2", ">f8", "<i4", "u1", "<U2"):
        stream = io.BytesIO()
        np.save(stream, np.arange(6).reshape(2, 3).T.astype(dtype))
        yield stream.getvalue()


def network() -> Iterator[bytes]:
    tests = import_module("test_network_files")
    yield from (graph.SerializeToString() for graph in tests.GRAPHS.values())
    yield tests.NNET.encode()
    yield from files("tests/inputs/tricky/*.onnx")
    yield from files("cases/*/*.json")


def properties() -> Iterator[bytes]:
    tests = import_module("test_vnnlib")
    yield from (text.encode() for text, _ in tests.READINGS)


def answers() -> Iterator[bytes]:
    yield b"# note\na separable 1 -2.5e3 1/3\nb.csv,overlapping\nc undecided\n"
    yield b"network,property,timeout\na/n.onnx,p.vnnlib,60\nb/n.onnx;m.onnx,p.vnnlib.gz,sat,1.5\n"
    yield b""""[('f', 'a.onnx'), ('g', 'b.onnx')]",p.vnnlib,unsat\n"""
    yield b"sat\n((X_0 0.5)\n (X_1 (- 1e-3))\n (Y_0 1))\n"
    yield b"sat\nX real [1,2]\n0.5\n-1\nY real []\n2\n"


if __name__ == "__main__":
    harness, folder = sys.argv[1], Path(sys.argv[2])
    folder.mkdir(parents=True, exist_ok=True)
    sources = {each.__name__: each for each in (certificate, points, network, answers)}
    sources["property"] = properties
    for number, seed in enumerate(sources[harness]()):
        (folder / f"seed-{number}").write_bytes(seed)
