// Pulls linear forms back to the input in machine integers. A form's coefficients at a node are
// integers times one power of two, with magnitudes that sum to less than 2^31. Products with
// weights then fit 64 bits, and are rounded again at the next node.
#pragma once

#include "grid_bounds.hpp"
#include "lanes.hpp"
#include "resources.hpp"

namespace hullproof_check {

/// A step's change, in the unit of its node's coefficients. Its magnitude is at most 2^30.
struct GridChange {
  std::uint32_t place;
  std::int64_t amount;
  bool replaces;

  void apply(std::int64_t& d) const { d = (replaces ? 0 : d) + amount; }
};

/// Only a pass of one form has choices.
template <std::size_t L>
class GridPass {
 public:
  /// The caller writes the forms into the result, whose values are 0.
  Share<L>& start(const GridBounds& bounds, std::size_t node, int exponent);
  /// So many lanes are in use.
  void run(const Step& step, std::size_t forms = 1);
  /// With rule(v) in place of the rule of node v.
  void run(const Step& step, std::size_t forms, const std::function<void(std::size_t)>& rule);

  // For the operations' rules.
  const GridBounds& bounds() const { return *bounds_; }
  /// Of a node that the pass has reached. At the input, the rule leaves the remainder here.
  Share<L>& coefficients(std::size_t v) { return shares_[v][0]; }
  /// Its values are 0 at first, and must stay below 2^62.
  Share<L>& add_share(std::size_t node);
  /// Makes the coefficients of v a share of a node of the same width.
  Share<L>& hand_on(std::size_t v, std::size_t node);
  /// Adds to the totals these products of bounds with coefficients in the unit of `scale`.
  void add(const std::array<Int128, L>& sums, const Share<L>& scale) {
    for (std::size_t l = 0; l < L; ++l) totals[l] += scaled_down(sums[l], scale.exponents[l]);
  }
  /// The step's slopes at a node, times 2^30, and −1 where it gives none; empty if it gives none.
  const std::vector<std::int64_t>& given_slopes(std::size_t v, std::size_t places);
  /// In increasing order of place.
  std::vector<GridChange> changes_at(std::size_t v);
  /// Adds the least that c · x can be, where ends(unit) bounds each value x.
  template <class EndsOf>
  void add_least(const Share<L>& c, const EndsOf& ends) {
    ends_.resize(c.size());
    for (std::size_t k = 0; k < c.size(); ++k) ends_[k] = ends(c.unit(k));
    add(least_sums(c.values, ends_), c);
  }

  /// In steps of the grid.
  std::array<Int128, L> totals;
  /// In sixteenths of a step of the limit on arithmetic, for each lane.
  double work = 0;

 private:
  void gather(std::size_t v);

  const GridBounds* bounds_ = nullptr;
  const Step* step_ = nullptr;
  /// By node, what the later nodes have passed to it. Only the first counts_[v] are in use.
  std::vector<std::vector<Share<L>>> shares_;
  std::vector<std::size_t> counts_;
  std::vector<std::array<Int128, L>> norms_;
  std::vector<std::int64_t> slopes_;
  std::vector<Ends> ends_;
};

struct PulledForm {
  /// A lower bound of the form, in steps of the grid. A step's integers count in units of 2^−30.
  Int128 least;
  /// By input, the coefficients other than 0 that were bounded on the box, in units of 2^exponent.
  std::vector<std::pair<std::uint32_t, std::int64_t>> weights;
  int exponent;
};

PulledForm pull_back(const GridBounds& bounds, const Step& step);
/// With the default choices: for each end, a lower bound of its value t, or for an upper end of −t.
std::vector<Int128> least_of_ends(const GridBounds& bounds, std::size_t node, const Indices& ends);

}  // namespace hullproof_check
