// A proof about a region while it grows, and its text (docs/region-proofs.md).
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace hullproof {

struct ProofNode {
  /// Tokens, each after a blank. The branches follow. Only a piece that starts after `focus` can
  /// hold the subtree.
  std::string focus;
  std::string steps;
  std::vector<std::unique_ptr<ProofNode>> branches;

  ProofNode* add_branch() { return branches.emplace_back(std::make_unique<ProofNode>()).get(); }
  /// A branch for one of the open cases alone.
  ProofNode* add_case(std::size_t k, bool is_last) {
    ProofNode* own = add_branch();
    if (!is_last) own->focus = " f" + std::to_string(k);
    return own;
  }
};

/// The tree in preorder. A large one is cut into pieces that the checker's threads can share.
std::vector<std::string> proof_pieces(const ProofNode& root);

/// The sum of a step's weights on the grid.
constexpr double unit_weight = 1 << 30;
/// Rounds weights whose sum is positive to whole units, whose sum is at most 1.
void round_case_weights(std::span<double> weights);
/// ";*" and such weights, or nothing for a case of one inequality.
std::string weights_text(std::span<const double> weights);
/// ";~" and a digit for each slope, or nothing for none.
std::string slopes_text(std::span<const std::uint8_t> slopes);

}  // namespace hullproof
