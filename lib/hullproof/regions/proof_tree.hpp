// A proof about a region while it grows, and its text (docs/region-proofs.md).
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "hullproof/regions/proof_steps.hpp"
#include "hullproof/run/spool.hpp"

namespace hullproof {

struct ProofNode {
  /// The steps and the branches of a closed subtree, as text.
  struct Shelved {
    Spooled text;
    std::size_t leaves;
  };

  /// The branches follow these. Only a piece that starts after `focus` can hold the subtree.
  ProofSteps focus;
  ProofSteps steps;
  std::vector<std::unique_ptr<ProofNode>> branches;
  /// In place of those two.
  std::unique_ptr<Shelved> shelved;

  ProofNode* add_branch() { return branches.emplace_back(std::make_unique<ProofNode>()).get(); }
  /// A branch for one of the open cases alone.
  ProofNode* add_case(std::size_t k, bool is_last) {
    ProofNode* own = add_branch();
    if (!is_last) own->focus.focus_on(k);
    return own;
  }
};

std::size_t count_leaves(const ProofNode& node);
/// The subtree in preorder, without its own focus.
ProofSteps steps_in(const ProofNode& node);
/// The tree in preorder. A large one is cut into pieces that the checker's threads can share.
std::vector<std::string> proof_pieces(const ProofNode& root);

}  // namespace hullproof
