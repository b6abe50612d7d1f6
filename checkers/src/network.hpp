// Layers, and their exact evaluation.
#pragma once

#include <span>

#include "object.hpp"

namespace hullproof_check {

enum class Activation { linear, relu, leaky, bidirectional };

struct Layer {
  /// A row for each unit.
  Matrix weights;
  /// One row.
  Matrix bias;
  Activation activation = Activation::linear;
  /// 0 unless the layer is leaky.
  Rational slope = 0;

  std::size_t inputs() const { return weights.columns(); }
  std::size_t units() const { return weights.rows(); }
  std::size_t outputs() const {
    return (activation == Activation::bidirectional ? 2 : 1) * units();
  }
};

std::vector<Layer> read_network(const Json& value);

/// The images of the given rows of `inputs` under the layers, and then under `last` if it is given.
Matrix evaluate(std::span<const Layer> layers, const Matrix& inputs, const Indices& rows,
                const Layer* last = nullptr);

}  // namespace hullproof_check
