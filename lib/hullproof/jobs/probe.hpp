// Which pairs of classes are linearly separable at a network's input and after each activation?
#pragma once

#include "hullproof/distances/points/probe.hpp"
#include "hullproof/jobs/local_audit.hpp"

namespace hullproof {

struct ProbeJob {
  NetworkSource network;
  DataSource data;
  bool margin = false;
  /// The classes to keep; none means all.
  std::vector<std::string> classes = {};
  /// Whether to bound the fewest errors of any hyperplane, where classes overlap.
  bool errors = false;
  /// With it, each layer also gets bounds on the Euclidean distances between all inputs that near.
  std::optional<Nearness> near = {};
};

struct ProbedLayer : ProbedNode {
  /// "input", or as the file names the activation.
  std::string name;
  std::size_t width;
  /// As in the certificate's claims: a count of layers for a chain, and else the node.
  std::size_t depth;
  /// False after a curve. The certificate then has neither the distortion nor any overlap.
  bool is_exact = true;
  /// Within each region, if the job has any.
  std::optional<LocalStretch> nearby = {};
};

struct ProbeResult : Certified {
  Counts counts;
  /// The points of the classes that were kept.
  Points points;
  /// The input comes first.
  std::vector<ProbedLayer> layers;
};

ProbeResult run_job(const ProbeJob& job, const Control& control = {});

}  // namespace hullproof
