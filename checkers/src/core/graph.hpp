// A network as a graph of operations, and its exact evaluation.
#pragma once

#include "operations/list.hpp"

namespace hullproof_check {

// NOLINTNEXTLINE(bugprone-exception-escape): a variant reads only what it has just emplaced.
struct Node {
  template <IsOperation Op>
  Node(Op op) : width(op.width), follows(op.follows()), operation(std::move(op)) {
    if constexpr (std::derived_from<Op, Enclosed<Op>>) encloses = as<Op>()->source;
  }

  /// Calls body(op), which must compile for every operation.
  template <class Body>
  decltype(auto) visit(const Body& body) const {
    return std::visit(body, operation);
  }
  /// For the parts of the format that speak of one operation alone. Null for any other.
  template <class Op>
  const Op* as() const {
    return std::get_if<Op>(&operation);
  }

  std::size_t width;
  std::optional<std::size_t> follows;
  /// The source of an enclosed node.
  std::optional<std::size_t> encloses;
  Operation operation;
};

Graph read_graph(const Json& value, std::size_t version);
bool has_doubts(const Graph& graph);

/// The function from the values of one node to those of a later one, which must depend on no node
/// before `from`.
struct Stretch {
  const Graph& graph;
  std::size_t from;
  std::size_t to;

  std::size_t inputs() const { return graph[from].width; }
  std::size_t outputs() const { return graph[to].width; }
  /// Whether its last node, or an earlier one, is enclosed.
  bool is_enclosed() const;
};

/// The images of the given rows of `inputs`, times the rows of `then` if that is given. Of an
/// enclosed stretch they must be enclosures of one number each.
Matrix evaluate(const Stretch& stretch, const Matrix& inputs, const Indices& rows,
                const Matrix* then = nullptr);
Matrix evaluate(const Stretch& stretch, const Matrix& inputs);
/// The values of every node at one row of `inputs`, a row each.
std::vector<Matrix> evaluate_nodes(const Graph& graph, const Matrix& inputs, std::uint32_t row);

}  // namespace hullproof_check
