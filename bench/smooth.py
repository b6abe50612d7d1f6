"""`robust` on models with curves, beside auto_LiRPA: 100 test images of Fashion-MNIST at 2/255."""

import argparse
import tempfile
from pathlib import Path

import lirpa
from instances import REAL_DATA, fashion_arrays, fashion_table
from measure import Command, figure, table
from ours import answered

HEADER = ["Model", "Proved", "Undecided", "Wall s", "CPU s"]
PEER_HEADER = ["CROWN proves", "CPU s", "α-CROWN proves", "CPU s", "α-CROWN ÷ ours"]
MODELS = ["tanh-mlp", "gelu-mlp", "silu-mlp", "layer-norm-mlp"]
COUNT = 100


def _row(name: str, options: argparse.Namespace, folder: Path) -> list[str]:
    pixels, labels = fashion_arrays("t10k", COUNT)
    model = REAL_DATA / "models" / f"{name}.onnx"
    question = ["--divide", "255", "--eps", "2/255", "--range", "0,1", "--time-limit", "20"]
    files: Command = [model, fashion_table(COUNT, folder), "-o", folder / "certificate.json"]
    answer, cost = answered(["robust", *files, *question])
    row = [name, str(answer["robust"]), str(answer["undecided"])]
    row += map(figure, [cost.wall, cost.cpu])
    if options.lirpa:
        boxes = lirpa.robustness(pixels / 255, labels, 2 / 255)
        for method in "CROWN", "alpha-CROWN":
            theirs = lirpa.bounded(options, model, boxes, method, folder)
            row += [str(theirs["proved"]), figure(theirs["cpu"])] if theirs else ["fails", "–"]
        row.append(figure(theirs["cpu"] / cost.cpu) if theirs else "–")
    return row


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    lirpa.declare(parser)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        rows = [_row(name, options, Path(folder)) for name in MODELS]
    print(table(HEADER + (PEER_HEADER if options.lirpa else []), rows))


if __name__ == "__main__":
    main()
