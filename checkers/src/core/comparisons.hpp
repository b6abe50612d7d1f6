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
  /// Rejects unless the rows of `vectors` are all 0 on each comparison whose entry in `signs` is 0.
  void require_same_zeros(const Matrix& vectors, const std::vector<signed char>& signs) const;
  std::string name_coefficient(std::size_t coefficient) const;

 private:
  std::size_t other_class(std::size_t comparison) const;
  std::size_t class_of(std::size_t coefficient) const;
  /// The numerator of the model's t-th term.
  Integer term_at(std::size_t point, std::size_t t) const;

  const Points& points_;
  Indices terms_;
  std::size_t baseline_;
  std::size_t others_;
};

std::string name_term(const Points& points, std::size_t term);

}  // namespace hullproof_check
