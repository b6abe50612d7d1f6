#include "hullproof/regions/proof_tree.hpp"

#include <fmt/format.h>

#include <cmath>
#include <numeric>

namespace hullproof {
namespace {

std::size_t count_nodes(const ProofNode& node) {
  std::size_t count = 1;
  for (const auto& branch : node.branches) count += count_nodes(*branch);
  return count;
}

/// Appends the subtree, and hands each part of at most `most` nodes to a piece of its own.
void cut(const ProofNode& node, std::size_t most, std::string& text,
         std::vector<std::string>& pieces) {
  const std::size_t count = most == 0 ? 0 : count_nodes(node);
  const bool handed = most > 0 && count <= most && count >= most / 8;
  std::string piece;
  text += node.focus;
  (handed ? piece : text) += node.steps;
  for (const auto& branch : node.branches)
    cut(*branch, count > most ? most : 0, handed ? piece : text, pieces);
  if (!handed) return;
  text += fmt::format(" p{}", pieces.size());
  pieces.push_back(piece.substr(1));
}

}  // namespace

std::vector<std::string> proof_pieces(const ProofNode& root) {
  // Some hundred pieces keep a few threads busy to the end; under 32 nodes, one is not worth it.
  const std::size_t total = count_nodes(root);
  std::vector<std::string> pieces(1);
  std::string text = root.steps;
  for (const auto& branch : root.branches)
    cut(*branch, total < 64 ? 0 : std::max<std::size_t>(total / 64, 32), text, pieces);
  pieces[0] = text.substr(1);
  return pieces;
}

void round_case_weights(std::span<double> weights) {
  const double sum = std::accumulate(weights.begin(), weights.end(), 0.0);
  for (double& weight : weights)
    weight = sum > 0 ? std::floor(weight / sum * unit_weight) / unit_weight : 0;
}

std::string weights_text(std::span<const double> weights) {
  if (weights.size() == 1 && weights[0] == 1) return "";
  std::string text;
  for (const double weight : weights) {
    text += fmt::format("{}{}", text.empty() ? ";*" : ",", std::llround(weight * unit_weight));
  }
  return text;
}

std::string slopes_text(std::span<const std::uint8_t> slopes) {
  constexpr std::string_view digits =
      "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz()!";
  std::string text = slopes.empty() ? "" : ";~";
  for (const std::uint8_t slope : slopes) text += digits[slope];
  return text;
}

}  // namespace hullproof
