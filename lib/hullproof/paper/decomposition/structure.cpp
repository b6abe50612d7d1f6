#include "hullproof/paper/decomposition/structure.hpp"

#include <algorithm>

#include "hullproof/run/memory_shortage.hpp"

namespace hullproof {

const Finding* Structure::first_overlap() const {
  const auto found = std::ranges::find_if(findings, &Finding::overlapping);
  return found == findings.end() ? nullptr : &*found;
}

StructureSearch::StructureSearch(const Points& points, double effort, const Budget& budget,
                                 Structure& structure)
    : points_(points), repeats_(points), effort_(effort), budget_(budget), structure_(structure) {
  points.require_two_classes();
  structure.shared = repeats_.shared();
}

bool StructureSearch::separate_pairs() {
  structure_.findings = separate_classes(points_, every_pair(points_), false, budget_);
  if (structure_.first_overlap() != nullptr) return false;
  if (std::ranges::all_of(structure_.findings, &Finding::separable)) return true;
  throw OutOfTime();
}

Category StructureSearch::categorise() {
  if (structure_.first_overlap() == nullptr) {
    return structure_.category.emplace(Category::linearly_separable);
  }
  structure_.convex = separate_convexly(points_, repeats_, effort_, budget_);
  structure_.decomposition = structure_.convex.decomposition;
  return structure_.category.emplace(structure_.decomposition ? Category::convexly_separable
                                                              : Category::convexly_inseparable);
}

void StructureSearch::decompose() {
  std::optional<Decomposition>& best = structure_.decomposition;
  if (structure_.first_overlap() == nullptr) {
    best = confirm_parts(points_, whole_classes(points_), budget_.with_grace());
  } else if (!best || best->parts.size() > 3) {
    // Three parts are the fewest for two classes that overlap.
    Decomposition found = small_decomposition(points_, repeats_, effort_, budget_);
    if (!best || found.parts.size() < best->parts.size()) best = std::move(found);
  }
}

Structure decompose(const Points& points, double effort, const Budget& budget) {
  Structure structure;
  StructureSearch search(points, effort, budget, structure);
  if (!search.disjoint()) return structure;
  try {
    search.separate_pairs();
    if (points.classes() == 2) search.categorise();
    search.decompose();
  } catch (...) {
    // The structure holds what is proved.
    rethrow_unless_cut_short();
  }
  return structure;
}

}  // namespace hullproof
