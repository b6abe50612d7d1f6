// One hyperplane serves every pair of parts that lie clear of it on opposite sides. The nearest
// pairs get theirs first, and most distant pairs then need none of their own.
#include "hullproof/paper/decomposition/shared_separators.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "hullproof/hulls/decide.hpp"
#include "hullproof/hulls/dense/newton_search.hpp"
#include "hullproof/hulls/projection.hpp"
#include "hullproof/paper/decomposition/clusters.hpp"
#include "hullproof/paper/decomposition/hull_vertices.hpp"
#include "hullproof/paper/decomposition/side_table.hpp"
#include "hullproof/run/parallel.hpp"

namespace hullproof {
namespace {

struct PartPair {
  float distance;
  std::uint16_t first;
  std::uint16_t second;
};

std::vector<PartPair> nearest_first(const Cloud& cloud, const Draft& draft) {
  std::vector<std::vector<double>> centres;
  std::vector<PartPair> pairs;
  for (std::size_t j = 0; j < draft.parts.size(); ++j) {
    centres.push_back(centroid(cloud, draft.parts[j].rows));
    for (std::size_t i = 0; i < j; ++i) {
      if (!draft.foreign(i, j)) continue;
      pairs.push_back({static_cast<float>(squared_length_between(centres[i], centres[j])),
                       static_cast<std::uint16_t>(i), static_cast<std::uint16_t>(j)});
    }
  }
  std::ranges::stable_sort(pairs, {}, &PartPair::distance);
  return pairs;
}

class Sharing {
 public:
  Sharing(const Cloud& cloud, const Draft& draft, const Budget& budget)
      : cloud_(cloud), draft_(draft), budget_(budget), table_(draft.parts.size()) {}

  /// An earlier separator of the two parts, or a new one; nothing if they overlap.
  std::optional<std::uint32_t> separator_of(std::size_t i, std::size_t j) {
    if (const std::optional<std::uint32_t> known = table_.between(i, j)) return known;
    budget_.progress(
        fmt::format("testing {} parts: {} hyperplanes", draft_.parts.size(), separators.size()));
    const Sides sides = draft_.sides(cloud_, i, j);
    // A small search is repeated, since the draft's plane may be far from the widest.
    const FloatPlane& plane = draft_.plane(i, j);
    budget_.poll();
    Separation answer = plane && newton_pays(sides)
                            ? decide(sides, {Proposal::Kind::plane, *plane, {}, {}}, budget_)
                            : decide(sides, budget_);
    if (!std::holds_alternative<Hyperplane>(answer)) return std::nullopt;
    add(std::move(std::get<Hyperplane>(answer)), sides);
    return separators.size() - 1;
  }

  std::vector<Separator> separators;

 private:
  void add(Hyperplane hyperplane, const Sides& sides) {
    const Coordinates& coordinates = cloud_.exact();
    const Integer offset = hyperplane.bias * coordinates.denominator();
    const Integer nearest =
        std::min<Integer>(extent(coordinates, sides.first, hyperplane.weights).lowest + offset,
                          -extent(coordinates, sides.second, hyperplane.weights).highest - offset);
    const Rational clearance = power_of_two(static_cast<long>(bit_length(nearest)) -
                                            bit_length(coordinates.denominator() - 1) - 1);
    const Rational reach = clearance * coordinates.denominator();
    const Integer least = ceiling_of(reach);
    const Band band(coordinates, hyperplane.weights, -least - offset, least - offset);

    const std::size_t count = draft_.parts.size();
    std::vector<std::int8_t> placed(count);
    const std::size_t block = 1 + count * 200'000 / (coordinates.size() * coordinates.dimensions());
    parallel_blocks(count, block, [&](std::size_t begin, std::size_t end) {
      for (std::size_t k = begin; k < end; ++k) placed[k] = band.side_of(draft_.parts[k].rows);
    });
    table_.add(placed);
    separators.push_back({std::move(hyperplane), clearance, std::move(placed)});
  }

  const Cloud& cloud_;
  const Draft& draft_;
  const Budget& budget_;
  SideTable table_;
};

}  // namespace

std::optional<Decomposition> share_separators(const Cloud& cloud, Draft draft,
                                              const Budget& budget) {
  draft.tidy();
  require_few_parts(draft.parts.size());
  Decomposition result{draft.parts, {}, {}};
  for (std::size_t j = 0; j < draft.parts.size(); ++j) {
    result.between.emplace_back(j);
    // A large part is tested against many hyperplanes, and its vertices speak for all its points.
    Rows& rows = draft.parts[j].rows;
    // With fewer points or parts, the hull costs more than the tests that it saves.
    if (rows.size() > 64 && draft.parts.size() > 8 && has_hull_vertices(cloud.dimensions())) {
      rows = hull_vertices(cloud.exact(), rows);
    }
  }
  Sharing sharing(cloud, draft, budget);
  for (const PartPair& pair : nearest_first(cloud, draft)) {
    const std::optional<std::uint32_t> separator = sharing.separator_of(pair.first, pair.second);
    if (!separator) return std::nullopt;
    result.between[pair.second][pair.first] = *separator;
  }
  result.separators = std::move(sharing.separators);
  return result;
}

}  // namespace hullproof
