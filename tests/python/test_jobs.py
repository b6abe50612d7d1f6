"""The jobs that build networks, and those that test other tools."""

from fractions import Fraction

import hullproof
import pytest
from hullproof import construct

SQUARE = [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]
LINE = [[0], [1], [2]], ["out", "in", "out"]


def test_outputs_and_distances():
    layers = [([[1], [-3]], [0, 3]), [[1, 1]]]
    assert hullproof.evaluate(layers, [["1/3"]]).outputs == [[Fraction(7, 3)]]
    assert hullproof.distances(layers, LINE[0]).distortion == (3, (1, 2, 1), (0, 1, 10))


def test_a_cascade_is_made_orthogonal_and_exported():
    plain = hullproof.prove(*SQUARE, onnx=True)
    assert plain.onnx.unsafe == []
    found = hullproof.orthogonalize(plain.onnx.model, *SQUARE, onnx="float64")
    assert hullproof.assert_orthogonal(found.onnx.model)
    assert found.distance_squared.lower <= found.distortion.smallest.ratio


def test_a_nearly_orthogonal_layer_is_repaired():
    layers = [hullproof.Layer([[0.6, 0.8], [-0.8, 0.6]], None, "bidirectional"), [[1] * 4]]
    with pytest.raises(AssertionError, match="layer 0 has"):
        hullproof.assert_orthogonal(layers)
    found = hullproof.repair(layers, "1e-6")
    assert hullproof.assert_orthogonal(found.network) and found.layers[0].change_upper < 0.01


@pytest.mark.parametrize("build", [construct.polytope, construct.memoriser])
def test_an_indicator_is_one_on_its_class(build):
    assert build(*LINE, inside="in").network(LINE[0]) == [[0], [1], [0]]


def test_a_half_space_that_does_not_exist():
    found = construct.half_space(*LINE, inside="in")
    assert not found and found.common_point == ({1: 1}, {0: 0.5, 2: 0.5})


def test_a_truth_table_and_a_tree():
    assert construct.truth_table("0110").network(SQUARE[0]) == [[0], [1], [1], [0]]
    assert hullproof.robust(construct.tree(*SQUARE).network, *SQUARE, 0)


def test_weaknesses():
    network = hullproof.Network([[[1], [-1]]])
    assert construct.ray(network).found.growth > 0
    pair = construct.adversarial(network, [[1]]).found
    assert (pair.answer, pair.moved_answer) == (0, 1) and pair.moved[0] < 0


def test_a_suite_and_its_judge(tmp_path):
    folder = tmp_path / "instances"
    count = len(hullproof.suite(folder, count=1).verdicts)
    assert len(hullproof.judge(folder, folder / "answers.txt").trials) == count
    assert hullproof.judge(folder, folder / "answers.txt")
    wrong = (folder / "answers.txt").read_text().replace(" separable", " overlapping")
    (tmp_path / "wrong.txt").write_text(wrong)
    assert not hullproof.judge(folder, tmp_path / "wrong.txt")
    with pytest.raises(hullproof.InputError, match="is not empty"):
        hullproof.suite(folder)


def test_a_hunt_gives_both_layers_and_their_constant():
    layer = {"units": 1, "weights": [0, 3]}
    family = {"dimensions": 1, "points": 1, "classes": 1, "grid": 0}
    family |= {"layer": layer, "second_layer": layer}
    found = hullproof.hunt({"family": family, "claim": "lipschitz < 9"}).counterexample
    assert [own.weights for own in found.network.layers] == [[[3]], [[3]]]
    assert found.quantities == {"lipschitz": (9, 9)}
