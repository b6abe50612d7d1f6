// The tokens that end a branch of a proof about all pairs of inputs (docs/pair-proofs.md).
#pragma once

#include "change_model.hpp"
#include "pair_ratio.hpp"

namespace hullproof_check {

struct PairRule {
  const PairRatio& ratio;
  ChangeProblem changes;
  /// Rows of which each change of the input is a linear combination. Null if they are the inputs
  /// that can change.
  const Matrix* span;

  /// A distance can shrink across two branches, although it does in neither.
  bool may_split() const { return ratio.is_most || ratio.measure == PairRatio::Measure::slope; }
  /// Rejects unless the token `d` or `g` proves the ratio for all pairs of the branch.
  void close(char letter, std::string_view rest, const GridBounds& branch) const;
};

}  // namespace hullproof_check
