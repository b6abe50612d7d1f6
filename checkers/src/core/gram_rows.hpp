// Gershgorin's theorem for the Gram matrix of a product of sparse maps. That matrix is worked out
// one row at a time, so a convolution's border counts as it is.
#pragma once

#include "linear_map.hpp"

namespace hullproof_check {

/// The maps in the order in which they are applied. Their product is A.
using MapProduct = std::vector<const LinearMap*>;

/// Whether A has fewer rows than columns.
bool is_on_rows(const MapProduct& maps);
/// Rejects unless the diagonal dominates in sign · (G − level · I) − LᵀL. G is AAᵀ if the sign is
/// −1 and A has fewer rows than columns, and else AᵀA.
void require_gram_beyond(const MapProduct& maps, int sign, const Rational& level,
                         const LinearMap& l);

}  // namespace hullproof_check
