#include "hullproof/paper/decomposition/repeated_points.hpp"

#include "hullproof/model/sparse_points.hpp"

namespace hullproof {

RepeatedPoints::RepeatedPoints(const Points& points)
    : points_(points), original_(first_equal_rows(points.coordinates())) {
  std::vector<bool> reported(points.size());
  for (std::uint32_t row = 0; row < points.size(); ++row) {
    const std::uint32_t first = original_[row];
    if (points.labels()[row] == points.labels()[first] || reported[first]) continue;
    reported[first] = true;
    shared_.push_back({first, row});
  }
}

std::vector<Part> RepeatedPoints::distinct_classes() const {
  std::vector<Part> parts = whole_classes(points_);
  for (Part& part : parts) {
    std::erase_if(part.rows, [&](std::uint32_t row) { return original_[row] != row; });
  }
  return parts;
}

void RepeatedPoints::restore(std::vector<Part>& parts) const {
  std::vector<std::size_t> part_of(original_.size());
  for (std::size_t k = 0; k < parts.size(); ++k) {
    for (const std::uint32_t row : parts[k].rows) part_of[row] = k;
    parts[k].rows.clear();
  }
  for (std::uint32_t row = 0; row < original_.size(); ++row) {
    parts[part_of[original_[row]]].rows.push_back(row);
  }
}

}  // namespace hullproof
