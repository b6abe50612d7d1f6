// A network as a graph of affine maps and rectifiers, and its exact evaluation.
#pragma once

#include <memory>

#include "linear_map.hpp"

namespace hullproof_check {

struct Operand {
  std::size_t node;
  std::shared_ptr<const LinearMap> map;
};

/// Node 0 is the input. Any other is a rectifier, or else the sum of its operands and its bias.
struct Node {
  std::size_t width = 0;
  std::optional<std::size_t> rectifies = {};
  std::vector<Operand> operands = {};
  /// One row.
  Matrix bias = {};
  /// With 0 a float run computes the node exactly. Otherwise see `Floats`.
  std::optional<std::size_t> roundings = {};
  /// The run that adds in order rounds only the whole sum here, as a division does.
  bool rounds_once = false;
  /// The true values differ from the sums by at most this times 1 + m, if no earlier node has a
  /// magnitude above m. It stands for weights that are no fractions.
  Rational doubt = 0;
};

/// A node reads earlier ones only, and the last is the output.
using Graph = std::vector<Node>;

Graph read_graph(const Json& value, std::size_t version);
/// From the optional key `doubt` of a node or a layer.
Rational read_doubt(const Object& fields, std::size_t version);
bool has_doubts(const Graph& graph);
Operand operand_of(std::size_t node, Matrix weights);
Matrix zero_row(std::size_t length);

/// The function from the values of one node to those of a later one, which must depend on no node
/// before `from`.
struct Stretch {
  const Graph& graph;
  std::size_t from;
  std::size_t to;

  std::size_t inputs() const { return graph[from].width; }
  std::size_t outputs() const { return graph[to].width; }
};

/// The images of the given rows of `inputs`, times the rows of `then` if that is given.
Matrix evaluate(const Stretch& stretch, const Matrix& inputs, const Indices& rows,
                const Matrix* then = nullptr);
Matrix evaluate(const Stretch& stretch, const Matrix& inputs);
/// The values of every node at one row of `inputs`, a row each.
std::vector<Matrix> evaluate_nodes(const Graph& graph, const Matrix& inputs, std::uint32_t row);

}  // namespace hullproof_check
