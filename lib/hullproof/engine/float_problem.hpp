// A question about a region, in the floats that the searches work in.
#pragma once

#include <algorithm>

#include "hullproof/engine/float_graph.hpp"
#include "hullproof/exact/precision.hpp"
#include "hullproof/model/property.hpp"

namespace hullproof {

/// One value of a node. As the place of a choice in a nonlinear node, it is a member.
struct Place {
  std::uint32_t node;
  std::uint32_t unit;
};

/// The values of a node that tighter bounds are worth a pass for.
enum class Scope { unstable, positive, all };

/// The network with one more node, which gives the left side of every inequality of the cases.
class FloatProblem : public FloatGraph {
 public:
  /// It refers to its arguments. `caution` multiplies the room that is left for the checker's
  /// roundings.
  FloatProblem(const Graph& network, const FloatGraph& floats, const Region& given_region,
               const std::vector<Case>& given_cases, std::optional<Precision> of_runs,
               double given_caution);

  /// The same question about another region.
  FloatProblem on(const Region& other) const {
    return {graph, floats_, other, cases, precision, caution};
  }

  /// Numbers below this fit the checker's grid.
  static constexpr double moderate = 0x1p50;
  /// The largest magnitude of an input or a bias.
  double largest_value() const;
  /// Whether that and every weight is moderate, and no map has only weights that doubles lose.
  bool is_moderate() const;
  /// Whether the inputs and their differences are finite in doubles, as witness_near needs them.
  bool has_box_of_doubles() const;

  bool is_enclosed() const { return is_enclosed_; }
  /// The node of the cases.
  std::size_t top() const { return size() - 1; }
  /// The inputs that the box does not fix.
  const std::vector<std::uint32_t>& free_inputs() const { return free_inputs_; }
  /// Where a node's values start in a list of all values.
  std::size_t offset(std::size_t v) const { return offsets_[v]; }
  /// The same for a list of all places: the inputs, and the members of the nonlinear nodes.
  std::size_t place_offset(std::size_t v) const { return place_offsets_[v]; }
  /// The nodes with bounds of their own on which a relaxation depends, in order.
  const std::vector<std::pair<std::size_t, Scope>>& relaxed() const { return relaxed_; }
  /// False only if neither the cases nor an enclosed node can depend on the value. In a
  /// convolutional network, a few outputs see only a part of the image.
  bool is_needed(std::size_t v, std::size_t i) const { return is_all_needed(v) || needed_[v][i]; }
  bool is_all_needed(std::size_t v) const { return needed_[v].empty(); }
  bool spares_values() const {
    return std::ranges::any_of(needed_, [](const auto& marks) { return !marks.empty(); });
  }
  void need_all() { needed_.assign(size(), {}); }
  /// Whether an enclosed node reads this one, or a rectifier of it.
  bool feeds_enclosed(std::size_t v) const { return feeds_enclosed_[v]; }
  /// The node whose bounds give those of v: itself, if it has its own.
  std::size_t bounded_node(std::size_t v) const;
  /// How many shares of a form the checker rounds at a node.
  std::size_t rounded_shares(std::size_t v) const { return rounded_shares_[v]; }
  /// Case k is the values first(k) … first(k + 1) − 1 of the top node.
  std::size_t first(std::size_t k) const { return starts_[k]; }
  /// Whether values may differ from their sums: in a float run, or by a doubt.
  bool has_errors() const { return precision || graph.has_doubts(); }
  std::size_t case_of(std::size_t value) const;

  /// The points of a region that has a shape. Their product with forms gives each one's level.
  const FloatMap& hull() const { return hull_.value(); }
  std::size_t hull_points() const { return hull_ ? hull_->exact.rows() : 0; }
  double hull_point(std::size_t row, std::size_t j) const { return points_[row * inputs() + j]; }

  const Graph& graph;
  const Region& region;
  const std::vector<Case>& cases;
  std::optional<Precision> precision;
  double caution;
  /// The region's box.
  std::vector<double> least, most;
  double radius;
  /// The region's unit of distance in each input.
  std::vector<double> scales;
  /// The step of the checker's grid, with some bits to spare. Set once the first bounds are known.
  double grid_step = 0;
  /// The bounds of an enclosed node must stay below this.
  double limit = moderate;
  /// For a proof in fractions: by value, whether the checker's first lower bound is at least 0.
  std::vector<bool> never_negative;

 private:
  void find_relaxed_nodes();
  void find_needed_values();
  double largest_input() const;

  const FloatGraph& floats_;
  bool is_enclosed_ = graph.is_enclosed();
  std::optional<FloatMap> hull_;
  std::vector<double> points_;
  std::vector<std::uint32_t> free_inputs_;
  std::vector<std::size_t> offsets_, place_offsets_, rounded_shares_, starts_;
  std::vector<std::pair<std::size_t, Scope>> relaxed_;
  std::vector<bool> feeds_enclosed_;
  std::vector<std::vector<bool>> needed_;
};

}  // namespace hullproof
