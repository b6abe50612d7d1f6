#include "hullproof/regions/proof_tree.hpp"

#include <algorithm>

namespace hullproof {
namespace {

/// Appends the sizes of all subtrees, in preorder, and returns the first.
std::size_t count_nodes(const ProofNode& node, std::vector<std::size_t>& sizes) {
  const std::size_t own = sizes.size();
  sizes.push_back(0);
  std::size_t size = node.shelved ? 2 * node.shelved->leaves - 1 : 1;
  for (const auto& branch : node.branches) size += count_nodes(*branch, sizes);
  return sizes[own] = size;
}

void append_own(const ProofNode& node, ProofSteps& text) {
  node.shelved ? text.append(ProofSteps(node.shelved->text.read())) : text.append(node.steps);
}

void append_subtree(const ProofNode& node, ProofSteps& text) {
  append_own(node, text);
  for (const auto& branch : node.branches) {
    text.append(branch->focus);
    append_subtree(*branch, text);
  }
}

/// Appends the subtree, and hands each part of at most `most` nodes to a piece of its own.
void cut(const ProofNode& node, const std::size_t*& size, std::size_t most, ProofSteps& text,
         std::vector<std::string>& pieces) {
  const std::size_t count = *size++;
  const bool handed = most > 0 && (count <= most || node.shelved) && count >= most / 8;
  ProofSteps piece;
  text.append(node.focus);
  append_own(node, handed ? piece : text);
  for (const auto& branch : node.branches)
    cut(*branch, size, count > most ? most : 0, handed ? piece : text, pieces);
  if (!handed) return;
  text.go_on_in(pieces.size());
  pieces.push_back(piece.text().substr(1));
}

}  // namespace

std::size_t count_leaves(const ProofNode& node) {
  std::size_t count = node.shelved ? node.shelved->leaves : 0;
  for (const auto& branch : node.branches) count += count_leaves(*branch);
  return std::max<std::size_t>(count, 1);
}

ProofSteps steps_in(const ProofNode& node) {
  ProofSteps text;
  append_subtree(node, text);
  return text;
}

std::vector<std::string> proof_pieces(const ProofNode& root) {
  // Some hundred pieces keep a few threads busy to the end; under 32 nodes, one is not worth it.
  std::vector<std::size_t> sizes;
  const std::size_t total = count_nodes(root, sizes);
  const std::size_t* size = sizes.data() + 1;
  std::vector<std::string> pieces(1);
  ProofSteps text = root.steps;
  for (const auto& branch : root.branches)
    cut(*branch, size, total < 64 ? 0 : std::max<std::size_t>(total / 64, 32), text, pieces);
  pieces[0] = text.text().substr(1);
  return pieces;
}

}  // namespace hullproof
