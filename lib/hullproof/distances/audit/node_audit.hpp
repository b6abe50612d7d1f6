// Bounds on how far any graph stretches distances, node by node.
#pragma once

#include "hullproof/distances/audit/kept_shares.hpp"
#include "hullproof/distances/audit/map_norm.hpp"
#include "hullproof/distances/audit/rectified_block.hpp"

namespace hullproof {

struct NodeAudit {
  /// ‖Δz‖ ≤ stretch · ‖Δx‖ from the network's input to this node.
  Rational stretch = 1;
  /// One for each operand.
  std::vector<MapNorm> norms = {};
  /// At most one of these, and only where it beats the bound from the nodes that it reads.
  std::optional<RectifiedBlock> block = {};
  std::optional<PiecesProof> pieces = {};
  std::optional<LinearProof> linear = {};
  /// If `stretch` means nothing: an earlier node, or this one, that no factor bounds.
  std::optional<std::size_t> unbounded_at = {};
};

/// The checker's steps that the `linear` proofs of upper bounds may take, and also those of lower
/// bounds.
double steps_for_products(const Graph& graph);

/// A budget that ends makes the bounds weaker, but takes none away.
std::vector<NodeAudit> audit_nodes(const Graph& graph, const Budget& budget);

/// The operands that hold weights, as node and index. The others only move, add or compare values.
std::vector<std::pair<std::size_t, std::size_t>> weighted_operands(
    const Graph& graph, std::span<const NodeAudit> nodes);

}  // namespace hullproof
