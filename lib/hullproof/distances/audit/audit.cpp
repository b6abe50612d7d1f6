#include "hullproof/distances/audit/audit.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "hullproof/distances/audit/graph_collision.hpp"
#include "hullproof/distances/audit/piece_collision.hpp"
#include "hullproof/distances/audit/steep_pair.hpp"
#include "hullproof/model/chain.hpp"
#include "hullproof/run/input_error.hpp"
#include "hullproof/run/parallel.hpp"

namespace hullproof {
namespace {

void require_auditable(const Graph& graph, std::span<const ChainLayer> layers) {
  std::size_t weights = 0;
  for (const ChainLayer& layer : layers)
    weights += graph[layer.sum - 1].width * graph[layer.end].width;
  if (weights <= max_audited_weights) return;
  throw InputError(fmt::format("with their zeros, the {} weights are past the audit's limit of {}",
                               weights, max_audited_weights));
}

std::optional<LipschitzProof> tuned_bound(const Network& network, const Audit& audit,
                                          const Budget& budget) {
  const std::optional<DistanceBounds> product = audit.distance(audit.layers.size());
  const bool is_orthogonal = std::ranges::all_of(std::span(audit.layers).first(audit.hidden_layers),
                                                 &LayerAudit::orthogonal);
  // One layer's norm is its best bound, and orthogonal layers lose little in the product.
  if (!product || product->upper == 0 || network.layers.size() == 1 || is_orthogonal) return {};
  try {
    return bound_lipschitz(network, product->upper, budget);
  } catch (const OutOfTime&) {
    return std::nullopt;
  }
}

std::optional<InputPair> hidden_collision(const Network& network, const Audit& audit,
                                          const Budget& budget) {
  const auto hidden = std::span(audit.layers).first(audit.hidden_layers);
  const auto collides = [](const LayerAudit& layer) { return layer.collision.has_value(); };
  if (collides(hidden[0]) || std::ranges::none_of(hidden, collides)) return hidden[0].collision;
  return piece_collision(graph_of(std::span(network.layers).first(hidden.size())), budget);
}

/// Only exact values can be shown equal. So it looks at the last node before the first enclosed one
/// through which all later ones depend on the input.
void find_early_collision(const Graph& graph, const Budget& budget, Audit& audit) {
  std::size_t cut = graph.last();
  for (std::size_t earliest = cut; cut > 0; --cut) {
    if (earliest >= cut && cut <= audit.hidden && !graph.is_enclosed(cut)) break;
    for (const std::size_t source : graph[cut].sources()) earliest = std::min(earliest, source);
  }
  if (cut == 0) return;
  std::optional<InputPair> pair = graph_collision(graph.up_to(cut), cut, budget);
  try {
    if (pair) evaluate(graph, pair->first);
  } catch (const OutsideDomain&) {
    return;
  }
  audit.collision = std::move(pair);
  audit.collides_at = cut;
}

}  // namespace

std::optional<DistanceBounds> Audit::distance(std::size_t depth) const {
  DistanceBounds product{1, 1};
  for (const LayerAudit& layer : std::span(layers).first(depth)) {
    if (!layer.distance) return std::nullopt;
    product.lower *= layer.distance->lower;
    product.upper *= layer.distance->upper;
  }
  return product;
}

std::optional<DistanceBounds> Audit::hidden_distance() const {
  if (nodes.empty()) return distance(hidden_layers);
  if (nodes[hidden].unbounded_at) return std::nullopt;
  return DistanceBounds{shares.empty() ? 0 : shares.back().share,
                        nodes[hidden].stretch * nodes[hidden].stretch};
}

std::optional<Rational> Audit::squared_product() const {
  if (!nodes.empty() && nodes.back().unbounded_at) return std::nullopt;
  if (!nodes.empty()) return nodes.back().stretch * nodes.back().stretch;
  const std::optional<DistanceBounds> product = distance(layers.size());
  return product ? std::optional(product->upper) : std::nullopt;
}

std::optional<Rational> Audit::lipschitz_squared_upper() const {
  if (tuned) return tuned->bound * tuned->bound;
  return squared_product();
}

Audit audit_graph(const LayeredGraph& network, const std::optional<Box>& box, Budget& budget,
                  double share) {
  const Graph& graph = network.graph;
  const std::vector<ChainLayer> layers = chain_layers(graph);
  require_auditable(graph, layers);
  const std::optional<Network> chain = chain_of(graph);
  // The checker repeats the work on the norms of the nodes. That on layers is planned step by step.
  if (!chain) budget = budget.share(0.5);
  Budget own = budget.share(share);
  Audit audit{network.last_hidden()};
  if (chain) {
    const bool has_read_out = layers.size() > 1 && layers.back().activation == Activation::linear;
    audit.hidden_layers = layers.size() - (has_read_out ? 1 : 0);
    audit.hidden = layers[audit.hidden_layers - 1].end;
    audit.collides_at = audit.hidden;
    audit.layers = audit_layers(chain->layers, own);
    audit.collision = hidden_collision(*chain, audit, own.share(0.25));
  } else {
    audit.nodes = audit_nodes(graph, own);
    audit.shares = kept_shares(graph, audit.hidden, steps_for_products(graph), own.share(0.5));
  }
  own.progress("bounding the Lipschitz constant");
  const Budget for_pair = chain ? own.share(0.5) : own;
  parallel_for(2, [&](std::size_t side) {
    if (side == 0) {
      audit.steepest = steep_pair(graph, box, for_pair);
    } else if (chain) {
      audit.tuned = tuned_bound(*chain, audit, own);
    } else if (!audit.shares.empty()) {
      return;
    } else if (graph.is_enclosed()) {
      find_early_collision(graph, own, audit);
    } else {
      audit.collision = graph_collision(graph, audit.hidden, own);
    }
  });
  return audit;
}

Audit audit_network(const Network& network, Budget budget) {
  return audit_graph({graph_of(network), {}}, std::nullopt, budget);
}

}  // namespace hullproof
