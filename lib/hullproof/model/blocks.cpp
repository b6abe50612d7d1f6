#include "hullproof/model/blocks.hpp"

#include <set>

namespace hullproof {
namespace {

constexpr std::size_t most_terms_of_short_row = 8;
constexpr std::size_t most_blocks = 4;

bool is_diagonal(const LinearMap& map) {
  bool in_place = map.rows() == map.columns();
  for (std::size_t i = 0; in_place && i < map.rows(); ++i)
    map.for_row(i, [&](std::size_t j, std::size_t) { in_place = in_place && j == i; });
  return in_place;
}

void add_to_block(const Graph& graph, std::size_t v, Block& block) {
  const Node& node = graph[v];
  block.nodes.push_back(v);
  block.has_maximum = block.has_maximum || node.as<Maximum>() != nullptr;
  block.mixes = block.mixes || node.as<Largest>() != nullptr;
  for (const auto& [source, map] : node.operands()) {
    block.branches = block.branches || node.operands().size() > 1 || map.rows() > map.columns();
    block.mixes = block.mixes || !is_diagonal(map);
  }
}

}  // namespace

bool has_short_rows(const Node& node) {
  const auto* sum = node.as<Affine>();
  if (sum == nullptr || sum->doubt != 0) return false;
  std::size_t terms = 0;
  for (const auto& [source, map] : sum->operands) {
    if (map.convolution()) return false;
    terms += map.longest_row();
  }
  return terms <= most_terms_of_short_row;
}

std::vector<Block> blocks_ending_at(const Graph& graph, std::size_t node) {
  std::vector<Block> blocks;
  Block block;
  for (std::set<std::size_t> open = {node}; !open.empty() && blocks.size() < most_blocks;) {
    const std::size_t v = open.extract(std::prev(open.end())).value();
    if (graph[v].as<Maximum>() == nullptr && !has_short_rows(graph[v])) break;
    add_to_block(graph, v, block);
    for (const std::size_t source : graph[v].sources()) open.insert(source);
    if (open.empty() || node - *open.begin() > longest_block) break;
    block.base = *open.begin();
    if (open.size() == 1) blocks.push_back(block);
  }
  return blocks;
}

}  // namespace hullproof
