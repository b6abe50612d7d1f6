// A bound on the largest singular value of a linear map: the `norm` claim of docs/certificate.md.
#pragma once

#include "hullproof/distances/audit/semidefinite.hpp"
#include "hullproof/model/linear_map.hpp"

namespace hullproof {

/// A matrix is written out in full for a witness.
constexpr std::size_t max_audited_weights = 50'000'000;

/// With neither a witness nor squarings, it rests on the sums of the rows and of the columns.
struct MapNorm {
  Rational bound;
  std::optional<SemidefiniteWitness> witness = {};
  std::optional<std::size_t> squarings = {};
};

/// The squarings cost the checker at most `steps` products of machine integers. A budget that ends
/// makes the bound weaker.
MapNorm bound_norm(const LinearMap& map, double steps, const Budget& budget = {});

}  // namespace hullproof
