// Attention hides a score from a Softmax by adding a number such as −10⁹. A proof rounds all values
// of a node alike, so that number would drown the other scores.
#pragma once

#include "hullproof/io/onnx/tracer.hpp"

namespace hullproof::tracing {

struct TamedScores {
  Tensor scores;
  /// Zeros, whose doubt bounds how far the Softmax of `scores` is from the true one. Nothing if the
  /// scores are as they were.
  std::optional<Tensor> error = {};
};

/// `rows` lists the finite scores of each Softmax.
TamedScores without_huge_masks(Tracer& tracer, const Tensor& tensor, const Groups& rows);

}  // namespace hullproof::tracing
