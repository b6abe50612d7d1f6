// Narrowing for a case in which an inequality can only just hold, as where a network rewards inputs
// for being 0 or 1. Its inputs then lie on faces of the box, and choosing one face forces others.
// On a formula that is written as a network, this is a SAT solver's unit propagation.
#pragma once

#include "hullproof/regions/tightening.hpp"

namespace hullproof {

class Propagation {
 public:
  enum class Result { closed, narrowed, stuck };

  explicit Propagation(const FloatProblem& problem) : sweep(problem), problem_(problem) {}

  /// Whether the one open case is of that kind.
  bool suits(const Bounds& root, std::span<const std::size_t> open);
  /// One round, with each inequality on its own. `listing` is the branch's list.
  Result narrow(Bounds& bounds, std::size_t of_case, std::shared_ptr<const Listing>& listing,
                ProofSteps& steps);
  /// After `stuck`: the input whose two halves force the most, unless all are settled.
  std::optional<std::uint32_t> best_input(const Bounds& bounds, std::size_t of_case);

  Sweep<double> sweep;

 private:
  const FloatProblem& problem_;
  Choices<double> choices_;
};

}  // namespace hullproof
