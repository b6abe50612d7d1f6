// If a column favours the same side in all rows that use it, a large weight there puts those rows
// right and moves no other. So they lie in no overlap, and can be peeled off, which frees further
// columns. What is left is the *core*. Most texts have a rare word, and their core is small.
#pragma once

#include "hullproof/hulls/selection.hpp"

namespace hullproof {

class Peeling {
 public:
  /// Of sparse points, which must outlive it.
  explicit Peeling(const Selection& all);

  /// The core, as rows of the selection's points.
  Rows first;
  Rows second;
  bool has_both_sides() const { return !first.empty() && !second.empty(); }

  /// Takes a hyperplane that is 0 in the columns that the core does not use. Makes it right on the
  /// rows that were peeled off, and keeps its values on the core.
  void extend(Hyperplane& plane) const;

 private:
  const Selection& all_;
  /// Each row that was peeled off, and the place of the stored number that let it go.
  std::vector<std::pair<std::uint32_t, std::size_t>> peeled_;
};

}  // namespace hullproof
