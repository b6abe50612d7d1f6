// What a network does to distances, and with points, what it does to their classes.
#pragma once

#include <variant>

#include "hullproof/audit/audit.hpp"
#include "hullproof/audit/graph_audit.hpp"
#include "hullproof/audit/point_audit.hpp"
#include "hullproof/jobs/job.hpp"

namespace hullproof {

struct AuditJob {
  NetworkSource network;
  std::optional<DataSource> data = {};
  /// Each of these is an expectation. The last two are about every layer before the read-out.
  std::optional<Rational> max_lipschitz = {};
  bool expect_orthogonal = false;
  bool expect_injective = false;
  /// `expect_orthogonal` allows each layer a penalty ‖WWᵀ − I‖²_F up to this.
  Rational tolerance = 0;
};

struct PointAudit {
  Inputs inputs;
  /// As from count_correct. Not certified.
  std::optional<std::size_t> correct = {};
  /// As from certified_radii. None for a single output, or without a Lipschitz bound.
  std::optional<Vector> radii = {};
  DepthFindings depths = {};
  /// Only for a graph, what each depth is: the input, each rectifier, and the output.
  std::vector<NamedLayer> layers = {};
  /// The budget ended before the outputs were known, so `correct` and `radii` are missing.
  bool stopped = false;
};

/// The squares of the bounds on the Lipschitz constant in the Euclidean norm.
struct SquaredLipschitz {
  Rational lower;
  /// None if the budget ended before a chain's layers were bounded.
  std::optional<Rational> upper;
};

struct AuditResult : Certified {
  SharedNetwork network;
  /// The first for a chain of dense layers, and the second for any other network.
  std::variant<Audit, GraphAudit> audit;
  SquaredLipschitz lipschitz;
  std::optional<PointAudit> on_points;
};

AuditResult run_job(const AuditJob& job, const Control& control = {});

/// "from 91 to 88260", "exactly 5" or "at least 2".
std::string lipschitz_words(const SquaredLipschitz& bounds);

}  // namespace hullproof
