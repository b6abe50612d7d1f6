// The rule of exact_bounds.hpp on a grid, with the same functions.
#pragma once

#include "grid.hpp"
#include "step.hpp"

namespace hullproof_check {

struct GridValues {
  std::vector<Ends> ends = {};
  NodeErrors<std::int64_t> errors = {};
  /// A node that follows another may keep slopes of its rule here, by unit and times 2^30.
  std::vector<std::pair<std::uint32_t, std::int64_t>> chords = {};
  /// GridBounds sets these: the values that can be other than 0, and the sum of their reaches.
  Indices live = {};
  Int128 reach = 0;
};

class GridBounds {
 public:
  GridBounds(const Problem& problem, const Grid& grid);

  std::size_t bounded() const { return nodes_.size(); }
  void bound_next();
  void tighten(std::size_t node, Which which);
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
  const GridValues& of(std::size_t node) const { return *nodes_[node]; }
  Rational largest_reach() const;

  Dropped dropped;

 private:
  Rational value_of(std::int64_t steps) const { return Rational(steps) >> grid_->bits; }
  std::shared_ptr<const GridValues> first_bounds(std::size_t v) const;
  void replace(std::size_t node, std::vector<Ends> ends);

  const Problem* problem_;
  const Grid* grid_;
  std::vector<std::shared_ptr<const GridValues>> nodes_;
};

}  // namespace hullproof_check
