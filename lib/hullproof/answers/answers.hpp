// The answer of each job: what `--json` prints, with the details that the terminal's text and the
// packages need besides. Points go by their lines, and classes by their names. An answer refers to
// its result, which must outlive it.
#pragma once

#include "hullproof/answers/document.hpp"
#include "hullproof/jobs/audit.hpp"
#include "hullproof/jobs/check.hpp"
#include "hullproof/jobs/compare.hpp"
#include "hullproof/jobs/construct.hpp"
#include "hullproof/jobs/decompose.hpp"
#include "hullproof/jobs/distances.hpp"
#include "hullproof/jobs/equivalent.hpp"
#include "hullproof/jobs/eval.hpp"
#include "hullproof/jobs/hunt.hpp"
#include "hullproof/jobs/judge.hpp"
#include "hullproof/jobs/local_audit.hpp"
#include "hullproof/jobs/logistic.hpp"
#include "hullproof/jobs/monotone.hpp"
#include "hullproof/jobs/orthogonalize.hpp"
#include "hullproof/jobs/probe.hpp"
#include "hullproof/jobs/prove.hpp"
#include "hullproof/jobs/range.hpp"
#include "hullproof/jobs/repair.hpp"
#include "hullproof/jobs/report.hpp"
#include "hullproof/jobs/robust.hpp"
#include "hullproof/jobs/separate.hpp"
#include "hullproof/jobs/verifier_judge.hpp"
#include "hullproof/jobs/verifier_suite.hpp"
#include "hullproof/jobs/verify.hpp"

namespace hullproof {

Fields answer_of(const AdversarialJob& job, const AdversarialResult& result);
Fields answer_of(const AuditJob& job, const AuditResult& result);
Fields answer_of(const CheckJob& job, const CheckResult& result);
Fields answer_of(const CompareJob& job, const CompareResult& result);
Fields answer_of(const DecomposeJob& job, const DecomposeResult& result);
Fields answer_of(const DistancesJob& job, const DistancesResult& result);
Fields answer_of(const EquivalentJob& job, const VerdictsResult& result);
Fields answer_of(const EvalJob& job, const EvalResult& result);
Fields answer_of(const HuntJob& job, const HuntResult& result);
Fields answer_of(const IndicatorJob& job, const IndicatorResult& result);
Fields answer_of(const JudgeJob& job, const JudgeResult& result);
Fields answer_of(const LocalAuditJob& job, const LocalAuditResult& result);
Fields answer_of(const LogisticJob& job, const LogisticResult& result);
Fields answer_of(const MonotoneJob& job, const MonotoneResult& result);
Fields answer_of(const OrthogonalizeJob& job, const OrthogonalizeResult& result);
Fields answer_of(const ProbeJob& job, const ProbeResult& result);
Fields answer_of(const ProveJob& job, const ProveResult& result);
Fields answer_of(const RangeJob& job, const RangeResult& result);
Fields answer_of(const RayJob& job, const RayResult& result);
Fields answer_of(const RepairJob& job, const RepairResult& result);
Fields answer_of(const ReportJob& job, const Report& result);
Fields answer_of(const RobustJob& job, const RobustResult& result);
Fields answer_of(const SeparateJob& job, const SeparateResult& result);
Fields answer_of(const SuiteJob& job, const SuiteResult& result);
Fields answer_of(const TreeJob& job, const TreeResult& result);
Fields answer_of(const TruthTableJob& job, const TruthTableResult& result);
Fields answer_of(const VerifierJudgeJob& job, const VerifierJudgeResult& result);
Fields answer_of(const VerifierSuiteJob& job, const VerifierSuiteResult& result);
Fields answer_of(const VerifyJob& job, const VerifyResult& result);

/// Adds the key to `uncertified`: no claim of the certificate backs its value.
void mark_uncertified(Fields& answer, const char* key);

}  // namespace hullproof
