// Subproblems that have fixed the sides of some units and cut some values, and a batch of them at
// work.
#pragma once

#include "hullproof/regions/proof_tree.hpp"
#include "hullproof/regions/tuner.hpp"
#include "hullproof/regions/value_cuts.hpp"

namespace hullproof {

struct Subproblem {
  struct Split {
    /// In the listing.
    std::uint32_t index;
    float side;
    float multiplier;
    float scale;
  };

  /// The form is the sum of weights[r] times the value first + r of the batch's node.
  std::size_t first;
  std::vector<float> weights;
  ProofNode* proof;
  std::vector<Split> splits = {};
  /// Where the ascent starts: the parent's best, in 255ths. Null at a root.
  std::shared_ptr<const std::vector<std::uint8_t>> slopes = {};
  float bound = 0;
  /// The splits of the proof above it. One of them may fix several members.
  std::size_t depth = 0;
  /// At most one for each side of a member.
  std::vector<ValueCut> cuts = {};
  /// How often it has been tuned again, for want of anything to split.
  std::size_t retries = 0;
  /// The last charge for rounding that kept it, or a part above it, from closing.
  float charge = 0;
};

/// A unit to split on.
struct Candidate {
  /// By how much its line lowers the bound, at most. 0 if there is no unit.
  float score = 0;
  std::uint32_t index = 0;
  float coefficient = 0;
  float slope = 0;
  /// In place of the last three, at an enclosed node: the lower side of the split.
  std::optional<ValueCut> cut = {};
};

class SubproblemBatch {
 public:
  SubproblemBatch(const FloatProblem& problem, const Bounds& bounds, const Listing& listing)
      : tuner(problem, listing), problem_(problem), bounds_(bounds), listing_(listing) {}

  /// A subproblem a lane, with forms at that node.
  void load(std::size_t node, std::span<const Subproblem> parts);
  /// After an ascent: the lane's multipliers, as the changes of a token.
  std::vector<FormChange> changes_of(const Subproblem& part, std::size_t lane) const;
  /// After an ascent: as Tuner::round, for some lanes of the parts that were loaded.
  std::vector<Tuner::Rounded> round(std::span<const Subproblem> parts,
                                    std::span<const std::size_t> lanes);
  /// After an ascent: by lane, the best of up to `tries` units with the highest scores.
  std::vector<Candidate> choose(std::span<const std::size_t> lanes, std::size_t tries);
  /// Keeps the lane's choices, for the subproblem's children to start from.
  void store(Subproblem& part, std::size_t lane) const;
  /// Writes the split into the proof, and appends the two children.
  void split(const Subproblem& part, const Candidate& choice,
             std::vector<Subproblem>& children) const;

  Tuner tuner;

 private:
  std::vector<std::vector<Candidate>> candidates(std::span<const std::size_t> lanes,
                                                 std::size_t count) const;
  /// The bounds of both branches, of which the better counts half as much again, for candidate m of
  /// each lane.
  Lanes try_split(std::span<const std::size_t> lanes,
                  const std::vector<std::vector<Candidate>>& all, std::size_t m);
  void split_value(const Subproblem& part, ValueCut cut, std::vector<Subproblem>& children) const;
  /// What a branch of a split at a listed place fixes, by listed place. `side_of` takes those too.
  std::vector<Fixing> branch(std::size_t k, bool second,
                             const std::function<float(std::size_t)>& side_of) const;

  const FloatProblem& problem_;
  const Bounds& bounds_;
  const Listing& listing_;
};

}  // namespace hullproof
