// Certified bounds on the eigenvalues of a layer's Gram matrix Q = AᵀA, the paper's WWᵀ.
#pragma once

#include "hullproof/distances/audit/semidefinite.hpp"

namespace hullproof {

/// The smaller of AᵀA and AAᵀ, which have the same eigenvalues apart from zeros.
struct Gram {
  ScaledMatrix matrix;
  std::size_t inputs;

  explicit Gram(const ScaledMatrix& a);
  bool on_units() const { return matrix.rows() < inputs; }
  /// ‖Q − I‖²_F, the training penalty.
  Rational penalty() const;
  /// The rank of Q if Q² = Q (Remark 2).
  std::optional<std::size_t> projector_rank() const;
};

struct Spectrum {
  Rational lower = 0;
  Rational upper;
  /// For Q − lower · I, if `lower` is positive.
  std::optional<SemidefiniteWitness> lower_witness;
  /// For upper · I − Gram::matrix.
  SemidefiniteWitness upper_witness;
  bool upper_on_units = false;
};

/// A bound is the eigenvalue itself where that is a simple fraction, and else within about 10⁻⁹
/// of it. An eigenvalue that doubles cannot tell from zero gets the bound 0. Throws OutOfTime.
Spectrum bound_spectrum(const Gram& gram, const Budget& budget);
/// The same with 0 as the lower bound.
Spectrum bound_largest_eigenvalue(const Gram& gram, const Budget& budget);
/// Looks for any positive lower bound, for a matrix that is nearly singular.
void bound_away_from_zero(const Gram& gram, Spectrum& spectrum, const Budget& budget);

}  // namespace hullproof
