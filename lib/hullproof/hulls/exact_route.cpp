#include "hullproof/hulls/exact_route.hpp"

#include <algorithm>
#include <stdexcept>

#include "hullproof/hulls/exact_test.hpp"
#include "hullproof/hulls/projection.hpp"

namespace hullproof {
namespace {

/// Adds to `chosen` the rows that lie lowest on the normal, if they lie below all chosen ones.
bool add_lowest(const Coordinates& coordinates, RowSpan rows, const IntegerVector& normal,
                Rows& chosen) {
  const Integer limit = extent(coordinates, chosen, normal).lowest;
  const IntegerVector values = project(coordinates, rows, normal);
  Rows lower;
  for (std::uint32_t k = 0; k < rows.size(); ++k) {
    if (values[k] < limit) lower.push_back(k);
  }
  std::ranges::stable_sort(lower,
                           [&](std::size_t a, std::size_t b) { return values[a] < values[b]; });
  lower.resize(std::min(lower.size(), normal.size() + 2));
  for (const std::uint32_t k : lower) chosen.push_back(rows[k]);
  return !lower.empty();
}

}  // namespace

Separation exact_route(const Sides& sides, const Rows& start, Route route, const Budget& budget) {
  const Coordinates& coordinates = sides.cloud.exact();
  SomeSides chosen(sides, start);
  Rows& first = chosen.first;
  Rows& second = chosen.second;
  if (first.empty()) first.push_back(sides.first.front());
  if (second.empty()) second.push_back(sides.second.front());
  while (true) {
    budget.poll();
    std::optional<ExactAnswer> answer;
    if (route != Route::exact_lp)
      answer = solve_from_glpk_basis(coordinates, first, second, budget);
    if (!answer) answer = solve_exact_lp(coordinates, first, second, budget);
    if (auto* overlap = std::get_if<Overlap>(&*answer)) return std::move(*overlap);
    auto& normal = std::get<IntegerVector>(*answer);
    if (auto plane = confirm_normal(coordinates, sides.first, sides.second, normal)) return *plane;
    const bool first_grew = add_lowest(coordinates, sides.first, normal, first);
    for (Integer& weight : normal) weight = -weight;
    if (!add_lowest(coordinates, sides.second, normal, second) && !first_grew) {
      throw std::logic_error("the exact LP gave a normal that fails on its own points");
    }
  }
}

}  // namespace hullproof
