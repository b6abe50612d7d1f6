"""A fitted model or pipeline of scikit-learn as a network, from its attributes."""

import copy
import functools
import itertools
import numbers
import warnings
from collections.abc import Callable
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.base import is_classifier
from sklearn.utils import _safe_indexing

from hullproof import _core
from hullproof._core import InputError, LastActivation
from hullproof._original import Original
from hullproof._sklearn_nodes import Nodes

LINEAR_MODELS = {
    *("ARDRegression", "BayesianRidge", "ElasticNet", "ElasticNetCV", "HuberRegressor", "Lars"),
    *("Lasso", "LassoCV", "LassoLars", "LinearDiscriminantAnalysis", "LinearRegression"),
    *("LinearSVC", "LinearSVR", "LogisticRegression", "LogisticRegressionCV", "Perceptron"),
    *("PassiveAggressiveClassifier", "PassiveAggressiveRegressor", "Ridge", "RidgeCV"),
    *("RidgeClassifier", "RidgeClassifierCV", "SGDClassifier", "SGDRegressor"),
}
SEARCHES = {"GridSearchCV", "HalvingGridSearchCV", "HalvingRandomSearchCV", "RandomizedSearchCV"}
SUPPORT_VECTORS = {"NuSVC", "NuSVR", "SVC", "SVR"}
CURVES = {"logistic": "sigmoid", "tanh": "tanh"}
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
    return InputError(
        f"a {type(model).__name__} {why or 'is not read; docs/python.md lists the models that are'}"
    )


def _as_fitted(model: Any, rows: Any) -> Any:
    """A data frame, if the model knows the names of its columns."""
    if not hasattr(model, "feature_names_in_"):
        return rows
    import pandas

    return pandas.DataFrame(rows, columns=model.feature_names_in_)


def _ending(model: Any, outputs: int) -> LastActivation:
    """What predict_proba applies to the scores."""
    if _kind(model) == "OneVsRestClassifier":
        if _ending(model.estimators_[0], 1) == LastActivation.none:
            return LastActivation.none
        if outputs == 1:
            return LastActivation.binary_sigmoid
        return LastActivation.sigmoid if model.multilabel_ else LastActivation.normalised_sigmoids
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


