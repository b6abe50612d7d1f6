// A network as a graph. A node is a vector of values, which one operation makes from earlier nodes.
#pragma once

#include <string>
#include <variant>

#include "hullproof/model/operations/affine.hpp"
#include "hullproof/model/operations/curve.hpp"
#include "hullproof/model/operations/difference.hpp"
#include "hullproof/model/operations/largest.hpp"
#include "hullproof/model/operations/product.hpp"
#include "hullproof/model/operations/rectifier.hpp"
#include "hullproof/model/operations/staircase.hpp"
#include "hullproof/run/budget.hpp"

namespace hullproof {

/// The values of node 0, which are given.
struct Input {
  bool operator==(const Input&) const = default;
};

/// The list of operations. Each is the Input, Affine, or derived from Nonlinear, and Node::match
/// does not compile unless it has a case for every one.
using Operation =
    std::variant<Input, Affine, Rectifier, Largest, Curve, Staircase, Product, UnitDifference>;

struct Node {  // NOLINT(bugprone-exception-escape): no operation is ever valueless.
  Operation operation;
  /// For messages, such as the name that the file gives it.
  std::string name = {};
  /// Graph::add sets it.
  std::size_t width = 0;

  /// Calls the one of these functions that takes the operation.
  template <class... Cases>
  decltype(auto) match(Cases... cases) const {
    struct All : Cases... {
      using Cases::operator()...;
    };
    return std::visit(All{cases...}, operation);
  }
  /// The operation, if it is of this class or derived from it.
  template <class Kind>
  const Kind* as() const {
    return match([](const auto& own) -> const Kind* {
      if constexpr (std::is_base_of_v<Kind, std::decay_t<decltype(own)>>) return &own;
      return nullptr;
    });
  }

  /// The linear maps that it applies; none unless it is affine.
  std::span<const Operand> operands() const;
  /// The nodes that it reads.
  std::vector<std::size_t> sources() const;
  /// The same node, reading node place[v] for each node v.
  Node renumbered(std::span<const std::size_t> place) const;

  /// Of the real function.
  bool operator==(const Node& other) const {
    return width == other.width && operation == other.operation;
  }
};

/// Node 0 is the input, and the last node is the output.
class Graph {
 public:
  explicit Graph(std::size_t inputs);

  /// These return the new node's index, and throw InputError if the sizes do not fit.
  std::size_t add(Node node);
  std::size_t add_affine(std::vector<Operand> operands, Vector bias,
                         std::optional<std::size_t> roundings = {}, std::string name = {});
  std::size_t add_rectifier(std::size_t source, std::string name = {});

  const std::vector<Node>& nodes() const { return nodes_; }
  const Node& operator[](std::size_t node) const { return nodes_.at(node); }
  std::size_t size() const { return nodes_.size(); }
  std::size_t last() const { return nodes_.size() - 1; }
  std::size_t inputs() const { return nodes_.front().width; }
  std::size_t outputs() const { return nodes_.back().width; }
  /// Whether every affine node says how a float run computes it.
  bool describes_floats() const;
  bool has_doubts() const;
  /// Whether a node up to this one, or any node, is an EnclosedOperation.
  bool is_enclosed(std::size_t node) const;
  bool is_enclosed() const { return is_enclosed(last()); }
  /// The products in one evaluation up to the node, at most.
  std::size_t products(std::size_t node) const;

  /// The graph that ends at the node.
  Graph up_to(std::size_t node) const;

  bool operator==(const Graph&) const = default;

 private:
  std::vector<Node> nodes_;
};

/// The function x ↦ second(first(x)). Node v of `second` becomes node first.last() + v.
Graph followed_by(Graph first, const Graph& second);

/// The graph of a chain. A layer becomes an affine node t with plain_roundings, and then, unless it
/// is linear: a rectifier (`relu`); a rectifier z and slope · t + (1 − slope) · z (`leaky`); or
/// (t, −t) and a rectifier (`bidirectional`).
Graph graph_of(std::span<const Layer> layers);
inline Graph graph_of(const Network& network) { return graph_of(network.layers); }

/// Throws InputError unless the points have a coordinate for each input.
void require_fitting_inputs(const Graph& graph, const Coordinates& inputs);
/// The exact values of every node up to `last`, for a few inputs.
std::vector<Coordinates> evaluate_nodes(const Graph& graph, const Coordinates& inputs,
                                        std::size_t last);
/// Exact values of one node, or of the output. All throw InputError if the inputs do not fit, and
/// the first throws OutOfTime. From an enclosed node on, these and evaluate_nodes give the middles
/// of the enclosures of enclosing.hpp, and may throw OutsideDomain.
Coordinates evaluate(const Graph& graph, const Coordinates& inputs, std::size_t node,
                     const Budget& budget = {});
Coordinates evaluate(const Graph& graph, const Coordinates& inputs);
Vector evaluate(const Graph& graph, const Vector& input);

}  // namespace hullproof
