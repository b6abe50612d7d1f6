// Terms that depend on earlier ones but for rounding, as a total of floats does on its parts.
#pragma once

#include "hullproof/model/points.hpp"
#include "hullproof/run/budget.hpp"

namespace hullproof {

struct NearAlias {
  std::uint32_t term;
  /// The earlier terms of which it is nearly a combination.
  Rows of;
};

/// Those of the terms that R's glm drops: what the earlier ones leave of them is under 10⁻¹¹ of
/// their length. This is found in doubles, and explains a verdict without being part of one. It
/// finds none if the budget runs out.
std::vector<NearAlias> find_near_aliases(const Points& points, const Rows& terms,
                                         const Budget& budget);

}  // namespace hullproof