class _Reader(Nodes):
    def __init__(self, inputs: int) -> None:
        super().__init__(inputs)
        self.class_names: list[str] = []
        self.ending = LastActivation.none
        #: Whether the scores are votes, which no method of the model gives.
        self.counts_votes = False
        #: By input: the categories of an encoder that reads it.
        self.categories: dict[int, Any] = {}

    def columns(self, node: int, model: Any) -> int:
        if model.transformer_weights:
            raise _refuse(model, "with transformer_weights is not read")
        positions = _as_fitted(model, np.arange(self.width(node))[None])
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
        if name == "MaxAbsScaler" and getattr(step, "clip", False):
            raise _refuse(step, "with clip=True is not read")
        if name == "StandardScaler":
            node = self.subtract(node, step.mean_ if step.with_mean else None, name)
            return self.divide(node, step.scale_ if step.with_std else None, name)
        if name in ("MaxAbsScaler", "RobustScaler"):
            node = self.subtract(node, getattr(step, "center_", None), name)
            return self.divide(node, step.scale_, name)
        if name == "MinMaxScaler":
            node = self.affine(node, sparse.diags(step.scale_), step.min_, name)
            least, most = step.feature_range
            return self.clip(node, least, most, name) if step.clip else node
        if name == "Binarizer":
            return self.program.step(self.leads(node, step.threshold, 1, name), name)
        if name == "SimpleImputer":
            return self.imputed(node, step)
        if name in ("OneHotEncoder", "OrdinalEncoder"):
            return self.encoded(node, step)
        if name in ("IncrementalPCA", "PCA"):
            node = self.affine(self.subtract(node, step.mean_, name), step.components_, None, name)
            spread = np.sqrt(step.explained_variance_) if step.whiten else None
            return self.divide(node, spread, name)
        if name in ("GaussianRandomProjection", "SparseRandomProjection", "TruncatedSVD"):
            return self.affine(node, step.components_, None, name)
        if name and hasattr(step, "get_support"):
            return self.select(node, step.get_support(indices=True))
        raise _refuse(step)

    def imputed(self, node: int, step: Any) -> int:
        """No real number is NaN, so an imputer of those only leaves out its empty columns."""
        name, missing = _kind(step), step.missing_values
        if not all(isinstance(fill, numbers.Real) for fill in step.statistics_):
            raise _refuse(step, "whose values are not numbers is not read")
        fills = step.statistics_.astype(float)
        kept = np.flatnonzero(~np.isnan(fills))
        if isinstance(missing, numbers.Real) and not np.isnan(float(missing)):
            found = self.equals(node, missing, name)
            terms = [(node, self.identity(node)), (found, -float(missing) * self.identity(node))]
            terms.append((found, sparse.diags(np.nan_to_num(fills))))
            filled = self.sum_of(terms, None, name, rounds=False)
            self.origins[filled] = self.origins_of(node)
        else:
            filled, found = node, self.affine(node, 0 * self.identity(node), 0, name, rounds=False)
        parts = [self.select(filled, kept)]
        if step.add_indicator and len(step.indicator_.features_) > 0:
            parts.append(self.select(found, step.indicator_.features_))
        return self.join(parts)

    def encoded(self, node: int, step: Any) -> int:
        """The encoder itself says what each category changes, from a row of first categories."""
        name = _kind(step)
        if not all(isinstance(c, numbers.Real | np.bool_) for own in step.categories_ for c in own):
            raise _refuse(step, "whose categories are not numbers is not read; number them first")
        lists = [own.astype(float)[~np.isnan(own.astype(float))] for own in step.categories_]
        if min(map(len, lists)) == 0:
            raise _refuse(step, "with a column of no categories is not read")
        columns = np.repeat(np.arange(len(lists)), [len(own) for own in lists])
        values, first = np.concatenate(lists), np.array([own[0] for own in lists])
        refuses = step.handle_unknown == "error"
        others = first if refuses else np.array([2 * abs(own).max() + 1 for own in lists])
        rows = np.tile(first, (1 + len(lists) + len(values), 1))
        changed = np.concatenate([np.arange(len(lists)), columns])
        rows[np.arange(1, len(rows)), changed] = np.concatenate([others, values])
        base, unknown, known = np.split(_outputs(step, "transform", rows), [1, 1 + len(lists)])
        if not np.isfinite(unknown).all():
            raise _refuse(step, "that gives NaN for an unknown value is not read")
        self.categories |= dict(zip(self.origins_of(node).tolist(), lists, strict=True))
        # A proof's roundings need room around a category, where this encoder has no other value.
        gap = min(np.diff(np.sort(own)).min(initial=1) for own in lists)
        hot = self.equals(self.select(node, columns), values, name, refuses * gap * 2**-20)
        changes = sparse.csr_matrix((known - unknown[columns]).T)
        codes = self.affine(
            hot, changes, base[0] + (unknown - base).sum(axis=0), name, rounds=False
        )
        if not refuses:
            return codes
        members = sparse.identity(len(lists), format="csc")[:, columns]
        return self.guard(codes, self.affine(hot, members, -0.5, name, rounds=False), name)

    def perceptron(self, node: int, model: Any) -> int:
        for k, (weights, bias) in enumerate(zip(model.coefs_, model.intercepts_, strict=True)):
            if k > 0 and model.activation == "relu":
                node = self.program.rectifier(node, f"hidden layer {k}")
            elif k > 0 and model.activation != "identity":
                node = self.program.curve(node, CURVES[model.activation], f"hidden layer {k}")
            node = self.affine(node, weights.T, bias, f"layer {k + 1}")
        is_count = model.out_activation_ == "exp"
        return self.program.curve(node, "exp", "the output") if is_count else node

    def linear(self, node: int, model: Any) -> int:
        weights = model.coef_.reshape(-1, self.width(node))
        return self.affine(node, weights, model.intercept_, _kind(model))

    def support_vectors(self, node: int, model: Any) -> int:
        name = _kind(model)
        if model.kernel != "linear":
            raise _refuse(model, f"with the kernel {model.kernel!r} is not read")
        node = self.affine(node, model.support_vectors_, None, name)
        duals = sparse.csr_matrix(model.dual_coef_).toarray()
        if len(duals) == 1:
            return self.affine(node, duals, model.intercept_, name)
        if model.break_ties:
            raise _refuse(model, "with break_ties=True is not read")
        # Each pair of classes gives one of them a vote, and of equal classes the first wins.
        count = len(model.classes_)
        owners = np.repeat(np.arange(count), model.n_support_)
        pairs = list(itertools.combinations(range(count), 2))
        weights = [duals[j - 1] * (owners == i) + duals[i] * (owners == j) for i, j in pairs]
        wins = self.program.step(self.affine(node, np.array(weights), model.intercept_, name), name)
        votes = np.array([[(k == i) - (k == j) for i, j in pairs] for k in range(count)])
        self.counts_votes = True
        bias = np.arange(count) * (1 - 0.5 ** count.bit_length())
        return self.affine(wins, votes, bias, "votes", rounds=False)

    def against_the_rest(self, node: int, model: Any) -> int:
        for one in model.estimators_:
            if not hasattr(one, "decision_function"):
                raise _refuse(model, f"of a {type(one).__name__} is not read")
        parts = [self.select(self.predicted(node, one), [1]) for one in model.estimators_]
        return self.join(parts)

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
        readers: dict[str, Callable[[int, Any], int]] = {
            **dict.fromkeys(LINEAR_MODELS, self.linear),
            **dict.fromkeys(SUPPORT_VECTORS, self.support_vectors),
            **dict.fromkeys(("MLPClassifier", "MLPRegressor"), self.perceptron),
            "OneVsRestClassifier": self.against_the_rest,
        }
        if name not in readers and hasattr(model, "predict"):
            raise _refuse(model)
        node = readers.get(name, self.transformed)(node, model)
        if model in (None, "passthrough") or not is_classifier(model):
            return node
        self.ending = _ending(model, self.width(node))
        if self.width(node) == 1:
            node = self.affine(node, np.array([[0], [1]]), None, "scores", rounds=False)
        if len(model.classes_) == self.width(node):
            self.class_names = [str(label) for label in model.classes_.tolist()]
        return node


