// What a network does to distances, for all real inputs. Nothing here is about float execution.
#pragma once

#include "hullproof/distances/audit/layer_audit.hpp"
#include "hullproof/distances/audit/lipschitz.hpp"
#include "hullproof/model/box.hpp"

namespace hullproof {

/// Layers are dense matrices here.
constexpr std::size_t max_audited_weights = 50'000'000;

struct Audit {
  std::vector<LayerAudit> layers;
  /// The layers before the read-out, which is a last linear layer that is not the only one.
  std::size_t hidden_layers = 0;
  /// Only where it beats the product of the layers' norms.
  std::optional<LipschitzProof> tuned;
  std::optional<InputPair> steepest;
  /// Two inputs of the network with one image after the hidden layers.
  std::optional<InputPair> collision;

  /// Across the first `depth` layers. Nothing if the budget ended before they were bounded.
  std::optional<DistanceBounds> distance(std::size_t depth) const;
  /// The square of a bound on the Lipschitz constant in the Euclidean norm.
  std::optional<Rational> lipschitz_squared_upper() const;

  /// Of every hidden layer.
  bool orthogonal() const;
};

/// Keeps what is proved when the budget ends, and throws OutOfTime if that is too short for the
/// layers' penalties. The steepest pair lies within `box`.
Audit audit_network(const Network& network, const std::optional<Box>& box = {},
                    const Budget& whole = {});

}  // namespace hullproof
