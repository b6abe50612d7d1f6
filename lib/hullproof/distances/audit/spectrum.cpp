#include "hullproof/distances/audit/spectrum.hpp"

#include <cmath>

#include "hullproof/distances/audit/layer_matrix.hpp"
#include "hullproof/exact/enclosure.hpp"

namespace hullproof {
namespace {

using ProvedBound = std::pair<Rational, SemidefiniteWitness>;

Rational trace_of(const ScaledMatrix& m) {
  Integer sum = 0;
  for (std::size_t i = 0; i < m.rows(); ++i) sum += m.numerators(i, i);
  return fraction(sum, m.denominator);
}

Rational squared_frobenius(const ScaledMatrix& m) {
  Integer sum = 0;
  for (std::size_t i = 0; i < m.rows(); ++i) {
    for (std::size_t j = 0; j < m.columns(); ++j) sum += m.numerators(i, j) * m.numerators(i, j);
  }
  return fraction(sum, m.denominator * m.denominator);
}

/// The matrix that is semidefinite if `bound` lies on that side of all eigenvalues.
ScaledMatrix room_beside(const ScaledMatrix& q, Towards side, const Rational& bound) {
  const int sign = side == Towards::above ? 1 : -1;
  ScaledMatrix room = diagonal_matrix(Vector(q.rows(), sign * bound));
  room.add(-sign, q);
  return room;
}

/// The eigenvalue itself, if it or its root is a simple fraction.
std::optional<ProvedBound> exact_bound(const ScaledMatrix& q, Towards side,
                                       const Rational& estimate, const Budget& budget) {
  if (estimate > 1e16) return std::nullopt;
  std::optional<Rational> root = simple_fraction_near(std::sqrt(estimate.get_d()));
  if (root) *root *= *root;
  for (const std::optional<Rational>& bound : {simple_fraction_near(estimate.get_d()), root}) {
    if (!bound || (*bound == 0 && estimate > 0)) continue;
    if (auto witness = tight_witness(room_beside(q, side, *bound), budget)) {
      return ProvedBound(*bound, std::move(*witness));
    }
  }
  return std::nullopt;
}

/// Steps away from the estimate until a witness is found; nothing if that reaches zero.
std::optional<ProvedBound> proved_bound(const ScaledMatrix& q, Towards side,
                                        const Rational& estimate, Rational margin,
                                        const Budget& budget) {
  if (side == Towards::below && margin >= estimate) return std::nullopt;
  if (auto exact = exact_bound(q, side, estimate, budget)) return exact;
  for (; side == Towards::above || margin < estimate; margin *= 100) {
    const Rational bound =
        decimal_towards(side, estimate + (side == Towards::above ? 1 : -1) * margin, 10);
    if (auto witness = definite_witness(room_beside(q, side, bound), budget)) {
      return ProvedBound(bound, std::move(*witness));
    }
  }
  return std::nullopt;
}

Spectrum bound_eigenvalues(const Gram& gram, bool with_lower, const Budget& budget) {
  budget.poll();
  const FloatMatrix near = float_matrix(gram.matrix);
  const auto [least, largest] = extreme_eigenvalues(near.values);
  budget.poll();
  const Rational scale = power_of_two(near.exponent);
  const Rational margin = largest * scale * (gram.matrix.rows() + 10) * power_of_two(-49);
  Spectrum spectrum;
  spectrum.upper_on_units = gram.on_units();
  if (auto upper = proved_bound(gram.matrix, Towards::above, largest * scale, margin, budget)) {
    std::tie(spectrum.upper, spectrum.upper_witness) = std::move(*upper);
  }
  if (!with_lower) return spectrum;
  if (auto lower = proved_bound(gram.matrix, Towards::below, least * scale, margin, budget)) {
    std::tie(spectrum.lower, spectrum.lower_witness) = std::move(*lower);
  }
  return spectrum;
}

}  // namespace

Gram::Gram(const ScaledMatrix& a)
    : matrix(a.rows() < a.columns() ? row_products(a) : row_products(transposed(a))),
      inputs(a.columns()) {}

Rational Gram::penalty() const { return squared_frobenius(matrix) - 2 * trace_of(matrix) + inputs; }

std::optional<std::size_t> Gram::projector_rank() const {
  const Rational trace = trace_of(matrix);
  if (trace.get_den() != 1 || squared_frobenius(matrix) != trace) return std::nullopt;
  ScaledMatrix excess = row_products(matrix);
  excess.add(-1, matrix);
  if (squared_frobenius(excess) != 0) return std::nullopt;
  return trace.get_num().get_ui();
}

Spectrum bound_spectrum(const Gram& gram, const Budget& budget) {
  return bound_eigenvalues(gram, !gram.on_units(), budget);
}

Spectrum bound_largest_eigenvalue(const Gram& gram, const Budget& budget) {
  return bound_eigenvalues(gram, false, budget);
}

void bound_away_from_zero(const Gram& gram, Spectrum& spectrum, const Budget& budget) {
  if (gram.on_units()) return;
  for (long digits = 16; digits <= 1024 && spectrum.lower == 0; digits += digits / 2) {
    const Rational bound = decimal_power(decimal_exponent(spectrum.upper) - digits);
    spectrum.lower_witness =
        definite_witness(room_beside(gram.matrix, Towards::below, bound), budget);
    if (spectrum.lower_witness) spectrum.lower = bound;
  }
}

}  // namespace hullproof
