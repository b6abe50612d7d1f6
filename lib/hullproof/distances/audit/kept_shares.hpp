// Lower bounds on how much of a distance a graph keeps: Proposition 10, for convolutions too.
#pragma once

#include <variant>

#include "hullproof/distances/audit/block_pieces.hpp"
#include "hullproof/distances/audit/map_product.hpp"

namespace hullproof {

/// ‖Δz‖² ≥ share · ‖Δx‖² > 0 from the network's input to the node.
struct KeptShare {  // NOLINT(bugprone-exception-escape): no proof is ever valueless.
  std::size_t node;
  /// From the node of the share before, or from the input.
  std::variant<PiecesProof, LinearProof> proof;
  Rational share = 0;
};

/// A run of shares whose last is at this node. It is empty unless every step on the way keeps some
/// of each distance, and the budget and the checker's `steps` are enough to show that.
std::vector<KeptShare> kept_shares(const Graph& graph, std::size_t node, double steps,
                                   const Budget& budget);

}  // namespace hullproof
