// Into which parts with disjoint hulls do the classes split?
#pragma once

#include "hullproof/jobs/job.hpp"
#include "hullproof/paper/decomposition/fewest_parts.hpp"

namespace hullproof {

struct DecomposeJob {
  /// `sequential` follows the order of `classes`, or else that of the names.
  enum class Aim { few_parts, sequential, minimal };

  DataSource data;
  /// The classes to keep; none means all.
  std::vector<std::string> classes = {};
  Aim aim = Aim::few_parts;
  /// Scales how long the search for fewer parts goes on.
  double effort = 1;
};

struct DecomposeResult : Certified {
  Counts counts;
  /// The points of the classes that were kept.
  Points points;
  FewestParts found;
  /// No DCHD has fewer parts.
  std::size_t lower_bound;
  /// In up to three dimensions, the vertices of each part's hull. Not certified.
  std::vector<Rows> vertices;
};

DecomposeResult run_job(const DecomposeJob& job, const Control& control = {});

}  // namespace hullproof
