// Branch and bound on the signs of units, with tuned slopes and a multiplier for each split. It is
// the method for many inputs: a subproblem costs some passes of one form, whatever their number.
#pragma once

#include "hullproof/regions/attack.hpp"
#include "hullproof/regions/settling.hpp"
#include "hullproof/regions/subproblems.hpp"

namespace hullproof {

class UnitSplitting {
 public:
  UnitSplitting(const FloatProblem& problem, const Bounds& root, std::vector<std::size_t> open);
  ~UnitSplitting();

  /// Works on some subproblems. Throws OutOfTime.
  Stop advance(const Budget& budget);
  bool is_done() const { return rounds_ > 0 && parts_.empty(); }
  /// The share of the tree that is proved, if every branch counted half of its parent.
  double progress() const { return proved_; }

  std::unique_ptr<ProofNode> proof = std::make_unique<ProofNode>();
  /// Minimisers of the last round's bounds.
  std::vector<Attack::Start> leads;
  std::size_t work = 0;

 private:
  class Worker;

  void plant_roots();
  void refine(const Budget& budget);

  const FloatProblem& problem_;
  Bounds bounds_;
  std::vector<std::size_t> open_;
  Listing listing_;
  /// Where the bounds' tokens end, and the cases' trees start.
  ProofNode* stem_ = proof.get();
  std::vector<Subproblem> parts_;
  std::vector<std::unique_ptr<Worker>> workers_;
  std::size_t rounds_ = 0;
  double proved_ = 0;
  /// The work at which the bounds are refined next, if ever, and with how many splits.
  std::optional<std::size_t> refine_at_;
  std::size_t splits_ = 0;
};

}  // namespace hullproof
