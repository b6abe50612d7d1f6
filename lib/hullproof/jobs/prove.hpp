// Which rectifier layers make the classes linearly separable?
#pragma once

#include "hullproof/distance/orthogonal_cascade.hpp"
#include "hullproof/jobs/export.hpp"

namespace hullproof {

struct ProveJob {
  DataSource data;
  /// The classes to keep; none means all.
  std::vector<std::string> classes = {};
  ProofOptions options = {};
  /// One hidden layer for any disjoint classes. It excludes a choice of theorem.
  bool one_layer = false;
  /// Theorem 11.
  bool orthogonal = false;
  std::optional<ExportOptions> onnx = {};
  /// Certifies the network on the whole hull of each part, and not only on the points.
  bool hulls = false;
};

struct HullCount {
  std::size_t parts;
  /// Those on whose hull the output of their class is certified to be the largest.
  std::size_t proved;
};

struct ProveResult : Certified {
  Counts counts;
  /// The points of the classes that were kept.
  Points points;
  Proof proof;
  /// With `orthogonal`, the certified network, in place of the proof's.
  std::optional<OrthogonalCascade> cascade;
  std::optional<Exported> onnx;
  /// With `hulls`, if there is a network.
  std::optional<HullCount> hulls = {};
};

ProveResult run_job(const ProveJob& job, const Control& control = {});

}  // namespace hullproof
