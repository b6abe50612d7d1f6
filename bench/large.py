"""Large networks on which the first bounds suffice, beside auto_LiRPA's CROWN."""

import argparse
import gzip
import re
import tempfile
from collections.abc import Iterator
from pathlib import Path

import lirpa
import numpy as np
import torch
from instances import REAL_DATA, fashion_arrays
from measure import figure, table
from ours import answered, checked
from torch import nn

HEADER = ["Network", "Leaves", "Wall s", "CPU s", "MB", "`hullproof-check` CPU s"]
PEER_HEADER = ["CROWN proves it", "CPU s", "MB", "CROWN ÷ ours"]
COMPETITION = {
    "yolo": "TinyYOLO_prop_000034_eps_1_255",
    "deep-resnet": "cifar10_spec_idx_4711_eps_0.00350",
}
Instance = tuple[str, Path, lirpa.Question]


def _read_property(text: str) -> lirpa.Question:
    """A box, and either rivals of a class or outputs that must not all be low."""
    ends = {
        key: np.array([[float(x) for x in re.findall(rf"\({sign} X_\d+ ([^\s)]+)", text)]])
        for key, sign in (("lower", ">="), ("upper", "<="))
    }
    rivals = re.findall(r"\(>= Y_(\d+) Y_(\d+)\)", text)
    lows = re.findall(r"\(<= Y_(\d+) (-?[\d.]+)\)", text)
    forms = np.zeros((1, len(rivals or lows), text.count("(declare-const Y_")))
    for k, (rival, own) in enumerate(rivals):
        forms[0, k, [int(own), int(rival)]] = 1, -1
    for k, (output, _) in enumerate(lows):
        forms[0, k, int(output)] = 1
    offsets = np.array([[-float(level) for _, level in lows] or [0] * len(rivals)])
    return ends | {"forms": forms, "offsets": offsets} | ({"any": np.ones(1)} if lows else {})


def _write_property(question: lirpa.Question, path: Path) -> None:
    (lower,), (upper,), (forms,), (offsets,) = (
        question[key] for key in ("lower", "upper", "forms", "offsets")
    )
    lines = [f"(declare-const X_{j} Real)" for j in range(len(lower))]
    lines += [f"(declare-const Y_{k} Real)" for k in range(forms.shape[1])]
    for j, (least, most) in enumerate(zip(lower, upper, strict=True)):
        lines.append(f"(assert (>= X_{j} {least:.9f})) (assert (<= X_{j} {most:.9f}))")
    sides = [
        f"(<= Y_{form.argmax()} {f'Y_{form.argmin()}' if form.min() < 0 else -offset})"
        for form, offset in zip(forms, offsets, strict=True)
    ]
    lines.append(f"(assert ({'and' if 'any' in question else 'or'} {' '.join(sides)}))")
    path.write_text("\n".join(lines))


def _mnist_example(folder: Path) -> Instance:
    """The network of PyTorch's example, after a short training on Fashion-MNIST."""
    torch.manual_seed(0)
    layers = [nn.Conv2d(1, 32, 3), nn.ReLU(), nn.Conv2d(32, 64, 3), nn.ReLU()]
    model = nn.Sequential(*layers, nn.MaxPool2d(2), nn.Flatten(), nn.Linear(9216, 128))
    model.extend([nn.ReLU(), nn.Linear(128, 10)])
    pixels, labels = fashion_arrays("train", 3200)
    images = torch.tensor(pixels / 255, dtype=torch.float32).reshape(-1, 1, 28, 28)
    optimiser = torch.optim.Adam(model.parameters(), 1e-3)
    for batch, classes in zip(images.split(64), torch.tensor(labels).split(64), strict=True):
        optimiser.zero_grad()
        torch.autograd.backward(nn.functional.cross_entropy(model(batch), classes))
        optimiser.step()
    torch.onnx.export(model, (images[:1],), str(folder / "example.onnx"))
    question = lirpa.robustness(pixels[:1] / 255, [int(model(images[:1]).argmax())], 1 / 255)
    return "PyTorch's MNIST example", folder / "example.onnx", question


def _of_side(side: int, folder: Path) -> Instance:
    """Three convolutions with random weights, and the mean of each channel."""
    torch.manual_seed(0)
    model = nn.Sequential()
    for channels in (3, 8), (8, 8), (8, 10):
        model.extend([nn.Conv2d(*channels, 3, padding=1), nn.ReLU()])
    model.extend([nn.AvgPool2d(side), nn.Flatten(), nn.Linear(10, 10)])
    image = torch.rand(1, 3, side, side)
    torch.onnx.export(model, (image,), str(folder / "sized.onnx"))
    question = lirpa.robustness(image.reshape(1, -1).numpy(), [int(model(image).argmax())], 2 / 255)
    return f"Three convolutions, {side} × {side}", folder / "sized.onnx", question


def _instances(folder: Path) -> Iterator[Instance]:
    for name, stem in COMPETITION.items():
        source = REAL_DATA / "competition" / name
        for packed in source.glob("*.onnx.gz"):
            (folder / "net.onnx").write_bytes(gzip.decompress(packed.read_bytes()))
            text = gzip.decompress((source / f"{stem}.vnnlib.gz").read_bytes()).decode()
            yield name, folder / "net.onnx", _read_property(text)
    yield _mnist_example(folder)
    for side in 22, 71, 224:
        yield _of_side(side, folder)


def _row(instance: Instance, options: argparse.Namespace, folder: Path) -> list[str]:
    name, model, question = instance
    path, certificate = folder / "property.vnnlib", folder / "certificate.json"
    _write_property(question, path)
    answer, cost = answered(["verify", model, path, "--time-limit", "60", "-o", certificate])
    row = [name, str(answer["leaves"]) if answer["verdict"] == "holds" else answer["verdict"]]
    row += map(figure, [cost.wall, cost.cpu, cost.megabytes, checked(certificate).cpu])
    if not options.lirpa:
        return row
    theirs = lirpa.bounded(options, model, question, "CROWN", folder)
    if not theirs:
        return [*row, "fails", "–", "–", "–"]
    figures = theirs["cpu"], theirs["megabytes"], theirs["cpu"] / cost.cpu
    return [*row, "yes" if theirs["proved"] else "no", *map(figure, figures)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pattern", nargs="?", default="", help="only names that contain this")
    lirpa.declare(parser)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        rows = [
            _row(one, options, folder) for one in _instances(folder) if options.pattern in one[0]
        ]
    print(table(HEADER + (PEER_HEADER if options.lirpa else []), rows))


if __name__ == "__main__":
    main()
