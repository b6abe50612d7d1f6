// What a network does to distances, and with points, what it does to their classes.
#pragma once

#include "hullproof/distances/audit/audit.hpp"
#include "hullproof/distances/points/point_audit.hpp"
#include "hullproof/io/networks/class_outputs.hpp"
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
  /// Asks for the Lipschitz constant of the scores before the file's last Softmax, Sigmoid or
  /// label.
  bool scores = false;
  /// The class of each output, in place of the network's own names.
  std::vector<std::string> output_classes = {};
};

struct PointAudit {
  Inputs inputs;
  /// As from count_correct. Not certified.
  std::optional<std::size_t> correct = {};
  /// As from certified_radii. None for a single output, or without a Lipschitz bound.
  std::optional<Vector> radii = {};
  DepthFindings depths = {};
  /// What each depth is: the input, and then as in LayeredGraph::stages.
  std::vector<NamedLayer> layers = {};
  /// The budget ended before the outputs were known, so `correct` and `radii` are missing.
  bool stopped = false;
  std::optional<ClassOutputs> matching = {};
};

/// The squares of the bounds on the Lipschitz constant in the Euclidean norm.
struct SquaredLipschitz {
  Rational lower;
  /// None if the budget ended before a chain's layers were bounded, or if a node has no bound.
  std::optional<Rational> upper;
};

struct AuditResult : Certified {
  SharedNetwork network;
  Audit audit;
  /// From here on all is about the file as it stands, where `audit` is about the certificate's
  /// network.
  SquaredLipschitz lipschitz = {};
  std::optional<PointAudit> on_points = {};
  /// Whether `lipschitz` is of the scores, and the file gives something else.
  bool of_scores = false;
  /// The pair that gives the lower bound, and the square of the product of the maps' norms.
  std::optional<InputPair> steepest = {};
  std::optional<Rational> squared_product = {};
  /// Across the hidden layers: bounds on ‖Δz‖²/‖Δx‖², and two inputs with one image.
  std::optional<DistanceBounds> hidden_distance = {};
  std::optional<InputPair> collision = {};
};

AuditResult run_job(const AuditJob& job, const Control& control = {});

/// "from 91 to 88260", "exactly 5" or "at least 2".
std::string lipschitz_words(const SquaredLipschitz& bounds);

}  // namespace hullproof
