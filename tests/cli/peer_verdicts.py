"""Random small models, properties near the truth, and onnxruntime as the judge of each verdict.

It runs in the Python that has onnxruntime, in an empty folder: peer_verdicts.py HULLPROOF COUNT.
It prints how often each verdict came, and fails on the first that onnxruntime contradicts.
"""

import json
import subprocess
import sys
from collections import Counter
from decimal import Decimal
from fractions import Fraction
from itertools import product
from pathlib import Path

import numpy as np
import onnxruntime
from onnx import helper, numpy_helper

LAYOUTS = [[4], [1, 4], ["n", 4], [3, 4], [4, "n"], [1, 1, 2, 2], ["n", 2, 1, 2]]
STEPS = ["Relu", "LeakyRelu", "Clip", "Div", "BatchNormalization", "Cast", "Abs"]
ENDINGS = ["", "Softmax", "LogSoftmax", "Sigmoid", "one Sigmoid", "scores first", "label first"]
TYPES = ["f4", "f4", "f8", "f4", "f2"]
#: Two inputs vary, over floats that every type holds.
GRID = [(a, b, 0.25, -0.5) for a, b in product(np.linspace(0, 1, 17), repeat=2)]


def onnx_type(dtype):
    return helper.np_dtype_to_tensor_dtype(np.dtype(dtype))


