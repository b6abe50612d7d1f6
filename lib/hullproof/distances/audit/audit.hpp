// What a network does to distances, for all real inputs. Nothing here is about float execution.
#pragma once

#include "hullproof/distances/audit/layer_audit.hpp"
#include "hullproof/distances/audit/lipschitz.hpp"
#include "hullproof/distances/audit/node_audit.hpp"
#include "hullproof/model/box.hpp"
#include "hullproof/model/folding.hpp"

namespace hullproof {

struct Audit {
  /// The node at which the hidden layers end. In a chain they are all but a last linear layer that
  /// is not the only one.
  std::size_t hidden = 0;
  std::optional<InputPair> steepest = {};
  /// Two inputs with one image at `hidden`, and at the output.
  std::optional<InputPair> collision = {};

  /// The bounds rest on the layers if the graph is a chain's, which is sharper, and else on its
  /// nodes.
  std::vector<LayerAudit> layers = {};
  std::vector<NodeAudit> nodes = {};
  std::size_t hidden_layers = 0;
  /// Only where it beats the product of the layers' norms.
  std::optional<LipschitzProof> tuned = {};

  /// Of a graph that is no chain, up to `hidden`.
  std::vector<KeptShare> shares = {};

  /// Where the collision's claim ends: at `hidden`, or before the first enclosed node.
  std::size_t collides_at = hidden;

  // These give nothing if the budget ended before the layers were bounded, or if a node has no
  // bound.

  /// Across a chain's first `depth` layers.
  std::optional<DistanceBounds> distance(std::size_t depth) const;
  std::optional<DistanceBounds> hidden_distance() const;
  /// The squares of bounds on the Lipschitz constant in the Euclidean norm: the one from the norms
  /// of the maps alone, and the best.
  std::optional<Rational> squared_product() const;
  std::optional<Rational> lipschitz_squared_upper() const;
};

/// Keeps what is proved when the budget ends, and throws OutOfTime if that is too short for the
/// penalties of a chain's layers. It shortens the budget by the time that checking its norms takes,
/// and uses this `share` of the rest. The steepest pair lies within `box`.
Audit audit_graph(const LayeredGraph& network, const std::optional<Box>& box, Budget& budget,
                  double share = 1);
Audit audit_network(const Network& network, Budget budget = {});

}  // namespace hullproof
