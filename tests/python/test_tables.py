"""Data frames and sparse matrices as points."""

import hullproof
import numpy as np
import pandas as pd
import pytest
from scipy import sparse

TRIAL = pd.DataFrame(
    {"age": [30, 40, 35, 30, 40, 50], "arm": list("aabaab"), "cured": [0, 1, 1, 1, 0, 1]}
)


def test_a_frame_keeps_its_names_and_its_exact_values():
    frame = pd.DataFrame({"count": [2**53, 2**53 + 1], "share": [0.5, 0.5], "flag": [True, True]})
    assert hullproof.separate(frame, ["a", "b"])
    assert hullproof.separate(frame.convert_dtypes(), ["a", "b"])
    assert hullproof.separate(
        frame.assign(count=np.int32([2**24, 2**24 + 1]), share=np.float32(1)), "ab"
    )
    assert [one.name for one in hullproof.logistic(frame, "ab").coefficients[1:]] == list(frame)


def test_the_labels_may_be_a_column_and_words_are_factors():
    found = hullproof.logistic(TRIAL, "cured")
    assert found.verdict == "quasi-complete" and found.perfectly_predicted == [2, 5]
    assert [one.estimate for one in found.coefficients] == ["finite", "finite", "+inf"]
    assert "arm" in found.coefficients[2].name
    with pytest.raises(hullproof.InputError, match="there is no column 'outcome'"):
        hullproof.logistic(TRIAL, "outcome")


def test_elsewhere_a_factor_is_asked_for():
    assert hullproof.separate(TRIAL, "cured", categorical=["arm"]).separable is False
    with pytest.raises(hullproof.InputError, match="row 0, column 'arm'"):
        hullproof.separate(TRIAL, "cured")


@pytest.mark.parametrize("bad", [np.nan, np.inf, "old", None, pd.NA])
def test_an_error_names_the_row_and_the_column(bad):
    frame = pd.DataFrame({"size": [1, 2], "age": [30, bad]})
    with pytest.raises(hullproof.InputError, match="row 1, column 'age'"):
        hullproof.separate(frame, "ab")
    with pytest.raises(hullproof.InputError, match=r"row 1 \(index y\), column 'age'"):
        hullproof.logistic(frame.set_axis(["x", "y"]), "ab")
    with pytest.raises(hullproof.InputError, match="row 1, column 0"):
        hullproof.separate([[30], [bad]], "ab")


def test_an_error_in_a_sparse_matrix_or_a_label():
    with pytest.raises(hullproof.InputError, match="row 2, column 1"):
        hullproof.separate(sparse.csc_matrix([[1, 0], [0, 0], [1, np.nan]]), "abc")
    with pytest.raises(hullproof.InputError, match="row 1: nan cannot be a label"):
        hullproof.separate([[0], [1]], pd.Series([0, np.nan]))


def test_a_slow_conversion_obeys_the_time_limit():
    def endless():
        while True:
            yield ["0.1"]

    with pytest.raises(TimeoutError, match="inputs were being converted"):
        hullproof.separate(endless(), "ab", time_limit=0)


def test_an_outcome_keeps_the_order_of_its_categories():
    outcome = pd.Categorical(["yes", "no", "yes"], categories=["unused", "yes", "no"])
    frame = pd.DataFrame({"x": [0, 0, 1], "cured": outcome})
    for given in (frame, "cured"), (frame[["x"]], outcome), ([[0], [0], [1]], frame["cured"]):
        found = hullproof.logistic(*given)
        assert (found.baseline, found.coefficients[1].estimate) == ("yes", "-inf")


@pytest.mark.parametrize("dtype", [bool, "boolean", object])
def test_truth_values_are_a_factor_without_an_intercept(dtype):
    frame = pd.DataFrame({"flag": [True, True, False, False]}, dtype=dtype)
    found = hullproof.logistic(frame, [0, 1, 1, 1], intercept=False)
    assert [(one.name, one.estimate) for one in found.coefficients] == [
        ("flagFalse", "+inf"),
        ("flagTrue", "finite"),
    ]


def test_a_total_of_floats_leads_the_answer():
    frame = pd.DataFrame({"a": [0.1, 0.7, 0.2, 0.5, 0.3], "b": [0.2, 0.6, 0.4, 0.5, 0.1]})
    found = hullproof.logistic(frame.assign(total=frame.a + frame.b), [0, 1, 0, 1, 1])
    assert found.nearly_aliased == {"total": ["a", "b"]}
    assert repr(found).startswith("<Logistic: total depends on other terms but for rounding")


@pytest.mark.parametrize(
    ("text", "advice", "options"),
    [
        ("0,a\n?,a\n1,b\n", "drop_incomplete=True leaves such rows out", {"drop_incomplete": True}),
        ("0,?,a\n1,2,b\n", "and ignore=2 the column", {"ignore": 2}),
        ("0;a\n1,000;b\n", r'decimal=","', {"decimal": ","}),
    ],
)
@pytest.mark.filterwarnings("ignore:.*incomplete row is left out")
def test_the_reader_of_a_file_names_arguments_that_work(tmp_path, text, advice, options):
    certificate, data = tmp_path / "certificate.json", tmp_path / "points.csv"
    hullproof.separate([[0], [1]], ["a", "b"]).save(certificate)
    data.write_text(text)
    with pytest.raises(hullproof.InputError, match=advice) as refusal:
        hullproof.check(certificate, data=data)
    assert "--" not in str(refusal.value)
    assert "points.csv" in hullproof.check(certificate, data=data, **options)[-1]


def test_an_option_of_the_wrong_type_is_named():
    with pytest.raises(TypeError, match="effort cannot be 'much'"):
        hullproof.decompose([[0], [1]], ["a", "b"], effort="much")
