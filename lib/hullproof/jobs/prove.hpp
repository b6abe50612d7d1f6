// Which rectifier layers make the classes linearly separable?
#pragma once

#include "hullproof/jobs/export.hpp"
#include "hullproof/paper/orthogonal/orthogonal_cascade.hpp"
#include "hullproof/paper/wide/class_distances.hpp"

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
  /// With `orthogonal`, layers that are tuned for the smallest margin. Without it, parts that lie
  /// well apart, and a network that is certified within a radius of their hulls.
  bool wide = false;
  /// That radius, in the Euclidean norm.
  std::optional<Rational> radius = {};
  /// Labelled points on which to measure the network's accuracy.
  std::optional<DataSource> test = {};
};

struct HullCount {
  std::size_t parts;
  /// Those on whose hull the output of their class is certified to be the largest.
  std::size_t proved;
};

/// Not certified.
struct TestScore {
  std::size_t points;
  /// Those at which the output of their class is the one largest.
  std::size_t correct;
};

struct ProveResult : Certified {
  Counts counts;
  /// The points of the classes that were kept.
  Points points;
  Proof proof;
  /// With `orthogonal`, the certified network, in place of the proof's.
  std::optional<OrthogonalCascade> cascade;
  std::optional<Exported> onnx;
  /// With `hulls` or a radius, if there is a network.
  std::optional<HullCount> hulls = {};
  /// With `wide`, for disjoint classes.
  std::optional<ClassDistances> distances = {};
  /// By which the hulls are widened. With the verdict `hypothesis_fails`, the one that is refuted.
  std::optional<Rational> radius = {};
  std::optional<TestScore> test = {};
};

ProveResult run_job(const ProveJob& job, const Control& control = {});

}  // namespace hullproof
