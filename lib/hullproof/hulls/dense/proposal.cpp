#include "hullproof/hulls/dense/proposal.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace hullproof {

void Sides::load_signed(std::size_t k, double* out) const {
  const std::size_t n = dimensions();
  cloud.load(row(k), out);
  out[n] = 1;
  if (is_first(k)) return;
  for (std::size_t j = 0; j <= n; ++j) out[j] = -out[j];
}

void Sides::margins(const double* plane, double* out) const {
  const double bias = plane[dimensions()];
  cloud.project(first, plane, out);
  cloud.project(second, plane, out + first.size());
  for (std::size_t k = 0; k < first.size(); ++k) out[k] += bias;
  for (std::size_t k = first.size(); k < size(); ++k) out[k] = -out[k] - bias;
}

double Sides::gap(std::span<const double> margins) const {
  return std::ranges::min(margins.first(first.size())) +
         std::ranges::min(margins.subspan(first.size()));
}

SomeSides::SomeSides(const Sides& all, RowSpan positions) : cloud_(all.cloud) {
  for (const std::uint32_t k : positions) (all.is_first(k) ? first : second).push_back(all.row(k));
}

double noise_level(std::span<const double> plane) {
  double length = 0;
  for (const double entry : plane) length += std::abs(entry);
  // The cloud's entries are at most 1, so this is some fifty units in the last place of a margin.
  return 1e-14 * length;
}

Rows smallest_below(std::span<const double> margins, double limit, std::size_t count) {
  std::vector<std::pair<double, std::uint32_t>> found;
  // Selecting only when four times too many are held keeps the time linear.
  found.reserve(std::min(margins.size(), 4 * count + 1));
  const auto keep_smallest = [&] {
    std::nth_element(found.begin(), found.begin() + count, found.end());
    limit = found[count].first;
    found.resize(count);
  };
  for (std::uint32_t k = 0; k < margins.size(); ++k) {
    if (!(margins[k] < limit)) continue;
    found.emplace_back(margins[k], k);
    if (found.size() > 4 * count) keep_smallest();
  }
  if (found.size() > count) keep_smallest();
  std::ranges::sort(found);
  Rows positions(found.size());
  for (std::size_t k = 0; k < found.size(); ++k) positions[k] = found[k].second;
  return positions;
}

}  // namespace hullproof
