// Branch and bound on the signs of units, with tuned slopes and a multiplier for each split. It is
// the method for many inputs: a subproblem costs some passes of one form, whatever their number.
#pragma once

#include <tbb/enumerable_thread_specific.h>

#include "hullproof/regions/refinement_schedule.hpp"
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
  /// One for each thread, since a batch is as large as many copies of the network's values.
  tbb::enumerable_thread_specific<SubproblemBatch> batches_{
      [this] { return SubproblemBatch(problem_, bounds_, listing_); }};
  std::size_t rounds_ = 0;
  /// While there are fewer parts, the worst come first.
  std::size_t room_ = 2'000;
  RefinementSchedule schedule_;
};

}  // namespace hullproof
