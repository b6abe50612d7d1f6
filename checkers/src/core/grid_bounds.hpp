// The rule of exact_bounds.hpp on a grid, with the same functions.
#pragma once

#include "grid.hpp"
#include "step.hpp"

namespace hullproof_check {

class GridBounds {
 public:
  struct Ends {
    std::int64_t lower;
    std::int64_t upper;
  };
  /// What the passes read of a node, made again when its bounds change.
  struct Summary {
    /// The values that can be other than 0, and the sum of their largest magnitudes.
    Indices live;
    Int128 reach = 0;
    /// Of a rectifier: the units that may have either sign, and their chords' slopes times 2^30.
    std::vector<std::pair<std::uint32_t, std::int64_t>> kinks;
  };

  GridBounds(const Problem& problem, const Grid& grid);

  std::size_t bounded() const { return ends_.size(); }
  void bound_next();
  void tighten(std::size_t node, bool all);
  void tighten(const Step& step);
  bool crosses(const Step& step) const;
  int sign_of_least(const Step& step) const;
  /// By the rule in fractions, on these bounds and the region's own box.
  int exact_sign_of_least(const Step& step) const;
  void narrow(const Step& step);
  void split(Place place, const std::optional<Rational>& at, bool upper_side);
  double bytes() const;

  const Problem& problem() const { return *problem_; }
  const Grid& grid() const { return *grid_; }
  Ends at(std::size_t node, std::size_t unit) const {
    const std::size_t source = bounded_node(problem_->graph, node);
    const Ends t = ends_[source][unit];
    return source == node
               ? t
               : Ends{std::max<std::int64_t>(t.lower, 0), std::max<std::int64_t>(t.upper, 0)};
  }
  const Summary& summary(std::size_t node) const { return *summaries_[node]; }
  /// How far a float run or a doubt may move each value of a node; empty if they move none.
  const std::vector<std::int64_t>& errors(std::size_t node) const { return *errors_[node]; }
  /// How far the rounding of an affine node's weights and bias may move each of its values.
  Int128 slack(std::size_t node) const;

 private:
  void move_end(std::size_t node, std::size_t unit, bool lower, Int128 least);
  /// Summarises the node and the rectifiers that follow from it.
  void summarise(std::size_t node);
  /// What the doubt of the next node adds to its errors.
  Int128 doubt(const Node& node) const;
  Int128 underflow(const GridNode& node, std::size_t k) const;

  const Problem* problem_;
  const Grid* grid_;
  std::vector<std::vector<Ends>> ends_;
  std::vector<std::shared_ptr<const std::vector<std::int64_t>>> errors_;
  std::vector<std::shared_ptr<const Summary>> summaries_;
};

}  // namespace hullproof_check
