// How much a network's first layers shrink and stretch the distances between given points.
#pragma once

#include "hullproof/distances/points/distances.hpp"
#include "hullproof/jobs/job.hpp"

namespace hullproof {

struct DistancesJob {
  NetworkSource network;
  DataSource data;
  /// The layers to apply; by default all but a linear read-out. In a network that is no chain, a
  /// layer ends at each activation and each pool.
  std::optional<std::size_t> depth = {};
  /// Also the margins between the classes' images.
  bool margin = false;
};

struct DistancesResult : Certified {
  Inputs inputs;
  /// The layers that were applied. In a network that is no chain, the `depth` below is their last
  /// node.
  std::size_t layers;
  Distances distances;
  /// False after a curve. The certificate then has only a lower bound on the largest ratio.
  bool is_exact = true;
};

DistancesResult run_job(const DistancesJob& job, const Control& control = {});

}  // namespace hullproof
