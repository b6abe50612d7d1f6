#include "hullproof/distances/audit/audit.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "hullproof/distances/audit/piece_collision.hpp"
#include "hullproof/distances/audit/steep_pair.hpp"
#include "hullproof/run/input_error.hpp"
#include "hullproof/run/parallel.hpp"

namespace hullproof {
namespace {

void require_auditable(const Network& network) {
  std::size_t weights = 0;
  for (const Layer& layer : network.layers) weights += layer.inputs * layer.outputs();
  if (weights <= max_audited_weights) return;
  throw InputError(fmt::format("with their zeros, the {} weights are past the audit's limit of {}",
                               weights, max_audited_weights));
}

std::optional<LipschitzProof> tuned_bound(const Network& network, const Audit& audit,
                                          const Budget& budget) {
  const std::optional<DistanceBounds> product = audit.distance(audit.layers.size());
  // One layer's norm is its best bound, and orthogonal layers lose little in the product.
  if (!product || product->upper == 0 || network.layers.size() == 1 || audit.orthogonal())
    return {};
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

std::optional<Rational> Audit::lipschitz_squared_upper() const {
  if (tuned) return tuned->bound * tuned->bound;
  const std::optional<DistanceBounds> product = distance(layers.size());
  return product ? std::optional(product->upper) : std::nullopt;
}

bool Audit::orthogonal() const {
  return std::ranges::all_of(std::span(layers).first(hidden_layers), &LayerAudit::orthogonal);
}

Audit audit_network(const Network& network, const std::optional<Box>& box, const Budget& whole) {
  require_auditable(network);
  const std::size_t count = network.layers.size();
  Audit audit;
  const bool has_read_out = count > 1 && network.layers.back().activation == Activation::linear;
  audit.hidden_layers = count - (has_read_out ? 1 : 0);
  Budget budget = whole;
  audit.layers = audit_layers(network.layers, budget);
  audit.collision = hidden_collision(network, audit, budget.share(0.25));
  budget.progress("bounding the Lipschitz constant");
  const Budget half = budget.share(0.5);
  parallel_for(2, [&](std::size_t side) {
    if (side == 0) {
      audit.steepest = steep_pair(network, box, half);
    } else {
      audit.tuned = tuned_bound(network, audit, budget);
    }
  });
  return audit;
}

}  // namespace hullproof
