// A question about a region, in the floats that the searches work in.
#pragma once

#include <memory>

#include "hullproof/exact/precision.hpp"
#include "hullproof/model/graph.hpp"
#include "hullproof/model/property.hpp"
#include "hullproof/regions/packed_map.hpp"
#include "hullproof/regions/proof_steps.hpp"

namespace hullproof {

std::vector<double> doubles_of(const Vector& values);

struct FloatOperand {
  explicit FloatOperand(const Operand& operand);

  std::size_t node;
  LinearMap map;
  std::vector<double> weights;
  PackedMap forward;
  PackedMap backward;
  /// The largest magnitude of a weight. It is 0 only if all are.
  double largest = 0;
  /// Half the step to which the checker rounds the weights; 0 if that changes none.
  double rounding = 0;
  /// The most weights of a row that are not 0.
  std::size_t terms = 0;
};

struct FloatNode {
  explicit FloatNode(const Node& node);

  Node::Kind kind;
  std::size_t width;
  std::size_t source;
  /// As in Node, and 0 if that gives none.
  std::size_t roundings;
  double doubt;
  std::vector<FloatOperand> operands;
  std::vector<double> bias;

  bool is_rectifier() const { return kind == Node::Kind::rectifier; }
};

using FloatNodes = std::vector<std::shared_ptr<const FloatNode>>;
FloatNodes float_nodes(const Graph& graph);

/// The network with one more node, which gives the left side of every inequality of the cases.
class FloatProblem {
 public:
  /// It refers to its arguments. `caution` multiplies the room that is left for the checker's
  /// roundings.
  FloatProblem(const Graph& network, FloatNodes nodes, const Region& given_region,
               const std::vector<Case>& given_cases, std::optional<Precision> of_runs,
               double given_caution);

  /// The same question about another region.
  FloatProblem on(const Region& other) const;

  /// Numbers below this fit the checker's grid.
  static constexpr double moderate = 0x1p50;
  /// The largest magnitude of an input or a bias.
  double largest_value() const;
  /// Whether that and every weight is moderate, and no map has only weights that doubles lose.
  bool is_moderate() const;
  /// Whether the inputs and their differences are finite in doubles, as witness_near needs them.
  bool has_box_of_doubles() const;

  const FloatNode& operator[](std::size_t v) const { return *nodes_[v]; }
  std::size_t size() const { return nodes_.size(); }
  /// The node of the cases.
  std::size_t top() const { return nodes_.size() - 1; }
  std::size_t inputs() const { return nodes_[0]->width; }
  /// The inputs that the box does not fix.
  const std::vector<std::uint32_t>& free_inputs() const { return free_inputs_; }
  /// Where a node's values start in a list of all values.
  std::size_t offset(std::size_t v) const { return offsets_[v]; }
  /// The nodes that a rectifier reads, and that have bounds of their own.
  const std::vector<std::size_t>& rectified() const { return rectified_; }
  /// How many shares of a form the checker rounds at a node.
  std::size_t rounded_shares(std::size_t v) const { return rounded_shares_[v]; }
  /// Case k is the values first(k) … first(k + 1) − 1 of the top node.
  std::size_t first(std::size_t k) const { return starts_[k]; }
  /// Whether values may differ from their sums: in a float run, or by a doubt.
  bool has_errors() const { return precision || graph.has_doubts(); }
  std::size_t case_of(std::size_t value) const;

  const Graph& graph;
  const Region& region;
  const std::vector<Case>& cases;
  std::optional<Precision> precision;
  double caution;
  /// The region's box, and where it has a shape, its points one after the other.
  std::vector<double> least, most, hull;
  double radius;
  /// The step of the checker's grid, with some bits to spare. Set once the first bounds are known.
  double grid_step = 0;

 private:
  double largest_input() const;

  FloatNodes nodes_;
  std::vector<std::uint32_t> free_inputs_;
  std::vector<std::size_t> offsets_, rectified_, rounded_shares_, starts_;
};

}  // namespace hullproof
