// A network that a job has built, as ONNX with its very weights.
#pragma once

#include "hullproof/jobs/job.hpp"

namespace hullproof {

struct ExportOptions {
  /// By default float32, if it holds the weights and keeps the points' classes.
  std::optional<Precision> precision = {};
};

struct Exported {
  Precision precision;
  std::string bytes;
  /// For a classifier, the points that a float run may misclassify.
  std::optional<Rows> unsafe;
  /// False if some of those are only points that the budget did not reach.
  bool is_whole = true;
};

/// Nothing without options, or if the precision does not hold every weight. `classified` is null,
/// or the points that the network classifies. The certificate, which is about both, gains the claim
/// that every float run classifies the points that are not unsafe.
std::optional<Exported> exported(const Network& network, const Points* classified,
                                 const std::optional<ExportOptions>& options,
                                 Certificate& certificate, const Budget& budget = {});

}  // namespace hullproof
