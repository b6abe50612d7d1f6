"""A fitted model or pipeline of scikit-learn as a network, from its attributes."""

import copy
import functools
import warnings
from collections.abc import Callable
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.base import is_classifier
from sklearn.utils import _safe_indexing

from hullproof import _core, _exact
from hullproof._core import InputError, LastActivation
from hullproof._original import Original

LINEAR_MODELS = {
    *("ARDRegression", "BayesianRidge", "ElasticNet", "ElasticNetCV", "HuberRegressor", "Lars"),
    *("Lasso", "LassoCV", "LassoLars", "LinearDiscriminantAnalysis", "LinearRegression"),
    *("LinearSVC", "LinearSVR", "LogisticRegression", "LogisticRegressionCV", "Perceptron"),
    *("PassiveAggressiveClassifier", "PassiveAggressiveRegressor", "Ridge", "RidgeCV"),
    *("RidgeClassifier", "RidgeClassifierCV", "SGDClassifier", "SGDRegressor"),
}
SEARCHES = {"GridSearchCV", "HalvingGridSearchCV", "HalvingRandomSearchCV", "RandomizedSearchCV"}
#: The first of these that a model has is the one that is tested.
METHODS = "decision_function", "predict_proba", "predict", "transform"
#: Exact quotients share a denominator of some 50 bits for each divisor, which folding gives to
#: every weight of the next layer. This is the limit on the divisors times the weights.
MOST_FOLDED = 2_000_000


def _kind(model: Any) -> str:
    """Only scikit-learn's own classes and methods count, since others may compute anything."""
    if replaced := set(METHODS).intersection(getattr(model, "__dict__", ())):
        raise _refuse(model, f"whose {min(replaced)} is replaced is not read")
    return type(model).__name__ if type(model).__module__.startswith("sklearn.") else ""


def _refuse(model: Any, why: str = "") -> InputError:
    return InputError(f"a {type(model).__name__} {why or 'is not read as a ReLU network'}")


def _ending(model: Any, outputs: int) -> LastActivation:
    """What predict_proba applies to the scores."""
    is_mlp = _kind(model) == "MLPClassifier"
    if not is_mlp and not _kind(model).startswith("LogisticRegression"):
        return LastActivation.none
    rule = getattr(model, "multi_class", None)
    if outputs == 1:
        return LastActivation.none if rule == "multinomial" else LastActivation.binary_sigmoid
    if is_mlp:
        is_softmax = model.out_activation_ == "softmax"
        return LastActivation.softmax if is_softmax else LastActivation.sigmoid
    is_one_against_rest = rule == "ovr" or model.solver == "liblinear"
    return LastActivation.normalised_sigmoids if is_one_against_rest else LastActivation.softmax


