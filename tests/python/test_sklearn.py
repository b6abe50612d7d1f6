"""Models of scikit-learn as networks, and the cascade as a model of scikit-learn."""

import pickle
from fractions import Fraction

import hullproof
import numpy as np
import pytest
from scipy import sparse
from sklearn.compose import make_column_transformer
from sklearn.datasets import load_digits, load_iris
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.feature_selection import RFE, RFECV, SelectFromModel, SelectKBest
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.multiclass import OneVsRestClassifier
from sklearn.neural_network import MLPClassifier, MLPRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import (
    Binarizer,
    MinMaxScaler,
    Normalizer,
    OneHotEncoder,
    OrdinalEncoder,
    RobustScaler,
    StandardScaler,
)
from sklearn.svm import SVC, SVR, LinearSVC
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils.estimator_checks import parametrize_with_checks

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
IRIS = load_iris(as_frame=True)
POINTS, LABELS = IRIS.data, IRIS.target_names[IRIS.target]
SMALL = {"hidden_layer_sizes": (6, 5), "max_iter": 30, "random_state": 0}
COLUMNS = make_column_transformer(
    (StandardScaler(), ["petal width (cm)"]), (MinMaxScaler(), [0]), remainder="passthrough"
)


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize(
    "model",
    [
        LogisticRegression(),
        LinearDiscriminantAnalysis(),
        MLPClassifier(**SMALL),
        GridSearchCV(LogisticRegression(), {"C": [1, 2]}, cv=2),
        make_pipeline(StandardScaler(), MLPClassifier(**SMALL)),
        make_pipeline(RobustScaler(), PCA(2, whiten=True), LinearSVC()),
        make_pipeline(SelectKBest(k=2), LogisticRegression()),
        RFE(LogisticRegression(), n_features_to_select=3),
        make_pipeline(StandardScaler(), RFECV(LogisticRegression(), cv=2)),
        make_pipeline(RFE(DecisionTreeClassifier(random_state=0)), LogisticRegression()),
        make_pipeline(SelectFromModel(LogisticRegression()), LogisticRegression()),
        make_pipeline(COLUMNS, LogisticRegression()),
        MLPClassifier(activation="tanh", **SMALL),
        make_pipeline(StandardScaler(), MLPClassifier(activation="logistic", **SMALL)),
        make_pipeline(MinMaxScaler(clip=True), Binarizer(threshold=0.4321), LogisticRegression()),
        make_pipeline(SimpleImputer(), LogisticRegression()),
        OneVsRestClassifier(LogisticRegression()),
        SVC(kernel="linear"),
        make_pipeline(StandardScaler(), SVC(kernel="linear", C=0.01)),
    ],
    ids=lambda model: type(model).__name__,
)
def test_a_classifier_keeps_its_predictions(model, classes):
    points, labels = POINTS[-50 * classes :], LABELS[-50 * classes :]
    predicted = model.fit(points, labels).predict(points)
    outputs = np.array(hullproof.Network(model)(points), dtype=float)
    assert list(model.classes_[outputs.argmax(axis=1)]) == list(predicted)
    found = hullproof.robust(model, points, labels, 0)
    assert found.counts["robust"] == (predicted == labels).sum()


@pytest.mark.parametrize(
    "model", [Ridge(), SVR(kernel="linear"), make_pipeline(StandardScaler(), MLPRegressor(**SMALL))]
)
def test_a_regressor_keeps_its_values(model):
    predicted = model.fit(POINTS, IRIS.target).predict(POINTS)
    assert hullproof.assert_outputs(model, POINTS, predicted[:, None], "float64")


def test_probabilities_are_compared_and_a_pickle_keeps_all():
    model = make_pipeline(StandardScaler(), MLPClassifier(**SMALL)).fit(POINTS, LABELS)
    network = pickle.loads(pickle.dumps(hullproof.Network(model)))
    assert hullproof.compare(network, POINTS, model.predict_proba(POINTS), "float64")
    assert not hullproof.compare(network, POINTS, model.predict_proba(POINTS + 1e-6), "float64")


def property_file(path, sizes, conditions):
    names = [f"{letter}_{k}" for letter, size in zip("XY", sizes, strict=True) for k in range(size)]
    declarations = "".join(f"(declare-const {name} Real)" for name in names)
    (path / "p.vnnlib").write_text(f"{declarations}(assert (and {conditions}))")
    return path / "p.vnnlib"


