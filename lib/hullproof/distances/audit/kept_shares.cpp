#include "hullproof/distances/audit/kept_shares.hpp"

#include <algorithm>

#include "hullproof/exact/enclosure.hpp"

namespace hullproof {
namespace {

std::optional<KeptShare> step_before(const Graph& graph, std::size_t v, const Budget& budget) {
  if (graph[v].operands().size() == 1) {
    const MapProduct product(graph, v);
    if (product.rows() >= product.columns() && v - product.from() <= longest_block)
      return KeptShare{v, LinearProof{product.from()}};
  }
  for (const Block& block : blocks_ending_at(graph, v)) {
    if (auto proof = block.branches ? least_across(graph, block, budget) : std::nullopt)
      return KeptShare{v, std::move(*proof)};
  }
  return std::nullopt;
}

}  // namespace

std::vector<KeptShare> kept_shares(const Graph& graph, std::size_t node, double steps,
                                   const Budget& budget) try {
  // The maps take longest, so they wait until all else on the way is known to keep distances.
  std::vector<KeptShare> shares;
  while (node > 0) {
    std::optional<KeptShare> step = step_before(graph, node, budget);
    if (!step) return {};
    node = std::visit([](const auto& proof) { return proof.from; }, step->proof);
    shares.push_back(std::move(*step));
  }
  std::ranges::reverse(shares);
  Rational share = 1;
  for (KeptShare& step : shares) {
    if (std::holds_alternative<LinearProof>(step.proof)) {
      std::optional<LinearProof> proof = MapProduct(graph, step.node).least(steps, budget);
      if (!proof) return {};
      step.proof = std::move(*proof);
    }
    share *= std::visit([](const auto& proof) { return proof.factor; }, step.proof);
    if (bit_length(share.get_den()) > 32) share = decimal_towards(Towards::below, share, 10);
    step.share = share;
  }
  return shares;
} catch (const OutOfTime&) {
  return {};
}

}  // namespace hullproof
