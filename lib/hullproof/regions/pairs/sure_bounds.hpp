// Bounds that hold the checker's. A unit has one slope only if it is stable by those.
#pragma once

#include "hullproof/engine/sweep.hpp"
#include "hullproof/regions/proof_steps.hpp"

namespace hullproof {

class SureBounds {
 public:
  /// Of the nodes up to `last`.
  SureBounds(const FloatProblem& problem, const Bounds& bounds, std::size_t last);

  /// After a split of an input. Each end keeps the room of the pass that gave it, since that of
  /// the whole region can be more than all of a small branch.
  void tighten(const FloatProblem& problem, Bounds& bounds, ProofSteps& steps,
               Sweep<double>& sweep);

  Ranges<double> of(const FloatProblem& problem, std::size_t node) const {
    return {&lower_[problem.offset(node)], &upper_[problem.offset(node)]};
  }

 private:
  void follow_sources(const FloatProblem& problem);

  std::size_t last_;
  std::vector<double> lower_, upper_;
};

}  // namespace hullproof
