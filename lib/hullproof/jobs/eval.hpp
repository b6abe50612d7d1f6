// A network's exact outputs at some points.
#pragma once

#include "hullproof/jobs/job.hpp"

namespace hullproof {

struct EvalJob {
  NetworkSource network;
  DataSource data;
  /// Without a certificate the outputs are as exact, but unchecked.
  bool certify = true;
};

struct EvalResult : Certified {
  SharedNetwork network;
  Inputs inputs;
  Coordinates outputs;
  /// As from count_correct. Not certified.
  std::optional<std::size_t> correct;
};

EvalResult run_job(const EvalJob& job, const Control& control = {});

/// The points at which the label's output is the one largest; nothing unless there are labels that
/// can be matched with the outputs.
std::optional<std::size_t> count_correct(const StoredGraph& stored, const Inputs& inputs,
                                         const Coordinates& outputs);

}  // namespace hullproof
