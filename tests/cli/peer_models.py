"""Writes ONNX models with inputs and a peer's outputs. It runs in the peers' environment.

peer_models.py FOLDER random COUNT    seeded graphs of all operators, run by onnxruntime
peer_models.py FOLDER backend TYPE... the ONNX backend tests that use only these operators
peer_models.py FOLDER files MODEL...  the given models, run by onnxruntime
"""

import gzip
import sys
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
from onnx import TensorProto, helper, numpy_helper

onnxruntime.set_default_logger_severity(4)


def outputs_of(content, rows):
    """The last output, which is the probabilities of a model that gives a label too."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    # Without this, its products of bytes saturate on processors that lack VNNI.
    if b"QuantizeLinear" in content:
        options.add_session_config_entry("session.x64quantprecision", "1")
    session = onnxruntime.InferenceSession(content, options)
    (entry,) = session.get_inputs()
    shape = [length if isinstance(length, int) else 1 for length in entry.shape]
    rows = rows(int(np.prod(shape))).astype("f4")
    results = [session.run(None, {entry.name: row.reshape(shape)})[-1] for row in rows]
    return rows, np.array([list(y[0].values()) if isinstance(y, list) else y for y in results])


def write(folder, name, content, inputs, outputs):
    (folder / f"{name}.onnx").write_bytes(content)
    np.save(folder / f"{name}.x.npy", inputs.reshape(len(inputs), -1))
    np.save(folder / f"{name}.y.npy", outputs.reshape(len(inputs), -1))


class RandomGraph:
    """Each step is tried in onnxruntime, which gives its shape or refuses it."""

    opsets = (("", 19),)

    def __init__(self, seed):
        self.rng = np.random.default_rng(seed)
        self.nodes, self.constants = [], []
        self.shapes = {"x": (1, self.pick(1, 2, 4), *self.rng.integers(3, 8, self.pick(1, 2, 2)))}
        self.value = "x"
        self.taken = [kind for kind in self.kinds(seed) if any(self.tried(kind) for _ in range(10))]

    def kinds(self, seed):
        """Each operator opens some graphs, where its input still has every axis."""
        yield STEPS[seed % len(STEPS)]
        for _ in range(5):
            yield self.pick(*STEPS)

    def pick(self, *choices):
        return choices[self.rng.integers(len(choices))]

    def numbers(self, least, most, count):
        return self.rng.integers(least, most + 1, count).tolist()

    def constant(self, values):
        self.constants.append(numpy_helper.from_array(values, f"c{len(self.constants)}"))
        return self.constants[-1].name

    def floats(self, *shape, least=-1.0):
        return self.constant(np.array(self.rng.uniform(least, 1, shape), "f4"))

    def whole(self, values):
        return self.constant(np.array(values, "i8"))

    def add_all(self, kind, *inputs, outputs=1, **attributes):
        names = [f"v{len(self.nodes)}_{k}" for k in range(outputs)]
        self.nodes.append(helper.make_node(kind, inputs, names, **attributes))
        return names

    def add(self, kind, *inputs, **attributes):
        return self.pick(*self.add_all(kind, *inputs, **attributes))

    def model(self, output):
        graph = helper.make_graph(
            self.nodes,
            "random",
            [helper.make_tensor_value_info("x", TensorProto.FLOAT, map(int, self.shapes["x"]))],
            [helper.make_tensor_value_info(output, TensorProto.FLOAT, None)],
            self.constants,
        )
        opsets = [helper.make_opsetid(*opset) for opset in self.opsets]
        return helper.make_model(graph, opset_imports=opsets, ir_version=9).SerializeToString()

    def tried(self, kind):
        sizes = len(self.nodes), len(self.constants)
        try:
            name = self.step(kind, self.value, self.shapes[self.value])
            result = outputs_of(self.model(name), lambda n: np.ones((1, n)))[1][0]
        except Exception:  # noqa: BLE001, as onnxruntime's errors have no base of their own.
            result = np.zeros(0)
        if (
            1 < result.size < 500
            and result.shape[0] == 1
            and result.ndim < 5
            and np.abs(result).max() < 1e6
        ):
            self.shapes[name], self.value = result.shape, name
            return True
        del self.nodes[sizes[0] :], self.constants[sizes[1] :]
        return False

    def window(self, shape, kernel):
        """Attributes on which the standard and onnxruntime agree."""
        n = len(shape) - 2
        if self.pick(0, 0, 1):
            strides = [self.numbers(1, length, 1)[0] for length in kernel]
            return {"strides": strides, "auto_pad": self.pick("SAME_UPPER", "SAME_LOWER", "VALID")}
        dilations = [
            self.pick(1, 2) if 2 * k <= m else 1 for k, m in zip(kernel, shape[2:], strict=True)
        ]
        pads = [self.numbers(0, length - 1, 1)[0] for length in kernel * 2]
        return {"strides": self.numbers(1, 3, n), "dilations": dilations, "pads": pads}

    def step(self, kind, x, shape):
        rank, channels = len(shape), shape[1]
        axis = self.pick(*range(1, rank), -1)
        spread = [self.pick(1, length) for length in shape[self.pick(*range(rank)) :]]
        twin = self.pick(*(name for name, other in self.shapes.items() if other == shape))
        kernel = [self.numbers(1, min(3, length), 1)[0] for length in shape[2:]]
        if kind in ("Conv", "ConvTranspose"):
            group, each = self.pick(1, channels, 2), self.pick(1, 2)
            pair = (group * each, channels // group) if kind == "Conv" else (channels, each)
            window = self.window(shape, kernel)
            if kind != "Conv":
                window["output_padding"] = [self.pick(0, s - 1) for s in window["strides"]]
            bias = self.pick("", self.floats(group * each))
            return self.add(kind, x, self.floats(*pair, *kernel), bias, group=group, **window)
        if kind in ("MaxPool", "AveragePool"):
            window = self.window(shape, kernel)
            window["ceil_mode"] = self.pick(0, 1) if "pads" in window else 0
            if kind == "AveragePool":
                window["count_include_pad"] = self.pick(0, 1)
            return self.add(kind, x, kernel_shape=kernel, **window)
        if kind == "BatchNormalization":
            lists = [self.floats(channels, least=least) for least in (-1, -1, -1, 0.01)]
            return self.add(kind, x, *lists)
        if kind == "residual":
            weights = self.floats(channels, channels, *[3] * (rank - 2))
            branch = self.add("Conv", self.add("Relu", x), weights, pads=[1] * 2 * (rank - 2))
            return self.add("Add", branch, twin)
        if kind in ("Add", "Sub", "Max", "Min", "Sum", "Mean"):
            return self.add(kind, *self.rng.permutation([x, self.pick(twin, self.floats(*spread))]))
        if kind in ("Mul", "Div", "PRelu"):
            return self.add(kind, x, self.floats(*spread, least=0.2 if kind == "Div" else -1))
        if kind == "Clip":
            return self.add(
                kind, x, *(self.pick("", self.floats(), self.floats()) for _ in range(2))
            )
        if kind == "Slice":
            start, end = self.numbers(-8, 8, 2)
            lists = (
                [start],
                [self.pick(end, 2**63 - 1, -(2**63))],
                [axis],
                [self.pick(1, 2, -1, -2)],
            )
            if lists[1] == [2**63 - 1]:  # onnxruntime takes this end for either direction.
                lists[3][0] = abs(lists[3][0])
            return self.add(kind, x, *map(self.whole, lists))
        if kind == "Split":
            first = self.pick(*range(1, shape[axis]))
            return self.add(kind, x, self.whole([first, shape[axis] - first]), axis=axis, outputs=2)
        if kind == "Gather":
            indices = self.numbers(-shape[axis], shape[axis] - 1, self.pick(3, (2, 2)))
            return self.add(kind, x, self.whole(indices), axis=axis)
        if kind == "Pad":
            mode = self.pick("constant", "constant", "edge", "reflect", "wrap")
            pads = self.numbers(-1 if mode == "constant" else 0, min(2, shape[axis] - 1), 2)
            return self.add(kind, x, self.whole(pads), self.floats(), self.whole([axis]), mode=mode)
        if kind == "Concat":
            return self.add(kind, x, twin, self.floats(*shape), axis=axis)
        if kind.startswith("Reduce"):
            return self.add(
                kind, x, self.whole([axis]), keepdims=self.pick(0, 1) if rank > 2 else 1
            )
        if kind == "Transpose":
            return self.add(kind, x, perm=[0, *self.rng.permutation(range(1, rank))])
        if kind == "Gemm":
            batch = self.add("Shape", x, end=1)
            rows = self.add("Reshape", x, self.add("Concat", batch, self.whole([-1]), axis=0))
            weights = self.floats(5, int(np.prod(shape)))
            return self.add(kind, rows, weights, self.floats(5), alpha=0.3, beta=-1.7, transB=1)
        if kind == "MatMul":
            return self.add(kind, x, self.floats(shape[-1], 4))
        return self.add(kind, x)


STEPS = """Conv ConvTranspose MaxPool AveragePool Conv ConvTranspose MaxPool AveragePool residual
GlobalMaxPool GlobalAveragePool BatchNormalization Add Sub Max Min Sum Mean Mul Div PRelu Clip Slice
Split Gather Pad Concat ReduceMean ReduceSum ReduceMax ReduceMin Transpose Gemm MatMul Relu
LeakyRelu Abs Neg""".split()  # noqa: SIM905


def random_graphs(folder, count):
    for seed in range(int(count)):
        graph = RandomGraph(seed)
        content = graph.model(graph.value)
        rows = outputs_of(content, lambda n, rng=graph.rng: rng.normal(size=(4, n)))
        write(folder, f"{seed}-{STEPS[seed % len(STEPS)]}", content, *rows)


def variants(model, given, wanted):
    """For each output: the model on its first input, and as a constant that an input meets."""
    for place, result in enumerate(wanted):
        for free in (1, 0):
            if result.size == 0 or not np.isfinite(result.astype("f8")).all():
                continue
            if free and (
                not given or given[0].dtype.kind != "f" or not np.isfinite(given[0]).all()
            ):
                continue
            copy = onnx.ModelProto.FromString(model.SerializeToString())
            graph, output = copy.graph, model.graph.output[place]
            for entry, values in list(zip(graph.input, given, strict=True))[free:]:
                graph.initializer.append(numpy_helper.from_array(values, entry.name))
            del graph.input[free:], graph.output[:]
            if free:
                graph.output.append(output)
                yield f"{place}", copy, given[0], result
                continue
            graph.node.add(op_type="Cast", input=[output.name], output=["cast"])
            graph.node[-1].attribute.append(helper.make_attribute("to", TensorProto.DOUBLE))
            graph.node.add(op_type="Add", input=["zero", "cast"], output=["total"])
            graph.input.append(helper.make_tensor_value_info("zero", TensorProto.DOUBLE, [1]))
            graph.output.append(helper.make_tensor_value_info("total", TensorProto.DOUBLE, None))
            yield f"{place}-constant", copy, np.zeros(1), result


def backend_tests(folder, *types):
    data = Path(onnx.__file__).parent / "backend" / "test" / "data"
    for test in sorted([*data.glob("node/*"), *data.glob("pytorch-*/*")]):
        model = onnx.load(test / "model.onnx")
        graph = model.graph
        entries = [*graph.input, *graph.output]
        plain = all(0 < entry.type.tensor_type.elem_type <= 13 for entry in entries)
        text = any(entry.type.tensor_type.elem_type == TensorProto.STRING for entry in entries)
        if (
            not plain
            or text
            or "_expanded" in test.name
            or any(node.op_type not in types for node in graph.node)
        ):
            continue
        stored = {tensor.name for tensor in graph.initializer}
        for entry in [entry for entry in graph.input if entry.name in stored]:
            graph.input.remove(entry)
        given, wanted = (
            [
                numpy_helper.to_array(onnx.load_tensor(path))
                for path in sorted(test.glob(f"*_0/{side}_*"))
            ]
            for side in ("input", "output")
        )
        if sum(values.size for values in given + wanted) > 20_000:
            continue
        for suffix, variant, x, y in variants(model, given, wanted):
            name = f"{graph.node[0].op_type}-{test.name}-{suffix}"
            if x.size > 0:
                write(folder, name, variant.SerializeToString(), x[None], y[None].astype("f8"))


def files(folder, *paths):
    rng = np.random.default_rng(1)
    for path in map(Path, paths):
        content = path.read_bytes()
        content = gzip.decompress(content) if path.suffix == ".gz" else content
        write(
            folder,
            path.name.split(".")[0],
            content,
            *outputs_of(content, lambda n: rng.random((2, n))),
        )


if __name__ == "__main__":
    jobs = {"random": random_graphs, "backend": backend_tests, "files": files}
    jobs[sys.argv[2]](Path(sys.argv[1]), *sys.argv[3:])
