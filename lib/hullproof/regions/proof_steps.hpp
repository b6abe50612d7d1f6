// The one writer of a proof's tokens (docs/region-proofs.md, "Proofs").
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "hullproof/engine/float_problem.hpp"

namespace hullproof {

/// A slope is written as a multiple of one over this.
constexpr int slope_steps = 64;
/// The sum of a step's weights on the grid.
constexpr double unit_weight = 1 << 30;
/// Rounds weights whose sum is positive to whole units, whose sum is at most 1.
void round_case_weights(std::span<double> weights);

/// A change to the coefficient that a form passes on at a place.
struct FormChange {
  Place place;
  Integer amount;
  /// Whether the amount stands for the coefficient, and is not added to it.
  bool replaces = false;
};

/// How a form is pulled back: a slope in 64ths for each listed place, and then the changes.
struct FormChoices {
  std::span<const std::uint8_t> slopes = {};
  std::span<const FormChange> changes = {};
};

/// The steps of one branch, in order. They are kept as text, which is their smallest form.
class ProofSteps {
 public:
  ProofSteps() = default;
  /// From `text` in another process.
  explicit ProofSteps(std::string text) : text_(std::move(text)) {}

  void bound_up_to(std::size_t node);
  void tighten(std::size_t node, Scope scope);
  /// Only these ends: 2i is the lower one of value i, and 2i + 1 its upper one.
  void tighten(std::size_t node, std::span<const std::uint32_t> ends);
  /// Before every rectifier: the unstable values, or all that can be positive.
  void tighten_all(bool active_too);
  void clear_list();
  void list(std::size_t node, std::span<const std::uint32_t> units);

  /// The two branches of Nonlinear::branch, at a member of that node.
  void split_member(const Nonlinear& operation, Place member);
  void halve(Place place);
  void split_at(Place place, const Rational& number);
  void focus_on(std::size_t of_case);
  void go_on_in(std::size_t piece);

  /// These two take the weights that round_case_weights gives.
  void close(std::size_t of_case, std::span<const double> weights, FormChoices choices);
  void narrow(std::size_t of_case, std::span<const double> weights, FormChoices choices);
  /// With the weights of `close`.
  void close_in_fractions(std::size_t of_case, std::span<const double> weights,
                          FormChoices choices);
  void close_exactly(std::size_t of_case, std::span<const Integer> weights, FormChoices choices);
  /// Ends a branch of a proof about pairs. There are no multipliers, or one for each place.
  void close_pairs(bool by_intervals, std::span<const Place> loose,
                   std::span<const double> multipliers);
  /// A bound on the value that lies past its other one, so that the branch is empty.
  void contradict(Place place, bool from_below, FormChoices choices);
  /// Takes over the one step of `contradict`, as a bound that leaves the branch open.
  void bound_as(const ProofSteps& contradiction);

  void append(const ProofSteps& more) { text_ += more.text_; }
  /// Each token after a blank.
  const std::string& text() const { return text_; }

 private:
  void add(char kind, Place place);
  void add(char kind, std::size_t of_case, std::span<const double> weights, FormChoices choices);
  void add(FormChoices choices);

  std::string text_;
};

}  // namespace hullproof
