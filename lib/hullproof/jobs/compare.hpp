// Could a correct float run of a network have given these outputs?
#pragma once

#include "hullproof/audit/comparison.hpp"
#include "hullproof/jobs/job.hpp"

namespace hullproof {

struct CompareJob {
  NetworkSource network;
  DataSource data;
  /// A row for each point: the path of a file, or the numbers.
  std::variant<std::string, Coordinates> outputs;
  Precision precision;
};

/// The certificate holds the exact outputs. The rounding bound is about floats, which no claim is,
/// so the comparison and the one expectation are not certified.
struct CompareResult : Certified {
  SharedNetwork network;
  Inputs inputs;
  Comparison comparison;
};

CompareResult run_job(const CompareJob& job, const Control& control = {});

/// Names the row, the output, its error and its bound.
std::string deviation_words(const Deviation& deviation, const Points& points);

}  // namespace hullproof
