"""Reading networks. Weights and inputs are small dyadic numbers, so a float run is exact too."""

import json
from fractions import Fraction

import numpy as np
import onnx
import pytest
from conftest import BIN
from limits import capped
from networks import (
    FAULTS,
    TRICKY,
    exact_outputs,
    layer,
    model,
    node,
    onnxruntime_outputs,
    save,
    typed_network,
)
from onnx import TensorProto, helper

RNG = np.random.default_rng(3)


def dyadic(*shape):
    return (RNG.integers(-8, 9, shape) / 4).tolist()


def whole(*values):
    return np.array(values, dtype="i8")


def dense(**options):
    nodes = [node("Gemm", "x w b", "t"), node("Relu", "t", "y")]
    return model(nodes, {"w": [[1, -2], [0.5, 4]], "b": [1, -1]}, ["n", 2], **options)


GRAPHS = {
    "gemm with every attribute": model(
        [
            node("Gemm", "x w b", "t", alpha=0.5, beta=-2.0, transA=1, transB=1),
            node("Relu", "t", "y"),
        ],
        {"w": dyadic(4, 3), "b": dyadic(1, 4)},
        [3, 1],
    ),
    "gemm with the weight first and no bias": model(
        [node("Gemm", "w x", "y")], {"w": dyadic(2, 3)}, [3, "n"]
    ),
    "matmul with vectors": model(
        [
            node("MatMul", "w x", "t"),
            node("LeakyRelu", "t", "r", alpha=0.25),
            node("MatMul", "r v", "y"),
        ],
        {"w": dyadic(4, 3), "v": dyadic(4, 2)},
        [3],
    ),
    "matmul on a stack": model([node("MatMul", "x w", "y")], {"w": dyadic(2, 3, 2)}, [1, 2, 2, 3]),
    "arithmetic with broadcasting": model(
        [
            node("Sub", "m x", "a"),
            node("Div", "a d", "b"),
            node("Mul", "s b", "c"),
            node("Add", "c a", "y"),
        ],
        {"m": dyadic(2, 1), "d": [2, -4, 0.5], "s": 1.5},
        [1, 2, 3],
    ),
    "computed weights": model(
        [
            node("Transpose", "w", "t"),
            node("Div", "t s", "u"),
            node("MatMul", "x u", "y"),
        ],
        {"w": dyadic(2, 3), "s": 4},
        [1, 3],
    ),
    "transpose, flatten and reshape": model(
        [
            node("Transpose", "x", "t", perm=[0, 3, 1, 2]),
            node("Reshape", "t shape", "r"),
            node("Flatten", "r", "f", axis=-2),
            node("MatMul", "f w", "y"),
        ],
        {"shape": whole(0, -1, 4), "w": dyadic(12, 2)},
        [1, 2, 3, 2],
    ),
    "a view by the batch size": model(
        [
            node("Shape", "x", "s"),
            node("Constant", "", "first", value_int=0),
            node("Gather", "s first", "n"),
            node("Unsqueeze", "n axes", "list"),
            node("Concat", "list rest", "shape", axis=0),
            node("Reshape", "x shape", "f"),
            node("MatMul", "f w", "t"),
            node("Squeeze", "t axes", "y"),
        ],
        {"axes": whole(0), "rest": whole(-1), "w": dyadic(4, 2)},
        ["n", 2, 2],
    ),
    "both signs before the rectifier": model(
        [
            node("MatMul", "x w", "t"),
            node("Neg", "t", "n"),
            node("Concat", "t n", "c", axis=-1),
            node("Relu", "c", "y"),
        ],
        {"w": dyadic(2, 3)},
        [1, 2],
    ),
    "both signs after the rectifier": model(
        [
            node("Mul", "x minus", "n"),
            node("Relu", "n", "q"),
            node("Relu", "x", "p"),
            node("Concat", "p q", "y", axis=2),
        ],
        {"minus": -1},
        [1, 2, 2],
    ),
    "casts, identity and dropout": model(
        [
            node("Cast", "x", "wide", to=TensorProto.DOUBLE),
            node("Cast", "wide", "c", to=TensorProto.FLOAT),
            node("Cast", "w", "whole", to=TensorProto.INT32),
            node("Cast", "whole", "v", to=TensorProto.FLOAT),
            node("Dropout", "c ratio", "d"),
            node("MatMul", "d v", "t"),
            node("Identity", "t", "y"),
        ],
        {"w": [[1.75, -2.5], [-0.5, 3]], "ratio": 0.5},
        [1, 2],
    ),
    "batch normalization on channels": model(
        [node("BatchNormalization", "x s b m v", "y", epsilon=0.25)],
        {"s": [3, -1], "b": [0.5, 2], "m": [1, -1.5], "v": [3.75, 0]},
        [1, 2, 3],
    ),
    "float16": dense(dtype="f2"),
    "float64": dense(dtype="f8"),
}


