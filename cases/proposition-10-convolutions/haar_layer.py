"""Prints a bidirectional convolution on 8 × 8 pixels, in ONNX: haar_layer.py blocks|wrap|constant.

With `blocks` its windows do not overlap. The others name how a row and a column are padded on.
"""

import sys

import numpy as np
from onnx import TensorProto, helper, numpy_helper

mode = sys.argv[1]
stride, pad = (2, 0) if mode == "blocks" else (1, 1)
signs = np.array([[1, 1, 1, 1], [1, -1, 1, -1], [1, 1, -1, -1], [1, -1, -1, 1]], "f4")
constants = {
    "pads": np.array([0, 0, pad, pad, 0, 0, 0, 0]),
    "kernel": signs.reshape(4, 1, 2, 2) * stride / 4,
    "bias": np.array([-1, 0, 0.25, 0.5], "f4"),
}
nodes = [
    helper.make_node("Pad", ["x", "pads"], ["padded"], mode=mode if pad else "constant"),
    helper.make_node("Conv", ["padded", "kernel", "bias"], ["t"], "haar", strides=[stride] * 2),
    helper.make_node("Neg", ["t"], ["minus"]),
    helper.make_node("Concat", ["t", "minus"], ["both"], axis=1),
    helper.make_node("Relu", ["both"], ["z"]),
]
graph = helper.make_graph(
    nodes,
    "layer",
    [helper.make_tensor_value_info("x", TensorProto.FLOAT, [1, 1, 8, 8])],
    [helper.make_tensor_value_info("z", TensorProto.FLOAT, None)],
    [numpy_helper.from_array(values, name) for name, values in constants.items()],
)
model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 19)], ir_version=9)
sys.stdout.buffer.write(model.SerializeToString())
