// Small random graphs with every operation and kind of map, and the block that a leaky unit
// becomes.
#pragma once

#include "hullproof/model/graph.hpp"
#include "small_sets.hpp"

namespace hullproof::testing {

/// Often 0, and now and then longer than a machine word.
inline Vector mixed_numbers(std::size_t count) {
  const Rational scale = power_of_two(pick(0, 5) == 0 ? pick(-80, 80) : 0);
  const Rational tail = pick(0, 2) == 0 ? power_of_two(-pick(10, 70)) : 0;
  Vector values(count);
  for (Rational& value : values)
    value = pick(0, 3) == 0 ? Rational(0) : scale * (fraction(pick(-9, 9), pick(1, 4)) + tail);
  return values;
}

/// On `inputs` values, which it takes as channels of a grid.
inline LinearMap any_convolution(std::size_t inputs) {
  const auto divisor = [](std::size_t number) {
    std::size_t found = pick(1, 4);
    while (number % found != 0) --found;
    return found;
  };
  Convolution shape;
  shape.transposed = pick(0, 2) == 0;
  shape.input_channels = divisor(inputs);
  shape.groups = divisor(shape.input_channels);
  shape.output_channels = shape.groups * pick(1, 2);
  shape.axes[0].input = divisor(inputs / shape.input_channels);
  shape.axes[1].input = inputs / shape.input_channels / shape.axes[0].input;
  for (ConvolutionAxis& axis : shape.axes) {
    axis = {axis.input,
            std::size_t(pick(1, 3)),
            std::size_t(pick(1, 3)),
            std::size_t(pick(1, 2)),
            std::size_t(pick(1, 2)),
            std::size_t(pick(0, 1))};
  }
  return {shape, mixed_numbers(shape.output_channels * shape.filter_size())};
}

/// slope · t + (1 − slope) · max(0, t) of the last node.
inline std::size_t add_leaky(Graph& graph, const Rational& slope) {
  const std::size_t t = graph.last();
  const std::size_t width = graph.outputs();
  const std::size_t z = graph.add_rectifier(t);
  return graph.add_affine({{t, LinearMap::scaled_identity(width, slope)},
                           {z, LinearMap::scaled_identity(width, 1 - slope)}},
                          Vector(width));
}

/// On the last node. The windows may overlap, and repeat a value.
inline std::size_t add_largest(Graph& graph) {
  Rows sizes(pick(1, 4));
  Rows members;
  for (std::uint32_t& size : sizes) {
    size = pick(1, 4);
    for (std::size_t k = 0; k < size; ++k) members.push_back(pick(0, graph.outputs() - 1));
  }
  return graph.add({Largest(graph.last(), Windows(sizes, members))});
}

inline Graph any_graph() {
  Graph graph(pick(1, 12));
  for (int step = pick(1, 4); step > 0; --step) {
    const auto dense = [&](std::size_t rows, std::size_t source) {
      const std::size_t columns = graph[source].width;
      return Operand{source, {rows, columns, mixed_numbers(rows * columns)}};
    };
    std::vector<Operand> operands = {pick(0, 1) == 0
                                         ? dense(pick(1, 5), graph.last())
                                         : Operand{graph.last(), any_convolution(graph.outputs())}};
    const std::size_t width = operands[0].map.rows();
    if (pick(0, 2) == 0) operands.push_back(dense(width, pick(0, graph.last())));
    graph.add_affine(operands, mixed_numbers(width),
                     pick(0, 1) == 0 ? std::optional<std::size_t>(pick(0, 9)) : std::nullopt);
    const int activation = pick(0, 2);
    if (activation == 1) graph.add_rectifier(graph.last());
    if (activation == 2) add_leaky(graph, fraction(pick(-7, 7), 3));
    if (pick(0, 2) == 0) add_largest(graph);
    if (pick(0, 7) == 0) graph.add_rectifier(graph.last());
  }
  return graph;
}

}  // namespace hullproof::testing
