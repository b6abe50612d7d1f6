"""`robust` on models with curves, beside auto_LiRPA: 100 test images of Fashion-MNIST at 2/255."""

import argparse
import gzip
import json
import sys
import tempfile
from pathlib import Path

import numpy as np
from instances import REAL_DATA, fashion
from measure import Command, figure, run, table
from ours import LIMIT, answered

HEADER = ["Model", "Proved", "Undecided", "Wall s", "CPU s"]
PEER_HEADER = ["CROWN proves", "CPU s", "α-CROWN proves", "CPU s", "α-CROWN ÷ ours"]
MODELS = ["tanh-mlp", "gelu-mlp", "silu-mlp", "layer-norm-mlp"]
COUNT = 100


def _write_images(folder: Path) -> None:
    images, _, names = fashion("t10k")
    pixels = np.frombuffer(gzip.decompress(Path(images).read_bytes()), np.uint8, COUNT * 784, 16)
    labels = np.frombuffer(gzip.decompress(Path(names).read_bytes()), np.uint8, COUNT, 8)
    np.savez(folder / "images.npz", pixels=pixels, labels=labels.astype(int))
    np.savetxt(
        folder / "images.csv", np.column_stack([pixels.reshape(COUNT, -1), labels]), "%d", ","
    )


def _peer(options: argparse.Namespace, model: Path, method: str, folder: Path) -> dict[str, float]:
    """Empty if it fails."""
    script = Path(__file__).with_name("lirpa_peer.py")
    settings = [f"PYTHONPATH={options.lirpa}", "OMP_NUM_THREADS=1", "PYTHONWARNINGS=ignore"]
    arguments: Command = [script, model, folder / "images.npz", str(2 / 255), method]
    output = run(["env", *settings, options.python, *arguments], LIMIT, repeat=False).output
    print(model.name, method, output.strip().rpartition("\n")[2], file=sys.stderr)
    return next((json.loads(line) for line in output.splitlines() if line.startswith("{")), {})


def _row(name: str, options: argparse.Namespace, folder: Path) -> list[str]:
    model = REAL_DATA / "models" / f"{name}.onnx"
    question = ["--divide", "255", "--eps", "2/255", "--range", "0,1", "--time-limit", "20"]
    files: Command = [model, folder / "images.csv", "-o", folder / "certificate.json"]
    answer, cost = answered(["robust", *files, *question])
    row = [name, str(answer["robust"]), str(answer["undecided"])]
    row += map(figure, [cost.wall, cost.cpu])
    if options.lirpa:
        for method in "CROWN", "alpha-CROWN":
            theirs = _peer(options, model, method, folder)
            row += [str(theirs["proved"]), figure(theirs["cpu"])] if theirs else ["fails", "–"]
        row.append(figure(theirs["cpu"] / cost.cpu) if theirs else "–")
    return row


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lirpa", type=Path, help="a checkout of auto_LiRPA, to run as the peer")
    parser.add_argument("--python", type=Path, default=sys.executable, help="auto_LiRPA's Python")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        _write_images(Path(folder))
        rows = [_row(name, options, Path(folder)) for name in MODELS]
    print(table(HEADER + (PEER_HEADER if options.lirpa else []), rows))


if __name__ == "__main__":
    main()
