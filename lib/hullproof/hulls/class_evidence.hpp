// What `separate` finds: the findings of class_questions.hpp, in a form that stays small for wide
// sparse points and for very many classes.
#pragma once

#include "hullproof/hulls/class_questions.hpp"
#include "hullproof/hulls/errors/error_bounds.hpp"

namespace hullproof {

struct Evidence : Finding {
  /// More classes that the hyperplane has on the side of the second.
  Rows others = {};
  /// For sparse points: the columns of the hyperplane's and the margin's weights. The rest are 0.
  std::optional<Rows> columns = {};
  /// Only where asked for, and the classes overlap.
  std::optional<ErrorBounds> errors = {};
};

struct ClassEvidence {
  std::vector<Question> questions;
  std::vector<Evidence> evidence;
  /// For each question, the place of the evidence that answers it.
  Rows places;

  const Evidence& about(std::size_t question) const { return evidence[places[question]]; }
};

/// What is sought beyond verdicts.
struct Measures {
  bool margins = false;
  bool errors = false;
};

/// Answers the questions in parallel. Those that the budget does not reach stay undecided.
ClassEvidence weigh_classes(const Points& points, std::vector<Question> questions,
                            Measures measures, const Budget& budget = {});

/// For each finding, the bounds on its errors if its classes overlap.
std::vector<std::optional<ErrorBounds>> bound_errors(const Points& points,
                                                     const std::vector<const Finding*>& findings,
                                                     const Budget& budget = {});

}  // namespace hullproof