def input_count(proto):
    return int(
        np.prod([axis.dim_value or 1 for axis in proto.graph.input[0].type.tensor_type.shape.dim])
    )


def refusal(hullproof, network):
    name = network if isinstance(network, str) else save(hullproof, network)
    return hullproof.run("audit", name, status=2, **capped(BIN)).stderr


@pytest.mark.parametrize("name", GRAPHS)
def test_graphs_agree_with_onnxruntime(hullproof, name):
    path = save(hullproof, GRAPHS[name])
    inputs = dyadic(8, input_count(GRAPHS[name]))
    assert (
        exact_outputs(hullproof, path, inputs)
        == onnxruntime_outputs(hullproof, path, inputs).tolist()
    )


def test_tricky_outputs(hullproof):
    expected = json.loads((TRICKY / "expected.json").read_text())
    cases = {name: case for name, case in expected.items() if "outputs" in case}
    assert len(cases) == 5
    for name, case in cases.items():
        outputs = [[Fraction(value) for value in row] for row in case["outputs"]]
        assert exact_outputs(hullproof, TRICKY / name, case["inputs"]) == outputs, name


@pytest.mark.parametrize("kind", ["FLOAT16", "BFLOAT16", "FLOAT", "DOUBLE"])
def test_typed_fields_hold_exact_values(hullproof, kind):
    field, stored, value = {
        "FLOAT16": ("int32_data", 0x8001, -Fraction(1, 2**24)),
        "BFLOAT16": ("int32_data", 0x3F81, Fraction(129, 128)),
        "FLOAT": ("float_data", 0.1, Fraction(13421773, 2**27)),
        "DOUBLE": ("double_data", 0.1, Fraction(0.1)),
    }[kind]
    proto = model([node("Mul", "x w", "y")], {}, [1])
    proto.graph.initializer.add(name="w", data_type=getattr(TensorProto, kind), **{field: [stored]})
    assert exact_outputs(hullproof, save(hullproof, proto), [[1]]) == [[value]]


def test_a_cast_changes_nothing_in_real_arithmetic(hullproof):
    hullproof.write("p.csv", "0.1\n")
    for dtype in "f4", "f8":
        proto = model([node("Cast", "x", "y", to=TensorProto.FLOAT)], {}, [1], dtype)
        result = hullproof.run("eval", save(hullproof, proto), "p.csv")
        assert "line 1: 0.1\n" in result.stdout


def test_a_fixed_batch_is_no_part_of_the_input(hullproof):
    batched = model([node("MatMul", "x w", "y")], {"w": [[1], [2]]}, [4, 2])
    assert exact_outputs(hullproof, save(hullproof, batched), [[1, 1]]) == [[3]]
    whole_input = model([node("Add", "x w", "y")], {"w": [[1], [2]]}, [2, 1])
    assert exact_outputs(hullproof, save(hullproof, whole_input), [[1, 1]]) == [[2, 3]]


@pytest.mark.parametrize(
    ("name", "outputs"),
    [
        ("int_div", [3, 6, 9, 12]),
        ("false_batch", [1, 30, 2, 40]),
        ("squeeze_empty_axes", [11, 22, 13, 24]),
    ],
)
def test_models_that_are_easily_misread(hullproof, name, outputs):
    inputs = np.load(FAULTS / f"{name}.npy")
    for ordered in inputs, np.asfortranarray(inputs):
        assert exact_outputs(hullproof, FAULTS / f"{name}.onnx", ordered) == [outputs]


def test_a_softmax_over_groups_is_no_ending(hullproof):
    (outputs,) = exact_outputs(hullproof, FAULTS / "softmax_groups.onnx", [[0, 0, 5, 5]])
    assert [*map(float, outputs)] == pytest.approx([0.5] * 4)


