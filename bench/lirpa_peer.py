"""auto_LiRPA on a chain of dense layers: lirpa_peer.py MODEL.onnx IMAGES.npz EPS METHOD.

It prints how many images it proves, and the CPU seconds of the bounds alone, as JSON.
"""

import json
import sys
import time
from collections.abc import Iterator

import numpy as np
import onnx
import torch
from auto_LiRPA import BoundedModule, BoundedTensor, PerturbationLpNorm

#: In these models a Sigmoid is the first half of a SiLU, and a Mul the second.
ACTIVATIONS = {
    "Flatten": torch.nn.Flatten,
    "Relu": torch.nn.ReLU,
    "Tanh": torch.nn.Tanh,
    "Gelu": torch.nn.GELU,
    "Sigmoid": torch.nn.Identity,
    "Mul": torch.nn.SiLU,
}


def _layers(path: str) -> Iterator[torch.nn.Module]:
    graph = onnx.load(path).graph
    stored = {own.name: torch.tensor(onnx.numpy_helper.to_array(own)) for own in graph.initializer}
    for node in graph.node:
        if node.op_type in ACTIVATIONS:
            yield ACTIVATIONS[node.op_type]()
            continue
        weight, bias = (stored[name] for name in node.input[1:])
        kind = {"Gemm": torch.nn.Linear, "LayerNormalization": torch.nn.LayerNorm}[node.op_type]
        layer = kind(*reversed(weight.shape))
        layer.load_state_dict({"weight": weight, "bias": bias})
        yield layer


def main() -> None:
    path, images, eps, method = sys.argv[1:]
    torch.set_num_threads(1)
    saved = np.load(images)
    x = torch.tensor(saved["pixels"] / 255, dtype=torch.float32).reshape(-1, 1, 28, 28)
    classes = torch.eye(10)
    leads = torch.stack([classes[k] - classes[torch.arange(10) != k] for k in saved["labels"]])
    model = BoundedModule(torch.nn.Sequential(*_layers(path)).eval(), x)
    box = PerturbationLpNorm(x_L=(x - float(eps)).clamp(0, 1), x_U=(x + float(eps)).clamp(0, 1))
    start = time.process_time()
    least, _ = model.compute_bounds(
        x=(BoundedTensor(x, box),), C=leads, method=method, bound_upper=False
    )
    cpu = time.process_time() - start
    print(json.dumps({"proved": int((least > 0).all(dim=1).sum()), "cpu": cpu}))


if __name__ == "__main__":
    main()
