// The tree of a proof about a region (docs/region-proofs.md), without its arithmetic.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "hullproof/exact/number.hpp"

namespace hullproof {

struct ProofBranch {
  enum class Kind { leaf, input, unit, cases };

  Kind kind = Kind::leaf;
  /// Of a split on an input: which, and where, unless it is halved.
  std::size_t input = 0;
  std::optional<Rational> cut = {};
  /// Whether the branch's steps may move the input's bounds before it splits.
  bool narrows = false;
  /// Of any split: the lower side and the upper one, or one case and the rest, if there is a rest.
  std::vector<std::size_t> children = {};
  std::size_t depth = 0;
  std::size_t leaves = 0;
};

/// Of a valid proof. The root is first, and a branch comes before its children.
std::vector<ProofBranch> proof_shape(const std::vector<std::string_view>& pieces,
                                     std::size_t cases);

}  // namespace hullproof
