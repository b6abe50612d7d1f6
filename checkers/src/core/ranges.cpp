#include "ranges.hpp"

#include <algorithm>
#include <mutex>

#include "resources.hpp"

namespace hullproof_check {

Range range_on(const Matrix& points, const Indices& rows, const Matrix& weights) {
  spend(rows.size() * dot_steps(weights.stored(), weights.bits(), points.bits()) +
        dot_steps(32, weights.bits() + points.bits(),
                  bits_of(weights.denominator()) + bits_of(points.denominator())));
  using Level = std::pair<Integer, std::uint32_t>;
  std::vector<Level> extremes;
  std::mutex mutex;
  for_blocks(rows.size(), 1 + (1 << 20) / (64 + weights.stored()), [&](auto begin, auto end) {
    Level level;
    Level least;
    Level greatest;
    for (std::size_t k = begin; k < end; ++k) {
      dot(level.first, weights, 0, points, level.second = rows[k]);
      if (k == begin || level.first < least.first) least = level;
      if (k == begin || level.first > greatest.first) greatest = level;
    }
    const std::lock_guard lock(mutex);
    extremes.insert(extremes.end(), {least, greatest});
  });
  const auto [least, greatest] = std::minmax_element(extremes.begin(), extremes.end());
  const Integer denominator = weights.denominator() * points.denominator();
  return {{fraction(least->first, denominator), least->second},
          {fraction(greatest->first, denominator), greatest->second}};
}

Rational lead_of(const Matrix& values, std::size_t row) {
  spend(64.0 * values.columns() + dot_steps(32, values.bits(), bits_of(values.denominator())));
  std::vector<Integer> levels;
  for (std::size_t k = 0; k < values.columns(); ++k) levels.push_back(values.numerator(row, k));
  std::partial_sort(levels.begin(), levels.begin() + 2, levels.end(), std::greater());
  return fraction(levels[0] - levels[1], values.denominator());
}

}  // namespace hullproof_check