def test_a_model_in_training_mode_is_refused(hullproof):
    assert "training mode" in refusal(hullproof, str(FAULTS / "dropout6_training.onnx"))


@pytest.mark.parametrize("name", ["shape_start_end", "slice", "gather"])
def test_index_arithmetic_leaves_a_chain(hullproof, name):
    assert len(hullproof.certified("audit", FAULTS / f"{name}.onnx")["layers"]) == 1


def test_a_constant_is_rounded_before_it_is_cut_to_an_integer(hullproof):
    # Exactly, the float nearest to 0.7 times 10 is below 7. In floats it is 7.
    nodes = [node("Mul", "a b", "p"), node("Floor", "p", "w"), node("Add", "x w", "y")]
    assert exact_outputs(
        hullproof, save(hullproof, model(nodes, {"a": 0.7, "b": 10}, [1])), [[0]]
    ) == [[7]]


def test_an_infinite_bound_does_not_clip(hullproof):
    proto = model([node("Clip", "x low high", "y")], {"low": -np.inf, "high": 2}, [2])
    assert exact_outputs(hullproof, save(hullproof, proto), [[-1e30, 3]]) == [[-1e30, 2]]


@pytest.mark.parametrize("transform", ["NONE", "SOFTMAX", "LOGISTIC"])
def test_linear_models_from_scikit_learn(hullproof, transform):
    ml = {"domain": "ai.onnx.ml"}
    linear = {"coefficients": [1.0, 0, 0, 2], "intercepts": [0.5, 0], "post_transform": transform}
    nodes = [
        node("Scaler", "x", "s", offset=[1.0, 2], scale=[0.5, 4], **ml),
        node(
            "LinearClassifier", "s", "label y", classlabels_strings=["cat", "dog"], **linear, **ml
        ),
    ]
    proto = model(nodes, {}, ["n", 2], outputs="label y")
    points = hullproof.write("p.csv", "3,3\n")
    result = hullproof.run("eval", save(hullproof, proto), points, "--scores")
    assert "line 1: 1.5, 8 -> dog" in result.stdout
    assert ("ends at the scores" in result.stdout) == (transform != "NONE")
    proto = model([node("LinearRegressor", "x", "y", targets=2, **linear, **ml)], {}, ["n", 2])
    (outputs,) = exact_outputs(hullproof, save(hullproof, proto), [[3, 3]])
    powers = np.exp([3.5, 6])
    wanted = {"NONE": [3.5, 6], "SOFTMAX": powers / sum(powers), "LOGISTIC": powers / (1 + powers)}
    assert [*map(float, outputs)] == pytest.approx(wanted[transform])


def test_one_sigmoid_gives_two_classes(hullproof):
    nodes = [node("MatMul", "x w", "t"), node("Sigmoid", "t", "y")]
    network = save(hullproof, model(nodes, {"w": [[2]]}, ["n", 1]))
    answer = hullproof.certified("eval", network, hullproof.write("p.csv", "3,1\n-1,0\n"))
    assert (answer["scores"], answer["correct"]) == ([["0", "6"], ["0", "-2"]], 2)
    assert [float(y) for (y,) in answer["outputs"]] == pytest.approx(1 / (1 + np.exp([-6, 2])))


def test_a_graph_is_tied_to_its_file(hullproof):
    def residual(weight, pads=(1, 1)):
        nodes = [
            node("Conv", "x w", "t", pads=pads),
            node("Relu", "t", "r"),
            node("Add", "r x", "y"),
        ]
        return save(hullproof, model(nodes, {"w": [[[1, weight, 3]]]}, [1, 1, 3]))

    answer = hullproof.certified("eval", residual(2), hullproof.write("p.csv", "1,-2,3\n"))
    assert answer["outputs"] == [["1", "4", "7"]]
    tie = ["check", "certificate.json", "--data", "p.csv", "--network"]
    assert "holds the same network" in hullproof.run(*tie, residual(2)).stdout
    hullproof.run(*tie, "certificate.json")
    assert (
        "in node 1 unit 1's weight 1 is 2 in the certificate and 5"
        in hullproof.run(*tie, residual(5), status=1).stdout
    )
    assert "another shape" in hullproof.run(*tie, residual(2, (2, 0)), status=1).stdout


