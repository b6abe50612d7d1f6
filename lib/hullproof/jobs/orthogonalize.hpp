// Lemma 12: a separating cascade, made orthogonal and bidirectional.
#pragma once

#include "hullproof/jobs/export.hpp"
#include "hullproof/paper/orthogonal/orthogonal_cascade.hpp"

namespace hullproof {

struct OrthogonalizeJob {
  /// Without `data`, the path of a certificate that holds points and a network.
  NetworkSource network;
  std::optional<DataSource> data = {};
  std::optional<ExportOptions> onnx = {};
  /// With `data`, the class of each output, in place of the network's own names.
  std::vector<std::string> output_classes = {};
};

struct OrthogonalizeResult : Certified {
  Points points;
  OrthogonalCascade cascade;
  std::optional<Exported> onnx;
};

OrthogonalizeResult run_job(const OrthogonalizeJob& job, const Control& control = {});

}  // namespace hullproof