def _inputs(model: Any) -> int:
    if _kind(model) == "Pipeline":
        return _inputs(next(step for _, step in model.steps if step not in (None, "passthrough")))
    if not hasattr(model, "n_features_in_"):
        raise _refuse(model, "is not read: it is not fitted, or its inputs are no numbers")
    return int(model.n_features_in_)


def _outputs(model: Any, method: str, rows: Any) -> Any:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # An exponential overflows at large inputs.
        outputs = getattr(model, method)(_as_fitted(model, rows))
    if method == "predict" and is_classifier(model):
        return np.searchsorted(model.classes_, outputs)[:, None]
    outputs = outputs.toarray() if sparse.issparse(outputs) else np.asarray(outputs, dtype=float)
    if outputs.ndim == 1 and method == "decision_function":
        return np.column_stack([np.zeros_like(outputs), outputs])
    return outputs.reshape(len(rows), -1)


def _at_categories(categories: dict[int, Any], rows: Any) -> Any:
    rows = rows.copy()
    for column, own in categories.items():
        if column >= 0:
            rows[:, column] = own[abs(rows[:, column, None] - own).argmin(axis=1)]
    return rows


def network_of(model: Any) -> tuple[_core.Network, Original, LastActivation]:
    """The network ends at a classifier's scores, of which the activation makes probabilities."""
    inputs = _inputs(model)
    reader = _Reader(inputs)
    output = reader.predicted(0, model)
    folds = reader.divisors * reader.most_weights <= MOST_FOLDED
    network = reader.program.network(output, reader.class_names, folds)
    method = next(name for name in METHODS if hasattr(model, name))
    method = "predict" if reader.counts_votes else method
    is_activated = method == "predict_proba"
    original = Original(
        type(model).__name__,
        functools.partial(_outputs, copy.deepcopy(model), method),
        _core.with_ending(network, reader.ending) if is_activated else network,
        inputs,
        "float64",
        is_activated,
        1 + reader.divisors // 10,
        reader.ending if is_activated else LastActivation.none,
        reader.counts_votes,
        functools.partial(_at_categories, reader.categories),
    )
    return network, original, reader.ending