def test_a_claim_about_floats_is_tied_to_the_steps(hullproof):
    plain = save(hullproof, model([node("MatMul", "x w", "y")], {"w": [[2]]}, [1, 1]), "plain.onnx")
    nodes = [node("Add", "x c", "s"), node("Sub", "s c", "t"), node("MatMul", "t w", "y")]
    lossy = save(hullproof, model(nodes, {"w": [[2]], "c": 1e6}, [1, 1]))
    points, outputs = hullproof.write("x.csv", "1\n"), hullproof.write("y.csv", "2\n")
    hullproof.certified("eval", plain, points)
    hullproof.run("check", "certificate.json", "--network", lossy)
    hullproof.certified("compare", plain, points, outputs, "--precision", "float32")
    hullproof.run("check", "certificate.json", "--network", plain)
    assert (
        "rounds at other steps"
        in hullproof.run("check", "certificate.json", "--network", lossy, status=1).stdout
    )


def test_a_classifier_from_scikit_learn_ends_before_its_softmax(hullproof):
    nodes = [
        node("MatMul", "x w", "t"),
        node("Softmax", "t", "p"),
        node("ArgMax", "p", "index", axis=1),
        node("ArrayFeatureExtractor", "classes index", "picked", domain="ai.onnx.ml"),
        node("Identity", "picked", "label"),
        node("ZipMap", "p", "y", domain="ai.onnx.ml", classlabels_strings=["cat", "dog"]),
    ]
    proto = model(nodes, {"w": [[1, 2]]}, ["n", 1], outputs="label y")
    proto.graph.initializer.append(
        helper.make_tensor("classes", TensorProto.STRING, [2], [b"cat", b"dog"])
    )
    result = hullproof.run("eval", save(hullproof, proto), hullproof.write("p.csv", "3\n"))
    assert "line 1: ~0.0474259, ~0.952574 -> dog" in result.stdout
    assert "ends at the scores before the last Softmax" in result.stdout


def external(hullproof, **fields):
    proto = dense()
    weights = proto.graph.initializer[0]
    (hullproof.folder / "model").mkdir(exist_ok=True)
    for path in ("model/weights.bin", "weights.bin"):
        (hullproof.folder / path).write_bytes(bytes(4) + weights.raw_data)
    weights.ClearField("raw_data")
    weights.data_location = TensorProto.EXTERNAL
    for key, value in ({"location": "weights.bin", "offset": 4} | fields).items():
        weights.external_data.add(key=key, value=str(value))
    return save(hullproof, proto, "model/net.onnx")


def test_external_data(hullproof):
    assert exact_outputs(hullproof, external(hullproof), [[1, 2]]) == [[3, 5]]
    (hullproof.folder / "model" / "link").symlink_to("../weights.bin")
    for location in ("../weights.bin", hullproof.folder / "weights.bin", "link"):
        assert "outside the model's folder" in refusal(
            hullproof, external(hullproof, location=location)
        )
    assert "cannot be read" in refusal(hullproof, external(hullproof, location="absent"))
    for fields in ({"offset": 8}, {"offset": 2**64 - 1}, {"length": 2**40}):
        assert "does not hold the 16 bytes" in refusal(hullproof, external(hullproof, **fields))


