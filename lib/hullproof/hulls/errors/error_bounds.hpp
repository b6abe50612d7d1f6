// How far two sets overlap: the fewest of their points that any hyperplane gets wrong.
#pragma once

#include <optional>

#include "hullproof/hulls/separation.hpp"

namespace hullproof {

struct ErrorBounds {
  /// It is strictly right on all points but those of `wrong`. Its weights may all be 0.
  Hyperplane hyperplane;
  /// For sparse points: the columns of its weights. The rest are 0.
  std::optional<Rows> columns;
  /// In increasing order.
  Rows wrong;
  /// Every hyperplane is wrong on a row of each of these.
  std::vector<Overlap> conflicts;
  /// One a conflict. Those of the conflicts that use any one row add up to at most 1.
  ScaledVector shares;
  /// Whether the budget cut the search short, so that the bounds may be wider than usual.
  bool stopped = false;

  /// The sum of the shares, rounded up.
  std::size_t lower() const;
  std::size_t upper() const { return wrong.size(); }
};

/// `known` is an overlap of the two sets. The work is counted, and grows with their size. It does
/// not throw OutOfTime.
ErrorBounds bound_errors(const Coordinates& coordinates, const Rows& first, const Rows& second,
                         const Overlap& known, const Budget& budget = {});

}  // namespace hullproof
