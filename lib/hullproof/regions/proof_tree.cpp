#include "hullproof/regions/proof_tree.hpp"

#include <algorithm>

namespace hullproof {
namespace {

std::size_t count_nodes(const ProofNode& node) {
  std::size_t count = 1;
  for (const auto& branch : node.branches) count += count_nodes(*branch);
  return count;
}

/// Appends the subtree, and hands each part of at most `most` nodes to a piece of its own.
void cut(const ProofNode& node, std::size_t most, ProofSteps& text,
         std::vector<std::string>& pieces) {
  const std::size_t count = most == 0 ? 0 : count_nodes(node);
  const bool handed = most > 0 && count <= most && count >= most / 8;
  ProofSteps piece;
  text.append(node.focus);
  (handed ? piece : text).append(node.steps);
  for (const auto& branch : node.branches)
    cut(*branch, count > most ? most : 0, handed ? piece : text, pieces);
  if (!handed) return;
  text.go_on_in(pieces.size());
  pieces.push_back(piece.text().substr(1));
}

}  // namespace

std::vector<std::string> proof_pieces(const ProofNode& root) {
  // Some hundred pieces keep a few threads busy to the end; under 32 nodes, one is not worth it.
  const std::size_t total = count_nodes(root);
  std::vector<std::string> pieces(1);
  ProofSteps text = root.steps;
  for (const auto& branch : root.branches)
    cut(*branch, total < 64 ? 0 : std::max<std::size_t>(total / 64, 32), text, pieces);
  pieces[0] = text.text().substr(1);
  return pieces;
}

}  // namespace hullproof
