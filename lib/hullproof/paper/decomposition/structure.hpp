// All that is established about the hulls of some labelled points.
#pragma once

#include "hullproof/hulls/class_questions.hpp"
#include "hullproof/paper/decomposition/category.hpp"

namespace hullproof {

/// Each member is proved. What is missing was not asked for, or the budget ended first.
struct Structure {
  /// If there are any, no DCHD exists.
  std::vector<SharedPoint> shared;
  /// Verdicts on pairs of classes.
  std::vector<Finding> findings;
  /// For two classes only.
  std::optional<Category> category;
  ConvexSeparation convex;
  /// The DCHD that is the answer.
  std::optional<Decomposition> decomposition;

  /// Null if no pair of classes is known to overlap.
  const Finding* first_overlap() const;
};

/// The steps that fill a Structure. Each throws OutOfTime, and leaves what it has proved.
class StructureSearch {
 public:
  StructureSearch(const Points& points, double effort, const Budget& budget, Structure& structure);

  bool disjoint() const { return structure_.shared.empty(); }
  /// True if every pair of classes is separable.
  bool separate_pairs();
  /// After separate_pairs, for two classes.
  Category categorise();
  /// After separate_pairs. It keeps the DCHD of `categorise` unless it finds a smaller one.
  void decompose();

 private:
  const Points& points_;
  RepeatedPoints repeats_;
  double effort_;
  const Budget& budget_;
  Structure& structure_;
};

/// A small DCHD, and for two classes their category.
Structure decompose(const Points& points, double effort = 1, const Budget& budget = {});

}  // namespace hullproof
