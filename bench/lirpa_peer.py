"""auto_LiRPA on an ONNX model: lirpa_peer.py MODEL.onnx QUESTION.npz METHOD.

The question has boxes, `lower` and `upper`, and for each some `forms` on the outputs with their
`offsets`. It prints, as JSON, the CPU seconds of the bounds alone, and the number of boxes on which
all forms are proved positive, or with `any` one of them. The method `Jacobian` gives instead the
`median` of the bounds on the Lipschitz constant in the max norm.
"""

import json
import sys
import time
from typing import Any

import numpy as np
import onnx
import torch
from auto_LiRPA import BoundedModule, BoundedTensor, PerturbationLpNorm
from auto_LiRPA.jacobian import JacobianOP
from auto_LiRPA.operators.gelu import GELU
from torch import nn

FUNCTIONS: dict[str, Any] = {
    "Add": torch.add,
    "Mul": torch.mul,
    "Relu": torch.relu,
    "Tanh": torch.tanh,
    "Sigmoid": torch.sigmoid,
    "Gelu": GELU(),
    # In these models a Reshape flattens, and a Pad adds nothing.
    "Flatten": lambda x: x.flatten(1),
    "Reshape": lambda x: x.flatten(1),
    "Pad": lambda x: x,
}


def _module(node: onnx.NodeProto, stored: list[torch.Tensor]) -> nn.Module:
    own = {one.name: onnx.helper.get_attribute_value(one) for one in node.attribute}
    if node.op_type.endswith("Pool"):
        kind = nn.MaxPool2d if node.op_type == "MaxPool" else nn.AvgPool2d
        return kind(own["kernel_shape"][0], own["strides"][0])
    shape = stored[0].shape
    layer: nn.Module
    if node.op_type == "Conv":
        sizes = shape[1], shape[0], shape[2], own["strides"][0], own["pads"][0]
        layer = nn.Conv2d(*sizes, bias=len(stored) > 1)
    else:
        layer = nn.Linear(shape[1], shape[0]) if node.op_type == "Gemm" else nn.LayerNorm(shape[0])
    layer.load_state_dict(dict(zip(["weight", "bias"], stored, strict=False)))
    return layer


class Model(nn.Module):
    def __init__(self, graph: onnx.GraphProto) -> None:
        super().__init__()
        stored = {one.name: onnx.numpy_helper.to_array(one) for one in graph.initializer}
        self.nodes = [node for node in graph.node if node.op_type != "Constant"]
        self.layers = nn.ModuleDict()
        for k, node in enumerate(self.nodes):
            if node.op_type not in FUNCTIONS:
                weights = [torch.tensor(stored[name]) for name in node.input[1:]]
                self.layers[str(k)] = _module(node, weights)

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        values = {self.nodes[0].input[0]: x}
        for k, node in enumerate(self.nodes):
            step = FUNCTIONS.get(node.op_type) or self.layers[str(k)]
            x = step(*(values[name] for name in node.input if name in values))
            values[node.output[0]] = x
        return x


class Jacobian(nn.Module):
    def __init__(self, model: nn.Module) -> None:
        super().__init__()
        self.model = model

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        return JacobianOP.apply(self.model(x), x)


def _lipschitz(model: nn.Module, lower: torch.Tensor, upper: torch.Tensor) -> dict[str, float]:
    bounded, constants = BoundedModule(Jacobian(model), lower[:1]), []
    start = time.process_time()
    for least, most in zip(lower[:, None], upper[:, None], strict=True):
        box = BoundedTensor((least + most) / 2, PerturbationLpNorm(x_L=least, x_U=most))
        below, above = bounded.compute_jacobian_bounds(box, optimize=False)
        constants.append(torch.maximum(-below, above).flatten(2).sum(2).max().item())
    return {"median": float(np.median(constants)), "cpu": time.process_time() - start}


def main() -> None:
    path, question, method = sys.argv[1:]
    torch.set_num_threads(1)
    graph, saved = onnx.load(path).graph, np.load(question)
    shape = [-1, *(one.dim_value for one in graph.input[0].type.tensor_type.shape.dim[1:])]
    lower, upper, forms, offsets = (
        torch.tensor(saved[key], dtype=torch.float32)
        for key in ("lower", "upper", "forms", "offsets")
    )
    lower, upper = lower.reshape(shape), upper.reshape(shape)
    if method == "Jacobian":
        print(json.dumps(_lipschitz(Model(graph).eval(), lower, upper)))
        return
    model = BoundedModule(Model(graph).eval(), lower)
    box = BoundedTensor((lower + upper) / 2, PerturbationLpNorm(x_L=lower, x_U=upper))
    start = time.process_time()
    with torch.set_grad_enabled(method != "CROWN"):
        least, _ = model.compute_bounds(x=(box,), C=forms, method=method, bound_upper=False)
    cpu = time.process_time() - start
    positive = least + offsets > 0
    proved = positive.any(dim=1) if "any" in saved else positive.all(dim=1)
    print(json.dumps({"proved": int(proved.sum()), "cpu": cpu}))


if __name__ == "__main__":
    main()
