// The functions from which all curves are made, on balls. They are accurate to nearly all of a
// ball's digits, relative to the larger of 1 and the result, but for what the argument's radius
// leaves open.
#pragma once

#include <utility>

#include "ball.hpp"

namespace hullproof_check {

template <class Real>
struct Functions {
  static const Real& pi();
  static const Real& root_of_two();
  /// The positive t with t · tanh(t/2) = 2.
  static const Real& silu_inflection();

  /// For an argument below about 4096.
  static Real exp(const Real& t);
  static Real log(const Real& t);
  /// For an argument that is exactly 0, or positive throughout.
  static Real sqrt(const Real& t);
  /// Whether an argument is small enough for `sin_and_cos`.
  static bool is_moderate(const Real& t) { return t.top() < Real::digits - 12; }
  static std::pair<Real, Real> sin_and_cos(const Real& t);
  /// The standard normal distribution function and its density.
  static std::pair<Real, Real> normal(const Real& t);

  /// A whole number that is at most t and all its numbers, and near them. t must be moderate.
  static typename Real::Whole whole_below(const Real& t);
};

}  // namespace hullproof_check
