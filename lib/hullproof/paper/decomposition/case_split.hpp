// Can some classes do with fewer than so many parts? A "no" comes as the case split of
// docs/certificate.md.
#pragma once

#include <functional>

#include "hullproof/paper/decomposition/decomposition.hpp"

namespace hullproof {

struct SplitToken {
  enum class Kind : std::uint8_t { row, conflict, enough_parts };

  Kind kind;
  std::uint32_t index;
};

/// Every DCHD that keeps each of `together` in one part has at least `parts` parts in `classes`.
struct LowerBound {
  std::vector<std::uint32_t> classes;
  std::vector<Rows> together;
  std::size_t parts = 0;
  std::vector<Overlap> conflicts;
  /// In preorder.
  std::vector<SplitToken> split;
};

/// Conflicts, and the means to find more. A conflict is an overlap whose two sides cannot each lie
/// within one part.
struct ConflictSource {
  /// It may grow, and serve several questions.
  std::vector<Overlap>& known;
  /// Completes parts that hold only some rows of their classes. It returns a decomposition of those
  /// classes, or else adds at least one conflict that the completed parts do not avoid.
  std::function<std::optional<std::vector<Part>>(std::vector<Part>)> complete;
};

/// Fills in the evidence of `claim`, or returns fewer parts than it claims. `fewest` has a proved
/// bound for each class. Throws OutOfTime, also where the split would pass its size limit.
std::optional<std::vector<Part>> refute_fewer(const Points& points, LowerBound& claim,
                                              const std::vector<std::size_t>& fewest,
                                              const ConflictSource& source, const Budget& budget);

}  // namespace hullproof