@pytest.mark.parametrize("classes", [2, 3])
def test_a_property_speaks_of_the_scores(tmp_path, classes):
    points = POINTS[-50 * classes :]
    model = LogisticRegression(C=10, max_iter=999).fit(points, LABELS[-50 * classes :])
    box = " ".join(f"(= X_{j} {value})" for j, value in enumerate(points.iloc[-1]))
    score = model.decision_function(points[-1:]).max()
    for bound, verdict in (score - 0.01, "violated"), (score + 0.01, "holds"):
        path = property_file(tmp_path, (4, classes), f"{box} (>= Y_{classes - 1} {bound})")
        found = hullproof.verify(model, path)
        assert (found.verdict, found.notices) == (verdict, [])


CODES = np.array([[1, 0.5], [2, 0.5], [2, -3], [7, 0.5], [2, -3], [1, 4]])


@pytest.mark.parametrize(
    "step",
    [
        OneHotEncoder(handle_unknown="ignore"),
        OneHotEncoder(handle_unknown="ignore", drop="first"),
        OneHotEncoder(handle_unknown="infrequent_if_exist", min_frequency=2),
        OrdinalEncoder(handle_unknown="use_encoded_value", unknown_value=-1),
        SimpleImputer(missing_values=2, add_indicator=True),
        MinMaxScaler((-1, 3), clip=True),
    ],
    ids=str,
)
@pytest.mark.filterwarnings("ignore:Found unknown categories")
def test_a_step_keeps_its_values_also_where_it_was_not_fitted(step):
    rows = np.array([*CODES, [1.5, 4], [2, 9], [-8, -8]])
    wanted = sparse.csr_matrix(step.fit(CODES).transform(rows)).toarray()
    assert np.allclose(np.array(hullproof.Network(step)(rows), dtype=float), wanted)


@pytest.mark.parametrize("step", [OneHotEncoder(), OrdinalEncoder()], ids=str)
def test_a_classifier_of_categories_keeps_its_predictions(step):
    model = make_pipeline(step, LogisticRegression(C=100)).fit(CODES / 10, list("abcacb"))
    assert hullproof.robust(model, CODES / 10, model.predict(CODES / 10), 0)


@pytest.mark.filterwarnings("ignore:Skipping features without any observed values")
def test_an_imputer_leaves_out_an_empty_column():
    imputer = SimpleImputer(add_indicator=True).fit([[np.nan, 1, 2], [np.nan, np.nan, 3]])
    assert hullproof.Network(imputer)([[4, 5, 6]]) == imputer.transform([[4, 5, 6]]).tolist()


def test_an_unknown_category_has_no_value(tmp_path):
    model = make_pipeline(OneHotEncoder(), Ridge()).fit(CODES, [1, 2, 3, 4, 5, 6])
    with pytest.raises(hullproof.InputError, match="OneHotEncoder"):
        hullproof.Network(model)([[3, 0.5]])
    most = model.predict([[1, 4], [2, 4], [7, 4]]).max()
    listed = "(or (= X_0 1) (= X_0 2) (= X_0 7)) (= X_1 4)"
    for gap, verdict in (0.01, "holds"), (-0.01, "violated"):
        path = property_file(tmp_path, (2, 1), f"{listed} (>= Y_0 {most + gap})")
        assert hullproof.verify(model, path).verdict == verdict
    with pytest.raises(hullproof.InputError, match="categories are not numbers"):
        hullproof.Network(OneHotEncoder().fit([["red"], ["blue"]]))


def test_float_runs_through_a_curve_need_a_tolerance():
    model = MLPClassifier(activation="tanh", **SMALL).fit(POINTS, LABELS)
    question = model, POINTS[:1], model.predict(POINTS[:1]), "1e-4"
    assert hullproof.robust(*question, precision="float64").counts == {"undecided": 1}
    assert hullproof.robust(*question, precision="float64", ulps=4).counts == {"robust": 1}


def test_a_scaler_divides_exactly(tmp_path):
    scaler = StandardScaler().fit([[-3], [3]])
    path = property_file(tmp_path, (1, 1), "(<= 0 X_0 3) (>= Y_0 1)")
    assert hullproof.verify(scaler, path).counterexample.input == [3]


@pytest.mark.parametrize("columns", [5, 300])
def test_many_columns_are_divided_exactly_too(columns):
    points = np.random.default_rng(0).normal(size=(20, columns))
    model = make_pipeline(StandardScaler(with_mean=False), Ridge(fit_intercept=False))
    scaler, ridge = model.fit(points, points[:, :30])
    parts = zip(points[0], ridge.coef_[0], scaler.scale_, strict=True)
    exact = sum(Fraction(x) * Fraction(w) / Fraction(scale) for x, w, scale in parts)
    assert hullproof.evaluate(model, points[:1]).outputs[0][0] == exact


