// What one layer does to the distances between all its real inputs.
#pragma once

#include "hullproof/distances/audit/input_pair.hpp"
#include "hullproof/distances/audit/spectrum.hpp"

namespace hullproof {

/// lower · ‖Δx‖² ≤ ‖Δz‖² ≤ upper · ‖Δx‖².
struct DistanceBounds {
  Rational lower;
  Rational upper;
};

struct LayerAudit {
  /// Of the layer.
  Activation activation = Activation::linear;
  std::size_t inputs = 0;
  std::size_t outputs = 0;
  /// How far irrational weights can be from the listed ones, in the Frobenius norm.
  Rational doubt;

  /// Bidirectional, or `relu` with units in opposite pairs. Q is then over one unit of each pair.
  bool two_sided = false;
  /// ‖Q − I‖²_F.
  Rational penalty;
  /// The rank of Q if it is a projector other than the identity.
  std::optional<std::size_t> projector_rank;
  /// Not needed where Q = I. It and `distance` are missing if the budget ran out.
  std::optional<Spectrum> spectrum;
  std::optional<DistanceBounds> distance;
  std::optional<InputPair> collision;

  /// Definition 9.
  bool orthogonal() const { return two_sided && penalty == 0; }
  /// With the rectifier. Nothing if neither a positive lower bound nor a collision was found.
  std::optional<bool> injective() const;
  /// Bounds on the eigenvalues of Q, whose roots are the singular values.
  std::optional<DistanceBounds> eigenvalues() const;
};

/// The units over which Q is taken.
std::vector<Unit> gram_units(const Layer& layer);

/// Each layer gets its penalty, and as much more as the budget allows. Throws OutOfTime if that is
/// too short for the penalties and their check. It shortens the budget to what further searches may
/// use, if all is to be checked in time.
std::vector<LayerAudit> audit_layers(const std::vector<Layer>& layers, Budget& budget);

}  // namespace hullproof
