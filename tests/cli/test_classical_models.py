"""The operators of ai.onnx.ml, and the endings that scikit-learn's converter spells out."""

import numpy as np
import pytest
from networks import exact_outputs, model, node, onnxruntime_outputs, save, vnnlib
from onnx import TensorProto, helper

POINTS = np.array([[0, 2], [1, -1], [2.5, 2], [-3, 0.5], [1, 1], [0, 0], [-1, -4], [5, -2]])


def classical(kind, inputs, outputs, **attributes):
    return node(kind, inputs, outputs, domain="ai.onnx.ml", **attributes)


def saved(hullproof, nodes, constants=None, outputs="y"):
    proto = model(nodes, constants or {}, ["n", 2], outputs=outputs)
    proto.opset_import.append(helper.make_opsetid("ai.onnx.ml", 1))
    for output in proto.graph.output:
        if output.name == "label":
            output.type.tensor_type.elem_type = TensorProto.INT64
    return save(hullproof, proto)


@pytest.mark.parametrize(
    ("kind", "attributes"),
    [
        ("Binarizer", {"threshold": 1.0}),
        ("Imputer", {"imputed_value_floats": [7.0, 8], "replaced_value_float": 1.0}),
        ("Imputer", {"imputed_value_floats": [7.0], "replaced_value_float": np.nan}),
        ("Normalizer", {"norm": "L1"}),
        ("Normalizer", {"norm": "L2"}),
        ("OneHotEncoder", {"cats_int64s": [2, 0, -1]}),
    ],
)
def test_values_agree_with_onnxruntime(hullproof, kind, attributes):
    network = saved(hullproof, [classical(kind, "x", "y", **attributes)])
    found = np.array(exact_outputs(hullproof, network, POINTS), dtype=float)
    assert np.allclose(found, onnxruntime_outputs(hullproof, network, POINTS))


def assert_keeps_labels(hullproof, network):
    """The file's first output is its label."""
    labels = onnxruntime_outputs(hullproof, network, POINTS).ravel()
    assert len(set(labels)) > 1
    rows = "".join(f"{a},{b},{label}\n" for (a, b), label in zip(POINTS, labels, strict=True))
    answer = hullproof.certified("robust", network, hullproof.write("p.csv", rows), "--eps", 1e-6)
    assert answer["robust"] == len(POINTS)
    return labels


@pytest.mark.parametrize("counts", [[2, 1], [1, 2, 1], [1, 1, 2, 1]], ids=str)
def test_support_vectors_vote(hullproof, counts):
    draw, n = np.random.default_rng(1), len(counts)
    machine = {
        "classlabels_ints": [9, -1, 4, 5][:n],
        "vectors_per_class": counts,
        "support_vectors": draw.normal(size=2 * sum(counts)),
        "coefficients": draw.normal(size=(n - 1) * sum(counts)),
        "rho": draw.normal(size=n * (n - 1) // 2),
        "kernel_params": [1.0, 0, 3],
    }
    network = saved(
        hullproof, [classical("SVMClassifier", "x", "label y", **machine)], {}, "label y"
    )
    label = assert_keeps_labels(hullproof, network)[0]
    path = vnnlib(hullproof, [(0, 0.001), (2, 2)], 1, f"(!= Y_0 {label})")
    assert hullproof.certified("verify", network, path)["verdict"] == "holds"


def test_the_sign_of_one_score_is_the_class(hullproof):
    linear = {
        "coefficients": [-1.0, 2, 1, -2],
        "intercepts": [-0.25, 0.25],
        "classlabels_ints": [5, -1],
    }
    nodes = [
        classical("LinearClassifier", "x", "label scores", post_transform="NONE", **linear),
        classical("ArrayFeatureExtractor", "scores second", "y"),
    ]
    network = saved(hullproof, nodes, {"second": np.array(1)}, "label y")
    assert_keeps_labels(hullproof, network)
    assert exact_outputs(hullproof, network, [[3, 1]]) == [[1.25]]
    files = network, hullproof.write("in.csv", "3,1\n"), "out.csv", "--precision", "float32"
    for score, status in (1.25, 0), (-1.25, 1):
        hullproof.write("out.csv", f"{score}\n")
        hullproof.certified("compare", *files, status=status)


def test_spelled_sigmoids_over_their_sum_are_an_ending(hullproof):
    nodes = [
        *(node("MatMul", "x w", "t"), node("Mul", "t minus", "u"), node("Exp", "u", "e")),
        *(
            node("Add", "e one", "d"),
            node("Reciprocal", "d", "p"),
            node("ReduceSum", "p axis", "s"),
        ),
        *(node("Cast", "s", "b", to=TensorProto.BOOL), node("Not", "b", "c")),
        *(node("Cast", "c", "z", to=TensorProto.FLOAT), node("Mul", "z three", "m")),
        *(node("Add", "p z", "top"), node("Add", "s m", "bottom"), node("Div", "top bottom", "y")),
    ]
    constants = {"w": [[1, -1, 0], [0, 1, -2]], "minus": -1, "one": 1, "three": 3}
    network = saved(hullproof, nodes, constants | {"axis": np.array([1])})
    found = np.array(exact_outputs(hullproof, network, POINTS), dtype=float)
    assert np.allclose(found, onnxruntime_outputs(hullproof, network, POINTS), atol=1e-6)
    answer = hullproof.certified("eval", network, hullproof.write("p.csv", "-9000,9000\n"))
    assert answer["scores"] == [["-9000", "18000", "-18000"]]
