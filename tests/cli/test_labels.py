"""One rule matches labels to outputs: by name, else by value, else in natural order."""

import numpy as np
import pytest
from conftest import VERDICTS
from networks import layer, typed_network


def one_point_a_class(hullproof, labels, outputs=None, **more):
    """Point k makes output k the largest."""
    n = outputs or len(labels)
    network = typed_network(hullproof, layer(np.eye(n, dtype=int), "linear"), **more)
    rows = [",".join([*map(str, np.eye(n, dtype=int)[k]), name]) for k, name in enumerate(labels)]
    header = ",".join([*(f"x{j}" for j in range(n)), "label"])
    return network, hullproof.write("points.csv", "\n".join([header, *rows]))


@pytest.mark.parametrize(
    ("labels", "names", "how"),
    [
        (["-1", "1"], None, "in natural order"),
        (["-1", "+1"], None, "in natural order"),
        (["-10", "-2", "0.5", "3"], None, "in natural order"),
        (["1", "2", "3"], None, "in natural order"),
        ([f"class{k}" for k in range(12)], None, "in natural order"),
        (["a2b9", "a2b10", "a10b1"], None, "in natural order"),
        (["0.0", "1.0", "2.0"], None, "by value"),
        (["0", "1"], ["cat", "dog"], "by value"),
        (["dog", "cat"], ["dog", "cat"], "by name"),
        (["Dog", "CAT"], ["dog", "cat"], "by name"),
        (["1.0", "0.0"], ["1", "0"], "by name"),
    ],
)
def test_every_command_matches_alike_and_shows_it(hullproof, labels, names, how):
    files = one_point_a_class(hullproof, labels, **({"classes": names} if names else {}))
    matching = {label: k for k, label in enumerate(labels)}
    robust = hullproof.certified("robust", *files, "--eps", 0.1)
    assert (robust["robust"], robust["outputs_of_classes"]) == (len(labels), matching)
    hullproof.run("check", "certificate.json", "--network", files[0], "--data", files[1])
    for command in ("eval", "audit"):
        answer = hullproof.certified(command, *files)
        assert (answer["correct"], answer["outputs_of_classes"]) == (len(labels), matching)
    assert f"labels are matched {how}: " in hullproof.run("eval", *files).stdout


def test_labels_that_may_count_from_one_are_taken_by_value_unless_the_user_says(hullproof):
    files = (VERDICTS / "id3.json", VERDICTS / "labels12.csv", "--eps", 0.1)
    assert "by value: 1 is output 1, 2 is output 2" in hullproof.run("robust", *files).stdout
    answer = hullproof.certified("robust", *files, "--output-classes", "1,2,3")
    assert (answer["robust"], answer["outputs_of_classes"]) == (2, {"1": 0, "2": 1})
    tie = ("check", "certificate.json", "--network", files[0])
    assert "another order" in hullproof.run(*tie, status=1).stdout
    hullproof.run(*tie, "--output-classes", "1,2,3")


@pytest.mark.parametrize(
    ("labels", "outputs", "names", "cause"),
    [
        (["cat", "dog"], 3, None, "do not name the network's 3 outputs"),
        (["ant", "Cat"], 2, None, "depends on their letters' case"),
        (["0", "1"], 2, ["1", "2"], "do not name the network's outputs, which are 1, 2"),
        (["a", "b"], 2, ["cat", "dog"], "which are cat, dog"),
    ],
)
def test_a_matching_in_doubt_is_asked_for(hullproof, labels, outputs, names, cause):
    files = one_point_a_class(hullproof, labels, outputs, **({"classes": names} if names else {}))
    error = hullproof.run("robust", *files, "--eps", 0.1, status=2).stderr
    assert cause in error and "--output-classes" in error
    answer = hullproof.certified("eval", *files)
    assert "correct" not in answer and cause in answer["notices"][0]
    given = ",".join([*labels, "other"][:outputs])
    assert hullproof.certified("eval", *files, "--output-classes", given)["correct"] == 2


def test_two_spellings_of_one_output_are_refused(hullproof):
    result = hullproof.run(
        "robust", VERDICTS / "id2.json", VERDICTS / "dup.csv", "--eps", 0.1, status=2
    )
    assert '"1" and "1.0" both stand for output 1' in result.stderr


def test_the_names_must_be_one_an_output(hullproof):
    files = one_point_a_class(hullproof, ["a", "b"])
    for names, cause in (("a,b,c", "3 classes are named"), ("a,a", "two outputs have the name")):
        assert cause in hullproof.run("eval", *files, "--output-classes", names, status=2).stderr


def test_orthogonalize_follows_the_rule(hullproof):
    network = typed_network(hullproof, layer([[-1], [1]]), layer([[1, -1], [-1, 1]], "linear"))
    points = hullproof.write("points.csv", "x,label\n-1,-1\n1,1\n")
    hullproof.certified("orthogonalize", network, "--data", points)
