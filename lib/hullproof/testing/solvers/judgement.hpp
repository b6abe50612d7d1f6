// Is a solver's answer about two classes right?
#pragma once

#include <optional>
#include <string>

#include "hullproof/hulls/class_questions.hpp"

namespace hullproof {

struct SolverAnswer {
  /// `broken` is a solver that crashed, ran out of time or printed something else.
  enum class Verdict { separable, overlapping, undecided, broken };

  Verdict verdict = Verdict::undecided;
  /// Each is weights, then a bias. Printed numbers can stand for more than one exact hyperplane,
  /// and the answer is right if any of them is.
  std::vector<Vector> hyperplanes;
  std::string remark;
};

enum class Fault { none, no_answer, broken, false_separable, false_overlapping, bad_hyperplane };

struct Judgement {
  Fault fault = Fault::none;
  std::string reason;

  bool failed() const { return fault != Fault::none && fault != Fault::no_answer; }
};

/// The exact answer for points of two classes. Throws OutOfTime.
Finding true_finding(const Points& points, const Budget& budget = {});
/// A hyperplane must be strictly positive on one class and strictly negative on the other.
Judgement judge(const Points& points, const Finding& truth, const SolverAnswer& answer);

}  // namespace hullproof
