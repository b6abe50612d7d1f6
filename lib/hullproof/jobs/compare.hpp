// Could a correct float run of a network have given these outputs?
#pragma once

#include "hullproof/jobs/job.hpp"
#include "hullproof/testing/comparison.hpp"

namespace hullproof {

struct CompareJob {
  NetworkSource network;
  DataSource data;
  /// A row for each point: the path of a file, or the numbers.
  std::variant<std::string, Coordinates> outputs;
  Precision precision;
  /// Whether those come after the file's last Softmax or Sigmoid. By default they are taken for
  /// whichever they are nearer to.
  std::optional<bool> probabilities = {};
  /// As in VerifyJob.
  std::optional<std::size_t> ulps = {};
};

/// The certificate holds the exact outputs, their rounding bounds, and the one expectation's
/// verdict, unless that is about probabilities or the network `is_enclosed`.
struct CompareResult : Certified {
  SharedNetwork network;
  Inputs inputs;
  Comparison comparison;
  /// Only for probabilities: the error that is assumed of the last activation itself.
  std::optional<Rational> tolerance;
  /// Whether the bounds come from proofs about regions, as for curves, staircases and products.
  bool is_enclosed = false;
};

CompareResult run_job(const CompareJob& job, const Control& control = {});

/// Names the row, the output, its error and its bound.
std::string deviation_words(const Deviation& deviation, const Points& points);

}  // namespace hullproof