class _Reader:
    """Each method takes the node that a step reads, and returns the one that it gives."""

    def __init__(self, inputs: int) -> None:
        self.program = _core.Program(inputs)
        self.divisors = self.most_weights = 0
        self.class_names: list[str] = []
        self.ending = LastActivation.none

    def affine(self, node: int, matrix: Any, bias: Any, name: str, rounds: bool = True) -> int:
        offsets = np.broadcast_to(0 if bias is None else bias, matrix.shape[0]).tolist()
        self.most_weights = max(self.most_weights, matrix.size)
        terms = [(node, _exact.coordinates(matrix))]
        return self.program.affine(terms, [_exact.number(b) for b in offsets], rounds, name)

    def identity(self, node: int) -> Any:
        return sparse.identity(self.program.width(node), format="csr")

    def subtract(self, node: int, values: Any, name: str) -> int:
        return node if values is None else self.affine(node, self.identity(node), -values, name)

    def divide(self, node: int, values: Any, name: str) -> int:
        if values is None:
            return node
        if not (values > 0).all():
            raise InputError(f"a {name} that divides by 0 is not read")
        self.divisors += len(np.unique(values))
        return self.program.quotient(node, [_exact.number(v) for v in values.tolist()], name)

    def select(self, node: int, columns: Any) -> int:
        return self.affine(node, self.identity(node)[columns], None, "selection", rounds=False)

    def join(self, nodes: list[int]) -> int:
        ends = np.cumsum([0, *map(self.program.width, nodes)])
        whole = sparse.identity(ends[-1], format="csc")
        terms = [
            (node, _exact.coordinates(whole[:, ends[k] : ends[k + 1]]))
            for k, node in enumerate(nodes)
        ]
        return self.program.affine(terms, [_exact.number(0)] * int(ends[-1]), False, "join")

    def columns(self, node: int, model: Any) -> int:
        if model.transformer_weights:
            raise _refuse(model, "with transformer_weights is not read")
        positions: Any = np.arange(self.program.width(node))[None]
        if hasattr(model, "feature_names_in_"):
            import pandas

            positions = pandas.DataFrame(positions, columns=model.feature_names_in_)
        branches = []
        for _, step, columns in model.transformers_:
            chosen = np.ravel(_safe_indexing(positions, columns, axis=1)).astype(int)
            if step != "drop" and len(chosen) > 0:
                branches.append(self.transformed(self.select(node, chosen), step))
        return self.join(branches)

    def transformed(self, node: int, step: Any) -> int:
        name = _kind(step)
        if step in (None, "passthrough") or (name == "FunctionTransformer" and step.func is None):
            return node
        if name == "Pipeline":
            for _, inner in step.steps:
                node = self.transformed(node, inner)
            return node
        if name == "ColumnTransformer":
            return self.columns(node, step)
        if name.endswith("Scaler") and getattr(step, "clip", False):
            raise _refuse(step, "with clip=True is not read")
        if name == "StandardScaler":
            node = self.subtract(node, step.mean_ if step.with_mean else None, name)
            return self.divide(node, step.scale_ if step.with_std else None, name)
        if name in ("MaxAbsScaler", "RobustScaler"):
            node = self.subtract(node, getattr(step, "center_", None), name)
            return self.divide(node, step.scale_, name)
        if name == "MinMaxScaler":
            return self.affine(node, sparse.diags(step.scale_), step.min_, name)
        if name in ("IncrementalPCA", "PCA"):
            node = self.affine(self.subtract(node, step.mean_, name), step.components_, None, name)
            spread = np.sqrt(step.explained_variance_) if step.whiten else None
            return self.divide(node, spread, name)
        if name in ("GaussianRandomProjection", "SparseRandomProjection", "TruncatedSVD"):
            return self.affine(node, step.components_, None, name)
        if name and hasattr(step, "get_support"):
            return self.select(node, step.get_support(indices=True))
        raise _refuse(step)

    def perceptron(self, node: int, model: Any) -> int:
        if model.activation not in ("identity", "relu") or model.out_activation_ == "exp":
            raise _refuse(model, f"with the activation {model.activation!r} is no ReLU network")
        for k, (weights, bias) in enumerate(zip(model.coefs_, model.intercepts_, strict=True)):
            if k > 0 and model.activation == "relu":
                node = self.program.rectifier(node, f"hidden layer {k}")
            node = self.affine(node, weights.T, bias, f"layer {k + 1}")
        return node

    def linear(self, node: int, model: Any) -> int:
        weights = model.coef_.reshape(-1, self.program.width(node))
        return self.affine(node, weights, model.intercept_, _kind(model))

    def predicted(self, node: int, model: Any) -> int:
        name = _kind(model)
        if name in SEARCHES:
            return self.predicted(node, model.best_estimator_)
        if name == "Pipeline":
            for _, step in model.steps[:-1]:
                node = self.transformed(node, step)
            return self.predicted(node, model.steps[-1][1])
        if name in ("RFE", "RFECV"):
            return self.predicted(self.transformed(node, model), model.estimator_)
        read: Callable[[int, Any], int] = self.transformed
        if name in LINEAR_MODELS or name in ("MLPClassifier", "MLPRegressor"):
            read = self.linear if name in LINEAR_MODELS else self.perceptron
        elif hasattr(model, "predict"):
            raise _refuse(model)
        node = read(node, model)
        if model in (None, "passthrough") or not is_classifier(model):
            return node
        self.ending = _ending(model, self.program.width(node))
        if self.program.width(node) == 1:
            node = self.affine(node, np.array([[0], [1]]), None, "scores", rounds=False)
        if len(model.classes_) == self.program.width(node):
            self.class_names = [str(label) for label in model.classes_.tolist()]
        return node


def _inputs(model: Any) -> int:
    if _kind(model) == "Pipeline":
        return _inputs(next(step for _, step in model.steps if step not in (None, "passthrough")))
    if not hasattr(model, "n_features_in_"):
        raise _refuse(model, "is not read: it is not fitted, or its inputs are no numbers")
    return int(model.n_features_in_)


def _outputs(model: Any, method: str, rows: Any) -> Any:
    if hasattr(model, "feature_names_in_"):
        import pandas

        rows = pandas.DataFrame(rows, columns=model.feature_names_in_)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # An exponential overflows at large inputs.
        outputs = getattr(model, method)(rows)
    outputs = outputs.toarray() if sparse.issparse(outputs) else np.asarray(outputs, dtype=float)
    if outputs.ndim == 1 and method == "decision_function":
        return np.column_stack([np.zeros_like(outputs), outputs])
    return outputs.reshape(len(rows), -1)


def network_of(model: Any) -> tuple[_core.Network, Original, LastActivation]:
    """The network ends at a classifier's scores, of which the activation makes probabilities."""
    inputs = _inputs(model)
    reader = _Reader(inputs)
    output = reader.predicted(0, model)
    folds = reader.divisors * reader.most_weights <= MOST_FOLDED
    network = reader.program.network(output, reader.class_names, folds)
    method = next(name for name in METHODS if hasattr(model, name))
    is_activated = method == "predict_proba"
    original = Original(
        type(model).__name__,
        functools.partial(_outputs, copy.deepcopy(model), method),
        _core.with_ending(network, reader.ending) if is_activated else network,
        inputs,
        "float64",
        is_activated,
        1 + reader.divisors // 10,
    )
    return network, original, reader.ending