class Model:
    def __init__(self, seed):
        self.random = np.random.default_rng(seed)
        self.shape = LAYOUTS[seed % len(LAYOUTS)]
        self.ending = ENDINGS[seed // 3 % len(ENDINGS)]
        self.dtype = TYPES[seed % len(TYPES)]
        self.types = {self.dtype}
        self.nodes, self.constants, self.value = [], {}, "x"
        if self.shape == [4, "n"]:
            self.add("Transpose")
        self.add("Reshape", np.array([-1, 4]))
        width = 4
        for step in self.random.choice(STEPS, 3):
            self.add("MatMul", self.numbers(width, 3))
            self.add("Add", self.numbers(3))
            self.add_step(step)
            width = 3
        self.width = 1 if self.ending == "one Sigmoid" else 2
        self.add("MatMul", self.numbers(width, self.width))
        self.add("Add", np.zeros(self.width, self.dtype))
        self.bias, self.scores = self.nodes[-1].input[1], self.value
        self.outputs = self.add_ending()

    def numbers(self, *shape):
        return self.random.normal(size=shape).astype(self.dtype)

    def add(self, kind, *constants, **attributes):
        names = [f"c{len(self.constants) + k}" for k in range(len(constants))]
        self.constants |= dict(zip(names, constants, strict=True))
        result = f"v{len(self.nodes)}"
        self.nodes.append(helper.make_node(kind, [self.value, *names], [result], **attributes))
        self.value = result
        return result

    def add_step(self, step):
        if step == "Cast":
            narrower = "f4" if self.dtype == "f8" else "f2"
            self.types.add(narrower)
            self.add("Cast", to=onnx_type(narrower))
            self.add("Cast", to=onnx_type(self.dtype))
        elif step == "BatchNormalization":
            self.add(step, *(self.numbers(3) for _ in range(3)), abs(self.numbers(3)) + 1)
        elif step == "Clip":
            self.add(step, np.array(-0.5, self.dtype), np.array(1.5, self.dtype))
        elif step == "Div":
            self.add(step, abs(self.numbers(3)) + 1)
        else:
            # onnxruntime has no LeakyRelu for doubles.
            self.add("Relu" if step == "LeakyRelu" and self.dtype == "f8" else step)

    def add_ending(self):
        if self.ending == "scores first":
            return [self.scores, self.add("Softmax")]
        if self.ending == "label first":
            probabilities = self.add("Softmax")
            return [self.add("ArgMax", axis=1), probabilities]
        return [self.add(self.ending.split()[-1]) if self.ending else self.scores]

    def bytes(self, outputs):
        kinds = {name: onnx_type(self.dtype) for name in outputs}
        if self.ending == "label first" and len(outputs) == 2:
            kinds[outputs[0]] = onnx_type("i8")
        graph = helper.make_graph(
            self.nodes,
            "random",
            [helper.make_tensor_value_info("x", onnx_type(self.dtype), self.shape)],
            [helper.make_tensor_value_info(name, kind, None) for name, kind in kinds.items()],
            [numpy_helper.from_array(value, name) for name, value in self.constants.items()],
        )
        opsets = [helper.make_opsetid("", 17)]
        return helper.make_model(graph, opset_imports=opsets, ir_version=8).SerializeToString()

    def run(self, points, output):
        session = onnxruntime.InferenceSession(self.bytes([output]))
        shape = [1 if length == "n" else length for length in self.shape]
        rows = (np.resize(np.array(x, self.dtype), shape) for x in points)
        return np.array([session.run(None, {"x": row})[0][0] for row in rows], dtype=float)


class Trial:
    """The property forbids a level of 0 or more, and the level's largest value is near 0."""

    def __init__(self, seed):
        self.model = model = Model(seed)
        self.output = model.outputs[model.ending == "label first"]
        self.tolerance = {"f2": 0.1, "f4": 1e-4, "f8": 1e-9}[min(model.types)]
        scores = model.run(GRID, model.scores)
        lead = scores[:, 0] - (scores[:, 1] if model.width == 2 else 0)
        gap = model.random.choice([0.3, 1e-2, 1e-5, 0, -1e-7, -1e-3])
        model.constants[model.bias][0] = -lead.max() - gap
        # A curve saturates where all scores are large.
        if model.width == 2 and model.random.random() < 0.3:
            model.constants[model.bias] += 20

    def levels(self, points):
        y = self.model.run(points, self.output)
        return y[:, 0] - (y[:, 1] if self.model.width == 2 else 0.5), y

    def write(self):
        Path("net.onnx").write_bytes(self.model.bytes(self.model.outputs))
        lines = [f"(declare-const X_{j} Real)" for j in range(4)]
        lines += [f"(declare-const Y_{k} Real)" for k in range(self.model.width)]
        for j, (least, most) in enumerate(zip(GRID[0], GRID[-1], strict=True)):
            lines += [f"(assert (>= X_{j} {Decimal(least)}))", f"(assert (<= X_{j} {most}))"]
        lines.append(f"(assert (>= Y_0 {'Y_1' if self.model.width == 2 else 0.5}))")
        Path("net.vnnlib").write_text("\n".join(lines))

    def judge(self, answer, precision):
        if answer["verdict"] == "holds":
            worst = self.levels(GRID)[0].max()
            assert worst < (self.tolerance if precision == "real" else 0), worst
        if answer["verdict"] == "violated":
            found = answer["counterexample"]
            x, y = ([float(Fraction(v)) for v in found[key]] for key in ("input", "output"))
            assert all(a <= v <= b for a, v, b in zip(GRID[0], x, GRID[-1], strict=True))
            (level,), (outputs,) = self.levels([x])
            assert level > -self.tolerance, level
            assert np.allclose(y, outputs, rtol=self.tolerance, atol=self.tolerance), (y, outputs)


def main(program, count):
    onnxruntime.set_default_logger_severity(4)
    counts = Counter()
    for seed in range(int(count)):
        trial = Trial(seed)
        trial.write()
        for precision in ("real", "float32", "float64"):
            command = [program, "verify", "net.onnx", "net.vnnlib", "--precision", precision]
            result = subprocess.run([*command, "--json"], capture_output=True, check=False)
            try:
                assert result.returncode in (0, 3), result.stderr
                answer = json.loads(result.stdout)
                trial.judge(answer, precision)
                if precision == "real" and answer["verdict"] == "undecided":
                    # An exact tie behind irrational weights is the one thing that stays open.
                    assert b"BatchNormalization" in Path("net.onnx").read_bytes()
            except AssertionError as error:
                error.add_note(f"seed {seed}, --precision {precision}")
                raise
            counts[f"{answer['verdict']} in {'reals' if precision == 'real' else 'floats'}"] += 1
    print(json.dumps(counts))


if __name__ == "__main__":
    main(*sys.argv[1:])
