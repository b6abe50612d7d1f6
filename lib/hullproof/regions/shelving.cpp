#include "hullproof/regions/shelving.hpp"

namespace hullproof {
namespace {

/// A shelved subtree is one piece to the checker's threads, and is copied when its parent closes.
constexpr std::size_t largest_shelved = 1 << 18;

struct ShelvingPlan {
  /// Returns the length of the subtree's text, or nothing if it cannot be shelved whole.
  std::optional<std::size_t> visit(ProofNode& node) {
    if (node.shelved) return node.shelved->text.size();
    memory += sizeof(ProofNode) + node.steps.text().size();
    const std::size_t first = chosen.size();
    std::optional<std::size_t> length = node.steps.text().size();
    if (open.contains(&node)) length.reset();
    for (const auto& branch : node.branches) {
      const std::optional<std::size_t> more = visit(*branch);
      length = length && more ? std::optional(*length + *more) : std::nullopt;
    }
    if (!length || (*length > largest_shelved && !node.branches.empty())) return std::nullopt;
    chosen.resize(first);
    chosen.push_back(&node);
    return length;
  }

  const OpenNodes& open;
  std::vector<ProofNode*> chosen = {};
  std::size_t memory = 0;
};

}  // namespace

void shelve_closed(ProofNode& root, const OpenNodes& open, std::size_t least_bytes) {
  ShelvingPlan plan{open};
  for (const auto& branch : root.branches) plan.visit(*branch);
  if (plan.memory < least_bytes) return;
  for (ProofNode* node : plan.chosen) {
    auto shelved = std::make_unique<ProofNode::Shelved>(
        ProofNode::Shelved{Spooled(steps_in(*node).text()), count_leaves(*node)});
    *node = {std::move(node->focus), {}, {}, std::move(shelved)};
  }
}

}  // namespace hullproof
