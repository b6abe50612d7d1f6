"""Small networks for the tests, and the programs that they are checked against."""

import json
import os
import subprocess
from fractions import Fraction
from pathlib import Path

import numpy as np
import onnx
import pytest
from conftest import ROOT, VERDICTS
from onnx import helper, numpy_helper

TRICKY = ROOT / "tests" / "inputs" / "tricky"
FAULTS = ROOT / "tests" / "inputs" / "faults"
ONNXRUNTIME = """
import sys, numpy, onnxruntime
session = onnxruntime.InferenceSession(sys.argv[1])
(entry,) = session.get_inputs()
shape = [length if isinstance(length, int) else 1 for length in entry.shape]
kind = {"tensor(float16)": "f2", "tensor(float)": "f4", "tensor(double)": "f8"}[entry.type]
rows = numpy.load(sys.argv[2]).astype(kind)
outputs = [session.run(None, {entry.name: row.reshape(shape)})[0].ravel() for row in rows]
numpy.save(sys.argv[2], outputs)
"""


def peer_python():
    if "HULLPROOF_PEERS" not in os.environ:
        pytest.skip("HULLPROOF_PEERS names no environment with onnxruntime and highspy")
    return Path(os.environ["HULLPROOF_PEERS"]) / "bin" / "python"


def onnxruntime_outputs(hullproof, model, inputs):
    exchange = hullproof.folder / "onnxruntime.npy"
    np.save(exchange, inputs)
    subprocess.run(
        [peer_python(), "-c", ONNXRUNTIME, model, exchange],
        cwd=hullproof.folder,
        check=True,
    )
    return np.load(exchange)


def node(kind, inputs, output, **attributes):
    return helper.make_node(kind, inputs.split(), output.split(), **attributes)


def model(nodes, constants, shape, dtype="f4", opset=15, outputs="y"):
    """From x to y. Constants that are not arrays already take the model's type."""
    kind = onnx.mapping.NP_TYPE_TO_TENSOR_TYPE[np.dtype(dtype)]
    graph = helper.make_graph(
        nodes,
        "test",
        [helper.make_tensor_value_info("x", kind, shape)],
        [helper.make_tensor_value_info(name, kind, None) for name in outputs.split()],
        [
            numpy_helper.from_array(
                value if isinstance(value, np.ndarray) else np.array(value, dtype), name
            )
            for name, value in constants.items()
        ],
    )
    return helper.make_model(graph, opset_imports=[helper.make_opsetid("", opset)], ir_version=8)


def save(hullproof, proto, name="net.onnx"):
    (hullproof.folder / name).write_bytes(proto.SerializeToString())
    return name


def layer(weights, activation="relu", **more):
    return {
        "weights": np.array(weights, dtype=object).tolist(),
        "activation": activation,
    } | more


def typed_network(hullproof, *layers, **more):
    return hullproof.write("net.json", json.dumps({"layers": layers} | more, default=str))


def exact_outputs(hullproof, network, inputs):
    np.save(hullproof.folder / "inputs.npy", np.array(inputs, dtype=float))
    answer = json.loads(hullproof.run("eval", network, "inputs.npy", "--json").stdout)
    return [[Fraction(value) for value in row] for row in answer["outputs"]]


def vnnlib(hullproof, box, outputs, *conditions):
    """A property of VNN-LIB 1.0. The box has the two ends of each input."""
    names = [*(f"X_{j}" for j in range(len(box))), *(f"Y_{k}" for k in range(outputs))]
    lines = [f"(declare-const {name} Real)" for name in names]
    for j, (least, most) in enumerate(box):
        lines += [f"(assert (>= X_{j} {least}))", f"(assert (<= X_{j} {most}))"]
    lines += [f"(assert {condition})" for condition in conditions]
    return hullproof.write("property.vnnlib", "\n".join(lines))


def pair_of_files(name):
    return VERDICTS / f"{name}.onnx", VERDICTS / f"{name}.vnnlib"


def bounds(fields):
    return Fraction(fields["lower"]), Fraction(fields["upper"])
