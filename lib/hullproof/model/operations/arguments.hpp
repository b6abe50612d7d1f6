// What the functions of a Nonlinear operation are given, and what they give.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <utility>

#include "hullproof/model/operations/outline.hpp"
#include "hullproof/simd/batch.hpp"

namespace hullproof {

/// Bounds on the values of a source.
template <class T>
struct Ranges {
  const T* lower;
  const T* upper;
  /// By member of the node that reads it, as in Fixing. Null if no split has fixed any.
  const std::int8_t* sides = nullptr;
  /// By value, if the node that reads it is Outlined.
  const Outline* outlines = nullptr;

  bool is_dropped(std::size_t member) const { return sides != nullptr && sides[member] < 0; }
};

/// A branch knows that a member gives its window's value (1), or does not (−1).
struct Fixing {
  std::size_t member;
  std::int8_t side;
};

/// Adds to `to` the product of `from` with the Jacobian at `inputs`, or with its transpose.
template <class T>
struct Derivative {
  const Batch<T>& inputs;
  const Batch<T>& outputs;
  const Batch<T>& from;
  Batch<T>& to;
  bool transposed;
};

/// The second derivative that the operation would have if each of its kinks were rounded off over
/// a lane's `width`. The inputs move at their `rates`.
struct Bend {
  const Batch<double>& inputs;
  const Batch<double>& outputs;
  const Batch<double>& input_rates;
  const Batch<double>& output_rates;
  const double* width;
  /// The gradient of gradients · output_rates in the inputs is added to `input_pulls`, or to
  /// `output_pulls` where the transposed Jacobian takes it on.
  const Batch<double>& gradients;
  Batch<double>& output_pulls;
  Batch<double>& input_pulls;
  /// Each lane is lowered to the time that passes before its first kink.
  double* reach;
};

/// One term of the change of a value: a number from `least` to `most`, times the change of the
/// source's value `plus` less that of its value `minus`.
struct Slope {
  std::uint32_t value;
  std::uint32_t member;
  std::uint32_t plus;
  std::optional<std::uint32_t> minus;
  double least;
  double most;
  /// Whether a proof must list the member.
  bool is_loose;
};

/// Of one value in a float run.
struct RunError {
  double bound;
  /// The part that is not the error of the source's value `inherited`.
  double local;
  std::optional<std::size_t> inherited;
};

/// A lane's form gains multiplier · side · (at − t) for a value t of a node. That is not positive
/// in a branch where t lies on that side of `at`.
struct Cut {
  std::uint32_t node;
  std::uint32_t value;
  std::uint32_t lane;
  float side;
  double at;
  double multiplier;
};

/// Narrower bounds on a value of a source, in one lane.
struct Narrowing {
  std::uint32_t value;
  std::uint32_t lane;
  double lower;
  double upper;
  /// If the node that reads it is Outlined.
  std::shared_ptr<const Outline> outline;
};

/// A row for each place at which a proof makes choices of its own. Where a lane has a `side`, as
/// in Fixing, its multiplier adds to the form what is not positive in that branch.
template <class T>
struct Choices {
  Batch<T> slope, side, multiplier;
  /// While they are tuned, a window's slopes are only for a coefficient that is not negative. In a
  /// proof they are for either sign.
  bool are_tuned = false;
  std::vector<Cut> cuts;
  /// By the enclosed node that reads them, in the order of their values. It may end early.
  std::vector<std::vector<Narrowing>> narrowings;

  /// Only so many of the listed places have choices; the others take the default.
  std::size_t size() const { return slope.width(); }
  void reset(std::size_t count, std::size_t lanes) {
    for (Batch<T>* rows : {&slope, &side, &multiplier}) rows->reset(count, lanes);
    cuts.clear();
    narrowings.clear();
  }
};

/// The linear function that has stood in for a node: each value is its intercept plus its members
/// times their slopes. A member that `passes` has the slope 1.
template <class T>
struct Lines {
  Batch<T> slopes, intercepts;
  std::vector<std::uint8_t> passes;
  /// By member of an enclosed node. The bound's gradient in a position is the sum, over the members
  /// that share it, of rate · (t − pivot).
  Batch<T> rates, pivots;
};

/// One step of the rule, on a batch of forms.
template <class T>
struct PullBack {
  Ranges<double> read;
  /// The coefficients on the node, and those on its source, to which it adds. A value's row is on
  /// if a lane has split one of its members.
  const Batch<T>& above;
  Batch<T>& below;
  T* total;
  /// By member: its row of `choices`, or −1. Both are null without choices.
  const std::int32_t* listed;
  const Choices<T>* choices;
  /// Null unless they are wanted. They are cleared beforehand.
  Lines<T>* lines;
  std::span<const Narrowing> narrowings = {};

  std::int32_t choice_at(std::size_t member) const {
    const std::int32_t k = listed == nullptr ? -1 : listed[member];
    return k >= 0 && static_cast<std::size_t>(k) < choices->size() ? k : -1;
  }
};

/// One value z, as a linear program has it.
template <class T>
struct Envelope {
  /// least ≤ own · z + Σ weight · member ≤ most.
  struct Row {
    T own;
    std::vector<std::pair<std::size_t, T>> terms;
    std::optional<T> least, most;
  };

  /// The ends of z if it is a variable. Otherwise it equals the member, or is 0 without one.
  std::optional<std::pair<T, T>> ends = {};
  std::optional<std::size_t> member = {};
  std::vector<Row> rows = {};
};

}  // namespace hullproof
