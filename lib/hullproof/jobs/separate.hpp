// Which classes are linearly separable?
#pragma once

#include "hullproof/hulls/class_evidence.hpp"
#include "hullproof/jobs/job.hpp"

namespace hullproof {

struct SeparateJob {
  DataSource data;
  /// The classes to ask about; none means all.
  std::vector<std::string> classes = {};
  /// Each class against all the others, in place of each pair.
  bool one_vs_rest = false;
  bool margin = false;
  /// Whether every verdict is expected to be "separable", or else "overlapping".
  std::optional<bool> expect_separable = {};
  /// Whether to bound the fewest errors of any hyperplane, where classes overlap.
  bool errors = false;
};

/// It has an expectation for each question.
struct SeparateResult : Certified {
  Counts counts;
  /// The points of the classes that were asked about, to which the evidence refers.
  Points points;
  ClassEvidence found;
};

SeparateResult run_job(const SeparateJob& job, const Control& control = {});

}  // namespace hullproof
