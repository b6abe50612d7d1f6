// The rule for regions, in fractions. It keeps bounds that hold for every input of a branch, and
// finds a lower bound of a linear form there by pulling the form back to the input, node by node.
#pragma once

#include "step.hpp"

namespace hullproof_check {

class ExactBounds {
 public:
  /// Only the input has bounds at first.
  explicit ExactBounds(const Problem& problem);

  /// The nodes before this one have bounds.
  std::size_t bounded() const { return bounds.size(); }
  /// Gives the next node its bounds, by interval arithmetic.
  void bound_next();
  /// By the rule with its default choices, for the values of a node that may have either sign, or
  /// with `all` for those that may be positive.
  void tighten(std::size_t node, bool all);
  /// The step's form is one value, or minus one value: its bound moves.
  void tighten(const Step& step);
  /// Whether such a bound lies beyond the other one, so that the branch is empty.
  bool crosses(const Step& step) const;
  /// The sign of the rule's lower bound of the form.
  int sign_of_least(const Step& step) const;
  int exact_sign_of_least(const Step& step) const { return sign_of_least(step); }
  /// Keeps of the input's box what allows the form to be at most 0.
  void narrow(const Step& step);
  /// Keeps the lower or the upper side of a number, or else of the middle of the value's bounds.
  void split(Place place, const std::optional<Rational>& at, bool upper_side);
  double bytes() const;

  /// By node and value. A rectifier has none of its own, and a node without `errors` is exact.
  std::vector<std::vector<Interval>> bounds;
  std::vector<std::vector<Rational>> errors;

 private:
  /// At every input x of the branch, the form is at least constant + weights · x.
  struct Pulled {
    Rational constant;
    std::vector<Rational> weights;
  };

  Interval at(std::size_t node, std::size_t unit) const;
  Rational largest_reach() const;
  Pulled pull_back(const Step& step) const;
  Rational least(const Pulled& form) const;

  const Problem* problem_;
};

}  // namespace hullproof_check
