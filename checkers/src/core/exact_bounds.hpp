// The rule for regions, in fractions. It keeps bounds that hold for every input of a branch, and
// finds a lower bound of a linear form there by pulling the form back to the input, node by node.
#pragma once

#include "step.hpp"

namespace hullproof_check {

inline Rational least_product(const Rational& weight, const Interval& x) {
  return times(weight, weight > 0 ? x.lower : x.upper);
}

/// What a branch knows of one node.
struct ExactValues {
  std::vector<Interval> ends = {};
  NodeErrors<Rational> errors = {};
};

class ExactBounds {
 public:
  /// Only the input has bounds at first.
  explicit ExactBounds(const Problem& problem);

  /// The nodes before this one have bounds.
  std::size_t bounded() const { return nodes_.size(); }
  /// Gives the next node its bounds, by interval arithmetic.
  void bound_next() { append(first_bounds(bounded())); }
  /// By the rule with its default choices.
  void tighten(std::size_t node, const SomeEnds& chosen);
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
  /// Half of what the bounds take, since branches share the nodes that neither has changed.
  double bytes() const;

  const Problem& problem() const { return *problem_; }
  const ExactValues& of(std::size_t node) const { return *nodes_[node]; }
  Rational largest_reach() const;
  void append(ExactValues values);
  /// Sets a node's own bounds, and so those of the nodes that follow it.
  void replace(std::size_t node, std::vector<Interval> ends);

  Dropped dropped;

 private:
  ExactValues first_bounds(std::size_t v) const;
  void move_end(const Step& step, Interval& t) const;

  const Problem* problem_;
  std::vector<std::shared_ptr<const ExactValues>> nodes_;
};

/// Pulls a step's form back. Before each node's rule, the form is at least the total plus the
/// coefficients of that node and the earlier ones times their values.
class ExactPass {
 public:
  ExactPass(const ExactBounds& of_branch, const Step& step);

  /// The step's choices.
  std::optional<Rational> slope(std::size_t node, std::size_t place) const;
  Rational changed(std::size_t node, std::size_t place, const Rational& d) const;
  bool has_change(std::size_t node, std::size_t begin, std::size_t end) const;

  const ExactBounds& bounds;
  /// At the input, the rule leaves the remainder here.
  std::vector<std::vector<Rational>> coefficients;
  Rational total = 0;

 private:
  std::map<std::pair<std::size_t, std::size_t>, int> slopes_;
  std::map<std::pair<std::size_t, std::size_t>, const Step::Change*> changes_;
};

}  // namespace hullproof_check
