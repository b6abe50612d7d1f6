// The chain of layers that the paper's theorems speak of, as a view of a graph.
#pragma once

#include "graph.hpp"

namespace hullproof_check {

enum class Activation { linear, relu, leaky, bidirectional };

struct Layer {
  Activation activation = Activation::linear;
  /// 0 unless the layer is leaky.
  Rational slope = 0;
  /// The nodes that hold its input, its units before the activation, and its output.
  std::size_t input = 0;
  std::size_t sums = 0;
  std::size_t output = 0;
  std::shared_ptr<const LinearMap> map;
  /// One row.
  Matrix bias;

  /// A row for each unit.
  const Matrix& weights() const { return map->weights(); }
  std::size_t inputs() const { return weights().columns(); }
  std::size_t units() const { return weights().rows(); }
  std::size_t outputs() const {
    return (activation == Activation::bidirectional ? 2 : 1) * units();
  }
};

/// Reads a `network`, and writes its nodes to `graph`.
std::vector<Layer> read_layers(const Json& value, Graph& graph, std::size_t version);

/// One unit of each pair, if the layer is `relu` and its units fall into opposite pairs.
std::optional<Indices> halves_of_pairs(const Layer& layer);

/// "layer 0" or "layers 0 to 2"; `to` is one past the last.
inline std::string name_layers(std::size_t from, std::size_t to) {
  return to == from + 1 ? words("layer ", from) : words("layers ", from, " to ", to - 1);
}

}  // namespace hullproof_check