BAD_GRAPHS = {
    'node "y" of type "Atan" is not read': ([node("Atan", "x", "y")], {}),
    'of type "Relu" is not read': ([node("Relu", "x", "y", domain="com.example")], {}),
    "a row without a finite value": (
        [node("Add", "x w", "t"), node("Softmax", "t", "p"), node("Neg", "p", "y")],
        {"w": -np.inf},
    ),
    'node "y" of type "Conv": the shapes [1, 2] and [1, 3, 1] do not fit': (
        [node("Conv", "x w", "y")],
        {"w": dyadic(1, 3, 1)},
    ),
    "window is larger": (
        [node("Reshape", "x s", "t"), node("MaxPool", "t", "y", kernel_shape=[3])],
        {"s": whole(1, 1, 2)},
    ),
    "strides must be 1 numbers from 1": (
        [node("Reshape", "x s", "t"), node("MaxPool", "t", "y", kernel_shape=[1], strides=[0])],
        {"s": whole(1, 1, 2)},
    ),
    "[1, 1, 20000002] is past the limit": (
        [node("Reshape", "x s", "t"), node("Conv", "t w", "y", pads=[10**7, 10**7])],
        {"s": whole(1, 1, 2), "w": [[[1]]]},
    ),
    "4194304 values in one step": (
        [node("Reshape", "x s", "t"), node("Conv", "t w", "y", pads=[10**7, 0])],
        {"s": whole(1, 1, 2), "w": [[[1]]]},
    ),
    "no index 2 among 2": ([node("Gather", "x i", "y", axis=1)], {"i": whole(2)}),
    "a step is 0": ([node("Slice", "x i i i i", "y")], {"i": whole(0)}),
    "do not make up the length 2": ([node("Split", "x s", "y z", axis=1)], {"s": whole(1, 2)}),
    "past the limit of 20000000": ([node("Pad", "x p", "y")], {"p": whole(0, 0, 0, 2**62)}),
    "is infinite": ([node("Add", "x w", "y")], {"w": np.inf}),
    "depends on how a computed constant is rounded": (
        [
            node("Div", "a b", "q"),
            node("Mul", "q b", "p"),
            node("Floor", "p", "w"),
            node("Add", "x w", "y"),
        ],
        {"a": 1, "b": 41},
    ),
    "part of a cycle": ([node("Add", "x y", "t"), node("Relu", "t", "y")], {}),
    "[1, 2] and [3, 1] do not fit": ([node("MatMul", "x w", "y")], {"w": dyadic(3, 1)}),
    "[2, 1] and [1, 1] do not fit": ([node("Gemm", "x w w", "y")], {"w": dyadic(2, 1)}),
    'tensor "w": it holds nan': ([node("Add", "x w", "y")], {"w": [1, np.nan]}),
    "divides by zero": ([node("Div", "x w", "y")], {"w": [1, 0]}),
    "outside the domain of log": ([node("Log", "w", "t"), node("Add", "x t", "y")], {"w": 0}),
    '"w" is no input': ([node("Add", "x w", "y")], {}),
    "two nodes give": ([node("Relu", "x", "y"), node("Neg", "x", "y")], {}),
    "int8, which may overflow": (
        [node("Cast", "x", "t", to=TensorProto.INT8), node("Add", "t t", "y")],
        {},
    ),
    "variance is not positive": ([node("BatchNormalization", "x w w w w", "y")], {"w": [1, -1]}),
    "training mode": ([node("Dropout", "x r t", "y")], {"r": 0.5, "t": np.array(True)}),
    "does not depend on the input": ([node("Identity", "w", "y")], {"w": [1]}),
    "past the limit of 20000000 numbers": (
        [node("Add", "a b", "w"), node("Add", "x w", "y")],
        {"a": np.ones((9000, 1, 1), "f4"), "b": np.ones((9000, 1), "f4")},
    ),
    "past the limit of 65536 bits": (
        [node("Mul", f"w{k} w{k}", f"w{k + 1}") for k in range(60)] + [node("Mul", "x w60", "y")],
        {"w0": 3},
    ),
}


@pytest.mark.parametrize("message", BAD_GRAPHS)
def test_bad_graphs(hullproof, message):
    assert message in refusal(hullproof, model(*BAD_GRAPHS[message], [1, 2]))


def test_a_tensor_that_claims_too_much(hullproof):
    for length, message in [
        (2**40, "past the limit"),
        (2**20, "the file holds 16 bytes"),
        (-1, "past the limit"),
    ]:
        proto = dense()
        proto.graph.initializer[0].dims[0] = length
        assert message in refusal(hullproof, proto)
    assert "past the limit" in refusal(hullproof, model([node("Relu", "x", "y")], {}, [1, 2**40]))
    assert "past the limit" in refusal(
        hullproof, model([node("Relu", "x", "y")], {}, [1, 15_000_000])
    )


def test_running_out_of_memory_is_a_message(hullproof):
    if "preexec_fn" not in capped(BIN):
        pytest.skip("a sanitizer cannot run under a memory cap")
    columns, rows = np.ones((4400, 1), "f4"), np.ones((1, 4400), "f4")
    nodes = [node("Add", "a b", "w"), node("MatMul", "x w", "y")]
    assert "more memory" in refusal(hullproof, model(nodes, {"a": columns, "b": rows}, [1, 4400]))


