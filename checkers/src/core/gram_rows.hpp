// Gershgorin's theorem for the Gram matrix of a product of sparse maps. That matrix is worked out
// one row at a time, so a convolution's border counts as it is.
#pragma once

#include "linear_map.hpp"

namespace hullproof_check {

/// The maps in the order in which they are applied. Their product is A.
using MapProduct = std::vector<const LinearMap*>;

/// Rejects unless the diagonal dominates in level · I − AAᵀ if A has fewer rows than columns, and
/// else in level · I − AᵀA.
void require_gram_below(const MapProduct& maps, const Rational& level);
/// The same for AᵀA − level · I − LᵀL.
void require_gram_above(const MapProduct& maps, const Rational& level, const LinearMap& l);

}  // namespace hullproof_check
