"""Exact, certified answers about separability and ReLU networks (docs/python.md)."""

from hullproof import _core
from hullproof._certified import Bounds, Certified
from hullproof._check import check
from hullproof._core import InputError, Rejected
from hullproof._findings import Errors, Finding, Hyperplane
from hullproof._logistic import Coefficient, Logistic, logistic
from hullproof._networks import (
    Audit,
    Comparison,
    Deviation,
    InputPair,
    Layer,
    LayerAudit,
    MapAudit,
    Network,
    audit,
    compare,
)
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
from hullproof.testing import (
    assert_injective,
    assert_lipschitz,
    assert_orthogonal,
    assert_outputs,
    assert_overlapping,
    assert_separable,
)

__version__ = _core.version
__all__ = [
    "Audit",
    "Bounds",
    "Certified",
    "Coefficient",
    "Comparison",
    "Decomposition",
    "Deviation",
    "Errors",
    "Finding",
    "Hyperplane",
    "InputError",
    "InputPair",
    "Layer",
    "LayerAudit",
    "Logistic",
    "MapAudit",
    "Network",
    "Part",
    "Probe",
    "ProbedLayer",
    "Proof",
    "Rejected",
    "Score",
    "Separation",
    "assert_injective",
    "assert_lipschitz",
    "assert_orthogonal",
    "assert_outputs",
    "assert_overlapping",
    "assert_separable",
    "audit",
    "check",
    "compare",
    "decompose",
    "logistic",
    "probe",
    "prove",
    "separate",
]