def test_every_truncation_is_refused(hullproof):
    whole_file = dense().SerializeToString()
    for length in [*range(1, len(whole_file), 7), len(whole_file) - 6]:
        (hullproof.folder / "cut.onnx").write_bytes(whole_file[:length])
        assert "truncated" in refusal(hullproof, "cut.onnx")


NNET = """// Two inputs, two hidden units and one output
2,2,1,2,
2,2,1,
0,
-10,0,
10,5,
1,2,0.5,
2,4,10,
0.1,1,
-1,2,
0.3,
-0.5,
2,-1,
0.25,
"""


def test_nnet_normalises_and_clips(hullproof):
    for text in (NNET, "\ufeff" + NNET.replace(",\n", "\r\n\r\n")):
        path = hullproof.write("net.nnet", text)
        # (3, 4) is normalised to (1, 1/2), and (3, 9) is clipped to (3, 5).
        assert exact_outputs(hullproof, path, [[3, 4], [3, 9]]) == [[21], [26]]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("0.25,\n", "", "line 13: the file ends before a bias of layer 2"),
        ("0.25,\n", "0.25,\n1,\n", "line 15: there is more after the last bias"),
        ("-1,2,\n", "-1,\n", "line 10: 1 numbers, where 2 are needed"),
        ("0.3,", "nan,", 'line 11: a bias of layer 1: "nan" is not a number'),
        ("2,4,10,", "2,0,10,", "line 8: a range is zero"),
        ("\n2,2,1,\n", "\n2,19999999,1,\n", "past the limit"),
    ],
)
def test_bad_nnet(hullproof, old, new, message):
    hullproof.write("net.nnet", NNET.replace(old, new))
    assert message in refusal(hullproof, "net.nnet")


def test_typed_json_is_exact(hullproof):
    text = """// a comment
    {"layers": [
      {"weights": [[0.1, "2/3"]], "bias": [-1e-1], "activation": "Bidirectional"},
      {"weights": [[1, -100000000000000000001]], "activation": "leaky", "slope": 0.3}]}"""
    outputs = exact_outputs(hullproof, hullproof.write("net.json", text), [[1, 1], [0, 0]])
    assert outputs == [[Fraction(2, 3)], [Fraction(-3 * (10**20 + 1), 100)]]


@pytest.mark.parametrize(
    ("layers", "message"),
    [
        ([], "layers must be a list, and not empty"),
        ([layer([[1, 2], [3]])], "layer 1: row 2 has 1 weights"),
        ([layer([[1]]), layer([[1, 2]])], "layer 2: a row has 2 weights"),
        ([layer([[1]], bias=[1, 2])], "but 2 biases"),
        ([layer([[1]], biases=[1])], 'no key "biases"'),
        ([layer([["x"]])], '"x" is not a number'),
        ([layer([[1]], "tanh")], 'the activation "tanh"'),
        ([layer([[1]], "leaky")], 'a leaky layer has a "slope"'),
    ],
)
def test_bad_json(hullproof, layers, message):
    assert message in refusal(hullproof, typed_network(hullproof, *layers).name)


def test_broken_json(hullproof):
    for text, message in [
        ('{"layers": [\n}', "line 2"),
        ("[" * 10**5, "nested"),
        ('{"a": 1, "a": 1}', "twice"),
    ]:
        assert message in refusal(hullproof, hullproof.write("net.json", text).name)


def test_real_networks_agree_with_onnxruntime(hullproof, real_data):
    for name in (
        "acasxu_1_1",
        "TestNetwork2",
        "fc1",
        "keras_linear_131_relu",
        "mnist5x20_leaky_relu",
        "test_dropout",
    ):
        path = real_data / "networks" / f"{name}.onnx"
        proto = onnx.load(path)
        stored = {tensor.name for tensor in proto.graph.initializer}
        (entry,) = (entry for entry in proto.graph.input if entry.name not in stored)
        proto.graph.input.insert(0, entry)
        inputs = RNG.uniform(-0.5, 0.5, (5, input_count(proto)))
        np.save(hullproof.folder / "x.npy", inputs)
        np.save(hullproof.folder / "y.npy", onnxruntime_outputs(hullproof, path, inputs))
        hullproof.run("compare", path, "x.npy", "y.npy", "--precision", "float32")
