// The rows of a logistic regression. Each class but the baseline has a coefficient for each term.
// Comparison c is point c / (K − 1) against one of the K − 1 classes that it is not in, and its row
// gives the lead of the point's own score over that class's.
#pragma once

#include "points.hpp"

namespace hullproof_check {

class Comparisons {
 public:
  /// Term 0 is the intercept, and term j + 1 is coordinate j. They are in increasing order.
  Comparisons(const Points& points, Indices terms, std::size_t baseline);

  std::size_t size() const { return points_.size() * others_; }
  std::size_t coefficients() const { return terms_.size() * others_; }
  /// The comparisons' rows.
  Matrix rows(const Indices& comparisons) const;
  /// The sign of every comparison's product with one row of `vectors`.
  std::vector<signed char> signs(const Matrix& vectors, std::size_t row) const;
  std::string name_coefficient(std::size_t coefficient) const;

 private:
  std::size_t other_class(std::size_t comparison) const;

  const Points& points_;
  Indices terms_;
  std::size_t baseline_;
  std::size_t others_;
};

std::string name_term(const Points& points, std::size_t term);

}  // namespace hullproof_check
