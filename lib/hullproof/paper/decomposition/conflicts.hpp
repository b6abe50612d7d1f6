#pragma once

#include <set>

#include "hullproof/hulls/dense/cloud.hpp"
#include "hullproof/paper/decomposition/case_split.hpp"

namespace hullproof {

/// Finds the conflicts of a case split by linear programming, as they are needed.
class ConflictFinder {
 public:
  /// `classes` has each class as one part, without repeated points.
  ConflictFinder(const Points& points, std::vector<Part> classes, const Budget& budget);

  /// For the claim's classes: their parts must avoid each other, the hulls of `together`, and the
  /// single points of all other classes. It refers to the claim.
  ConflictSource source_for(const LowerBound& claim);

 private:
  void fill(std::vector<Part>& parts, std::uint32_t label) const;
  std::optional<Overlap> overlap(const Rows& first, const Rows& second);
  void find_inner_points(const Rows& part, const Rows& others, std::size_t until);

  const Points& points_;
  Cloud cloud_;
  std::vector<Part> classes_;
  const Budget& budget_;
  std::vector<Overlap> conflicts_;
  std::set<std::pair<Rows, Rows>> separable_;
};

}  // namespace hullproof
