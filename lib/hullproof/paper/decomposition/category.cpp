#include "hullproof/paper/decomposition/category.hpp"

#include <utility>

namespace hullproof {

const char* category_name(Category category) {
  return category == Category::linearly_separable   ? "linearly-separable"
         : category == Category::convexly_separable ? "convexly-separable"
                                                    : "convexly-inseparable";
}

ConvexSeparation separate_convexly(const Points& points, const RepeatedPoints& repeats,
                                   double effort, const Budget& budget) {
  ConvexSeparation result;
  std::optional<Decomposition>& best = result.decomposition;
  for (const std::uint32_t whole : {0, 1}) {
    // Two classes that overlap cannot do with fewer.
    if (best && best->parts.size() <= 3) break;
    try {
      auto found = decomposition_around(points, repeats, whole, effort, budget);
      if (auto* overlap = std::get_if<Overlap>(&found)) {
        if (whole == 1) std::swap(overlap->first, overlap->second);
        result.inner_points.push_back({overlap->second.rows.front(), std::move(overlap->first)});
      } else if (auto& other = std::get<Decomposition>(found);
                 !best || other.parts.size() < best->parts.size()) {
        best = std::move(other);
      }
    } catch (const OutOfTime&) {
      if (!best) throw;
    }
  }
  if (best) result.inner_points.clear();
  return result;
}

}  // namespace hullproof
