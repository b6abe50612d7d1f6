// Splits of the values that enclosed nodes read: which are worth making, and what one changes.
#pragma once

#include "hullproof/engine/listing.hpp"

namespace hullproof {

/// One side of a split of the value for which a member of an enclosed node stands.
struct ValueCut {
  Place member;
  /// 1 if the branch lies above `at`, and else −1.
  float side;
  double at;
  /// As in EnclosedOperation::Parting; NaN if there is none.
  double level;
  double multiplier = 0;
  /// About the size that the multiplier may reach.
  float scale = 0;

  /// Where the proof splits, and at what number.
  std::pair<Place, double> in_proof(const FloatProblem& problem) const;
};

/// The lower side of the best split of a member, within the bounds that a lane has.
ValueCut cut_at(const FloatProblem& problem, const Bounds& bounds, const Choices<float>& choices,
                Place member, std::size_t lane, float score);

/// Gives a lane the cut's multiplier, and the narrower bounds of all listed places that it bears
/// on.
void add_cut(const FloatProblem& problem, const Bounds& bounds, const Listing& listing,
             const ValueCut& cut, std::size_t lane, Choices<float>& choices);

/// By value of an enclosed node's source: how much its relaxations may cost each lane's bound, and
/// a member that stands for it.
struct CutScores {
  Batch<float> scores;
  std::vector<std::uint32_t> members;
};
void score_cuts(const FloatProblem& problem, const Bounds& bounds, const Choices<float>& choices,
                std::size_t node, const Batch<float>& coefficients, CutScores& result);

}  // namespace hullproof
