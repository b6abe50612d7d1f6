// Does an output never fall as one input rises? See docs/comparing.md.
#pragma once

#include "hullproof/jobs/equivalent.hpp"

namespace hullproof {

struct MonotoneJob {
  NetworkSource network;
  RegionSource region;
  /// A number from 0, or the name of a column of the points.
  std::string input;
  /// A number from 0, or one of the network's class names. Without one, every output.
  std::optional<std::string> output = {};
  /// Asks whether it never rises instead.
  bool decreasing = false;
  /// Asks about the scores before the file's last Softmax, Sigmoid or label.
  bool scores = false;
  std::optional<bool> expect_holds = {};
};

/// In a counterexample the input is higher in the second run, and `met_case` is the output.
struct MonotoneResult : VerdictsResult {
  std::size_t input = 0;
  std::optional<std::size_t> output = {};
};

MonotoneResult run_job(const MonotoneJob& job, const Control& control = {});

}  // namespace hullproof
