// A piecewise-linear network as a graph. A node is a vector of values: the input, an affine map of
// earlier nodes, or a rectifier. Every other operation is written with these, as in
// max(a, b) = a + max(0, b − a).
#pragma once

#include <string>

#include "hullproof/model/linear_map.hpp"
#include "hullproof/run/budget.hpp"

namespace hullproof {

/// The product of a map with the values of an earlier node.
struct Operand {
  std::size_t node;
  LinearMap map;
  bool operator==(const Operand&) const = default;
};

struct Node {
  enum class Kind { input, affine, rectifier };
  /// A float run of an affine node that is a true run of the file's operation.
  enum class Formula {
    /// Each product is rounded, and added in order.
    in_order,
    /// The exact value is rounded, as in a division.
    rounded_once,
    /// Runtimes have formulas of their own, as for a BatchNormalization.
    unknown,
  };

  Kind kind = Kind::input;
  std::size_t width = 0;
  /// An affine node is the sum of its operands and its bias, which has `width` entries.
  std::vector<Operand> operands = {};
  Vector bias = {};
  /// A rectifier is max(0, t) of each value t of this node.
  std::size_t source = 0;
  /// How a float run computes an affine node: 0 if exactly, as when values are only moved or the
  /// larger of two is taken. Otherwise as a sum in any order, in which each product and the bias
  /// meet at most this many roundings besides those of the additions. Nothing if the node does not
  /// stand for one step of a program, as after folding.
  std::optional<std::size_t> roundings = {};
  /// For messages, such as the name that the file gives it.
  std::string name = {};
  Formula formula = Formula::in_order;
  /// Where weights are irrational, they are listed rounded. A true value then differs from the
  /// listed sum by at most this times 1 + m, if the node reads no magnitude above m.
  Rational doubt = 0;

  /// Of the real function, so without `roundings`, `name` and `formula`.
  bool operator==(const Node& other) const;
};

/// Node 0 is the input, and the last node is the output.
class Graph {
 public:
  explicit Graph(std::size_t inputs);

  /// These return the new node's index, and throw InputError if the sizes do not fit.
  std::size_t add_affine(std::vector<Operand> operands, Vector bias,
                         std::optional<std::size_t> roundings = {}, std::string name = {});
  std::size_t add_rectifier(std::size_t source, std::string name = {});
  /// A node of either kind, with all that it says.
  std::size_t add(Node node);

  const std::vector<Node>& nodes() const { return nodes_; }
  const Node& operator[](std::size_t node) const { return nodes_.at(node); }
  std::size_t size() const { return nodes_.size(); }
  std::size_t last() const { return nodes_.size() - 1; }
  std::size_t inputs() const { return nodes_.front().width; }
  std::size_t outputs() const { return nodes_.back().width; }
  /// Whether every affine node says how a float run computes it.
  bool describes_floats() const;
  bool has_doubts() const;

  bool operator==(const Graph&) const = default;

 private:
  std::vector<Node> nodes_;
};

/// The function x ↦ second(first(x)). Node v of `second` becomes node first.last() + v.
Graph followed_by(Graph first, const Graph& second);

/// The graph of a chain. A layer becomes an affine node t with plain_roundings, and then, unless it
/// is linear: a rectifier (`relu`); a rectifier z and slope · t + (1 − slope) · z (`leaky`); or
/// (t, −t) and a rectifier (`bidirectional`). `layer_ends` receives each layer's last node.
Graph graph_of(std::span<const Layer> layers, std::vector<std::size_t>* layer_ends = nullptr);
inline Graph graph_of(const Network& network, std::vector<std::size_t>* layer_ends = nullptr) {
  return graph_of(network.layers, layer_ends);
}

/// The roundings of a plain product with a bias, besides the additions: of the weight, of the
/// input, of their product, and of a result that is printed in its shortest form.
constexpr std::size_t plain_roundings = 4;

/// The exact values of every node up to `last`, for a few inputs.
std::vector<Coordinates> evaluate_nodes(const Graph& graph, const Coordinates& inputs,
                                        std::size_t last);
/// Exact values of one node, or of the output. All throw InputError if the inputs do not fit, and
/// the first throws OutOfTime.
Coordinates evaluate(const Graph& graph, const Coordinates& inputs, std::size_t node,
                     const Budget& budget = {});
Coordinates evaluate(const Graph& graph, const Coordinates& inputs);
Vector evaluate(const Graph& graph, const Vector& input);

}  // namespace hullproof
