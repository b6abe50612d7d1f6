#include "ranges.hpp"

#include <algorithm>
#include <mutex>

#include "resources.hpp"

namespace hullproof_check {
namespace {

/// On average. A product with a sparse row costs only what the shorter of the two stores.
std::size_t products_a_row(const Matrix& points, const Indices& rows, const Matrix& weights) {
  std::size_t count = 0;
  for (const std::uint32_t row : rows) count += std::min(points.stored(row), weights.stored());
  return 1 + count / rows.size();
}

}  // namespace

Range range_on(const Matrix& points, const Indices& rows, const Matrix& weights) {
  const std::size_t length = products_a_row(points, rows, weights);
  spend(rows.size() * dot_steps(length, weights.bits(), points.bits()) +
        dot_steps(32, weights.bits() + points.bits(),
                  bits_of(weights.denominator()) + bits_of(points.denominator())));
  using Level = std::pair<Integer, std::uint32_t>;
  std::vector<Level> extremes;
  std::mutex mutex;
  for_blocks(rows.size(), 1 + (1 << 20) / (64 + length), [&](auto begin, auto end) {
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

int side_of(const Matrix& points, const Indices& rows, const Matrix& weights,
            const Rational& level) {
  spend(rows.size() *
            dot_steps(products_a_row(points, rows, weights), weights.bits(), points.bits()) +
        rows.size() * dot_steps(1, weights.bits() + points.bits(), bits_of(level)));
  thread_local Integer value;
  int side = 0;
  for (const std::uint32_t row : rows) {
    dot(value, weights, 0, points, row);
    const int own = std::clamp(-mpq_cmp_z(level.get_mpq_t(), value.get_mpz_t()), -1, 1);
    if (own == 0 || own == -side) return 0;
    side = own;
  }
  return side;
}

Rational lead_of(const Matrix& values, std::size_t row) {
  spend(64.0 * values.columns() + dot_steps(32, values.bits(), bits_of(values.denominator())));
  std::vector<Integer> levels;
  for (std::size_t k = 0; k < values.columns(); ++k) levels.push_back(values.numerator(row, k));
  std::partial_sort(levels.begin(), levels.begin() + 2, levels.end(), std::greater());
  return fraction(levels[0] - levels[1], values.denominator());
}

}  // namespace hullproof_check
