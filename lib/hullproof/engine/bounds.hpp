// Bounds on every value in a part of the region. They follow the checker's own, step by step and
// with its charges for rounding, so that a proof found with them is accepted.
#pragma once

#include <algorithm>
#include <cmath>
#include <nlohmann/json_fwd.hpp>

#include "hullproof/engine/float_problem.hpp"
#include "hullproof/model/operations/arguments.hpp"

namespace hullproof {

class Bounds {
 public:
  /// Only the input has bounds at first.
  explicit Bounds(const FloatProblem& problem);
  /// From the `state` of some bounds in another process.
  Bounds(const FloatProblem& problem, const nlohmann::json& state);
  nlohmann::json state() const;

  /// For a node whose operands have bounds: interval arithmetic.
  void bound(std::size_t node);
  /// From a lower bound of value k, or of minus that value.
  void tighten(std::size_t k, bool from_below, double least) {
    if (std::isnan(least)) return;
    (from_below ? lower : upper)[k] = std::clamp(from_below ? least : -least, lower[k], upper[k]);
  }
  /// Call it after changing `lower` or `upper` of a node.
  void changed(std::size_t node);
  /// Keeps one side of `cut`.
  void split(Place place, double cut, bool upper_side) {
    move(place, cut, upper_side);
    settle_moves();
  }
  /// The same for several values, with one call of `changed` for each node.
  void move(Place place, double cut, bool upper_side);
  void settle_moves();

  bool is_unstable(std::size_t k) const { return lower[k] < 0 && upper[k] > 0; }
  Ranges<double> of(std::size_t node) const {
    return {&lower[problem_->offset(node)], &upper[problem_->offset(node)]};
  }
  /// Those of a nonlinear node's source, with the node's outlines.
  Ranges<double> read_by(std::size_t node) const;
  /// As from Nonlinear::gaps; none for any other node.
  std::vector<double> gaps(std::size_t node) const;
  /// The members, in all nodes, that have a gap.
  std::size_t unstable_units() const;
  /// How far the checker's rounding of an affine or an enclosed node may move each of its values.
  double slack(std::size_t node) const;
  /// How far the checker's own bounds on the node may lie beyond these, unless its source's do
  /// more.
  double room(std::size_t node) const {
    return 4 * problem_->caution * charged[node] + 1e-12 * reach[node] + 16 * problem_->grid_step;
  }
  /// How far a float run may, as a list of all values; null in real arithmetic.
  const double* errors() const { return errors_ ? errors_->data() : nullptr; }

  /// Lists of all values.
  std::vector<double> lower, upper;
  /// Whether a value can be other than 0.
  std::vector<std::uint8_t> live;
  /// By node: the sum of its values' largest magnitudes.
  std::vector<double> reach;
  /// By node: the largest charge for rounding that one of its bounds has taken. The checker's
  /// bounds differ from these by far less.
  std::vector<double> charged;
  /// The largest magnitude that interval arithmetic has met, which the grid must hold.
  double largest = 0;
  /// The first value of an enclosed node that has no bounds within the problem's limit.
  std::optional<Place> unbounded;

 private:
  /// What the rule of an enclosed node takes from its bounds and its source's.
  struct Relaxation {
    std::vector<Outline> outlines;
    double slack = 0;
  };

  void take_interval(std::size_t node);
  void enclose(std::size_t node);
  void relax(std::size_t node);

  const FloatProblem* problem_;
  std::shared_ptr<std::vector<double>> errors_;
  /// By node, up to the last enclosed one that has bounds. Copies share those that neither changes.
  std::vector<std::shared_ptr<Relaxation>> relaxations_;
  std::vector<std::uint32_t> moved_;
};

}  // namespace hullproof
