"""Exact, certified answers about separability and ReLU networks (docs/python.md)."""

from typing import TYPE_CHECKING

from hullproof import _core, construct
from hullproof._audit import Audit, InputPair, LayerAudit, MapAudit, audit
from hullproof._certified import Bounds, Certified, Report, report
from hullproof._check import check
from hullproof._conditions import Condition, all_of, any_of
from hullproof._core import InputError, Rejected
from hullproof._display import Figure
from hullproof._distances import (
    Distances,
    Distortion,
    Orthogonalized,
    PairRatio,
    Repair,
    RepairedLayer,
    distances,
    orthogonalize,
    repair,
)
from hullproof._expressions import Expression, variables
from hullproof._findings import Errors, Finding, Hyperplane
from hullproof._hunt import Hunt, Instance, hunt
from hullproof._local_audit import RegionAudit, Stretch, StretchBounds, audit_region
from hullproof._logistic import Coefficient, Logistic, logistic
from hullproof._network import Layer, Network, Onnx
from hullproof._outputs import Comparison, Deviation, Evaluation, compare, evaluate
from hullproof._points import (
    Decomposition,
    Part,
    Proof,
    Score,
    Separation,
    decompose,
    prove,
    separate,
)
from hullproof._probe import Probe, ProbedLayer, probe
from hullproof._property import Property
from hullproof._ranges import Extreme, OutputExtremes, OutputRange, output_range
from hullproof._regions import (
    Counterexample,
    RobustFinding,
    Robustness,
    Verification,
    robust,
    verify,
)
from hullproof._suites import Judgement, Suite, Trial, judge, suite
from hullproof._two_runs import RegionVerdict, TwoRuns, Verdicts, equivalent, monotone
from hullproof.testing import (
    assert_equivalent,
    assert_injective,
    assert_lipschitz,
    assert_monotone,
    assert_orthogonal,
    assert_output_range,
    assert_outputs,
    assert_overlapping,
    assert_property,
    assert_robust,
    assert_separable,
)

__version__ = _core.version
__all__ = [
    "Audit",
    "Bounds",
    "Certified",
    "Coefficient",
    "Comparison",
    "Condition",
    "Counterexample",
    "Decomposition",
    "Deviation",
    "Distances",
    "Distortion",
    "Errors",
    "Evaluation",
    "Expression",
    "Extreme",
    "Figure",
    "Finding",
    "Hunt",
    "Hyperplane",
    "InputError",
    "InputPair",
    "Instance",
    "Judgement",
    "Layer",
    "LayerAudit",
    "Logistic",
    "MapAudit",
    "Network",
    "Onnx",
    "Orthogonalized",
    "OutputExtremes",
    "OutputRange",
    "PairRatio",
    "Part",
    "Probe",
    "ProbedLayer",
    "Proof",
    "Property",
    "RegionAudit",
    "RegionVerdict",
    "Rejected",
    "Repair",
    "RepairedLayer",
    "Report",
    "RobustFinding",
    "Robustness",
    "Score",
    "Separation",
    "Stretch",
    "StretchBounds",
    "Suite",
    "Trial",
    "TwoRuns",
    "Verdicts",
    "Verification",
    "all_of",
    "any_of",
    "assert_equivalent",
    "assert_injective",
    "assert_lipschitz",
    "assert_monotone",
    "assert_orthogonal",
    "assert_output_range",
    "assert_outputs",
    "assert_overlapping",
    "assert_property",
    "assert_robust",
    "assert_separable",
    "audit",
    "audit_region",
    "check",
    "compare",
    "construct",
    "decompose",
    "distances",
    "equivalent",
    "evaluate",
    "hunt",
    "judge",
    "logistic",
    "monotone",
    "orthogonalize",
    "output_range",
    "probe",
    "prove",
    "repair",
    "report",
    "robust",
    "separate",
    "suite",
    "variables",
    "verify",
]

if TYPE_CHECKING:
    from hullproof._classifier import CascadeClassifier as CascadeClassifier
else:

    def __getattr__(name: str) -> type:
        """Only CascadeClassifier needs scikit-learn, which takes a second to import."""
        if name != "CascadeClassifier":
            raise AttributeError(f"module 'hullproof' has no attribute {name!r}")
        from hullproof._classifier import CascadeClassifier

        return CascadeClassifier