def test_a_reading_is_tested_against_the_model(monkeypatch):
    model = Ridge().fit(POINTS, IRIS.target)
    plain = Ridge.predict
    monkeypatch.setattr(Ridge, "predict", lambda own, rows: plain(own, rows).clip(max=100))
    with pytest.raises(hullproof.InputError, match="its output 0 is 100.0, and the steps"):
        hullproof.Network(model)


def test_a_replaced_method_is_not_passed_over():
    class Cautious(hullproof.CascadeClassifier):
        def predict(self, X):
            return np.full(len(X), "setosa")

    patched = LogisticRegression().fit(POINTS, LABELS)
    patched.predict = Cautious().predict
    for model in patched, Cautious(effort=0.1).fit(POINTS[::10], LABELS[::10]):
        with pytest.raises(hullproof.InputError, match="predict .*is not read"):
            hullproof.Network(model)


class Shifted(LogisticRegression):
    def decision_function(self, X):
        return super().decision_function(X) + 1


@pytest.mark.parametrize(
    ("model", "cause"),
    [
        (SVC(), "a SVC with the kernel 'rbf' is not read"),
        (RFE(DecisionTreeClassifier()), "a DecisionTreeClassifier is not read"),
        (RFE(Shifted()), "a Shifted is not read"),
        (Shifted(), "a Shifted is not read"),
        (SVC(kernel="linear", break_ties=True), "break_ties"),
        (make_pipeline(Normalizer(), LogisticRegression()), "a Normalizer is not read"),
        (OneVsRestClassifier(DecisionTreeClassifier()), "of a DecisionTreeClassifier"),
    ],
)
def test_no_step_is_dropped(model, cause):
    with pytest.raises(hullproof.InputError, match=cause):
        hullproof.Network(model.fit(POINTS, LABELS))


def test_a_model_must_be_fitted_and_on_these_columns():
    with pytest.raises(hullproof.InputError, match="a LogisticRegression .* is not fitted"):
        hullproof.Network(LogisticRegression())
    model = LogisticRegression().fit(POINTS, LABELS)
    with pytest.raises(hullproof.InputError, match="column 0 is 'petal width"):
        hullproof.evaluate(model, POINTS.iloc[:, ::-1])


@parametrize_with_checks([hullproof.CascadeClassifier(effort=0.1)])
@pytest.mark.filterwarnings("ignore:row .* has the point of a row with another label")
def test_the_checks_of_scikit_learn(estimator, check):
    check(estimator)


def test_the_classifier_has_its_certificate():
    model = hullproof.CascadeClassifier().fit(POINTS, LABELS)
    assert hullproof.check(model.certificate_) and model.score(POINTS, LABELS) == 1
    assert hullproof.robust(model, POINTS[::30], LABELS[::30], 0)
    assert cross_val_score(model, POINTS, LABELS, cv=2).mean() > 0.9


def test_a_point_with_two_labels():
    points, labels = [[0], [0], [-0.0], [1], [2]], ["b", "a", "b", "a", "b"]
    with pytest.warns(UserWarning, match="row 1 has the point of a row with another label"):
        model = hullproof.CascadeClassifier().fit(points, labels)
    assert list(model.dropped_rows_) == [1] and list(model.predict(points)) == list("bbbab")
    with pytest.raises(ValueError, match="no classifier is right on both"):
        hullproof.CascadeClassifier(conflicts="error").fit(points, labels)


@pytest.mark.parametrize("units", [1, 1000], ids=["even columns", "one column decides"])
def test_the_euclidean_radius_of_a_linear_model(units):
    points, labels = load_digits(return_X_y=True)
    points[:, 20] /= units
    model = LinearDiscriminantAnalysis().fit(points, labels)
    found = hullproof.robust(model, points[:5], labels[:5], radius=True, norm=2, time_limit=60)
    for point, own, finding in zip(points, labels, found.results, strict=False):
        scores = model.decision_function([point])[0]
        rivals = np.arange(10) != own
        slopes = np.linalg.norm(model.coef_[rivals] - model.coef_[own], axis=1)
        radius = min((scores[own] - scores[rivals]) / slopes)
        assert finding.safe_within <= radius <= finding.broken_within <= 1.01 * finding.safe_within
