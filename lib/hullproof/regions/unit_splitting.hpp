// Branch and bound on the signs of units, with tuned slopes and a multiplier for each split. It is
// the method for many inputs: a subproblem costs some passes of one form, whatever their number.
#pragma once

#include "hullproof/regions/splitting.hpp"
#include "hullproof/regions/subproblems.hpp"

namespace hullproof {

class UnitSplitting : public Splitting {
 public:
  UnitSplitting(const FloatProblem& problem, const Bounds& root, std::vector<std::size_t> open);
  /// For the branches of another, which it is to adopt. It never refines their bounds.
  UnitSplitting(const FloatProblem& problem, const Json& setting, std::vector<std::size_t> open);
  ~UnitSplitting() override;

  Stop advance(const Budget& budget) override;
  std::size_t open_branches() const override { return parts_.size(); }
  Json setting() const override;
  OpenNodes open_nodes() const override;
  double lowest_bound() const override;
  Json schedule() const override;
  void follow(const Json& schedule) override;
  std::vector<OpenBranch> release() override;
  void adopt(const OpenBranch& branch) override;

 private:
  class Worker;

  void plant_roots();
  void collect();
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
  /// While there are fewer parts, the worst come first.
  std::size_t room_ = 2'000;
  /// The work at which the bounds are refined next, if ever, and with how many splits.
  std::optional<std::size_t> refine_at_;
  std::size_t splits_ = 0;
  /// The work at which that happens sooner, if next to nothing is proved by then.
  std::size_t give_up_at_ = SIZE_MAX;
  /// Whether the time ran out during the last refinement.
  bool was_cut_short_ = false;
};

}  // namespace hullproof
