#include "hullproof/decomposition/repeated_points.hpp"

#include <algorithm>
#include <numeric>

namespace hullproof {

RepeatedPoints::RepeatedPoints(const Points& points) : points_(points), original_(points.size()) {
  const std::size_t n = points.dimensions();
  Rows order(points.size());
  std::iota(order.begin(), order.end(), 0);
  const auto group = [&](const auto& cells) {
    const auto before = [&](std::size_t a, std::size_t b) {
      return std::lexicographical_compare(&cells[a * n], &cells[a * n] + n, &cells[b * n],
                                          &cells[b * n] + n);
    };
    std::ranges::stable_sort(order, before);
    for (std::size_t k = 0; k < order.size(); ++k) {
      const bool is_new = k == 0 || before(order[k - 1], order[k]);
      original_[order[k]] = is_new ? order[k] : original_[order[k - 1]];
    }
  };
  std::visit(group, points.coordinates().cells());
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
