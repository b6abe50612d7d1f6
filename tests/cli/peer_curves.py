"""Random graphs of curves, jumps, products and quantised nodes. It runs in the peers' environment.

peer_curves.py FOLDER values COUNT             writes models, inputs and onnxruntime's outputs
peer_curves.py FOLDER verdicts COUNT HULLPROOF prints how often each verdict came, and fails on the
                                               first that onnxruntime contradicts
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
from onnx import TensorProto
from peer_models import RandomGraph, outputs_of, write

PLAIN = """Sigmoid Tanh Softplus Erf Sin Cos Elu Selu Celu HardSwish HardSigmoid Mish Softsign Sign
Floor Ceil Round ThresholdedRelu Shrink""".split()  # noqa: SIM905
OTHERS = """Exp Sinh Cosh Tan Log Sqrt Reciprocal Pow logistic Gelu silu erf-gelu product
quotient attention Softmax LogSoftmax LayerNormalization InstanceNormalization GroupNormalization
LpNormalization ReduceL1 ReduceL2 ReduceLogSumExp ReduceSumSquare ReduceProd CumSum Where logic
ArgMax Mod Cast QuantizeLinear DynamicQuantizeLinear QLinearMatMul QLinearConv QLinearAdd QGemm
Resize Einsum DepthToSpace ScatterND Conv3d""".split()  # noqa: SIM905
KINDS = PLAIN + OTHERS
COMPARISONS = "Less", "LessOrEqual", "Greater", "GreaterOrEqual"


class CurvedGraph(RandomGraph):
    opsets = ("", 21), ("com.microsoft", 1)

    def kinds(self, seed):
        """A linear step between two others keeps a value from lying on a jump."""
        return KINDS[seed % len(KINDS)], "MatMul", self.pick(*KINDS), self.pick("MatMul", "Relu")

    def number(self, value, dtype="f4"):
        return self.constant(np.array(value, dtype))

    def levels(self):
        """A scale and a zero point."""
        return self.number(self.rng.uniform(0.01, 0.05)), self.number(self.pick(100, 128), "u1")

    def quantised(self, x):
        levels = self.levels()
        return self.add("QuantizeLinear", x, *levels), *levels

    def weights(self, *shape, scales=()):
        """Of 7 bits, since some processors saturate the sum of two products of 8."""
        values = self.number(self.rng.integers(-63, 64, shape), "i1")
        return (
            values,
            self.number(self.rng.uniform(0.005, 0.02, scales)),
            self.number(np.zeros(scales), "i1"),
        )

    def quantised_step(self, kind, x, shape):
        levels, own = self.levels(), {"domain": "com.microsoft"}
        if kind == "QuantizeLinear":
            q, *levels = self.quantised(x)
        elif kind == "DynamicQuantizeLinear":
            q, scale, zero = self.add_all(kind, x, outputs=3)
            sums = self.add("MatMulInteger", q, self.weights(shape[-1], 3)[0], zero)
            scale = self.add("Mul", scale, self.number(0.01))
            return self.add("Mul", self.add("Cast", sums, to=TensorProto.FLOAT), scale)
        elif kind == "QLinearMatMul":
            q = self.add(kind, *self.quantised(x), *self.weights(shape[-1], 3), *levels)
        elif kind == "QLinearConv":
            if len(shape) == 2:
                raise ValueError("onnxruntime crashes on a convolution without an axis")
            kernel = self.weights(2, shape[1], *[2] * (len(shape) - 2), scales=2)
            q = self.add(kind, *self.quantised(x), *kernel, *levels, self.number([300, -70], "i4"))
        elif kind == "QLinearAdd":
            other = self.quantised(self.add("Tanh", x))
            q = self.add(self.pick(kind, "QLinearMul"), *self.quantised(x), *other, *levels, **own)
        else:
            matrix = self.weights(3, int(np.prod(shape)), scales=3)
            rows, bias = self.quantised(self.add("Flatten", x)), self.number([9, -400, 0], "i4")
            q = self.add(kind, *rows, *matrix, bias, *levels, transB=1, **own)
        return self.add("DequantizeLinear", q, *levels)

    def attention(self, x, shape):
        rank, rows = len(shape), shape[-2]
        q, k, v = (self.add("MatMul", x, self.floats(shape[-1], 2)) for _ in range(3))
        turned = self.add("Transpose", k, perm=[*range(rank - 2), rank - 1, rank - 2])
        mask = np.triu(np.full((rows, rows), self.pick(0, -1e4, -1e9, -3e38, -np.inf)), 1)
        scores = self.add("Add", self.add("MatMul", q, turned), self.number(mask))
        return self.add("MatMul", self.add("Softmax", scores), v)

    def linear_step(self, kind, x, shape):
        if kind == "Resize":
            sizes = [*shape[:2], *(self.pick(2, 2 * length) for length in shape[2:])]
            mode = self.pick("nearest", "linear", "cubic")
            rule = self.pick("half_pixel", "align_corners", "asymmetric")
            if mode == "nearest":
                sizes[2:], rule = [2 * length for length in shape[2:]], "asymmetric"
            return self.add(
                kind, x, "", "", self.whole(sizes), mode=mode, coordinate_transformation_mode=rule
            )
        if kind == "Einsum":
            if self.pick(0, 1):
                return self.add(kind, x, self.floats(3, shape[-1]), equation="...i,ji->...j")
            return self.add(kind, x, self.add("Relu", x), equation="...ij,...kj->...ik")
        if kind == "DepthToSpace":
            images = self.add("Reshape", x, self.whole([1, 1, -1, shape[-1]]))
            deep = self.add("Conv", images, self.floats(8, 1, 1, shape[-1] - 1))
            return self.add(kind, deep, blocksize=2, mode=self.pick("DCR", "CRD"))
        if kind == "ScatterND":
            updates = self.add("Neg", self.add("Gather", x, self.whole(0), axis=1))
            return self.add(kind, x, self.whole([[0, shape[1] - 1]]), updates)
        cube = self.add(
            "Reshape",
            self.add("Concat", x, self.add("Abs", x), axis=1),
            self.whole([1, 1, 2, -1, shape[-1]]),
        )
        sums = self.add("Conv", cube, self.floats(2, 1, 2, 2, 2), pads=[0, 1, 0, 0, 0, 1])
        return self.add("Reshape", sums, self.whole([1, 2, -1]))

    def jump(self, kind, x, shape, axis):
        other = self.add("MatMul", x, self.floats(shape[-1], shape[-1]))
        if kind == "Mod":
            return self.add(kind, other, self.number(0.7), fmod=1)
        if kind == "Where":
            return self.add(kind, self.add(self.pick(*COMPARISONS), x, other), x, self.floats())
        if kind == "logic":
            tests = (self.add(self.pick(*COMPARISONS), own, self.floats()) for own in (x, other))
            whole = self.add("Not", self.add(self.pick("And", "Or", "Xor"), *tests))
        elif kind == "Cast":
            whole = self.add(kind, other, to=self.pick(TensorProto.INT32, TensorProto.INT64))
        else:
            last = self.pick(0, 1)
            whole = self.add(self.pick(kind, "ArgMin"), other, axis=axis, select_last_index=last)
        return self.add("Cast", whole, to=TensorProto.FLOAT)

    def step(self, kind, x, shape):
        axis = self.pick(*(k for k in range(1 - len(shape), len(shape)) if shape[k] > 1))
        if kind.startswith("Q") or kind == "DynamicQuantizeLinear":
            return self.quantised_step(kind, x, shape)
        if kind in ("Resize", "Einsum", "DepthToSpace", "ScatterND", "Conv3d"):
            return self.linear_step(kind, x, shape)
        if kind in ("Mod", "Where", "logic", "Cast", "ArgMax"):
            return self.jump(kind, x, shape, axis)
        if kind == "attention":
            return self.attention(x, shape)
        if kind in ("Exp", "Sinh", "Cosh", "Tan"):
            return self.add(kind, self.add("Clip", x, self.number(-1.25), self.number(1.25)))
        if kind in ("Log", "Sqrt", "Reciprocal", "Pow", "quotient"):
            positive = self.add("Add", self.add("Abs", x), self.number(0.5))
            if kind == "quotient":
                return self.add("Div", x, positive)
            exponents = [self.number(self.pick(2, 3, 5, -2, 1.5, 0.3))] if kind == "Pow" else []
            return self.add(kind, positive, *exponents)
        if kind == "Gelu":
            return self.add(kind, x, approximate=self.pick("none", "tanh"))
        if kind == "logistic":
            powers = self.add("Exp", self.add("Neg", x))
            return self.add("Div", self.number(2), self.add("Add", self.number(1), powers))
        if kind == "silu":
            return self.add("Mul", x, self.add("Sigmoid", x))
        if kind == "erf-gelu":
            gate = self.add("Erf", self.add("Div", x, self.number(np.sqrt(2))))
            return self.add(
                "Mul", self.add("Mul", x, self.add("Add", gate, self.number(1))), self.number(0.5)
            )
        if kind == "product":
            return self.add(
                "Mul", x, self.add("MatMul", x, self.floats(shape[-1], self.pick(1, shape[-1])))
            )
        if kind in ("Softmax", "LogSoftmax"):
            return self.add(kind, x, axis=axis)
        if kind == "LpNormalization":
            return self.add(kind, x, axis=axis, p=self.pick(1, 2))
        if kind == "LayerNormalization":
            lists = (self.floats(*shape[axis:]) for _ in range(2))
            return self.add(kind, x, *lists, axis=axis, epsilon=0.01)
        if kind in ("InstanceNormalization", "GroupNormalization"):
            groups = {"num_groups": self.pick(1, shape[1])} if kind[0] == "G" else {}
            return self.add(
                kind, x, self.floats(shape[1]), self.floats(shape[1]), epsilon=0.01, **groups
            )
        if kind == "CumSum":
            flags = {"exclusive": self.pick(0, 1), "reverse": self.pick(0, 1)}
            return self.add(kind, x, self.whole(axis), **flags)
        if kind in ("Elu", "Celu", "ThresholdedRelu", "HardSigmoid"):
            return self.add(kind, x, alpha=self.pick(1.0, 0.3))
        return super().step(kind, x, shape)


def graphs(count):
    missing = set(KINDS[: int(count)])
    for seed in range(int(count)):
        graph = CurvedGraph(seed)
        missing -= set(graph.taken)
        yield f"{seed}-{KINDS[seed % len(KINDS)]}", graph.model(graph.value), graph.rng
    assert not missing, f"onnxruntime has run none of {missing}"


def values(folder, count):
    for name, content, rng in graphs(count):
        write(
            folder, name, content, *outputs_of(content, lambda n, rng=rng: rng.normal(size=(3, n)))
        )


class Question:
    """Two inputs vary, and the property forbids one output from some level on."""

    def __init__(self, content, rng):
        def grid(width):
            rows = np.tile(rng.normal(size=width), (81, 1))
            rows[:, rng.choice(width, 2, replace=False)] += [
                *product(np.linspace(0, 0.25, 9), repeat=2)
            ]
            return rows

        self.content = content
        self.inputs, outputs = outputs_of(content, grid)
        self.outputs = outputs.reshape(81, -1).astype(float)
        self.place = int(np.ptp(self.outputs, axis=0).argmax())
        self.highest = self.outputs[:, self.place].max()
        self.tolerance = 1e-4 * (1 + abs(self.outputs).max())
        self.gap = 0.2 * np.ptp(self.outputs[:, self.place]) + 100 * self.tolerance

    def text(self, level):
        lines = [f"(declare-const X_{j} Real)" for j in range(self.inputs.shape[1])]
        lines += [f"(declare-const Y_{k} Real)" for k in range(self.outputs.shape[1])]
        for j, ends in enumerate(self.inputs[[0, -1]].T.tolist()):
            lines.append(f"(assert (<= {Decimal(ends[0]):f} X_{j} {Decimal(ends[1]):f}))")
        return "\n".join([*lines, f"(assert (>= Y_{self.place} {level:.9f}))"])

    def judge(self, answer, level):
        if answer["verdict"] == "holds":
            assert self.highest < level
        if answer["verdict"] == "violated":
            x = np.array([float(Fraction(value)) for value in answer["counterexample"]["input"]])
            assert (self.inputs[0] <= x).all() and (x <= self.inputs[-1]).all()
            # At a jump, a rounding can put the run on its other side.
            shakes = np.random.default_rng(0).uniform(-1e-4, 1e-4, (16, len(x)))
            outputs = outputs_of(self.content, lambda _: np.vstack([x, x + shakes]))[1]
            assert outputs.reshape(17, -1)[:, self.place].max() > level - self.tolerance


def verdicts(folder, count, program):
    counts = Counter()
    for name, content, rng in graphs(count):
        question = Question(content, rng)
        (folder / "net.onnx").write_bytes(content)
        floats = ["--precision", "float32", "--ulps", "64"]
        for side, options in (1, []), (-1, []), (1, floats):
            level = question.highest + side * question.gap
            (folder / "net.vnnlib").write_text(question.text(level))
            command = [program, "verify", "net.onnx", "net.vnnlib", "--json", "--time-limit", "3"]
            result = subprocess.run(command + options, cwd=folder, capture_output=True, check=False)
            try:
                assert result.returncode in (0, 3), result.stderr
                answer = json.loads(result.stdout)
                question.judge(answer, level)
            except AssertionError as error:
                error.add_note(f"{name}, level {level}, options {options}")
                raise
            counts[f"{answer['verdict']} in {'floats' if options else 'reals'}"] += 1
            if answer["verdict"] == "undecided":
                print(f"{name} is undecided at {level} {options}", file=sys.stderr)
    print(json.dumps(counts))


if __name__ == "__main__":
    {"values": values, "verdicts": verdicts}[sys.argv[2]](Path(sys.argv[1]), *sys.argv[3:])
