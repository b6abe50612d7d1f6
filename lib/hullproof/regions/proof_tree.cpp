#include "hullproof/regions/proof_tree.hpp"

#include <algorithm>

namespace hullproof {
namespace {

/// The sizes of all subtrees, in preorder.
void count_nodes(const ProofNode& node, std::vector<std::size_t>& sizes) {
  const std::size_t own = sizes.size();
  sizes.push_back(0);
  for (const auto& branch : node.branches) count_nodes(*branch, sizes);
  sizes[own] = sizes.size() - own;
}

/// Appends the subtree, and hands each part of at most `most` nodes to a piece of its own.
void cut(const ProofNode& node, const std::size_t*& size, std::size_t most, ProofSteps& text,
         std::vector<std::string>& pieces) {
  const std::size_t count = *size++;
  const bool handed = most > 0 && count <= most && count >= most / 8;
  ProofSteps piece;
  text.append(node.focus);
  (handed ? piece : text).append(node.steps);
  for (const auto& branch : node.branches)
    cut(*branch, size, count > most ? most : 0, handed ? piece : text, pieces);
  if (!handed) return;
  text.go_on_in(pieces.size());
  pieces.push_back(piece.text().substr(1));
}

}  // namespace

std::vector<std::string> proof_pieces(const ProofNode& root) {
  // Some hundred pieces keep a few threads busy to the end; under 32 nodes, one is not worth it.
  std::vector<std::size_t> sizes;
  count_nodes(root, sizes);
  const std::size_t total = sizes[0];
  const std::size_t* size = sizes.data() + 1;
  std::vector<std::string> pieces(1);
  ProofSteps text = root.steps;
  for (const auto& branch : root.branches)
    cut(*branch, size, total < 64 ? 0 : std::max<std::size_t>(total / 64, 32), text, pieces);
  pieces[0] = text.text().substr(1);
  return pieces;
}

}  // namespace hullproof
