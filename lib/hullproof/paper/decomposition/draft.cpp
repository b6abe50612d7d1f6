#include "hullproof/paper/decomposition/draft.hpp"

#include <algorithm>
#include <utility>

namespace hullproof {

Draft::Draft(std::vector<Part> initial) : parts(std::move(initial)) {
  for (std::size_t j = 0; j < parts.size(); ++j) planes_.emplace_back(j);
}

Sides Draft::sides(const Cloud& cloud, std::size_t i, std::size_t j) const {
  if (parts[i].label > parts[j].label) std::swap(i, j);
  return {cloud, parts[i].rows, parts[j].rows};
}

void Draft::split(std::size_t part, Rows kept, Rows moved) {
  std::vector<FloatPlane> inherited(parts.size());
  for (std::size_t other = 0; other < parts.size(); ++other) {
    if (other != part) inherited[other] = plane(part, other);
  }
  planes_.push_back(std::move(inherited));
  parts[part].rows = std::move(kept);
  parts.push_back({parts[part].label, std::move(moved)});
}

void Draft::tidy() {
  std::vector<std::size_t> order;
  for (std::size_t k = 0; k < parts.size(); ++k) {
    std::ranges::sort(parts[k].rows);
    if (!parts[k].rows.empty()) order.push_back(k);
  }
  std::ranges::sort(order, {},
                    [&](std::size_t k) { return std::pair(parts[k].label, parts[k].rows[0]); });
  Draft tidied({});
  for (std::size_t j = 0; j < order.size(); ++j) {
    tidied.parts.push_back(std::move(parts[order[j]]));
    tidied.planes_.emplace_back(j);
    for (std::size_t i = 0; i < j; ++i) tidied.plane(i, j) = std::move(plane(order[i], order[j]));
  }
  *this = std::move(tidied);
}

FloatPlane centred(const Sides& sides, std::vector<double> plane, std::span<const double> margins) {
  const double above = std::ranges::min(margins.first(sides.first.size()));
  const double below = std::ranges::min(margins.subspan(sides.first.size()));
  if (!(above + below > clear_margin(plane))) return nullptr;
  // The nearest points get the margin 1.
  plane.back() += (below - above) / 2;
  for (double& entry : plane) entry *= 2 / (above + below);
  return std::make_shared<const std::vector<double>>(std::move(plane));
}

FloatPlane centred(const Sides& sides, std::vector<double> plane) {
  std::vector<double> margins(sides.size());
  sides.margins(plane.data(), margins.data());
  return centred(sides, std::move(plane), margins);
}

}  // namespace hullproof
