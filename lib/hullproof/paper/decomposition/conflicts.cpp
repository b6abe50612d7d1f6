#include "hullproof/paper/decomposition/conflicts.hpp"

#include <algorithm>
#include <limits>

#include "hullproof/hulls/decide.hpp"
#include "hullproof/paper/decomposition/clusters.hpp"

namespace hullproof {

ConflictFinder::ConflictFinder(const Points& points, std::vector<Part> classes,
                               const Budget& budget)
    : points_(points),
      cloud_(points.coordinates()),
      classes_(std::move(classes)),
      budget_(budget) {}

/// Each row of the class that has no part joins its nearest neighbour that has one.
void ConflictFinder::fill(std::vector<Part>& parts, std::uint32_t label) const {
  const std::size_t n = cloud_.dimensions();
  std::vector<double> anchors;
  std::vector<Part*> owners;
  std::set<std::uint32_t> placed;
  for (Part& part : parts) {
    if (part.label != label) continue;
    for (const std::uint32_t row : part.rows) {
      anchors.resize(anchors.size() + n);
      cloud_.load(row, &anchors[anchors.size() - n]);
      owners.push_back(&part);
      placed.insert(row);
    }
  }
  std::vector<double> point(n);
  for (const std::uint32_t row : classes_[label].rows) {
    if (placed.contains(row)) continue;
    budget_.poll();
    cloud_.load(row, point.data());
    Part* nearest = &*std::ranges::find(parts, label, &Part::label);
    double least = std::numeric_limits<double>::infinity();
    for (std::size_t k = 0; k < owners.size(); ++k) {
      const double distance = squared_length_between(point, {&anchors[k * n], n});
      if (distance >= least) continue;
      least = distance;
      nearest = owners[k];
    }
    nearest->rows.push_back(row);
  }
}

std::optional<Overlap> ConflictFinder::overlap(const Rows& first, const Rows& second) {
  std::pair key(first, second);
  if (separable_.contains(key)) return std::nullopt;
  Separation answer = decide({cloud_, first, second}, budget_);
  if (auto* found = std::get_if<Overlap>(&answer)) return std::move(*found);
  // The memory of past answers is kept to about 40 MB.
  if (separable_.size() * (first.size() + second.size()) > 10'000'000) separable_.clear();
  separable_.insert(std::move(key));
  return std::nullopt;
}

/// Adds conflicts of the part with single points of `others`, until there are `until` in all.
void ConflictFinder::find_inner_points(const Rows& part, const Rows& others, std::size_t until) {
  if (conflicts_.size() >= until) return;
  std::optional<Overlap> found = overlap(part, others);
  if (!found) return;
  if (found->second.rows.size() == 1) return conflicts_.push_back(std::move(*found));
  const auto [first, second] = bisect(cloud_, others);
  find_inner_points(part, first, until);
  find_inner_points(part, second, until);
}

ConflictSource ConflictFinder::source_for(const LowerBound& claim) {
  std::vector<bool> loose(points_.classes(), true);
  for (const std::uint32_t label : claim.classes) loose[label] = false;
  for (const Rows& rows : claim.together) loose[points_.labels()[rows[0]]] = false;
  const auto complete = [this, &claim,
                         loose](std::vector<Part> parts) -> std::optional<std::vector<Part>> {
    for (const std::uint32_t label : claim.classes) fill(parts, label);
    for (Part& part : parts) std::ranges::sort(part.rows);
    const std::size_t before = conflicts_.size();
    const auto record = [&](const Rows& first, const Rows& second) {
      if (std::optional<Overlap> found = overlap(first, second))
        conflicts_.push_back(std::move(*found));
    };
    for (std::size_t i = 0; i < parts.size(); ++i) {
      for (std::size_t j = 0; j < i; ++j) {
        if (parts[i].label != parts[j].label) record(parts[i].rows, parts[j].rows);
      }
      for (const Rows& rows : claim.together) record(parts[i].rows, rows);
      for (const Part& others : classes_) {
        if (loose[others.label])
          // A few conflicts a part are enough to cut this candidate off, and each costs an LP.
          find_inner_points(parts[i].rows, others.rows, conflicts_.size() + 4);
      }
    }
    if (conflicts_.size() > before) return std::nullopt;
    return parts;
  };
  return {conflicts_, complete};
}

}  // namespace hullproof
